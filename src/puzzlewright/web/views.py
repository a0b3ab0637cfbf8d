"""Games, boards and turns in the shape that the page draws them."""

from collections import defaultdict
from collections.abc import Sequence

from puzzlewright.engine import Board, Play, Turn
from puzzlewright.language.definition import Definition, Message
from puzzlewright.language.rules import members
from puzzlewright.media import follow
from puzzlewright.web.attempt import Attempt
from puzzlewright.web.channel import Fields
from puzzlewright.web.edition import Edition
from puzzlewright.web.game_file import GameFile
from puzzlewright.web.progress import bookmarked_screen, checkpoints, standings
from puzzlewright.web.store import Progress, StoreError


def game_view(file: GameFile, edition: Edition) -> Fields:
    definition = edition.definition
    levels = {screen: level for level, screen in enumerate(edition.screens, 1)}
    return {
        "key": file.key,
        "revision": edition.revision,
        "title": definition.prelude.title or file.name,
        "prelude": definition.prelude,
        "sprites": [thing.sprite for thing in definition.objects],
        "names": [thing.name for thing in definition.objects],
        "uses_chance": edition.game.uses_chance,
        "mascot": _mascot(definition),
        "sounds": definition.event_sounds,
        "screens": [
            {"message": screen.text} if isinstance(screen, Message) else {"level": levels[index]}
            for index, screen in enumerate(definition.screens)
        ],
    }


def card_view(file: GameFile) -> Fields:
    """A game as the home page lists it."""
    if not (edition := file.edition):
        return {"title": file.name, "levels": 0}
    try:
        solved = sum(1 for own in standings(file.store.read(), edition) if own and own.best is not None)
    except StoreError:
        # The game's own page says what is wrong.
        solved = 0
    prelude = edition.definition.prelude
    return {
        "title": prelude.title or file.name,
        "author": prelude.author,
        "background": prelude.background_color,
        "levels": len(edition.layouts),
        "solved": solved,
    }


def _mascot(definition: Definition) -> list[int]:
    """The objects of the player, as the first level has it."""
    player = definition.player.objects
    return list(members(next((cell & player for cell in definition.levels[0].cells if cell & player), 0)))


def progress_view(progress: Progress, edition: Edition) -> Fields:
    return {
        "levels": [standing and standing._asdict() for standing in standings(progress, edition)],
        "resume": bookmarked_screen(progress, edition),
        "checkpoints": checkpoints(progress, edition),
    }


def patch(board: Board, before: Board | None = None) -> Fields:
    """The cells in which `board` differs from `before`, gathered by what they hold."""
    places = defaultdict(list)
    old_cells = [None] * len(board.cells) if before is None else before.cells
    for index, (cell, old) in enumerate(zip(board.cells, old_cells, strict=True)):
        if cell != old:
            places[cell].append(index)
    stacks = [{"objects": list(members(cell)), "cells": indexes} for cell, indexes in places.items()]
    return {"width": board.width, "height": board.height, "stacks": stacks}


def turn_view(attempt: Attempt, before: Board | None, heard: Sequence[Turn]) -> Fields:
    """Where the attempt stands, with the sounds and messages of the `heard` turns."""
    return {
        "board": patch(attempt.now.board, before),
        "camera": attempt.now.camera._asdict(),
        "count": attempt.now.moves,
        "won": attempt.play.won,
        "again": attempt.play.again,
        "sounds": [sound.seed for turn in heard for sound in turn.sounds],
        "messages": [message for turn in heard for message in turn.messages],
    }


def solution_frames(start: Play, moves: str) -> list[Fields]:
    """The start and the board after each move, each a patch on the one before."""
    play = start.copy()
    camera = follow(play.board)
    frames: list[Fields] = [{"board": patch(play.board), "camera": camera._asdict()}]
    for move in moves:
        before = play.board
        play.press(move)
        camera = follow(play.board, camera)
        frames.append({"board": patch(play.board, before), "camera": camera._asdict()})
    return frames
