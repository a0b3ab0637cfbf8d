import pytest
from support.sources import board, compiled, source, variants

from puzzlewright.language import compile_game


def test_comments_nest_and_span_lines():
    assert variants("(one (two)\n[a] -> [b]\n)\n[a] -> [c] (three\n[a] -> [x])") == ["down [a] -> [c]"]


def test_a_comment_is_a_space_in_the_legend():
    game = compiled(legend="@ = a(one)and(two)x", levels="@")
    assert board(game) == [["background+x+a"]]


def test_a_rule_ends_at_its_first_comment():
    assert variants("[a] -> [b] (note) again") == ["down [a] -> [b]"]


def test_a_rule_after_a_comment_works_unless_it_is_indented():
    assert variants("(hi) [a] -> [b]") == ["down [a] -> [b]"]
    assert variants("  (hi) [a] -> [b]") == []


def test_parentheses_in_messages_are_text_and_case_is_kept():
    game = compiled("[a] -> Message Oh :( Dear\n[b] -> [c]", levels="MESSAGE İyi (Very\np")
    assert [group.variants[0].message for group in game.rules.groups] == ["Oh :( Dear", None]
    assert game.screens[0].text == "İyi (Very"
    assert len(game.levels) == 1


def test_an_object_may_be_called_message():
    game = compiled("[message] -> [a] (one\ntwo)", objects="message\nred", layers="message")
    assert [found.severity for found in game.diagnostics] == ["warning"]
    assert game.rules.groups[0].variants[0].commands == ()


@pytest.mark.parametrize(("between", "levels"), [("(note)", 1), ("(note) ", 2), ("===", 1), (" \t", 2)])
def test_what_ends_a_level(between, levels):
    assert len(compiled(levels=f"p\n{between}\na").levels) == levels


def test_a_comment_may_touch_headers_and_decoration():
    text = source("()====()").replace("WINCONDITIONS", "WINCONDITIONS(why)")
    assert compile_game(text).diagnostics == ()


def test_headers_and_equals_signs_are_rows_inside_levels():
    glyphs = "\n".join(f"{letter} = a" for letter in "rules")
    game = compiled(objects="wall =\nred", legend=glyphs, layers="wall", levels="rules\n=...=")
    assert [row[0] for row in board(game)] == ["background+a", "background+wall"]


def test_a_stray_parenthesis_loses_the_line_that_it_starts():
    assert variants(") [a] -> [b]") == []
    assert board(compiled(levels="p\n)a\nb)")) == [["background+player"], ["background+b"]]


def test_all_blanks_separate_and_all_letters_fold():
    assert variants("[\tA\xa0X ]\ufeff-> [ É ]", legend="é = b") == ["down [x a] -> [b]"]
