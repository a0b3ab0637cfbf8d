"""The lines of each section become a syntax tree."""

from puzzlewright.language import limits
from puzzlewright.language.grammar import Grammar
from puzzlewright.language.lexer import PRELUDE, Line, Sections
from puzzlewright.language.parse.conditions import parse_conditions
from puzzlewright.language.parse.layers import parse_layers
from puzzlewright.language.parse.legend import parse_legend
from puzzlewright.language.parse.levels import parse_levels
from puzzlewright.language.parse.next_objects import parse_next_objects
from puzzlewright.language.parse.objects import parse_objects
from puzzlewright.language.parse.prelude import parse_prelude
from puzzlewright.language.parse.rules import parse_rules
from puzzlewright.language.parse.scope import Scope
from puzzlewright.language.parse.sounds import parse_sounds
from puzzlewright.language.parse.tags import parse_tags
from puzzlewright.language.report import Reporter
from puzzlewright.language.syntax import GameSyntax


def parse(sections: Sections, grammar: Grammar, report: Reporter) -> GameSyntax:
    def filled(section: str) -> list[Line]:
        return [line for line in sections[section] if not line.is_blank]

    if grammar.is_next:
        tags = parse_tags(filled("tags"), filled("mappings"), report)
        objects, aliases = parse_next_objects(sections["objects"], grammar, report)
    else:
        tags = None
        objects, aliases = parse_objects(sections["objects"], report)
    legend = aliases + parse_legend(filled("legend"), grammar, report)
    limits.NAMES.check(len(legend))
    # Names shadow commands, so the later sections cannot be read without them.
    scope = Scope(objects, legend, tags, grammar)
    rules, loop_markers, subroutines = parse_rules(filled("rules"), scope, report)
    return GameSyntax(
        settings=parse_prelude(filled(PRELUDE), grammar, report),
        tags=tags,
        objects=objects,
        legend=legend,
        sounds=parse_sounds(filled("sounds"), scope, report),
        layers=parse_layers(filled("collisionlayers"), grammar, report),
        rules=rules,
        loop_markers=loop_markers,
        subroutines=subroutines,
        conditions=parse_conditions(filled("winconditions"), scope, report),
        screens=parse_levels(sections["levels"], grammar, report),
        legend_end=_legend_end(sections["legend"]),
    )


def _legend_end(lines: list[Line]) -> int | None:
    """The last entry that no comment runs on from, or else the last line that is blank or the header."""
    usable = [line for line in lines if not line.ends_in_comment]
    return max(usable, key=lambda line: (not line.is_blank, line.number)).number if usable else None
