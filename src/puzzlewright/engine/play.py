"""One level being played: moves, `again` chains, undo and restart."""

import copy
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from puzzlewright.engine.board import Board
from puzzlewright.engine.chance import seeded_generator
from puzzlewright.engine.interruption import allow_interruption
from puzzlewright.engine.machine import KERNELS, lasting_bitboards, load_bitboards, new_state
from puzzlewright.engine.moves import Move, parse_move
from puzzlewright.engine.report import Push, Report, Turn
from puzzlewright.engine.state import ENTRY_SIZE, MAX_CHAIN_TURNS, Logging
from puzzlewright.engine.trace import Narrator
from puzzlewright.errors import InputError, LimitError
from puzzlewright.language.rules import Movement
from puzzlewright.native.layout import Int64s

if TYPE_CHECKING:
    from puzzlewright.engine.game import Game


class Position(NamedTuple):
    """All that the future of a play depends on, undo aside."""

    bitboards: Int64s
    """Of the lasting planes of its program."""
    generator: bytes


_REBUILT = ("program", "_state", "_narrator")


def _shape(board: Board) -> tuple[int, int, int]:
    return len(board.bitboards), board.width, board.height


class Play:
    """Made by `Game.play`. A move past the bound on work raises `LimitError` and changes nothing."""

    def __init__(
        self,
        game: "Game",
        level: int | Board,
        seed: str,
        *,
        explain: bool,
        settle: bool,
        checkpoint: Board | None,
    ) -> None:
        self.game = game
        self.start = game.board(level)
        """The level as written."""
        self.level = None if isinstance(level, Board) else int(level)
        """Its number, unless the play was started from a board."""
        self.seed = seed
        self.won = False
        self.again = False
        """An `again` turn is pending. After `press`, this means that the chain never ends."""
        self._board = self.start
        if checkpoint is not None:
            if _shape(checkpoint) != _shape(self._board):
                raise InputError(f"This checkpoint does not belong to {self._name}.")
            self._board = checkpoint
        self.checkpoint = checkpoint
        """What a restart goes back to, if not the level as written."""
        self.origin = self._board
        """The board that it began on."""
        self._explain = explain
        self._moves: list[Move] = []
        self._undo_stack: list[Board] = []
        self._boot()
        load_bitboards(self._state, self._state.start, 1)
        self.position = Position(lasting_bitboards(self._state), seeded_generator(seed))
        self._go_to(self.position)
        report = Report(self.program)
        report.play("startlevel")
        if game.definition.prelude.run_rules_on_level_start and checkpoint is None:
            first = self._run("play_opening", None, report)
        else:
            first = Turn(board=self._board, sounds=tuple(report.sounds))
        self.opening = (first, *self._run_chain(frames=explain)) if settle else (first,)
        """The turns that ran before the first move."""

    def __repr__(self) -> str:
        return f"<Play of {self._name} after {self.moves!r}{', won' if self.won else ''}>"

    @property
    def _name(self) -> str:
        return "a board" if self.level is None else f"level {self.level}"

    @property
    def board(self) -> Board:
        """Only moves change it. To go on from another board, start a play of that one."""
        return self._board

    @property
    def moves(self) -> str:
        """Every move so far, but for those that were discarded."""
        return "".join(self._moves)

    def press(self, move: Move | str, *, frames: bool = False) -> tuple[Turn, ...]:
        """Plays one move with its whole `again` chain, and returns the turns.

        With `frames` every turn keeps its board, else only the first and the last. A chain that provably
        repeats is left pending. There are no turns if the move is discarded, as after a win.
        """
        with self._attempt():
            first = self._begin(parse_move(move))
            return (first, *self._run_chain(frames=frames or self._explain)) if first else ()

    def begin(self, move: Move | str) -> Turn | None:
        """Plays only a move's first turn; `advance` plays the others. None if the move is discarded."""
        with self._attempt():
            return self._begin(parse_move(move))

    def advance(self) -> Turn:
        """Plays the pending `again` turn."""
        if not self.again:
            raise InputError("No again turn is pending.")
        with self._attempt():
            return self._run("play_turn", None, Report(self.program))

    def settle(self, *, frames: bool = False) -> tuple[Turn, ...]:
        """Plays out a pending `again` chain, as `press` does."""
        with self._attempt():
            return tuple(self._run_chain(frames=frames))

    def copy(self) -> "Play":
        """An independent play at the same point, with the same undo stack and generator."""
        return copy.copy(self)

    def __getstate__(self) -> dict[str, Any]:
        fields = {name: value for name, value in vars(self).items() if name not in _REBUILT}
        return fields | {"_moves": [*self._moves], "_undo_stack": [*self._undo_stack]}

    def __setstate__(self, fields: dict[str, Any]) -> None:
        vars(self).update(fields)
        self._boot()
        self._go_to(self.position)

    def _boot(self) -> None:
        self.program = self.game.program(self.origin, explain=self._explain)
        logging = Logging.EVERYTHING if self._explain else Logging.FIRSTS
        self._state = new_state(
            self.program, 1, start=self.program.planes.from_board(self.origin), logging=logging
        )
        self._narrator = Narrator(self.program, self._state) if self._explain else None

    def _go_to(self, position: Position) -> None:
        self.position = position
        load_bitboards(self._state, position.bitboards, 1)
        self._state.generators[:] = np.frombuffer(position.generator, np.uint8)

    @contextmanager
    def _attempt(self) -> Iterator[None]:
        """Gives the turns inside one allowance of work, and takes them all back if they run past it."""
        fields, moves, pushes = vars(self).copy(), len(self._moves), len(self._undo_stack)
        self._state.work = 0
        if self._narrator:
            self._narrator.start_move()
        try:
            yield
        except LimitError:
            vars(self).update(fields)
            del self._moves[moves:], self._undo_stack[pushes:]
            self._go_to(self.position)
            raise

    def _begin(self, move: Move) -> Turn | None:
        prelude = self.game.definition.prelude
        is_discarded = {Move.UNDO: prelude.noundo, Move.RESTART: prelude.norestart}.get(move, self.again)
        if self.won or is_discarded:
            return None
        self._moves.append(move)
        report = Report(self.program)
        if move is Move.UNDO:
            changed = self._undo(report)
            return Turn(move, self._board, changed, again=self.again, sounds=tuple(report.sounds))
        return self._restart(report) if move is Move.RESTART else self._run("play_turn", move, report)

    def _undo(self, report: Report) -> bool:
        # A copy, so that a failed attempt finds the old stack whole.
        stack = self._undo_stack = [*self._undo_stack]
        while stack and stack[-1] == self._board:
            stack.pop()
        if not stack:
            return False
        self._board, self.again = stack.pop(), False
        tables, bitboards = self.program.tables, self.position.bitboards.copy()
        bitboards[: len(self._state.start)] = self.program.planes.from_board(self._board)
        bitboards[tables.first_movement_plane * tables.words :] = 0
        self._go_to(Position(bitboards, self.position.generator))
        report.play("undo")
        return True

    def _restart(self, report: Report) -> Turn:
        if self.again and not self.game.definition.prelude.noundo:
            self._undo(report)
        report.pushes.append(Push.BEFORE)
        report.restarted = True
        report.play("restart")
        return self._run("play_restart", Move.RESTART, report)

    def _run_chain(self, *, frames: bool) -> list[Turn]:
        """Stops at a repeat, found as in the kernel `play_move`."""
        turns: list[Turn] = []
        mark = None
        while self.again:
            allow_interruption()
            if len(turns) == MAX_CHAIN_TURNS:
                raise LimitError(
                    f"An again chain in {self._name} went on past {MAX_CHAIN_TURNS:,} turns. "
                    "Look for a rule that always says again."
                )
            if turns and not frames:
                turns[-1] = replace(turns[-1], board=None)
            turns.append(self._run("play_turn", None, Report(self.program)))
            now = self.position.bitboards.tobytes(), self.position.generator
            if now == mark:
                break
            if len(turns).bit_count() == 1:
                mark = now
        return turns

    def _call(self, kernel: str, pressed: Movement | None) -> None:
        state = self._state
        state.pressed.memory[:] = 0
        if pressed is not None:
            state.pressed[pressed] = 1
        state.logged = 0
        # Reading the board back is work too, which shows in a long chain on a huge level.
        state.work += len(self.position.bitboards) // 2
        KERNELS.call(kernel, state)
        if state.cut:
            raise LimitError(
                f"A move in {self._name} needs more work than the engine's bound allows. Look for "
                "rules that never settle, or a rule whose brackets and ellipses match in very many ways."
            )

    def _read_board(self) -> None:
        """Bitboards that did not change are shared with the last board, which keeps the undo stack small."""
        planes, old, new = self.program.planes, self.position.bitboards, lasting_bitboards(self._state)
        self.position = Position(new, self._state.generators.tobytes())
        differs = (old != new)[: len(planes.objects) * planes.words].reshape(-1, planes.words)
        if changed := differs.any(axis=1).nonzero()[0].tolist():
            bitboards, words = [*self._board.bitboards], new.reshape(-1, planes.words)
            for plane in changed:
                bitboards[planes.objects[plane]] = int.from_bytes(words[plane].tobytes(), "little")
            self._board = Board(
                self._board.definition, self._board.width, self._board.height, tuple(bitboards)
            )

    def _run(self, kernel: str, move: Move | None, report: Report) -> Turn:
        state, before, restart_state = self._state, self._board, self.checkpoint or self.origin
        pressed = move.movement if move else None
        self._call(kernel, pressed)
        self._read_board()
        self.won, self.again, changed = bool(state.won), bool(state.pending), self._board is not before
        entries = state.log[: state.logged].reshape(-1, ENTRY_SIZE).tolist()
        report.read(entries, has_input=pressed is not None, changed=changed)
        boards = {Push.BEFORE: before, Push.RESTART_STATE: restart_state, Push.AFTER: self._board}
        self._undo_stack += [boards[push] for push in report.pushes]
        if report.checkpoint:
            start = state.start
            saved = self.position.bitboards[len(start) : 2 * len(start)]
            self.checkpoint = self.program.planes.to_board(saved ^ start)
        if self.won:
            report.play("endlevel")
        return Turn(
            move=move,
            board=self._board,
            changed=changed,
            cancelled=report.cancelled,
            restarted=report.restarted,
            checkpoint=report.checkpoint,
            won=self.won,
            again=self.again,
            messages=tuple(report.messages),
            sounds=tuple(report.sounds),
            trace=self._narrator.tell(entries, before, restart_state) if self._narrator else (),
        )
