"""The searches behind the painter and the curve. Each runs on a thread, and reports as it goes."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeAlias

from puzzlewright import design
from puzzlewright.authoring import Record
from puzzlewright.authoring.intent import intent_of
from puzzlewright.design.mechanics import find_mechanics
from puzzlewright.design.needs import check_essential, known_needs
from puzzlewright.design.rating import assess
from puzzlewright.engine import Board, Game, count_moves
from puzzlewright.engine.replay import replay
from puzzlewright.resources import default_threads
from puzzlewright.search import Limits, Result, Verdict, solve
from puzzlewright.web.channel import Fields, sentence
from puzzlewright.web.draft import Draft
from puzzlewright.web.workbench.protocol import (
    FillRequest,
    JudgeRequest,
    SearchRequest,
    SuggestRequest,
    TightenRequest,
)

Reporting: TypeAlias = Callable[[Fields], None]

JUDGING_SECONDS = (0.25, 5.0, 60.0)
"""A short search comes first, so that a hard board soon shows a solution that is not yet proved shortest."""
NEEDS_SECONDS = 10.0
OVERLAY_SECONDS = 20.0
OFFERS_SECONDS = 60.0
FILLING_SECONDS = 20.0
MOST_OFFERS = 6
MOST_FILLERS = 4


def search(
    game: Game, request: SearchRequest, record: Record | None, limits: Limits, report: Reporting
) -> None:
    # The author is waiting for offers, so they take every core but the one that judges strokes.
    wide = replace(limits, time_limit=OFFERS_SECONDS, threads=max(1, default_threads() - 1))
    if isinstance(request, FillRequest):
        _fill(game, request, replace(wide, time_limit=FILLING_SECONDS), report)
        return
    board = request.draft.to_board(game.definition)
    match request:
        case JudgeRequest():
            _judge(game, board, record, request.overlay, limits, report)
        case SuggestRequest():
            _suggest(game, board, request, wide, report)
        case TightenRequest():
            _tighten(game, board, request, wide, report)


def _judge(
    game: Game, board: Board, record: Record | None, wants_overlay: bool, limits: Limits, report: Reporting
) -> None:
    """The verdict first, then the difficulty and what the level cannot do without, then the overlay."""

    def within(seconds: float) -> Limits:
        return replace(limits, time_limit=seconds)

    def is_stopped() -> bool:
        return bool(limits.stop and limits.stop.is_set())

    for seconds in JUDGING_SECONDS:
        result = solve(game, board, limits=within(seconds))
        is_final = result.shortest or result.verdict == Verdict.UNSOLVABLE or seconds == JUDGING_SECONDS[-1]
        report({"result": _result_view(result, is_final)})
        if is_final or is_stopped():
            break
    if result.moves is not None and not is_stopped():
        report({"objection": result.official})
        report({"difficulty": assess(game, board, result.moves).difficulty})
        report({"needs": _needs(game, board, record, result.moves, within(NEEDS_SECONDS))})
    if not wants_overlay or is_stopped():
        return
    if result.moves is None:
        report({"remark": "It takes a level that can be won."})
        return
    report({"dead": sorted(design.dead_cells(game, board, within(OVERLAY_SECONDS)))})
    try:
        spare = design.tighten(game, board, within(OVERLAY_SECONDS)).spare
    except design.UnprovedError as error:
        report({"remark": sentence(error)})
    else:
        pieces = {cell for piece in spare.pieces for cell in piece.cells}
        report({"spare": sorted({*spare.floor, *spare.walls, *pieces})})


def _needs(game: Game, board: Board, record: Record | None, moves: str, limits: Limits) -> list[Fields]:
    """Whether each mechanic is essential, and whether the action key and the recorded needs are needed."""
    intent = intent_of(game, record)
    mechanics = find_mechanics(game) | intent.essential
    keys = [need for need in known_needs(game, None) if need not in game.definition.labels]
    essential = check_essential(game, board, limits, moves=moves, mechanics=mechanics)
    # Moves that win once some rules are deleted can be watched only if they win with those rules too.
    essential = tuple(
        check if check.moves is None or replay(game, board, check.moves).won else replace(check, moves=None)
        for check in essential
    )
    needs = design.check_needs(game, board, [*intent.needs, *keys], limits, moves=moves)
    return [
        {**vars(check), "is_mechanic": is_mechanic, "is_recorded": check.need in recorded}
        for checks, is_mechanic, recorded in [
            (essential, True, intent.essential),
            (needs, False, intent.needs),
        ]
        for check in checks
    ]


def _result_view(result: Result, is_final: bool) -> Fields:
    names = "verdict", "moves", "length", "shortest", "reason"
    return {**{name: getattr(result, name) for name in names}, "is_final": is_final}


def _offer(board: Board, moves: str, shortest: bool, difficulty: float | None = None) -> Fields:
    draft = Draft.from_board(board)
    return {
        "draft": draft,
        "moves": moves,
        "length": count_moves(moves),
        "shortest": shortest,
        "difficulty": difficulty,
    }


def _suggest(game: Game, board: Board, request: SuggestRequest, limits: Limits, report: Reporting) -> None:
    judged = 0

    def offers(variations: Sequence[design.Variation]) -> list[Fields]:
        return [_offer(found.board, found.moves, found.shortest, found.difficulty) for found in variations]

    def on_progress(progress: design.VaryProgress) -> None:
        nonlocal judged
        judged = progress.judged
        status = f"{judged:,} boards judged in {progress.seconds:.0f} s…"
        report({"offers": offers(progress.best), "status": status})

    best = design.vary(
        game,
        board,
        limits,
        top=MOST_OFFERS,
        progress=on_progress,
        **request.model_dump(exclude={"type", "id", "serial", "draft"}, exclude_defaults=True),
    )
    status = f"{'The best of' if best else 'Nothing fits among'} {judged:,} boards."
    report({"offers": offers(best), "status": status, "is_final": True})


def _fill(game: Game, request: FillRequest, limits: Limits, report: Reporting) -> None:
    judged, told = 0, -1

    def offers(levels: "Sequence[design.GeneratedLevel]") -> list[Fields]:
        return [
            {**_offer(own.board, own.moves, own.shortest, own.difficulty), "essential": list(own.essential)}
            for own in levels
        ]

    def on_progress(progress: design.GenerateProgress) -> None:
        nonlocal judged, told
        judged = progress.judged
        if told < (told := int(progress.seconds * 2)):
            status = f"{judged:,} boards judged in {progress.seconds:.0f} s…"
            report({"offers": offers(progress.best), "status": status})

    wishes = request.model_dump(include={"mechanics", "without", "difficulty"})
    best = design.generate(game, limits, count=MOST_FILLERS, progress=on_progress, **wishes)
    status = f"{'The best of' if best else 'Nothing fits among'} {judged:,} boards."
    if request.without and not best:
        status += f" Not yet taught there, and so left out unless ticked: {', '.join(request.without)}."
    report({"offers": offers(best), "status": status, "is_final": True})


def _tighten(game: Game, board: Board, request: TightenRequest, limits: Limits, report: Reporting) -> None:
    tight = design.tighten(game, board, limits, locked=request.locked)
    is_same = tight.board == board
    status = (
        "Nothing here is spare." if is_same else "Proved: the same shortest length, and as much is essential."
    )
    if not tight.complete:
        status = "Time ran out before all was tried." + ("" if is_same else f" {status}")
    offers = [] if is_same else [_offer(tight.board, tight.moves, shortest=True)]
    report({"offers": offers, "status": status, "is_final": True})
