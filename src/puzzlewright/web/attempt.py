"""A level being played, with what the page shows beside the board: the camera and the move count."""

from typing import NamedTuple

from puzzlewright.engine import Board, Move, Turn
from puzzlewright.errors import InputError
from puzzlewright.media import View, follow
from puzzlewright.web.edition import Edition
from puzzlewright.web.position import AGAIN, MAX_STEPS, Checkpoint, Position

LONGEST_REPLAYED_CHAIN = 1000


class Moment(NamedTuple):
    board: Board
    camera: View
    moves: int
    """The moves that lead here, without those that changed nothing or were taken back."""


class Attempt:
    def __init__(self, edition: Edition, position: Position, *, explain: bool = False) -> None:
        """Stands at the start of the position's level. `resume` also takes its steps."""
        self.edition = edition
        level = edition.find(position.level, position.layout)
        layout = edition.layouts[level - 1]
        saved = position.checkpoint if position.layout in {None, layout} else None
        board = saved.to_board(edition.definition, edition.game.levels[level - 1]) if saved else None
        saved = saved if board is not None else None
        self.play = edition.game.play(level, position.seed, explain=explain, settle=False, checkpoint=board)
        self.position = Position(
            level=level, seed=position.seed, checkpoint=saved, layout=layout, revision=edition.revision
        )
        self.now = Moment(self.play.board, follow(self.play.board), saved.count if saved else 0)
        self.last_turns: tuple[Turn, ...] = self.play.opening
        self.restarted_boards: set[Board] = set()
        """The boards that a restart has led to, with their `again` chains run out."""
        self._is_restarting = False
        self._restart_point = self.now
        self._history: list[Moment] = []

    @property
    def checkpoint(self) -> Checkpoint | None:
        board = self.play.checkpoint
        return None if board is None else Checkpoint.from_board(board, self._restart_point.moves)

    def step(self, step: str) -> bool:
        """Takes one step, and says whether the engine accepted it."""
        if step == AGAIN and not self.play.again:
            return False
        turn = self.play.advance() if step == AGAIN else self.play.begin(step)
        if turn is None:
            return False
        self.position.steps += step
        self.last_turns = (turn,)
        self._follow(step, turn)
        return True

    def _follow(self, step: str, turn: Turn) -> None:
        board = self.play.board
        _, camera, moves = self.now
        if step == Move.UNDO:
            # The engine has decided where undo leads. This only looks up how things stood there.
            depths = reversed(range(len(self._history)) if turn.changed else ())
            depth = next((depth for depth in depths if self._history[depth].board == board), None)
            if depth is not None:
                _, camera, moves = self._history[depth]
                del self._history[depth:]
        elif step == Move.RESTART or turn.restarted:
            self._history.append(self.now)
            _, camera, moves = self._restart_point
            self._is_restarting = True
        elif step not in {AGAIN, Move.TICK} and (turn.changed or turn.won):
            self._history.append(self.now)
            moves += 1
        self.now = Moment(board, follow(board, camera), moves)
        if turn.checkpoint:
            self._restart_point = self.now
        if self._is_restarting and not self.play.again:
            self.restarted_boards.add(board)
            self._is_restarting = False

    def press(self, move: str) -> None:
        """A move with its `again` chain, or as much of the chain as anyone would sit through."""
        if move and not self.step(move):
            return
        for _ in range(LONGEST_REPLAYED_CHAIN):
            if not self.step(AGAIN):
                break


def resume(edition: Edition, position: Position, *, explain: bool = False) -> tuple[Attempt, str | None]:
    """An attempt that stands at the position, and a remark if it could not get all the way there.

    In the edition that they were taken in, the steps give exactly the same position. After an edit,
    chains may differ in length, so the moves alone are pressed; and they stop short of a win, so that
    saving the file never takes the author off the level.
    """
    attempt = Attempt(edition, position, explain=explain)
    if len(position.steps) > MAX_STEPS:
        return attempt, f"The level started over: more than {MAX_STEPS:,} turns cannot be replayed."
    if position.checkpoint and not attempt.position.checkpoint:
        return attempt, "The level started over: its checkpoint does not fit the edited game."
    if position.revision in {None, edition.revision}:
        for step in position.steps:
            attempt.step(step)
        return attempt, None

    for number, move in enumerate(["", *position.steps.replace(AGAIN, "")]):
        steps_before = attempt.position.steps
        try:
            attempt.press(move)
        except InputError as error:
            remark = f"The replay stopped before move {number}: {error}."
        else:
            if not attempt.play.won or number == 0:
                continue
            remark = f"Move {number} now wins the level, so the replay stopped before it."
        earlier = attempt.position.model_copy(update={"steps": steps_before})
        return resume(edition, earlier, explain=explain)[0], remark
    return attempt, None
