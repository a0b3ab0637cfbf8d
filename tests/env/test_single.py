import pickle
import subprocess
import sys

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from support.crates import crates
from support.tiny import tiny

import puzzlewright as pw
from puzzlewright.env import ID

UP, DOWN, LEFT, RIGHT = range(4)
TWO_SIZES = crates("p*.o", "p. *. o.")
DICE = tiny("[ stationary a ] -> [ randomdir a ]", "p..../..a../.....").source


def make(source, **options):
    return gymnasium.make(ID, game=pw.loads(source), **options)


def plane(env, observation, name):
    return observation[env.unwrapped.object_names.index(name)].tolist()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("source, level", [(TWO_SIZES, 1), (TWO_SIZES, "all"), (DICE, 1)])
def test_passes_gymnasiums_check(source, level):
    check_env(make(source, level=level).unwrapped)


def test_loads_a_bundled_game_or_a_file(tmp_path):
    (tmp_path / "game.txt").write_text(TWO_SIZES)
    assert gymnasium.make(ID, game=tmp_path / "game.txt", level=2).observation_space.shape == (5, 3, 2)
    assert gymnasium.make(ID, game="add-man").reset()[0].any()


def test_a_win_is_rewarded_once_and_terminates():
    env = make(TWO_SIZES)
    observation, _ = env.reset()
    assert observation.dtype == np.uint8
    assert plane(env, observation, "crate") == [[0, 1, 0, 0]]
    observation, *outcome = env.step(RIGHT)
    assert plane(env, observation, "crate") == [[0, 0, 1, 0]]
    assert outcome == [0, False, False, {"level": 1, "won": False}]
    assert env.step(RIGHT)[1:] == (1, True, False, {"level": 1, "won": True})
    assert env.step(RIGHT)[1:3] == (0, True)


def test_shaping_pays_for_coming_closer():
    env = make(crates("p*..o"), shaping=0.5)
    env.reset()
    assert [env.step(action)[1] for action in (LEFT, RIGHT, RIGHT, RIGHT)] == [0, 0.5, 0.5, 1 + 1.5]


def test_truncates_after_200_steps_without_terminating():
    env = make(TWO_SIZES)
    env.reset()
    assert [env.step(LEFT)[2:4] for _ in range(200)] == [(False, False)] * 199 + [(False, True)]


@pytest.mark.parametrize(
    "prelude, moves",
    [
        ("", "UDLRX"),
        ("noaction", "UDLR"),
        ("realtime_interval 1", "UDLRXT"),
        ("noaction\nrealtime_interval 1", "UDLRT"),
    ],
)
def test_actions_are_the_keys_that_a_player_has(prelude, moves):
    env = make(crates("p*.o", prelude=prelude))
    assert "".join(env.unwrapped.moves) == moves
    assert env.action_space.n == len(moves)


def test_levels_are_padded_to_one_shape():
    env = make(TWO_SIZES, level=[1, 2])
    observation, info = env.reset(options={"level": 2})
    assert info["level"] == 2
    assert plane(env, observation, "background") == [[1, 1, 0, 0]] * 3
    assert {env.reset(seed=seed)[1]["level"] for seed in range(20)} == {1, 2}


def test_seeds_reproduce_chance():
    def walk(**start):
        env = make(DICE)
        env.reset(**start)
        return [env.step(UP)[0].tobytes() for _ in range(20)], env.unwrapped.play

    assert walk(seed=1)[0] == walk(seed=1)[0] != walk(seed=2)[0]
    boards, play = walk(seed=3)
    assert walk(options={"seed": play.seed})[0] == boards


def test_a_move_that_never_ends_terminates_with_the_board_before_it():
    env = make(
        tiny("[ > p ] -> [ a ]; [ a ] -> [ c ]; [ b ] -> [ a ] again; [ c ] -> [ b ] again", "p.").source
    )
    before, _ = env.reset()
    after, *outcome = env.step(RIGHT)
    assert outcome == [0, True, False, {"level": 1, "won": False}]
    assert (after == before).all()


def test_renders_text_with_a_legend():
    env = make(TWO_SIZES, render_mode="ansi")
    env.reset()
    env.step(RIGHT)
    assert env.render().startswith(".p*o\n\n")
    assert "* = background and crate" in env.render()


def test_text_does_not_depend_on_earlier_episodes():
    rules = "[ left p ] -> [ p x ]; [ right p ] -> [ p y ]; [ action p ] -> [ p x y ]"
    texts = set()
    for earlier in (LEFT, RIGHT, UP):
        env = make(tiny(rules, "p").source, render_mode="ansi")
        for action in (earlier, 4):
            env.reset()
            env.step(action)
            text = env.render()
        texts.add(text)
    assert len(texts) == 1


def test_pictures_of_all_levels_have_one_size():
    env = make(TWO_SIZES, level="all", render_mode="rgb_array")
    frames = []
    for level in (1, 2):
        env.reset(options={"level": level})
        frames.append(env.render())
    assert frames[0].shape == frames[1].shape == (180, 240, 3)
    assert frames[0][30, 90].tolist() == [0x55, 0x55, 0]


def test_a_pickled_twin_goes_on_alike():
    env = make(DICE, render_mode="ansi")
    env.reset(seed=5)
    env.step(RIGHT)
    env.render()
    twin = pickle.loads(pickle.dumps(env))
    for action in [RIGHT, DOWN, LEFT] * 4:
        assert (env.step(action)[0] == twin.step(action)[0]).all()
        assert env.render() == twin.render()


@pytest.mark.parametrize("level", [0, 3, [], [1, 9], "1", 1.5, None])
def test_refuses_a_level_that_is_not_there(level):
    with pytest.raises(pw.InputError, match="level"):
        make(TWO_SIZES, level=level)


@pytest.mark.parametrize("action", [-1, 5, 1.0, "U", [1]])
def test_refuses_an_action_that_is_not_there(action):
    env = make(TWO_SIZES).unwrapped
    env.reset()
    with pytest.raises(pw.InputError, match="0 to 4"):
        env.step(action)


def test_says_what_to_install():
    script = "import sys; sys.modules['gymnasium'] = None; import puzzlewright.env"
    assert (
        "puzzlewright[env]"
        in subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stderr
    )
