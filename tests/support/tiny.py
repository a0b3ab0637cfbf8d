"""Tiny games that all have the same cast, so that a test need only give rules and a board.

    layer 0   background
    layer 1   t, u
    layer 2   p (the player), q, a, b, c, wall (#)
    layer 3   x, y

A board is rows joined by `/`. A capital is its letter standing on `t`, and a digit is `x` on top of
`p`, `a` or `b`.
"""

from dataclasses import dataclass

import puzzlewright as pw

LAYERS = (("t", "u"), ("p", "q", "a", "b", "c", "wall"), ("x", "y"))
PROPERTIES = {"ab": "a b", "bc": "b c", "abc": "a b c", "xy": "x y", "tu": "t u", "ax": "a x", "bt": "b t"}
AGGREGATES = {"à": "a t", "ç": "c t", "þ": "p t", "1": "p x", "2": "a x", "3": "b x", "cy": "c y"}
# PuzzleScript ignores case, so the source spells capitals with other letters.
_SPELLING = {"A": "à", "C": "ç", "P": "þ"}
_GLYPHS = {frozenset(): ".", frozenset(["wall"]): "#"}
_GLYPHS |= {frozenset(names.split()): glyph for glyph, names in AGGREGATES.items() if len(glyph) == 1}

# Counts in binary, a turn at a time, so it repeats only after 2**n turns.
COUNTER = """
    right [q | a] -> [q | c] again
    right [q | b] -> [q | wall] again
    right [wall | b] -> [wall | wall]
    right [wall | a] -> [wall | c]
    [wall] -> [a]
    [c] -> [b]
"""


@dataclass(frozen=True)
class TinyGame:
    rules: tuple[str, ...]
    board: str
    prelude: tuple[str, ...] = ()
    wins: tuple[str, ...] = ()
    sounds: tuple[str, ...] = ()
    player: str = "p"

    @property
    def source(self):
        legend = [
            ". = background",
            "# = wall",
            f"player = {self.player}",
            *(f"{name} = {' or '.join(names.split())}" for name, names in PROPERTIES.items()),
            *(f"{name} = {' and '.join(names.split())}" for name, names in AGGREGATES.items()),
        ]
        layers = (("background",), *LAYERS)
        sections = {
            "objects": [f"{name}\nred\n" for layer in layers for name in layer],
            "legend": legend,
            "sounds": self.sounds,
            "collisionlayers": [", ".join(layer) for layer in layers],
            "rules": self.rules,
            "winconditions": self.wins,
            "levels": self.board.translate(str.maketrans(_SPELLING)).split("/"),
        }
        return "\n".join(
            [*self.prelude, *(line for name, lines in sections.items() for line in ("", name, *lines))]
        )

    def load(self):
        return pw.loads(self.source)

    def line_of(self, rule):
        """The source line of the rule with this index."""
        return self.source.split("\n").index("rules") + 2 + rule


def tiny(rules, board, *, prelude="", wins="", sounds="", player="p"):
    """Lines are given as one string, with `;` or a line break between them."""

    def lines(text):
        return tuple(filter(None, map(str.strip, text.replace(";", "\n").split("\n"))))

    return TinyGame(lines(rules), board, lines(prelude), lines(wins), lines(sounds), player)


def show(board):
    """A cell that has no glyph shows as its names in brackets, such as `(b y)`."""

    def glyph(cell):
        names = cell - {"background"}
        return _GLYPHS.get(names) or (min(names) if len(names) == 1 else f"({' '.join(sorted(names))})")

    text = "/".join("".join(map(glyph, row)) for row in board.rows)
    return text.translate(str.maketrans({spelt: capital for capital, spelt in _SPELLING.items()}))


def played(rules, board, moves="T", *, seed="1", **parts):
    """The play after these moves. The other `parts` are those of `tiny`."""
    play = tiny(rules, board, **parts).load().play(seed=seed)
    for move in moves:
        play.press(move)
    return play


def after(rules, board, moves="T", **options):
    return show(played(rules, board, moves, **options).board)
