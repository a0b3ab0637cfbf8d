"""Games and boards in the shape that the page draws them."""

from collections.abc import Mapping
from typing import Any

from puzzlewright.language.definition import Definition, Jump, Level, Message
from puzzlewright.language.rules import members
from puzzlewright.web.edition import Edition


def game_view(edition: Edition, key: str) -> Mapping[str, Any]:
    """`key` names the game's progress."""
    definition = edition.definition
    numbers = {screen: level for level, screen in enumerate(edition.screens, 1)}
    levels = zip(definition.levels, edition.screens, edition.layouts, edition.puzzles, strict=True)
    return {
        "key": key,
        "revision": edition.revision,
        "title": definition.prelude.title or edition.game.name,
        "prelude": {
            **vars(definition.prelude),
            "smoothscreen": definition.prelude.smoothscreen and definition.prelude.smoothscreen._asdict(),
        },
        "names": [thing.name for thing in definition.objects],
        "sprites": [thing.sprite for thing in definition.objects],
        "offsets": [thing.offset for thing in definition.objects],
        "texts": [thing.text and thing.text._asdict() for thing in definition.objects],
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
            {"name": level.title, "screen": screen, "layout": layout, "puzzle": puzzle}
            for level, screen, layout, puzzle in levels
        ],
    }


def _screen(screen: Level | Message | Jump, number: int | None) -> Mapping[str, Any]:
    if isinstance(screen, Message):
        return {"message": screen.text}
    return {"jump": screen.target} if isinstance(screen, Jump) else {"level": number}


def _mascot(definition: Definition) -> list[int]:
    """The objects of the player, as the first level has it."""
    player = definition.player.objects
    return list(members(next((cell & player for cell in definition.levels[0].cells if cell & player), 0)))
