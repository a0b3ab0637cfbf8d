"""The searches behind the painter. Each runs on a thread, and reports what it finds as it goes."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeAlias

from puzzlewright import design
from puzzlewright.authoring import Record
from puzzlewright.authoring.regressions import needs_of
from puzzlewright.engine import Board, Game, count_moves
from puzzlewright.engine.official import official_objection
from puzzlewright.resources import default_threads
from puzzlewright.search import Limits, Result, Verdict, solve
from puzzlewright.web.channel import Fields, sentence
from puzzlewright.web.draft import Draft
from puzzlewright.web.workbench.protocol import JudgeRequest, SearchRequest, SuggestRequest, TightenRequest

Reporting: TypeAlias = Callable[[Fields], None]

JUDGING_SECONDS = (0.25, 5.0, 60.0)
"""A short search comes first, so that a hard board soon shows a solution that is not yet proved shortest."""
NEEDS_SECONDS = 10.0
OVERLAY_SECONDS = 20.0
OFFERS_SECONDS = 60.0
MOST_OFFERS = 6


def search(
    game: Game, request: SearchRequest, record: Record | None, limits: Limits, report: Reporting
) -> None:
    board = request.draft.to_board(game.definition)
    # The author is waiting for these two, so they take every core but the one that judges strokes.
    wide = replace(limits, time_limit=OFFERS_SECONDS, threads=max(1, default_threads() - 1))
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
    """The verdict first, then the needs, then the overlay."""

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
        if objection := official_objection(game, board, result.moves):
            report({"objection": objection.message})
        recorded = needs_of(game, record)
        checks = list(design.check_needs(game, board, None, within(NEEDS_SECONDS), moves=result.moves))
        if others := [need for need in recorded if need not in {check.need for check in checks}]:
            checks += design.check_needs(game, board, others, within(NEEDS_SECONDS), moves=result.moves)
        report({"needs": [{**vars(check), "is_recorded": check.need in recorded} for check in checks]})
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


def _result_view(result: Result, is_final: bool) -> Fields:
    names = "verdict", "moves", "length", "shortest", "reason"
    return {**{name: getattr(result, name) for name in names}, "is_final": is_final}


def _offer(board: Board, moves: str, shortest: bool, effort: float | None = None) -> Fields:
    draft = Draft.from_board(board)
    return {
        "draft": draft,
        "moves": moves,
        "length": count_moves(moves),
        "shortest": shortest,
        "effort": effort,
    }


def _suggest(game: Game, board: Board, request: SuggestRequest, limits: Limits, report: Reporting) -> None:
    judged = 0

    def offers(variations: Sequence[design.Variation]) -> list[Fields]:
        return [_offer(found.board, found.moves, found.shortest, found.effort) for found in variations]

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
        **request.model_dump(include={"locked", "needs", "rank", "min_length", "max_length", "max_pieces"}),
    )
    status = f"{'The best of' if best else 'Nothing fits among'} {judged:,} boards."
    report({"offers": offers(best), "status": status, "is_final": True})


def _tighten(game: Game, board: Board, request: TightenRequest, limits: Limits, report: Reporting) -> None:
    tight = design.tighten(game, board, limits, locked=request.locked)
    is_same = tight.board == board
    status = "Nothing here is spare." if is_same else "Proved: the same shortest length, and the same needs."
    if not tight.complete:
        status = "Time ran out before all was tried." + ("" if is_same else f" {status}")
    offers = [] if is_same else [_offer(tight.board, tight.moves, shortest=True)]
    report({"offers": offers, "status": status, "is_final": True})
