import pickle

import numpy as np
import pytest

import puzzlewright as pw

SOURCE = """
OBJECTS
Grass
green

Sand
yellow

Wall
grey

Player
white

Crate
orange

Target
red

LEGEND
Background = Grass or Sand
. = Grass
, = Sand
# = Wall
P = Player
* = Crate
O = Target

SOUNDS
COLLISIONLAYERS
Background
Target
Player, Wall, Crate

RULES
[ > Player | Crate ] -> [ > Player | > Crate ]
[ action Player ] -> restart

WINCONDITIONS
all Target on Crate

LEVELS
#p*.o#
,....#
"""


@pytest.fixture(scope="module")
def game():
    return pw.loads(SOURCE)


def test_rows_parse_as_they_do_in_levels(game):
    board = game.parse_board("#p*.o#\n,....#")
    assert board == game.board(1)
    assert board.rows[0][0] == {"sand", "wall"}


@pytest.mark.parametrize(
    "rows", ["\n  #P*.O#  \r\n  ,....#\r\n\r\n", ["#p*.o#", ",....#"], "\ufeff#p*.o#\n,....#\n"]
)
def test_rows_as_people_type_them(game, rows):
    assert game.parse_board(rows) == game.board(1)


@pytest.mark.parametrize("name", ["add-man", "swap-box"])
def test_every_bundled_level_survives_printing(name):
    game = pw.load(name)
    for level in range(1, len(game.levels) + 1):
        assert game.parse_board(game.format_board(game.board(level))) == game.board(level)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("#p.\n#.%", "Row 2, column 3: the glyph '%'"),
        ("#p.\n#.", "Row 2, column 3: this row is 2 wide"),
        ("#p.\n\n#..", "Row 2, column 1"),
        ("  \n", "at least one row"),
        (7, "`rows`"),
    ],
)
def test_faulty_rows_are_named(game, rows, message):
    with pytest.raises(pw.InputError, match=message):
        game.parse_board(rows)


def test_a_cell_without_a_glyph_is_named(game):
    play = game.play(game.parse_board("po."))
    play.press("R")
    with pytest.raises(pw.InputError, match="Row 1, column 2 holds grass and target and player"):
        game.format_board(play.board)


def test_a_background_that_rows_would_change_is_named(game):
    play = game.play(game.parse_board(",p."))
    play.press("R")
    with pytest.raises(pw.InputError, match="Row 1, column 3"):
        game.format_board(play.board)


def test_a_board_from_planes(game):
    board = game.board(1)
    assert game.board_from_planes(board.planes()) == board
    assert game.board_from_planes(board.planes().astype(float).tolist()) == board
    with pytest.raises(pw.InputError, match="shape"):
        game.board_from_planes(board.planes()[1:])
    with pytest.raises(pw.InputError, match="Row 1, column 1 has sand and another object"):
        game.board_from_planes(np.ones_like(board.planes()))


def test_a_board_is_played_and_restarted_like_a_level(game):
    board = game.parse_board("p.*o")
    play = game.play(board)
    for back in "SX":
        play.press("R")
        play.press(back)
        assert play.board == board
    play.press("R")
    play.press("R")
    assert play.won


def test_boards_of_one_size_share_a_program(game):
    assert game.program(game.parse_board("p.*o")) is game.program(game.parse_board("o*.p"))


def test_a_board_belongs_to_games_with_its_objects(game):
    assert game.play(pickle.loads(pickle.dumps(game.board(1)))).board == game.board(1)
    with pytest.raises(pw.InputError, match="other objects"):
        pw.load("add-man").play(game.board(1))
    with pytest.raises(pw.InputError, match="`level`"):
        game.play("1")


def test_only_moves_change_a_plays_board(game):
    with pytest.raises(AttributeError):
        game.play(1).board = game.board(1)
