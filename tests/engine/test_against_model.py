"""Holds the engine, with and without its shortcuts and in many lanes, against the cell-by-cell model."""

from dataclasses import replace
from random import Random

import numpy as np
import pytest
from hypothesis import given, reject
from hypothesis import strategies as st
from support.games import seeded, tiny_games
from support.model import KEYS, STEPS, Model, TooSlowError
from support.tiny import tiny as written

import puzzlewright as pw
from puzzlewright.engine import machine
from puzzlewright.engine.chance import seeded_generator
from puzzlewright.engine.machine import KERNELS, load_bitboards, new_state
from puzzlewright.engine.state import GENERATOR_BYTES
from puzzlewright.engine.trace import Fired, Moved, RolledBack
from puzzlewright.language import compile_game
from puzzlewright.language.rules import members

SMALL = tiny_games()
SEVERAL_WORDS = tiny_games(widths=(7, 13), heights=(10, 11), most_rules=3)
SEEDS = st.integers(1, 2**32)
MOST_MODELS = 8


@pytest.fixture(autouse=True)
def as_on_large_boards(monkeypatch):
    monkeypatch.setattr(machine, "SMALL_BOARD", 0)


def outcome(play, turns):
    sounds = [sound for turn in turns for sound in turn.sounds]
    return play.board.cells, play.won, sounds, [message for turn in turns for message in turn.messages]


def check_walk(tiny, seed, length):
    definition, moves = compile_game(tiny.source), Random(seed).choices("UUDDLLRRXXTZZS", k=length)
    try:
        model = Model(definition, seed=str(seed))
    except TooSlowError:
        reject()
    plays = [pw.Game(definition, shortcuts=shortcuts).play(seed=str(seed)) for shortcuts in (True, False)]
    turns = [play.opening for play in plays]
    for move in [*moves, None]:
        for play, its_turns in zip(plays, turns, strict=True):
            assert play.again == model.again, play
            if not model.again:
                assert outcome(play, its_turns) == (model.cells, model.won, model.sounds, model.messages), (
                    play
                )
        if move is None or model.again or model.won:
            return
        try:
            model.press(move)
        except TooSlowError:
            return
        turns = [play.press(move) for play in plays]


@seeded(400)
@given(SMALL, SEEDS)
def test_a_play_follows_the_model(tiny, seed):
    check_walk(tiny, seed, 12)


@seeded(60)
@given(SEVERAL_WORDS, SEEDS)
def test_a_play_follows_the_model_on_a_board_of_several_words(tiny, seed):
    check_walk(tiny, seed, 5)


def placed(board):
    return {(x, y, name) for y, row in enumerate(board.rows) for x, cell in enumerate(row) for name in cell}


@seeded(100)
@given(SMALL, st.sampled_from("UDLRXT"))
def test_a_trace_accounts_for_every_change(tiny, move):
    play = replace(tiny, prelude=()).load().play(explain=True)
    before, turn = placed(play.board), play.begin(move)
    things = set(before)
    for event in turn.trace:
        if isinstance(event, Fired):
            for x, y, name, added, *_ in (change for change in event.changes if not change.is_movement):
                assert ((x, y, name) in things) != added
                things ^= {(x, y, name)}
        elif isinstance(event, Moved):
            right, down = STEPS[event.direction]
            for name in event.objects:
                things.remove((event.x, event.y, name))
                things.add((event.x + right, event.y + down, name))
        elif isinstance(event, RolledBack):
            things = set(before)
    assert turn.cancelled or turn.restarted or things == placed(turn.board)


def read_lanes(state, program):
    """Each lane's objects, as an array of (lanes, planes, cells), read from the slots themselves."""
    tables, stride = program.tables, state.slots.stride
    slots = np.arange(tables.object_planes * tables.span)
    vectors = state.slots.memory[: len(state.slots) * stride].reshape(-1, stride)[slots + slots // 64]
    bits = np.unpackbits(vectors, axis=1, bitorder="little").T
    return bits.reshape(-1, tables.object_planes, tables.span)[:, :, : tables.width * tables.height]


def deal_models(game, state, program, random, shares_generator):
    """Deals the lanes among a few models, each with its own shuffle of the level, and its own seed."""
    start, lanes = game.board(1), list(members(state.lanes))
    random.shuffle(lanes)
    count, models = min(len(lanes), MOST_MODELS), {}
    generators = state.generators.reshape(-1, GENERATOR_BYTES)
    for index in range(count):
        own, seed = lanes[index::count], "1" if shares_generator else str(index)
        model = Model(game.definition, seed=seed, opens=False, patience=20_000)
        cells = random.sample(start.cells, len(start.cells))
        model.restore(zip(model.places, cells, strict=True))
        board = pw.Board.from_cells(game.definition, start.width, start.height, cells)
        models[model] = sum(1 << lane for lane in own)
        load_bitboards(state, program.planes.from_board(board), models[model])
        generators[[0] if shares_generator else own] = np.frombuffer(seeded_generator(seed), np.uint8)
    return models


def check_lanes(tiny, seed, lanes, rounds):
    game, random = tiny.load(), Random(seed)
    program, shares_generator = game.program(game.board(1)), random.random() < 0.5
    state = new_state(
        program, lanes, start=program.planes.from_board(game.board(1)), shares_generator=shares_generator
    )
    models = deal_models(game, state, program, random, shares_generator)
    for _ in range(rounds):
        state.pressed.memory[:] = state.active = 0
        for model, own in list(models.items()):
            key = random.choice("UDLRXT-")
            if key == "-":
                continue
            try:
                model.press(key)
            except TooSlowError:
                del models[model]
                continue
            state.active |= own
            if key in KEYS:
                state.pressed[KEYS[key]] |= own
        KERNELS.call("play_move", state)
        assert not state.cut
        assert not (state.won | state.pending) & ~state.active
        boards = read_lanes(state, program)
        for model, own in list(models.items()):
            assert (state.won & own, state.pending & own) == (own * model.won, own * model.again)
            expected = [[cell >> thing & 1 for cell in model.cells] for thing in program.planes.objects]
            assert model.again or (boards[list(members(own))] == expected).all()
            if model.won or model.again:
                del models[model]


@seeded(250)
@given(SMALL, SEEDS, st.sampled_from([13, 1, 8, 64, 200, 512]))
def test_each_lane_follows_the_model(tiny, seed, lanes):
    check_lanes(tiny, seed, lanes, rounds=4)


@seeded(30)
@given(SEVERAL_WORDS, SEEDS, st.sampled_from([3, 13, 512]))
def test_each_lane_follows_the_model_on_a_board_of_several_words(tiny, seed, lanes):
    check_lanes(tiny, seed, lanes, rounds=2)


# Each of these goes wrong under one shortcut taken too far, which invented games seldom show.
TRAPS = {
    "row order": "right [a] [c] -> [b] []",
    "a write that feeds a later match": "right [a | no abc] -> [ | a]; + down [a | no abc] -> [c | a]",
    "two objects on a layer": "[c] -> [a b]; right [a | t] -> [ | c t]",
    "a settled lane draws no more": "[c] -> [randomdir c]",
    "a group that goes round in two passes": "[a] -> [wall]; + [b] -> [a]; + [wall] -> [b]",
    "a group that goes round in three passes": "[a] -> [q]; + [b] -> [a]; + [c] -> [b]; + [q] -> [c]",
    "a group that goes round by chance": "[ab t] -> [random ab t]; + [c] -> [q]; + [q] -> [c]",
    "a loop round a group that never settles": """
        startloop; [a] -> [wall]; + [b] -> [a]; + [wall] -> [b]; [ab t] -> [c t]; endloop
    """,
    "an old match that an earlier write spoils": "right [t | ] -> [t y | x]; + right [y | x] -> [y | x t]",
    "a loop of dead rules": """
        [c] -> [a]
        startloop; [y] -> []; endloop
        startloop; random [ab] -> [ab]; endloop
        random [ab] -> [q]
    """,
}


@pytest.mark.parametrize("trap", TRAPS)
@pytest.mark.parametrize("seed", range(3))
def test_a_trap_for_a_shortcut(trap, seed):
    game = written(TRAPS[trap], "pa.ta/.ca.t/ab..c/a.t.a")
    check_walk(game, seed, 6)
    check_lanes(game, seed, 13, rounds=3)
