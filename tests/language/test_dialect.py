"""Reading PuzzleScript Plus and Next."""

import pytest
from support.sources import board, compiled, findings, source, variants

from puzzlewright.language import CompileError, compile_game
from puzzlewright.language.definition import Dialect, Jump, LayerGroup, Link, Message, Section, SmoothScreen

TAGS = "//\nTAGS\nn = 1 2\nsize = s l\nMAPPINGS\nn => other\n1 2 -> 2 1"
TAGGED = {
    "prelude": TAGS,
    "objects": "box:n:size\nred\n\nkey:n\nred\n\narrow:directions\nred",
    "layers": "box:n:size\nkey:n\narrow:directions",
}


def named(game, name):
    return next(item for item in game.objects if item.name == name)


def pixels(item):
    return ["".join("#" if pixel else "." for pixel in row) for row in item.sprite]


@pytest.mark.parametrize(
    ("section", "text"),
    [
        ("prelude", "sprite_size 8"),
        ("prelude", "// a note"),
        ("prelude", "color_palette amiga red #123"),
        ("prelude", "TAGS\n====\nshade = dark light"),
        ("legend", "MAPPINGS\ndirections => back\nup -> down"),
        ("objects", "z copy:a\nred"),
        ("objects", "z:directions\nred"),
        ("objects", "z$:a\nred"),
        ("sounds", "a move afx:slide"),
        ("layers", "--"),
        ("rules", "global [a] -> [b]"),
        ("levels", "section The first\np"),
    ],
)
def test_one_mark_tells_the_dialect(section, text):
    assert compile_game(source(**{section: text})).dialect is Dialect.NEXT


@pytest.mark.parametrize(
    "sections",
    [
        {"rules": "[a] -> [b] message Next -> goto the exit ] quit"},
        {"rules": "([a] -> undo)", "prelude": "title // sprite_size"},
        {"rules": "[a] -> [log]", "objects": "log\nred", "layers": "log"},
        {"levels": "message section two\np"},
    ],
)
def test_text_and_names_are_no_marks(sections):
    game = compile_game(source(**sections))
    assert (game.dialect, game.diagnostics) == (Dialect.OFFICIAL, ())


def test_a_link_holds_for_the_levels_below_it_and_the_latest_wins():
    game = compiled(levels="pa\n\nlink a Level 1\npa\n\nlink A Cave\nlink b Nowhere\nlevel Cave\nbpa")
    assert [level.links for level in game.levels] == [(), (Link(1, 0),), (Link(2, 2),)]
    assert [found.code for found in game.diagnostics] == ["undefined-name"]


def test_the_level_select_points_of_another_fork_are_passed_over():
    game = compiled(prelude="enable_level_select", levels="level_select_point\np\n\nlevel_select_point B\npa")
    assert ([level.width for level in game.levels], game.diagnostics) == ([1, 2], ())


def test_the_settings_of_tweens_fonts_and_menus_are_kept():
    font = "data:font/otf;base64,AAAA"
    lines = (
        f"sprite_size 8\ntween_easing 3\ncustom_font {font}\nlevel_select_unlocked_ahead 2\ntitle_color #f00"
    )
    prelude = compiled(prelude=lines).prelude
    assert (prelude.tween_easing, prelude.tween_snap, prelude.custom_font) == ("easeoutquad", 8, font)
    assert (prelude.level_select_unlocked_ahead, prelude.title_color) == (2, "#ff0000")


def test_animations_and_volumes_are_kept():
    game = compiled(sounds="a move 12:15 afx:slide")
    assert [sound.seed for sound in game.object_sounds + game.animations] == ["12:15", "afx:slide"]


def test_each_palette_that_a_rule_names_has_its_sprites():
    prelude = "runtime_metadata_twiddling\nbackground_color red"
    game = compiled("[a] -> color_palette ega red #123456", prelude=prelude, objects="z\nred", layers="z")
    (twiddle,) = {variant.argument for variant in game.rules.groups[0].variants}
    recolored = game.recolorings[twiddle.value]
    assert (named(recolored, "z").sprite[0][0], recolored.background_color) == ("#123456", "#123456")
    assert named(game, "z").sprite[0][0] != "#123456"


def test_a_font_by_address_is_left_out():
    game = compiled(prelude="custom_font https://example.com/font.otf")
    assert (game.prelude.custom_font, [found.code for found in game.diagnostics]) == (None, ["drawn-plainly"])


def test_slashes_start_comments_except_in_text_and_rows():
    game = compiled(
        "(first) [a] -> [b] // [b] -> [c] :(\n[c] -> message see (this) // too",
        prelude="title A // B (c)\n// a note",
        objects="slash /; red // ; blue",
        layers="slash; lost",
        levels="p//\n// no row\na b c",
    )
    assert game.diagnostics == ()
    assert game.prelude.title == "A // B (c)"
    assert [group.variants[0].message for group in game.rules.groups] == [None, "see (this) // too"]
    assert [[cell.split("+")[-1] for cell in row] for row in board(game)] == [
        ["player", "slash", "slash"],
        ["a", "b", "c"],
    ]


def test_case_sensitive_names_differ_and_keywords_do_not():
    game = compiled(
        "[A] -> [a] AGAIN",
        prelude="CASE_sensitive",
        objects="A\nBLUE",
        legend="Both = A AND x",
        layers="A",
        conditions="ALL A ON x",
        levels="aA",
    )
    assert game.diagnostics == ()
    assert board(game) == [["background+a", "background+A"]]
    assert game.win_conditions[0].quantifier == "all"
    assert game.rules.groups[0].variants[0].commands == ("again",)


def test_sections_come_in_any_order():
    game = compile_game(
        "//\nLEVELS\np\nRULES\nOBJECTS\nbackground;red\nplayer p;red\nCOLLISIONLAYERS\nbackground\nplayer"
    )
    assert (game.diagnostics, board(game)) == ((), [["background+player"]])


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ("n [key:n] -> [key:other]", ["[key:1] -> [key:2]", "[key:2] -> [key:1]"]),
        ("[key:n] -> [key:other]", ["[key:1] -> [key:2]", "[key:2] -> [key:1]"]),
        ("[ab] -> [xy]", ["[a] -> [x]", "[b] -> [y]"]),
        ("left [> a] -> [arrow:<]", ["[left a] -> [arrow:right]"]),
        ("[arrow:vertical] -> [a]", ["[arrow:up] -> [a]", "[arrow:down] -> [a]"]),
        ("[a no arrow:horizontal] -> [b]", ["[a no arrow:left] -> [b]", "[a no arrow:right] -> [b]"]),
        ("n [box:n:size] -> [key:n]", [f"[box:{n}:{size}] -> [key:{n}]" for n in "12" for size in "sl"]),
        ("n [a no box:n:size] -> [b]", [f"[a no box:{n}:s no box:{n}:l] -> [b]" for n in "12"]),
        ("[a] -> b]", ["[a] -> []"]),
    ],
)
def test_tags_are_written_out_in_rules(rule, expected):
    assert [variant.split(" ", 1)[1] for variant in variants(rule, **TAGGED)] == expected


def test_paired_properties_count_repeated_members():
    found = variants("[all3] -> [next3]", prelude="//", legend="all3 = a or b or c\nnext3 = b or c or c")
    assert found == ["down [a] -> [b]", "down [b] -> [c]", "down [c] -> [c]"]


def test_layer_prefixes_and_groups():
    game = compiled(**TAGGED | {"layers": "--v<\nsize -> box:n:size\n--\nkey:n, arrow:directions"})
    layers = {item.name: item.layer for item in game.objects if item.name.startswith("box")}
    assert layers == {"box:1:s": 3, "box:2:s": 3, "box:1:l": 4, "box:2:l": 4}
    assert game.layer_groups[1] == LayerGroup(game.layers[3] | game.layers[4], True, True, False)
    assert len(game.layer_groups) == 3


def test_sprites_are_copied_turned_and_moved():
    game = compiled(
        prelude="//\nsprite_size 4x6",
        objects="z; #f008\n00.\n0..\n\nw:horizontal copy:z; blue\nflip:horizontal translate:>:2\n\n"
        "q copy:z rot:right shift:down; red\n\nt scale:0.5; red; text: Hi; (there)",
        layers="z w:horizontal q t",
    )
    assert game.diagnostics == ()
    assert (named(game, "z").sprite[0][0], named(game, "z").offset) == ("#ff000088", (0, 4))
    assert (pixels(named(game, "w:right")), named(game, "w:right").offset) == ([".##", "..#"], (0, 2))
    assert named(game, "w:left").offset == (2, 4)
    assert pixels(named(game, "q")) == ["..", "##", ".#"]
    assert named(game, "t").text == ("Hi; (there)", "#be2633", 0.5)
    assert pixels(named(game, "a")) == ["####"] * 6


def test_a_canvas_is_drawn_plainly_with_one_warning():
    game = compiled(
        prelude="//\ntween_length 0.1",
        objects='z canvas:\n{"fillStyle":"#00f"} {"fillRect":[0,0,0.4,1]} {"alert":["x"]}',
        layers="z",
    )
    assert [found.code for found in game.diagnostics] == ["drawn-plainly"]
    assert set(named(game, "z").sprite) == {("#0000ff",) * 10 + (None,) * 15}


def test_levels_have_sections_titles_and_jumps():
    game = compiled(
        levels="section Empty\nsection One (1)\nlevel Start\np\nsection Two\nmessage a\\nb\ngoto one (1)"
    )
    assert game.sections == (Section("One (1)", 0), Section("Two", 1))
    assert game.levels[0].title == "Start"
    assert [type(screen) for screen in game.screens[1:]] == [Message, Jump]
    assert (game.screens[1].text, game.screens[2].target) == ("a\nb", 0)


def test_the_smooth_camera():
    assert compiled(prelude="smoothscreen flick 8x6").prelude.smoothscreen == SmoothScreen(
        (8, 6), (8, 6), 0.125, True
    )
    assert compiled(prelude="smoothscreen 8x6 3x2 0.5").prelude.smoothscreen == SmoothScreen(
        (8, 6), (3, 2), 0.5, False
    )


@pytest.mark.parametrize(
    ("section", "text", "words"),
    [
        ("prelude", "sprite_size 0", "`sprite_size 16`"),
        ("prelude", "TAGS\nshade =", "`name = value value`"),
        ("prelude", "TAGS\ndirections = a b", "already a tag"),
        ("prelude", "MAPPINGS\ndirections => back\nup down -> down", "one result for each"),
        ("objects", "z copy:plyer\nred", "Did you mean `player`?"),
        ("objects", "z rot:sideways\nred", "`rot:up:left`"),
        ("rules", "global [a:directions] -> []", "`a:up`, which is not defined"),
        ("layers", "shade -> a", "not a tag"),
        ("levels", "section One\np\ngoto Two", "no section `Two`"),
    ],
)
def test_each_mistake_is_explained(section, text, words):
    assert any(words in found.message for found in findings(source(**{section: text})))


def test_tags_cannot_multiply_without_bound():
    tags = "TAGS\n" + "\n".join(f"t{n} = " + " ".join("abcdefghij") for n in range(9))
    with pytest.raises(CompileError, match="limit"):
        compiled(prelude=tags, objects="z:" + ":".join(f"t{n}" for n in range(9)) + "\nred")
    with pytest.raises(CompileError, match="limit"):
        compiled(" ".join(f"t{n}" for n in range(9)) + " [a] -> [b]", prelude=tags)
