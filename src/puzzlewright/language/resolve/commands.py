"""The text after a command of PuzzleScript Next gets its meaning."""

from puzzlewright.language.definition import Prelude, Section
from puzzlewright.language.grammar import Grammar
from puzzlewright.language.report import Reporter, quote
from puzzlewright.language.resolve.levels import find_section, section_starts
from puzzlewright.language.resolve.prelude import resolve_prelude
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
    if key == "color_palette" or (value == "default" and all(each.key.text != key for each in game.settings)):
        return None
    if value != "default":
        palette = (each for each in game.settings if each.key.text == "color_palette")
        written = () if value == "wipe" else (Setting(setting.key, _without_comment(setting.value)),)
        prelude, _ = resolve_prelude((*palette, *written), grammar, report)
    return Twiddle(key, getattr(prelude, key))


def _without_comment(value: Token) -> Token:
    return value._replace(text=value.text.partition("(")[0].partition("//")[0].strip())
