"""A small crate-pushing game that tests vary, and a way to run commands on it."""

import json

from click.testing import CliRunner

from puzzlewright.cli import main

PUSH = "[ > Player | Crate ] -> [ > Player | > Crate ]"
PULL = "[ < Player | Crate ] -> [ < Player | < Crate ]"

TEMPLATE = """{prelude}

OBJECTS

Background
#000011

Target
#002200

Wall
#330000

Player
#444444 #ffffff
1000.
00000
00000
00000
00000

Crate
#555500

LEGEND

. = Background
# = Wall
p = Player
* = Crate
o = Target

SOUNDS

COLLISIONLAYERS

Background
Target
Player, Wall, Crate

RULES

{rules}

WINCONDITIONS

{win}

LEVELS

{levels}
"""


def crates(*levels, rules=PUSH, prelude="", win="all Target on Crate"):
    """The game's source. The rows of a level are separated by spaces."""
    drawn = "\n\n".join(level.replace(" ", "\n") for level in levels)
    return TEMPLATE.format(prelude=prelude, rules=rules, win=win, levels=drawn)


def line_of(source, text):
    return source.split("\n").index(text) + 1


def run(*arguments, **options):
    return CliRunner().invoke(
        main, [str(argument) for argument in arguments], catch_exceptions=False, **options
    )


def json_rows(result):
    return [json.loads(line) for line in result.stdout.splitlines()]
