"""Each test changes a level at random for many generations, with no solver to hold it back."""

import re
from random import Random

from support.crates import PUSH, crates

import puzzlewright as pw
from puzzlewright import design
from puzzlewright.design.changes import Changes
from puzzlewright.design.layouts import Layouts, learn


def made(source):
    """The rows of fresh boards, and of their descendants and those of the levels."""
    game, rng = pw.loads(source), Random(1)
    conventions = learn(game, "1", pw.Limits())
    layouts = Layouts(game, conventions, design.find_mechanics(game), None, rng)
    fresh = [board for _ in range(3) for board in layouts.fresh(2, [*design.find_mechanics(game)])]
    boards = []
    for board in fresh + conventions.levels[:2]:
        for _ in range(40):
            changes = Changes(
                conventions, board, rng, locked=layouts.frame(board), kinds=layouts.kinds, room=4
            )
            boards.append(board := rng.choice([changes.child() or board] * 30 + layouts.resized(board)))
    assert fresh
    assert len({*boards}) > len(boards) / 2
    return [game.format_board(board).split("\n") for board in boards]


def with_objects(source, layer, **glyphs):
    objects = "".join(f"{name}\nred\n\n" for name in glyphs.values())
    legend = "".join(f"{glyph} = {name}\n" for glyph, name in glyphs.items())
    source = source.replace("LEGEND\n\n", f"{objects}LEGEND\n\n{legend}")
    return source.replace(f"\n{layer}", f"\n{', '.join(glyphs.values())}, {layer}", 2).replace(
        f"\n{', '.join(glyphs.values())}, {layer}\n#", f"\n{layer}\n#"
    )


def test_a_border_one_player_and_as_many_crates_as_targets():
    for rows in made(crates("###### #p*.o# #....# ######", "###### #p*.o# #.*o.# ######")):
        text = "".join(rows)
        assert {*rows[0], *rows[-1], *(row[0] for row in rows), *(row[-1] for row in rows)} == {"#"}
        assert (text.count("p"), text.count("*")) == (1, text.count("o"))


def test_levels_with_no_border_get_none():
    assert any("." in rows[0] for rows in made(crates("p*.o ..#.")))


PUSH_HALVES = "\n".join(PUSH.replace("Crate", name) for name in ("Crate", "West", "East"))
LONG_CRATE = f"{PUSH}\nright [ moving West | East ] -> [ moving West | moving East ]"


def test_the_halves_of_a_long_crate_stay_together_as_the_levels_show():
    source = with_objects(
        crates("p*.o.... .we..... ....we.. ........", "p.we.*o. ........", rules=PUSH_HALVES),
        "Player",
        w="West",
        e="East",
    )
    texts = [" ".join(rows) for rows in made(source)]
    assert not any(re.search("w(?!e)|(?<!w)e", text) for text in texts)
    assert len({text.find("w") for text in texts}) > 5


def test_or_as_the_rules_show_in_a_game_with_no_level():
    texts = [
        " ".join(rows) for rows in made(with_objects(crates(rules=LONG_CRATE), "Player", w="West", e="East"))
    ]
    assert any("we" in text for text in texts)
    assert not any(re.search("w(?!e)|(?<!w)e", text) for text in texts)


def test_what_falls_starts_on_something():
    source = crates(rules=f"{PUSH}\n[ stationary Crate ] -> [ down Crate ]")
    columns = ["".join(column) for rows in made(source) for column in zip(*rows, strict=True)]
    assert {below for column in columns for below in re.findall(r"\*(?=(.))", column)} <= {*"#*p"}


def test_a_garden_stays_a_rectangle_and_the_player_starts_outside_it():
    levels = ["....... .sssss. pss#ss. .sssss. .......", "...... .s#ss. .ssss. .ssss. ..p..."]
    source = with_objects(
        crates(*levels, rules="late [ Player Sand ] -> [ Player ]", win="no Sand"), "Target", s="Sand"
    )
    for rows in made(source.replace("* = Crate\no = Target\n", "")):
        inner = [re.fullmatch(r"([.p]+)([s#]*)[.p]+", row) for row in rows]
        assert all(inner)
        assert len({found.span(2) for found in inner if found[2]}) <= 1
        assert {*rows[0], *rows[-1]} <= {*".p"}
