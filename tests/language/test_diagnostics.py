import pickle

import pytest
from support.sources import compiled, findings, source

from puzzlewright.language import CompileError, compile_game

E, W = "error", "warning"
ROWS = "\n00000" * 4

# The section, its text, the severity, the text under the mark, and words of the message.
CASES = [
    ("prelude", "titel Mine", E, "titel", "Did you mean `title`?"),
    ("prelude", "title", E, "title", "no value"),
    ("prelude", "title A\ntitle B", W, "title", "on line 1"),
    ("prelude", "title A (b) c", W, "c", "first `(`"),
    ("prelude", "title " + "long " * 50, W, ("long " * 50).strip(), "too long"),
    ("prelude", "author " + "long " * 50, W, ("long " * 50).strip(), "too long"),
    ("prelude", "noundo true", W, "true", "whatever follows"),
    ("prelude", "youtube abc", W, "abc", "no longer"),
    ("prelude", "color_palette amigo", E, "amigo", "Did you mean `amiga`?"),
    ("prelude", "text_color #12", E, "#12", "not a colour"),
    ("prelude", "zoomscreen 3", W, "3", "not a screen size"),
    ("prelude", "flickscreen 0x3", W, "0x3", "above 0"),
    ("prelude", "=== hello", E, "hello", "decoration"),
    ("prelude", ")", W, ")", "closes no comment"),
    ("objects", "#z", W, "#z", "name belongs here"),
    ("objects", "a", E, "a", "already the object"),
    ("objects", "z p\nred", E, "p", "already defined"),
    ("objects", "z v\nred", W, "v", "keyword"),
    ("objects", "z rules\nred", W, "rules", "names a section"),
    ("objects", "z", E, "z", "no colour"),
    ("objects", "z\nred gren", E, "gren", "Did you mean `green`?"),
    ("objects", "z\n#11223344", E, "44", "not a colour"),
    ("objects", "z\n" + "red " * 10 + "blue", E, "blue", "10 colours"),
    ("objects", "z\nred\n00100" + ROWS, E, "1", "no colour 1"),
    ("objects", "z\nred\n00000x" + ROWS, E, "x", "only digits"),
    ("objects", "z\nred\n000000" + ROWS, W, "000000", "over 5 pixels"),
    ("objects", "z\nred" + ROWS, W, "z", "out of shape"),
    ("objects", "z\nred\n00000\n(note) ", W, " ", "ends the object"),
    ("objects", "z\nred", E, "z", "in no layer"),
    ("legend", "@ a", E, "@ a", "no `=`"),
    ("legend", "@ = a or", E, "or", "unfinished"),
    ("legend", "@ = #", E, "#", "not a word"),
    ("legend", "@ = a with x", E, "with", "Expected `and` or `or`"),
    ("legend", "@ = a or x and y", E, "and", "cannot mix"),
    ("legend", "@ = playr", E, "playr", "Did you mean `player`?"),
    ("legend", "k = k or a", E, "k", "by itself"),
    ("legend", "@ = a or a", W, "a", "twice"),
    ("legend", "@ = pair or b", E, "pair", "left out"),
    ("legend", "@ = ab and x", E, "ab", "cannot be part"),
    ("legend", "@ = a and b", E, "@", "share a layer"),
    ("legend", "p = a", E, "p", "already defined on line"),
    ("sounds", "sfx0 1\nsfx0 2", W, "sfx0", "replaces"),
    ("sounds", "pair move 1", E, "pair", "cannot have a sound"),
    ("sounds", "endlevle 1", E, "endlevle", "Did you mean `endlevel`?"),
    ("sounds", "a mvoe 1", E, "mvoe", "Did you mean `move`?"),
    ("sounds", "a create up 1", E, "up", "Expected a seed"),
    ("sounds", "a move 1 2", E, "2", "follow the seed"),
    ("sounds", "a move", E, "move", "no seed"),
    ("sounds", "a", W, "a", "no sound"),
    ("sounds", "# move 1", W, "#", "ignored"),
    ("layers", "a", W, "a", "earlier layer"),
    ("layers", "a a", W, "a", "twice"),
    ("layers", "pair", E, "pair", "made with `and`"),
    ("layers", "playr", E, "playr", "Did you mean `player`?"),
    ("layers", "a;", E, ";", "words and commas"),
    ("layers", "background a", E, "background", "to itself"),
    ("rules", "[playr] -> [a]", E, "playr", "Did you mean `player`?"),
    ("rules", "[>a] -> [a]", E, ">a", "Did you mean `> a`"),
    ("rules", "[a] -> [b] again(x)", E, "again(x)", "Put a space"),
    ("rules", "startloop (note)", E, "startloop", "first `(`"),
    ("rules", "(hi) [a] -> [b]", E, "hi)", "comment before"),
    ("rules", "a [a] -> [b]", E, "a", "before a rule's first"),
    ("rules", "> [a] -> [b]", E, ">", "whole rule"),
    ("rules", "+ [a] -> [b]", E, "+", "there is none"),
    ("rules", "[a] -> [b]\nup + [a] -> [b]", E, "+", "first on its line"),
    ("rules", "[a] -> [b]\n+ random [a] -> [b]", E, "random", "first rule"),
    ("rules", "[a] -> [b]\n+ late [a] -> [b]", W, "+ late [a] -> [b]", "run apart"),
    ("rules", "late rigid [a] -> [b]", E, "rigid", "cannot be rigid"),
    ("rules", "late [> a] -> [b]", E, ">", "late rule"),
    ("rules", "[up down a] -> [b]", E, "down", "one modifier"),
    ("rules", "[a up] -> [b]", E, "up", "applies to nothing"),
    ("rules", "[a] -> [b] up", W, "up", "outside a bracket"),
    ("rules", "[a] -> [b] late", E, "late", "start of a line"),
    ("rules", "[a] win -> [b]", E, "win", "after the `->`"),
    ("rules", "[a] -> [win]", W, "win", "after the last `]`"),
    ("rules", "[a] -> sfx3", W, "sfx3", "no sound"),
    ("rules", "[[a] -> [b]", W, "[", "do not nest"),
    ("rules", "[x [a] -> [b]", E, "[", "unfinished"),
    ("rules", "[a]] -> [b]", W, "]", "closes nothing"),
    ("rules", "[a -> b] win", W, "->", "inside a bracket"),
    ("rules", "[a] -> [b] -> [c]", E, "->", "one `->`"),
    ("rules", "[a] [b]", E, "[a] [b]", "no `->`"),
    ("rules", "up ->", E, "up ->", "matches nothing"),
    ("rules", "[a][b] -> [c]", W, "[a][b] -> [c]", "2 and 1 brackets"),
    ("rules", "[a|b] -> [c]", E, "[", "1 and 2 cells"),
    ("rules", "[a] -> [x x]", E, "x", "twice"),
    ("rules", "[no a no a] -> [b]", W, "a", "twice"),
    ("rules", "[no pair] -> [b]", E, "pair", "each of its objects"),
    ("rules", "[random ab] -> [b]", E, "ab", "cannot be matched"),
    ("rules", "[x] -> [random a]", W, "a", "nothing to choose"),
    ("rules", "[a|...] -> [b|...]", E, "...", "between two cells"),
    ("rules", "[a|... x|b] -> win", E, "...", "shares a cell"),
    ("rules", "[a|...|b] -> [a|... x|b]", E, "...", "shares a cell"),
    ("rules", "[a|...|b] -> [a||b]", E, "...", "on the right"),
    ("rules", "[a||b] -> [a|...|b]", E, "...", "empty cell"),
    ("rules", "[a|...|a|...|a|...|a] -> win", E, "...", "can hold 2"),
    ("rules", "[a|...|...|b] -> win", W, "...", "in a row"),
    ("rules", "[x] -> [a no ab]", E, "ab", "also places"),
    ("rules", "[a no b] -> win", W, "b", "no room"),
    ("rules", "[parallel a] -> [horizontal a]", E, "a", "which way `horizontal`"),
    ("rules", "[a] -> [xy]", E, "xy", "which `xy`"),
    ("rules", "[a no ab] -> win", W, "[a no ab] -> win", "requires and forbids"),
    ("rules", "[a b] -> win", E, "[a b] -> win", "share a layer"),
    ("rules", "[x] -> [a b]", E, "[x] -> [a b]", "same layer"),
    ("rules", "[x] -> [random ab c]", E, "[x] -> [random ab c]", "same layer"),
    ("rules", "[x] -> [c random ab]", W, "[x] -> [c random ab]", "same layer"),
    ("rules", "rigid [a] -> [b]\n" * 30 + "rigid [b] -> [c]", E, "rigid [b] -> [c]", "30 rigid groups"),
    ("rules", "endloop\nendloop", E, "endloop", "no loop to end"),
    ("rules", "startloop\nstartloop", E, "startloop", "do not nest"),
    ("rules", "startloop", E, "startloop", "no partner"),
    ("rules", "startloop\n[a] -> [b]\nendloop\n+ [b] -> [c]", E, "startloop", "inside a group"),
    ("rules", "RULES", E, "RULES", "already"),
    ("rules", "WINCONDITIONS now", E, "now", "Only a comment"),
    ("rules", "OBJECTS", E, "OBJECTS", "first section"),
    ("rules", "LEVELS", E, "LEVELS", "needs a WINCONDITIONS"),
    ("conditions", "al a", E, "al", "Did you mean `all`?"),
    ("conditions", "all a in x", E, "in", "Expected `on`"),
    ("conditions", "no playr", E, "playr", "Did you mean `player`?"),
    ("conditions", "no", E, "no", "names nothing"),
    ("conditions", "no .", E, ".", "made of words"),
    ("conditions", "no a on x y", E, "y", "four words"),
    ("levels", "messageHi\np", W, "message", "Put a space"),
    ("levels", "message " + "long " * 100, W, "message", "12 lines"),
    ("levels", "pp\np", W, "p", "repeats its last glyph"),
    ("levels", "p?", E, "?", "not defined"),
    ("levels", "p (note) ?", E, "?", "not defined"),
    ("levels", "p a", E, " ", "a space"),
    ("levels", "p🙂", E, "🙂", "two glyphs"),
    ("levels", "p\n(note) \na", W, " ", "ends the level"),
    ("levels", "p\n(note", W, "(", "never closed"),
]


@pytest.mark.parametrize(("section", "text", "severity", "marked", "words"), CASES)
def test_each_mistake_is_marked_and_explained(section, text, severity, marked, words):
    game = source(**{section: text})
    lines = game.split("\n")
    (found,) = [found for found in findings(game) if words in found.message][:1]
    assert found.severity == severity
    assert lines[found.line - 1][found.column - 1 :][: found.length] == marked


def test_a_sound_game_has_nothing_to_report():
    assert compiled("[> player | ab] -> [> player | > ab]\n[ax] -> [ax no x]").diagnostics == ()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (source().replace("player", "hero"), "`player`"),
        (source().replace("background", "floor"), "`background`"),
        (source(levels=""), "no levels"),
        ("OBJECTS\na\nred", "no collision layers"),
    ],
)
def test_what_is_missing_has_no_line(text, words):
    assert any(found.line is None and words in found.message for found in findings(text))


def test_a_property_is_no_glyph():
    (found,) = compiled(legend="@ = a or b", levels="@").diagnostics
    assert "Did you mean `and`?" in found.message


def test_a_game_runs_with_five_errors_but_not_six():
    assert len(compiled(prelude="junk\n" * 5).diagnostics) == 5
    with pytest.raises(CompileError, match="counts 6 errors"):
        compiled(prelude="junk\n" * 6)


def test_an_unknown_name_in_a_rule_is_listed_once_and_counts_twice():
    assert len(compiled("[one one a] -> [two b]").diagnostics) == 2
    with pytest.raises(CompileError, match="counts 6 errors"):
        compiled("[one a] -> [two three b]")


@pytest.mark.parametrize("rule", ["[a|b] -> [a]", "[a] -> [moving a]"])
def test_a_fatal_error_comes_with_all_the_others_in_order(rule):
    with pytest.raises(CompileError) as refusal:
        compiled(rule, prelude="junk", levels="p\npp")
    found = refusal.value.diagnostics
    assert [each.severity for each in found] == [E, E, W]
    assert str(refusal.value).startswith("line 1: `junk`")
    assert pickle.loads(pickle.dumps(refusal.value)).diagnostics == found


def test_many_warnings_do_not_stop_a_game():
    assert "gives up after 100" in compiled(levels="pp\n" + "p\n" * 101).diagnostics[-1].message


def test_messages_escape_control_characters():
    (found,) = compile_game(source(prelude="\x1b[2J")).diagnostics
    assert "`\\x1b[2j`" in found.message


def test_a_finding_names_its_kind():
    found = compiled("[playr a] -> [b]", prelude="junk", levels="pp\np").diagnostics
    assert [each.code for each in found] == ["unknown-setting", "undefined-in-rule", "ragged-row"]
