"""The vector environment is held to Gymnasium's own loop over single environments."""

import multiprocessing
import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode
from support.crates import PUSH, crates
from support.games import invent
from support.tiny import tiny

import puzzlewright as pw
from puzzlewright.engine import machine
from puzzlewright.env import ID, PuzzleScriptVectorEnv

BLINK = "[ a ] -> [ c ]; [ b ] -> [ a ] again; [ c ] -> [ b ] again"
LEVELS = crates("p*o", "p. *. o.", "..... .p*o. .....", "p*.o" + "." * 70)
SCATTER = crates(
    "p...o ..... ..*..",
    "p.o .*.",
    rules=f"{PUSH}\n[ stationary Crate ] -> [ randomdir Crate ]",
    prelude="run_rules_on_level_start",
)


def pair(source, copies, mode=AutoresetMode.NEXT_STEP, threads=1, **options):
    options = {"game": pw.loads(source), "level": "all", "max_episode_steps": 7, "shaping": 0.25} | options
    native = gymnasium.make_vec(ID, copies, autoreset_mode=mode, threads=threads, **options)
    separate = gymnasium.make_vec(ID, copies, "sync", vector_kwargs={"autoreset_mode": mode}, **options)
    return native, separate


def assert_same(ours, theirs):
    if isinstance(theirs, dict):
        assert ours.keys() == theirs.keys()
        ours, theirs = [ours[key] for key in theirs], list(theirs.values())
    if isinstance(theirs, np.ndarray) and theirs.dtype != object:
        np.testing.assert_array_equal(ours, theirs, strict=True)
    elif theirs is None or isinstance(theirs, str):
        assert ours == theirs
    else:
        for our_part, their_part in zip(ours, theirs, strict=True):
            assert_same(our_part, their_part)


def walk_together(native, separate, steps, seed=0):
    """Returns how many episodes terminated."""
    if seed is not None:
        assert_same(native.reset(seed=seed), separate.reset(seed=seed))
    terminations = 0
    for actions in np.random.default_rng(0).integers(len(native.moves), size=(steps, native.num_envs)):
        outcome = native.step(actions)
        assert_same(outcome, separate.step(actions))
        terminations += outcome[2].sum()
        ended = outcome[2] | outcome[3]
        if native.autoreset_mode is AutoresetMode.DISABLED and ended.any():
            assert_same(*(env.reset(options={"reset_mask": ended}) for env in (native, separate)))
    return terminations


def test_is_what_make_vec_makes_and_truncates_after_200_steps():
    envs = gymnasium.make_vec(ID, 3, game=pw.loads(LEVELS))
    assert isinstance(envs, PuzzleScriptVectorEnv)
    assert envs.reset()[0] in envs.observation_space
    assert [envs.step([0, 0, 0])[3].all() for _ in range(201)] == [False] * 199 + [True, False]


@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize("source", [LEVELS, SCATTER], ids=["levels", "chance"])
def test_matches_single_environments(source, mode):
    assert walk_together(*pair(source, 11, mode), steps=40)


def test_version_0_keeps_its_draws_and_its_shaped_rewards():
    envs = gymnasium.make_vec(ID, 4, game="add-man", level=[1, 2, 3, 4], shaping=1, max_episode_steps=9)
    assert envs.reset(seed=1)[1]["level"].tolist() == [4, 1, 1, 4]
    steps = [
        envs.step([int(first), 0, 0, int(last)])
        for first, last in zip("310221130010", "103230002102", strict=True)
    ]
    assert [step[1][0] for step in steps] == [0, 0, 1, 0, 0, -1, 0, 0, 1, 0, 0, 1]
    assert [step[1][3] for step in steps] == [0, 1, 0, 0, 0, 1, 1, 1, 0, 0, -1, 0]
    assert steps[-1][4]["level"].tolist() == [4, 3, 3, 3]


def test_matches_without_shaping():
    assert walk_together(*pair(LEVELS, 11, shaping=0), steps=40)


@pytest.mark.parametrize("copies, threads", [(1, 1), (2, 5), (70, 3), (515, 1)])
def test_any_number_of_copies_and_threads(copies, threads):
    walk_together(*pair(SCATTER, copies, threads=threads, max_episode_steps=3), steps=6)


@pytest.mark.parametrize("seed", range(60))
def test_matches_on_invented_games(seed):
    walk_together(*pair(invent(seed, chance=seed % 2).source, 5), steps=12, seed=seed)


@pytest.mark.parametrize(
    "rules, prelude",
    [
        (f"[ right p ] -> [ a ]; {BLINK}", ""),
        (f"[ p ] -> [ a ]; {BLINK}", "run_rules_on_level_start"),
        (f"[ p no x no y ] -> [ p random xy ]; [ p x ] -> [ a ]; {BLINK}", "run_rules_on_level_start"),
        ("[ p ] -> [ q ] again; [ q ] -> win", "run_rules_on_level_start"),
        (
            "[ p no x no y ] -> [ p random xy ] again; [ p x ] -> [ q ] again; [ q ] -> win",
            "run_rules_on_level_start",
        ),
    ],
    ids=[
        "endless move",
        "endless opening",
        "some endless openings",
        "won by the opening",
        "won by some openings",
    ],
)
def test_matches_where_chains_decide(rules, prelude):
    assert walk_together(*pair(tiny(rules, "p..", prelude=prelude).source, 9), steps=20)


def test_a_copy_that_runs_out_of_work_takes_no_other_with_it(monkeypatch):
    monkeypatch.setattr(machine, "MAX_WORK", 1000)
    # The action key starts a loop, in the same turn in which the other copies draw a number.
    rules = (
        "[ q ] -> [ q random xy ]; [ action p ] -> [ a ]; startloop; [ a ] -> [ b ]; [ b ] -> [ a ]; endloop"
    )
    source = tiny(rules, "p../..q").source
    assert walk_together(*pair(source, 16), steps=12)


def test_seeds_may_be_a_list_and_options_fix_the_level():
    native, separate = pair(SCATTER, 3)
    start = {"seed": [7, 7, 2], "options": {"level": 2}}
    assert_same(native.reset(**start), separate.reset(**start))
    walk_together(native, separate, steps=20, seed=None)


@pytest.mark.parametrize("mode", ["ansi", "rgb_array"])
def test_renders_every_copy(mode):
    native, separate = pair(crates("p*.o", "p. *. .. o."), 4, render_mode=mode)
    walk_together(native, separate, steps=1)
    assert_same(native.render(), separate.render())


def test_a_pickled_twin_goes_on_alike():
    native, separate = pair(SCATTER, 9, threads=2)
    walk_together(native, separate, steps=5)
    walk_together(pickle.loads(pickle.dumps(native)), native, steps=20, seed=None)


def test_copies_on_levels_of_one_size_each_restart_to_their_own():
    rules = f"{PUSH}\n[ action Player ] -> restart\n[ down Player ] -> checkpoint"
    levels = ["p*.o ....", ".p*o ....", "o*p. ....", "p... .*.o", "p*o. ...#"]
    for prelude in ("", "run_rules_on_level_start"):
        assert walk_together(*pair(crates(*levels, rules=rules, prelude=prelude), 20), steps=40)


def test_boards_go_where_numbers_do():
    game = pw.loads(LEVELS)
    board = game.parse_board("o.*p")
    native, separate = pair(LEVELS, 6, game=game, level=[board, 2, game.parse_board("p*o.")])
    walk_together(native, separate, steps=20)
    assert native.reset(options={"level": 1})[1]["level"].tolist() == [1] * 6
    assert native.get_play(0).start == board
    start = {"seed": 0, "options": {"level": game.parse_board(["p*", ".o"])}}
    assert_same(native.reset(**start), separate.reset(**start))
    walk_together(native, separate, steps=20, seed=None)
    with pytest.raises(pw.InputError, match="larger"):
        native.reset(options={"level": game.parse_board("p*..o")})


@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize("steps", [1, 300])
def test_each_copy_gives_the_play_of_its_single_environment(mode, steps):
    native, separate = pair(SCATTER, 3, mode, max_episode_steps=-1 if steps > 1 else 4, shaping=0)
    for round in range(8 if steps == 1 else 1):
        walk_together(native, separate, steps=steps, seed=None if round else 0)
        for ours, theirs in zip(native.get_attr("play"), separate.get_attr("play"), strict=True):
            assert [getattr(ours, name) for name in ("level", "seed", "moves", "board")] == [
                getattr(theirs, name) for name in ("level", "seed", "moves", "board")
            ]
            ours.press("D")  # It is the caller's own.
    assert native.call("action_space") == separate.call("action_space")
    with pytest.raises(AttributeError, match="play"):
        native.call("step", 0)


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_steps_on_after_a_fork():
    native, separate = pair(SCATTER, 6, threads=2)
    walk_together(native, separate, steps=3)
    child = multiprocessing.get_context("fork").Process(
        target=walk_together, args=(native, separate, 9, None), daemon=True
    )
    child.start()
    child.join(60)
    assert child.exitcode == 0
    walk_together(native, separate, steps=9, seed=None)


def test_a_step_leaves_earlier_results_alone():
    envs = gymnasium.make_vec(ID, 2, game=pw.loads(LEVELS))
    envs.reset()
    first = envs.step([2, 2])
    kept = pickle.loads(pickle.dumps(first))
    envs.step([3, 3])
    assert_same(first, kept)


@pytest.mark.parametrize("actions", [[0], [0, 5], [-1, 0], [0.0, 1.0], 1])
def test_refuses_actions_that_are_not_there(actions):
    envs = gymnasium.make_vec(ID, 2, game=pw.loads(LEVELS))
    with pytest.raises(ResetNeeded):
        envs.step([0, 0])
    envs.reset()
    with pytest.raises(pw.InputError, match="2 integers from 0 to 4"):
        envs.step(actions)


@pytest.mark.parametrize("name", ["633_limerick", "629_kettle", "592_atlas_shrank"])
def test_matches_on_published_games(shared, name):
    source = pw.load(shared / "corpus" / "games" / f"{name}.txt").definition.source
    walk_together(*pair(source, 8, level=[1, 2], max_episode_steps=20), steps=45)


def test_a_move_that_a_player_lacks_does_nothing():
    source = crates("p*...o", prelude="realtime_interval 0.1\nthrottle_movement\nkey_repeat_interval 0.15")
    native, separate = pair(source, 9, max_episode_steps=30)
    walk_together(native, separate, steps=60)
    walk_together(pickle.loads(pickle.dumps(native)), separate, steps=20, seed=None)
    native.reset(seed=0)
    for move in "RRTR":
        native.step([native.moves.index(move)] * 9)
    assert native.get_play(0).moves == "RTR"


def test_a_twin_remembers_actions_past_255():
    board = " ".join(["p" + "." * 16, *["." * 17] * 14, "." * 15 + "**"])
    game = pw.loads(crates(board, rules="[ lclick Crate ] -> [ ]", prelude="mouse_clicks"))
    envs = gymnasium.make_vec(ID, 1, game=game)
    envs.reset(seed=0)
    assert envs.moves.index("(15,15)") > 255
    envs.step([envs.moves.index("(15,15)")])
    assert envs.get_play(0).moves == "(15,15)"
    assert_same(pickle.loads(pickle.dumps(envs)).step([0]), envs.step([0]))
