"""SWAP BOX boards as text, in the glyphs of the game's own legend, and variations of the game."""

import re
from dataclasses import replace
from functools import cache

import puzzlewright as pw
from puzzlewright.language.definition import Level

# What no level starts with has no glyph in the game, so it gets one here.
EXTRA_GLYPHS = {
    "Z": "sleepbody crown",
    "G": "strongbody crown",
    "U": "swimbody crown",
    "V": "swimmer crown sea",
    "E": "sparkbody",
    "D": "sipbody",
}

# A cell is written as the first of these that it holds.
APPEARANCES = """
    p swapbody+crown  e sparkbody+crown  & swapbody  E sparkbody  n simplebody  Z sleepbody
    G strongbody  U swimbody  V swimmer  % sipbody
    @ box+star  _ floatbox+sea  b box  i inversebox  w woodenbox  k sparkbox  d botbox  f floatbox
    t pushsign  q potion  z blueorb  m magentaorb  g greenorb  u purpleorb  + magentaadd  y yellowadd
    ↑ botup  ↓ botdown  ← botleft  → botright  ▲ totemup  ▼ totemdown  ◄ totemleft  ► totemright
    ① waitingsara  ① happysara  ! pillar  C coldincinerator  # grasshole  # frosthole  # towerhole
    ⇑ arrowup  ⇓ arrowdown  ⇐ arrowleft  ⇒ arrowright
    * star  s slackspring  S readyspring  - stopsign  o bullseye  / switch  / pressedswitch
    ─ laseracross  │ laserdown
    ~ sea  = platform  : fallingtile  , sand  x incinerator  X warmincinerator  a algae  r rockshore
"""


@cache
def swap_box():
    return pw.load("swap-box")


def objects(names):
    """The set of the objects with these blank-separated names."""
    ids = {item.name: number for number, item in enumerate(swap_box().definition.objects)}
    return sum(1 << ids[name] for name in names.split())


def with_level(game, level):
    """`game` with `level` as its only screen."""
    return pw.Game(replace(game.definition, screens=(level,)), game.name)


def play(text, moves="", *, tile="grasstile", under=None):
    """Play `moves` on a board whose rows are separated by blanks; `under` adds objects at (x, y)."""
    rows = text.split()
    glyphs = swap_box().definition.glyphs | {glyph: objects(names) for glyph, names in EXTRA_GLYPHS.items()}
    cells = tuple(
        glyphs[row[x]] | objects(tile) | objects((under or {}).get((x, y), ""))
        for x in range(len(rows[0]))
        for y, row in enumerate(rows)
    )
    result = with_level(swap_box(), Level(len(rows[0]), len(rows), cells, line=0)).play(1)
    for move in moves:
        result.press(move)
    return result


def show(board):
    def glyph(cell):
        pairs = re.findall(r"(\S) (\S+)", APPEARANCES)
        return next((glyph for glyph, names in pairs if cell.issuperset(names.split("+"))), ".")

    return " ".join("".join(map(glyph, row)) for row in board.rows)


def after(text, moves, **options):
    return show(play(text, moves, **options).board)
