"""The file and its game in the shape that the workbench shows them."""

from collections import Counter
from functools import reduce
from operator import or_

from puzzlewright.debugger.why_not import rule_lines
from puzzlewright.engine.legend import Legend
from puzzlewright.language.definition import Definition
from puzzlewright.language.diagnostics import Severity
from puzzlewright.language.rules import members
from puzzlewright.web.channel import Fields
from puzzlewright.web.edition import Edition, object_names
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
        "renamed": file.lineage.renamed,
        **_palette(edition.definition),
        "rules": [
            {"line": line, "text": rule_text(edition, line)} for line in rule_lines(edition.definition)
        ],
    }


def _palette(definition: Definition) -> Fields:
    floor = Legend(definition).background_layer
    placed = reduce(or_, definition.glyphs.values(), definition.background)
    # The first brush is the commonest thing in the first level, which is mostly its wall.
    things = Counter(thing for cell in definition.levels[0].cells for thing in members(cell & ~floor))
    return {
        "objects": [
            {"name": thing.name, "layer": thing.layer, "has_glyph": bool(placed >> number & 1)}
            for number, thing in enumerate(definition.objects)
        ],
        "placed": [object_names(definition, cell) for cell in dict.fromkeys(definition.glyphs.values())],
        "background": object_names(definition, definition.background),
        "background_layer": definition.layers.index(floor) if floor else None,
        "default_brush": [definition.objects[max(things, key=things.__getitem__, default=0)].name],
    }
