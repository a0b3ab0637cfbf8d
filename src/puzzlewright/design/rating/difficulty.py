"""Difficulty, from a model of a player who knows the rules and does not plan.

Walking is free. At each turn the model has some *options*: the moves within walking reach that do more than
take a step. It picks one at random, drawn to those that are near, and to those after which the board looks
closer to the win conditions. It does not see dead ends, so it can get stuck. The difficulty is how
surprising its win would be, in bits: `-log2` of the chance that it wins in as many turns as the solution.

That chance is summed turn by turn over a beam of the likeliest positions, which always holds the solution's
own. So other ways to win count too, and no proof or whole state space is needed.

A generator will maximise this number, so what merely pads a level must not raise it:
- A long walk counts as no farther than `_FAR`, and is no choice in itself.
- Pieces that the solution never touches offer no options.
"""

from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np

from puzzlewright.design.mechanics import find_mechanics
from puzzlewright.design.rating.options import OptionGraph
from puzzlewright.engine import Board, Game, Move, parse_moves
from puzzlewright.errors import InputError
from puzzlewright.interruption import allow_interruption
from puzzlewright.language.rules import members
from puzzlewright.search.actions import Walking, cells_with

_BEAM = 16
_PROGRESS = 0.5
"""An option's odds grow by `exp` of this for each step by which the win looks nearer."""
_MOST_PROGRESS = 6
_NEARNESS = 2
"""They fall with this power of the walk to it."""
_FAR = 12
_WINNING_ODDS = 100.0
"""Anyone sees a win that is within reach, however far the walk."""
_KEY_BITS = 3.0
"""A key move is one that the model makes at most one time in eight."""
_MOST_KEY_MOVES = 3
_MOST_CELLS_OF_A_PIECE = 4


class KeyMove(NamedTuple):
    """A move of a solution that a player would not think of trying."""

    index: int  # type: ignore[assignment]
    """Its place among the moves, from 0."""
    move: str
    cell: tuple[int, int]
    """The (x, y) of the piece that it acts on, on the board before it."""
    start: int
    """The place of the first move of the walk that leads to it."""
    surprise: float
    """In bits."""


@dataclass(frozen=True)
class Assessment:
    difficulty: float
    key_moves: tuple[KeyMove, ...]
    """In the order of play."""
    acts: tuple[tuple[int, frozenset[str]], ...]
    """For each action, the place of its last move, and the mechanics that fired in that move."""
    order: tuple[str, ...]
    """The mechanics as they act, with repeats collapsed. Those of one action are joined by `+`."""
    fired: frozenset[int]
    """The lines that changed something or gave a command."""
    touched: int
    """A bitboard of the cells in which anything changed."""

    @property
    def actions(self) -> int:
        return len(self.acts)


def assess(game: Game, start: int | Board, moves: str, seed: str = "1") -> Assessment:
    """From any solution, with no search. It is the same on every machine. Raises `InputError` if it loses."""
    play, pressed = game.play(start, seed), parse_moves(moves)
    walking, cells = Walking(game, play.origin, seed), play.origin.width * play.origin.height
    graph = OptionGraph(play, walking, len(pressed), _BEAM * len(pressed) * 2 * cells)
    boards, positions, fired = [play.board], [play.position.bitboards], []
    for move in pressed:
        if play.won:
            break
        fired.append(frozenset().union(*[turn.fired for turn in play.press(move)]))
        boards.append(play.board)
        positions.append(play.position.bitboards)
    if not play.won:
        raise InputError("These moves do not win the level.")
    choices, path = graph.follow(positions, pressed[: len(fired)])
    difficulty, surprises = _simulate(graph, path)

    remoteness, key_moves = graph.store.remoteness[path], []
    for turn, index in enumerate(choices):
        if surprises[turn] >= _KEY_BITS and remoteness[turn + 1] >= remoteness[turn]:
            cell = _piece(walking, boards[index], boards[index + 1], pressed[index])
            first = choices[turn - 1] + 1 if turn else 0
            key_moves.append(KeyMove(index, str(pressed[index]), cell, first, round(surprises[turn], 1)))
    key_moves = sorted(key_moves, key=lambda key: -key.surprise)[:_MOST_KEY_MOVES]

    mechanics = find_mechanics(game)
    names = {lines: [name for name in mechanics if lines & mechanics[name]] for lines in set(fired)}
    ends = walking.action_ends(boards)
    touched = 0
    for cells_by_time in zip(*(board.bitboards for board in boards), strict=True):
        for bitboard in set(cells_by_time):
            touched |= bitboard ^ cells_by_time[0]
    return Assessment(
        round(difficulty, 1),
        tuple(sorted(key_moves)),
        tuple((end, frozenset(names[fired[end]])) for end in ends),
        tuple(name for name, _ in groupby(filter(None, ("+".join(names[fired[end]]) for end in ends)))),
        frozenset().union(*fired, *(turn.fired for turn in play.opening)),
        touched,
    )


def _simulate(graph: OptionGraph, path: list[int]) -> tuple[float, list[float]]:
    """The surprise of a win, and of each of the solution's choices. All are in bits."""
    store, surprises = graph.store, []
    # The solution's node is the first. Chances are kept as logarithms, since those of long levels are tiny.
    nodes, chances, won = np.array(path[:1], np.int32), np.zeros(1), -np.inf
    for turn, (_, wanted) in enumerate(pairwise(path), 1):
        allow_interruption()
        graph.allow(min(1, (turn + 4) / len(path)))
        owners, targets, walks = graph.options(nodes)
        if wanted not in targets[owners == 0]:
            # It is an undo, or a draw that fell otherwise, or it lies past the graph's bounds.
            owners, targets, walks = np.append(owners, 0), np.append(targets, wanted), np.append(walks, 1)
        progress = store.remoteness[nodes][owners] - store.remoteness[targets]
        odds = np.exp(_PROGRESS * progress.clip(-_MOST_PROGRESS, _MOST_PROGRESS))
        odds /= (1.0 + np.minimum(walks, _FAR)) ** _NEARNESS
        odds[store.won[targets] > 0] = _WINNING_ODDS
        picks = np.log2(odds / np.bincount(owners, odds)[owners])
        surprises.append(-float(picks[(targets == wanted) & (owners == 0)][0]))

        order = np.argsort(targets, kind="stable")
        targets = targets[order]
        firsts = np.flatnonzero(np.concatenate([[True], targets[1:] != targets[:-1]]))
        nodes, chances = targets[firsts], np.logaddexp2.reduceat((chances[owners] + picks)[order], firsts)
        is_won = store.won[nodes] > 0
        won = np.logaddexp2.reduce(chances[is_won], initial=won)
        ranks = np.where(nodes == wanted, -np.inf, np.where(is_won, np.inf, -chances.round(6)))
        kept = np.argsort(ranks, kind="stable")[: min(_BEAM, len(nodes) - int(is_won.sum()))]
        nodes, chances = nodes[kept], chances[kept]
    return (max(0.0, -float(won)) if surprises else 0.0), surprises


def _piece(walking: Walking, before: Board, after: Board, move: Move) -> tuple[int, int]:
    """The cell nearest to the player from which something went, or else in which anything changed.

    A key that changes the board all over acts on no one piece, so then it is where the player must stand.
    """
    if move.click:
        return move.click.x, move.click.y
    players = cells_with(before, walking.player)
    gone = changed = 0
    for alike, cells in zip(walking.substance, walking.changes(before, after), strict=True):
        gone, changed = gone | cells & cells_with(before, alike), changed | cells
    if players and move is Move.ACTION and changed.bit_count() > _MOST_CELLS_OF_A_PIECE:
        gone = players
    x, y = divmod(next(members(players), 0), before.height)
    points = [divmod(cell, before.height) for cell in members(gone or changed or players or 1)]
    return min(points, key=lambda point: abs(point[0] - x) + abs(point[1] - y))
