"""The stages of the compiler, in order. None imports NumPy or llvmlite.

Each hands immutable data to the next, and adds its findings to one `Reporter`:

    source    clean text, from a file's bytes
    dialects  the `Grammar`, which tells the other stages which language they read
    lexer     lines by section, with comments blanked out so that columns stay true
    parse     the tree of `syntax.py`, in which every token has a line and a column
    tagging   in Next, the same tree with its tags, mappings and prefixes written out
    resolve   the meaning of each name; layers, levels, sounds and settings
    lower     the groups of variants of `rules.py`, as bit masks
"""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

from puzzlewright.language.colors import Palette, draw_sprite
from puzzlewright.language.definition import Definition, Level, Object, Prelude, WinCondition
from puzzlewright.language.dialects import read_sections
from puzzlewright.language.grammar import Grammar
from puzzlewright.language.labels import read_labels
from puzzlewright.language.lexer import Sections
from puzzlewright.language.lower import lower_rules
from puzzlewright.language.parse import parse
from puzzlewright.language.report import Reporter
from puzzlewright.language.resolve.commands import resolve_arguments, resolve_recolorings
from puzzlewright.language.resolve.layers import Layout, resolve_layers
from puzzlewright.language.resolve.legend import resolve_legend
from puzzlewright.language.resolve.levels import resolve_screens
from puzzlewright.language.resolve.names import Names
from puzzlewright.language.resolve.prelude import resolve_mouse, resolve_prelude
from puzzlewright.language.resolve.sounds import resolve_animations, resolve_sounds
from puzzlewright.language.resolve.sprites import SpriteMaker
from puzzlewright.language.resolve.support import check_support
from puzzlewright.language.sokoban import translate
from puzzlewright.language.source import clean_source
from puzzlewright.language.syntax import ConditionSyntax, GameSyntax
from puzzlewright.language.tagging import write_out_tags


class Reading(NamedTuple):
    """A game's syntax and the meaning of its names, whether or not it can run."""

    source: str
    grammar: Grammar
    sections: Sections
    written: GameSyntax
    syntax: GameSyntax
    """`written`, with its tags written out."""
    prelude: Prelude
    palette: Palette
    layout: Layout
    names: Names
    objects: tuple[Object, ...]
    """Those that are in a layer, by id."""
    report: Reporter


def compile_game(text: str) -> Definition:
    """Compiles a game or a Sokoban collection, recovering from errors wherever the official compiler does.

    Raises `CompileError`, and nothing else, if the game cannot run.
    """
    with collector_paused():
        text = clean_source(text)
        if sokoban := translate(text):
            game, titles = define(read_game(sokoban.source)), iter(sokoban.titles)
            screens = tuple(
                screen._replace(title=next(titles)) if isinstance(screen, Level) else screen
                for screen in game.screens
            )
            return replace(game, screens=screens, diagnostics=sokoban.diagnostics, translated_from=text)
        return define(read_game(text))


@contextmanager
def collector_paused() -> Iterator[None]:
    """The stages make millions of tuples and no garbage cycles; scanning them would double the time."""
    was_enabled = gc.isenabled()
    if was_enabled:  # Otherwise another thread may have paused it, and be about to resume it.
        gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def read_game(source: str) -> Reading:
    """The first half of compiling clean PuzzleScript text. It is quick, and goes on after any error.

    Raises `CompileError` only past a limit, such as that on the number of errors.
    """
    lines, grammar, report = read_sections(source)
    game = written = parse(lines, grammar, report)
    if game.tags:
        check_support(game, report)
        game = write_out_tags(game, game.tags, grammar, report)

    prelude, palette = resolve_prelude(game.settings, grammar, report)
    legend = resolve_legend(game, grammar, report)
    layout = resolve_layers(game, legend, grammar, report)
    names = Names(legend, layout, grammar, report)
    if grammar.is_next:
        sprites = SpriteMaker(game.objects, prelude.sprite_size, palette, report)
        prelude = replace(prelude, sprite_size=sprites.cell)
        objects = tuple(sprites.make(name, slot.layer) for name, slot in layout.slots.items())
    else:
        objects = _objects(game, layout, palette, prelude.text_color, report)
    return Reading(source, grammar, lines, written, game, prelude, palette, layout, names, objects, report)


def define(reading: Reading) -> Definition:
    """The second half, to be run once for a reading. Raises `CompileError` if the game cannot run."""
    source, grammar, _, _, game, prelude, _, layout, names, objects, report = reading
    event_sounds, object_sounds = resolve_sounds(game.sounds, names, report)
    screens, sections = resolve_screens(game.screens, names, report)
    arguments = resolve_arguments(game, prelude, sections, grammar, report)

    rules, late_rules = lower_rules(game, names, event_sounds, arguments, report)
    return Definition(
        source=source,
        prelude=prelude,
        objects=objects,
        layers=layout.layers,
        player=names.player,
        background=names.background,
        glyphs=names.glyphs,
        names={name: symbol.objects for name, symbol in names.symbols.items()},
        rules=rules,
        late_rules=late_rules,
        win_conditions=tuple(_win_condition(condition, names) for condition in game.conditions),
        event_sounds=event_sounds,
        object_sounds=object_sounds,
        screens=screens,
        labels=read_labels(source, game.rules),
        legend_end=game.legend_end,
        dialect=grammar.dialect,
        sections=sections,
        layer_groups=layout.groups,
        mouse=resolve_mouse(game.settings, names, report),
        animations=resolve_animations(game.sounds, names),
        recolorings=resolve_recolorings(game, arguments, objects, grammar),
        diagnostics=report.conclude(),
    )


def _objects(
    game: GameSyntax, layout: Layout, palette: Palette, text_color: str, report: Reporter
) -> tuple[Object, ...]:
    drawn = {
        item.name.text: (item.name.line, draw_sprite(item, palette, text_color, report))
        for item in game.objects
    }
    return tuple(Object(name, slot.layer, *drawn[name]) for name, slot in layout.slots.items())


def _win_condition(condition: ConditionSyntax, names: Names) -> WinCondition:
    quantifier, subject, on = condition
    return WinCondition(
        quantifier.text.lower() if quantifier.text.lower() in ("all", "no") else "some",
        names.selector(subject.text),
        None if on is None else names.selector(on.text),
        quantifier.line,
    )
