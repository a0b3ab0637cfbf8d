"""One level being played: moves, `again` chains, undo and restart."""

import copy
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from puzzlewright.engine.board import Board
from puzzlewright.engine.camera import follow, whole
from puzzlewright.engine.chance import seeded_generator
from puzzlewright.engine.controls import Controls, Refusal
from puzzlewright.engine.machine import KERNELS, lasting_bitboards, load_bitboards, new_state
from puzzlewright.engine.moves import Move, key_code, parse_move
from puzzlewright.engine.rulebook import Rulebook
from puzzlewright.engine.state import Keys, Logging, SettingsPart, TurnEffect
from puzzlewright.engine.trace import Narrator
from puzzlewright.engine.turn import Exit, Sound, Turn
from puzzlewright.errors import InputError, LimitError
from puzzlewright.interruption import allow_interruption
from puzzlewright.language.definition import Prelude
from puzzlewright.native.layout import Int64s


class Position(NamedTuple):
    """All that the future of a play depends on, undo aside."""

    bitboards: Int64s
    """Of the lasting planes of its program."""
    generator: bytes


class _Moment(NamedTuple):
    """What an undo or a restart goes back to."""

    board: Board
    move_count: int
    twiddles: tuple[int, ...]
    """As in `State.settings`."""


_PLAIN_KEYS = frozenset(Move) - {Move.UNDO, Move.RESTART}
_REBUILT = ("program", "_state", "_narrator")


def _shape(board: Board) -> tuple[int, int, int]:
    return len(board.bitboards), board.width, board.height


class Play:
    """Made by `Game.play`. A move past the bound on work raises `LimitError` and changes nothing."""

    def __init__(
        self,
        game: Rulebook,
        level: int | Board,
        seed: str,
        *,
        explain: bool = False,
        settle: bool = True,
        checkpoint: Board | None = None,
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
        self.exit: Exit | None = None
        """Once a move has left the level, others are discarded."""
        self.status = ""
        """The text of the status line."""
        self._is_chained = False
        self._release: Move | None = None
        """The second half of a click, which is pending like an `again` turn."""
        self._board = self.start
        if checkpoint is not None:
            if _shape(checkpoint) != _shape(self._board):
                raise InputError(f"This checkpoint does not belong to {self._name}.")
            self._board = checkpoint
        self.checkpoint = checkpoint
        """What a restart goes back to, if not the level as written."""
        self.origin = self._board
        """The board that it began on."""
        self.count = 0
        """The moves that lead here, without ticks and those that changed nothing or were taken back."""
        self._explain = explain
        self._moves: list[Move] = []
        self._undo_stack: list[_Moment] = []
        self._boot()
        self._twiddles = (0,) * (len(self._state.settings) // len(SettingsPart))
        self._restart_point = self._moment
        self._hides_clicks = game.hides_clicks(self._board)
        self.controls = Controls(follow(self._board) if self._hides_clicks else whole(self._board))
        """With the position and the settings, all that `refusal` depends on."""
        load_bitboards(self._state, self._state.start, 1)
        self.position = Position(lasting_bitboards(self._state), seeded_generator(seed))
        self._go_to(self.position)
        sounds = self._sounds("startlevel")
        if game.definition.prelude.run_rules_on_level_start and checkpoint is None:
            first = self._run("play_opening", None, sounds)
        else:
            first = Turn(board=self._board, sounds=sounds)
        self.opening = (first, *self._run_chain(frames=explain)) if settle else (first,)
        """The turns that ran before the first move."""

    def __repr__(self) -> str:
        return f"<Play of {self._name} after {self.moves!r}{', won' if self.won else ''}>"

    @property
    def _name(self) -> str:
        return "a board" if self.level is None else f"level {self.level}"

    @property
    def board(self) -> Board:
        """To go on from another board, start a play of that one."""
        return self._board

    @property
    def prelude(self) -> Prelude:
        """The game's settings, as its rules have changed them."""
        cues = [self.program.cues[cue] for cue in self._twiddles if cue]
        changes: dict[str, Any] = {cue.kind: cue.value for cue in cues}
        return replace(self.game.definition.prelude, **changes) if changes else self.game.definition.prelude

    @property
    def _moment(self) -> _Moment:
        return _Moment(self._board, self.count, self._twiddles)

    @property
    def moves(self) -> str:
        """Every move so far, but for those that were discarded."""
        return "".join(self._moves)

    @property
    def undo_boards(self) -> list[Board]:
        """The undo stack, oldest first."""
        return [moment.board for moment in self._undo_stack]

    def refusal(self, move: Move | str) -> Refusal | None:
        """Why a person could not make this move now, if so. `press` takes it all the same."""
        return self.controls.refusal(parse_move(move), self.prelude)

    def available_moves(self) -> tuple[Move, ...]:
        """The keys and clicks that a person has now, without undo and restart."""
        prelude, keys = self.prelude, self.game.keys_for(self._board)
        return tuple(key for key in keys if not self.controls.refusal(key, prelude))

    def first_refusal(self, moves: Iterable[Move]) -> tuple[int, Refusal] | None:
        """The index of the first of these moves that a person could not make, and why. It plays a copy."""
        twin = self.copy()
        for index, move in enumerate(moves):
            if twin.won or twin.exit:
                break
            if refusal := twin.refusal(move):
                return index, refusal
            twin.press(move)
        return None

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
            KERNELS.call("begin_chain", self._state)
            return self._run_pending()

    def settle(self, *, frames: bool = False) -> tuple[Turn, ...]:
        """Plays out a pending `again` chain, as `press` does."""
        with self._attempt():
            return tuple(self._run_chain(frames=frames))

    def return_from_link(self) -> tuple[Turn, ...]:
        """Goes on as when the linked level has been won: with a turn that has no input, and cannot win."""
        if not self.exit or self.exit.by != "link":
            raise InputError("This level was not left by a link.")
        with self._attempt():
            self.exit = None
            self.place(self._board)
            return self._run("play_opening"), *self._run_chain(frames=self._explain)

    def is_won_by(self, moves: Sequence[Move]) -> bool:
        """Whether the moves win from here, with none discarded. The play is untouched."""
        is_plain = _PLAIN_KEYS.issuperset(moves) and not self.program.has_detours and not self._explain
        if self.won or self.again or self.exit or not is_plain or not moves:
            twin = self.copy()
            has_won = all(map(twin.press, moves)) and twin.won
            self._state.has_unsettled |= twin._state.has_unsettled
            return has_won
        # Nothing will be taken back, so no board has to be read, and only the engine's state changes.
        state, keys = self._state, Keys(codes=np.fromiter(map(key_code, moves), np.int32))
        try:
            while True:
                allow_interruption()
                self._call("play_turns", None, keys)
                while state.pending:
                    allow_interruption()
                    self._call("play_again", None)
                if keys.played == len(moves) or state.won or state.endless or state.left:
                    return keys.played == len(moves) and bool(state.won)
        finally:
            self._go_to(self.position)

    @property
    def has_unsettled(self) -> bool:
        """Some rules did not settle: in the opening, in a move since the last copy, or in `is_won_by`."""
        return bool(self._state.has_unsettled) or any(turn.unsettled for turn in self.opening)

    def copy(self) -> "Play":
        """An independent play at the same point, with the same undo stack and generator."""
        return copy.copy(self)

    def snapshot(self) -> dict[str, Any]:
        """For `restore`. It costs much less than a copy."""
        return self.__getstate__()

    def restore(self, snapshot: dict[str, Any]) -> None:
        vars(self).update(snapshot, _moves=[*snapshot["_moves"]], _undo_stack=[*snapshot["_undo_stack"]])
        self._go_to(self.position)

    def __getstate__(self) -> dict[str, Any]:
        fields = {name: value for name, value in vars(self).items() if name not in _REBUILT}
        return fields | {"_moves": [*self._moves], "_undo_stack": [*self._undo_stack]}

    def __setstate__(self, fields: dict[str, Any]) -> None:
        vars(self).update(fields)
        self._boot()
        self._go_to(self.position)

    def _boot(self) -> None:
        self.program = self.game.program(self.origin, explain=self._explain)
        logging = Logging.EVERYTHING if self._explain else Logging.EFFECTS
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
        prelude = self.prelude
        is_discarded = {Move.UNDO: prelude.noundo, Move.RESTART: prelude.norestart}.get(move, self.again)
        halves = self._halves(move)
        if self.won or self.exit or is_discarded or not halves:
            return None
        self._moves.append(move)
        self._release = halves[1] if len(halves) > 1 else None
        self.status = self.status if move is Move.TICK else ""
        if move is Move.UNDO:
            changed = self._undo()
            self.again = self._is_chained
            return Turn(move, self._board, changed, again=self.again, sounds=self._sounds("undo") * changed)
        if move is Move.RESTART:
            has_undone = self._is_chained and not prelude.noundo and self._undo()
            return self._run("play_restart", move, self._sounds("undo") * has_undone)
        return self._run("play_turn", halves[0])

    def _halves(self, move: Move) -> list[Move]:
        """What runs a turn: for a click none, one or two of its events."""
        if not (click := move.click):
            return [move]
        is_inside = click.x < self._board.width and click.y < self._board.height
        return click.turns(self.game.definition.mouse[click.button]) if is_inside else []

    def _run_pending(self) -> Turn:
        if self._is_chained:
            return self._run("play_again")
        release, self._release = self._release, None
        return self._run("play_turn", release)

    def _sounds(self, event: str) -> tuple[Sound, ...]:
        seed = self.game.definition.event_sounds.get(event)
        return () if seed is None else (Sound.from_written(event, seed),)

    def _undo(self, *, skips_equal: bool = True) -> bool:
        # A copy, so that a failed attempt finds the old stack whole.
        stack = self._undo_stack = [*self._undo_stack]
        while skips_equal and stack and stack[-1].board == self._board:
            stack.pop()
        if not stack:
            return False
        board, self.count, self._twiddles = stack.pop()
        self.place(board)
        return True

    def place(self, board: Board) -> None:
        """Stands on a board that this level can reach, as undo does: checkpoint and generator stay."""
        self._board, self.again, self._is_chained, self._release = board, False, False, None
        tables, bitboards = self.program.tables, self.position.bitboards.copy()
        bitboards[: len(self._state.start)] = self.program.planes.from_board(self._board)
        bitboards[tables.first_movement_plane * tables.words :] = 0
        self._go_to(Position(bitboards, self.position.generator))
        self._follow()

    def _follow(self) -> None:
        if self._hides_clicks:
            self.controls = self.controls._replace(view=follow(self._board, self.controls.view, self.prelude))

    def _run_chain(self, *, frames: bool) -> list[Turn]:
        turns: list[Turn] = []
        if self.again:
            KERNELS.call("begin_chain", self._state)
        while self.again and not self._state.endless:
            allow_interruption()
            if turns and not frames:
                turns[-1] = replace(turns[-1], board=None)
            turns.append(self._run_pending())
        return turns

    def _call(self, kernel: str, move: Move | None, *arguments: Keys) -> None:
        state = self._state
        KERNELS.call("press_alone", state, key_code(move or Move.TICK))
        if self._twiddles:
            state.settings[:] = self._twiddles * 2 + self._restart_point.twiddles
        state.logged = state.effects_end = state.motions_shown = 0
        # Reading the board back is work too, which shows in a long chain on a huge level.
        state.work += len(self.position.bitboards) // 2
        KERNELS.call(kernel, state, *arguments)
        if not state.cut:
            return
        if state.chain_turns > state.max_chain_turns:
            raise LimitError(
                f"An again chain in {self._name} went on past {state.max_chain_turns:,} turns. "
                "Look for a rule that always says again."
            )
        raise LimitError(
            f"A move in {self._name} needs more work than the engine's bound allows. Look for "
            "rules that never settle, or a rule whose brackets and ellipses match in very many ways."
        )

    def _read_board(self) -> None:
        """Bitboards that did not change are shared with the last board, which keeps the undo stack small."""
        planes, old, new = self.program.planes, self.position.bitboards, lasting_bitboards(self._state)
        self.position = Position(new, self._state.generators.tobytes())
        size, before, after = 8 * planes.words, old.tobytes(), new.tobytes()
        end = size * len(planes.objects)
        if changed := [at for at in range(0, end, size) if before[at : at + size] != after[at : at + size]]:
            bitboards = [*self._board.bitboards]
            for at in changed:
                bitboards[planes.objects[at // size]] = int.from_bytes(after[at : at + size], "little")
            self._board = Board(
                self._board.definition, self._board.width, self._board.height, tuple(bitboards)
            )

    def _read_effects(self) -> defaultdict[int, list[int]]:
        """The subjects of each `TurnEffect`, in order."""
        effects, numbers = defaultdict(list), iter(self._state.effects[: self._state.effects_end].tolist())
        for effect in numbers:
            effects[effect].append(next(numbers))
        return effects

    def _keep_history(self, before: _Moment, move: Move | None, effects: defaultdict[int, list[int]]) -> None:
        if effects[TurnEffect.RESTARTED]:
            self.count = self._restart_point.move_count
        elif move not in (None, Move.TICK) and (self.won or self._board is not before.board):
            self.count += 1
        moments = before, self._restart_point, self._moment
        self._undo_stack += [moments[push] for push in effects[TurnEffect.PUSH]]
        if effects[TurnEffect.CHECKPOINT]:
            start = self._state.start
            saved = self.position.bitboards[len(start) : 2 * len(start)]
            self.checkpoint = self.program.planes.to_board(saved ^ start)
            self._restart_point = self._moment._replace(board=self.checkpoint)

    def _link(self) -> Exit | None:
        """Links belong to a level's place among the others, so a play of a mere board has none."""
        players = int.from_bytes(self._state.link_cells.tobytes(), "little")
        links = self.game.levels[self.level - 1].links if self.level else ()
        return next((Exit("link", target) for cell, target in links if players >> cell & 1), None)

    def _run(self, kernel: str, move: Move | None = None, sounds: tuple[Sound, ...] = ()) -> Turn:
        state, program = self._state, self.program
        before, restart_state, prelude = self._moment, self._restart_point.board, self.prelude
        self._call(kernel, move)
        self._read_board()
        self.won, release = bool(state.won), self._release
        if self._twiddles:
            self._twiddles = tuple(state.settings[: len(self._twiddles)].tolist())
        effects = self._read_effects()
        self._keep_history(before, move, effects)
        messages: tuple[str, ...] = ()
        status = None
        for cue in effects[TurnEffect.CUE]:
            kind, text, value = program.cues[cue]
            if kind in ("goto", "quit"):
                self.exit = Exit(kind, value if isinstance(value, int) else None)
            elif kind == "link":
                self.exit = self._link()
            elif kind == "undo":
                sounds += self._sounds("undo") * self._undo(skips_equal=False)
            elif text is not None and kind == "status":
                self.status = status = text
            elif text is not None and kind == "message":
                messages += (text,)
            elif text is not None:
                sounds += (Sound.from_written(kind, text),)
        self._is_chained, self._release = bool(state.pending or state.endless) and not self.exit, release
        self.again = self._is_chained or bool(release and not self.won and not self.exit)
        turn = Turn(
            move=move,
            board=self._board,
            changed=self._board is not before.board,
            cancelled=bool(effects[TurnEffect.CANCELLED]),
            restarted=bool(effects[TurnEffect.RESTARTED]),
            checkpoint=bool(effects[TurnEffect.CHECKPOINT]),
            won=self.won,
            again=self.again,
            messages=messages,
            sounds=sounds + self._sounds("endlevel") if self.won else sounds,
            trace=self._narrator.tell(before.board, restart_state) if self._narrator else (),
            fired=frozenset([program.variants[rule].line for rule in effects[TurnEffect.FIRED]]),
            unsettled=tuple(
                [
                    program.groups[group].variants[0].line
                    for group in effects[TurnEffect.UNSETTLED]
                    if program.groups[group].variants
                ]
            ),
            status=status,
            exit=self.exit,
        )
        self._follow()
        if prelude.throttle_movement:
            self.controls = self.controls.timed(move, turn, prelude)
        return turn
