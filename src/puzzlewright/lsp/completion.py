"""The words that may come next, going by the text before the cursor alone."""

import re
from collections.abc import Iterable, Iterator
from itertools import takewhile

from lsprotocol import types
from lsprotocol.types import CompletionItemKind as Icon

from puzzlewright.language import CompileError, vocabulary
from puzzlewright.language.colors import COLOR_NAMES, palette_names
from puzzlewright.language.compiler import Reading
from puzzlewright.language.lexer import PRELUDE, Line, lex
from puzzlewright.language.parse.rules import rule_tokens
from puzzlewright.language.report import Reporter
from puzzlewright.language.syntax import NameKind
from puzzlewright.lsp.document import Document
from puzzlewright.lsp.glossary import explain
from puzzlewright.lsp.words import WordKind

_TYPED = re.compile(r"[\w$:#]*")
_CURSOR = "§"
"""Stands for the word being typed, so that the lexer tells its section, and whether it is in a comment."""
_ICONS = {NameKind.OBJECT: Icon.Class, NameKind.PROPERTY: Icon.Enum, NameKind.AGGREGATE: Icon.Struct}
_MOST_SHOWN = 6

_Items = Iterator[types.CompletionItem]


def complete(document: Document, reading: Reading, position: types.Position) -> list[types.CompletionItem]:
    number, index = document.place(position)
    before = document.lines[number - 1][:index]
    typed = _TYPED.match(before[::-1])[0][::-1]  # type: ignore[index]
    head = before.removesuffix(typed)
    text = "\n".join([*document.lines[: number - 1], head + _CURSOR])
    try:
        sections = lex(text, reading.grammar, Reporter())
    except CompileError:
        return []
    for section, lines in sections.items():
        if lines and lines[-1].number == number and lines[-1].code.endswith(_CURSOR):
            line = lines[-1]._replace(code=lines[-1].code[:-1], text=lines[-1].text[:-1])
            items = {item.label: item for item in _Completer(document, reading, section, line).items()}
            whole = types.Range(document.position(number, len(head)), document.position(number, index))
            for rank, item in enumerate(items.values()):
                item.sort_text = f"{rank:05}"
                if not typed.replace("_", "a").isalnum() and typed:  # The editor would start a new word.
                    item.text_edit = types.TextEdit(whole, item.label)
            return list(items.values())
    return []


class _Completer:
    def __init__(self, document: Document, reading: Reading, section: str, line: Line) -> None:
        self._document, self._reading, self._section, self._line = document, reading, section, line
        self._grammar = reading.grammar
        self._words = line.code.lower().split()

    def items(self) -> _Items:
        """The likeliest first."""
        offer = {
            PRELUDE: self._prelude,
            "objects": self._objects,
            "legend": self._legend,
            "sounds": self._sounds,
            "collisionlayers": self._layers,
            "rules": self._rules,
            "winconditions": self._conditions,
            "levels": self._levels,
        }
        yield from offer.get(self._section, self._tags)()
        if not self._words and self._section != "levels":
            present = {name for at, name in self._document.words.headers.items() if at != self._line.number}
            missing = [name.upper() for name in self._grammar.sections if name not in present]
            yield from self._keywords(missing, WordKind.HEADER)

    def _prelude(self) -> _Items:
        key = self._words[0] if self._words else None
        if key is None:
            keys: tuple[str, ...] = vocabulary.VALUED_KEYS + vocabulary.FLAGS
            keys += vocabulary.NEXT_VALUED_KEYS + vocabulary.NEXT_FLAGS if self._grammar.is_next else ()
            present = {key.text for key, _ in self._reading.written.settings if key.line != self._line.number}
            yield from self._keywords(
                (key for key in keys if key not in {*present, "youtube"}), WordKind.SETTING
            )
        elif key == "color_palette" and len(self._words) == 1:
            yield from self._keywords(palette_names())
        elif key.endswith("_color") or (key == "color_palette" and self._grammar.is_next):
            yield from self._colors()
        elif key in vocabulary.MOUSE_OBJECTS:
            yield from self._names(NameKind.OBJECT)
        else:
            values = {"message_text_align": ("left", "center", "right"), "tween_easing": vocabulary.EASINGS}
            yield from self._keywords(values.get(key, ()))

    def _objects(self) -> _Items:
        number, statements = self._line.number, self._line.code.count(";")
        above = [line for line in self._reading.sections["objects"] if line.number < number][-1:]
        name_lines = {item.name.line for item in self._reading.written.objects}
        follows_name = any(line.number in name_lines and ";" not in line.code for line in above)
        if self._grammar.slash_comments and statements:
            follows_name = statements == 1 and number in name_lines
        elif above and not self._grammar.is_next:
            follows_name = above[0].number in name_lines
        if follows_name:
            yield from self._colors()
        elif self._grammar.is_next:
            yield from self._keywords(f"{word}:" for word in vocabulary.SPRITE_MODIFIERS)
            copies = (self._document.spelling(item.name.text) for item in self._reading.written.objects)
            yield from (types.CompletionItem(f"copy:{name}", kind=Icon.Class) for name in copies)

    def _legend(self) -> _Items:
        _, is_past_name, rest = self._line.code.lower().partition("=")
        words = rest.split()
        if len(words) % 2:
            yield from self._keywords(words[1:2] or ("and", "or"))
        elif is_past_name:
            unfit = {"and": NameKind.PROPERTY, "or": NameKind.AGGREGATE}.get(words[1] if words else "")
            yield from self._names(*(kind for kind in _ICONS if kind is not unfit), above=self._line.number)

    def _sounds(self) -> _Items:
        words = self._words
        if not words:
            yield from self._keywords(sorted(vocabulary.SOUND_EVENTS), WordKind.SOUND)
            yield from self._names()
        elif len(words) == 1 and words[0] not in vocabulary.SOUND_EVENTS:
            yield from self._keywords(vocabulary.SOUND_VERBS + self._grammar.clicks)
        elif words[1:2] in (["move"], ["cantmove"]) and words[-1].isalpha():
            yield from self._keywords(vocabulary.DIRECTION_WORDS)

    def _layers(self) -> _Items:
        placed = self._reading.layout.slots
        items = self._names(NameKind.OBJECT, NameKind.PROPERTY)
        symbols = self._reading.names.symbols

        def is_placed(item: types.CompletionItem) -> bool:
            symbol = symbols.get(item.label) or symbols.get(item.label.lower())
            return symbol is None or all(member in placed for member in symbol.members)

        yield from sorted(items, key=is_placed)

    def _rules(self) -> _Items:
        grammar = self._grammar
        tokens = [token.text for token in rule_tokens(self._line, grammar)]
        brackets = [token for token in tokens if token in ("[", "]")]
        tail = list(takewhile(lambda token: token not in ("[", "]", "->"), reversed(tokens)))
        is_right = "->" in tokens
        if is_right and grammar.text_commands.intersection(tokens).difference(self._reading.names.symbols):
            yield from self._targets(tokens[-1])
        elif not brackets:
            yield from self._keywords(sorted(grammar.prefixes.difference(tokens)))
            yield from self._tags()
            if not tokens:
                yield from self._keywords(vocabulary.LOOP_MARKERS + ("subroutine",) * grammar.is_next)
        elif brackets[-1] == "[":
            yield from self._names()
            if not (tail and tail[0] in grammar.modifiers):
                is_late = "late" in tokens[: tokens.index("[")]
                modifiers = {"no"} if is_late else grammar.modifiers - {"random", "randomdir"}
                modifiers |= {"random", *(() if is_late else ("randomdir",))} if is_right else set()
                yield from self._keywords(sorted(modifiers), WordKind.MODIFIER)
        elif is_right:
            commands = grammar.commands.difference(tail, vocabulary.SOUND_EFFECTS)
            if "runtime_metadata_twiddling" not in grammar.settings:
                commands = commands.difference(vocabulary.TWIDDLES)
            yield from self._keywords(sorted(commands), WordKind.COMMAND)
            sounds = filter(grammar.is_sound_effect, self._declared(WordKind.SOUND))
            yield from self._keywords(sounds, WordKind.SOUND)

    def _conditions(self) -> _Items:
        if len(self._words) in (1, 3):
            yield from self._names()
        else:
            yield from self._keywords({0: vocabulary.QUANTIFIERS, 2: ("on",)}.get(len(self._words), ()))

    def _levels(self) -> _Items:
        # On a line that starts with a glyph, a list would only get in the way of drawing.
        text = self._document.lines[self._line.number - 1].strip().lower()
        commands = ("message", "section", "level", "goto", "link") if self._grammar.is_next else ("message",)
        if self._words:
            yield from self._targets(self._words[-1]) if len(self._words) == 1 else ()
        elif len(text) != 1:
            yield from self._keywords((word for word in commands if word.startswith(text)), WordKind.COMMAND)

    def _tags(self) -> _Items:
        tags = self._reading.written.tags
        for name, values in tags.values.items() if tags else ():
            declared = self._document.words.declared.get((WordKind.NAME, name))
            label = self._document.text(declared) if declared else name
            yield types.CompletionItem(label, kind=Icon.TypeParameter, detail=_listed(values, " "))

    def _targets(self, command: str) -> _Items:
        kind = {"goto": WordKind.SECTION, "gosub": WordKind.SUBROUTINE}.get(command.lower())
        for name in self._declared(kind):
            yield types.CompletionItem(name, kind=Icon.Function)

    def _declared(self, kind: WordKind | None) -> list[str]:
        declared = self._document.words.declared
        return sorted(self._document.text(token) for (own, _), token in declared.items() if own is kind)

    def _keywords(self, words: Iterable[str], kind: WordKind = WordKind.KEYWORD) -> _Items:
        for word in words:
            meaning = explain(word.rstrip(":"), kind, self._section)
            text = types.MarkupContent(types.MarkupKind.Markdown, meaning) if meaning else None
            yield types.CompletionItem(word, kind=Icon.Keyword, documentation=text)

    def _colors(self) -> _Items:
        for name in COLOR_NAMES:
            yield types.CompletionItem(name, kind=Icon.Color, detail=self._reading.palette.get(name))

    def _names(self, *kinds: NameKind, above: int | None = None) -> _Items:
        """Those that are words come first, and glyphs such as `#` not at all."""
        game, spelling = self._reading.syntax, self._document.spelling
        declared = [item.name for item in game.objects] + [entry.name for entry in game.legend]
        for name in sorted(declared, key=lambda name: len(name.text) == 1):
            symbol = self._reading.names.symbols.get(name.text)
            is_word = len(name.text) > 1 or name.text.isalpha()
            if (
                symbol
                and is_word
                and symbol.kind in (kinds or _ICONS)
                and name.line < (above or name.line + 1)
            ):
                joiner = " or " if symbol.kind is NameKind.PROPERTY else " and "
                members = tuple(map(spelling, symbol.members[: _MOST_SHOWN + 1]))
                detail = None if symbol.members == (name.text,) else _listed(members, joiner)
                yield types.CompletionItem(spelling(name.text), kind=_ICONS[symbol.kind], detail=detail)


def _listed(words: tuple[str, ...], joiner: str) -> str:
    return joiner.join(words[:_MOST_SHOWN]) + " ..." * (len(words) > _MOST_SHOWN)
