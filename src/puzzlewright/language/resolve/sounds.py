"""Sounds are tied to their events and objects."""

from puzzlewright.language import limits
from puzzlewright.language.definition import ObjectSound
from puzzlewright.language.report import Reporter, quote
from puzzlewright.language.resolve.names import Names
from puzzlewright.language.rules import Movement, members
from puzzlewright.language.syntax import SoundSyntax
from puzzlewright.language.vocabulary import CLICKS, DIRECTIONS


def resolve_sounds(
    sounds: tuple[SoundSyntax, ...], names: Names, report: Reporter
) -> tuple[dict[str, str], tuple[ObjectSound, ...]]:
    """The seed of each event, and the sounds of objects."""
    events: dict[str, str] = {}
    of_objects: list[ObjectSound] = []
    total = limits.RunningTotal(limits.MEMBERS)
    for subject, verb, directions, seed in sounds:
        if seed.startswith("afx:"):
            continue
        if verb is None:
            if subject.text in events:
                report.warning(
                    "repeated-sound",
                    subject,
                    f"This replaces an earlier sound for {quote(subject)}. Remove one of them.",
                )
            events[subject.text] = seed
        elif (selector := names.selector(subject.text)).needs_all:
            report.error(
                "aggregate-sound",
                subject,
                f"{quote(subject)} is made with `and`, so it cannot have a sound. Name one object.",
            )
        elif names.grammar.is_next and verb in ("create", "destroy"):
            # There it plays once for each of the name's objects that came or went.
            total.spend(selector.objects.bit_count(), subject.line)
            of_objects += [
                ObjectSound(verb, 1 << each, frozenset(), seed) for each in members(selector.objects)
            ]
        else:
            of_objects.append(ObjectSound(verb, selector.objects, _movements(verb, directions), seed))
    return events, tuple(of_objects)


def resolve_animations(sounds: tuple[SoundSyntax, ...], names: Names) -> tuple[ObjectSound, ...]:
    return tuple(
        ObjectSound(verb, names.selector(subject.text).objects, _movements(verb, directions), seed)
        for subject, verb, directions, seed in sounds
        if verb and seed.startswith("afx:")
    )


def _movements(verb: str, directions: tuple[str, ...]) -> frozenset[Movement]:
    if verb in ("action", *CLICKS):
        return frozenset({Movement[verb.upper()]})
    if verb in ("move", "cantmove"):
        return frozenset(Movement[direction.upper()] for direction in directions or DIRECTIONS)
    return frozenset()
