"""Assesses one board against a level's goals. These are guesses, and may be too high or too low."""

from puzzlewright.engine.kernels.movement import step
from puzzlewright.engine.tables import Quantifier
from puzzlewright.native.kernel import count_bits, inlined, kernel, lowest_bit
from puzzlewright.native.layout import Int32s
from puzzlewright.search.guide_memory import GoalRow, Guide

_UNREACHED = 255
_DETOUR = 12
"""Added to the straight distance where there seems to be no way."""
_MAX_PAIRS = 400
"""Past this many pairs, cells are counted but not matched."""


@inlined
def _straight(guide: Guide, cell: int, destination: int) -> int:
    across = guide.columns[cell] - guide.columns[destination]
    return int(abs(across) + abs(guide.rows[cell] - guide.rows[destination]))


@inlined
def _open_neighbour(guide: Guide, terrain: int, cell: int, direction: int) -> int:
    """The next cell, or -1 at a wall or an edge."""
    tables = guide.tables
    if cell < 0 or not tables.fits[direction * tables.words + (cell >> 6)] >> (cell & 63) & 1:
        return -1
    cell += step(tables, direction)
    return -1 if guide.walls[terrain * tables.words + (cell >> 6)] >> (cell & 63) & 1 else cell


@kernel
def _map_distances(guide: Guide, terrain: int, destination: int) -> None:
    """A wave back from the destination. A pushed object needs room behind it at every step."""
    cells = len(guide.rows)
    first = (terrain * cells + destination) * cells
    for cell in range(cells):
        guide.distances[first + cell] = _UNREACHED
    guide.distances[first + destination], guide.wave[0] = 0, destination
    head, tail = 0, 1
    while head < tail:
        here = guide.wave[head]
        head += 1
        for direction in range(4):
            cell = _open_neighbour(guide, terrain, here, direction)
            if cell < 0 or guide.distances[first + cell] != _UNREACHED:
                continue
            if (
                not guide.terrains[terrain].needs_pusher
                or _open_neighbour(guide, terrain, cell, direction) >= 0
            ):
                guide.distances[first + cell] = min(guide.distances[first + here] + 1, _UNREACHED - 1)
                guide.wave[tail] = cell
                tail += 1
    for cell in range(cells):
        if guide.distances[first + cell] == _UNREACHED:
            guide.distances[first + cell] = min(_straight(guide, cell, destination) + _DETOUR, _UNREACHED)
    guide.is_mapped[terrain * cells + destination] = 1
    guide.map_count += 1


@inlined
def _nearest(guide: Guide, terrain: int, cells: Int32s, count: int, destination: int) -> tuple[int, int]:
    """The distance of the nearest of some cells, and its index."""
    best = 1 << 40
    if not len(guide.is_mapped):
        for index in range(count):
            best = min(best, _straight(guide, cells[index], destination) << 20 | index)
    else:
        row = terrain * len(guide.rows) + destination
        if not guide.is_mapped[row]:
            _map_distances(guide, terrain, destination)
        for index in range(count):
            best = min(best, guide.distances[row * len(guide.rows) + cells[index]] << 20 | index)
    return best >> 20, best & (1 << 20) - 1


@inlined
def _list_cells(cells: Int32s, count: int, word: int, bits: int) -> int:
    while bits:
        cells[count] = 64 * word + lowest_bit(bits)
        bits &= bits - 1
        count += 1
    return count


@inlined
def _approach(guide: Guide, cells: Int32s, count: int) -> None:
    for index in range(min(guide.player_count, 4) if count else 0):
        distance, _ = _nearest(guide, guide.player_terrain, cells, count, guide.players[index])
        guide.approach = min(guide.approach, distance)


@inlined
def _assess_goal(guide: Guide, goal: GoalRow) -> None:
    words = guide.tables.words
    travellers = places = together = 0
    for word in range(words):
        subject = guide.selected[goal.subject * words + word]
        on = guide.selected[goal.on * words + word] if goal.on >= 0 else subject
        together += count_bits(subject & on)
        if goal.quantifier == Quantifier.NO.value:
            travellers = _list_cells(guide.travellers, travellers, word, subject & on)
        else:
            moving, waiting = (subject, on) if goal.subject_travels else (on, subject)
            travellers = _list_cells(guide.travellers, travellers, word, moving & ~waiting)
            places = _list_cells(guide.places, places, word, waiting & ~moving)
    if goal.quantifier == Quantifier.NO.value:
        guide.unmet += together
        _approach(guide, guide.travellers, travellers)
        return
    if goal.quantifier == Quantifier.SOME.value:
        wanted = 0 if together else 1
    else:
        wanted = travellers if goal.subject_travels else places
    if not wanted:
        return
    guide.unmet += wanted
    if not goal.player_travels:
        if travellers:
            _approach(guide, guide.travellers, travellers)
        else:
            _approach(guide, guide.places, places)
    if travellers * places > _MAX_PAIRS:
        return
    if wanted < places:
        # There is a choice of places, so the nearest stands for them all.
        best = _DETOUR if not travellers else 1 << 20
        for index in range(places if travellers else 0):
            best = min(
                best, _nearest(guide, goal.terrain, guide.travellers, travellers, guide.places[index])[0]
            )
        guide.distance += best * wanted
        return
    # Each place in turn takes the nearest traveller that is left.
    guide.distance += _DETOUR * (wanted - min(travellers, places))
    for index in range(min(travellers, places)):
        distance, chosen = _nearest(guide, goal.terrain, guide.travellers, travellers, guide.places[index])
        travellers -= 1
        guide.travellers[chosen] = guide.travellers[travellers]
        guide.distance += distance


@kernel
def assess(guide: Guide) -> None:
    """Sets `unmet`, `distance` and `approach` for the `board`."""
    words = guide.tables.words
    for index in range(len(guide.selectors)):
        selector = guide.selectors[index]
        for word in range(words):
            some, every = 0, -1
            for plane in range(selector.planes, selector.planes_end):
                some |= guide.board[guide.planes[plane] * words + word]
                every &= guide.board[guide.planes[plane] * words + word]
            guide.selected[index * words + word] = some & every if selector.needs_all else some
    count = 0
    for word in range(words):
        count = _list_cells(guide.players, count, word, guide.selected[guide.player * words + word])
    guide.player_count = count
    guide.unmet, guide.distance, guide.approach = 0, 0, _UNREACHED
    for index in range(len(guide.goals)):
        _assess_goal(guide, guide.goals[index])
    if guide.approach == _UNREACHED:
        guide.approach = 0 if count else 4 * _DETOUR
