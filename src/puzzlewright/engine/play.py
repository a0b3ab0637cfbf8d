"""One level being played: moves, `again` chains, undo and restart."""

import copy
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from puzzlewright.engine.board import Board
from puzzlewright.engine.chance import seeded_generator
from puzzlewright.engine.machine import KERNELS, lasting_bitboards, load_bitboards, new_state
from puzzlewright.engine.moves import Move, parse_move
from puzzlewright.engine.report import Push, Report, Turn
from puzzlewright.engine.state import ENTRY_SIZE, MAX_CHAIN_TURNS, Logging
from puzzlewright.engine.trace import TraceEvent, Tracer
from puzzlewright.errors import InputError, LimitError
from puzzlewright.native.layout import Int64s

if TYPE_CHECKING:
    from puzzlewright.engine.game import Game


class Position(NamedTuple):
    """All that the future of a play depends on, undo aside."""

    bitboards: Int64s
    """Of the lasting planes of its program."""
    generator: bytes


class Play:
    """Made by `Game.play`. A move past the bound on work raises `LimitError` and changes nothing."""

    def __init__(
        self, game: "Game", level: int, seed: str, *, explain: bool, settle: bool, checkpoint: Board | None
    ) -> None:
        self.game = game
        self.level = level
        self.seed = seed
        self.won = False
        self.again = False
        """An `again` turn is pending. After `press`, this means that the chain never ends."""
        self.board = game.board(level)
        if checkpoint is not None:
            if len(checkpoint.bitboards) != len(self.board.bitboards):
                raise InputError("This checkpoint belongs to another game.")
            self.board = checkpoint
        self.checkpoint = checkpoint
        """What a restart goes back to, if not the level as written."""
        self._start = self.board
        self._explain = explain
        self._moves: list[Move] = []
        self._undo_stack: list[Board] = []
        self._boot()
        self._go_to(Position(self.program.tables.start, seeded_generator(seed)))
        report = Report(self.program)
        report.play("startlevel")
        if game.definition.prelude.run_rules_on_level_start and checkpoint is None:
            first = self._run("play_opening", None, report)
        else:
            first = Turn(board=self.board, sounds=tuple(report.sounds))
        self.opening = (first, *self._run_chain(frames=explain)) if settle else (first,)
        """The turns that ran before the first move."""

    def __repr__(self) -> str:
        return f"<Play of level {self.level} after {self.moves!r}{', won' if self.won else ''}>"

    @property
    def moves(self) -> str:
        """Every move so far, but for those that were discarded."""
        return "".join(self._moves)

    @property
    def position(self) -> Position:
        return Position(lasting_bitboards(self._state), self._state.generators.tobytes())

    def press(self, move: Move | str, *, frames: bool = False) -> tuple[Turn, ...]:
        """Plays one move with its whole `again` chain, and returns the turns.

        With `frames` every turn keeps its board, else only the first and the last. A chain that provably
        repeats is left pending. There are no turns if the move is discarded, as after a win.
        """
        before = self._remember()
        first = self.begin(move)
        try:
            return (first, *self._run_chain(frames=frames or self._explain)) if first else ()
        except LimitError:
            self._recall(before)
            raise

    def begin(self, move: Move | str) -> Turn | None:
        """Plays only a move's first turn; `advance` plays the others. None if the move is discarded."""
        move, prelude = parse_move(move), self.game.definition.prelude
        is_discarded = {Move.UNDO: prelude.noundo, Move.RESTART: prelude.norestart}.get(move, self.again)
        if self.won or is_discarded:
            return None
        report = Report(self.program)
        self._state.work = 0
        if move is Move.UNDO:
            changed = self._undo(report)
            turn = Turn(move, self.board, changed, again=self.again, sounds=tuple(report.sounds))
        elif move is Move.RESTART:
            turn = self._restart(report)
        else:
            turn = self._run("play_turn", move, report)
        self._moves.append(move)
        return turn

    def advance(self) -> Turn:
        """Plays the pending `again` turn."""
        if not self.again:
            raise InputError("No again turn is pending.")
        self._state.work = 0
        return self._run("play_turn", None, Report(self.program))

    def settle(self, *, frames: bool = False) -> tuple[Turn, ...]:
        """Plays out a pending `again` chain, as `press` does."""
        self._state.work = 0
        return tuple(self._run_chain(frames=frames))

    def copy(self) -> "Play":
        """An independent play at the same point, with the same undo stack and generator."""
        return copy.copy(self)

    def __getstate__(self) -> dict[str, Any]:
        fields = {name: value for name, value in vars(self).items() if name not in ("program", "_state")}
        return fields | {
            "_moves": [*self._moves],
            "_undo_stack": [*self._undo_stack],
            "position": self.position,
        }

    def __setstate__(self, fields: dict[str, Any]) -> None:
        position = fields.pop("position")
        vars(self).update(fields)
        self._boot()
        self._go_to(position)

    def _boot(self) -> None:
        self.program = self.game.program(self._start, explain=self._explain)
        self._state = new_state(
            self.program, 1, logging=Logging.EVERYTHING if self._explain else Logging.FIRSTS
        )

    def _go_to(self, position: Position) -> None:
        load_bitboards(self._state, position.bitboards, 1)
        self._state.generators[:] = np.frombuffer(position.generator, np.uint8)

    def _remember(self) -> tuple[Any, ...]:
        return self.position, self.board, self.checkpoint, self.again, len(self._moves), len(self._undo_stack)

    def _recall(self, memory: tuple[Any, ...]) -> None:
        position, self.board, self.checkpoint, self.again, moves, pushes = memory
        del self._moves[moves:], self._undo_stack[pushes:]
        self._go_to(position)

    def _undo(self, report: Report) -> bool:
        stack, tables = self._undo_stack, self.program.tables
        while stack and stack[-1] == self.board:
            stack.pop()
        if not stack:
            return False
        self.board, self.again = stack.pop(), False
        bitboards = lasting_bitboards(self._state)
        bitboards[: len(tables.start)] = self.program.planes.from_board(self.board)
        bitboards[tables.first_movement_plane * tables.words :] = 0
        load_bitboards(self._state, bitboards, 1)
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
            if len(turns) == MAX_CHAIN_TURNS:
                raise LimitError(
                    f"An again chain in level {self.level} went on past {MAX_CHAIN_TURNS:,} turns."
                )
            if turns and not frames:
                turns[-1] = replace(turns[-1], board=None)
            turns.append(self._run("play_turn", None, Report(self.program)))
            now = lasting_bitboards(self._state).tobytes(), self._state.draws[0]
            if now == mark:
                break
            if len(turns).bit_count() == 1:
                mark = now
        return turns

    def _run(self, kernel: str, move: Move | None, report: Report) -> Turn:
        state, planes, before = self._state, self.program.planes, self.board
        position, restart_state = self.position, self.checkpoint or self._start
        pressed = move.movement if move else None
        state.pressed.memory[:] = 0
        if pressed is not None:
            state.pressed[pressed] = 1
        state.logged = state.is_log_full = 0
        KERNELS.call(kernel, state)
        if state.cut:
            self._go_to(position)
            raise LimitError(f"A move in level {self.level} needs more work than the engine's bound allows.")
        self.board, self.won, self.again = (
            planes.to_board(state.occupied[1:]),
            bool(state.won),
            bool(state.pending),
        )
        entries = state.log[: state.logged].reshape(-1, ENTRY_SIZE).tolist()
        changed = self.board != before
        report.read(entries, has_input=pressed is not None, changed=changed)
        boards = {Push.BEFORE: before, Push.RESTART_STATE: restart_state, Push.AFTER: self.board}
        self._undo_stack += [boards[push] for push in report.pushes]
        if report.checkpoint:
            start = self.program.tables.start
            self.checkpoint = planes.to_board(state.occupied[1 + len(start) :][: len(start)] ^ start)
        if self.won:
            report.play("endlevel")
        trace: tuple[TraceEvent, ...] = ()
        if self._explain:
            tracer = Tracer(self.program, before.cells, restart_state.cells)
            trace = tracer.read(entries, is_cut_short=bool(state.is_log_full), won=self.won)
        return Turn(
            move=move,
            board=self.board,
            changed=changed,
            cancelled=report.cancelled,
            restarted=report.restarted,
            checkpoint=report.checkpoint,
            won=self.won,
            again=self.again,
            messages=tuple(report.messages),
            sounds=tuple(report.sounds),
            trace=trace,
        )
