"""The answers of the page's worker, held to the solver's."""

from random import Random

import pytest
from hypothesis import assume, given, reject
from support.dialect_games import invent_dialect_game
from support.games import seeded, tiny_games
from support.plain_search import plain_search
from support.pushing_games import DECORATIONS, MECHANICS, PUSH, crate_game
from support.sources import source
from support.tiny import tiny

import puzzlewright as pw
from puzzlewright import wasm
from puzzlewright.engine import machine, parse_moves
from puzzlewright.errors import LimitError
from puzzlewright.wasm import search


def crates(board, rules="", **parts):
    return tiny(f"{PUSH}; {rules}", board, wins="all t on a", **parts).load()


def ask(node, game, question, moves="", known=None, **options):
    node.load(game, hints=True)
    return node.call("advise", 0, question, moves, known, options)


def wins(game, moves, level=1, seed="1"):
    play = game.play(level, seed)
    return all(play.press(move) for move in parse_moves(moves)) and play.won


@seeded(50)
@given(tiny_games(widths=(3, 5), heights=(2, 4), most_rules=4))
def test_both_searches_agree_with_plain_search(node, small):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(machine, "MAX_WORK", 20_000_000)
        patch.setattr(machine, "MAX_CHAIN_TURNS", 200)
        try:
            truth, game = plain_search(small.source, 150), small.load()
            assume(truth and not game.play().won and not game.play().again)
        except LimitError:
            reject()
        node.load(game, hints=True)
    for is_breadth_first in (True, False):
        found = node.call("search", 0, {"isBreadthFirst": is_breadth_first})
        assume(found["verdict"] != "unknown")
        assert found["verdict"] == ("unsolvable" if truth.shortest is None else "solved")
        if truth.shortest is not None:
            assert wins(game, found["moves"])
            assert len(found["moves"]) == truth.shortest or not found["shortest"]


def test_a_search_in_actions_walks_for_nothing(node):
    game = crates("p.........../.a..a......./............/............/.........t.t")
    node.load(game, hints=True)
    assert wins(game, node.call("search", 0, {"isInActions": True})["moves"])
    node.load(crates("pa.t", "[> p] -> [> p x]; [> p | x] -> cancel"), hints=True)
    assert node.call("search", 0, {"isInActions": True})["verdict"] == "unknown"


def test_the_proofs_give_the_solvers_answers_from_any_position(node):
    verdicts = []
    for seed in range(60):
        extras = [f"{rule}; [wall] -> [wall random xy]" for rule in DECORATIONS] if seed % 2 else MECHANICS
        game = crate_game(seed, extras, player="p or q")
        if not game:
            continue
        play, moves = game.play(), "".join(Random(seed).choices("UDLRX", k=seed % 6))
        for move in moves:
            play.press(move)
        truth = pw.solve_from(play, prune=bool(seed % 2), strategy="bfs", state_limit=5000, threads=1)
        if truth.verdict != "unknown" and not play.again and not set(truth.moves or "") & set("ZS"):
            node.load(game, hints=True)
            found = node.call("search", 0, {"isBreadthFirst": True}, moves)
            if not play.won:
                assert (found["verdict"], len(found.get("moves", ""))) == (truth.verdict, truth.length or 0)
                verdicts.append(found["verdict"])
    assert verdicts.count("solved") > 3 and verdicts.count("unsolvable") > 20


def test_sparkles_do_not_keep_a_stuck_player_waiting(node):
    rules = f"{PUSH}; [wall] -> [wall random xy]; [action p | a t] -> win"
    answer = ask(node, tiny(rules, "pat./####").load(), "stuck", "RR")
    assert (answer["verdict"], answer["way_back"]["undos"]) == ("unsolvable", 1)


def test_a_cornered_crate_is_stuck_however_many_states_are_left(node):
    game = crates("ap......../..a.a.a.../.a.a.a..../ttttttt...")
    assert ask(node, game, "solution")["verdict"] == "unsolvable"


def test_no_deadlock_is_claimed_for_a_checkpoint_from_other_rules(node):
    board = "pa.../....t"
    node.load(crates(board, "[action p | a] -> [p | down a] checkpoint"))
    checkpoint = node.call("replay", 0, "X")["checkpoint"]
    assert ask(node, crates(board), "stuck")["verdict"] == "unsolvable"
    assert ask(node, crates(board), "stuck", checkpoint=checkpoint)["verdict"] == "solved"


def test_in_the_dialect_no_answer_claims_more_than_the_solver_proves(node):
    verdicts = set()
    for seed in range(30):
        game = pw.loads(invent_dialect_game(seed, chance=False))
        truth = pw.solve(game, state_limit=2000, threads=1)
        if "limit" in (truth.reason or "") or "bound" in (truth.reason or ""):
            continue
        answer = ask(node, game, "solution")
        verdicts.add(answer["verdict"])
        assert answer["verdict"] in (truth.verdict, "unknown")
        if answer["verdict"] == "solved":
            assert wins(game, answer["moves"])
            assert not answer["shortest"] or len(parse_moves(answer["moves"])) == truth.length
    assert verdicts == {"solved", "unsolvable", "unknown"}


def test_a_level_whose_states_need_several_words(node):
    game = pw.load("swap-box")
    level = len(game.levels)
    node.load(game, [level], hints=True)
    shortest, guessed = (node.call("search", 0, {"isBreadthFirst": flag}) for flag in (True, False))
    assert (len(shortest["moves"]), shortest["shortest"]) == (pw.solve(game, level).length, True)
    assert wins(game, shortest["moves"], level)
    assert wins(game, guessed["moves"], level)


def test_a_hint_is_the_start_of_a_solution_from_here(node):
    assert ask(node, crates("..../pa.t"), "hint", "U")["moves"] == "DRR"


def test_the_known_solution_answers_at_once_but_only_where_it_wins(node):
    game, known = crates("..../pa.t"), {"moves": "UDUDRR", "shortest": False}
    assert ask(node, game, "hint", "R", known)["moves"] == "R"
    assert ask(node, game, "solution", "R", known)["moves"] == "UDUDRR"
    assert ask(node, game, "hint", "UR", known)["moves"] == "LDRR"


@pytest.mark.parametrize(
    ("moves", "parts", "kind", "undos"),
    [
        ("RRLRLRL", {}, "undo", 6),
        ("RRSRRL", {}, "undo", 2),
        ("RR", {"prelude": "noundo"}, "restart", 0),
        ("RR", {"prelude": "noundo; norestart"}, "reopen", 0),
    ],
)
def test_stuck_comes_with_the_nearest_way_back(node, moves, parts, kind, undos):
    game = tiny(f"{PUSH}; [action p | a t] -> win", "pat.", **parts).load()
    answer = ask(node, game, "stuck", moves)
    assert answer["verdict"] == "unsolvable"
    assert answer["way_back"] == {"kind": kind, "undos": undos, "is_nearest": kind == "undo"}


def test_a_level_with_no_solution(node):
    game = crates("apt")
    assert ask(node, game, "solution") == {"verdict": "unsolvable", "seed": None}
    assert ask(node, game, "stuck", "R")["way_back"]["kind"] == "none"


def test_a_level_that_needs_a_restart_is_not_called_unsolvable(node):
    rules = "[stationary p t] [a] -> [p t] []; late [p t] -> checkpoint"
    game = tiny(rules, "pt.a", prelude="run_rules_on_level_start; noaction", wins="no a").load()
    assert wins(game, "RSR")
    assert [ask(node, game, question)["verdict"] for question in ("solution", "stuck")] == ["unknown"] * 2
    assert ask(node, game, "hint", "R", {"moves": "RSR", "shortest": False})["moves"] == "SR"


def test_in_a_game_of_chance_the_answer_holds_for_this_run_of_luck(node):
    game = tiny("[action p] [ab] -> [p] [random ab]; [right p] [b] -> win", "pa.").load()
    for seed in ("1", "2", "three"):
        assert wins(game, "X" + ask(node, game, "hint", "X", seed=seed)["moves"], seed=seed)


def test_a_search_that_fills_its_memory_has_no_answer(node, monkeypatch):
    monkeypatch.setattr(search, "MAX_STATES", 5000)
    game = crates("t#....../#.a.a.../..a.a.p./........", "[a t] -> win")
    assert ask(node, game, "stuck") == {"verdict": "unknown", "reason": "the memory limit was reached"}


def test_a_level_with_thousands_of_clicks(node):
    rows = "\n".join(["a" + "." * 49, *["." * 50] * 18, "." * 49 + "a"])
    text = source("[rclick a] -> []", prelude="mouse_clicks\nnokeyboard", conditions="no a", levels=rows)
    node.load(pw.loads(text), hints=True)
    for is_breadth_first in (True, False):
        found = node.call("search", 0, {"isBreadthFirst": is_breadth_first})
        assert sorted(parse_moves(found["moves"])) == ["[0,0]", "[49,19]"]


def test_a_large_level_gets_room_for_fewer_states_or_else_no_answer(node, monkeypatch):
    monkeypatch.setattr(search, "MAX_BYTES", 100 << 20)
    assert ask(node, crates("pat"), "hint")["moves"] == "R"
    monkeypatch.setattr(search, "MAX_BYTES", 20 << 20)
    assert "too large" in ask(node, crates("pat"), "hint")["reason"]


def test_a_pack_holds_nothing_but_the_game():
    """Memory that was never written would differ from one packing to the next."""
    assert len({wasm.pack_levels(pw.load("add-man"), [1, 2, 3]) for _ in range(3)}) == 1
