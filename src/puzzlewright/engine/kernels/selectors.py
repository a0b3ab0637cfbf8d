"""Tests of single cells by name: where the player is, and whether the level is won."""

from puzzlewright.engine.kernels.movement import MOVEMENTS
from puzzlewright.engine.kernels.slots import flip, occupied_word, read
from puzzlewright.engine.moves import FIRST_MOUSE_CODE
from puzzlewright.engine.state import State
from puzzlewright.engine.tables import Condition, Quantifier, SelectorRow
from puzzlewright.native.kernel import inlined, kernel, lowest_bit, no_lanes
from puzzlewright.native.layout import Lanes


@inlined
def _cells_with_any(state: State, selector: SelectorRow, word: int) -> int:
    cells = 0
    for index in range(selector.planes, selector.planes_end):
        cells |= occupied_word(state, state.tables.planes[index], word)
    return cells


@inlined
def _selected(state: State, selector: SelectorRow, cell: int) -> Lanes:
    some, every = no_lanes(), ~no_lanes()
    for index in range(selector.planes, selector.planes_end):
        here = read(state, state.tables.planes[index] * state.tables.span + cell)
        some |= here
        every &= here
    return every if selector.needs_all else some


@inlined
def release_keys(state: State) -> None:
    for movement in range(MOVEMENTS):
        state.pressed[movement] = no_lanes()
    state.mouse_count = 0


@inlined
def press_key(state: State, code: int, lanes: Lanes) -> None:
    """Gives these lanes the input that `key_code` names."""
    if code >= FIRST_MOUSE_CODE:
        if state.mouse_count < len(state.mouse_codes):
            state.mouse_codes[state.mouse_count] = code
            state.mouse_lanes[state.mouse_count] = lanes
            state.mouse_count += 1
    elif code >= 0:
        state.pressed[code] |= lanes


@kernel
def press_alone(state: State, code: int) -> None:
    """Gives every lane this input and no other."""
    release_keys(state)
    press_key(state, code, state.lanes)


@inlined
def keyed_lanes(state: State) -> Lanes:
    """Those whose input is not a tick."""
    keyed = no_lanes()
    for movement in range(MOVEMENTS):
        keyed |= state.pressed[movement]
    for index in range(state.mouse_count):
        keyed |= state.mouse_lanes[index]
    return keyed


@kernel
def find_players(state: State, lanes: Lanes) -> None:
    tables = state.tables
    selector = tables.selectors[tables.player]
    keyed, count = keyed_lanes(state), 0
    for word in range(tables.words if keyed else 0):
        cells = _cells_with_any(state, selector, word)
        while cells:
            cell = 64 * word + lowest_bit(cells)
            cells &= cells - 1
            state.player_cells[count] = cell
            state.player_lanes[count] = lanes & keyed & _selected(state, selector, cell)
            count += 1
    state.player_count = count


@inlined
def note_link_cells(state: State) -> None:
    for word in range(len(state.link_cells)):
        state.link_cells[word] = _cells_with_any(state, state.tables.selectors[state.tables.player], word)


@kernel
def mark_local_cells(state: State, lanes: Lanes) -> None:
    """Fills the local plane, around each lane's first player. With no lanes it only empties it."""
    tables = state.tables
    selector, base, radius = (
        tables.selectors[tables.player],
        tables.local_plane * tables.span,
        tables.local_radius,
    )
    for word in range(tables.words):
        cells = occupied_word(state, tables.local_plane, word)
        while cells:
            slot = base + 64 * word + lowest_bit(cells)
            cells &= cells - 1
            flip(state, slot, state.lanes & read(state, slot))
    for word in range(tables.words):
        cells = _cells_with_any(state, selector, word)
        while cells and lanes:
            cell = 64 * word + lowest_bit(cells)
            cells &= cells - 1
            here = lanes & _selected(state, selector, cell)
            lanes ^= here
            x, y = divmod(cell, tables.height)
            top, bottom = max(0, y - radius), min(tables.height, y + radius + 1)
            for column in range(max(0, x - radius), min(tables.width, x + radius + 1) if here else 0):
                for row in range(top, bottom):
                    flip(state, base + column * tables.height + row, here)
                state.work += bottom - top


@kernel
def give_input(state: State, lanes: Lanes) -> None:
    """Puts each lane's movement on the players that were found."""
    tables = state.tables
    for movement in range(MOVEMENTS):
        pressing = lanes & state.pressed[movement]
        for found in range(state.player_count if pressing else 0):
            cell = state.player_cells[found]
            for index in range(len(tables.players)):
                player = tables.players[index]
                here = pressing & state.player_lanes[found] & read(state, player.plane * tables.span + cell)
                if here:
                    slot = (player.movements + movement) * tables.span + cell
                    flip(state, slot, here & ~read(state, slot))


@kernel
def unmoved_players(state: State) -> Lanes:
    """The lanes that had players, and still have one in each of their cells."""
    tables = state.tables
    had, left = no_lanes(), no_lanes()
    for found in range(state.player_count):
        staying = no_lanes()
        for index in range(len(tables.players)):
            staying |= read(state, tables.players[index].plane * tables.span + state.player_cells[found])
        had |= state.player_lanes[found]
        left |= state.player_lanes[found] & ~staying
    return had & ~left & state.lanes


@inlined
def _satisfying(state: State, condition: Condition, lanes: Lanes) -> Lanes:
    tables = state.tables
    subject, on = tables.selectors[condition.subject], tables.selectors[condition.on]
    # A cell decides the matter: it is an example for `some`, and a counterexample otherwise.
    undecided = lanes
    for word in range(tables.words):
        cells = _cells_with_any(state, subject, word)
        while cells and undecided:
            cell = 64 * word + lowest_bit(cells)
            cells &= cells - 1
            under = _selected(state, on, cell)
            if condition.quantifier == Quantifier.ALL.value:
                under = ~under
            undecided &= ~(_selected(state, subject, cell) & under)
    return lanes ^ undecided if condition.quantifier == Quantifier.SOME.value else undecided


@kernel
def meeting_conditions(state: State, lanes: Lanes) -> Lanes:
    conditions = state.tables.conditions
    for index in range(len(conditions)):
        if lanes:
            lanes = _satisfying(state, conditions[index], lanes)
    return lanes if len(conditions) else no_lanes()
