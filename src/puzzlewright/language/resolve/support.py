"""The features of PuzzleScript Next that are drawn plainly."""

from collections.abc import Iterator

from puzzlewright.language.report import Reporter
from puzzlewright.language.resolve.prelude import EMBEDDED_FONT
from puzzlewright.language.syntax import GameSyntax, Token


def check_support(game: GameSyntax, report: Reporter) -> None:
    if plain := sorted(_decorations(game), key=lambda found: found[0].line):
        features = ", ".join(dict.fromkeys(feature for _, feature in plain))
        report.warning(
            "drawn-plainly", plain[0][0], f"The game plays exactly, but is drawn more plainly: {features}."
        )


def _decorations(game: GameSyntax) -> Iterator[tuple[Token, str]]:
    for key, value in game.settings:
        if key.text == "load_images":
            yield key, "images by address"
        elif key.text == "custom_font" and not EMBEDDED_FONT.fullmatch(value.text):
            yield key, "a font by address"
    for item in game.objects:
        yield from (
            (each.keyword, "canvas sprites") for each in item.modifiers if each.keyword.text == "canvas"
        )
