"""Mouse events as input. Each lane can have its own, so the state lists them with their lanes."""

from puzzlewright.engine.kernels.slots import flip, read
from puzzlewright.engine.moves import COORDINATE_BITS, FIRST_MOUSE_CODE, MouseEvent
from puzzlewright.engine.state import State
from puzzlewright.engine.tables import ButtonRow
from puzzlewright.native.kernel import inlined, kernel, no_lanes
from puzzlewright.native.layout import Lanes


@inlined
def _fields(code: int) -> tuple[int, int, int, int]:
    """The `MouseEvent`, the button, x and y of a `key_code`."""
    code -= FIRST_MOUSE_CODE
    return code & 3, code >> 2 & 1, code >> 3 + COORDINATE_BITS, code >> 3 & (1 << COORDINATE_BITS) - 1


@inlined
def _goes_down(button: ButtonRow) -> bool:
    return bool(button.down >= 0 or button.clicks)


@kernel
def _click_layers(state: State, button: int, cell: int, lanes: Lanes) -> None:
    tables = state.tables
    for index in range(len(tables.layers)):
        layer, occupied = tables.layers[index], no_lanes()
        for plane in range(layer.objects, layer.objects_end):
            occupied |= read(state, plane * tables.span + cell)
        if layer.clicks >= 0:
            slot = (layer.clicks + button) * tables.span + cell
            flip(state, slot, lanes & occupied & ~read(state, slot))


@kernel
def give_mouse_input(state: State, lanes: Lanes) -> None:
    tables = state.tables
    for index in range(state.mouse_count):
        event, number, x, y = _fields(state.mouse_codes[index])
        button, cell, here = tables.buttons[number], x * tables.height + y, lanes & state.mouse_lanes[index]
        if not here:
            continue
        if event == MouseEvent.CLICK.value:
            event = (
                MouseEvent.DOWN.value
                if _goes_down(button) and not state.is_releasing
                else MouseEvent.UP.value
            )
        plane = button.down if event == MouseEvent.DOWN.value else button.up
        if event == MouseEvent.DRAG.value:
            plane = button.drag
        if plane >= 0:
            flip(state, plane * tables.span + cell, here & ~read(state, plane * tables.span + cell))
        elif event == MouseEvent.DOWN.value and button.clicks:
            _click_layers(state, number, cell, here)


@kernel
def missing_lanes(state: State) -> Lanes:
    """Those whose event lies off the board, and so runs no turn."""
    missing = no_lanes()
    for index in range(state.mouse_count):
        _, _, x, y = _fields(state.mouse_codes[index])
        if x >= state.tables.width or y >= state.tables.height:
            missing |= state.mouse_lanes[index]
    return missing


@kernel
def held_lanes(state: State) -> Lanes:
    """Those whose click takes a second turn, as the button comes up."""
    held = no_lanes()
    for index in range(state.mouse_count):
        event, number, _, _ = _fields(state.mouse_codes[index])
        button = state.tables.buttons[number]
        if event == MouseEvent.CLICK.value and _goes_down(button) and button.up >= 0:
            held |= state.mouse_lanes[index]
    return held & ~missing_lanes(state)
