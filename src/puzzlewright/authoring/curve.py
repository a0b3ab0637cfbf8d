"""Draws a game's curve of difficulty, and under it which level teaches what."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from html import escape
from typing import Protocol

_BARS_HEIGHT, _ROW_HEIGHT, _TOP, _MOST_COLUMN = 110, 18, 16, 44
_LETTER_WIDTH, _MOST_LETTERS = 6.2, 18


class Rated(Protocol):
    """A `Rating` or an `Analysis`."""

    @property
    def difficulty(self) -> float | None: ...

    @property
    def essential(self) -> Collection[str]: ...


def curve_svg(
    levels: Mapping[int, Rated | None],
    mechanics: Iterable[str] = (),
    *,
    width: int = 380,
    links: bool = False,
) -> str:
    """A bar for each level, and a dot for each mechanic that is essential to it; a ring round the first.

    A level that is not rated yet is None. `mechanics` get a row even if no level has them. All is drawn in
    `currentColor`, with the classes `bar` and `dot`, and each level is a group with `data-level`. `links`
    makes it a link to `#level-N`.
    """
    taught = [name for rated in levels.values() if rated for name in rated.essential]
    rows = [*dict.fromkeys([*taught, *mechanics])]
    left = round(_LETTER_WIDTH * min(_MOST_LETTERS, max(map(len, ["difficulty", *rows])))) + 8
    column = min(_MOST_COLUMN, (width - left) / max(1, len(levels)))
    most = max([10.0, *(rated.difficulty or 0 for rated in levels.values() if rated)])
    floor = _TOP + _BARS_HEIGHT
    heights = {name: floor + _ROW_HEIGHT * (row + 1.5) for row, name in enumerate(rows)}
    height, right = floor + _ROW_HEIGHT * (len(rows) + 1) + 2, left + column * len(levels)

    def frame() -> Iterator[str]:
        for name, y in [("difficulty", floor - _BARS_HEIGHT / 2), (f"{most:.0f}", _TOP), *heights.items()]:
            short = name if len(name) <= _MOST_LETTERS else f"{name[: _MOST_LETTERS - 1]}…"
            style = f'text-anchor="end" opacity="{1 if name in taught else 0.6}"'
            yield f'<text x="{left - 6}" y="{y + 4}" {style}>{escape(short)}</text>'
        for y in (_TOP, floor, *heights.values()):
            yield f'<path d="M{left} {y}H{right:.1f}" stroke="currentColor" opacity=".2"/>'

    def level(place: int, number: int, rated: Rated | None, seen: set[str]) -> Iterator[str]:
        x, difficulty = left + column * (place + 0.5), rated.difficulty if rated else None
        essential = [*rated.essential] if rated else []
        words = ["not rated" if difficulty is None else f"difficulty {difficulty}", *essential]
        yield f'<g data-level="{number}"><title>Level {number}: {escape(", ".join(words))}</title>'
        yield f'<rect x="{x - column / 2:.1f}" width="{column:.1f}" height="{height}" opacity="0"/>'
        if difficulty is None:
            yield f'<text x="{x:.1f}" y="{floor - 4}" text-anchor="middle" opacity=".6">?</text>'
        else:
            size = max(1.0, _BARS_HEIGHT * difficulty / most)
            box = f'x="{x - 0.4 * column:.1f}" y="{floor - size:.1f}" width="{0.8 * column:.1f}"'
            yield f'<rect class="bar" {box} height="{size:.1f}"/>'
        if place % (1 + int(_LETTER_WIDTH * (len(str(max(levels))) + 0.5) / column)) == 0:
            yield f'<text x="{x:.1f}" y="{floor + 13}" text-anchor="middle">{number}</text>'
        for name in essential:
            centre, radius = f'class="dot" cx="{x:.1f}" cy="{heights[name]}"', min(3.5, 0.4 * column)
            yield f'<circle {centre} r="{radius:.1f}"/>'
            if name not in seen:
                yield f'<circle {centre} r="{radius + 3:.1f}" fill="none" stroke="currentColor"/>'
        seen.update(essential)
        yield "</g>"

    parts, seen = [*frame()], set[str]()
    for place, (number, rated) in enumerate(levels.items()):
        drawn = "".join(level(place, number, rated, seen))
        parts.append(f'<a href="#level-{number}">{drawn}</a>' if links else drawn)
    size = f'viewBox="0 0 {width} {height}" width="{width}" height="{height}"'
    label = "The difficulty of each level, and its essential mechanics"
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} fill="currentColor" font-size="11" role="img" '
        f'aria-label="{label}">{"".join(parts)}</svg>'
    )
