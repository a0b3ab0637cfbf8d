"""Proves that undo and restart cannot win a level that the other keys cannot.

Undo goes back to a board that a move was made from, and restart to the level's start or to a checkpoint,
which is a board that a move ended on. Nothing else decides what happens next, so a search has been there.
That argument fails in these cases:

- With chance, since neither key rewinds the generator.
- With a checkpoint that can be saved in the middle of a chain, or on which start rules then run.
- With a `restart` command in a turn that no key began. Undo then leads into the middle of a chain, or to
  the level as written.
- With a chain that never ends and has nothing to undo. Restart then puts its board on the undo stack.
  A tick pushes nothing to undo, nor does a move under `nosave`.
"""

from collections.abc import Set

from puzzlewright.analysis.constructs import BASICS, SCHEDULING, fields_named
from puzzlewright.analysis.facts import Facts
from puzzlewright.language.vocabulary import TWIDDLES

COVERS = (
    BASICS
    | SCHEDULING
    | fields_named("Definition", "mouse")
    | {"win", "restart", "undo", "goto", "link", "quit", *TWIDDLES}
)
"""Where a search meets no move that leaves the level, and a click is one turn."""

_MAY_PUSH_NOTHING = ("nosave", "realtime_interval", "noundo", "link", "undo")


def is_rewinding_useless(
    facts: Facts,
    commands: Set[str],
    *,
    uses_chance: bool,
    has_undo: bool,
    has_restart: bool,
    opening_is_endless: bool,
) -> bool:
    """For a level whose rules can give these `commands`. False proves nothing."""
    if not has_undo and not has_restart:
        return True
    prelude = facts.definition.prelude
    has_keyless_turns = "again" in commands or prelude.run_rules_on_level_start
    may_push_nothing = prelude.realtime_interval or not commands.isdisjoint(_MAY_PUSH_NOTHING)
    may_hang = opening_is_endless or ("again" in commands and may_push_nothing)
    return facts.constructs <= COVERS and not (
        uses_chance
        or (has_keyless_turns and "checkpoint" in commands)
        or (has_keyless_turns and "restart" in commands and has_undo)
        or (may_hang and has_undo and has_restart)
    )
