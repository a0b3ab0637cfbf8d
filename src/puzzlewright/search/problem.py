"""What is searched: a position, the keys to try, and the rules that play them."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from puzzlewright.engine import Board, Move, Play, Turn
from puzzlewright.engine.camera import View
from puzzlewright.engine.controls import Controls, Refusal
from puzzlewright.engine.machine import load_bitboards, new_state
from puzzlewright.engine.program import Program
from puzzlewright.engine.state import State
from puzzlewright.language.definition import Prelude
from puzzlewright.native.layout import MAX_LANES, Int32s, Int64s, Table
from puzzlewright.search.pruning import find_bound, find_deadlocks, simplify
from puzzlewright.search.pruning.memory import Bound, Deadlocks, new_bound
from puzzlewright.search.query import Query

NO_BOUND = new_bound(0, Table([]), np.zeros(0, np.int32), np.zeros(0, np.int32))

_MOST_THROTTLE_STATES = 256
_UNTOUCHED = Controls(View(0, 0, 0, 0))


@dataclass(frozen=True, eq=False)
class Problem:
    program: Program
    start: Board
    """What a restart goes back to, until a checkpoint."""
    origin: Int64s
    """The position to search from, as the bitboards of the program's lasting planes."""
    generator: bytes
    keys: tuple[Move, ...]
    never: frozenset[int] = frozenset()
    """A move in which a rule of these lines fires is not allowed."""
    throttle: Int32s = field(default_factory=lambda: np.zeros(0, np.int32))
    """For each state of `throttle_movement` and each key: the next state, or -1 if the key is held back."""
    deadlocks: Deadlocks | None = None
    """The boards that these prove dead are left out."""
    most_board_bytes: int = 64 << 20
    """A huge level gets fewer lanes, so that all of them fit in this."""

    @classmethod
    def from_play(cls, play: Play, query: Query | None = None) -> "Problem":
        """With every move that a player may ever have."""
        query, game, position = query or Query(), play.game, play.position
        program, origin = game.program(play.origin), position.bitboards
        if program is not play.program:
            # A play that explains itself keeps planes that a search leaves out.
            origin = origin.reshape(-1, program.tables.words)[plane_map(program, play.program)].reshape(-1)
        keys = query.allowed(game.keys_for(play.origin))
        return cls(program, play.origin, origin, position.generator, keys, game.rule_lines(query.never))

    @cached_property
    def board(self) -> Board:
        """At the origin."""
        return self.program.planes.to_board(self.origin)

    @property
    def slots(self) -> int:
        return self.program.tables.plane_count * self.program.tables.span

    @cached_property
    def lanes(self) -> int:
        return min(MAX_LANES, 8 * max(1, self.most_board_bytes // max(self.slots, 1)))

    def simplified(self) -> tuple["Problem", Int32s]:
        """With the same solutions, and without decoration; and where each lasting plane has gone, or -1."""
        if not (plain := simplify(self.program, self.never)):
            return self, plane_map(self.program, self.program)
        start, origin = plain.board(self.start), plain.bitboards(self.origin)
        return replace(self, program=plain.program, start=start, origin=origin), plain.planes

    def with_deadlocks(self) -> "Problem":
        return replace(self, deadlocks=find_deadlocks(self.program, [self.board], self.keys, self.never))

    def bound(self) -> Bound:
        """On the moves that are left. Each search needs one of its own."""
        return find_bound(self.program, [self.board], self.keys, self.never) or NO_BOUND

    def throttled(self, prelude: Prelude, first: Controls = _UNTOUCHED) -> "Problem":
        """Held to `throttle_movement`, as if no message or `again` turn ever let time pass."""
        states, table = {first: 0}, []
        if not (prelude.throttle_movement and prelude.realtime_interval):
            return self
        for controls in (waiting := [first]):
            for key in self.keys:
                after = (
                    None
                    if controls.refusal(key, prelude) is Refusal.THROTTLED
                    else controls.timed(key, Turn(), prelude)
                )
                if after and after not in states and len(states) < _MOST_THROTTLE_STATES:
                    states[after] = len(states)
                    waiting.append(after)
                table.append(states.get(after, -1) if after else -1)
        return replace(self, throttle=np.array(table, np.int32))

    @property
    def has_exact_throttle(self) -> bool:
        """It holds back no key that a player has."""
        is_timed_by_keys = not self.program.has_twiddles and self.program.commands.isdisjoint(
            ("again", "message")
        )
        return is_timed_by_keys and len(self.throttle) < _MOST_THROTTLE_STATES * len(self.keys)

    def state_at_origin(self, stop_flag: Int64s) -> State:
        state = new_state(
            self.program,
            self.lanes,
            start=self.program.planes.from_board(self.start),
            watched_lines=self.never,
            shares_generator=True,
            has_restart_key=False,
            stop=stop_flag,
        )
        state.generators[:] = np.frombuffer(self.generator, np.uint8)
        load_bitboards(state, self.origin, state.lanes)
        return state

    def take_over(self, other: "Problem", state: State, stop_flag: Int64s) -> State:
        """Like `state_at_origin`, but if it can in the state that another problem has finished with."""
        if (other.program, other.never, other.generator) != (self.program, self.never, self.generator):
            return self.state_at_origin(stop_flag)
        state.start, state.stop = self.program.planes.from_board(self.start), stop_flag
        state.has_cut_chain = state.longest_chain = 0
        load_bitboards(state, self.origin, state.lanes)
        return state


def plane_map(source: Program, target: Program) -> Int32s:
    """For each lasting plane of one program of a game, the same plane in another, or -1."""
    old, new = source.tables, target.tables
    planes = np.full(old.plane_count, -1, np.int32)
    for fact, plane in source.planes.of_fact.items():
        planes[plane] = target.planes.of_fact.get(fact, -1)
    if old.has_restart_planes and new.has_restart_planes:
        objects = planes[: old.object_planes]
        planes[old.object_planes : 2 * old.object_planes] = np.where(
            objects < 0, -1, objects + new.object_planes
        )
    return planes[: old.lasting_slots // old.span]
