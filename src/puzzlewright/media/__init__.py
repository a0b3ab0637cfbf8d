"""Boards as text, PNG and GIF."""

from puzzlewright.engine.camera import View, follow, whole
from puzzlewright.media.animation import Frame, Recorder, film, gif
from puzzlewright.media.characters import TextLegend, coloured, text
from puzzlewright.media.pictures import picture, png

__all__ = [
    "Frame",
    "Recorder",
    "TextLegend",
    "View",
    "coloured",
    "film",
    "follow",
    "gif",
    "picture",
    "png",
    "text",
    "whole",
]
