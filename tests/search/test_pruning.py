"""What the proofs do for a search. `tests/analysis` tests the arguments themselves."""

import tracemalloc

import pytest
from support.proof_checks import check_every_seed, check_level
from support.pushing_games import PUSH
from support.tiny import tiny

import puzzlewright as pw
from puzzlewright.search.pruning import find_deadlocks


def expanded(game, **options):
    return pw.solve(game, want="all", threads=1, **options).expanded


@pytest.mark.parametrize(
    ("rules", "wins", "board"),
    [
        pytest.param(PUSH, "all t on a", "a.../.p../...t", id="a corner"),
        pytest.param(PUSH, "all a on t", "..a../.p.../..t..", id="along an edge"),
        pytest.param(PUSH, "all t on a", "t.aa.t/....../..p...", id="two that freeze each other"),
        pytest.param(PUSH, "all t on a", "t....t/..aa../..aa../tp...t", id="a block of four"),
        pytest.param(PUSH, "all a on t", ".a.a.t/..p.../...t..", id="more along an edge than its goals"),
        pytest.param(PUSH, "all t on a", "a...a/.pa../.t.t.", id="more lost than can be spared"),
        pytest.param(f"{PUSH}; late [a u] -> [u]", "all t on a", "u..../.pa../.t.t.", id="too few"),
        pytest.param("late [p u] -> [p u x]", "no x; some p on t", "1u../...t", id="for ever"),
    ],
)
def test_a_dead_start_is_seen_at_once(rules, wins, board):
    game = tiny(rules, board, wins=wins).load()
    assert (
        pw.solve(game, want="all", prune=False).verdict == pw.solve(game, want="all").verdict == "unsolvable"
    )
    assert expanded(game) == 1 < expanded(game, prune=False)


@pytest.mark.parametrize(
    ("rule", "board", "moves"),
    [
        pytest.param("[< p | a] -> [< p | < a]", "aP./...", "R", id="a pull"),
        pytest.param("[action p] [a] -> [a] [p]", "a../..P", "X", id="a swap from afar"),
        pytest.param("right [action p | no a] -> [p | a]", "a../.pt", "X", id="a new crate"),
        pytest.param("[action p | wall] -> [p | ]", ".p#/.#a/.#t", "XXRD", id="a wall goes"),
        pytest.param("[> p t] -> [> p > t]", "a../P..", "U", id="a target moves"),
        pytest.param("[action p] -> win", "a../.pt", "X", id="a rule says win"),
        pytest.param(
            "right [> a | b] -> [> a | down b]; [] -> [no b]",
            "pab/..t",
            "R",
            id="a movement left behind",
        ),
        pytest.param("[action p | b] -> [p | > a]", "a../pbt", "X", id="a crate is made moving"),
    ],
)
def test_what_looks_dead_is_not(rule, board, moves):
    game = tiny(f"{PUSH}; {rule}", board, wins="all t on a").load()
    assert pw.solve(game, want="all").solutions[:1] == (moves,)
    check_level(game, [game.board(1)])


@pytest.mark.parametrize("want", ["shortest", "all", "any"])
def test_a_game_of_many_rules_is_pruned_once_its_search_has_run_a_while(want):
    idle = "; ".join(["[action p | a | a | a] -> cancel"] * 9)
    game = tiny(f"{PUSH}; {idle}", "p....../.a.a.a./......./......./.t.t.t.", wins="all t on a").load()
    fast, slow = (pw.solve(game, want=want, strategy="bfs", prune=prune) for prune in (True, False))
    assert (fast.length, fast.shortest, fast.count) == (slow.length, True, slow.count)
    assert 4096 < fast.expanded < slow.expanded / 2
    assert pw.solve(game, want=want).verdict == "solved"


def test_explore_still_counts_every_state():
    game = tiny(PUSH, "a.../.p../...t", wins="all t on a").load()
    assert pw.explore(game).states == expanded(game, prune=False) == 11


SPARKLES = f"{PUSH}; [wall] -> [wall random xy]"


def test_sparkles_do_not_keep_a_level_from_being_called_unsolvable():
    game = tiny(SPARKLES, "p#t/.#.", wins="some p on t").load()
    play = game.play()
    play.press("D")
    for result in (pw.solve(game), pw.solve_from(play), *pw.solve_many(game, [1, 1])):
        assert (result.verdict, result.every_seed, result.seed) == ("unsolvable", True, "1")
    assert pw.solve(game, prune=False, state_limit=2000).verdict == "unknown"


def test_a_draw_that_matters_keeps_its_seed():
    game = tiny(f"{SPARKLES}; [action p | a] -> [p | random ab]", "pa.t#", wins="all t on a").load()
    result = pw.solve(game)
    assert (result.moves, result.every_seed, result.seed) == ("RR", False, "1")


def test_a_forbidden_rule_counts_even_if_it_only_decorates():
    source = tiny("[right p] -> [right p x]", "p.t", wins="some p on t")
    assert pw.solve(source.load(), want="all", never=source.line_of(0)).verdict == "unsolvable"


def test_an_answer_for_every_seed_holds_for_each_after_any_moves():
    claims = [check_every_seed(seed) for seed in range(60)]
    assert sum(claims) > 10


def test_long_rules_on_a_wide_board_fit_a_small_budget():
    throws = (
        f"horizontal [action p | a{' | no a' * gap} | u no a] -> [p |{' |' * gap} | u a]" for gap in range(50)
    )
    rows = (f"{start}{'u' * 990}tuuuuu" for start in ("puau", "uuau", "uuau", "uuau"))
    game = tiny("; ".join(throws), "/".join(rows), wins="all a on t").load()
    tracemalloc.start()
    try:
        board = game.board(1)
        assert find_deadlocks(game.program(board), [board], game.keys)
        assert tracemalloc.get_traced_memory()[1] < 20 << 20
    finally:
        tracemalloc.stop()
