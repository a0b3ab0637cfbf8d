"""Chooses from many levels the few that make a course.

First come the *lessons*: for each mechanic the simplest level that is about it, and about as few others
as can be. Then comes the hardest level. The other places go to the combinations of mechanics that are not
there yet, the smallest first, and then to the widest gaps in difficulty. If there is the choice, a level is
harder than the lessons of its mechanics, so that the order of difficulty is also an order of teaching.
"""

from collections.abc import Iterable, Sequence

from puzzlewright.design.population import Candidate

_FEWEST, _MOST = 8, 20
"""The levels of a course for which no number is asked."""
_SHORTEST_LESSON = 4
_REDUCED = 1.1
"""A level that is ready counts as so much better than one that has yet to be reduced."""
_UNTAUGHT = 0.96
"""And so much worse for each mechanic that has no lesson."""


def course_length(levels: Iterable[Candidate]) -> int:
    """One for each combination of mechanics, and a hardest."""
    return max(_FEWEST, min(_MOST, len({level.topics for level in levels}) + 1))


def plan_course(levels: Sequence[Candidate], count: int, *, teaches: bool, may_tie: bool) -> list[Candidate]:
    """In the order of play. No two have the same idea.

    The simplest levels all rate 0. With `may_tie`, those about different mechanics may be equally hard.
    """
    chosen: list[Candidate] = []
    lessons: dict[str, float] = {}
    left, combinations = [*levels], len({level.topics for level in levels})

    def take(level: Candidate) -> None:
        chosen.append(level)
        left[:] = [
            other
            for other in left
            if _differ(level, other) and (may_tie or level.difficulty != other.difficulty)
        ]

    def is_taught(level: Candidate) -> bool:
        return all(level.difficulty >= lessons.get(name, 0) for name in level.topics)

    def worth(level: Candidate) -> float:
        untaught = len(level.topics - lessons.keys()) if teaches else 0
        return float((_REDUCED if level.is_reduced else 1) * _UNTAUGHT**untaught)

    def simplicity(level: Candidate) -> tuple[float, ...]:
        is_slight = (level.result.length or 0) < _SHORTEST_LESSON
        size = level.pieces + level.difficulty / 2 + (level.result.length or 0) / 5
        size += 1.5 * any(level.difficulty == other.difficulty for other in chosen)
        return (
            len(level.topics - lessons.keys()),
            len(level.topics),
            is_slight,
            size - 2 * level.is_reduced,
        )

    while teaches and len(chosen) < (2 * count // 3 if may_tie else count // 2):
        new = [level for level in left if level.topics - lessons.keys() and is_taught(level)]
        if not new:
            break
        take(lesson := min(new, key=simplicity))
        lessons = dict.fromkeys(lesson.topics, lesson.difficulty) | lessons

    has_hardest = False
    while left and len(chosen) < count:
        sets, orders = {level.topics for level in chosen}, {level.assessment.order for level in chosen}

        def hardness(level: Candidate) -> tuple[float, ...]:
            is_last_chance = count == combinations and level.topics not in sets  # noqa: B023
            return is_last_chance, level.score * worth(level)

        def novelty(level: Candidate) -> tuple[float, ...]:
            # Steps in difficulty should grow along the course, so they are taken between square roots.
            gap = min(abs(level.difficulty**0.5 - other.difficulty**0.5) for other in chosen)
            is_new = level.topics not in sets and teaches  # noqa: B023
            is_new_order = level.assessment.order not in orders  # noqa: B023
            is_close = combinations > count and gap < 0.25
            return (
                is_taught(level),
                not is_close,
                is_new,
                is_new_order,
                gap * worth(level) ** 6 / (1 + is_new * len(level.topics)),
            )

        take(best := max(left, key=novelty if has_hardest else hardness))
        if not has_hardest:
            has_hardest, left[:] = True, [level for level in left if level.difficulty < best.difficulty]
    return sorted(chosen, key=lambda level: (level.difficulty, len(level.topics), level.result.length))


def _differ(one: Candidate, other: Candidate) -> bool:
    if one.idea == other.idea:
        return False
    return one.topics != other.topics or (one.difficulty != other.difficulty and not one.is_like(other))
