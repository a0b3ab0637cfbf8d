"""Lists a turn's effects for the one who plays it: sounds, messages, pushes for undo and rules that fired.

Only a state of one lane does, so nothing here is masked. A run of the rules may yet be rolled back or
cancelled; it therefore only gathers (`queue`, `heard`, `has_fired`), and the stage that ends it emits.
"""

from puzzlewright.engine.kernels.slots import occupied_word
from puzzlewright.engine.state import MAX_UNSETTLED, MOTION_BITS, Event, SettingsPart, State, TurnEffect
from puzzlewright.engine.tables import FIRST_OBJECT_CUE, HEARD_PER_PLANE, Heard, Layer, RuleRow, SoundRow
from puzzlewright.native.kernel import inlined, kernel, lowest_bit

_NEVER = 1 << 62
SETTINGS_PARTS = len(SettingsPart)


@inlined
def emit(state: State, effect: int, subject: int) -> None:
    if state.logging:
        at = state.effects_end
        state.effects[at], state.effects[at + 1] = effect, subject
        state.effects_end = at + 2


@kernel
def forget_attempt(state: State, is_rollback: bool) -> None:
    """A rigid rollback keeps the movements that failed."""
    state.attempt = state.attempt + 1 if is_rollback else 0
    state.motions_end = state.motions_shown
    for rule in range(len(state.has_fired)):
        state.has_fired[rule] = 0
    for index in range(len(state.heard)):
        if not is_rollback or index % HEARD_PER_PLANE >= Heard.MOVED.value:
            state.heard[index] = 0


@inlined
def gather(state: State, event: int, subject: int, cell: int, detail: int) -> None:
    """Notes when each thing first happened to each object, as a number that sorts as its sound does."""
    tables = state.tables
    kind, time = -1, 1
    if event == Event.CAPPED.value and state.unsettled < MAX_UNSETTLED:
        state.unsettled += 1
        emit(state, TurnEffect.UNSETTLED.value, subject)
    elif event == Event.SET.value:
        kind = Heard.CREATED.value
    elif event == Event.CLEARED.value:
        kind = Heard.DESTROYED.value
    elif event == Event.BLOCKED.value:
        kind = Heard.BLOCKED.value + detail
        time += state.attempt * tables.span + cell
    elif event == Event.MOVED.value:
        kind = Heard.MOVED.value + detail % 5
        time += (detail // 5 * tables.span + cell) * tables.object_planes + subject
    index = subject * HEARD_PER_PLANE + kind
    if kind >= 0 and index < len(state.heard) and not state.heard[index]:
        state.heard[index] = time
    if kind >= 0 and subject < tables.object_planes and state.motions_end < len(state.motions):
        state.motions[state.motions_end] = (subject * tables.span + cell) << MOTION_BITS | kind
        state.motions_end += 1


@kernel
def hear_clicks(state: State, layer: Layer) -> None:
    """Like an action, a click sounds if it is still on its object when things move."""
    for button in range(2):
        for plane in range(layer.objects, layer.objects_end):
            for word in range(state.tables.words):
                if occupied_word(state, plane, word) & occupied_word(state, layer.clicks + button, word):
                    state.heard[plane * HEARD_PER_PLANE + Heard.CLICKED.value + button] = 1


@inlined
def _first_heard(state: State, sound: SoundRow) -> int:
    first = _NEVER
    for index in range(sound.planes, sound.planes_end):
        kinds = sound.kinds
        while kinds:
            time = state.heard[state.tables.planes[index] * HEARD_PER_PLANE + lowest_bit(kinds)]
            kinds &= kinds - 1
            if time:
                first = min(first, sound.rank << 56 | time)
    state.work += sound.planes_end - sound.planes
    return first


@kernel
def emit_object_sounds(state: State) -> None:
    """By the rank of their verb, then by time, then as declared."""
    sounds, times = state.tables.sounds, state.sound_times
    state.motions_shown = state.motions_end
    for index in range(len(times)):
        times[index] = _first_heard(state, sounds[index])
    while len(times):
        first = 0
        for index in range(len(times)):
            if times[index] < times[first]:
                first = index
        if times[first] == _NEVER:
            break
        emit(state, TurnEffect.CUE.value, FIRST_OBJECT_CUE + first)
        for index in range(len(times)):
            if sounds[index].same_as == sounds[first].same_as:
                times[index] = _NEVER
        state.work += len(times)


@kernel
def queue_outputs(state: State, rule: RuleRow) -> None:
    """Each command is queued once, so the first `message` supplies the text."""
    outputs = state.tables.outputs
    for index in range(rule.outputs, rule.outputs_end):
        place = 0
        while place < state.queued and outputs[state.queue[place]].command != outputs[index].command:
            place += 1
        if place == state.queued:
            state.queue[place] = index
            state.queued = place + 1
            if outputs[index].setting >= 0:
                state.settings[outputs[index].setting] = outputs[index].cue


@inlined
def copy_settings(state: State, source: int, target: int) -> None:
    """From one `SettingsPart` to another."""
    count = len(state.settings) // SETTINGS_PARTS
    for index in range(count):
        state.settings[target * count + index] = state.settings[source * count + index]


@kernel
def emit_outputs(state: State, exit: int = 0) -> None:
    """A turn that ends early shows only its `exit`."""
    for place in range(state.queued):
        output = state.tables.outputs[state.queue[place]]
        if output.exit == exit:
            emit(state, TurnEffect.CUE.value, output.cue)
    state.queued = 0


@kernel
def emit_fired(state: State) -> None:
    for rule in range(len(state.has_fired)):
        if state.has_fired[rule]:
            emit(state, TurnEffect.FIRED.value, rule)
