import pytest
from support.web import PUSH, game_text

from puzzlewright.engine import loads
from puzzlewright.web.attempt import resume
from puzzlewright.web.edition import Edition
from puzzlewright.web.position import Position

CHECKPOINT = PUSH + "\nlate [ Player Flag ] -> [ Player ] checkpoint"
SLIDE = "[ stationary Crate ] -> [ right Crate ] again"


def attempt_at(steps, *levels, **parts):
    return resume(Edition(loads(game_text(*levels, **parts))), Position(level=1, seed="1", steps=steps))[0]


def after_edit(attempt, *levels, **parts):
    return resume(Edition(loads(game_text(*levels, **parts))), attempt.position)


@pytest.mark.parametrize(
    ("steps", "moves"),
    [
        ("RR", 2),
        ("LUR", 1),
        ("RRZ", 1),
        ("RZZ", 0),
        ("RRS", 0),
        ("RRSR", 1),
        ("RRSZ", 2),
        ("RLSZ", 1),
        ("RRSSZ", 2),
    ],
)
def test_the_count_leaves_out_what_changed_nothing_or_was_taken_back(steps, moves):
    assert attempt_at(steps, "P...*.O").now.moves == moves


def test_a_restart_counts_from_the_checkpoint():
    attempt = attempt_at("RRRRS", "P.F...*.O", rules=CHECKPOINT)
    assert attempt.now.moves == attempt.checkpoint.count == 2


def test_a_saved_checkpoint_is_where_play_starts_and_restarts():
    earlier = attempt_at("RR", "P.F...*.O", rules=CHECKPOINT)
    position = Position(level=1, seed="2", steps="RS", checkpoint=earlier.checkpoint)
    attempt, _ = resume(earlier.edition, position)
    assert (attempt.now.board, attempt.now.moves) == (earlier.now.board, 2)


def test_the_camera_stays_without_a_player_and_undo_restores_it():
    parts = {"prelude": "flickscreen 2x1", "rules": "late [ Player Flag ] -> [ ]"}
    assert [attempt_at(steps, "P..F*O", **parts).now.camera.x for steps in ["R", "RR", "RRR", "RRRZZ"]] == [
        0,
        2,
        2,
        0,
    ]


def test_a_position_in_the_middle_of_a_chain_comes_back_exactly():
    attempt = attempt_at("X.", "P*....#O", rules=SLIDE)
    again, remark = resume(attempt.edition, attempt.position)
    assert (again.now, again.play.again, remark) == (attempt.now, True, None)


def test_after_an_edit_chains_run_to_their_new_length():
    attempt, _ = after_edit(attempt_at("X.R", "P*..#O", rules=SLIDE), "P*.....#O", rules=SLIDE)
    assert "crate" in attempt.now.board.rows[0][6]
    assert "player" in attempt.now.board.rows[0][1]


def test_an_edit_does_not_take_the_author_off_the_level():
    attempt, remark = after_edit(attempt_at("RR", "P*...O"), "P*.O")
    assert (attempt.play.won, attempt.position.steps) == (False, "R")
    assert remark.startswith("Move 2 now wins")


def test_the_position_follows_its_level_when_another_is_inserted():
    attempt, _ = after_edit(attempt_at("R", "P*...O"), "P*O", "P*...O")
    assert (attempt.position.level, attempt.position.steps) == (2, "R")
