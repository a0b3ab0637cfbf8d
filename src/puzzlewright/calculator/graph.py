"""The graph of the states that a level can reach, grown one press at a time."""

from threading import Event

import numpy as np
from numpy.typing import NDArray

from puzzlewright.calculator import rules
from puzzlewright.calculator.backward import BackwardSearch
from puzzlewright.calculator.buttons import Button
from puzzlewright.calculator.digits import Numbers
from puzzlewright.calculator.level import MAX_DISPLAY, CalculatorLevel
from puzzlewright.calculator.play import CalculatorState, as_arrays
from puzzlewright.calculator.rules import NOTHING, States
from puzzlewright.errors import InputError

MAX_STATES = 4_000_000
MAX_EDGES = 60_000_000  # lowers the limit on states for levels with many buttons
_BATCH_EDGES = 1_000_000

Nodes = NDArray[np.int32]

# Two nodes stand for no state: where a refused press leads, and where a winning one does.
DEAD, WON = 0, 1
START = 2

# A state packs into one positive integer, its key:
#
#     | raised: 19 bits | lock + 1: 3 | stored + 1: 20 | display + 999,999: 21 |
#
# The keys of DEAD and WON are negative.
_STORED_SHIFT, _LOCK_SHIFT, _RAISED_SHIFT = 21, 41, 44
_DEAD_KEY, _WON_KEY = -2, -1


def _pack(states: States) -> Numbers:
    # A negative number cannot be appended, so storing one is as good as storing nothing.
    stored = np.maximum(states.stored, NOTHING)
    keys: Numbers = (
        states.raised << _RAISED_SHIFT
        | (states.lock + 1) << _LOCK_SHIFT
        | (stored + 1) << _STORED_SHIFT
        | states.display + MAX_DISPLAY
    )
    return keys


def _unpack(keys: Numbers) -> States:
    return States(
        display=keys % (1 << _STORED_SHIFT) - MAX_DISPLAY,
        stored=(keys % (1 << _LOCK_SHIFT) >> _STORED_SHIFT) - 1,
        raised=keys >> _RAISED_SHIFT,
        lock=(keys % (1 << _RAISED_SHIFT) >> _LOCK_SHIFT) - 1,
    )


class StoppedError(InputError):
    """The caller set the search's `stop` event."""


class _TooManyStatesError(Exception):
    pass


class PressGraph:
    """Every state within `depth` presses of the start, numbered breadth first.

    So the states within d presses are the nodes below `within(d)`. Holding Store is no press here,
    whatever it costs: `held[node]` is never deeper than `node`. The last layer, at the horizon or at
    the limit on states, keeps only its winning presses. With `backward`, a press is also dropped when
    that search proves it unable to win by the horizon.
    """

    def __init__(
        self,
        level: CalculatorLevel,
        start: CalculatorState,
        horizon: int,
        no_idle: bool,
        stop: Event | None = None,
        backward: BackwardSearch | None = None,
    ) -> None:
        self.level = level
        self.horizon = horizon  # drops to `depth` when the states run past their limit
        self.depth = 0
        self.first_win: int | None = None  # the fewest presses that win
        self.is_exhausted = False  # no number of presses reaches another state
        self.follow: Nodes = np.zeros((len(level.choices), START), np.int32)  # [choice, node] -> node
        self.held: Nodes = np.array([DEAD, DEAD], np.int32)  # filled only on a level with Store
        self.tap = next((i for i, choice in enumerate(level.choices) if choice.name == "sto"), None)

        self._no_idle = no_idle
        self._stop = stop
        self._backward = backward
        self._max_states = min(MAX_STATES, MAX_EDGES // max(len(level.choices), 1))
        self._keys: Numbers = np.array([_DEAD_KEY, _WON_KEY], np.int64)
        self._sorted_keys = self._keys
        self._sorted_nodes: Nodes = np.array([DEAD, WON], np.int32)
        self._number(_pack(as_arrays(start)))
        self._add_holds()
        self._layer_ends = [len(self._keys)]

    def within(self, presses: int) -> int:
        """The number of nodes within `presses` of the start."""
        return self._layer_ends[presses]

    def state(self, node: int) -> tuple[int, int, int]:
        """The display, the stored number and the amount raised at `node`."""
        states = _unpack(self._keys[node])
        return int(states.display), int(states.stored), int(states.raised)

    def check_stop(self) -> None:
        """Long work on the graph calls this between slices."""
        if self._stop and self._stop.is_set():
            raise StoppedError("the search was stopped")

    def grow(self, depth: int) -> bool:
        """Grows to `depth` presses. False if that is past the horizon."""
        while self.depth < min(depth, self.horizon):
            try:
                edges = self._expand(is_last=self.depth + 1 == self.horizon)
            except _TooManyStatesError:
                self.horizon = self.depth + 1
                self._keys = self._keys[: self.within(self.depth)]
                continue
            self.depth += 1
            self._layer_ends.append(len(self._keys))
            if edges:
                self.follow = np.concatenate([self.follow, *edges], axis=1)
            else:
                self.is_exhausted = self._backward is None
            if self.first_win is None and any((batch == WON).any() for batch in edges):
                self.first_win = self.depth
        return depth <= self.depth

    def _expand(self, is_last: bool) -> list[Nodes]:
        """Where each press leads from the newest layer, in batches that bound the memory used."""
        frontier = self._keys[self.follow.shape[1] :]
        choices = self.level.choices
        batch = _BATCH_EDGES // max(len(choices), 1)
        edges = []
        for first in range(0, len(frontier), batch):
            self.check_stop()
            states = _unpack(frontier[first : first + batch])
            keys = np.empty((len(choices), len(states.display)), np.int64)
            for row, choice in enumerate(choices):
                keys[row] = self._press(choice, states)
            edges.append((keys == _WON_KEY).astype(np.int32) if is_last else self._number(keys))
        self._add_holds()
        return edges

    def _press(self, choice: Button, states: States) -> Numbers:
        after, allowed, won = rules.press(self.level, choice, states)
        if self._no_idle and choice.name not in ("ext", "lck", "abc"):
            allowed = allowed & (after.display != states.display)
        if isinstance(self.level.goal, str) and choice.name != "abc":
            # Once a word's number shows, a solution spells it.
            allowed = allowed & (states.display != self.level.goal_number)
        if self._backward:
            allowed = allowed & self._backward.may_win(after, self.horizon - self.depth - 1)
        return np.where(allowed, np.where(won, _WON_KEY, _pack(after)), _DEAD_KEY)

    def _add_holds(self) -> None:
        # The second round links the states that the first one added, each to itself.
        while self.tap is not None and len(self.held) < len(self._keys):
            states = _unpack(self._keys[len(self.held) :])
            held = self._number(_pack(states._replace(stored=states.display)))
            self.held = np.concatenate([self.held, held])

    def _number(self, keys: Numbers) -> Nodes:
        """The node of each key. New keys get the next numbers."""
        distinct, positions = np.unique(keys, return_inverse=True)
        slots = self._sorted_keys.searchsorted(distinct)
        is_new = self._sorted_keys.take(slots, mode="clip") != distinct
        nodes = self._sorted_nodes.take(slots, mode="clip")
        new_keys, new_slots = distinct[is_new], slots[is_new]
        known = len(self._keys)
        if known + len(new_keys) > self._max_states:
            raise _TooManyStatesError
        if len(new_keys):
            nodes[is_new] = np.arange(known, known + len(new_keys))
            self._sorted_keys = np.insert(self._sorted_keys, new_slots, new_keys)
            self._sorted_nodes = np.insert(self._sorted_nodes, new_slots, nodes[is_new])
            self._keys = np.concatenate([self._keys, new_keys])
        return nodes[positions].reshape(keys.shape)
