import re

import pytest
from click.testing import CliRunner

import puzzlewright as pw
from puzzlewright import authoring
from puzzlewright.cli import main
from puzzlewright.export import find_solutions
from puzzlewright.language import CompileError, compile_game, read_source
from puzzlewright.language.definition import Message

FIRST = "  ####\n###  #\n#@$ .#\n######"
SECOND = "#####\n#+$ #\n# * #\n#   #\n#####"
CLEAN = f"{FIRST}\n\n{SECOND}\n"


def slc(*boards):
    levels = "".join(
        f'<Level Id="No &amp; {number}">\n'
        + "".join(f"<L>{row}</L>\n" for row in board.split("\n"))
        + "</Level>"
        for number, board in enumerate(boards)
    )
    head = '<?xml version="1.0" encoding="ISO-8859-1"?>'
    return f"{head}\n<SokobanLevels><Title>Thé</Title>{levels}</SokobanLevels>"


FORMS = {
    "xml": slc(FIRST, SECOND),
    "quoted": "\n".join(row and f'"{row}",' for row in CLEAN.split("\n")),
    "titles like rows": f"#1 *\n{FIRST}\n#2 (3)\n{SECOND}\n#3.",
    "lines of stars": f"*****\n*   *\n*****\n\n******\n{FIRST}\n******\n{SECOND}\n* * *",
    "unclosed comment": f"Comment:\n{FIRST}\n\n{SECOND}\nComment: Hard\nComment-End:",
    "numbered": f"; 0\n{FIRST}\n; 1\n{SECOND}",
    "crlf": CLEAN.replace("\n", "\r\n"),
    "dos": CLEAN.rstrip() + "\x1a",
    "hyphens": CLEAN.replace(" ", "-"),
    "underscores, padded": "\n".join(row and row.ljust(9) for row in CLEAN.split("\n")).replace(" ", "_"),
    "no-break spaces": CLEAN.replace(" ", "\xa0"),
    "indented": "\t" + CLEAN.replace("\n", "\n\t"),
    "letters": CLEAN.translate(str.maketrans("@+$*", "pPbB")),
    "run lengths": "2-4#\n3#2-#\n#@$-.#\n6#\n\n5#\n#+$-#\n#-*-#\n#3-#\n5#",
    "a line a level": "2-4#|3#2-#|#@$-.#|3(2#)\n5#|#+$-#|#-*-#|#3-#|5#|",
    "wrapped": "2-4#|3#2-#|\n#@$-.#|6#\n\n5#|#+$-#|\n#-*-#|#3-#|5#",
    "rules between": f"{FIRST}\n-------\n{SECOND}\n\n##########\n",
    "banner": f"###########\n# My set! #\n###########\n\n#1\n{FIRST}\n\n# 2.\n{SECOND}",
    "notes": f":: Wall #\nRules\n\n{FIRST} ; easy\nSolution 2/2\nrRR\n2(ud)3r\n\n# *\n\n{SECOND}\n...\n",
    "diagram": f"{FIRST}\nComment:\nNot like\n#####\n#@.$#\n#####\nComment-End:\n\n{SECOND}",
}


def boards(definition):
    return [(level.width, level.height, level.cells) for level in definition.levels]


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_boards(form):
    definition = compile_game(FORMS[form])
    assert boards(definition) == boards(compile_game(CLEAN))
    assert definition.diagnostics == ()


def test_it_is_sokoban_in_puzzlescript_that_has_no_fault():
    game = pw.loads(CLEAN + "\n#######\n#@$$..#\n#######")
    assert [pw.solve(game, level).moves for level in (1, 3)] == ["RR", None]
    assert game.play(2).board.rows[1][1] == {"background", "goal", "player"}
    again = compile_game(game.definition.source)
    assert (again.diagnostics, boards(again)) == ((), boards(game.definition))


@pytest.mark.parametrize(
    "text",
    [
        f"Collection: Two (of :( mine\nAuthor: Me\n\nOne (a)\n{FIRST}\nA note\n\n; Other\n\n{SECOND}\nrR",
        f"Title: Two (of :( mine\nAuthor: Me\n\n{FIRST}\nTitle: One (a)\n\n{SECOND}\nTitle: Other",
        f"Set: Two (of :( mine\nAuthor: Me\n\nTitle: One (a)\n{FIRST}\n\nTitle: Other\n{SECOND}",
    ],
)
def test_titles_stay_text_and_go_with_their_boards(text):
    game = compile_game(text)
    assert (game.prelude.title, game.prelude.author) == ("Two [of :[ mine", "Me")
    assert [screen.text for screen in game.screens[::2] if isinstance(screen, Message)] == [
        "One (a)",
        "Other",
    ]


@pytest.mark.parametrize(
    ("text", "titles"),
    [
        (f"Part one: hall\n\n{FIRST}\nMood: glad\n\n#2 (3)\n{SECOND}", ["Part one: hall", "#2 (3)"]),
        (f"Author: Me\n\n{FIRST}\nMood: glad\n\n{SECOND}", [None, None]),
        (f"; 0\n{FIRST}\n#2\n{SECOND}", [None, None]),
        (slc(FIRST, SECOND), ["No & 0", "No & 1"]),
    ],
)
def test_each_level_has_its_title(text, titles):
    assert [level.title for level in compile_game(text).levels] == titles


@pytest.mark.parametrize("board", ["******\n*@$ .*\n******", " ****\n#@$ .#\n######", "6*\n*@$-.*\n6*"])
def test_boxes_on_goals_may_be_the_outline(board):
    game = compile_game(f"{FIRST}\n\n{board}\n\n{SECOND}")
    assert ([(level.width, level.height) for level in game.levels], game.diagnostics) == (
        [(6, 4), (6, 3), (5, 5)],
        (),
    )


def test_a_board_is_parsed_as_people_write_it_and_printed_as_programs_read_it():
    game = pw.loads(CLEAN)
    assert game.parse_board(f"\n{FIRST}\n") == game.parse_board(game.format_board(1)) == game.board(1)
    assert boards(compile_game(game.format_board(1))) == boards(game.definition)[:1]


def test_an_empty_row_inside_a_board_does_not_end_it():
    (level,) = compile_game("#####\n#@$.#\n#####\n-\n##*##").levels
    assert level.height == 5


@pytest.mark.parametrize(
    ("row", "words"),
    [
        ("# $. #", "error: Level 2 has no players"),
        ("#@$.@#", "error: Level 2 has 2 players"),
        ("#@$$.#", "error: Level 2 has unequal"),
        ("#@   #", "error: Level 2 has no box"),
        ("#.$@", "warning: Level 2 has a gap"),
    ],
)
def test_a_faulty_board_is_named_by_its_own_line_and_keeps_its_number(row, words):
    text = f"{FIRST}\n\n######\n{row}\n######\n\n{SECOND}"
    output = CliRunner().invoke(main, ["check", "-"], input=text).output
    assert f"-:6: {words}" in output and "6 | ######" in output
    assert boards(compile_game(text))[::2] == boards(compile_game(CLEAN))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (CLEAN.replace("# * #", "# *x#"), "line 8: `x` has no place"),
        (CLEAN.replace("#@$ .#", "#@$o.#"), "line 3: `o` has no place"),
        (f"{FIRST}\n\n> #####\n> #@$.#\n> #####", "line 6: `>` has no place"),
        (f"{FIRST}\n\nXXXXX\nX@$.X\nXXXXX", "line 6: `X` has no place"),
        (f"{FIRST}\n\n@$.\n\n{SECOND}", "line 6: This looks like a board"),
        (slc(FIRST.replace("$", "x")), "line 5: `x` has no place"),
        (slc(FIRST)[:-3], "XML cannot be read"),
        ('<?xml version="1.0"?><!DOCTYPE a [<!ENTITY b "c">]><a/>', "declares an entity"),
        ("#@$.#\n9999(9999(9999#))", "line 2: This is past the limit"),
        ("#@$.#" + "\n#" * 9999 + "\n9999#", "past the limit"),
    ],
)
def test_what_cannot_be_read_is_refused(text, words):
    with pytest.raises(CompileError, match=words):
        compile_game(text)


@pytest.mark.parametrize(
    ("name", "count"), [("microban.xsb", 155), ("xsokoban.xsb", 90), ("boxoban-hard-000.txt", 1000)]
)
def test_published_collections(shared, name, count):
    game = compile_game(read_source(shared / "sokoban" / name))
    assert (len(game.levels), game.diagnostics) == (count, ())


def command(tmp_path, text, name, *flags):
    (path := tmp_path / "set.sok").write_text(text)
    return CliRunner().invoke(main, [name, str(path), *flags]).stdout


def test_a_title_is_no_mark_of_a_dialect(tmp_path):
    text = "Levels\n\nLevel 1\n#####\n#@$.#\n#####"
    assert "no problems" in (output := command(tmp_path, text, "check"))
    assert "read as a Sokoban collection" in output


@pytest.mark.parametrize(
    "flags", [["analyze"], ["replay", "--moves=R", "--explain"], ["replay", "--moves=L", "--why-not=push"]]
)
def test_the_rule_goes_by_its_label_since_the_file_has_no_such_line(tmp_path, flags):
    output = command(tmp_path, "#####\n#@$.#\n#####", *flags)
    assert re.search(r"push:? +\[ > Player", output) and "line" not in output


@pytest.mark.parametrize(
    ("notes", "moves"),
    [
        ("Solution\nrrRR", "RRRR"),
        ("Title: Dull\nSolution (4/2): rrRR", "RRRR"),
        ("; Solution 6/2\n; 2(r)l\n; r2R", "RRLRRR"),
        ("Solution/Pushes\nrlrrRR\n\nSolution/Moves\nrr*RR", "RRRR"),
        ("Snapshot\nrrR", None),
        ("999999999r\n\n(rrRR", None),
    ],
)
def test_a_saved_solution_counts_if_it_wins(notes, moves):
    game = pw.loads(f"{FIRST}\n\n########\n#@--$-.#\n########\n{notes}\n\n{SECOND}\nrrRR")
    limits = pw.Limits(state_limit=1)
    assert authoring.verify(game, 2, None, limits).moves == moves
    assert [*find_solutions(game, authoring.Solutions(), limits)][1].moves == moves


@pytest.mark.parametrize(("text", "line"), [("#####  One\n#@$.#\n#####", 1), ("#####\n#@$.#\n###x#", 3)])
def test_a_first_or_last_row_with_a_stray_character_is_not_dropped(text, line):
    with pytest.raises(CompileError, match=f"line {line}: .* has no place in a row"):
        compile_game(text)
