"""The graph of the states that a level can reach, grown one press at a time."""

from threading import Event
from typing import Any

import numpy as np
from numpy.typing import NDArray

from puzzlewright.calculator import rules
from puzzlewright.calculator.backward import BackwardSearch
from puzzlewright.calculator.digits import Numbers
from puzzlewright.calculator.level import MAX_DISPLAY, CalculatorLevel
from puzzlewright.calculator.play import CalculatorState, as_numbers
from puzzlewright.calculator.rules import NOTHING, States
from puzzlewright.errors import InputError

MAX_STATES = 4_000_000
MAX_EDGES = 60_000_000  # lowers the limit on states for levels with many buttons
_BATCH_EDGES = 1_000_000
_FEW_KEYS = 300
NODES_AT_ONCE = 4096  # so that the arrays of one step stay in the processor's cache

Nodes = NDArray[np.int32]
_NO_NODES = np.zeros(0, np.int32)

# Two nodes stand for no state: where a refused press leads, and where a winning one does.
DEAD, WON = 0, 1
START = 2

# A state packs into one positive integer, its key:
#
#     | raised: 19 bits | lock + 1: 3 | stored + 1: 20 | display + 999,999: 21 |
#
# The keys of DEAD and WON are negative.
_STORED_SHIFT, _LOCK_SHIFT, _RAISED_SHIFT = 21, 41, 44
_OFFSETS = (1 << _LOCK_SHIFT) + (1 << _STORED_SHIFT) + MAX_DISPLAY
_DEAD_KEY, _WON_KEY = -2, -1


def _pack(states: States) -> Numbers:
    # A negative number cannot be appended, so storing one is as good as storing nothing.
    stored = np.maximum(states.stored, NOTHING)
    rest = (states.raised << _RAISED_SHIFT) + (states.lock << _LOCK_SHIFT) + (stored << _STORED_SHIFT)
    keys: Numbers = states.display + (rest + _OFFSETS)
    return keys


def _unpack(keys: Any) -> tuple[Any, Any, Any, Any]:
    """The parts of `States`, from an array or from one key."""
    return (
        (keys & (1 << _STORED_SHIFT) - 1) - MAX_DISPLAY,
        (keys >> _STORED_SHIFT & (1 << _LOCK_SHIFT - _STORED_SHIFT) - 1) - 1,
        keys >> _RAISED_SHIFT,
        (keys >> _LOCK_SHIFT & (1 << _RAISED_SHIFT - _LOCK_SHIFT) - 1) - 1,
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
        self._start = as_numbers(start)
        self._keys: Numbers = np.array([_DEAD_KEY, _WON_KEY, _pack(self._start)], np.int64)
        # On most levels only the display ever changes, and a key is the display plus this.
        is_plain = not any(map(level.has, ("sto", "ext", "lck")))
        self._offset = self._keys.item(START) - start.display if is_plain else None
        # Keys are looked up in a dictionary while they are few, and then in a sorted array.
        self._node_of = {key: node for node, key in enumerate(self._keys.tolist())}
        self._sorted_keys = self._keys
        self._sorted_nodes: Nodes = _NO_NODES
        self._add_holds()
        self._layer_ends = [len(self._keys)]

    def within(self, presses: int) -> int:
        """The number of nodes within `presses` of the start."""
        return self._layer_ends[presses]

    def state(self, node: int) -> tuple[int, int, int]:
        """The display, the stored number and the amount raised at `node`."""
        return _unpack(self._keys.item(node))[:3]

    def new_displays(self, presses: int) -> Numbers:
        """The numbers that first show after so many presses, in order."""
        displays, *_ = _unpack(self._keys[START : self.within(presses)])
        before = self.within(presses - 1) - START
        return np.setdiff1d(displays[before:], displays[:before])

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
            if self.first_win is None and any(np.count_nonzero(batch == WON) for batch in edges):
                self.first_win = self.depth
        return depth <= self.depth

    def _expand(self, is_last: bool) -> list[Nodes]:
        """Where each press leads from the newest layer, in batches that bound the memory used."""
        frontier = self._keys[self.follow.shape[1] :]
        batch, part = _BATCH_EDGES // max(len(self.level.choices), 1), NODES_AT_ONCE
        edges = []
        for first in range(0, len(frontier), batch):
            self.check_stop()
            chosen = frontier[first : first + batch]
            parts = [self._press(chosen[at : at + part]) for at in range(0, len(chosen), part)]
            keys = np.concatenate(parts, axis=1) if len(parts) > 1 else parts[0]
            edges.append((keys == _WON_KEY).astype(np.int32) if is_last else self._number(keys))
        self._add_holds()
        return edges

    def _press(self, frontier: Numbers) -> Numbers:
        level, offset = self.level, self._offset
        states = States(*_unpack(frontier)) if offset is None else States(frontier - offset, *self._start[1:])
        after, allowed, won = rules.press(level, level.choices, states)
        for row, choice in enumerate(level.choices):
            if self._no_idle and choice.name not in ("ext", "lck", "abc"):
                allowed[row] &= after.display[row] != states.display
            if isinstance(level.goal, str) and choice.name != "abc":
                # Once a word's number shows, a solution spells it.
                allowed[row] &= states.display != level.goal_number
        if self._backward:
            allowed &= self._backward.may_win(after, self.horizon - self.depth - 1)
        keys = _pack(after) if offset is None else after.display + offset
        keys[won] = _WON_KEY
        return np.where(allowed, keys, _DEAD_KEY)

    def _add_holds(self) -> None:
        # The second round links the states that the first one added, each to itself.
        while self.tap is not None and len(self.held) < len(self._keys):
            states = States(*_unpack(self._keys[len(self.held) :]))
            held = self._number(_pack(states._replace(stored=states.display)))
            self.held = np.concatenate([self.held, held])

    def _number(self, keys: Numbers) -> Nodes:
        """The node of each key. New keys get the next numbers."""
        if (node_of := self._node_of) and len(node_of) + keys.size <= min(_FEW_KEYS, self._max_states):
            few = [node_of.setdefault(key, len(node_of)) for key in keys.ravel().tolist()]
            self._keys = np.fromiter(node_of, np.int64, len(node_of))
            return np.array(few, np.int32).reshape(keys.shape)
        if node_of:
            node_of.clear()
            self._sorted_nodes = self._keys.argsort().astype(np.int32)
            self._sorted_keys = self._keys.take(self._sorted_nodes)
        # These are the steps of `np.unique`, whose checks would cost more on most levels.
        order = keys.argsort(axis=None)
        ordered = keys.take(order)
        slots = self._sorted_keys.searchsorted(ordered)
        nodes = self._sorted_nodes.take(slots, mode="clip")
        is_unknown = self._sorted_keys.take(slots, mode="clip") != ordered
        is_first = is_unknown.copy()
        is_first[1:] &= ordered[1:] != ordered[:-1]
        new_keys, known = ordered[is_first], len(self._keys)
        if known + len(new_keys) > self._max_states:
            raise _TooManyStatesError
        if len(new_keys):
            np.copyto(nodes, np.add.accumulate(is_first, dtype=np.int32) + (known - 1), where=is_unknown)
            # A stable sort merges two sorted runs in one pass.
            merged = np.concatenate([self._sorted_keys, new_keys])
            places = merged.argsort(kind="stable")
            self._sorted_keys = merged.take(places)
            self._sorted_nodes = np.concatenate([self._sorted_nodes, nodes[is_first]]).take(places)
            self._keys = np.concatenate([self._keys, new_keys])
        numbered = np.empty(keys.size, np.int32)
        numbered[order] = nodes
        return numbered.reshape(keys.shape)
