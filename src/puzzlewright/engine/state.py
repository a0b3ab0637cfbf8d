"""The memory in which turns run: up to 512 boards of one size, one to a lane."""

from enum import IntEnum
from typing import TypeAlias

from puzzlewright.engine.tables import Tables
from puzzlewright.native.layout import Bytes, Constant, Int32s, Int64s, LaneArray, Lanes, StopFlag, Struct

MAX_UNSETTLED = 128
"""Reported in one turn."""
RUNS_PER_MATCH = 3
MOTION_BITS = 4
REMEMBERED_CHANGES = 1024
COHORT_BUCKETS = 1024
GENERATOR_BYTES = 258
"""RC4's permutation, then its two indexes."""


class Logging(IntEnum):
    """How much a machine of one lane reports."""

    NOTHING = 0
    EFFECTS = 1
    FIRSTS = 2
    """The log too, but only the first event of each kind for each subject."""
    EVERYTHING = 3


class TurnEffect(IntEnum):
    """What a turn did besides changing the board. An entry is (effect, subject)."""

    CUE = 0
    """Subject: the sound or message, as an index of the program's `cues`."""
    PUSH = 1
    """Subject: a `Push`."""
    CANCELLED = 2
    RESTARTED = 3
    CHECKPOINT = 4
    FIRED = 5
    """Subject: a rule that changed something or queued a command, in a turn that stood."""
    UNSETTLED = 6
    """Subject: as for `Event.CAPPED`."""


class Push(IntEnum):
    """A board that goes on the undo stack."""

    BEFORE = 0
    RESTART_STATE = 1
    AFTER = 2


class SettingsPart(IntEnum):
    """The equal parts of `State.settings`."""

    NOW = 0
    BEFORE = 1
    AT_RESTART = 2


class Event(IntEnum):
    """What a log entry tells the debugger. An entry is (event, subject, cell, detail)."""

    BEGIN = 0
    """Detail: a `Pass`."""
    ROLLBACK = 1
    BAN = 2
    """Subject: the rigid group's number."""
    STALLED = 3
    CANCELLED = 4
    RESTARTED = 5
    """Detail: whether the board was restored."""
    FINISHED = 6
    """Detail: whether the turn was modified."""
    CHECKPOINT = 7
    FORESEEN = 8
    """Detail: a `Forecast`."""
    FIRED = 9
    """Subject: the rule, whose writes follow."""
    MATCHED = 10
    """Subject: the run."""
    QUEUED = 11
    """Subject: the rule."""
    SET = 12
    """Subject, from here on: the plane."""
    CLEARED = 13
    MOVED = 14
    """Detail: `5 * sweep + movement`."""
    BLOCKED = 15
    """Detail: the movement."""
    MUFFLED = 16
    """Blocked, but without a sound."""
    CAPPED = 17
    """Subject: the group that ran out of passes, or that ends the loop that ran out of jumps."""
    RESUMED = 18
    """The turn that restarted goes on to finish."""
    LEFT = 19
    """Detail: the `Command` that ended the turn early."""


Entry: TypeAlias = list[int]
ENTRY_SIZE = 4
KEYS_PER_SUBJECT = 5 * len(Event)


class Pass(IntEnum):
    TURN = 0
    AFTER_RESTART = 1
    LOOK_AHEAD = 2


class Forecast(IntEnum):
    NOTHING = 0
    CHANGE = 1
    CANCEL = 2
    RESTART = 3


class Journal(Struct):
    """The slots written since some moment, with what they held then."""

    count: int = 0
    is_noted: Bytes
    slots: Int32s
    before: LaneArray


class Keys(Struct):
    codes: Int32s
    """The `key_code` of each."""
    played: int = 0


class State(Struct):
    tables: Tables
    lanes: Lanes
    """All that exist."""
    slots: LaneArray
    """For each slot, the lanes in which it holds."""
    occupied: Int64s
    """One bit per slot: it holds in some lane. A spare word stands at each end."""
    population: Int32s
    """Occupied slots per plane."""

    start: Int64s
    """The bitboards that a restart goes back to, but for the differences in each lane's restart planes."""

    pressed: LaneArray
    """For each `Movement`, the lanes that have it as input."""
    mouse_codes: Int32s
    mouse_lanes: LaneArray
    mouse_count: int = 0
    """The mouse events that are input, each with its lanes."""
    is_releasing: int = 0
    """The clicks are at their second turn."""
    active: Lanes = 0
    """The lanes that an entry point acts on."""

    incoming: Int64s
    """The bitboards for `load_board`."""

    # What came of it.
    won: Lanes = 0
    pending: Lanes = 0
    """An `again` turn is due. After a whole move: the chain provably never ends."""
    endless: Lanes = 0
    """Taken out of `pending`, since the chain has come back to where it was."""
    left: Lanes = 0
    """The level was left, by `goto` or `quit`; or the lane is `detoured`."""
    detoured: Lanes = 0
    """What follows the turn's `undo` or `link` depends on more than the board, so only a play knows it."""
    cut: Lanes = 0
    """A bound stopped the turn, and the board means nothing."""

    fired: Lanes = 0
    """A watched rule changed something, or gave a command other than output, in a turn that stood."""

    has_unsettled: int = 0
    """In some lane, at some time, a group or a loop was stopped at its cap."""

    is_watched: Bytes
    """For each rule; or empty."""
    firing: Lanes = 0
    """As `fired`, for the turn under way."""

    # The command queue.
    cancel: Lanes = 0
    restart: Lanes = 0
    win: Lanes = 0
    again: Lanes = 0
    checkpoint: Lanes = 0
    output: Lanes = 0
    goto: Lanes = 0
    quit: Lanes = 0
    undo: Lanes = 0
    link: Lanes = 0
    nosave: Lanes = 0
    calling: Lanes = 0
    calls: LaneArray
    """For each of `subroutines`, which of the `calling` lanes are about to call it."""

    turn: Journal
    move: Journal
    """Since the caller last emptied it."""
    since_mark: Journal
    """Since the last time that a chain was marked, to see whether it comes back there."""
    has_mark: int = 0
    drew: Lanes = 0
    """Since that mark."""
    probe: Journal
    """Of the writes, movements too, in the passes by which a group is tested for going in circles."""
    is_probing: int = 0
    chain_turns: int = 0
    longest_chain: int = 0
    has_cut_chain: int = 0
    max_chain_turns: Constant
    saves_checkpoints: Constant

    changes: Int32s
    """A ring of the cells that rules wrote last; or empty. See `recent.py`."""
    change_count: int = 0
    passes_began: Int64s
    """For each group, the `change_count` at the start of its last pass."""
    recent: Int64s
    """The bitboard of the cells written since then, with a spare word at each end."""
    recent_count: int = 0
    """It has the changes up to this `change_count`."""
    first_recent: int = 0
    last_recent: int = 0

    work: int = 0
    budget: Constant
    stop: StopFlag
    """Another thread sets its one element to cut everything short."""

    generators: Bytes
    draws: Int64s
    """Per lane."""
    tape: Int64s
    """If not empty, the lanes share the first generator, whose draws are kept here."""
    taped: int = 0
    drawing: Lanes = 0
    """The lanes that are sorted into cohorts. See `chance.py`."""
    drawn: int = 0
    """The draws that each of those has made since, which `draws` does not count yet."""
    cohort_count: int = 0
    cohort_lanes: LaneArray
    cohort_leaders: Int32s
    cohort_buckets: Int32s

    logging: Constant
    effects: Int32s
    effects_end: int = 0
    queue: Int32s
    """Of the command queue, the `outputs`, in order."""
    queued: int = 0
    settings: Int32s
    """For each setting that rules can change: the cue of the change that is in force, or 0."""
    attempt: int = 0
    heard: Int64s
    """For each object's plane and each `Heard`: when it first happened, or 0."""
    sound_times: Int64s
    has_fired: Bytes
    motions: Int32s
    """For animation, in a game that has any: `slot << MOTION_BITS | Heard`, while there is room."""
    motions_end: int = 0
    motions_shown: int = 0
    """So many of them belong to turns that stood."""
    link_cells: Int64s
    """The bitboard of the players before the late rules, if a rule says `link`."""
    unsettled: int = 0
    log: Int32s
    logged: int = 0
    last_logged: Int64s
    epoch: int = 0

    # Scratch space.
    match_cells: Int32s
    match_lanes: LaneArray
    bracket_ends: Int64s
    cursors: Int64s
    tuple_lanes: LaneArray
    row_major: Int64s
    player_cells: Int32s
    player_lanes: LaneArray
    player_count: int = 0
    bins: LaneArray
    banned: LaneArray
    jumps: LaneArray
    changed_by: LaneArray
    frame_groups: Int32s
    frame_lanes: LaneArray
    residents: Int32s
    picks: Int64s
    counts: Int64s
