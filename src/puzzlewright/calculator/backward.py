"""A search back from the goal, for Store levels whose states run out before the first solution."""

import numpy as np

from puzzlewright.calculator import digits, rules
from puzzlewright.calculator.buttons import DISPLAY_DIGITS, Button
from puzzlewright.calculator.digits import TENS, TOO_BIG, Numbers
from puzzlewright.calculator.level import MAX_DISPLAY, CalculatorLevel
from puzzlewright.calculator.rules import NOTHING, Flags, States

_MAX_PAIRS = 6_000_000
_MAX_CHOICES = 10  # each has an edge from every display
_FAR = 255

# A display shifted by MAX_DISPLAY is its slot. Two numbers pack into one as high * _SLOTS + low: an
# edge is (target slot, source slot), and a pair is (slot, stored number).
_SLOTS = 2 * MAX_DISPLAY + 1


class BackwardSearch:
    """The fewest presses to the goal, for every state within `depth` of it.

    Going forward, each display comes with every number that could have been stored on the way. Going
    back, Store matters only between a tap and its hold. So most distances belong to a display,
    whatever is stored, and only the rest to a pair of display and stored number. Holds are free here
    and idle presses allowed, so a distance is never too long, and the forward search may cut by it.
    """

    @staticmethod
    def suits(level: CalculatorLevel) -> bool:
        """Whether a state is just a display and a stored number, and a tap just joins the two."""
        is_plain = not (level.portal or level.has("ext") or level.has("lck"))
        return is_plain and level.has("sto") and len(level.choices) <= _MAX_CHOICES

    def __init__(self, level: CalculatorLevel) -> None:
        self.depth = 0
        self._level = level
        self._sources, self._first_source = _reversed_edges(level)
        self._display_distance = np.full(_SLOTS, _FAR, np.uint8)
        self._new_slots: Numbers = np.array([level.goal_number + MAX_DISPLAY], np.int64)
        self._display_distance[self._new_slots] = 0
        self._pair_layers: list[Numbers] = [np.empty(0, np.int64)]  # by distance, each sorted

    def may_win(self, states: States, presses: int) -> Flags:
        """False for the states that surely cannot win within `presses`."""
        if presses > self.depth:
            return np.ones(states.display.shape, np.bool_)
        slots = states.display + MAX_DISPLAY
        pairs = np.where(states.stored < 0, -1, slots * _SLOTS + states.stored)
        return (self._display_distance[slots] <= presses) | self._is_known(pairs, presses)

    def grow(self, depth: int) -> None:
        """Grows to `depth`, or as far as the limit on pairs allows."""
        while self.depth < depth and self._add_layer():
            self.depth += 1
        if not (len(self._new_slots) or len(self._pair_layers[-1])):
            self.depth = _FAR - 1

    def _add_layer(self) -> bool:
        slots, stored = np.divmod(self._pair_layers[-1], _SLOTS)
        fan_in = self._fan_in(slots)
        most_new = fan_in.sum() + len(slots) + DISPLAY_DIGITS * len(self._new_slots)
        if most_new + sum(map(len, self._pair_layers)) > _MAX_PAIRS:
            return False

        # A tap leaves its number in Store, so a pair can only come from a tap of its own number.
        found = [self._before_press(slots) * _SLOTS + stored.repeat(fan_in), self._before_tap(slots, stored)]
        for width in range(1, DISPLAY_DIGITS + 1):
            found.append(self._before_tap(self._new_slots, abs(self._new_slots - MAX_DISPLAY) % TENS[width]))
        pairs = np.sort(np.concatenate(found))
        pairs = pairs[np.diff(pairs, prepend=-1) != 0]
        slots, stored = np.divmod(pairs, _SLOTS)

        # Where the display is the number needed, a hold supplies it.
        is_reached = np.zeros(_SLOTS, np.bool_)
        is_reached[self._before_press(self._new_slots)] = True
        is_reached[slots[slots - MAX_DISPLAY == stored]] = True
        self._new_slots = np.flatnonzero(is_reached & (self._display_distance == _FAR))
        self._display_distance[self._new_slots] = self.depth + 1

        pairs = pairs[self._display_distance[slots] == _FAR]
        self._pair_layers.append(pairs[~self._is_known(pairs, self.depth)])
        return True

    def _is_known(self, pairs: Numbers, presses: int) -> Flags:
        known = np.zeros(pairs.shape, np.bool_)
        for layer in self._pair_layers[: presses + 1]:
            if len(layer):
                known |= layer.take(layer.searchsorted(pairs), mode="clip") == pairs
        return known

    def _fan_in(self, slots: Numbers) -> Numbers:
        return self._first_source[slots + 1] - self._first_source[slots]

    def _before_press(self, slots: Numbers) -> Numbers:
        """The slots from which a press other than Store leads to each of `slots`, in their order."""
        fan_in = self._fan_in(slots)
        offsets = (self._first_source[slots + 1] - fan_in.cumsum()).repeat(fan_in)
        return self._sources[offsets + np.arange(len(offsets))]  # type: ignore[no-any-return]

    def _before_tap(self, slots: Numbers, stored: Numbers) -> Numbers:
        """The pairs from which tapping `stored` leads to `slots`, where there is one."""
        display = slots - MAX_DISPLAY
        head = np.sign(display) * (abs(display) // TENS[digits.length(stored)])
        after = rules.press(self._level, [Button("sto")], _states(head, stored)).after
        return ((head + MAX_DISPLAY) * _SLOTS + stored)[after.display[0] == display]  # type: ignore[no-any-return]


def _states(display: Numbers, stored: Numbers) -> States:
    return States(display, stored, np.zeros_like(display), np.full_like(display, NOTHING))


def _reversed_edges(level: CalculatorLevel) -> tuple[Numbers, Numbers]:
    """The source slot of every press but Store, grouped by target, and where each target's group starts."""
    edges = [np.empty(0, np.int64)]
    for display in np.array_split(np.arange(-MAX_DISPLAY, TOO_BIG), 256):
        states = _states(display, np.full_like(display, NOTHING))
        after, allowed, _ = rules.press(level, level.choices, states)
        edges.append(((after.display + MAX_DISPLAY) * _SLOTS + display + MAX_DISPLAY)[allowed])
    ordered = np.concatenate(edges)
    ordered.sort()
    return ordered % _SLOTS, ordered.searchsorted(np.arange(_SLOTS + 1) * _SLOTS)
