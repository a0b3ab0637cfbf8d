"""What `solve` answers, on games small enough to reason about."""

from math import comb

import pytest
from support.crates import crates
from support.tiny import COUNTER, played, tiny

import puzzlewright as pw
from puzzlewright.engine import machine

ON_TARGET = "some p on t"


def solved(rules, board, *, wins=ON_TARGET, prelude="", **options):
    return pw.solve(tiny(rules, board, wins=wins, prelude=prelude).load(), **options)


def room(side):
    return "/".join(["p" + "." * (side - 1), *["." * side] * (side - 2), "." * (side - 1) + "t"])


@pytest.mark.parametrize("strategy", ["auto", "bfs"])
def test_a_shortest_solution(strategy):
    result = solved("", "p#t/...", strategy=strategy)
    assert (result.verdict, result.moves, result.shortest, result.reason) == ("solved", "DRRU", True, None)


def test_unsolvable_has_seen_every_state():
    result = solved("", "p.#t/..#.", want="all", prune=False)
    assert (result.verdict, result.moves, result.count) == ("unsolvable", None, 0)
    assert (result.expanded, result.generated) == (4, 20)


def test_a_win_that_changes_nothing():
    assert solved("[action p] -> win", "p.", wins="").moves == "X"


def test_a_win_in_the_middle_of_a_chain():
    sliding = "[action p] -> [q]; [stationary q] -> [right q] again"
    assert solved(sliding, "p.t..", wins="some q on t").moves == "X"


def test_a_chain_that_never_ends_is_a_dead_end():
    assert solved(f"[action p] -> [q]; {COUNTER}", "paaaa", wins="some y").verdict == "unsolvable"


def test_only_the_keys_that_a_player_has():
    assert solved("[action p] -> win", "p.", wins="", prelude="noaction").verdict == "unsolvable"


def test_a_tick_is_a_move_in_real_time():
    rules = "[moving p] -> cancel; right [a] -> [> a]"
    assert solved(rules, "a..t/p...", wins="some a on t").verdict == "unsolvable"
    assert solved(rules, "a..t/p...", wins="some a on t", prelude="realtime_interval 1").moves == "TTT"


def test_a_verdict_with_chance_is_for_its_seed():
    game = tiny("random [action p] [a] -> [p] [b]", "paaaA", wins="some b on t").load()
    results = [pw.solve(game, seed=seed) for seed in "12345678"]
    assert [result.seed for result in results] == list("12345678")
    assert len({result.moves for result in results}) > 1
    assert solved("", "pt").seed is None


def test_a_turn_that_was_cut_off_rules_out_both_proofs(monkeypatch):
    monkeypatch.setattr(machine, "MAX_WORK", 1_000_000)
    runaway = f"[action p] {'[a] ' * 9} -> [action p] [b] {'[a] ' * 8}"
    crowd = "/" + "a" * 20
    stuck = solved(runaway, "p#t" + "a" * 17 + crowd, prune=False)
    assert stuck.verdict == "unknown" and "bound" in stuck.reason
    found = solved(runaway, "p.t" + "a" * 17 + crowd, prune=False)
    assert (found.moves, found.shortest, found.at_least) == ("RR", False, 1) and "bound" in found.reason


def test_counts_pass_64_bits():
    result = solved("", room(40), want="all", limit=2)
    assert result.count == comb(78, 39) > 1 << 64
    assert len(set(result.solutions)) == 2


def test_all_lists_each_solution_once():
    result = solved("", room(3), want="all", limit=0)
    assert sorted(result.solutions) == ["DDRR", "DRDR", "DRRD", "RDDR", "RDRD", "RRDD"]


def test_solving_on_from_a_position_leaves_the_play_alone():
    play = played("", "p#t/...", "DR", wins=ON_TARGET)
    assert pw.solve_from(play).moves == "RU"
    assert play.moves == "DR" and not play.won


def test_solving_on_from_a_dead_end():
    play = pw.loads(crates(".p*o. .....")).play()
    assert pw.solve_from(play).moves == "R"
    for move in "DRRRULLL":
        play.press(move)
    assert pw.solve_from(play).verdict == "unsolvable"


def test_a_checkpoint_is_part_of_the_state():
    # The first board comes twice: before and after the checkpoint.
    rules = "late [p u] -> checkpoint; [action p] -> restart"
    assert pw.explore(tiny(rules, "pu", wins="some y").load()).states == 3


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("want", "best"),
        ("time_limit", 0),
        ("time_limit", "10"),
        ("time_limit", float("nan")),
        ("threads", 0),
        ("threads", 1.5),
        ("limit", -1),
        ("level", "1"),
        ("stop", True),
        ("progress", True),
        ("without_keys", "Q"),
    ],
)
def test_a_senseless_argument_is_named(name, value):
    with pytest.raises(pw.InputError, match=f"`{name}`"):
        solved("", "pt", **{name: value})


@pytest.mark.parametrize("search", [pw.solve, pw.explore, lambda game: pw.solve_many(game, [])])
def test_a_name_is_not_a_game(search):
    with pytest.raises(pw.InputError, match="`game`"):
        search("add-man")


@pytest.mark.parametrize("want", ["shortest", "all"])
def test_each_move_has_the_bound_on_work_to_itself(monkeypatch, want):
    monkeypatch.setattr(machine, "MAX_WORK", 30_000)
    heavy = "[action p t] [wall] [wall] -> [action p t x] [wall x] [wall x] win"
    ring = "...t.../..t.t../.t...t./t..p..t/.t...t./..t.t../...t..." + "/#######" * 4
    result = solved(heavy, ring, wins="", want=want)
    assert (result.length, result.shortest, result.reason) == (4, True, None)
    assert result.count == (28 if want == "all" else None)


def test_a_board_goes_where_a_number_does():
    game = tiny("", "pt", wins=ON_TARGET).load()
    board = game.parse_board("p#t\n...")
    assert pw.solve(game, board).moves == "DRRU"
    assert pw.explore(game, board).states == 4


def test_exploring_from_a_play():
    play = played("", "p#t/...", "DR", wins=ON_TARGET)
    assert pw.explore(play) == pw.explore(play.game, play)
    assert (pw.explore(play).moves, pw.explore(play).states_per_depth) == ("RU", (1, 2, 1))


def test_a_move_that_never_ends_is_a_fatal_mistake():
    blinking = "[action p u] -> [a u]; [b] -> [c]; [a] -> [b] again; [c] -> [a] again"
    space = pw.explore(tiny(blinking, "pu./..t", wins=ON_TARGET).load())
    assert (space.dead_states, space.earliest_fatal, space.endless) == (0, "RX", "RX")
