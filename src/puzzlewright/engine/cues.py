"""Numbers all that a turn can play or show, so that the kernels can name it."""

from collections.abc import Callable
from typing import NamedTuple

from puzzlewright.engine.tables import Command, Heard, Output, SoundRow
from puzzlewright.language.definition import Definition, ObjectSound
from puzzlewright.language.rules import ObjectSet, Twiddle, Variant
from puzzlewright.language.vocabulary import CLICKS, TWIDDLES

_EXITS = {"goto": Command.GOTO, "quit": Command.QUIT, "undo": Command.UNDO, "link": Command.LINK}
_RANKS = {"cantmove": 0, "move": 1, "action": 1, "lclick": 1, "rclick": 1, "create": 2, "destroy": 3}


class Cue(NamedTuple):
    kind: str
    """A command, or the kind of a `Sound`."""
    text: str | None
    """A message, a status or a seed; None for other commands, and if the game has no such sound."""
    value: object = None
    """The screen of a `goto`, or the new value of a setting."""


def _kinds(sound: ObjectSound) -> int:
    if sound.verb in ("create", "destroy"):
        return 1 << (Heard.CREATED if sound.verb == "create" else Heard.DESTROYED)
    if sound.verb in CLICKS:
        return 1 << Heard.CLICKED + CLICKS.index(sound.verb)
    first = Heard.BLOCKED if sound.verb == "cantmove" else Heard.MOVED
    return sum(1 << first + movement for movement in sound.movements)


class CueTables:
    """The cues come in this order: cancel, restart, the objects' sounds, the rules' outputs."""

    def __init__(self, definition: Definition, add_planes: Callable[[ObjectSet], tuple[int, int]]) -> None:
        self._event_sounds = definition.event_sounds
        self._commands: dict[str, int] = {}
        self.cues = [Cue(event, self._event_sounds.get(event)) for event in ("cancel", "restart")]
        self.outputs: list[Output] = []
        self.sounds: list[SoundRow] = []
        firsts: dict[tuple[int, str], int] = {}
        for index, sound in enumerate(definition.object_sounds):
            planes, rank = add_planes(sound.objects), _RANKS[sound.verb]
            # The seed of a movement plays once in a turn, but that of `create` once for each entry.
            same_as = firsts.setdefault((rank, sound.seed), index) if rank < _RANKS["create"] else index
            self.sounds.append(SoundRow(*planes, _kinds(sound), rank, same_as))
            self.cues.append(Cue(sound.verb, sound.seed))

    def add_outputs(self, variant: Variant) -> tuple[int, int]:
        first = len(self.outputs)
        for command in variant.commands:
            if command in _EXITS or command.upper() not in Command.__members__:
                number = self._commands.setdefault(command, len(self._commands))
                is_twiddle = command in TWIDDLES and isinstance(variant.argument, Twiddle)
                setting = TWIDDLES.index(command) if is_twiddle else -1
                self.outputs.append(Output(number, len(self.cues), _EXITS.get(command, 0), setting))
                self.cues.append(self._cue(command, variant))
        return first, len(self.outputs)

    def _cue(self, command: str, variant: Variant) -> Cue:
        argument = variant.argument
        if command in ("message", "status"):
            return Cue(command, variant.message or str(argument or ""))
        if command in TWIDDLES and isinstance(argument, Twiddle):
            return Cue(command, None, argument.value)
        return Cue(command, self._event_sounds.get(command), argument if command == "goto" else None)
