"""Packs levels for a page. A pack is deflated, and holds

| the length of the header, in 4 bytes | the header, as JSON | the blobs that it lists, shortest first |

Blobs of one size are mostly the same table of different levels, so that order deflates a quarter better.
They hold small 32-bit numbers, so the first bytes of all words are written together, then the second bytes,
and so on: that halves their size.
"""

import json
import zlib
from collections.abc import Iterable
from typing import Any

import numpy as np

from puzzlewright.engine import Board, Game
from puzzlewright.engine.machine import new_state
from puzzlewright.engine.state import Journal, Logging, State
from puzzlewright.language.definition import SmoothScreen
from puzzlewright.language.vocabulary import TWIDDLES
from puzzlewright.search.frontier_memory import Frontier
from puzzlewright.search.graph_memory import NodeStore, Path, Round, Workspace
from puzzlewright.search.pruning.memory import Deadlocks
from puzzlewright.search.query import Query
from puzzlewright.search.verdicts import coverage_of
from puzzlewright.wasm.image import Blobs, field_offsets, write_image
from puzzlewright.wasm.kernels import PageSearch
from puzzlewright.wasm.search import search_image

_SETTINGS = ("noundo", "norestart", "run_rules_on_level_start", "realtime_interval")


def _for_hints(game: Game, board: Board, blobs: Blobs) -> dict[str, Any]:
    coverage, prelude = (
        coverage_of(game, game.program(board), board, Query(prune=False)),
        game.definition.prelude,
    )
    return {
        "keys": game.keys_for(board),
        "search": search_image(game, board, blobs),
        "canRewindingHelp": coverage.can_rewinding_help,
        "hasGestures": coverage.has_gestures,
        "hasExits": coverage.has_exits,
        "mayLackMoves": coverage.may_refuse,
        "isThrottled": bool(prelude.throttle_movement and prelude.realtime_interval),
    }


def _level(game: Game, level: int | Board, blobs: Blobs, hints: bool) -> dict[str, Any]:
    board = game.board(level)
    program = game.program(board)
    state = new_state(program, 1, logging=Logging.EFFECTS)
    state.incoming = np.zeros(program.tables.lasting_slots // 64, np.int64)
    return {
        "width": board.width,
        "height": board.height,
        "objects": program.planes.objects,
        "start": blobs.add(program.planes.from_board(board).tobytes()),
        "firstMovement": program.tables.first_movement_plane,
        "links": () if isinstance(level, Board) else game.levels[level - 1].links,
        "cues": [
            (kind, text, value._asdict() if isinstance(value, SmoothScreen) else value)
            for kind, text, value in program.cues
        ],
        "play": write_image(state, blobs, (State, Journal)),
        **(_for_hints(game, board, blobs) if hints else {}),
    }


def pack_levels(game: Game, levels: Iterable[int | Board], *, hints: bool = True) -> bytes:
    """Without `hints` they can be played, but not searched."""
    definition, blobs = game.definition, Blobs()
    header = {
        "levels": [_level(game, level, blobs, hints) for level in levels],
        "game": {
            "objects": [(thing.name, thing.layer) for thing in definition.objects],
            "sounds": definition.event_sounds,
            "prelude": {name: getattr(definition.prelude, name) for name in _SETTINGS},
            "mouse": [
                {"down": bool(button.down or button.clicks), "drag": bool(button.drag), "up": bool(button.up)}
                for button in definition.mouse
            ],
            "twiddles": TWIDDLES,
            "usesChance": game.uses_chance,
            "structs": field_offsets(
                State, NodeStore, Round, Workspace, Frontier, Path, Deadlocks, PageSearch
            ),
        },
        "blobs": [len(blob) for blob in blobs.indexes],
    }
    text = json.dumps(header, separators=(",", ":")).encode()
    shortest_first: list[bytes] = sorted(blobs.indexes, key=len)
    tables = b"".join(shortest_first)
    words = np.frombuffer(tables + bytes(-len(tables) % 4), np.uint8).reshape(-1, 4)
    return zlib.compress(b"".join([len(text).to_bytes(4, "little"), text, words.T.tobytes()]), 7)
