"""Invents tiny games, dense in rules whose outcome depends on the order of matches and writes.

    @seeded(100)
    @given(tiny_games(chance=False))
    def test_something(tiny):
        game = tiny.load()

`invent(seed)` makes one without Hypothesis. Every game compiles without errors.
"""

from dataclasses import replace
from random import Random

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from support.model import meets_conditions
from support.tiny import AGGREGATES, LAYERS, PROPERTIES, TinyGame

from puzzlewright.language import CompileError, compile_game

OBJECTS = "a a a a b b b c c p p p q wall x x y t t u".split()  # noqa: SIM905
NAMES = [*OBJECTS, *OBJECTS, *PROPERTIES, "2", "à"]
MOVEMENTS = "> > > > > < < ^ v up down left right action stationary".split()  # noqa: SIM905
MOVEMENT_SETS = ["moving", "moving", "horizontal", "vertical", "parallel", "perpendicular", "orthogonal"]
DIRECTIONS = ["", "", "", "", "up", "down", "left", "right", "horizontal", "vertical", "left down"]
COMMANDS = [*["again"] * 6, "cancel", "restart", "win", "checkpoint", "checkpoint", "sfx0", "sfx1"]
FLAGS = {
    "run_rules_on_level_start": 0.3,
    "require_player_movement": 0.1,
    "noaction": 0.1,
    "noundo": 0.05,
    "norestart": 0.05,
    "realtime_interval 1": 0.1,
}
EVENTS = ["sfx0", "sfx1", "undo", "restart", "cancel", "startlevel", "endlevel"]
VERBS = [
    "move",
    "move",
    "move left",
    "cantmove",
    "cantmove",
    "cantmove vertical",
    "action",
    "create",
    "destroy",
]
STAPLES = [
    "[> p | abc] -> [> p | > abc]",
    "[> abc | abc] -> [> abc | > abc]",
    "[< p | ab] -> [< p | < ab]",
    "[moving p] [stationary a] -> [moving p] [moving a]",
    "[> p | ... | b] -> [> p | ... | > b]",
    "[moving ax] [xy] -> [moving ax] [moving xy]",
    "rigid [> p | abc] -> [> p | > abc]",
    "rigid [moving ab | ab] -> [moving ab | moving ab]",
    "rigid [moving p] [stationary xy] -> [moving p] [moving xy]",
    "down [stationary a | no abc no p no q no wall] -> [> a | ] again",
    "[action p | a] -> [p | b] again",
    "late [a | a] -> [b | c]",
]


def seeded(examples):
    """Hypothesis settings under which every run tries the same examples, however slow the machine."""
    return settings(
        max_examples=examples,
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )


@st.composite
def tiny_games(draw, **options):
    """Takes the options of `invent`. A failing game shrinks by losing rules."""
    game = invent(draw(st.integers(0, 2**64)), **options)
    keeps = st.sampled_from([False, *[True] * 15])
    fewer = replace(game, rules=tuple(rule for rule in game.rules if "loop" in rule or draw(keeps)))
    return fewer if _compiled(fewer) else game


def invent(seed, *, chance=True, widths=(2, 5), heights=(1, 4), most_rules=6):
    """Without `chance` the game never draws a random number."""
    inventor = _Inventor(Random(seed), chance)
    while True:
        game = inventor.game(widths, heights, most_rules)
        definition = _compiled(game)
        if definition and (not _starts_won(definition) or inventor.sometimes(0.1)):
            return game


def _compiled(game):
    """None if the game has an error."""
    try:
        definition = compile_game(game.source)
    except CompileError:
        return None
    return None if any(found.severity == "error" for found in definition.diagnostics) else definition


def _starts_won(definition):
    return meets_conditions(definition, definition.levels[0].cells)


def invent_board(random, width, height):
    glyphs = "aaaabbbc#xxyttuAC23qp" + "." * random.choice([4, 12, 30])
    cells = random.choices(glyphs, k=width * height)
    cells[random.randrange(len(cells))] = random.choice("pppP1")
    return "/".join("".join(cells[y * width : (y + 1) * width]) for y in range(height))


def _layers(name):
    objects = (PROPERTIES | AGGREGATES).get(name, name).split()
    return {index for index, layer in enumerate(LAYERS) if set(layer) & set(objects)}


def _without_clashes(terms):
    """A term is (modifier, name). Keeps each name once, and the first positive term on each layer."""
    kept, taken = {}, set()
    for modifier, name in terms:
        if name not in kept and (modifier == "no" or not taken & _layers(name)):
            kept[name] = modifier, name
            taken |= set() if modifier == "no" else _layers(name)
    return list(kept.values())


def _bracket(cells):
    return "[" + " | ".join(" ".join(" ".join(term).strip() for term in cell) for cell in cells) + "]"


class _Inventor:
    def __init__(self, random, chance):
        self.random, self.pick = random, random.choice
        self.chance = chance and self.sometimes(0.4)
        self.rigidity = self.pick([0, 0, 0.1, 0.6])

    def sometimes(self, probability):
        return self.random.random() < probability

    def game(self, widths, heights, most_rules):
        random = self.random
        groups = [self.group() for _ in range(random.randint(1, most_rules))]
        markers = sorted(random.choices(range(len(groups) + 1), k=self.pick([0, 0, 0, 0, 2, 2, 4])))
        for index, position in reversed(list(enumerate(markers))):
            groups.insert(position, ["endloop" if index % 2 else "startloop"])
        sounds = [f"{event} {100 + index}" for index, event in enumerate(EVENTS)]
        for _ in range(self.pick([0, 4, 8])):
            sounds.append(f"{self.pick([*OBJECTS, *PROPERTIES])} {self.pick(VERBS)} {random.randint(1, 9)}")
        return TinyGame(
            rules=tuple(rule for group in groups for rule in group),
            board=invent_board(random, random.randint(*widths), random.randint(*heights)),
            prelude=tuple(flag for flag, probability in FLAGS.items() if self.sometimes(probability)),
            wins=tuple(self.condition() for _ in range(self.pick([0, 1, 1, 2, 2]))),
            sounds=tuple(sounds),
            player=self.pick([*["p"] * 7, "p or q", "p or x", "p and x"]),
        )

    def condition(self):
        subject = f"{self.pick(['all', 'some', 'no'])} {self.pick(NAMES)}"
        if self.sometimes(0.5):
            return self.pick(["some p on t", "all t on abc", "some ab on tu", "some p on xy", "no a", "no b"])
        return f"{subject} on {self.pick(NAMES)}" if self.sometimes(0.7) else subject

    def group(self):
        is_late = self.sometimes(0.25)
        first, *others = [self.rule(is_late) for _ in range(self.pick([1, 1, 1, 1, 2, 2, 3]))]
        is_random = self.chance and self.sometimes(0.3)
        return [f"random {first}" if is_random else first, *(f"+ {rule}" for rule in others)]

    def rule(self, is_late):
        if self.sometimes(0.2):
            return self.pick([rule for rule in STAPLES if rule.startswith("late") == is_late])
        brackets = [self.left_bracket(is_late) for _ in range(self.pick([1, 1, 1, 1, 2, 2, 3]))]
        commands = self.random.sample(COMMANDS, self.pick([0, 0, 0, 0, 1, 1, 2]))
        if self.sometimes(0.08):
            commands.append(f"message {self.pick(['one', 'two'])}")
        right = [[self.right_cell(cell, is_late) for cell in bracket] for bracket in brackets]
        if commands and self.sometimes(0.3):
            right = []
        prefix = "late" if is_late else "rigid" if self.sometimes(self.rigidity) else ""
        words = [
            prefix,
            self.pick(DIRECTIONS),
            *map(_bracket, brackets),
            "->",
            *map(_bracket, right),
            *commands,
        ]
        return " ".join(filter(None, words))

    def left_bracket(self, is_late):
        cells = []
        for shape in self.pick(["c", "c", "c", "cc", "cc", "cc", "cc", "ccc", "c.c", "c.c", "cc.c", "c.c.c"]):
            terms = [self.left_term(is_late) for _ in range(self.pick([0, 1, 1, 1, 1, 1, 1, 2]))]
            cells.append([("", "...")] if shape == "." else _without_clashes(terms))
        return cells

    def left_term(self, is_late):
        if self.sometimes(0.2):
            return "no", self.pick([*OBJECTS, *PROPERTIES])
        if is_late or self.sometimes(0.75):
            return "", self.pick(NAMES)
        return self.pick(MOVEMENT_SETS if self.sometimes(0.3) else MOVEMENTS), self.pick([*NAMES, *"p" * 40])

    def right_cell(self, left, is_late):
        if left == [("", "...")] or self.sometimes(0.3):
            return left
        terms = [self.right_term(is_late) for _ in range(self.pick([0, 0, 1, 1, 1, 2]))]
        for modifier, name in left:
            if modifier != "no" and self.sometimes(0.9 if name == "p" else 0.5):
                kept = (self.pick([modifier, "", self.right_modifier(is_late)]), name)
                terms.insert(0 if name == "p" else len(terms), kept)
        return _without_clashes(terms)

    def right_term(self, is_late):
        if self.sometimes(0.15):
            return "no", self.pick([*OBJECTS, *PROPERTIES])
        if self.chance and self.sometimes(0.25):
            return "random", self.pick(list(PROPERTIES))
        return self.right_modifier(is_late) if self.sometimes(0.4) else "", self.pick([*OBJECTS, "2", "cy"])

    def right_modifier(self, is_late):
        if self.chance and self.sometimes(0.05 if is_late else 0.2):
            return "randomdir"
        return "" if is_late else self.pick(MOVEMENTS)
