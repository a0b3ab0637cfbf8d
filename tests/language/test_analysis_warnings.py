from random import Random

import pytest
from support.games import invent
from support.sources import compiled

from puzzlewright.analysis.warnings import check_game
from puzzlewright.engine.trace import Fired


def warned(words, rules="", **sections):
    """The source lines that get a warning with these words."""
    game = compiled(rules, **sections)
    lines = game.source.split("\n")
    return [lines[found.line - 1] for found in check_game(game) if words in found.message]


@pytest.mark.parametrize(
    ("rules", "levels", "dead"),
    [
        ("[c] -> [a]", "pa", ["[c] -> [a]"]),
        ("[c] -> [y]\n[b] -> [c]\nlate [a] -> [b]", "pa", []),
        ("[b] -> [c]\n[c] -> [b]", "pa", ["[b] -> [c]", "[c] -> [b]"]),
        ("[a x] -> win", "pa\n\npx", ["[a x] -> win"]),
        ("[ab] -> win", "p\n\npb", []),
        ("[ab no a no b] -> win", "pab", ["[ab no a no b] -> win"]),
        ("[> x] -> win", "px", ["[> x] -> win"]),
        ("[> x] -> win\n[x] -> [randomdir x]", "px", []),
        ("[> a] -> win\n[player] -> [a]", "p", []),
        ("[y] -> win\n[a] -> [random xy]", "pa", []),
        ("down [player|a] -> win", "pa", ["down [player|a] -> win"]),
        ("right [player|...|a] -> win", "pa", []),
    ],
)
def test_rules_that_can_fire_in_no_level(rules, levels, dead):
    assert warned("can fire in no level", rules, levels=levels) == dead


def test_a_dead_rule_names_the_object_that_it_lacks():
    assert warned("it needs `c`", "[a|c] -> win") == ["[a|c] -> win"]


def test_objects_that_can_never_appear():
    assert warned("can never appear", "[a] -> [b]\n[y] -> [c]", levels="pax") == ["c", "y"]


def test_levels_without_a_player():
    assert warned("no player", "[b] -> [player]", levels="p\n\nmessage Hi\naa\n\nbb") == ["aa"]
    assert warned("Level 2 ", levels="p\n\nmessage Hi\naa") == ["aa"]


@pytest.mark.parametrize(
    ("rules", "lost"),
    [
        ("[a] -> win message Hi", ["[a] -> win message Hi"]),
        ("[a] -> message Hi\n[a] -> win", ["[a] -> win"]),
        ("[a] -> message Hi\n[b] -> win", []),
        ("[a] -> message You win", []),
    ],
)
def test_a_win_beside_a_message(rules, lost):
    assert warned("official player loses", rules) == lost


def test_nothing_that_is_called_impossible_happens_in_play():
    claims = 0
    for seed in range(100):
        game = invent(seed).load()
        impossible = {
            found.line
            for found in check_game(game.definition)
            if "can fire in no level" in found.message or "can never appear" in found.message
        }
        claims += len(impossible)
        lines = {item.name: item.line for item in game.definition.objects}
        play = game.play(1, explain=True, settle=False)
        turns = list(play.opening)
        for move in Random(seed).choices("UDLRX", k=12):
            turns.append(play.advance() if play.again else play.begin(move))
        for turn in filter(None, turns):
            assert impossible.isdisjoint(event.line for event in turn.trace if isinstance(event, Fired))
            assert impossible.isdisjoint(
                lines[name] for row in turn.board.rows for cell in row for name in cell
            )
    assert claims > 20


@pytest.mark.parametrize(
    ("rules", "waiting"),
    [
        (
            "[action player] -> [action player a]\n[moving player] -> win",
            ["[action player] -> [action player a]"],
        ),
        ("[> player] -> [action player]\n[action player] -> win", []),
    ],
)
def test_a_rule_that_waits_for_a_key_that_is_gone(rules, waiting):
    assert warned("noaction", rules, prelude="noaction") == waiting
    assert warned("noaction", rules) == []


@pytest.mark.parametrize(
    ("comment", "is_mistyped"),
    [
        (text, True)
        for text in ("(lable: dig)", "(Labels: a, b)", "(label dig)", "(label = a)", "(label: 2nd)")
    ]
    + [("(label: dig deep)", True)]
    + [
        (text, False)
        for text in ("(label: a, b)", "(level: two)", "(label the walls)", "(label: a. It digs)")
    ],
)
def test_a_comment_that_is_nearly_a_label(comment, is_mistyped):
    assert warned("label", f"{comment}\n[player] -> win") == [comment] * is_mistyped
