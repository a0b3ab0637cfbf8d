import codecs
import json
import random

import pytest
from support.web import game_text

from puzzlewright import games, load
from puzzlewright.authoring.editing import LevelEditor
from puzzlewright.engine import Board
from puzzlewright.errors import InputError
from puzzlewright.files import FileChangedError

HEAD = game_text("P*O").removesuffix("P*O\n")
LEVELS = """
message Café (open)
(the first)
  p*o  (a short one)
  ...

(the second,
 on two lines)
P.*O
(between rows)
#..#
(solved by RR)

message The end
P*.O
"""


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "game.txt"
    path.write_bytes((HEAD + LEVELS).encode())
    return path


def board_of(game, rows, **extra):
    """`extra` names objects to add at cells, as in `target=(1, 0)`."""
    board = game.parse_board(rows.replace("/", "\n"))
    cells, objects = list(board.cells), game.definition.objects
    for name, (x, y) in extra.items():
        thing = next(number for number, own in enumerate(objects) if own.name == name)
        at = x * board.height + y
        cells[at] = cells[at] & ~game.definition.layers[objects[thing].layer] | 1 << thing
    return Board.from_cells(game.definition, board.width, board.height, cells)


def edit(path, action, *arguments, **extra):
    game = load(path)
    arguments = [board_of(game, own, **extra) if isinstance(own, str) else own for own in arguments]
    change = getattr(LevelEditor(path, game.definition), action)(*arguments)
    change.write()
    return change


def levels_of(path):
    return path.read_bytes().decode().removeprefix(HEAD)


@pytest.mark.parametrize(
    ("level", "rows", "old", "new"),
    [
        (1, "P*O/...", "", ""),
        (1, "P*O/.*#", "  ...", "  .*#"),
        (1, ".P*O/..../####", "  p*o  (a short one)\n  ...", "  .p*o  (a short one)\n  ....\n  ####"),
        (2, "P*O", "P.*O\n(between rows)\n#..#", "P*O\n(between rows)"),
        (3, "P*.O/F...", "P*.O\n", "P*.O\nF...\n"),
    ],
)
def test_only_the_rows_change(path, level, rows, old, new):
    edit(path, "replace", level, rows)
    assert levels_of(path) == LEVELS.replace(old, new)


def test_the_comment_of_a_row_that_goes_is_kept(path):
    path.write_text(HEAD + "P*O\n... (spare)\n### (opens\ncloses)\n", newline="")
    edit(path, "replace", 1, "P*O/.../###/...")
    assert levels_of(path) == "P*O\n... (spare)\n### (opens\ncloses)\n...\n"
    edit(path, "replace", 1, "P*O")
    assert levels_of(path) == "P*O\n (spare)\n (opens\ncloses)\n"


def test_a_cell_without_a_glyph_gets_one_legend_line(path):
    assert edit(path, "replace", 3, "P*.O", target=(1, 0)).legend == ("C = Target and Crate",)
    expected = (HEAD + LEVELS).replace("* = Crate\n", "* = Crate\nC = Target and Crate\n")
    assert path.read_bytes().decode() == expected.replace("P*.O", "PC.O")
    assert edit(path, "insert", 3, "P.*", target=(2, 0)).legend == ()


def test_a_new_glyph_takes_no_name_that_is_in_use(path):
    path.write_text(
        HEAD.replace("* = Crate", "* = Crate\nc = Crate or Wall\nT = Wall") + "P*O\n\nP*A\n", newline=""
    )
    assert edit(path, "replace", 1, "P*O", target=(1, 0)).legend == ("B = Target and Crate",)


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r", " \n"])
@pytest.mark.parametrize("is_ended", [True, False])
@pytest.mark.parametrize(
    ("encoding", "mark"),
    [("utf-8", b""), ("utf-8", codecs.BOM_UTF8), ("utf-16-be", codecs.BOM_UTF16_BE), ("windows-1252", b"")],
)
def test_the_encoding_and_line_ends_are_kept(path, ending, is_ended, encoding, mark):
    def stored(text):
        return mark + (text if is_ended else text.removesuffix("\n")).replace("\n", ending).encode(encoding)

    twin = path.with_name("twin.txt")
    twin.write_bytes(stored(HEAD + LEVELS))
    for own in (path, twin):
        edit(own, "replace", 3, "P*.O/####", flag=(0, 0))
        edit(own, "insert", 3, "OP*")
        edit(own, "move", 4, 1)
        edit(own, "delete", 4)
    assert twin.read_bytes().removesuffix(" ".encode(encoding)) == stored(path.read_bytes().decode())


def test_mixed_line_ends_are_kept(path):
    path.write_bytes((HEAD + "P*O\r\n...\r\n\nP*.O\n").encode())
    edit(path, "replace", 1, "P*O/.../###")
    assert levels_of(path) == "P*O\r\n...\r\n###\r\n\nP*.O\n"


def test_a_new_level_follows_its_neighbour_and_that_ones_comments(path):
    edit(path, "insert", 2, "O*P")
    assert levels_of(path) == LEVELS.replace("(solved by RR)\n", "(solved by RR)\n\nO*P\n")


def test_a_level_moves_with_its_comments_and_messages_stay(path):
    first = "(the first)\n  p*o  (a short one)\n  ..."
    second = "(the second,\n on two lines)\nP.*O\n(between rows)\n#..#\n(solved by RR)"
    edit(path, "move", 1, 3)
    assert levels_of(path) == f"\nmessage Café (open)\n{second}\n\nP*.O\n\nmessage The end\n{first}\n"
    edit(path, "move", 3, 1)
    assert levels_of(path) == LEVELS


def test_deleting_keeps_comments_and_leaves_no_gap(path):
    edit(path, "delete", 1)
    assert levels_of(path) == LEVELS.replace("  p*o  (a short one)\n  ...", "  (a short one)")
    path.write_text(HEAD + "P*O\n\nP*.O\n\nP*..O\n", newline="")
    edit(path, "delete", 2)
    edit(path, "delete", 2)
    assert levels_of(path) == "P*O\n"
    with pytest.raises(InputError, match="only level"):
        edit(path, "delete", 1)


def test_any_board_with_several_backgrounds_reads_back(path):
    head = HEAD.replace("Background\n#000080", "Grass\ngreen\n\nSand\nyellow").replace(
        "\nBackground\nTarget", "\nGrass, Sand\nTarget"
    )
    path.write_text(
        head.replace(". = Background", "Background = Grass or Sand\n. = Grass\n, = Sand") + "P*O\n"
    )
    chance = random.Random(1)
    for _ in range(40):
        definition = load(path).definition
        cells = [chance.choice([1, 2]) | chance.choice([0, 4]) | chance.choice([0, 16, 32]) for _ in range(4)]
        LevelEditor(path, definition).replace(1, Board.from_cells(definition, 2, 2, cells)).write()
        assert load(path).board(1).cells == tuple(cells)
    assert len(load(path).definition.glyphs) < 25


def test_an_edit_made_meanwhile_is_never_overwritten(path):
    game = load(path)
    prepared = LevelEditor(path, game.definition).delete(1)
    path.write_bytes(theirs := path.read_bytes() + b"(a thought)\n")
    with pytest.raises(FileChangedError, match="has changed"):
        prepared.write()
    with pytest.raises(FileChangedError):
        LevelEditor(path, game.definition)
    assert path.read_bytes() == theirs
    path.unlink()
    with pytest.raises(InputError):
        prepared.write()
    assert list(path.parent.iterdir()) == []


def test_an_edit_can_be_taken_back(path):
    edit(path, "delete", 2).inverse().write()
    assert levels_of(path) == LEVELS


def test_rows_that_would_read_as_something_else_are_refused(path):
    text = (
        HEAD.replace(
            "# = Wall", "M = Wall\nE = Flag\nS = Crate and Flag\nA = Wall and Flag\nG = Target and Wall"
        ).replace("F = Flag", "")
        + "P*O\n"
    )
    path.write_text(text, newline="")
    with pytest.raises(InputError, match="left alone"):
        edit(path, "replace", 1, "P*O..../MESSAGE")
    assert path.read_text() == text


@pytest.mark.parametrize(
    ("name", "text", "reason"),
    [
        (
            "game.html",
            f"<!DOCTYPE html><script>sourceCode={json.dumps(HEAD + LEVELS)}</script>",
            "exported page",
        ),
        ("game.xsb", "#####\n#@$.#\n#####\n", "Sokoban collection"),
        (None, None, "bundled game"),
    ],
)
def test_a_file_that_is_not_the_authors_text_is_refused(tmp_path, name, text, reason):
    path = tmp_path / name if name else games.locate("add-man")
    if text:
        path.write_text(text, newline="")
    with pytest.raises(InputError, match=reason):
        LevelEditor(path, load(path).definition)
