"""Assesses one board against a level's goals. These are guesses, and may be too high or too low."""

from puzzlewright.engine.kernels.movement import step
from puzzlewright.engine.tables import Quantifier
from puzzlewright.native.kernel import count_bits, funnel, inlined, kernel, lowest_bit
from puzzlewright.native.layout import Int32s
from puzzlewright.search.heuristic_memory import GoalRow, Heuristic

_UNREACHED = 255
_DETOUR = 12
"""Added to the straight distance where there seems to be no way."""
_MAX_PAIRS = 400
"""Past this many pairs, cells are counted but not matched."""


@inlined
def _straight(heuristic: Heuristic, cell: int, destination: int) -> int:
    across = heuristic.columns[cell] - heuristic.columns[destination]
    return int(abs(across) + abs(heuristic.rows[cell] - heuristic.rows[destination]))


@inlined
def _open_neighbour(heuristic: Heuristic, terrain: int, cell: int, direction: int) -> int:
    """The next cell, or -1 at a wall or an edge."""
    tables = heuristic.tables
    if cell < 0 or not tables.fits[direction * tables.words + (cell >> 6)] >> (cell & 63) & 1:
        return -1
    cell += step(tables, direction)
    return -1 if heuristic.walls[terrain * tables.words + (cell >> 6)] >> (cell & 63) & 1 else cell


@kernel
def _map_distances(heuristic: Heuristic, terrain: int, destination: int) -> None:
    """A wave back from the destination. A pushed object needs room behind it at every step."""
    cells = len(heuristic.rows)
    first = (terrain * cells + destination) * cells
    for cell in range(cells):
        heuristic.distances[first + cell] = _UNREACHED
    heuristic.distances[first + destination], heuristic.wave[0] = 0, destination
    head, tail = 0, 1
    while head < tail:
        here = heuristic.wave[head]
        head += 1
        for direction in range(4):
            cell = _open_neighbour(heuristic, terrain, here, direction)
            if cell < 0 or heuristic.distances[first + cell] != _UNREACHED:
                continue
            if (
                not heuristic.terrains[terrain].needs_pusher
                or _open_neighbour(heuristic, terrain, cell, direction) >= 0
            ):
                heuristic.distances[first + cell] = min(heuristic.distances[first + here] + 1, _UNREACHED - 1)
                heuristic.wave[tail] = cell
                tail += 1
    for cell in range(cells):
        if heuristic.distances[first + cell] == _UNREACHED:
            heuristic.distances[first + cell] = min(
                _straight(heuristic, cell, destination) + _DETOUR, _UNREACHED
            )
    heuristic.is_mapped[terrain * cells + destination] = 1
    heuristic.map_count += 1


@inlined
def _nearest(
    heuristic: Heuristic, terrain: int, cells: Int32s, count: int, destination: int
) -> tuple[int, int]:
    """The distance of the nearest of some cells, and its index."""
    best = 1 << 40
    if not len(heuristic.is_mapped):
        for index in range(count):
            best = min(best, _straight(heuristic, cells[index], destination) << 20 | index)
    else:
        row = terrain * len(heuristic.rows) + destination
        if not heuristic.is_mapped[row]:
            _map_distances(heuristic, terrain, destination)
        for index in range(count):
            best = min(best, heuristic.distances[row * len(heuristic.rows) + cells[index]] << 20 | index)
    return best >> 20, best & (1 << 20) - 1


@inlined
def _list_cells(cells: Int32s, count: int, word: int, bits: int) -> int:
    while bits:
        cells[count] = 64 * word + lowest_bit(bits)
        bits &= bits - 1
        count += 1
    return count


@inlined
def _approach(heuristic: Heuristic, cells: Int32s, count: int) -> None:
    for index in range(min(heuristic.player_count, 4) if count else 0):
        distance, _ = _nearest(heuristic, heuristic.player_terrain, cells, count, heuristic.players[index])
        heuristic.approach = min(heuristic.approach, distance)


@inlined
def _assess_goal(heuristic: Heuristic, goal: GoalRow) -> None:
    words = heuristic.tables.words
    travellers = places = together = 0
    margin = (len(heuristic.open_cells) - words) >> 1
    for word in range(words):
        subject = heuristic.selected[goal.subject * words + word]
        on = heuristic.selected[goal.on * words + word] if goal.on >= 0 else subject
        together += count_bits(subject & on)
        if goal.quantifier == Quantifier.NO.value:
            travellers = _list_cells(heuristic.travellers, travellers, word, subject & on)
            heuristic.open_cells[margin + word] |= subject & on
        else:
            moving, waiting = (subject, on) if goal.subject_travels else (on, subject)
            travellers = _list_cells(heuristic.travellers, travellers, word, moving & ~waiting)
            places = _list_cells(heuristic.places, places, word, waiting & ~moving)
            if goal.quantifier == Quantifier.ALL.value and not goal.player_travels:
                heuristic.open_cells[margin + word] |= waiting & ~moving
    if goal.quantifier == Quantifier.NO.value:
        heuristic.unmet += together
        _approach(heuristic, heuristic.travellers, travellers)
        return
    if goal.quantifier == Quantifier.SOME.value:
        wanted = 0 if together else 1
    else:
        wanted = travellers if goal.subject_travels else places
    if not wanted:
        return
    is_waiting = goal.waits and heuristic.unmet
    heuristic.unmet += wanted
    if is_waiting:
        heuristic.distance += _DETOUR
        return
    if not goal.player_travels:
        if travellers:
            _approach(heuristic, heuristic.travellers, travellers)
        else:
            _approach(heuristic, heuristic.places, places)
    if travellers * places > _MAX_PAIRS:
        return
    if wanted < places:
        # There is a choice of places, so the nearest stands for them all.
        best = _DETOUR if not travellers else 1 << 20
        for index in range(places if travellers else 0):
            best = min(
                best,
                _nearest(heuristic, goal.terrain, heuristic.travellers, travellers, heuristic.places[index])[
                    0
                ],
            )
        heuristic.distance += best * wanted
        return
    # Each place in turn takes the nearest traveller that is left.
    heuristic.distance += _DETOUR * (wanted - min(travellers, places))
    for index in range(min(travellers, places)):
        distance, chosen = _nearest(
            heuristic, goal.terrain, heuristic.travellers, travellers, heuristic.places[index]
        )
        travellers -= 1
        heuristic.travellers[chosen] = heuristic.travellers[travellers]
        heuristic.distance += distance


@kernel
def assess(heuristic: Heuristic) -> None:
    """Sets `unmet`, `distance` and `approach` for the `board`."""
    words = heuristic.tables.words
    for index in range(len(heuristic.selectors)):
        selector = heuristic.selectors[index]
        for word in range(words):
            some, every = 0, -1
            for plane in range(selector.planes, selector.planes_end):
                some |= heuristic.board[heuristic.planes[plane] * words + word]
                every &= heuristic.board[heuristic.planes[plane] * words + word]
            heuristic.selected[index * words + word] = some & every if selector.needs_all else some
    count = 0
    for word in range(words):
        count = _list_cells(
            heuristic.players, count, word, heuristic.selected[heuristic.player * words + word]
        )
    heuristic.player_count = count
    heuristic.unmet, heuristic.distance, heuristic.approach = 0, 0, _UNREACHED
    for word in range(len(heuristic.open_cells)):
        heuristic.open_cells[word] = 0
    for index in range(len(heuristic.goals)):
        _assess_goal(heuristic, heuristic.goals[index])
    if heuristic.approach == _UNREACHED:
        heuristic.approach = 0 if count else 4 * _DETOUR


@inlined
def _beside(heuristic: Heuristic, margin: int, word: int, direction: int) -> int:
    """The cells of a word whose neighbour in a direction is open."""
    tables, cells = heuristic.tables, heuristic.open_cells
    first = 64 * (margin + word) + step(tables, direction)
    inside: int = tables.fits[direction * tables.words + word]
    return inside & funnel(cells[first >> 6], cells[(first >> 6) + 1], first)


@kernel
def scatter(heuristic: Heuristic) -> int:
    """How ragged the open cells of the board just assessed are: half their outline, and their loose ends."""
    words = heuristic.tables.words
    margin, total = (len(heuristic.open_cells) - words) >> 1, 0
    for word in range(words):
        cells = heuristic.open_cells[margin + word]
        once = twice = 0
        for direction in range(4 if cells else 0):
            joined = cells & _beside(heuristic, margin, word, direction)
            total += count_bits(cells ^ joined)
            once, twice = once | joined, twice | once & joined
        total += 2 * count_bits(cells ^ twice) + 4 * count_bits(cells ^ once)
    return total >> 1
