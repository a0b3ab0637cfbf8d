"""What `Game`, `Play`, `Turn` and `Board` promise their callers."""

import copy
import pickle
from contextlib import suppress
from random import Random

import pytest
from support.games import invent
from support.tiny import played, show, tiny

import puzzlewright as pw
from puzzlewright.engine import machine, parse_moves
from puzzlewright.errors import InputError, LimitError

FALL = "right [stationary a | no a] -> [> a | ] again"
BLINK = "[b] -> [c]; [a] -> [b] again; [c] -> [a] again"


def frames(turns):
    return [turn.board and show(turn.board) for turn in turns]


def test_frames_keep_each_board_of_a_chain():
    turns = played(FALL, "a...", "").press("T", frames=True)
    assert frames(turns) == [".a..", "..a.", "...a"]
    assert [(turn.move, turn.again) for turn in turns] == [("T", True), (None, True), (None, False)]


def test_without_frames_the_middle_of_a_chain_keeps_no_board():
    assert frames(played(FALL, "a...", "").press("T")) == [".a..", None, "...a"]


def test_a_chain_can_be_played_turn_by_turn():
    play = played(FALL, "a...", "")
    assert frames([play.begin("T"), play.advance(), play.advance()]) == [".a..", "..a.", "...a"]
    with pytest.raises(InputError, match="pending"):
        play.advance()


def test_the_opening_chain_can_be_left_pending():
    game = tiny(FALL, "a...", prelude="run_rules_on_level_start").load()
    assert show(game.play().board) == "...a"
    play = game.play(settle=False)
    assert (frames(play.opening), play.again) == ([".a.."], True)
    assert frames(play.settle(frames=True)) == ["..a.", "...a"]


@pytest.mark.parametrize(
    ("rule", "flags"),
    [
        ("", "changed"),
        ("[right p] -> [p]", ""),
        ("[p] -> cancel", "cancelled"),
        ("[p] -> restart", "restarted"),
        ("[p] -> checkpoint", "changed checkpoint"),
        ("[p] -> win", "changed won"),
    ],
)
def test_a_turn_says_how_it_ended(rule, flags):
    (turn,) = played(rule, "p.", "").press("R")
    names = ["changed", "cancelled", "restarted", "checkpoint", "won", "again"]
    assert [name for name in names if getattr(turn, name)] == flags.split()


def test_a_chain_that_repeats_is_left_pending_and_can_be_undone():
    play = played(BLINK, "pa", "X")
    assert play.again
    assert play.press("R") == ()
    play = played(f"[action p] -> [a]; {BLINK}", "p", "XZ")
    assert (show(play.board), play.again) == ("p", False)


@pytest.mark.parametrize(
    "duplicate", [pw.Play.copy, copy.deepcopy, lambda play: pickle.loads(pickle.dumps(play))]
)
class TestDuplicates:
    RULES = (
        "late [p t] -> checkpoint; [action p] [q] -> [action p] [random abc]; [left p] [abc] -> [left p] [q]"
    )

    def test_it_has_the_same_future(self, duplicate):
        original = played(self.RULES, "pt..#qqqqqqqq", "XRRL")
        twin = duplicate(original)
        for move in "XZZZZSLX":
            assert twin.press(move) == original.press(move)
        assert twin.moves == original.moves

    def test_it_is_independent(self, duplicate):
        original = played("", "p...", "R")
        twin = duplicate(original)
        for move in "ZRRR":
            twin.press(move)
        assert (show(original.board), original.moves) == (".p..", "R")
        original.press("Z")
        assert (show(original.board), show(twin.board)) == ("p...", "...p")

    def test_it_keeps_a_pending_chain(self, duplicate):
        original = played(FALL, "a...", "")
        original.begin("T")
        assert frames(duplicate(original).settle(frames=True)) == ["..a.", "...a"]


def test_plays_of_one_game_do_not_disturb_each_other():
    game = tiny("", "p..").load()
    first, second = game.play(), game.play()
    first.press("R")
    assert (show(first.board), show(second.board)) == (".p.", "p..")


def test_moves_are_letters_in_either_case():
    assert parse_moves("ud LR\nxtzs") == tuple(pw.Move)
    assert played("", "p...", ["r", "R", pw.Move.RIGHT]).moves == "RRR"


@pytest.mark.parametrize("move", ["Q", "RR", "", "right"])
def test_anything_else_is_refused(move):
    with pytest.raises(InputError, match="not a move"):
        played("", "p", [move])


@pytest.mark.parametrize("level", [0, -1, 2])
def test_a_level_that_does_not_exist_is_refused(level):
    with pytest.raises(InputError, match="no level"):
        tiny("", "p").load().play(level)


@pytest.mark.parametrize(
    ("prelude", "keys"), [("", "UDLRX"), ("noaction", "UDLR"), ("realtime_interval 0.1", "UDLRXT")]
)
def test_the_keys_that_a_player_has(prelude, keys):
    assert "".join(tiny("", "p", prelude=prelude).load().keys) == keys


def test_noaction_does_not_stop_a_replayed_action():
    assert played("[action p] -> win", "p", "X", prelude="noaction").won


class TestBoard:
    @pytest.fixture
    def board(self):
        return tiny("", "pA./..#").load().board(1)

    def test_rows_hold_names(self, board):
        assert board.rows[0] == ({"background", "p"}, {"background", "a", "t"}, {"background"})

    def test_planes_are_objects_by_rows_by_columns(self, board):
        planes = dict(zip((thing.name for thing in board.definition.objects), board.planes(), strict=True))
        assert planes["a"].tolist() == [[0, 1, 0], [0, 0, 0]]
        assert planes["wall"].tolist() == [[0, 0, 0], [0, 0, 1]]

    def test_it_is_rebuilt_from_its_cells(self, board):
        assert {pw.Board.from_cells(board.definition, 3, 2, board.cells)} == {board}

    @pytest.mark.parametrize("cells", [[1], [1, -1], [1, 1 << 99]])
    def test_cells_that_make_no_board_are_refused(self, board, cells):
        with pytest.raises(InputError):
            pw.Board.from_cells(board.definition, 2, 1, cells)


def test_is_won_by_agrees_with_pressing_the_moves(monkeypatch):
    monkeypatch.setattr(machine, "MAX_WORK", 300_000)
    wins = 0
    for seed in range(200):
        moves = parse_moves("".join(Random(seed).choices("UDLRXT" if seed % 4 else "UDLRZS", k=12)))
        with suppress(LimitError):
            start = invent(seed).load().play()
            play, is_taken = start.copy(), True
            for count, move in enumerate(moves, 1):
                is_taken &= bool(play.press(move))
                assert start.is_won_by(moves[:count]) == (is_taken and play.won), seed
                wins += is_taken and play.won
    assert wins > 20


def test_moves_may_have_run_lengths():
    assert "".join(pw.parse_moves("r2R 2(u2d)")) == "RRRUDDUDD"
    for text in ("R2", "2(R", "(12)", "999999R"):
        with pytest.raises(pw.InputError):
            pw.parse_moves(text)
