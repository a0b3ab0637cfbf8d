"""Games and boards in the shape that the page draws them."""

from collections.abc import Mapping, Sequence
from typing import Any

from puzzlewright.design.rating import assess
from puzzlewright.engine import Board, Game
from puzzlewright.errors import InputError
from puzzlewright.language.definition import Definition, Jump, Level, Message, Object
from puzzlewright.language.rules import members
from puzzlewright.web.edition import Edition
from puzzlewright.web.lineage import Lineage


def game_view(edition: Edition, key: str, lineage: Lineage | None = None) -> Mapping[str, Any]:
    """`key` names the game's progress. A `lineage` says which earlier level each one is."""
    definition = edition.definition
    numbers = {screen: level for level, screen in enumerate(edition.screens, 1)}
    ids = lineage.ids if lineage else [None] * len(edition.layouts)
    levels = zip(definition.levels, edition.screens, edition.layouts, edition.puzzles, ids, strict=True)
    return {
        "key": key,
        "revision": edition.revision,
        "title": definition.prelude.title or edition.game.name,
        "prelude": {
            **vars(definition.prelude),
            "smoothscreen": definition.prelude.smoothscreen and definition.prelude.smoothscreen._asdict(),
        },
        "names": [thing.name for thing in definition.objects],
        "layers": [thing.layer for thing in definition.objects],
        "offsets": [thing.offset for thing in definition.objects],
        **_looks(definition.objects),
        "recolorings": {
            name: {**_looks(objects), "prelude": {"background_color": background, "text_color": text}}
            for name, (objects, background, text) in definition.recolorings.items()
        },
        "animations": [
            {
                **effect._asdict(),
                "objects": list(members(effect.objects)),
                "movements": sorted(movement.name.lower() for movement in effect.movements),
            }
            for effect in definition.animations
        ],
        "layer_groups": [
            {**group._asdict(), "objects": list(members(group.objects))} for group in definition.layer_groups
        ],
        "player": {**definition.player._asdict(), "objects": list(members(definition.player.objects))},
        "mouse": [
            {"down": bool(button.down or button.clicks), "drag": bool(button.drag), "up": bool(button.up)}
            for button in definition.mouse
        ],
        "mascot": _mascot(definition),
        "sounds": definition.event_sounds,
        "screens": [_screen(screen, numbers.get(index)) for index, screen in enumerate(definition.screens)],
        "sections": [section._asdict() for section in definition.sections],
        "levels": [
            {
                "name": level.title,
                "screen": screen,
                "layout": layout,
                "puzzle": puzzle,
                "id": own,
            }
            for level, screen, layout, puzzle, own in levels
        ],
        "became": _fates(lineage) if lineage else {},
        "can_be_won": _can_be_won(definition),
    }


def key_moves_view(game: Game, start: int | Board, moves: str, seed: str = "1") -> list[Mapping[str, Any]]:
    """The moves of a solution that a player would not try. None if it does not win from there."""
    try:
        found = assess(game, start, moves, seed).key_moves
    except InputError:
        return []
    return [{"index": key.index, "start": key.start, "cell": key.cell} for key in found]


def _looks(objects: Sequence[Object]) -> Mapping[str, Any]:
    return {
        "sprites": [thing.sprite for thing in objects],
        "texts": [thing.text and thing.text._asdict() for thing in objects],
    }


def _fates(lineage: Lineage) -> Mapping[str, Mapping[str, str | None]]:
    """For each layout that a level has had, the one that it has now. None for a deleted level."""
    deleted = {layout: {"layout": None} for level in lineage.gone for layout in level.layouts}
    edited = {old: {"layout": level.layouts[-1]} for level in lineage.levels for old in level.layouts[:-1]}
    return {**deleted, **edited}


def _can_be_won(definition: Definition) -> bool:
    groups = (*definition.rules.groups, *definition.late_rules.groups)
    commands = (variant.commands for group in groups for variant in group.variants)
    return bool(definition.win_conditions) or any("win" in own for own in commands)


def _screen(screen: Level | Message | Jump, number: int | None) -> Mapping[str, Any]:
    if isinstance(screen, Message):
        return {"message": screen.text}
    return {"jump": screen.target} if isinstance(screen, Jump) else {"level": number}


def _mascot(definition: Definition) -> list[int]:
    """The objects of the player, as the first level has it."""
    player = definition.player.objects
    return list(members(next((cell & player for cell in definition.levels[0].cells if cell & player), 0)))
