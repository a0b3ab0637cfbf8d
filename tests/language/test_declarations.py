"""The prelude, objects, the legend, layers, sounds, win conditions and levels."""

import pytest
from support.sources import board, compiled, names, source, variants

from puzzlewright.language import compile_game
from puzzlewright.language.definition import Message
from puzzlewright.language.rules import Movement


def sprite(text, **sections):
    return compiled(objects=f"z\n{text}", layers="z", **sections).objects[-1].sprite


def test_prelude_values():
    prelude = compiled(
        prelude="title Old\nTITLE My Game (draft)\nhomepage https://Example.org\nbackground_color #A1c\n"
        "again_interval .5\nrealtime_interval 2\nzoomscreen 12X8\nnoundo please"
    ).prelude
    assert (prelude.title, prelude.homepage, prelude.background_color) == (
        "My Game",
        "Example.org",
        "#aa11cc",
    )
    assert (prelude.again_interval, prelude.realtime_interval, prelude.zoomscreen) == (0.5, 2, (12, 8))
    assert prelude.noundo
    assert not prelude.noaction


@pytest.mark.parametrize("value", ["0", "-1", "soon", "nan", "1e999"])
def test_only_a_positive_number_makes_a_game_real_time(value):
    assert compiled(prelude=f"realtime_interval {value}").prelude.realtime_interval is None


def test_a_palette_is_chosen_by_name_or_number():
    assert sprite("red", prelude="color_palette 1") == sprite("red", prelude="color_palette MasterSystem")
    assert sprite("red", prelude="color_palette 1") == (("#ff0000",) * 5,) * 5 != sprite("red")


def test_digits_index_colours_which_need_no_spaces():
    rows = sprite("#123#abcdef transparent\n0 1 2 . 0" + "\n....." * 4)
    assert rows[0] == ("#112233", "#abcdef", None, None, "#112233")


def test_a_sprite_of_n_rows_is_n_by_n():
    assert sprite("#111\n000\n0") == (("#111111", "#111111"), ("#111111", None))


def test_a_digit_without_a_colour_repeats_the_last_one():
    assert sprite("#111\n10\n.1", prelude="text_color #222") == (("#222222", "#111111"), (None, "#111111"))


def test_an_object_needs_no_blank_line_before_it():
    game = compiled(objects="w\nred\nz\nred" + "\n00000" * 5 + "\nq\nblue", layers="w z q")
    assert names(game, game.layers[-1]) == ["w", "z", "q"]
    assert game.diagnostics == ()


def test_a_sixth_pixel_in_the_last_row_is_an_alias():
    game = compiled(objects="z\nred" + "\n00000" * 5 + "7", layers="z", levels="7")
    assert board(game) == [["background+z"]]


def test_ids_follow_the_layers_and_the_last_listing_counts():
    game = compiled(layers="ax")
    assert [(item.name, item.layer) for item in game.objects] == [
        *[("background", 0), ("y", 1), ("player", 2), ("b", 2), ("c", 2)],
        *[("a", 3), ("x", 3)],
    ]


def test_an_object_in_no_layer_is_never_placed_and_is_the_first_object_in_rules():
    assert board(compiled(objects="z\nred", levels="z")) == [["background"]]
    assert variants("[z] -> again", objects="z\nred") == ["down [background] -> again"]


def test_properties_flatten_in_order_with_a_repeated_member_last():
    lowered = variants("[all3] -> []", legend="all3 = ax or y or a")
    assert lowered == ["down [x] -> []", "down [y] -> []", "down [a] -> []"]


def test_a_later_definition_resolves_an_operand():
    assert board(compiled(legend="@ = late1\nlate1 = b", levels="@")) == [["background+b"]]


def test_a_name_defined_twice_is_the_first_in_levels_and_the_last_in_rules():
    legend = "k = a\nk = b"
    assert board(compiled(legend=legend, levels="k")) == [["background+a"]]
    assert variants("[k] -> []", legend=legend) == ["down [b] -> []"]


def test_an_object_that_is_also_a_property_asks_for_all_members():
    assert variants("[c] -> [c]", legend="c = a or b") == ["down [a b] -> [c]"]


@pytest.mark.parametrize(
    ("entry", "placed"),
    [
        ("@ = a and x or background", "background+x+a"),
        ("@ = a and x ,", "background+x+a"),
        ("@ = a and b", "background+a"),
    ],
)
def test_faulty_aggregates_still_place(entry, placed):
    assert board(compiled(legend=entry, levels="@")) == [[placed]]


def test_player_is_all_its_meanings():
    game = compiled(legend="player = x or y")
    assert names(game, game.player.objects) == ["x", "y", "player"]


def test_the_background_is_the_first_one_in_column_order():
    text = source(
        objects="grass g\nred\n\nsand s\nred", legend="background = grass or sand", levels="pg\nsp\n\np"
    )
    game = compile_game(text.replace("background .\nred\n", ""))
    assert board(game) == [["sand+player", "grass"], ["sand", "sand+player"]]
    assert board(game, 1) == [["grass+player"]]


def test_the_first_row_sets_the_width():
    rows = board(compiled(levels="...\n.a\nb..c"))
    assert [[cell.removeprefix("background") for cell in row] for row in rows] == [
        ["", "", ""],
        ["", "+a", "+a"],
        ["+b", "", ""],
    ]


def test_an_unknown_glyph_ends_the_level():
    assert board(compiled(levels="a?b\nbcb")) == [["a", "", ""], ["b", "", ""]]


def test_messages_are_screens_but_not_levels():
    game = compiled(levels="message One\np\nmessage\na")
    assert [screen.text for screen in game.screens if isinstance(screen, Message)] == ["One", ""]
    assert len(game.levels) == 2


def test_sounds():
    game = compiled(sounds="sfx0 1\nsfx0 007\nab move horizontal up 2\nx cantmove 3\np action 4\na create 5")
    assert game.event_sounds == {"sfx0": "007"}
    assert [(s.verb, names(game, s.objects), sorted(s.movements), s.seed) for s in game.object_sounds] == [
        ("move", ["a", "b"], [Movement.UP, Movement.LEFT, Movement.RIGHT], "2"),
        ("cantmove", ["x"], list(Movement)[:4], "3"),
        ("action", ["player"], [Movement.ACTION], "4"),
        ("create", ["a"], [], "5"),
    ]


def test_win_conditions():
    game = compiled(conditions="all pair on ab\nany x\nno a (note) on b\nevery a at b")
    assert [
        (
            c.quantifier,
            names(game, c.subject.objects),
            c.subject.needs_all,
            c.on and names(game, c.on.objects),
        )
        for c in game.win_conditions
    ] == [
        ("all", ["x", "a"], True, ["a", "b"]),
        ("some", ["x"], False, None),
        ("no", ["a"], False, None),
        ("some", ["a"], False, ["b"]),
    ]


def test_each_row_of_a_level_knows_where_it_is_written():
    game = compiled(levels="  Pa. (top)\n(between)\n(İ) .bX")
    lines = game.source.split("\n")
    assert [lines[line - 1][start:end] for line, start, end in game.levels[0].row_spans] == ["Pa.", ".bX"]


@pytest.mark.parametrize("legend", ["", "@ = a (a note\nthat runs on)", "@ = a\n\n(a note)\n====="])
def test_a_legend_entry_can_be_added_at_the_legends_end(legend):
    game = compiled(legend=legend)
    lines = game.source.split("\n")
    lines.insert(game.legend_end, "% = b")
    assert compile_game("\n".join(lines)).glyphs["%"] == game.glyphs["b"]
