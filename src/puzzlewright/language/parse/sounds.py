"""SOUNDS: a seed for an event, or for what happens to an object."""

import re

from puzzlewright.language.lexer import Line
from puzzlewright.language.report import Reporter, quote
from puzzlewright.language.syntax import SoundSyntax, Token
from puzzlewright.language.vocabulary import DIRECTION_WORDS, SOUND_EVENTS, SOUND_VERBS

_WORD_OR_JUNK = re.compile(r"\w+|[^ ]+")
_WORD = re.compile(r"\w+")
_SEED = re.compile(r"[0-9]+")
_FORMS = "Write a sound as `sfx0 123` or `crate move 123`."


def parse_sounds(lines: list[Line], names: frozenset[str], report: Reporter) -> tuple[SoundSyntax, ...]:
    found = (_parse_sound(line.tokens(_WORD_OR_JUNK), names, report) for line in lines)
    return tuple(sound for sound in found if sound)


def _parse_sound(words: list[Token], names: frozenset[str], report: Reporter) -> SoundSyntax | None:
    if not words:
        return None
    subject, *rest = words
    if not _WORD.fullmatch(subject.text):
        report.warning(
            "sound-syntax", subject, f"This is neither an event nor a name, so the line is ignored. {_FORMS}"
        )
        return None
    if subject.text not in SOUND_EVENTS and subject.text not in names:
        advice = report.suggest(subject, SOUND_EVENTS | names, _FORMS)
        report.error("undefined-name", subject, f"{quote(subject)} is neither an event nor a name. {advice}")
        return None
    if not rest:
        report.warning("sound-syntax", subject, f"{quote(subject)} is given no sound. {_FORMS}")
        return None
    if subject.text in SOUND_EVENTS:
        seed = _parse_seed(rest, report)
        return SoundSyntax(subject, None, (), seed) if seed else None
    return _parse_object_sound(subject, rest, report)


def _parse_object_sound(subject: Token, words: list[Token], report: Reporter) -> SoundSyntax | None:
    verb, *rest = words
    if verb.text not in SOUND_VERBS:
        advice = report.suggest(verb, SOUND_VERBS, f"Use one of {', '.join(SOUND_VERBS)}.")
        report.error("sound-syntax", verb, f"{quote(verb)} is not something that makes a sound. {advice}")
        return None
    directions: list[str] = []
    count = 0
    while verb.text in ("move", "cantmove") and count < len(rest) and rest[count].text in DIRECTION_WORDS:
        directions += DIRECTION_WORDS[rest[count].text]
        count += 1
    if count == len(rest):
        report.error("sound-syntax", words[-1], "This sound has no seed. End the line with a number.")
        return None
    seed = _parse_seed(rest[count:], report)
    return SoundSyntax(subject, verb.text, tuple(directions), seed) if seed else None


def _parse_seed(words: list[Token], report: Reporter) -> str | None:
    seed, *rest = words
    if not _SEED.fullmatch(seed.text):
        report.error(
            "sound-syntax",
            seed,
            f"Expected a seed, which is a number, not {quote(seed)}. "
            "Only `move` and `cantmove` take directions before it.",
        )
        return None
    if rest:
        report.error(
            "sound-syntax",
            rest[0],
            f"Nothing may follow the seed, so this sound is ignored. Remove {quote(rest[0])}.",
        )
        return None
    return seed.text
