"""Where the moves that a search tries are not just those that a player has, and what it may then claim.

All three cases belong to PuzzleScript Next.

- A player may drag, or let go of a button on another cell. Search only clicks, so it proves nothing.
- A move may leave the level by `goto` or `quit`. Search does not follow it, and that may be how the level
  is meant to end.
- A player can click only what is on screen, and has ticks only while real time runs. Search tries them
  always, so its proofs hold, but a solution must be checked.
"""

from dataclasses import replace

from puzzlewright.engine import Board, Game, Move, Play, parse_moves
from puzzlewright.engine.camera import View, follow
from puzzlewright.engine.program import Program
from puzzlewright.language.definition import SmoothScreen
from puzzlewright.search.results import Result, Verdict

GESTURES = "only keys and clicks were tried, and a player can also drag"
EXITS = "no moves win inside the level, but a rule may leave it by goto or quit"
STAYS_INSIDE = "moves that leave the level by goto or quit are not followed"
NOT_ALWAYS = "a player does not always have every tick or click that was tried"
NOT_AT_HAND = "ticks, and clicks off the first screen, were not tried"


def has_gestures(game: Game) -> bool:
    return any(button.has_gestures for button in game.definition.mouse)


def may_lack_moves(game: Game, board: Board) -> bool:
    """A player may at times be unable to make some of `keys_for`."""
    intervals = game.values_of("realtime_interval")
    if any(intervals) and not all(intervals):
        return True
    if not any(button.is_used for button in game.definition.mouse):
        return False
    screens = (
        value for name in ("flickscreen", "zoomscreen", "smoothscreen") for value in game.values_of(name)
    )
    sizes = (screen.size if isinstance(screen, SmoothScreen) else screen for screen in screens)
    return any(size[0] < board.width or size[1] < board.height for size in sizes if isinstance(size, tuple))


def is_plain(game: Game, program: Program, board: Board) -> bool:
    """None of the three cases applies."""
    return not (program.has_exits or has_gestures(game) or may_lack_moves(game, board))


def is_at_hand(play: Play, moves: str) -> bool:
    """Whether a player could make each of the moves when its time comes."""
    twin, view = play.copy(), None
    for move in parse_moves(moves):
        view = follow(twin.board, view, twin.prelude)
        is_off = {Move.TICK: not twin.prelude.realtime_interval, Move.ACTION: twin.prelude.noaction}.get(move)
        if is_off or not _is_shown(move, view):
            return False
        for turn in twin.press(move, frames=True):
            view = follow(turn.board or twin.board, view, twin.prelude)
    return True


def doubtful_moves(play: Play) -> frozenset[Move]:
    """Those to leave out when a solution was not at hand."""
    view = follow(play.board, None, play.prelude)
    return frozenset(
        {Move.TICK, *(key for key in play.game.keys_for(play.board) if not _is_shown(key, view))}
    )


def without_proofs(result: Result, want: str, reason: str) -> Result:
    """For a search that did not try every move. A limit that stopped it stays the reason."""
    is_solved = result.verdict is Verdict.SOLVED
    return replace(
        result,
        verdict=Verdict.SOLVED if is_solved else Verdict.UNKNOWN,
        shortest=False,
        at_least=0,
        count=None,
        reason=None if is_solved and want == "any" else result.reason or reason,
    )


def qualified(result: Result, play: Play, want: str) -> Result:
    """Takes back what gestures or an exit could make untrue."""
    if has_gestures(play.game):
        return without_proofs(result, want, GESTURES)
    if play.program.has_exits and result.verdict is Verdict.UNSOLVABLE:
        return replace(result, verdict=Verdict.UNKNOWN, reason=EXITS)
    return replace(result, note=STAYS_INSIDE) if play.program.has_exits and result.shortest else result


def _is_shown(move: Move, view: View) -> bool:
    click = move.click
    return not click or (0 <= click.x - view.x < view.width and 0 <= click.y - view.y < view.height)
