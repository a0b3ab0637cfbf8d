"""Whatever is done to a game, compiling gives a well-formed definition or a `CompileError`."""

from functools import reduce
from operator import or_
from random import Random

import pytest
from support.sources import source

from puzzlewright.analysis.facts import variants_of
from puzzlewright.analysis.warnings import check_game
from puzzlewright.games import bundled
from puzzlewright.language import CompileError, compile_game
from puzzlewright.language.rules import Movement
from puzzlewright.language.vocabulary import KEYWORDS

GAME = source(
    """[> player | ab] -> [> player | > ab] sfx0
    + rigid [moving ax | ... | no xy] [pair] -> [ | ... | moving ax] [random ab]
    startloop
    random vertical [perpendicular a | b] -> [randomdir a no x | ] again message Hello (there)
    endloop
    late [player xy] -> [player] checkpoint""",
    prelude="title A game\ncolor_palette 3\nzoomscreen 4x4\nrealtime_interval 0.5",
    objects="wall # w\nred #123\n01.01\n00000\n(a note)\n00000\n00000\n00000",
    legend="@ = pair and wall\nthing = ab or wall",
    sounds="sfx0 1\nab move up 2",
    layers="wall",
    conditions="all x on ab\nno pair",
    levels="message One\n#pa.x\n.@b..\n\npy",
)
NEXT_GAME = source(
    """once n [> player | key:n] -> [> player | key:other] gosub turn
    global [lclick ab] -> [xy] noundo on
    subroutine turn
    late [arrow:> | no key:n] -> [arrow:^ | ] goto End""",
    prelude="// a note\nmouse_clicks\nruntime_metadata_twiddling\nsprite_size 3x2\nsmoothscreen 3x3\n"
    "TAGS\nn = 1 2\nMAPPINGS\nn => other\n1 2 -> 2 1",
    objects="key:n; #f008; text: K\narrow:directions copy:a rot:> shift:up:1; red\n\n"
    'dot canvas:\n{"arc":[0.5,0.5,0.4,0,7]}{"fill":[]}',
    legend="k = key:1",
    layers="--v<\nn -> key:n\narrow:directions, dot",
    levels="section Start\nlevel One\npka\nsection End\ngoto Start",
)
PIECES = [
    *[
        "//",
        ";",
        ":",
        "=>",
        "--",
        "n",
        ":n",
        ":other",
        ":parallel",
        "copy:",
        "canvas:",
        "{",
        "tags",
        "subroutine",
    ],
    *sorted(KEYWORDS),
    *"a b x ab ax pair player background and or on = + -> ( ) (c) , . # @ 0 9 startloop endloop".split(),  # noqa: SIM905
    *["\n", "\n\n", " ", "\r", "\ud800", "İ", "🙂", "\x1b", "\na = ax or b\n", "\nab = ab and x\n"],
]


def mutate(text, random):
    for _ in range(random.choice([1, 1, 2, 3, 8])):
        separator = random.choice(["", " ", " ", "\n"])
        parts = text.split(separator) if separator else list(text)
        at = random.randrange(len(parts))
        new = random.choice([[], [random.choice(PIECES)], [random.choice(parts)]])
        parts[at : at + random.randrange(2)] = new
        text = separator.join(parts)
    return text


def assert_well_formed(game):
    everything = (1 << len(game.objects)) - 1
    assert sum(game.layers) == reduce(or_, game.layers) == everything > 0
    assert all(game.layers[item.layer] >> number & 1 for number, item in enumerate(game.objects))
    objects = [game.player.objects, game.background, *game.glyphs.values()]
    movements = [0]
    for level in game.levels:
        assert len(level.cells) == level.width * level.height > 0
        objects += level.cells
    for variant in variants_of(game):
        assert variant.brackets
        assert all(1 <= len(bracket) <= 3 and all(bracket) for bracket in variant.brackets)
        for pattern, write in (cell for bracket in variant.brackets for run in bracket for cell in run):
            objects += [pattern.present, pattern.absent, *pattern.any_of]
            movements += [pattern.moving, pattern.not_moving]
            if write:
                objects += [write.clear, write.place, write.random_objects]
                movements += [write.stop, write.move]
    assert max(objects) <= everything
    assert max(movements).bit_length() <= len(Movement) * len(game.layers)
    for phase in (game.rules, game.late_rules):
        assert all(0 <= loop.first <= loop.last < len(phase.groups) for loop in phase.loops)


@pytest.mark.parametrize(
    ("name", "count"), [("small", 2_000), ("next", 700), *((name, 40) for name in bundled())]
)
def test_mutations(name, count):
    original = {"small": GAME, "next": NEXT_GAME}.get(name) or bundled()[name].read_text(encoding="utf-8")
    assert {found.code for found in compile_game(original).diagnostics} <= {"drawn-plainly"}
    random = Random(name)
    running = 0
    for _ in range(count):
        text = mutate(original, random)
        try:
            game = compile_game(text)
        except CompileError as refusal:
            diagnostics = refusal.diagnostics
            assert str(refusal)
        else:
            running += 1
            assert_well_formed(game)
            diagnostics = check_game(game)
        assert all(1 <= found.line <= text.count("\n") + 1 for found in diagnostics if found.line is not None)
        assert all(found.message.isprintable() for found in diagnostics)
    assert running > count // 4
