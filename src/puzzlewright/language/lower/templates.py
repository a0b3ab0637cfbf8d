"""A rule, turned to one direction, with the choices that are still open numbered.

`right [ moving a | P ] -> [ | moving P ]` has two choices: a movement for `a`, and a member of the
property P. Its template holds their numbers in place of the words:

    [ (0) a | (1) ] -> [ | (0) (1) ]        choices: (up down left right action), (members of P)

The variants are then the product of the choices, with the first varying slowest. So they can be
counted without being made.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import product
from math import prod
from typing import NamedTuple, TypeAlias

from puzzlewright.language.lower.checks import is_ellipsis
from puzzlewright.language.report import Reporter, quote
from puzzlewright.language.resolve.names import Names
from puzzlewright.language.rules import Movement
from puzzlewright.language.syntax import CellSyntax, RuleSyntax, Token
from puzzlewright.language.vocabulary import ABSOLUTE, ELLIPSIS, MOVEMENT_SETS

_UNEXPANDED = ("no", "random")
_MIRRORED = {"up": "down", "left": "right"}

Choices: TypeAlias = list[tuple[str, ...]]


class OpenTerm(NamedTuple):
    """A number stands for the choice with that index."""

    modifier: str | int
    name: str | int
    at: Token


class OpenCell(NamedTuple):
    left: tuple[OpenTerm, ...]
    right: tuple[OpenTerm, ...] | None
    """None in a rule of commands alone."""

    @property
    def choices(self) -> list[int]:
        parts = (part for term in self.left + (self.right or ()) for part in (term.modifier, term.name))
        return sorted({part for part in parts if isinstance(part, int)})


class Template(NamedTuple):
    direction: Movement
    cells: tuple[OpenCell, ...]
    """Those of all brackets, without the ellipses."""
    shape: tuple[tuple[int, ...], ...]
    """For each bracket, the number of cells in each of its runs."""
    choices: tuple[tuple[str, ...], ...]
    paired: int = 0
    """So many of the last choices vary together: each takes its kth value at once."""
    is_mirrored: bool = False

    def combinations(self) -> Iterator[tuple[str, ...]]:
        if not self.paired:
            return product(*self.choices)
        pairs = list(zip(*self.choices[-self.paired :], strict=True))
        return (free + pair for free in product(*self.choices[: -self.paired]) for pair in pairs)

    def combination_count(self, numbers: Iterable[int]) -> int:
        """For some of the choices."""
        first_paired = len(self.choices) - self.paired
        return prod(len(self.choices[number]) for number in {min(number, first_paired) for number in numbers})


def make_template(rule: RuleSyntax, direction: str, names: Names, report: Reporter) -> Template | None:
    """None if the right side asks for what the left does not supply, which is so in every direction."""
    gaps = [[is_ellipsis(cell) for cell in bracket.cells] for bracket in rule.left]
    is_mirrored = names.grammar.mirrors and direction in _MIRRORED and not any(map(any, gaps))
    cells = []
    shape = []
    for index, bracket in enumerate(rule.left):
        runs = [0]
        positions = range(len(bracket.cells))
        for position in reversed(positions) if is_mirrored else positions:
            if gaps[index][position]:
                runs.append(0)
                continue
            left = _open_terms(bracket.cells[position], direction, names)
            right = _open_terms(rule.right[index].cells[position], direction, names) if rule.right else None
            cells.append(OpenCell(left, right))
            runs[-1] += 1
        shape.append(tuple(run for run in runs if run))
    choices: Choices = []
    moved = _choose_movements(cells, MOVEMENT_SETS[direction], choices, report)
    movements = len(choices)
    paired = _pair_properties(moved, names, choices) if moved and names.grammar.is_next else None
    chosen = paired or (moved and _choose_members(moved, names, choices, report))
    if not chosen:
        return None
    scan = _MIRRORED[direction] if is_mirrored else direction
    return Template(
        Movement[scan.upper()],
        tuple(chosen),
        tuple(shape),
        tuple(choices),
        len(choices) - movements if paired else 0,
        is_mirrored,
    )


def _open_terms(cell: CellSyntax, direction: str, names: Names) -> tuple[OpenTerm, ...]:
    """Makes arrows absolute, and leaves only the names of objects and properties."""
    terms = []
    appended = []
    for written, at in cell:
        if at.text == ELLIPSIS:
            break
        modifier = ABSOLUTE[direction].get(written, written)
        members = (at.text,) if at.text in names.properties else names.symbols[at.text].members
        terms.append(OpenTerm(modifier, members[0], at))
        for member in members[1:]:
            appended.append(OpenTerm(modifier, member, at))
    return (*terms, *appended)


def _choose_movements(
    cells: list[OpenCell], sets: dict[str, tuple[str, ...]], choices: Choices, report: Reporter
) -> list[OpenCell] | None:
    """Numbers each word such as `moving` on the left, and ties those on the right to them."""
    if not any(term.modifier in sets for cell in cells for term in cell.left + (cell.right or ())):
        return cells
    in_cell: dict[tuple[int, str | int, str | int], int] = {}
    on_name: dict[tuple[str | int, str | int], list[int]] = defaultdict(list)
    of_word: dict[str | int, list[int]] = defaultdict(list)
    for index in reversed(range(len(cells))):  # The last cell varies slowest.
        for word, name, _ in cells[index].left:
            if isinstance(word, str) and word in sets and (index, word, name) not in in_cell:
                in_cell[index, word, name] = len(choices)
                on_name[word, name].append(len(choices))
                of_word[word].append(len(choices))
                choices.append(sets[word])
    unsupplied = []

    def tie(index: int, term: OpenTerm) -> OpenTerm:
        word, name, _ = term
        if word not in sets:
            return term
        if (index, word, name) in in_cell:
            return term._replace(modifier=in_cell[index, word, name])
        for sources in (on_name[word, name], of_word[word]):
            if len(sources) == 1:
                return term._replace(modifier=sources[0])
        unsupplied.append(term)
        return term

    tied = [
        OpenCell(
            tuple(tie(index, term) for term in left), right and tuple(tie(index, term) for term in right)
        )
        for index, (left, right) in enumerate(cells)
    ]
    for word, _, at in unsupplied:
        report.fatal(
            "ambiguous-movement",
            at,
            f"The left side does not say which way `{word}` means here. Write `{word}` exactly once "
            "on the left, or name one direction.",
        )
    return None if unsupplied else tied


def _pair_properties(cells: list[OpenCell], names: Names, choices: Choices) -> list[OpenCell] | None:
    """In Next, `[ab] -> [xy]` turns a into x and b into y: if both sides have properties, none is on
    both, and all list equally many members. Otherwise this gives None."""
    left = {name: None for cell in cells for name in _properties(cell.left, names)}
    right = {name: None for cell in cells for name in _properties(cell.right, names)}
    lists = {name: names.listed.get(name, ()) for name in left | right}
    if not left or not right or left.keys() & right or len(set(map(len, lists.values()))) > 1:
        return None
    numbers: dict[str | int, int] = {name: number for number, name in enumerate(lists, len(choices))}
    choices += lists.values()
    return [OpenCell(_tied(cell.left, numbers), cell.right and _tied(cell.right, numbers)) for cell in cells]


def _properties(terms: tuple[OpenTerm, ...] | None, names: Names) -> dict[str, Token]:
    return {
        name: at
        for modifier, name, at in terms or ()
        if name in names.properties and modifier not in _UNEXPANDED and isinstance(name, str)
    }


def _tied(terms: tuple[OpenTerm, ...], numbers: dict[str | int, int]) -> tuple[OpenTerm, ...]:
    return tuple(
        term if term.modifier in _UNEXPANDED else term._replace(name=numbers.get(term.name, term.name))
        for term in terms
    )


def _choose_members(
    cells: list[OpenCell], names: Names, choices: Choices, report: Reporter
) -> list[OpenCell] | None:
    """Numbers each property that has to be expanded, and ties those on the right to them."""
    sides = [(_properties(left, names), _properties(right, names)) for left, right in cells]
    if not any(map(any, sides)):
        return cells
    # A property that the right side puts in another cell: it matters which member was matched.
    carried = {name for left, right in sides for name in right if name not in left}
    in_cell: list[dict[str | int, int]] = [{} for _ in cells]
    of_name: dict[str, list[int]] = defaultdict(list)
    for index, (left, _) in enumerate(sides):
        for name in left:
            if name in carried or names.symbols[name].layer is None:
                in_cell[index][name] = len(choices)
                of_name[name].append(len(choices))
                choices.append(names.symbols[name].members)
    for index, (left, right) in enumerate(sides):
        for name, at in right.items():
            if name in left:
                continue
            if len(of_name[name]) != 1:
                report.error(
                    "ambiguous-property",
                    at,
                    f"The left side does not say which {quote(name)} to put here, so the rule is ignored. "
                    "Name it in the same cell on the left, or just once there.",
                )
                return None
            in_cell[index][name] = of_name[name][0]
    return [
        OpenCell(_tied(cell.left, numbers), cell.right and _tied(cell.right, numbers)) if numbers else cell
        for cell, numbers in zip(cells, in_cell, strict=True)
    ]
