import pytest
from support.sources import compiled, names, variants

from puzzlewright.language.rules import Loop, Movement, any_movement_on

SOLID = 2
"""The layer of a, b and c."""

EXPANSIONS = {
    "[a] -> [b]": ["down [a] -> [b]"],
    "horizontal [a] -> [b]": ["right [a] -> [b]"],
    "[a|b] -> [c|]": [
        "down [b|a] -> [|c]",
        "down [a|b] -> [c|]",
        "right [b|a] -> [|c]",
        "right [a|b] -> [c|]",
    ],
    "[a|a] -> [b|b]": ["down [a|a] -> [b|b]", "right [a|a] -> [b|b]"],
    "left [a|...|b] -> [|...|c]": ["left [a|...|b] -> [|...|c]"],
    "left [a|...|...|b] -> win": ["left [a|...|b] -> win"],
    "vertical [> a] -> [^ a]": ["down [up a] -> [left a]", "down [down a] -> [right a]"],
    "right [perpendicular a] -> [a]": ["right [up a] -> [a]", "right [down a] -> [a]"],
    "[left pair] -> [b]": ["down [left x left a] -> [b]"],
    "[moving a] -> win": [f"down [{way} a] -> win" for way in ("up", "down", "left", "right", "action")],
    "[vertical a][horizontal x] -> win": [
        "down [up a][left x] -> win",
        "down [down a][left x] -> win",
        "down [up a][right x] -> win",
        "down [down a][right x] -> win",
    ],
    "[vertical a][x] -> [a][vertical x]": ["down [up a][x] -> [a][up x]", "down [down a][x] -> [a][down x]"],
    "[ab] -> [ab x]": ["down [a/b] -> [x]"],
    "[no ab] -> [c]": ["down [no a no b] -> [c]"],
    "right [ab|] -> [|ab]": ["right [a|] -> [|a]", "right [b|] -> [|b]"],
    "[ax][ax] -> [ax][]": [
        "down [a][a] -> [a][]",
        "down [a][x] -> [a][]",
        "down [x][a] -> [x][]",
        "down [x][x] -> [x][]",
    ],
    "[a ax] -> win": ["down [x a] -> win"],
    "[ax no a] -> win": ["down [x no a] -> win"],
    "[a no b] -> win": ["down [a] -> win"],
    "[a] -> [cancel]": ["down [a] -> [] cancel"],
    "[a]->[b] again win again": ["down [a] -> [b] again win"],
}

RECOVERIES = {
    "[a nonsense] -> [b]": ["down [a] -> [b]"],
    "> [a] -> [b]": ["down [a] -> [b]"],
    "[up down a] -> [b]": ["down [up a] -> [b]"],
    "[a] b -> [b] up": ["down [a] -> [b]"],
    "[a] win": ["down [a] -> win"],
    "[x [a] -> [b]": ["down [a] -> [b]"],
    "[no pair] -> win": ["down [no x no a] -> win"],
    "[random xy a] -> [b]": ["down [a] -> [b]"],
    "[x] -> [a b]": ["down [x] -> [a b]"],
    "right [a|...|b] -> [a|c|b]": ["right [a|...|b] -> [a|...|b]"],
    "right [a|c|b] -> [a|...|b]": ["right [a|c|b] -> [a||b]"],
    "[a]] -> [b]": [],
    "[a] -> [b] -> [c]": [],
    "[a][b] -> [c]": [],
    "[...|a] -> [...|b]": [],
    "[a] -> [xy]": [],
    "[ab][ab][] -> [][][ab]": [],
    "[a ab] -> win": [],
    "[randomdir a] -> win": [],
}


@pytest.mark.parametrize("rule", EXPANSIONS)
def test_variants_and_their_order(rule):
    assert variants(rule) == EXPANSIONS[rule]


@pytest.mark.parametrize("rule", RECOVERIES)
def test_recoveries(rule):
    assert variants(rule) == RECOVERIES[rule]
    assert compiled(rule).diagnostics


def write(rule):
    game = compiled(rule)
    return game, (game.rules.groups or game.late_rules.groups)[0].variants[0].brackets[0][0][0].write


@pytest.mark.parametrize(
    ("rule", "stop"),
    [
        ("[a] -> [b]", 0),
        ("[left a] -> [a]", Movement.LEFT.on(SOLID)),
        ("[a] -> []", any_movement_on(SOLID)),
        ("[x] -> [x a]", any_movement_on(SOLID)),
        ("late [x] -> [x a]", 0),
        ("[no a] -> [a]", 0),
        ("[x] -> [x no a]", 0),
        ("[a] -> [randomdir a]", any_movement_on(SOLID)),
    ],
)
def test_which_movements_a_write_clears(rule, stop):
    assert write(rule)[1].stop == stop


def test_random_terms_share_one_draw():
    game, written = write("[] -> [random ab random y]")
    assert names(game, written.random_objects) == ["y", "a", "b"]


def test_the_term_after_a_redundant_no_is_not_examined():
    game, written = write("[no a no b no x] -> [no a no b no x]")
    assert names(game, written.clear) == ["b"]


def test_names_shadow_commands():
    assert variants("[a] -> [b] checkpoint", legend="checkpoint = c") == ["down [a] -> [b]"]


def test_groups_loops_and_phases():
    game = compiled(
        """random [a] -> [b]
        + [b] -> [c]
        startloop
        rigid [a] -> [c]
        late [x] -> [y]
        [a no a] -> [c]
        [c] -> [a]
        + rigid [c] -> [b]
        endloop
        late [y] -> [x]"""
    )
    groups = [(len(group.variants), group.is_random, group.rigid_number) for group in game.rules.groups]
    assert groups == [(2, True, 0), (1, False, 1), (2, False, 2)]
    assert game.rules.loops == (Loop(1, 2),)
    assert (len(game.late_rules.groups), game.late_rules.loops) == (2, (Loop(0, 0),))


def test_plus_joins_the_previous_rule_that_parsed():
    groups = compiled("[a] -> [b]\n[a][a] -> [b]\n+[b] -> [c]").rules.groups
    assert [len(group.variants) for group in groups] == [2]


def test_loop_markers_pair_up_whatever_they_say():
    assert compiled("[a] -> [b]\nendloop\n[b] -> [c]\nstartloop").rules.loops == (Loop(1, 1),)
