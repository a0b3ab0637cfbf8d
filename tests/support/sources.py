"""A small game to vary, and readable forms of what it compiles to.

`a`, `b` and `c` share a layer with `player`; `x` and `y` lie on another.
"""

from puzzlewright.language import CompileError, compile_game
from puzzlewright.language.rules import Movement, members


def source(
    rules="", *, prelude="", objects="", legend="", sounds="", layers="", conditions="", levels="pabx"
):
    return "\n".join(
        [
            prelude,
            "OBJECTS",
            *(f"{name}\nred\n" for name in ("background .", "player p", "a", "b", "c", "x", "y")),
            objects,
            "LEGEND\nab = a or b\nxy = x or y\nax = a or x\npair = a and x",
            legend,
            "SOUNDS",
            sounds,
            "COLLISIONLAYERS\nbackground\nx, y\nplayer, a, b, c",
            layers,
            "RULES",
            rules,
            "WINCONDITIONS",
            conditions,
            "LEVELS",
            levels,
            "",
        ]
    )


def compiled(rules="", **sections):
    return compile_game(source(rules, **sections))


def findings(text):
    """The diagnostics of a game, whether or not it runs."""
    try:
        return compile_game(text).diagnostics
    except CompileError as refusal:
        return refusal.diagnostics


def names(game, objects):
    return [game.objects[number].name for number in members(objects)]


def board(game, index=0):
    """Rows of cells, each with its objects joined by `+`."""
    level = game.levels[index]
    return [
        ["+".join(names(game, level.cells[x * level.height + y])) for x in range(level.width)]
        for y in range(level.height)
    ]


def variants(rules, **sections):
    """The normal variants as rules again: what each cell requires, then what it is given."""
    game = compiled(rules, **sections)
    return [_spell(game, variant) for group in game.rules.groups for variant in group.variants]


def _spell(game, variant):
    def terms(objects, movements):
        return [
            "".join(f"{m.name.lower()} " for m in Movement if movements & m.on(game.objects[number].layer))
            + game.objects[number].name
            for number in members(objects)
        ]

    def left(cell):
        pattern = cell.pattern
        choices = ["/".join(names(game, objects)) for objects in pattern.any_of]
        absent = [f"no {name}" for name in names(game, pattern.absent)]
        return " ".join(terms(pattern.present, pattern.moving) + choices + absent)

    def right(cell):
        return " ".join(terms(cell.write.place, cell.write.move))

    def side(show):
        return "".join(
            "[" + "|...|".join("|".join(map(show, run)) for run in bracket) + "]"
            for bracket in variant.brackets
        )

    after = [side(right)] if variant.brackets[0][0][0].write else []
    return " ".join([variant.direction.name.lower(), side(left), "->", *after, *variant.commands])
