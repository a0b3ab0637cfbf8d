"""Names the constructs that a game uses, so that an argument can keep to those that it covers.

A construct is a command, or a field of the compiled game that is not at its default, such as
`Variant.is_rigid`. The fields are read off the classes, so one that is added later switches every argument
off for the games that use it, until someone has checked that argument and listed it there.
"""

import dataclasses
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import chain
from typing import Any, TypeAlias

from puzzlewright.language.definition import Definition
from puzzlewright.language.rules import Cell, Variant

Constructs: TypeAlias = frozenset[str]

_SOUND_EFFECT = re.compile(r"sfx\d+")


def fields_named(kind: str, names: str) -> Constructs:
    return frozenset(f"{kind}.{name}" for name in names.split())


_LOOKS = (
    fields_named(
        "Definition",
        "source glyphs names labels legend_end diagnostics translated_from background screens sections "
        "layer_groups event_sounds object_sounds animations recolorings",
    )
    | fields_named(
        "Prelude",
        "title author homepage case_sensitive key_repeat_interval again_interval norepeat_action "
        "background_color text_color title_color author_color keyhint_color color_palette scanline "
        "sprite_size status_line message_text_align text_controls text_message_continue "
        "custom_font font_size tween_length tween_easing tween_snap animate_interval "
        "skip_title_screen enable_pause continue_is_level_select level_select level_select_lock "
        "level_select_unlocked_ahead level_select_unlocked_rollover level_select_solve_symbol",
    )
    | fields_named("Variant", "line message is_mirrored")
    | {"sfx", "message"}
)
"""No turn reads these."""

_KEYS = fields_named(
    "Prelude",
    "noaction noundo norestart nokeyboard realtime_interval throttle_movement "
    "flickscreen zoomscreen smoothscreen allow_undo_level",
)
"""These decide which moves a player has, and not what a direction, the action key or a tick does."""

BASICS = (
    _LOOKS
    | _KEYS
    | fields_named("Definition", "prelude objects layers player rules late_rules win_conditions")
    | fields_named("Prelude", "run_rules_on_level_start require_player_movement")
    | fields_named("WinCondition", "quantifier subject on line")
    | fields_named("Selector", "objects needs_all")
    | fields_named("Phase", "groups")
    | fields_named("Group", "variants is_random")
    | fields_named("Variant", "direction brackets commands")
    | fields_named("Cell", "pattern write")
    | fields_named("Pattern", "present absent any_of moving not_moving")
    | fields_named("Write", "clear place stop move random_objects random_directions rigid_layers")
    | {"all", "some", "no", "cancel", "checkpoint"}
)
"""What every argument covers."""

SCHEDULING = (
    fields_named("Definition", "dialect")
    | fields_named("Prelude", "local_radius")
    | fields_named("Phase", "loops subroutines")
    | fields_named("Group", "rigid_number")
    | fields_named("Variant", "is_rigid is_once is_global argument")
    | {"again", "gosub", "nosave", "status", "log"}
)
"""These change no board, but only which matches are written, how often, and whether that is taken back.

So an argument covers them if it holds for matches that are written in any order.
"""


def game_constructs(game: Definition, cells: Sequence[Cell]) -> Constructs:
    """All but those of `rule_constructs`."""
    conditions, writes = game.win_conditions, [cell.write for cell in cells if cell.write]
    selectors = [game.player, *(name for one in conditions for name in (one.subject, one.on) if name)]
    patterns = [cell.pattern for cell in cells]
    fields = _fields_in_use([game], [game.prelude], conditions, selectors, cells, patterns, writes)
    return fields | {one.quantifier for one in conditions}


def rule_constructs(game: Definition, variants: Sequence[Variant]) -> Constructs:
    """Of some of a game's variants, and of the groups and loops that hold them."""
    chosen, phases, groups = set(map(id, variants)), [], []
    for phase in (game.rules, game.late_rules):
        holds = [not chosen.isdisjoint(map(id, group.variants)) for group in phase.groups]
        groups += [group for group, does in zip(phase.groups, holds, strict=True) if does]
        loops = tuple(loop for loop in phase.loops if any(holds[loop.first : loop.last + 1]))
        phases.append(phase._replace(loops=loops))
    commands = set(chain.from_iterable(variant.commands for variant in variants))
    words = ("sfx" if _SOUND_EFFECT.fullmatch(command) else command for command in commands)
    return _fields_in_use(phases, groups, variants).union(words)


def _fields_in_use(*kinds: Sequence[Any]) -> Constructs:
    return frozenset(name for records in kinds if records for name in _fields_set_in(records))


def _fields_set_in(records: Sequence[Any]) -> Iterator[str]:
    """Of named tuples or dataclasses of one class. A field that has no default is in use unless empty."""
    kind: type = type(records[0])
    defaults = _defaults(kind)
    rows: Iterable[Iterable[object]] = records
    if dataclasses.is_dataclass(kind):
        rows = ([getattr(record, name) for name in defaults] for record in records)
    for (name, default), values in zip(defaults.items(), zip(*rows, strict=True), strict=True):
        if any(values) if default is dataclasses.MISSING else values.count(default) < len(values):
            yield f"{kind.__name__}.{name}"


@cache
def _defaults(kind: Any) -> dict[str, object]:
    if dataclasses.is_dataclass(kind):
        return {field.name: field.default for field in dataclasses.fields(kind)}
    return {name: kind._field_defaults.get(name, dataclasses.MISSING) for name in kind._fields}
