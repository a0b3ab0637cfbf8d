import pytest
from support.crates import crates
from support.makers import corridors
from support.solving import stored_rows

import puzzlewright as pw
from puzzlewright.batch.data_sets import write_data_set
from puzzlewright.env import PuzzleScriptEnv

GAME = pw.loads(crates("p*o"), "game.txt")


def write(path, count, game=GAME, **settings):
    return write_data_set(
        path, game, corridors, count=count, key=tuple, seed="1", settings=settings, limits=pw.Limits()
    )


def test_a_data_set_goes_on_after_a_kill_with_no_repeat_and_is_an_environment(tmp_path):
    path = tmp_path / "levels.jsonl"
    assert write(path, 4) == 4
    begun = path.read_bytes()
    assert (write(path, 2), path.read_bytes()) == (4, begun)
    path.write_bytes(begun + begun[:50])
    assert PuzzleScriptEnv(GAME, path).observation_space.shape[1:] == (1, 6)
    assert write(path, None) == 8
    assert path.read_bytes().startswith(begun)
    rows = stored_rows(path)
    assert [(row["level"], len(row["moves"])) for row in rows] == [(n, n) for n in range(1, 9)]
    assert [row["sample"] for row in rows] == [1] * 4 + [2] * 4
    env = PuzzleScriptEnv(GAME, str(path))
    env.reset(options={"level": 3})
    assert [env.step(env.moves.index("R"))[1] for _ in range(3)] == [0, 0, 1]


def test_a_data_set_of_another_question_is_left_alone(tmp_path):
    path = tmp_path / "levels.jsonl"
    write(path, 2, size=[5, 5])
    content = path.read_bytes()
    assert write(path, 2, size=(5, 5)) == 2
    with pytest.raises(pw.InputError, match="was begun with size"):
        write(path, 4, size=[6, 6])
    with pytest.raises(pw.InputError, match="has changed"):
        write(path, 4, pw.loads(crates("p*.o"), "game.txt"), size=[5, 5])
    assert path.read_bytes() == content
