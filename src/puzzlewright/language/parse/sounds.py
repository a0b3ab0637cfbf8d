"""SOUNDS: a seed for an event, or for what happens to an object."""

import re

from puzzlewright.language.grammar import Grammar
from puzzlewright.language.lexer import Line
from puzzlewright.language.parse.scope import Scope
from puzzlewright.language.report import Reporter, quote
from puzzlewright.language.syntax import SoundSyntax, Token
from puzzlewright.language.vocabulary import DIRECTION_WORDS, SOUND_EVENTS, SOUND_VERBS

_WORD_OR_JUNK = re.compile(r"\w+|[^ ]+")
_RUN = re.compile(r"[^ ]+")
_SEED = re.compile(r"[0-9]+")
_NEXT_SEED = re.compile(r"[0-9]+(?::[0-9.]+$|(?=:|$))|afx:.*")
"""A volume may follow the digits."""
_FORMS = "Write a sound as `sfx0 123` or `crate move 123`."


def parse_sounds(lines: list[Line], names: Scope, report: Reporter) -> tuple[SoundSyntax, ...]:
    """One for each seed."""
    pattern = _RUN if names.grammar.is_next else _WORD_OR_JUNK
    return tuple(sound for line in lines for sound in _parse_line(line.tokens(pattern), names, report))


def _parse_line(words: list[Token], names: Scope, report: Reporter) -> list[SoundSyntax]:
    if not words:
        return []
    grammar = names.grammar
    subject, *rest = words
    event = subject.text.lower()
    is_event = (
        event in SOUND_EVENTS
        or grammar.is_sound_effect(event)
        or (grammar.is_next and event == "pausescreen")
    )
    rest = [word._replace(text=word.text.lower()) for word in rest]
    if not grammar.name.fullmatch(subject.text):
        message = f"This is neither an event nor a name, so the line is ignored. {_FORMS}"
        report.warning("sound-syntax", subject, message)
    elif not is_event and subject.text not in names:
        advice = report.suggest(subject, (*SOUND_EVENTS, *names), _FORMS)
        report.error("undefined-name", subject, f"{quote(subject)} is neither an event nor a name. {advice}")
    elif not rest:
        report.warning("sound-syntax", subject, f"{quote(subject)} is given no sound. {_FORMS}")
    elif is_event:
        return [
            SoundSyntax(subject._replace(text=event), None, (), seed)
            for seed in _seeds(rest, grammar, report)
        ]
    else:
        return _object_sounds(subject, rest, grammar, report)
    return []


def _object_sounds(
    subject: Token, words: list[Token], grammar: Grammar, report: Reporter
) -> list[SoundSyntax]:
    verb, *rest = words
    if verb.text not in (verbs := SOUND_VERBS + grammar.clicks):
        advice = report.suggest(verb, verbs, f"Use one of {', '.join(verbs)}.")
        report.error("sound-syntax", verb, f"{quote(verb)} is not something that makes a sound. {advice}")
        return []
    directions: dict[str, None] = {}
    count = 0
    while verb.text in ("move", "cantmove") and count < len(rest) and rest[count].text in DIRECTION_WORDS:
        directions |= dict.fromkeys(DIRECTION_WORDS[rest[count].text])
        count += 1
    if count == len(rest):
        report.error("sound-syntax", words[-1], "This sound has no seed. End the line with a number.")
        return []
    return [
        SoundSyntax(subject, verb.text, tuple(directions), seed)
        for seed in _seeds(rest[count:], grammar, report)
    ]


def _seeds(words: list[Token], grammar: Grammar, report: Reporter) -> list[str]:
    seeds = []
    for word in words if grammar.is_next else words[:1]:
        found = _NEXT_SEED.match(word.text) if grammar.is_next else _SEED.fullmatch(word.text)
        if not found:
            report.error(
                "sound-syntax",
                word,
                f"Expected a seed, which is a number, not {quote(word)}. "
                "Only `move` and `cantmove` take directions before it.",
            )
            return []
        seeds.append(found[0])
    if extra := words[len(seeds) :]:
        message = f"Nothing may follow the seed, so this sound is ignored. Remove {quote(extra[0])}."
        report.error("sound-syntax", extra[0], message)
        return []
    return seeds
