import pytest
from support.web import game_text

from puzzlewright import load
from puzzlewright.authoring import read_solutions, record_solution
from puzzlewright.authoring.saving import NewLevel, add_levels
from puzzlewright.errors import InputError


def new_levels(game):
    return [NewLevel(game.parse_board(rows), moves) for rows, moves in [("P*.O", "RR"), ("O*P", "L")]]


def records(path):
    return [(own.level, own.moves) for own in read_solutions(path.with_suffix(".solutions")).records]


def test_levels_are_added_with_their_records_and_the_others_keep_theirs(tmp_path):
    path = tmp_path / "game.txt"
    path.write_text(game_text("P*O", "P*..O", "message Bye"))
    game = load(path)
    record_solution(path.with_suffix(".solutions"), game, 2, "RRR")
    assert add_levels(path, game, new_levels(game), after=1).levels == range(2, 4)
    assert path.read_text() == game_text("P*O", "P*.O", "O*P", "P*..O", "message Bye")
    assert records(path) == [(2, "RR"), (3, "L"), (4, "RRR")]


@pytest.mark.parametrize("ending", ["LEVELS\n", "LEVELS\n=====\nmessage Hello", ""])
def test_a_game_needs_no_level_to_begin_with(tmp_path, ending):
    path = tmp_path / "game.txt"
    path.write_text(game_text().split("LEVELS")[0] + ending)
    game = load(path)
    assert len(add_levels(path, game, new_levels(game)).game.levels) == len(load(path).levels) == 2
    assert records(path) == [(1, "RR"), (2, "L")]


@pytest.mark.parametrize("name", ["game.txt", "game.solutions"])
def test_nothing_is_added_if_a_file_has_changed_or_cannot_be_read(tmp_path, name):
    path = tmp_path / "game.txt"
    path.write_text(game_text("P*O"))
    game = load(path)
    (tmp_path / name).write_text(game_text("P*O", "P*O#"))
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    with pytest.raises(InputError):
        add_levels(path, game, new_levels(game))
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before
