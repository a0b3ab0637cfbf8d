"""The options of a player who thinks in actions, as a graph that grows where it is asked."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from puzzlewright.analysis.grid import cell_step
from puzzlewright.design.rating.memory import OptionStore, PlaneRole, WatchedPlane
from puzzlewright.engine import Play
from puzzlewright.engine.machine import KERNELS as ENGINE
from puzzlewright.engine.machine import new_state
from puzzlewright.engine.moves import key_code
from puzzlewright.language.rules import Movement, members
from puzzlewright.native.layout import Int32s, Int64s, Table
from puzzlewright.native.library import Library
from puzzlewright.search.actions import Walking

KERNELS = Library("puzzlewright.design.rating.kernels", "rating")

_LANES = 128
_MOST_BYTES = 48 << 20
_MOST_WORK = 150_000_000
"""About a second. Past either bound, the options that lie farthest off are not seen."""


class OptionList(NamedTuple):
    """For each option of some nodes: which of them it belongs to, where it leads, and the walk before it."""

    owners: Int32s
    targets: Int32s
    walks: Int32s


class OptionGraph:
    def __init__(self, play: Play, walking: Walking, moves: int, nodes: int) -> None:
        """From the start of a play, with room for a solution of so many moves, and so many nodes more."""
        program, board = play.program, play.origin
        keys, words = play.game.keys_for(board), len(play.position.bitboards)
        nodes = moves + 1 + min(nodes, _MOST_BYTES // (8 * words + 4 * len(keys) + 100))
        lanes = min(_LANES, 8 * max(1, _MOST_BYTES // (512 * words)))
        state = new_state(
            program,
            lanes,
            start=program.planes.from_board(board),
            shares_generator=True,
            has_restart_key=False,
        )
        state.generators[:] = np.frombuffer(play.position.generator, np.uint8)
        roles = dict.fromkeys(walking.substance, PlaneRole.SUBSTANCE) | {
            alike: PlaneRole.PLAYER if alike & walking.player else PlaneRole.COMPANION
            for alike in walking.walkers
        }
        watched = [
            WatchedPlane(program.planes.of_fact[thing], role, alike >> thing == 1)
            for alike, role in roles.items()
            for thing in members(alike)
        ]
        self._allowed = 0
        self._steps = steps = {
            name[0]: cell_step(Movement[name], board.height) for name in ("UP", "DOWN", "LEFT", "RIGHT")
        }
        identity, substance, players, places, draws, remoteness = np.empty((6, nodes), np.int64)
        queue, visits, distances, sources, owners, targets, walks = np.empty((7, nodes), np.int32)
        self.store = OptionStore(
            state=state,
            play_move=ENGINE.address("play_move"),
            lanes=lanes,
            key_codes=np.array([key_code(key) for key in keys], np.int32),
            key_steps=np.array([steps.get(key, 0) for key in keys], np.int32),
            watched=Table(watched),
            words=words,
            work=0,
            room=nodes,
            table=np.zeros(2 << nodes.bit_length(), np.int32),
            bitboards=np.empty(nodes * words, np.int64),
            identity=identity,
            substance=substance,
            players=players,
            places=places,
            draws=draws,
            won=np.empty(nodes, np.uint8),
            is_queued=np.empty(nodes, np.uint8),
            edges=np.empty(nodes * len(keys), np.int32),
            loaded=np.zeros(lanes * words, np.int64),
            played=np.empty(lanes * words, np.int64),
            queue=queue,
            visits=visits,
            steps=distances,
            sources=sources,
            owners=owners,
            targets=targets,
            walks=walks,
            remoteness=remoteness,
            idle=np.zeros(words, np.int64),
            spare=np.zeros(words, np.int64),
            cells=np.empty(2 * program.planes.span, np.int32),
        )

    def follow(self, positions: Sequence[Int64s], moves: Sequence[str]) -> tuple[list[int], list[int]]:
        """Adds a solution. Returns the indexes of its choices, and its nodes at the start and after each."""
        store, indexes = self.store, []
        store.idle[:] = np.bitwise_and.reduce(positions)
        changed = (np.bitwise_or.reduce(positions) ^ store.idle).reshape(-1, store.state.tables.words)
        store.spare[:] = store.idle * changed.any(axis=1).repeat(changed.shape[1])
        path = [last := self._add(positions[0], won=False)]
        for index, move in enumerate(moves):
            node = self._add(positions[index + 1], won=index + 1 == len(moves))
            if not KERNELS.call("is_step", store, last, self._steps.get(move, 0), node):
                indexes.append(index)
                path.append(node)
            last = node
        for node in path:
            KERNELS.call("measure", store, node)
        return indexes, path

    def options(self, nodes: Int32s) -> OptionList:
        """Good until the next call."""
        store = self.store
        store.sources[: len(nodes)] = nodes
        count = KERNELS.call("list_options", store, len(nodes))
        return OptionList(store.owners[:count], store.targets[:count], store.walks[:count])

    def allow(self, share: float) -> None:
        """Lets the graph use this share of its room and its work in all, so that the end gets some too."""
        self.store.work += int(share * _MOST_WORK) - self._allowed
        self._allowed = int(share * _MOST_WORK)
        self.store.room = max(self.store.count, int(share * len(self.store.identity)))

    def _add(self, bitboards: Int64s, *, won: bool) -> int:
        self.store.played[: len(bitboards)] = bitboards
        return KERNELS.call("add_node", self.store, 0, won, 0)
