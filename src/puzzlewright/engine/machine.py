"""Allocates the memory in which a program runs, and moves boards in and out of it."""

from collections.abc import Container

import numpy as np

from puzzlewright.engine.program import Program
from puzzlewright.engine.state import (
    COHORT_BUCKETS,
    ENTRY_SIZE,
    GENERATOR_BYTES,
    KEYS_PER_SUBJECT,
    MAX_UNSETTLED,
    REMEMBERED_CHANGES,
    RUNS_PER_MATCH,
    Event,
    Journal,
    Logging,
    SettingsPart,
    State,
    TurnEffect,
)
from puzzlewright.engine.tables import HEARD_PER_PLANE
from puzzlewright.language.rules import KEY_MOVEMENTS
from puzzlewright.language.vocabulary import TWIDDLES
from puzzlewright.native.layout import MAX_LANES, VECTOR_BYTES, Int64s, LaneArray, Lanes
from puzzlewright.native.library import Library

KERNELS = Library("puzzlewright.engine.kernels", "engine")

MAX_WORK = 300_000_000
"""For one move with its chain. A unit is about one cell tested, and takes a few nanoseconds."""
MAX_CHAIN_TURNS = 20_000
MAX_FRAMES = 10_000
"""Calls of subroutines that are under way at once."""
MAX_MATCH_BYTES = 256 << 20
MAX_TAPED_DRAWS = 1 << 24
MAX_TRACE_ENTRIES = 400_000
MOTIONS_PER_CELL = 16
SMALL_BOARD = 128
"""On so few cells, to try a rule again costs less than to find out that there is no need."""


_NO_LANES = LaneArray(0)


def _lanes(length: int, stride: int = VECTOR_BYTES) -> LaneArray:
    """Most games have no use for several of a state's arrays, and a small search notices their cost."""
    return LaneArray(length, stride) if length else _NO_LANES


def _journal(slots: int, stride: int) -> Journal:
    return Journal(
        is_noted=np.zeros(slots, np.uint8), slots=np.empty(slots, np.int32), before=LaneArray(slots, stride)
    )


def new_state(
    program: Program,
    lanes: int,
    *,
    start: Int64s | None = None,
    watched_lines: Container[int] = (),
    logging: Logging = Logging.NOTHING,
    shares_generator: bool = False,
    has_restart_key: bool = True,
    stop: Int64s | None = None,
) -> State:
    """Room for `lanes` boards, all empty. Only a state of one lane can log.

    A restart goes back to `start`, or without it to what each lane's restart planes hold.
    """
    if not 1 <= lanes <= (1 if logging else MAX_LANES):
        raise ValueError(f"cannot run {lanes} lanes")
    tables, stride = program.tables, -(-lanes // 8)
    slots, cells = tables.plane_count * tables.span, tables.width * tables.height
    matches = min(program.scratch.matches, MAX_MATCH_BYTES // (stride + 4 * RUNS_PER_MATCH))
    brackets = program.scratch.brackets + 1
    rigid_numbers = 1 << tables.mark_bits
    rules, sounds, outputs = (
        len(table) if logging else 0 for table in (tables.rules, tables.sounds, tables.outputs)
    )
    subjects = entries = 0
    if logging >= Logging.FIRSTS:
        subjects = max(tables.plane_count, len(tables.runs), len(tables.groups), rigid_numbers)
        # A move's first turn, the turn after a restart and their look-aheads may each use up the bans.
        entries = 2 * max(4 * (rigid_numbers + 1) * (subjects + 1) * len(Event), MAX_TRACE_ENTRIES)
    has_random_groups = any(group.is_random for group in program.groups)
    frames = MAX_FRAMES if len(tables.subroutines) else 0
    mouse_events = lanes if len(tables.buttons) else 0
    spares_rules = cells > SMALL_BOARD and logging <= Logging.EFFECTS
    cohorts = lanes if len(tables.random_writes) else 0
    is_animated = program.definition.prelude.tween_length or program.definition.animations
    if start is None:
        start = np.zeros(tables.object_planes * tables.words, np.int64)
    watched = [variant.line in watched_lines for variant in program.variants] if watched_lines else []
    return State(
        tables=tables,
        lanes=(1 << lanes) - 1,
        slots=LaneArray(slots + slots // 64, stride),
        occupied=np.zeros(slots // 64 + 2, np.int64),
        population=np.zeros(tables.plane_count, np.int32),
        pressed=LaneArray(KEY_MOVEMENTS),
        mouse_codes=np.empty(mouse_events, np.int32),
        mouse_lanes=_lanes(mouse_events),
        calls=_lanes(len(tables.subroutines)),
        settings=np.zeros(
            len(SettingsPart) * len(TWIDDLES) if logging and program.has_twiddles else 0, np.int32
        ),
        start=start,
        incoming=start,
        is_watched=np.array(watched, np.uint8),
        turn=_journal(tables.lasting_slots, stride),
        move=_journal(tables.lasting_slots, stride),
        since_mark=_journal(tables.lasting_slots, stride),
        probe=_journal(slots, stride),
        saves_checkpoints=tables.has_restart_planes and (has_restart_key or "restart" in program.commands),
        max_chain_turns=MAX_CHAIN_TURNS,
        changes=np.empty(REMEMBERED_CHANGES if spares_rules else 0, np.int32),
        passes_began=np.zeros(len(tables.groups), np.int64),
        recent=np.zeros(tables.words + 2, np.int64),
        budget=MAX_WORK,
        stop=np.zeros(1, np.int64) if stop is None else stop,
        generators=np.zeros(GENERATOR_BYTES * (1 if shares_generator else lanes), np.uint8),
        draws=np.zeros(MAX_LANES, np.int64),
        tape=np.empty(MAX_TAPED_DRAWS if shares_generator and tables.uses_chance else 0, np.int64),
        cohort_lanes=_lanes(cohorts),
        cohort_leaders=np.empty(cohorts, np.int32),
        cohort_buckets=np.zeros(COHORT_BUCKETS if cohorts else 0, np.int32),
        logging=logging,
        # Each of these can come twice in a turn that restarts.
        effects=np.empty(2 * 2 * (rules + MAX_UNSETTLED + sounds + outputs + len(TurnEffect)), np.int32),
        queue=np.empty(outputs, np.int32),
        heard=np.zeros(HEARD_PER_PLANE * tables.object_planes if sounds else 0, np.int64),
        sound_times=np.empty(sounds, np.int64),
        has_fired=np.zeros(rules, np.uint8),
        motions=np.empty(MOTIONS_PER_CELL * cells if logging and is_animated else 0, np.int32),
        link_cells=np.zeros(tables.words if logging and tables.says_link else 0, np.int64),
        log=np.empty(ENTRY_SIZE * entries, np.int32),
        last_logged=np.zeros(subjects * KEYS_PER_SUBJECT, np.int64),
        match_cells=np.empty(RUNS_PER_MATCH * matches, np.int32),
        match_lanes=LaneArray(matches, stride),
        bracket_ends=np.zeros(brackets, np.int64),
        cursors=np.zeros(brackets, np.int64),
        tuple_lanes=LaneArray(brackets),
        row_major=np.zeros(tables.words, np.int64),
        player_cells=np.empty(cells, np.int32),
        player_lanes=LaneArray(cells, stride),
        bins=_lanes(program.scratch.bins),
        banned=_lanes(rigid_numbers if tables.mark_bits else 0),
        jumps=LaneArray(8),
        changed_by=_lanes(program.scratch.idle_rules),
        frame_groups=np.empty(2 * frames, np.int32),
        frame_lanes=_lanes(frames, stride),
        residents=np.empty(tables.object_planes, np.int32),
        picks=np.zeros(lanes, np.int64),
        counts=np.empty(brackets * MAX_LANES if has_random_groups else 0, np.int64),
    )


def load_bitboards(state: State, bitboards: Int64s, lanes: Lanes) -> None:
    """Makes the lanes hold these bitboards, which are those of the first planes."""
    if len(bitboards) > state.tables.plane_count * state.tables.words or lanes & ~state.lanes:
        raise ValueError("the bitboards do not fit this state")
    state.incoming, state.active = bitboards, lanes
    KERNELS.call("load_board", state)


def lasting_bitboards(state: State) -> Int64s:
    """Of a state with one lane: all that outlives a turn, but for the generator."""
    return state.occupied[1 : 1 + state.tables.lasting_slots // 64].copy()
