"""What stored progress means for one edition of a game: which levels are won, and where to continue."""

from functools import lru_cache
from typing import NamedTuple

from puzzlewright.errors import InputError
from puzzlewright.web.attempt import Attempt
from puzzlewright.web.edition import Edition
from puzzlewright.web.position import AGAIN, Checkpoint, Position
from puzzlewright.web.store import Bookmark, Progress, Win


class Standing(NamedTuple):
    """A level that has been won."""

    best: int | None
    """The fewest moves, or None if an edit has spoilt every stored win."""


def standings(progress: Progress, edition: Edition) -> list[Standing | None]:
    """For each level, how the player stands; None if it was never won."""
    result: list[Standing | None] = []
    for level in range(1, len(edition.layouts) + 1):
        wins = _wins_of(level, progress, edition)
        counts = [count for win in wins if (count := _present_count(win, level, edition)) is not None]
        result.append(Standing(min(counts, default=None)) if wins else None)
    return result


def _wins_of(level: int, progress: Progress, edition: Edition) -> list[Win]:
    """The wins on this very layout, wherever it stood; failing those, the last on one that stood here."""
    own = [win for win in progress.wins if win.position.layout == edition.layouts[level - 1]]
    orphans = [win for win in progress.wins if win.position.layout not in edition.layouts]
    return own or [win for win in orphans if win.position.level == level][-1:]


def _present_count(win: Win, level: int, edition: Edition) -> int | None:
    # A later release may digest the same rules differently, but not the same source.
    is_same_source = (win.position.revision, win.position.level) == (edition.revision, level)
    if is_same_source or win.puzzle == edition.puzzles[level - 1]:
        return win.count
    if win.position.checkpoint:
        # Only the end of such a win is known, so it cannot be tried again.
        return None
    return _replayed_count(edition, level, win.position.seed, win.position.steps.replace(AGAIN, ""))


@lru_cache(maxsize=256)
def _replayed_count(edition: Edition, level: int, seed: str, moves: str) -> int | None:
    try:
        attempt = Attempt(edition, Position(level=level, seed=seed))
        for move in ["", *moves]:
            attempt.press(move)
    except InputError:
        return None
    return attempt.now.moves if attempt.play.won else None


def add_win(progress: Progress, edition: Edition, win: Win) -> None:
    """Keeps the win if it is the best on its puzzle, and moves the bookmark past its level."""
    rivals = [other for other in progress.wins if other.puzzle == win.puzzle]
    if all(win.count < other.count for other in rivals):
        progress.wins = [*(other for other in progress.wins if other not in rivals), win]
    progress.checkpoints.pop(edition.layouts[win.position.level - 1], None)
    set_bookmark(progress, edition, edition.screens[win.position.level - 1] + 1)


def visit_level(progress: Progress, edition: Edition, level: int, checkpoint: Checkpoint | None) -> None:
    if checkpoint:
        progress.checkpoints[edition.layouts[level - 1]] = checkpoint
    set_bookmark(progress, edition, edition.screens[level - 1])


def set_bookmark(progress: Progress, edition: Edition, screen: int) -> None:
    """There is nothing to continue at the very start of a game, or past its end."""
    level = next((n for n, own in enumerate(edition.screens, 1) if own >= screen), len(edition.screens))
    layout = edition.layouts[level - 1]
    if screen >= len(edition.definition.screens) or (screen == 0 and layout not in progress.checkpoints):
        progress.bookmark = None
    else:
        progress.bookmark = Bookmark(level=level, layout=layout, offset=screen - edition.screens[level - 1])


def bookmarked_screen(progress: Progress, edition: Edition) -> int | None:
    if not (bookmark := progress.bookmark):
        return None
    level_screen = edition.screens[edition.find(bookmark.level, bookmark.layout) - 1]
    screen = level_screen + bookmark.offset
    # An edit may have taken away the message that was marked.
    is_message = 0 <= screen < len(edition.definition.screens) and screen not in edition.screens
    return screen if is_message else level_screen


def checkpoints(progress: Progress, edition: Edition) -> dict[int, Checkpoint]:
    """By level, for those that have not been edited since."""
    layouts = enumerate(edition.layouts, 1)
    return {
        level: progress.checkpoints[layout] for level, layout in layouts if layout in progress.checkpoints
    }
