"""The lines of SOUNDS, and changing one. A sound is known by its trigger, such as `crate move`."""

import re
from pathlib import Path

from puzzlewright.authoring.game_text import FileEdit, GameText, TextLine
from puzzlewright.errors import InputError
from puzzlewright.language.compiler import Reading, read_game
from puzzlewright.language.definition import Definition
from puzzlewright.language.syntax import Span
from puzzlewright.language.vocabulary import SOUND_EVENTS, SOUND_VERBS
from puzzlewright.web.channel import Fields

_SEED = re.compile(r"(?<= )[0-9]+(?![^ :])")
_MOST_NAMES_OFFERED = 200


def sounds_view(definition: Definition) -> Fields:
    lines, seeds = definition.source.split("\n"), _seeds(read_game(definition.source))
    names = [name for name in definition.names if len(name) > 1][:_MOST_NAMES_OFFERED]
    triggers = [*sorted(SOUND_EVENTS), *(f"{name} {verb}" for name in names for verb in SOUND_VERBS)]
    return {
        "sounds": [
            {"trigger": trigger, "line": line, "seed": lines[line - 1][start:end]}
            for trigger, (line, start, end) in seeds.items()
        ],
        "triggers": [trigger for trigger in triggers if trigger not in seeds],
    }


def read_seed(definition: Definition, trigger: str) -> str | None:
    span = _seeds(read_game(definition.source)).get(_folded(trigger, definition))
    return definition.source.split("\n")[span.line - 1][span.start : span.end] if span else None


def replace_seed(path: Path, definition: Definition, trigger: str, seed: str | None) -> FileEdit:
    """A new trigger gets a line at the end of SOUNDS. Without a seed, the sound is taken out."""
    text, reading = GameText(path, definition), read_game(definition.source)
    slots, lines = text.slots(), reading.sections["sounds"]
    if span := _seeds(reading).get(_folded(trigger, definition)):
        old = text.lines[span.line - 1]
        new = (old.text[: span.start] + seed if seed else "") + old.text[span.end :]
        slots[span.line - 1] = [old._replace(text=new)] if new.strip() else []
    elif lines:
        usable = [line for line in lines if not line.ends_in_comment]
        filled = [line for line in usable if not line.is_blank]
        slots[(filled[-1] if filled else usable[:2][-1]).number - 1].append(TextLine(f"{trigger} {seed}"))
        if not filled and not text.is_blank(usable[:2][-1].number):
            slots[usable[:2][-1].number - 1].append(TextLine(""))
    elif definition.legend_end:
        section = ["", "=======", "SOUNDS", "=======", "", f"{trigger} {seed}"]
        slots[definition.legend_end - 1] += map(TextLine, section)
    else:
        raise InputError("add a SOUNDS section to the game, and save again")

    def is_meant(edited: Definition) -> bool:
        added = len(read_game(edited.source).written.sounds) - len(reading.written.sounds)
        return read_seed(edited, trigger) == seed and bool(span or added == 1)

    try:
        return text.edit(slots, is_meant=is_meant)
    except InputError as error:
        if span:
            raise
        advice = "Name an event, such as `endlevel`, or an object and what it does, such as `player move`"
        raise InputError(f"this game can have no sound for `{trigger}`. {advice}") from error


def _folded(trigger: str, definition: Definition) -> str:
    return " ".join((trigger if definition.prelude.case_sensitive else trigger.lower()).split())


def _seeds(reading: Reading) -> dict[str, Span]:
    """Where each trigger's seed is written. Of two lines with one trigger, the later counts."""
    sounding = {sound.subject.line for sound in reading.written.sounds}
    return {
        " ".join(line.code[: found.start()].split()): line.span(*found.span())
        for line in reading.sections["sounds"]
        if line.number in sounding and (found := _SEED.search(line.code, line.start))
    }
