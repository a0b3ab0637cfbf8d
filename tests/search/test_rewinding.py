"""`unsolvable` rules out undo and restart too."""

from collections import deque

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.games import seeded
from support.tiny import tiny

import puzzlewright as pw

STARTS = "run_rules_on_level_start"
# With no key pressed, a player on the flag opens the door.
FLAG = "[stationary p u] [a] -> [p u] []; late [p u] -> checkpoint"
# The player is dead for one turn, in which the key that it took is still gone.
DYING = "[action q] -> win; [stationary q] -> restart; [> p | a] -> [| q] again"
REROLL = "random [stationary a] -> [b]; [a] -> [c]"


def wins(game, moves, seed="1"):
    play = game.play(1, seed)
    for move in moves:
        play.press(move)
    return play.won


@pytest.mark.parametrize("want", ["any", "shortest", "all"])
def test_a_restart_runs_the_start_rules_on_a_checkpoint(want):
    game = tiny(FLAG, "pu.a", wins="no a", prelude=f"{STARTS}; noaction").load()
    result = pw.solve(game, want=want)
    assert (result.moves, result.shortest, result.count) == ("RSU", False, None)
    assert next(pw.solve_many(game, [1, 1], want=want)).moves == "RSU"


@pytest.mark.parametrize(("prelude", "keys"), [("norestart", ""), ("", "S")])
def test_without_the_key_it_is_unsolvable(prelude, keys):
    game = tiny(FLAG, "pu.a", wins="no a", prelude=f"{STARTS}; noaction; {prelude}").load()
    assert pw.solve(game, without_keys=keys).verdict == "unsolvable"


def test_undo_leads_into_the_middle_of_a_chain():
    assert pw.solve(tiny(DYING, "pa", player="p or q").load()).moves == "RZX"
    assert pw.solve(tiny(DYING, "pa", player="p or q", prelude="noundo").load()).verdict == "unsolvable"


def test_a_restart_draws_new_numbers():
    game = tiny(REROLL, "paaA", wins="some b on t", prelude=STARTS).load()
    results = {seed: pw.solve(game, seed=seed) for seed in "1234"}
    assert all(wins(game, result.moves, seed) for seed, result in results.items())
    assert any("S" in result.moves for result in results.values())


def test_endless_draws_leave_it_unknown():
    result = pw.solve(tiny(REROLL, "paaat", wins="some b on t", prelude=STARTS).load())
    assert result.verdict == "unknown" and "undo or restart" in result.reason


def test_a_level_is_still_proved_where_they_could_have_helped():
    assert pw.solve(tiny(FLAG, "pu.a", wins="some y", prelude=STARTS).load()).verdict == "unsolvable"


def test_from_a_position_only_the_way_on_is_searched():
    play = tiny(FLAG, "pu.a", wins="no a", prelude=f"{STARTS}; noaction").load().play()
    assert pw.solve_from(play).moves == "RSU"
    play.press("L")
    assert pw.solve_from(play).verdict == "unsolvable"


RULES = [
    "[stationary p u] [a] -> [p u] []",
    "[p u] -> checkpoint",
    "late [p t] -> checkpoint",
    "[> p | a] -> [| q] again",
    "[> p | b] -> [> p | c] again",
    "[stationary c] -> [b] again",
    "[stationary c] -> []",
    "[stationary q] -> restart",
    "[c] -> restart",
    "[action q] -> win",
    "[action p] [c] -> win",
    "[action p] -> restart",
    "[> p | b] -> [> p | > b]",
    "[stationary p] [b] -> [p] [c]",
]


def plain_search_wins(game, depth):
    """Every string of keys, with the whole undo stack as part of the state."""
    start = game.play()
    waiting, seen = deque([(start, 0)]), set()
    while waiting:
        play, moves = waiting.popleft()
        if play.won:
            return True
        state = play.position.bitboards.tobytes(), play.again, tuple(play.undo_boards)
        if state not in seen and moves < depth:
            seen.add(state)
            for key in "LRXZS":
                waiting.append((play.copy(), moves + 1))
                waiting[-1][0].press(key)
    return False


@seeded(150)
@given(
    st.lists(st.sampled_from(RULES), min_size=2, max_size=5, unique=True),
    st.permutations("pabut"),
    st.sampled_from(["", STARTS, f"{STARTS}; noundo", "norestart"]),
)
def test_no_keys_win_an_unsolvable_level(rules, cells, prelude):
    game = tiny(
        ";".join(rules), "".join(cells), wins="no a; some p on t", prelude=prelude, player="p or q"
    ).load()
    result = pw.solve(game)
    if result.verdict == "unsolvable":
        assert not plain_search_wins(game, 5)
    else:
        assert result.verdict == "unknown" or wins(game, result.moves)
