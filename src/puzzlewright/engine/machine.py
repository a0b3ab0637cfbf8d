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
from puzzlewright.native.layout import MAX_LANES, Int64s, Lanes, scratch_lanes, zeros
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


def _journal(slots: int, stride: int) -> Journal:
    return Journal(is_noted=zeros(slots), slots=zeros(slots), before=scratch_lanes(slots, stride))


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
        slots=zeros(slots + slots // 64, stride),
        occupied=zeros(slots // 64 + 2),
        population=zeros(tables.plane_count),
        pressed=zeros(KEY_MOVEMENTS),
        mouse_codes=zeros(mouse_events),
        mouse_lanes=zeros(mouse_events),
        calls=zeros(len(tables.subroutines)),
        settings=zeros(len(SettingsPart) * len(TWIDDLES) if logging and program.has_twiddles else 0),
        start=start,
        incoming=start,
        is_watched=np.array(watched, np.uint8) if watched else zeros(0),
        turn=_journal(tables.lasting_slots, stride),
        move=_journal(tables.lasting_slots, stride),
        since_mark=_journal(tables.lasting_slots, stride),
        probe=_journal(slots, stride),
        saves_checkpoints=tables.has_restart_planes and (has_restart_key or "restart" in program.commands),
        max_chain_turns=MAX_CHAIN_TURNS,
        changes=zeros(REMEMBERED_CHANGES if spares_rules else 0),
        passes_began=zeros(len(tables.groups)),
        recent=zeros(tables.words + 2),
        budget=MAX_WORK,
        stop=zeros(1) if stop is None else stop,
        generators=zeros(GENERATOR_BYTES * (1 if shares_generator else lanes)),
        draws=zeros(MAX_LANES),
        tape=zeros(MAX_TAPED_DRAWS if shares_generator and tables.uses_chance else 0),
        cohort_lanes=zeros(cohorts),
        cohort_leaders=zeros(cohorts),
        cohort_buckets=zeros(COHORT_BUCKETS if cohorts else 0),
        logging=logging,
        # Each of these can come twice in a turn that restarts.
        effects=zeros(2 * 2 * (rules + MAX_UNSETTLED + sounds + outputs + len(TurnEffect))),
        queue=zeros(outputs),
        heard=zeros(HEARD_PER_PLANE * tables.object_planes if sounds else 0),
        sound_times=zeros(sounds),
        has_fired=zeros(rules),
        motions=zeros(MOTIONS_PER_CELL * cells if logging and is_animated else 0),
        link_cells=zeros(tables.words if logging and tables.says_link else 0),
        log=zeros(ENTRY_SIZE * entries),
        last_logged=zeros(subjects * KEYS_PER_SUBJECT),
        match_cells=zeros(RUNS_PER_MATCH * matches),
        match_lanes=scratch_lanes(matches, stride),
        bracket_ends=zeros(brackets),
        cursors=zeros(brackets),
        tuple_lanes=zeros(brackets),
        row_major=zeros(tables.words),
        player_cells=zeros(cells),
        player_lanes=zeros(cells, stride),
        bins=zeros(program.scratch.bins),
        banned=zeros(rigid_numbers if tables.mark_bits else 0),
        jumps=zeros(8),
        changed_by=zeros(program.scratch.idle_rules),
        frame_groups=zeros(2 * frames),
        frame_lanes=zeros(frames, stride),
        residents=zeros(tables.object_planes),
        picks=zeros(lanes),
        counts=zeros(brackets * MAX_LANES if has_random_groups else 0),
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
