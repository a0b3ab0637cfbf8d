"""The value that tells each stage of the compiler which language it reads."""

import re
from dataclasses import dataclass
from functools import cached_property

from puzzlewright.language import vocabulary as words
from puzzlewright.language.definition import Dialect

NEXT_NAME = r"[\w$]+(?::[\w$<>^]+)*"

_SOUND_EFFECT = re.compile(r"sfx[0-9]+")


@dataclass(frozen=True)
class Grammar:
    dialect: Dialect = Dialect.OFFICIAL
    slash_comments: bool = False
    settings: frozenset[str] = frozenset()
    """Those of `GRAMMAR_SETTINGS` that the prelude has."""
    mirrors: bool = True
    """Up and left rules are turned into down and right ones, as they are but under `debug_switch noul`."""

    @cached_property
    def is_next(self) -> bool:
        return self.dialect is Dialect.NEXT

    @cached_property
    def case_sensitive(self) -> bool:
        return "case_sensitive" in self.settings

    @cached_property
    def name(self) -> re.Pattern[str]:
        """What can name an object outside a rule. In Next, any one character can."""
        return re.compile(rf"{NEXT_NAME}|[^ ]" if self.is_next else r"\w+")

    @cached_property
    def name_or_junk(self) -> re.Pattern[str]:
        return re.compile(rf"{self.name.pattern}|[^ ].*")

    @cached_property
    def sections(self) -> tuple[str, ...]:
        return words.SECTIONS + (words.NEXT_SECTIONS if self.is_next else ())

    @cached_property
    def clicks(self) -> tuple[str, ...]:
        return words.CLICKS if "mouse_clicks" in self.settings else ()

    @cached_property
    def modifiers(self) -> frozenset[str]:
        return words.MODIFIERS.union(self.clicks)

    @cached_property
    def prefixes(self) -> frozenset[str]:
        return words.PREFIXES.union(words.NEXT_PREFIXES if self.is_next else ())

    @cached_property
    def text_commands(self) -> frozenset[str]:
        """The commands that take the rest of their line."""
        return frozenset({"message", *(words.NEXT_TEXT_COMMANDS if self.is_next else ())})

    @cached_property
    def commands(self) -> frozenset[str]:
        return words.COMMANDS.union(self.text_commands, words.NEXT_COMMANDS if self.is_next else ())

    @cached_property
    def rule_words(self) -> frozenset[str]:
        return self.modifiers.union(self.prefixes, self.commands, words.LOOP_MARKERS, words.SECTIONS)

    def is_sound_effect(self, word: str) -> bool:
        return bool(_SOUND_EFFECT.fullmatch(word)) if self.is_next else word in words.SOUND_EFFECTS

    def is_command(self, word: str) -> bool:
        word = word.lower()
        return word in self.commands or self.is_sound_effect(word)


GRAMMAR_SETTINGS = frozenset({"case_sensitive", "mouse_clicks", "nokeyboard", "runtime_metadata_twiddling"})
"""The settings that change how the rest of a game is read."""
