"""The proved lower bound on the moves that one board has left. `analysis/bounds.py` has the argument.

The cheapest matching is found by the Hungarian method. *Rows* are the side that has to be matched, tokens or
targets, and *columns* the other. Each has a price, and no pair costs less than the sum of its two prices, so
a matching whose pairs cost just that is the cheapest. First each row takes its nearest column, if that is
free, which often settles it. Then each row that is left gets one by the cheapest chain of exchanges, found as
by Dijkstra, and the prices are moved to fit.
"""

from puzzlewright.analysis.bounds import Pairing
from puzzlewright.native.kernel import inlined, kernel, lowest_bit
from puzzlewright.native.layout import Int64s
from puzzlewright.search.pruning.memory import DEAD, AssignmentRow, Bound

_MOST_PRICE = 1 << 20


@inlined
def _cost(bound: Bound, are_rows_targets: bool, row: int, column: int) -> int:
    at = bound.tokens[column] + row if are_rows_targets else bound.tokens[row] + column
    return int(bound.distances[at])


@inlined
def _add_row(bound: Bound, are_rows_targets: bool, columns: int, first: int) -> int:
    """Matches one more row. Returns what that costs over its price, which may be about `DEAD`."""
    for column in range(columns):
        bound.unseen[column], bound.slack[column] = column, 4 * DEAD
    row, unseen, reached, column = first, columns, 0, 0
    while row >= 0:
        offset, nearest = reached - bound.row_prices[row], 0
        reached, bound.work = 4 * DEAD, bound.work + unseen
        for index in range(unseen):
            column = bound.unseen[index]
            length = offset + _cost(bound, are_rows_targets, row, column) - bound.column_prices[column]
            if length < bound.slack[column]:
                bound.slack[column], bound.came_from[column] = length, row
            if bound.slack[column] < reached:
                reached, nearest = bound.slack[column], index
        unseen -= 1
        column = bound.unseen[nearest]
        bound.unseen[nearest], bound.unseen[unseen] = bound.unseen[unseen], column
        row = bound.row_of[column]
    bound.row_prices[first] += reached
    for index in range(unseen + 1, columns):
        seen = bound.unseen[index]
        bound.row_prices[bound.row_of[seen]] += reached - bound.slack[seen]
        bound.column_prices[seen] -= reached - bound.slack[seen]
    while column >= 0:
        row = bound.came_from[column]
        given_up = bound.column_of[row]
        bound.row_of[column], bound.column_of[row] = row, column
        column = given_up
    return reached


@inlined
def _match(bound: Bound, are_rows_targets: bool, rows: int, columns: int) -> tuple[int, int]:
    """The cost of the cheapest matching, and how far the farthest row is from its nearest column."""
    if rows > columns:
        return DEAD, DEAD
    # If every column is to be matched, any prices will do to start with. The last board's are nearly right.
    keeps_prices, total, farthest = rows == columns == bound.priced_columns, 0, 0
    for column in range(columns):
        bound.row_of[column], bound.column_prices[column] = -1, bound.column_prices[column] * keeps_prices
        total += bound.column_prices[column]
    for row in range(rows):
        best, nearest = 4 * DEAD << 16, DEAD
        for column in range(columns):
            cost, is_taken = (
                _cost(bound, are_rows_targets, row, column),
                1 if bound.row_of[column] >= 0 else 0,
            )
            best, nearest = (
                min(best, cost - bound.column_prices[column] << 16 | is_taken << 15 | column),
                min(nearest, cost),
            )
        bound.row_prices[row], bound.column_of[row] = best >> 16, -1
        total, farthest = total + (best >> 16), max(farthest, nearest)
        if not best >> 15 & 1:
            bound.row_of[best & 0x7FFF], bound.column_of[row] = row, best & 0x7FFF
    for row in range(rows):
        if bound.column_of[row] < 0 and total < DEAD:
            total += _add_row(bound, are_rows_targets, columns, row)
    is_moderate = total < DEAD and bound.column_prices[0] > -_MOST_PRICE
    bound.priced_columns = columns if is_moderate and rows == columns else 0
    return total, farthest


@inlined
def _list_tokens(bound: Bound, assignment: AssignmentRow, board: Int64s) -> int:
    count = 0
    for word in range(bound.words):
        cells = 0
        for index in range(assignment.planes, assignment.planes_end):
            cells |= board[bound.planes[index] * bound.words + word]
        while cells:
            bound.tokens[count] = assignment.distances + (64 * word + lowest_bit(cells)) * assignment.targets
            cells &= cells - 1
            count += 1
    return count


@kernel
def moves_left(bound: Bound, board: Int64s) -> int:
    """`DEAD` if the board cannot be won. It has a bitboard for each plane; only `bound.planes` are read."""
    moves = 0
    for index in range(len(bound.assignments)):
        assignment = bound.assignments[index]
        tokens = _list_tokens(bound, assignment, board)
        total = farthest = 0
        bound.work += tokens * assignment.targets
        if assignment.pairing == Pairing.EACH_TOKEN.value:
            total, farthest = _match(bound, False, tokens, assignment.targets)
        elif assignment.pairing == Pairing.EACH_TARGET.value:
            total, farthest = _match(bound, True, assignment.targets, tokens)
        else:
            for token in range(tokens):
                distance = bound.distances[bound.tokens[token]]
                total, farthest = total + distance, max(farthest, distance)
        if total >= DEAD:
            return DEAD
        if assignment.pace > 1:
            total = (total + assignment.pace - 1) // assignment.pace
        moves = max(moves, max(total, farthest))
    return moves
