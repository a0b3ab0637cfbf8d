"""Variants are gathered into groups and loops, in a normal and a late phase."""

from bisect import bisect_left
from typing import TypeAlias

from puzzlewright.language.definition import Dialect
from puzzlewright.language.lower.variants import Expansion
from puzzlewright.language.report import Reporter
from puzzlewright.language.rules import Group, Loop, Phase
from puzzlewright.language.syntax import Token

MOST_RIGID_GROUPS = 30

_Lines: TypeAlias = list[Expansion]
"""The source lines of one group."""


def arrange(
    expansions: list[Expansion], markers: tuple[Token, ...], subroutines: tuple[Token, ...], report: Reporter
) -> tuple[Phase, Phase]:
    """The normal phase and the late one."""
    groups: list[_Lines] = []
    for expansion in expansions:
        rule = expansion.rule
        if not (rule.joins_group and groups):
            groups.append([])
        elif rule.is_late != groups[-1][-1].rule.is_late:
            report.warning(
                "mixed-group",
                rule.at,
                "`+` joins a late rule and a normal one, which still run apart. Make both late, or neither.",
            )
        groups[-1].append(expansion)
    loops = _pair_markers(markers, report)
    normal, late = (_phase(groups, is_late, loops, subroutines, report) for is_late in (False, True))
    return normal, late


def _pair_markers(markers: tuple[Token, ...], report: Reporter) -> list[tuple[Token, Token]]:
    """Markers pair up in file order, whatever they say."""
    for opening in markers[::2]:
        if opening.text == "endloop":
            report.error(
                "loop-marker",
                opening,
                "This `endloop` has no loop to end, so it starts one. Add a `startloop` above.",
            )
    for closing in markers[1::2]:
        if closing.text == "startloop":
            report.error(
                "loop-marker",
                closing,
                "Loops do not nest, so this `startloop` ends one. Add an `endloop` above.",
            )
    if len(markers) % 2:
        report.error(
            "loop-marker",
            markers[-1],
            "This marker has no partner, so it is ignored. Add an `endloop` below.",
        )
    return list(zip(markers[::2], markers[1::2], strict=False))


def _phase(
    all_groups: list[_Lines],
    is_late: bool,
    loops: list[tuple[Token, Token]],
    subroutines: tuple[Token, ...],
    report: Reporter,
) -> Phase:
    kept = (
        [line for line in lines if line.holds_place and line.rule.is_late == is_late] for lines in all_groups
    )
    sources = [lines for lines in kept if lines]
    groups = []
    rigid_count = 0
    for lines in sources:
        is_rigid = not is_late and any(line.rule.is_rigid for line in lines)
        rigid_count += is_rigid
        if is_rigid and rigid_count == MOST_RIGID_GROUPS + 1:
            report.error(
                "too-many-rigid-groups",
                lines[0].rule.at,
                f"A game can have {MOST_RIGID_GROUPS} rigid groups. Join some with `+`.",
            )
        variants = tuple(variant for line in lines for variant in line.variants)
        groups.append(Group(variants, lines[0].rule.is_random, rigid_count if is_rigid else 0))
    firsts = (
        bisect_left(sources, name.line, key=lambda lines: lines[0].rule.at.line) for name in subroutines
    )
    return Phase(tuple(groups), _loops(sources, loops, report), tuple(firsts))


def _loops(groups: list[_Lines], pairs: list[tuple[Token, Token]], report: Reporter) -> tuple[Loop, ...]:
    starts = [lines[0].rule.at.line for lines in groups]
    loops = []
    for opening, closing in pairs:
        first, end = bisect_left(starts, opening.line), bisect_left(starts, closing.line)
        for marker, following in ((opening, first), (closing, end)):
            if following and groups[following - 1][-1].rule.at.line > marker.line:
                (report.warning if report.dialect is Dialect.NEXT else report.error)(
                    "loop-inside-group",
                    opening,
                    "This loop starts or ends inside a group of rules. Move the marker out of it.",
                )
        if first < end:
            loops.append(Loop(first, end - 1))
    return tuple(loops)
