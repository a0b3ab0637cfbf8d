"""The features of PuzzleScript Next that are refused, and those that are drawn plainly."""

from collections.abc import Iterator

from puzzlewright.language.report import Reporter, quote
from puzzlewright.language.syntax import GameSyntax, LevelCommand, Token

_REFUSED_SETTINGS = ("allow_undo_level",)
_REFUSED_COMMANDS = ("undo", "link")
_DECORATIONS = {"tween_length": "tweens", "custom_font": "a custom font", "load_images": "images by address"}


def check_support(game: GameSyntax, report: Reporter) -> None:
    refused = [
        *(key for key, _ in game.settings if key.text in _REFUSED_SETTINGS),
        *(command for rule in game.rules for command in rule.commands if command.text in _REFUSED_COMMANDS),
        *(
            each.keyword
            for each in game.screens
            if isinstance(each, LevelCommand) and each.keyword.text == "link"
        ),
    ]
    for at in {at.text: at for at in reversed(refused)}.values():
        message = f"{quote(at)} is a feature of PuzzleScript Next that is not supported."
        report.fatal("unsupported", at, f"{message} Rewrite the game without it.")
    if plain := sorted(_decorations(game), key=lambda found: found[0].line):
        features = ", ".join(dict.fromkeys(feature for _, feature in plain))
        report.warning(
            "drawn-plainly", plain[0][0], f"The game plays exactly, but is drawn more plainly: {features}."
        )


def _decorations(game: GameSyntax) -> Iterator[tuple[Token, str]]:
    yield from ((key, _DECORATIONS[key.text]) for key, _ in game.settings if key.text in _DECORATIONS)
    yield from (
        (sound.subject, "`afx:` animations") for sound in game.sounds if sound.seed.startswith("afx:")
    )
    for item in game.objects:
        yield from (
            (each.keyword, "canvas sprites") for each in item.modifiers if each.keyword.text == "canvas"
        )
    for rule in game.rules:
        yield from ((each, "changes of palette") for each in rule.commands if each.text == "color_palette")
