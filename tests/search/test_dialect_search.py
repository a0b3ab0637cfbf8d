"""Searching games of PuzzleScript Next."""

import pytest
from support.dialect_games import invent_dialect_game
from support.sources import source

import puzzlewright as pw
from puzzlewright import design
from puzzlewright.search import Reason


def game(rules, level, prelude="", conditions="no a"):
    return pw.loads(
        source(
            rules,
            prelude=f"//\n{prelude}",
            objects="m; red\nn; red",
            layers="m\nn",
            conditions=conditions,
            levels=level,
        )
    )


def states_and_shortest(play, most):
    """Breadth-first, one play at a time. None past `most` states."""
    keys, shortest, depth = play.game.keys_for(play.board), None, 0
    seen, layer = {play.position.bitboards.tobytes()}, [play.snapshot()]
    while layer:
        depth, parents, layer = depth + 1, layer, []
        for parent in parents:
            for key in keys:
                play.restore(parent)
                play.press(key)
                state = play.position.bitboards.tobytes()
                if play.won:
                    shortest = shortest or depth
                elif not play.again and not play.exit and state not in seen:
                    seen.add(state)
                    layer.append(play.snapshot())
            if len(seen) > most:
                return None
    return len(seen), shortest


def test_many_lanes_play_as_one_does():
    compared = 0
    for seed in range(60):
        text = invent_dialect_game(seed, chance=False).replace("checkpoint", "")
        invented = pw.loads(text)
        play = invented.play()
        if play.won or play.again or play.exit or not (expected := states_and_shortest(play, 25)):
            continue
        found = pw.explore(invented, threads=1)
        if found.reason is Reason.DETOUR:
            assert pw.solve(invented, threads=1).verdict != "unsolvable" and found.states <= expected[0], text
            continue
        assert (found.states, found.moves and len(pw.parse_moves(found.moves))) == expected, text
        result = pw.solve(invented, threads=1, without_keys="ZS")
        assert result.length == expected[1] or (result.length and not result.shortest), text
        compared += 1
    assert compared > 20


def test_a_level_with_thousands_of_clicks_is_searched_in_little_memory():
    rows = ["." * 50] * 19 + ["a" + "." * 48 + "a"] + ["." * 50] * 19 + ["." * 49 + "a"]
    clicking = game("[rclick a] -> []", "\n".join(rows), "mouse_clicks\nnokeyboard")
    for threads in (1, 2):
        result = pw.solve(clicking, want="all", memory_limit=64, threads=threads)
        assert (result.moves, result.count) == ("[49,39][49,19][0,19]", 6)
    assert pw.solve(clicking, want="any", memory_limit=64, threads=1).length == 3


def test_clicks_are_moves():
    clicking = game("[rclick a] -> []", "a.pa", "mouse_clicks")
    result = pw.solve(clicking, want="all")
    assert (sorted(result.solutions), result.length, result.shortest) == (
        ["[0,0][3,0]", "[3,0][0,0]"],
        2,
        True,
    )
    boards = [clicking.parse_board(rows) for rows in ("pa", "ap", "pp")]
    assert [found.moves for found in pw.solve_many(clicking, boards)] == ["[1,0]", "[0,0]", "U"]
    assert pw.solve(game("[rclick b] -> []", "pab", "mouse_clicks")).verdict == "unsolvable"


@pytest.mark.parametrize("tool", [design.vary, design.tighten])
def test_a_tool_that_needs_a_proved_length_says_that_drags_rule_it_out(tool):
    with pytest.raises(design.UnprovedError, match="can drag"):
        tool(game("[n a] -> []\n[m] -> []", "pa", "mouse_left m\nmouse_drag n"))


def test_nothing_is_proved_where_a_player_can_drag():
    prelude = "mouse_left m\nmouse_drag n"
    needs_drag = pw.solve(game("[n a] -> []\n[m] -> []", "pa", prelude))
    assert (needs_drag.verdict, needs_drag.reason) == ("unknown", Reason.GESTURES)
    clicked = game("[m a] -> []\n[m] -> []", "pa", prelude)
    result = pw.solve(clicked)
    assert (result.moves, result.shortest, result.at_least, result.reason) == (
        "(1,0)",
        False,
        0,
        Reason.GESTURES,
    )
    assert pw.explore(clicked).dead_states is None


def test_a_move_that_leaves_the_level_is_not_followed():
    rules = "late [player x] -> goto End\n[> player | a] -> [> player | ]"
    blocked = pw.solve(game(rules, "pxa\nsection End\np"))
    assert (blocked.verdict, blocked.reason, blocked.moves, blocked.route) == (
        "unknown",
        Reason.EXITS,
        None,
        "R",
    )
    assert blocked.note.startswith("R leaves for level 2")
    around = pw.solve(game(rules, "pxa\n...\nsection End\np"))
    assert (around.moves, around.shortest, around.note) == ("DRRU", True, Reason.STAYS_INSIDE)


def test_a_solution_clicks_only_what_is_on_screen():
    result = pw.solve(
        game("[lclick a] -> []\n[> player | a] -> [> player | ]", "p..a", "mouse_clicks\nflickscreen 2x1")
    )
    assert (result.moves, result.shortest) == ("RRR", False)


@pytest.mark.parametrize(("level", "verdict"), [("pxa", "solved"), ("p.a", "unknown")])
def test_a_solution_ticks_only_while_real_time_runs(level, verdict):
    rules = "late [player x] -> realtime_interval 1\nright [stationary player | a] -> [player | ]"
    assert pw.solve(game(rules, level, "runtime_metadata_twiddling")).verdict == verdict


def test_the_environment_has_an_action_for_each_click():
    from puzzlewright.env import PuzzleScriptEnv, PuzzleScriptVectorEnv

    clicking = game(
        "[m a] -> [b] again\n[n b] -> []\n[m] -> []", "pa\n\np.a", "mouse_left m\nmouse_up n", "no ab"
    )
    single, vector = (
        PuzzleScriptEnv(clicking, level="all"),
        PuzzleScriptVectorEnv(2, clicking, level="all"),
    )
    assert single.moves[5:] == ("(0,0)", "(1,0)", "(2,0)")
    for level, wins in ((1, [True, False]), (2, [False, True])):
        vector.reset(options={"level": level})
        observations, _, ended, _, _ = vector.step([6, 7])
        assert ended.tolist() == wins
        for action, observation in zip((6, 7), observations, strict=True):
            single.reset(options={"level": level})
            assert (single.step(action)[0] == observation).all()
