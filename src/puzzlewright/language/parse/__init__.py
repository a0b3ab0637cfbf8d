"""The lines of each section become a syntax tree."""

from puzzlewright.language.lexer import PRELUDE, Line, Sections
from puzzlewright.language.parse.conditions import parse_conditions
from puzzlewright.language.parse.layers import parse_layers
from puzzlewright.language.parse.legend import parse_legend
from puzzlewright.language.parse.levels import parse_levels
from puzzlewright.language.parse.objects import parse_objects
from puzzlewright.language.parse.prelude import parse_prelude
from puzzlewright.language.parse.rules import parse_rules
from puzzlewright.language.parse.sounds import parse_sounds
from puzzlewright.language.report import Reporter
from puzzlewright.language.syntax import GameSyntax


def parse(sections: Sections, report: Reporter) -> GameSyntax:
    def filled(section: str) -> list[Line]:
        return [line for line in sections[section] if not line.is_blank]

    objects, aliases = parse_objects(sections["objects"], report)
    legend = aliases + parse_legend(filled("legend"), report)
    # Names shadow commands, so the later sections cannot be read without them.
    names = frozenset({item.name.text for item in objects} | {entry.name.text for entry in legend})
    rules, loop_markers = parse_rules(filled("rules"), names, report)
    return GameSyntax(
        settings=parse_prelude(filled(PRELUDE), report),
        objects=objects,
        legend=legend,
        sounds=parse_sounds(filled("sounds"), names, report),
        layers=parse_layers(filled("collisionlayers"), report),
        rules=rules,
        loop_markers=loop_markers,
        conditions=parse_conditions(filled("winconditions"), names, report),
        screens=parse_levels(sections["levels"], report),
        legend_end=_legend_end(sections["legend"]),
    )


def _legend_end(lines: list[Line]) -> int | None:
    """The last entry that no comment runs on from, or else the last line that is blank or the header."""
    usable = [line for line in lines if not line.ends_in_comment]
    return max(usable, key=lambda line: (not line.is_blank, line.number)).number if usable else None
