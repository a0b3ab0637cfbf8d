"""Lays a level's triggers out as the tables from which the kernels flood its walks."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from puzzlewright.analysis.grid import Cells, cell_step, shifted, starts_with_room
from puzzlewright.analysis.walks import CellTest, RunTest, Triggers, find_triggers
from puzzlewright.engine import Move
from puzzlewright.engine.program import Program
from puzzlewright.engine.tables import Range
from puzzlewright.language.rules import ObjectSet, members
from puzzlewright.native.layout import MAX_LANES, VECTOR_WORDS, Int64s, Table, zeros
from puzzlewright.search.heuristic.walks import guess_triggers
from puzzlewright.search.problem import Problem
from puzzlewright.search.pruning import fatal_cells
from puzzlewright.search.pruning.memory import Deadlocks
from puzzlewright.search.walk_memory import MAX_CELLS, RunTestRow, TestRow, TriggerRow, Walks

_MOST_VARIANTS = 4000
_MOST_PLAYERS = 31
_MOST_TRIGGERS = 2000
"""With more, testing them costs what playing the walks would."""


def find_walks(problem: Problem, walking: frozenset[int] | None = None) -> Walks | None:
    """None if the level has none to speak of. Given the lines that fire in walks, it guesses."""
    program, keys = problem.program, problem.keys
    layout = None if len(problem.throttle) else _layout(program, keys, walking, bool(problem.never))
    if not layout:
        return None
    tables = layout.tables | {"bitboards": layout.bitboards(problem.deadlocks)}
    return _new_walks(tables, layout.unanchored, program.width * program.height, len(keys))


@lru_cache(maxsize=64)
def _layout(
    program: Program, keys: tuple[Move, ...], walking: frozenset[int] | None, forbids_rules: bool
) -> "_Layout | None":
    players = [*members(program.definition.player.objects & program.live)]
    is_large = program.width * program.height > MAX_CELLS or len(program.variants) > _MOST_VARIANTS
    if is_large or len(players) > _MOST_PLAYERS or any(key.click for key in keys):
        return None
    movements = [key.movement for key in keys]
    found = (
        guess_triggers(program, movements, walking)
        if walking is not None
        else find_triggers(program.facts, program.live, program.variants, movements, forbids_rules)
    )
    if not found or sum(map(len, (*found.pressing, *found[1:]))) > _MOST_TRIGGERS:
        return None
    return _Layout(program, players, found)


class _Layout:
    def __init__(self, program: Program, players: Sequence[int], found: Triggers) -> None:
        self._program = program
        self._lists: list[int] = []
        self._tests: list[TestRow] = []
        self._anchors: dict[tuple[Cells, ObjectSet, int], int] = {}
        """Numbered: the cells in which a run fits, what it pushes out of the player's way, and where to."""
        blockers = program.facts.rivals(players[0]) & program.live & ~program.definition.player.objects
        self._add_test(CellTest(0, blockers, False), 0)
        lists = (found.arriving, found.leaving, found.anywhere, *found.pressing)
        elsewhere = {
            (run, 0): None for triggers in lists for trigger in triggers for run in trigger.elsewhere
        }
        runs = {key: number for number, key in enumerate(elsewhere)}
        rows, ranges = list[TriggerRow](), list[Range]()
        for triggers in lists:
            ranges.append(Range(len(rows), len(rows) + len(triggers)))
            for trigger in triggers:
                run = runs.setdefault((trigger.run, trigger.anchor), len(runs)) if trigger.run else -1
                worn = sum((trigger.players >> player & 1) << bit for bit, player in enumerate(players))
                rows.append(TriggerRow(run, worn, *self._add_list(runs[run, 0] for run in trigger.elsewhere)))
        run_rows = [self._add_run(run, anchor) for run, anchor in runs]
        self.unanchored = len(elsewhere)
        self.tables: dict[str, Any] = {
            "players": np.array([program.planes.of_fact[player] for player in players], np.int32),
            "tests": Table(self._tests),
            "runs": Table(run_rows),
            "triggers": Table(rows),
            "trigger_lists": Table(ranges),
            "lists": np.array(self._lists, np.int32),
        }

    def bitboards(self, deadlocks: Deadlocks | None) -> Int64s:
        """Each run's anchors, without those from which it would push a token to where that loses."""
        program = self._program
        fatal = {
            pushed: fatal_cells(program, deadlocks, pushed) for pushed in {key[1] for key in self._anchors}
        }
        return program.planes.to_words(
            [cells & ~shifted(fatal[pushed], -to) for cells, pushed, to in self._anchors]
        )

    def _add_list(self, numbers: Iterable[int]) -> tuple[int, int]:
        first = len(self._lists)
        self._lists += numbers
        return first, len(self._lists)

    def _add_test(self, test: CellTest, offset: int) -> None:
        planes = self._program.planes
        slots = (planes.of_fact[thing] * planes.span + offset for thing in members(test.objects))
        self._tests.append(TestRow(*self._add_list(slots), test.is_wanted))

    def _add_run(self, run: RunTest, anchor: int) -> RunTestRow:
        program, first = self._program, len(self._tests)
        step = cell_step(run.direction, program.height)
        # What must be there is rarer than what must not.
        for test in sorted(run.tests, key=lambda test: (not test.is_wanted, test)):
            self._add_test(test, step * (test.place - anchor))
        cells = shifted(
            starts_with_room(run.direction, run.length, program.width, program.height), step * anchor
        )
        pushed, to = max(
            [(test.pushed, step * (test.place - anchor)) for test in run.tests if test.pushed] or [(0, 0)]
        )
        place = self._anchors.setdefault((cells, pushed, to), len(self._anchors))
        return RunTestRow(place * program.planes.words, first, len(self._tests))


def _new_walks(tables: dict[str, Any], unanchored: int, cells: int, keys: int) -> Walks:
    lanes = MAX_LANES if cells else 0
    return Walks(
        **tables,
        matches=zeros(unanchored),
        regions=zeros(0),
        others=zeros(0),
        player_kinds=zeros(0),
        worn=zeros(len(tables["players"])),
        starts=zeros(lanes),
        kinds=zeros(lanes),
        firsts=zeros(lanes),
        visited=zeros(cells),
        is_visited=zeros(cells),
        waves=zeros(2 * (cells + 1)),
        seen=zeros(cells),
        fronts=zeros(2 * (cells + 1)),
        busy=zeros(cells * keys),
        onward=zeros(cells * keys),
        next_cells=zeros(cells * keys),
        lengths=zeros(cells * VECTOR_WORDS),
    )


NO_WALKS = _new_walks(
    dict.fromkeys(("tests", "runs", "triggers", "trigger_lists"), Table([]))
    | {
        "players": np.zeros(0, np.int32),
        "lists": np.zeros(0, np.int32),
        "bitboards": np.zeros(0, np.int64),
    },
    0,
    0,
    0,
)
