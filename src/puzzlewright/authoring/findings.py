"""An analysis in words, the same for the terminal and the report."""

from puzzlewright.authoring.analysis import Analysis
from puzzlewright.authoring.parts import Rule
from puzzlewright.authoring.removals import Effect, Removal

REMOVAL_HEADINGS = {
    Effect.SAME: "Not needed",
    Effect.SHORTER: "Shorter without",
    Effect.LONGER: "Longer without",
    Effect.SOLVABLE: "Solvable without",
    Effect.UNSOLVABLE: "Unsolvable without",
    Effect.UNKNOWN: "Left open by a limit",
}
_MOST_IDLE_LINES = 8
"""In a game of many mechanics, a list of those that a level lacks would bury the findings."""


def figures(analysis: Analysis) -> list[tuple[str, str]]:
    """Headings and their findings. A figure that a limit left partial says so."""
    rows = [("Shortest", _shortest(analysis))]
    if analysis.moves:
        rows.append(("Solution", analysis.moves))
    if analysis.complete:
        rows.append(("States", f"{analysis.states:,}"))
    else:
        rows.append(("States", f"at least {analysis.states:,} (partial: {analysis.reason})"))
    if analysis.dead_share is not None:
        rows.append(("Dead ends", f"{analysis.dead_states:,} ({percentage(analysis.dead_share)})"))
    elif not analysis.complete:
        rows.append(("Dead ends", "unknown, as not every state was seen"))
    if analysis.earliest_fatal:
        rows.append(
            ("First fatal mistake", f"on move {len(analysis.earliest_fatal)}: {analysis.earliest_fatal}")
        )
    if analysis.moves is not None:
        rows.append(("Rules used", _listed([], [rule.line for rule in analysis.rules_used]) or "none"))
    return rows


def needs(analysis: Analysis) -> list[tuple[str, str]]:
    """The parts, under a heading for what becomes of the level without one of them."""
    rows = []
    for effect, heading in REMOVAL_HEADINGS.items():
        if removals := [removal for removal in analysis.removals if removal.effect == effect]:
            rows.append((heading, _parts(removals, with_lengths=effect in (Effect.SHORTER, Effect.LONGER))))
    return rows


def percentage(share: float) -> str:
    """Never rounded to all or none, which would read as a proof."""
    if 0.999 < share < 1:
        return "over 99.9%"
    return "under 0.1%" if 0 < share < 0.001 else f"{share:.1%}"


def _shortest(analysis: Analysis) -> str:
    if analysis.shortest is not None:
        count = analysis.shortest_count
        ways = "not counted" if count is None else f"{count:,}"
        unit = "move" if analysis.shortest == 1 else "moves"
        return f"{analysis.shortest} {unit}; solutions of that length: {ways}"
    if analysis.moves is not None:
        return f"at most {len(analysis.moves)} moves (not proved)"
    return "there is no solution" if analysis.complete else "unknown"


def _parts(removals: list[Removal], *, with_lengths: bool) -> str:
    if with_lengths:
        return "; ".join(f"{removal.part} ({len(removal.moves or '')})" for removal in removals)
    idle = sum(removal.is_idle for removal in removals)
    if idle > _MOST_IDLE_LINES:
        others = _parts([removal for removal in removals if not removal.is_idle], with_lengths=False)
        return "; ".join(filter(None, [others, f"{idle} lines that cannot fire in this level"]))
    parts = [removal.part for removal in removals]
    pieces = [str(part) for part in parts if not isinstance(part, Rule)]
    return _listed(pieces, [part.line for part in parts if isinstance(part, Rule)])


def _listed(pieces: list[str], lines: list[int]) -> str:
    rules = [f"line{'s' if len(lines) > 1 else ''} {', '.join(map(str, lines))}"] if lines else []
    return "; ".join([*pieces, *rules])
