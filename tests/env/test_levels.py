import gymnasium
import pytest
from support.crates import crates

import puzzlewright as pw
from puzzlewright.env import ID, PuzzleScriptEnv


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "more").mkdir()
    (tmp_path / "a.xsb").write_text("#####\n#@$.#\n#####\n\n######\n#@$ .#\n######\n")
    (tmp_path / "more" / "b.txt").write_text("; 0\n#######\n#@$  .#\n#######\n")
    return tmp_path


def steps_to_win(env, level):
    env.reset(options={"level": level})
    return next(count for count in range(1, 9) if env.step(3)[1])


def test_a_folder_of_collections_is_one_game(folder):
    for env in (PuzzleScriptEnv(folder, "all"), PuzzleScriptEnv(folder / "a.xsb", str(folder))):
        assert [steps_to_win(env, level) for level in (1, 2, 3)] == [1, 2, 3]
    assert steps_to_win(PuzzleScriptEnv(folder, range(3, 4)), 1) == 3
    envs = gymnasium.make_vec(ID, 64, game=str(folder), level="all")
    assert set(envs.reset(seed=0)[1]["level"]) == {1, 2, 3}
    with pytest.raises(pw.InputError, match="are 1 to 3"):
        PuzzleScriptEnv(folder, 4)


def test_levels_of_another_game_are_refused_by_name(folder):
    (folder / "c.txt").write_text(crates("p*o"))
    with pytest.raises(pw.InputError, match=r"c\.txt is no Sokoban collection"):
        PuzzleScriptEnv(folder, "all")
    with pytest.raises(pw.InputError, match=r"a\.xsb: This board belongs"):
        PuzzleScriptEnv("add-man", folder)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "holds no level"),
        ('{"rows": ["p*o"]}\n{"rows": ["p?o"]}\n', "line 2 of"),
        ('{"moves": "R"}\n', "line 1 of .* is not a level"),
        ('{"rows": 5}\n', "line 1 of"),
        ("milk, eggs", "is not a level"),
        (None, "cannot read"),
    ],
)
def test_a_faulty_data_set_is_refused_with_its_line(tmp_path, content, cause):
    path = tmp_path / "levels.jsonl"
    if content is not None:
        path.write_text(content)
    with pytest.raises(pw.InputError, match=cause):
        PuzzleScriptEnv(pw.loads(crates("p*o")), str(path))
