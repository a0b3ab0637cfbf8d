"""Warnings that take the whole compiled game to find. Each states something that is certain."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import reduce
from itertools import chain, islice
from operator import and_, or_

from puzzlewright.analysis.facts import Facts
from puzzlewright.analysis.reach import Reach, Start
from puzzlewright.language.definition import Definition
from puzzlewright.language.diagnostics import Diagnostic, Severity
from puzzlewright.language.labels import mistyped_labels
from puzzlewright.language.report import MOST_OF_A_SEVERITY, diagnostic, in_source_order, quote
from puzzlewright.language.rules import Movement, ObjectSet, Variant, members
from puzzlewright.language.syntax import Token

_CODE = re.compile(r"[^\s(](?:[^(]*[^\s(])?")

_Findings = Iterator[tuple[str, int, str]]
"""Codes, lines and messages."""


def check_game(game: Definition) -> tuple[Diagnostic, ...]:
    """The compiler's findings together with those of the analysis, in source order."""
    if game.translated_from is not None:
        return game.diagnostics
    lines = game.source.split("\n")

    def warning(code: str, line: int, message: str) -> Diagnostic:
        text = _CODE.search(lines[line - 1])
        at = Token(text[0], line, text.start() + 1) if text else Token("", line, 1)
        return diagnostic(Severity.WARNING, code, at, message)

    found = [warning(*finding) for finding in islice(_analyse(game), MOST_OF_A_SEVERITY)]
    for at, message in islice(mistyped_labels(game.source), MOST_OF_A_SEVERITY - len(found)):
        found.append(diagnostic(Severity.WARNING, "mistyped-label", at, message))
    return in_source_order([*game.diagnostics, *found])


def _analyse(game: Definition) -> _Findings:
    if not game.levels:
        return
    levels_by_start: dict[Start, list[int]] = defaultdict(list)
    for index, level in enumerate(game.levels):
        levels_by_start[Start(reduce(or_, set(level.cells)), level.width, level.height)].append(index)
    facts = Facts(game)
    reach = facts.reach(list(levels_by_start))
    live_lines = {
        variant.line
        for variant, step in zip(facts.variants, facts.steps, strict=True)
        if reach.could_fire(step)
    }
    rules: dict[int, list[Variant]] = defaultdict(list)
    for variant in facts.variants:
        rules[variant.line].append(variant)
    absent = ~reach.facts & (1 << len(game.objects)) - 1

    yield from _levels_without_player(game, reach, list(levels_by_start.values()))
    yield from _lost_wins([variant for variant in facts.variants if variant.line in live_lines])
    if game.prelude.noaction:
        yield from _waiting_for_action(game, {line: rules[line] for line in live_lines})
    for line, variants in rules.items():
        if line not in live_lines:
            yield (
                "dead-rule",
                line,
                f"This rule can fire in no level: {_why_dead(game, variants, absent)}, or remove the rule.",
            )
    for item in (game.objects[number] for number in members(absent)):
        yield (
            "unused-object",
            item.line,
            f"{quote(item.name)} can never appear: no level holds it, and no rule that can fire makes it. "
            "Use it, or remove it.",
        )


def _levels_without_player(game: Definition, reach: Reach, levels_by_start: list[list[int]]) -> _Findings:
    if not game.player.objects:
        return  # The compiler has said so.
    if any(button.is_used for button in game.mouse):
        return
    levels, with_player = game.levels, reach.could_hold(game.player)
    for bit, indexes in enumerate(levels_by_start):
        if not with_player >> bit & 1:
            for index in indexes:
                yield (
                    "level-without-player",
                    levels[index].line,
                    f"Level {index + 1} has no player, and no rule can make one there. Draw one.",
                )


def _waiting_for_action(game: Definition, rules: dict[int, list[Variant]]) -> _Findings:
    """With no action key, only a rule can give `action`, and the first to do so cannot ask for it."""
    actions = sum(Movement.ACTION.on(layer) for layer in range(len(game.layers)))
    waiting = set(rules)
    for variant in chain.from_iterable(rules.values()):
        cells = [cell for bracket in variant.brackets for run in bracket for cell in run]
        if not any(cell.pattern.moving & actions for cell in cells):
            if any(cell.write and cell.write.move & actions for cell in cells):
                return
            waiting.discard(variant.line)
    message = "No player can fire this rule: it needs `action`, and `noaction` takes that key away."
    yield from (("action-under-noaction", line, f"{message} Remove one of the two.") for line in waiting)


def _why_dead(game: Definition, variants: list[Variant], absent: ObjectSet) -> str:
    def required(variant: Variant) -> ObjectSet:
        return reduce(
            or_, (cell.pattern.present for bracket in variant.brackets for run in bracket for cell in run)
        )

    if missing := reduce(and_, map(required, variants)) & absent:
        return f"it needs {quote(game.objects[next(members(missing))].name)}, which never appears. Place one"
    return "none can have all the objects, movements and room that it asks for. Check its left side"


def _lost_wins(variants: list[Variant]) -> _Findings:
    """The official player tests for a win only while no message is showing, and forgets the command."""

    def trigger(variant: Variant) -> object:
        patterns = tuple(
            tuple(tuple(cell.pattern for cell in run) for run in bracket) for bracket in variant.brackets
        )
        return variant.direction, patterns

    messages = {trigger(variant): variant.line for variant in variants if "message" in variant.commands}
    advice = "Show the message from LEVELS instead, or win by a win condition."
    found: dict[int, str] = {}
    for variant in variants:
        if "win" not in variant.commands:
            continue
        if "message" in variant.commands:
            found[variant.line] = f"The official player loses a `win` in the same turn as a message. {advice}"
        elif other := messages.get(trigger(variant)):
            found[variant.line] = (
                f"The rule on line {other} matches the same cells and shows a message. In a turn where "
                f"both fire, the official player loses this `win`. {advice}"
            )
    yield from (("win-lost-to-message", *finding) for finding in found.items())
