"""Resolves movements, and finds the rigid groups whose movements failed."""

from puzzlewright.engine.kernels.effects import hear_clicks
from puzzlewright.engine.kernels.log import log, log_slot
from puzzlewright.engine.kernels.slots import flip, is_exhausted, is_occupied, occupied_word, read
from puzzlewright.engine.kernels.writing import marked
from puzzlewright.engine.state import Event, State
from puzzlewright.engine.tables import Layer, Tables
from puzzlewright.language.rules import KEY_MOVEMENTS, Movement
from puzzlewright.native.kernel import inlined, kernel, lowest_bit, no_lanes
from puzzlewright.native.layout import Lanes

MOVEMENTS = KEY_MOVEMENTS


@inlined
def _moving_cells(state: State, layer: Layer, word: int) -> int:
    cells = 0
    for movement in range(MOVEMENTS):
        cells |= occupied_word(state, layer.movements + movement, word)
    return cells


@inlined
def step(tables: Tables, movement: int) -> int:
    distance = 1 if movement < Movement.LEFT.value else tables.height
    return distance if movement & 1 else -distance


@inlined
def _move(state: State, residents: int, cell: int, movement: int, sweep: int, lanes: Lanes) -> Lanes:
    """Moves a layer's contents one cell in those of the lanes where there is room, and returns them."""
    target = cell + step(state.tables, movement)
    is_action = movement == Movement.ACTION.value
    if not is_action:
        for index in range(residents):
            lanes &= ~read(state, state.residents[index] + target)
    if not lanes:
        return lanes
    for index in range(residents):
        base = state.residents[index]
        if is_occupied(state, base + cell):
            going = lanes & read(state, base + cell)
            if going:
                log_slot(state, Event.MOVED.value, base + cell, MOVEMENTS * sweep + movement)
                if not is_action:
                    flip(state, base + cell, going)
                    flip(state, base + target, going)
    return lanes


@kernel
def _move_layer(state: State, layer: Layer, lanes: Lanes) -> None:
    tables = state.tables
    residents = 0
    for plane in range(layer.objects, layer.objects_end):
        state.residents[residents] = plane * tables.span
        residents += 1 if state.population[plane] else 0
    sweep = 0
    while lanes and not is_exhausted(state):
        moved, blocked, tried = no_lanes(), no_lanes(), tables.words
        for word in range(tables.words):
            cells = _moving_cells(state, layer, word)
            while cells:
                bit = lowest_bit(cells)
                cells &= cells - 1
                tried += 2 + (residents >> 2)
                movements = 0
                for movement in range(MOVEMENTS):
                    inside = tables.fits[movement * tables.words + word]
                    here = occupied_word(state, layer.movements + movement, word)
                    movements |= ((here & inside) >> bit & 1) << movement
                while movements:
                    movement = lowest_bit(movements)
                    movements &= movements - 1
                    slot = (layer.movements + movement) * tables.span + 64 * word + bit
                    trying = lanes & read(state, slot)
                    going = _move(state, residents, 64 * word + bit, movement, sweep, trying)
                    flip(state, slot, going)
                    moved |= going
                    blocked |= trying ^ going
        state.work += tried
        lanes = moved & blocked
        sweep += 1


@inlined
def _has_movement(state: State, layer: Layer) -> bool:
    total = 0
    if layer.movements >= 0:
        for movement in range(MOVEMENTS):
            total += state.population[layer.movements + movement]
    return total > 0


@kernel
def _log_failures(state: State, layer: Layer, cell: int) -> None:
    tables = state.tables
    is_marked = layer.marks >= 0 and bool(marked(state, layer.marks * tables.span + cell) & state.lanes)
    event = Event.BLOCKED.value
    for plane in range(tables.first_mark_plane, tables.plane_count):
        if not is_marked and is_occupied(state, plane * tables.span + cell):
            event = Event.MUFFLED.value
    for movement in range(MOVEMENTS):
        if is_occupied(state, (layer.movements + movement) * tables.span + cell):
            for plane in range(layer.objects, layer.objects_end):
                if is_occupied(state, plane * tables.span + cell):
                    log(state, event, plane, cell, movement)


@kernel
def _ban_groups(state: State, cell: int, lanes: Lanes) -> Lanes:
    """Bans the group that marked the lowest failed layer of a cell. Returns the lanes where that is new."""
    tables = state.tables
    newly = no_lanes()
    for index in range(len(tables.layers)):
        layer = tables.layers[index]
        if layer.movements < 0 or layer.marks < 0:
            continue
        failed = no_lanes()
        for movement in range(MOVEMENTS):
            failed |= read(state, (layer.movements + movement) * tables.span + cell)
        mark = layer.marks * tables.span + cell
        failed &= lanes & marked(state, mark)
        lanes &= ~failed
        for number in range(1, 1 << tables.mark_bits if failed else 0):
            named = failed & ~state.banned[number]
            for bit in range(tables.mark_bits):
                digit = read(state, mark + bit * tables.span)
                named &= digit if number >> bit & 1 else ~digit
            if named:
                log(state, Event.BAN.value, number, cell, 0)
                state.banned[number] |= named
                newly |= named
    return newly


@kernel
def erase_movements(state: State, lanes: Lanes) -> None:
    """Erases the rigid marks too."""
    tables = state.tables
    for plane in range(tables.first_movement_plane, tables.plane_count):
        for word in range(tables.words if state.population[plane] else 0):
            cells = occupied_word(state, plane, word)
            while cells:
                slot = plane * tables.span + 64 * word + lowest_bit(cells)
                cells &= cells - 1
                flip(state, slot, lanes & read(state, slot))


@kernel
def resolve_movements(state: State, lanes: Lanes) -> Lanes:
    """Moves all that can move. Returns the lanes that must be rolled back, having a new ban.

    Layers never block each other, so each is swept on its own.
    """
    tables = state.tables
    newly_banned = no_lanes()
    for index in range(len(tables.layers)):
        layer = tables.layers[index]
        if _has_movement(state, layer):
            _move_layer(state, layer, lanes)
    for index in range(len(tables.layers) if tables.mark_bits or state.logging else 0):
        layer = tables.layers[index]
        if layer.clicks >= 0 and len(state.heard):
            hear_clicks(state, layer)
        for word in range(tables.words if _has_movement(state, layer) else 0):
            cells = _moving_cells(state, layer, word)
            while cells:
                cell = 64 * word + lowest_bit(cells)
                cells &= cells - 1
                if state.logging:
                    _log_failures(state, layer, cell)
                if layer.marks >= 0:
                    newly_banned |= _ban_groups(state, cell, lanes)
    erase_movements(state, lanes)
    return newly_banned
