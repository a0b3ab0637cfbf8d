"""Lays a level's goals out as tables, from which the kernels estimate how far a board is from a win."""

import numpy as np

from puzzlewright.engine.board import Board
from puzzlewright.engine.program import Program
from puzzlewright.engine.tables import Quantifier, SelectorRow
from puzzlewright.language.definition import Selector
from puzzlewright.language.rules import ObjectSet, members
from puzzlewright.native.layout import Lanes, Table
from puzzlewright.search.heuristic.goals import Goal, ObjectRoles
from puzzlewright.search.heuristic.subgoals import search_goals
from puzzlewright.search.heuristic_memory import MAX_MAPPED_CELLS, GoalRow, Heuristic, LaneEstimates, Terrain
from puzzlewright.search.library import KERNELS


class _Layout:
    def __init__(self, program: Program, start: Board) -> None:
        self.start = start
        self.program = program
        self.roles = ObjectRoles(program)
        self.planes: list[int] = []
        self.selectors: dict[Selector, int] = {}
        self.rows: list[SelectorRow] = []
        self.terrains: dict[tuple[int, bool], int] = {}

    def selector(self, selector: Selector) -> int:
        if selector not in self.selectors:
            first, live = len(self.planes), self.roles.live
            is_impossible = selector.needs_all and selector.objects & ~live
            for thing in members(0 if is_impossible else selector.objects & live):
                self.planes.append(self.program.planes.of_fact[thing])
            self.selectors[selector] = len(self.rows)
            self.rows.append(SelectorRow(first, len(self.planes), selector.needs_all and not is_impossible))
        return self.selectors[selector]

    def terrain(self, movers: ObjectSet) -> int:
        walls = 0
        for thing in members(self.roles.walls(movers)):
            walls |= self.start.bitboards[thing]
        return self.terrains.setdefault((walls, self.roles.is_pushed(movers)), len(self.terrains))

    def goal(self, goal: Goal) -> GoalRow:
        roles, subject = self.roles, goal.subject.objects
        on = goal.on.objects if goal.on else 0
        # Of two things that must meet, the player travels; else the one that can.
        subject_travels = bool(subject & roles.player or (subject & roles.mobile and not on & roles.player))
        if on & roles.mobile and roles.is_pushed(on):
            subject_travels = False
        movers = subject if subject_travels else on
        return GoalRow(
            goal.quantifier,
            self.selector(goal.subject),
            self.selector(goal.on) if goal.on else -1,
            subject_travels,
            goal.quantifier is not Quantifier.NO and bool(movers & roles.player),
            self.terrain(movers & roles.mobile or roles.player),
            goal.waits,
        )


def new_heuristic(program: Program, start: Board) -> Heuristic:
    layout, tables = _Layout(program, start), program.tables
    player = layout.selector(Selector(layout.roles.player))
    player_terrain = layout.terrain(layout.roles.player)
    goals = [layout.goal(goal) for goal in search_goals(program, start, layout.roles)]
    cells = tables.width * tables.height
    maps = len(layout.terrains) * cells if cells <= MAX_MAPPED_CELLS else 0
    places = np.arange(cells, dtype=np.int32)
    return Heuristic(
        tables=tables,
        watched=np.array(sorted(set(layout.planes)), np.int32),
        planes=np.array(layout.planes, np.int32),
        selectors=Table(layout.rows),
        goals=Table(goals),
        player=player,
        player_terrain=player_terrain,
        terrains=Table([Terrain(is_pushed) for _, is_pushed in layout.terrains]),
        walls=program.planes.to_words([walls for walls, _ in layout.terrains]),
        columns=places // np.int32(tables.height),
        rows=places % np.int32(tables.height),
        distances=np.zeros(maps * cells, np.uint8),
        is_mapped=np.zeros(maps, np.uint8),
        board=np.zeros(tables.lasting_slots // 64, np.int64),
        selected=np.zeros(len(layout.rows) * tables.words, np.int64),
        open_cells=np.zeros(tables.words + 2 * (tables.height // 64 + 2), np.int64),
        travellers=np.zeros(cells, np.int32),
        places=np.zeros(cells, np.int32),
        players=np.zeros(cells, np.int32),
        wave=np.zeros(cells, np.int32),
    )


def heuristic_bytes(heuristic: Heuristic) -> int:
    """The maps take memory only once they are made."""
    return len(heuristic.rows) * (6 * 4 + heuristic.map_count)


def estimate_lanes(estimates: LaneEstimates, lanes: Lanes) -> None:
    """Sets a guess at the moves left in each of these lanes. It is 0 where the goals are met."""
    estimates.lanes = lanes
    KERNELS.call("estimate_lanes", estimates)
