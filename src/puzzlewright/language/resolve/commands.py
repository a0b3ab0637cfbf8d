"""The text after a command of PuzzleScript Next gets its meaning."""

from puzzlewright.language.definition import Object, Prelude, Recoloring, Section
from puzzlewright.language.grammar import Grammar
from puzzlewright.language.report import Reporter, quote
from puzzlewright.language.resolve.levels import find_section, section_starts
from puzzlewright.language.resolve.prelude import resolve_prelude
from puzzlewright.language.resolve.sprites import SpriteMaker
from puzzlewright.language.rules import Argument, Twiddle
from puzzlewright.language.syntax import GameSyntax, Setting, Token
from puzzlewright.language.vocabulary import TWIDDLES


def resolve_arguments(
    game: GameSyntax, prelude: Prelude, sections: tuple[Section, ...], grammar: Grammar, report: Reporter
) -> dict[int, Argument]:
    """By line. Only a rule's last command can have one."""
    subroutines = {name.text: number for number, name in reversed(list(enumerate(game.subroutines)))}
    starts = section_starts(sections)
    arguments: dict[int, Argument] = {}
    for rule in game.rules:
        if rule.text is None or rule.at.line in arguments:
            continue
        command = rule.commands[-1]
        text = command._replace(text=rule.text.strip())
        if command.text == "goto":
            arguments[command.line] = find_section(text, starts, report)
        elif command.text == "gosub":
            if text.text.lower() not in subroutines:
                advice = report.suggest(text.text.lower(), subroutines, "Start one with `subroutine NAME`.")
                report.fatal("undefined-name", command, f"There is no subroutine {quote(text)}. {advice}")
            arguments[command.line] = subroutines.get(text.text.lower())
        elif command.text == "status":
            arguments[command.line] = text.text
        elif command.text in TWIDDLES:
            arguments[command.line] = _twiddle(Setting(command, text), game, prelude, grammar, report)
    return arguments


def _twiddle(
    setting: Setting, game: GameSyntax, prelude: Prelude, grammar: Grammar, report: Reporter
) -> Twiddle | None:
    key, value = setting.key.text, setting.value.text
    if "runtime_metadata_twiddling" not in grammar.settings:
        message = f"A rule can change {quote(key)} only under `runtime_metadata_twiddling`."
        report.fatal("no-twiddling", setting.key, f"{message} Add that line to the prelude.")
    if value == "default" and all(each.key.text != key for each in game.settings):
        return None
    if key == "color_palette" and value != "default":
        written = _without_comment(setting.value)
        resolve_prelude(() if value == "wipe" else (Setting(setting.key, written),), grammar, report)
        return Twiddle(key, written.text.lower())
    if value != "default":
        palette = (each for each in game.settings if each.key.text == "color_palette")
        changed = () if value == "wipe" else (Setting(setting.key, _without_comment(setting.value)),)
        prelude, _ = resolve_prelude((*palette, *changed), grammar, report)
    return Twiddle(key, getattr(prelude, key))


def resolve_recolorings(
    game: GameSyntax, arguments: dict[int, Argument], objects: tuple[Object, ...], grammar: Grammar
) -> dict[str, Recoloring]:
    """For each palette that a rule names. All that is wrong with them has been reported."""
    twiddles = ((line, each) for line, each in arguments.items() if isinstance(each, Twiddle))
    lines = {str(value): line for line, (key, value) in twiddles if key == "color_palette" and value}
    others = tuple(each for each in game.settings if each.key.text != "color_palette")
    recolorings, sprites, unheard = {}, None, Reporter(grammar.dialect)
    for text, line in lines.items():
        named = () if text == "wipe" else (Setting(Token("color_palette", line, 1), Token(text, line, 1)),)
        prelude, palette = resolve_prelude(others + named, grammar, unheard)
        sprites = sprites or SpriteMaker(game.objects, prelude.sprite_size, palette, unheard)
        recolored = tuple(sprites.make(thing.name, thing.layer, palette) for thing in objects)
        recolorings[text] = Recoloring(recolored, prelude.background_color, prelude.text_color)
    return recolorings


def _without_comment(value: Token) -> Token:
    return value._replace(text=value.text.partition("(")[0].partition("//")[0].strip())
