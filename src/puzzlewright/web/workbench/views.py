"""The file and its game in the shape that the workbench shows them."""

from puzzlewright.engine.why_not import rule_lines
from puzzlewright.language.diagnostics import Severity
from puzzlewright.web.channel import Fields
from puzzlewright.web.edition import Edition
from puzzlewright.web.game_file import GameFile
from puzzlewright.web.workbench.trace import rule_text

MAX_DIAGNOSTICS = 200
MAX_EXCERPT = 200


def file_view(file: GameFile) -> Fields:
    lines = dict(enumerate(file.reading.source.split("\n"), 1))
    # What keeps a save from being played comes first.
    in_order = sorted(
        file.reading.diagnostics,
        key=lambda found: (found not in file.obstacles, found.severity != Severity.ERROR),
    )
    return {
        "name": file.name,
        "is_bundled": file.is_bundled,
        "is_published": file.is_published,
        "is_broken": file.is_broken,
        "has_game": file.edition is not None,
        "diagnostics": [
            {**vars(diagnostic), "excerpt": lines.get(diagnostic.line or 0, "").strip()[:MAX_EXCERPT]}
            for diagnostic in in_order[:MAX_DIAGNOSTICS]
        ],
    }


def edition_view(file: GameFile, edition: Edition) -> Fields:
    levels = zip(file.lineage.ids, edition.layouts, strict=True)
    return {
        "key": file.key,
        "revision": edition.revision,
        "uses_chance": edition.game.uses_chance,
        "levels": [{"id": name, "layout": layout} for name, layout in levels],
        "rules": [
            {"line": line, "text": rule_text(edition, line)} for line in rule_lines(edition.definition)
        ],
    }
