"""`puzzlewright calc`: every solution of a level of Calculator: The Game or Calculator 2."""

import json
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import click

from puzzlewright import calculator
from puzzlewright.calculator import Level, Solution, Solutions
from puzzlewright.errors import InputError

SOLVED, UNSOLVED, UNUSABLE = 0, 1, 2
FITS_PAID_STORE = "[fits paid Store]"


class NegativeLevelCommand(click.Command):
    """Takes a level that starts with a minus sign for the argument, not for a run of short options."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        # The level's reader drops the blank again.
        return super().parse_args(ctx, [f" {arg}" if arg[:1] == "-" and ";" in arg else arg for arg in args])


@dataclass(frozen=True)
class Printer:
    """What the options ask to be shown of each level."""

    only_count: bool
    only_shortest: bool
    no_idle: bool
    limit: int
    as_json: bool

    def show(self, level: Level, heading: str | None) -> int:
        """Solves the level, prints the result, and gives its exit status."""
        found = calculator.solve(level, only_shortest=self.only_shortest, no_idle=self.no_idle)
        if self.as_json:
            self._print_json(found)
        else:
            self._print_text(found, heading)
        return UNSOLVED if found.shortest is None else SOLVED

    def _listed(self, found: Solutions) -> Iterator[Solution]:
        return islice(found, min(self.limit, sys.maxsize) or None)

    def _print_text(self, found: Solutions, heading: str | None) -> None:
        level, indent = found.level, "  " if heading else ""
        if heading:
            print(heading, flush=True)
        if found.shortest is None:
            print(indent + _no_solution(found), flush=True)
            return
        if self.only_count:
            print(indent + _total(found), flush=True)
            return
        is_marked = level.has("sto") and not level.paid_store
        listed = 0
        # Each line goes out before the count is made, which can take far longer.
        for solution in self._listed(found):
            mark = f"  {FITS_PAID_STORE}" if is_marked and solution.fits_paid_store else ""
            print(f"{indent}{solution}{mark}", flush=True)
            listed += 1
        notes = [_total(found)]
        if found.count is not None and found.count > listed:
            notes.append(f"{found.count - listed:,} more not shown; --limit 0 lists all.")
        if is_marked:
            notes.append(f"If holding Store costs a move in your app, use one marked {FITS_PAID_STORE}.")
        elif level.has("sto"):
            notes.append("Each hold of Store counts as a move.")
        click.echo(indent + " ".join(notes), err=True)

    def _print_json(self, found: Solutions) -> None:
        level = found.level
        row: dict[str, object] = {
            "input": str(level),
            "goal": level.goal,
            "count": found.count,
            "shortest": found.shortest,
        }
        if level.has("sto"):
            row["paid_store"] = level.paid_store
        if found.count is None:
            row["searched_moves"] = found.searched_moves
        if found.shortest is None:
            row["moves_needed"] = found.moves_needed
        if self.only_count:
            print(json.dumps(row), flush=True)
            return
        # The list is written as it comes, since with --limit 0 it need not fit in memory.
        write = sys.stdout.write
        write(json.dumps(row).removesuffix("}") + ', "solutions": [')
        fits: list[bool] = []
        for solution in self._listed(found):
            write((", " if fits else "") + json.dumps(solution.tokens))
            fits.append(solution.fits_paid_store)
        print(f'], "fits_paid_store": {json.dumps(fits)}}}' if level.has("sto") else "]}", flush=True)


def _plural(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _total(found: Solutions) -> str:
    shortest = f"the shortest takes {_plural(found.shortest or 0, 'move')}"
    if found.count is None:
        return (
            f"The count is unknown, as the search reached its limit on states after "
            f"{_plural(found.searched_moves, 'move')}; {shortest}."
        )
    return f"{_plural(found.count, 'solution')}; {shortest}."


def _no_solution(found: Solutions) -> str:
    verdict = f"No solution in {_plural(found.searched_moves, 'move')}"
    if found.count is None:
        return f"{verdict}, where the search reached its limit on states. Whether more moves win is unknown."
    if found.moves_needed is None:
        return f"{verdict}."
    return f"{verdict}; it would take {found.moves_needed}."


def _solve_standard_input(report: Printer, paid_store: bool | None) -> int:
    if sys.stdin is None:
        raise click.UsageError("No level given, and standard input is closed.")
    if sys.stdin.isatty():
        end = "Ctrl-Z, then Enter" if sys.platform == "win32" else "Ctrl-D"
        click.echo(f"Type one level a line, as in 0;8;3;;;2;add_2_;add_3_; and end with {end}.", err=True)
    statuses = set()
    lines = click.open_file("-", encoding="utf-8-sig", errors="replace")
    for number, line in enumerate(lines, start=1):
        if not line.strip():
            continue
        try:
            levels = calculator.parse_string(line, paid_store=paid_store)
        except InputError as error:
            click.echo(f"Error: line {number}: {error}", err=True)
            statuses.add(UNUSABLE)
        else:
            statuses.update(report.show(level, heading=str(level)) for level in levels)
    if not statuses:
        raise click.UsageError("No level given, neither as an argument nor on standard input.")
    return max(statuses)


def _show_generated(report: Printer, levels: Iterator[Level], wanted: int) -> int:
    made = 0
    for level in islice(levels, min(wanted, sys.maxsize)):
        report.show(level, heading=calculator.format_string([level]))
        made += 1
    if made < wanted:
        click.echo(
            f"Found {'only ' + _plural(made, 'level') if made else 'no level'} whose few solutions all take "
            "every move and use every button. Try other buttons, or another number of moves.",
            err=True,
        )
    return UNSOLVED if made < wanted else SOLVED


@click.command("calc", cls=NegativeLevelCommand)
@click.argument("level", required=False)
@click.option("--start", metavar="N", help="The number on the display.")
@click.option("--goal", "goals", metavar="N|WORD", multiple=True, help="The goal; repeat it for several.")
@click.option("--moves", metavar="N", help=f"The moves allowed, up to {calculator.MAX_MOVES}.")
@click.option("--buttons", metavar="LABELS", multiple=True, help="The buttons, as the game labels them.")
@click.option("--portal", metavar="IN,OUT", help="The portal's places, counted from the right from 0.")
@click.option("--count", "only_count", is_flag=True, help="Count the solutions without listing them.")
@click.option("--shortest", "only_shortest", is_flag=True, help="Keep only the shortest solutions.")
@click.option(
    "--limit",
    type=click.IntRange(min=0),
    default=1000,
    metavar="N",
    help="List at most N solutions of a level (1000); 0 lists all.",
)
@click.option(
    "--paid-store/--free-store",
    default=None,
    help="Whether holding Store costs a move, as in the current app. By default only in Calculator 2.",
)
@click.option("--no-idle", is_flag=True, help="Drop solutions with a press that changes nothing.")
@click.option(
    "--generate",
    "wanted",
    type=click.IntRange(min=1),
    metavar="N",
    help="Make N levels, with the --buttons, --moves, --start and --portal that you give.",
)
@click.option(
    "--seed", metavar="TEXT", help="With --generate: another seed makes other levels.  [default: 1]"
)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object for each level and goal.")
def command(
    level: str | None,
    start: str | None,
    goals: tuple[str, ...],
    moves: str | None,
    buttons: tuple[str, ...],
    portal: str | None,
    only_count: bool,
    only_shortest: bool,
    limit: int,
    paid_store: bool | None,
    no_idle: bool,
    wanted: int | None,
    seed: str | None,
    as_json: bool,
) -> None:
    """Solve levels of Calculator: The Game and Calculator 2.

    Prints every solution, shortest first, with the display in brackets after each press. Give a level
    as the game shows it, or as start;goal;moves;pin;pot;ops;button;... With neither, levels in that
    format are read from standard input, one a line.

    \b
      puzzlewright calc --start 0 --goal 8 --moves 3 --buttons '+2 +3'
      puzzlewright calc '0;8;3;;;2;add_2_;add_3_;'
      puzzlewright calc --generate 5 --moves 4

    \b
    Labels:  +2 -2 x2 /2 2 x^2 1=>2 [+]2 +/- << Reverse SUM <Shift Shift>
             Mirror Inv10 Store ABC Sort> Sort< CUT2 DELETE INSERT2 ROUND
             DIGIT+2 DIGIT-2 SHIFT REPLACE2 LOCK
    """
    report = Printer(only_count, only_shortest, no_idle, limit, as_json)
    if wanted is not None:
        if level is not None or goals:
            raise click.UsageError("--generate chooses the goals, so it takes no level and no --goal.")
        made = calculator.generate(
            " ".join(buttons) or None, moves, start, portal, seed=seed or "1", paid_store=paid_store
        )
        sys.exit(_show_generated(report, made, wanted))
    if seed is not None:
        raise click.UsageError("--seed is for --generate.")
    form = {"--start": start, "--goal": goals or None, "--moves": moves, "--buttons": buttons or None}
    missing = [option for option, value in form.items() if value is None]
    if len(missing) == len(form) and portal is None:
        if level is None or level == "-":
            sys.exit(_solve_standard_input(report, paid_store))
        levels = calculator.parse_string(level, paid_store=paid_store)
    elif level is not None:
        raise click.UsageError(
            f"Got {level.strip()!r} as well as options that describe a level. "
            "Give the level one way, and put quotes around a value with spaces."
        )
    elif start is None or moves is None or missing:
        raise click.UsageError(f"The level also needs {', '.join(missing)}.")
    else:
        labels = " ".join(buttons)
        levels = calculator.parse_labels(start, goals, moves, labels, portal, paid_store=paid_store)
    sys.exit(max(report.show(each, f"Goal {each.goal}" if len(levels) > 1 else None) for each in levels))
