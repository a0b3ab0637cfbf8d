"""Small pushing games, with rules that aim at what the arguments of `analysis` assume."""

from random import Random

from support.games import invent
from support.tiny import LAYERS, PROPERTIES, tiny

from puzzlewright.engine import Board
from puzzlewright.language import CompileError, compile_game

PUSH = "[> p | a] -> [> p | > a]"
MECHANICS = [
    "[> p | ab] -> [> p | > ab]",
    "[> ab | ab] -> [> ab | > ab]",
    "[< p | a] -> [< p | < a]",
    "[action p | a] -> [a | p]",
    "[> p | a | no wall no ab] -> [ | p | a]",
    "[> p | a | wall | no wall no ab] -> [> p | | wall | a]",
    "[> p | ... | a] -> [> p | ... | > a]",
    "[action p | ... | a] -> [a | ... | p]",
    "[action p] [a] -> [a] [p]",
    "[action p] [a] [u no p no ab no wall] -> [p] [] [u a]",
    "[action p | no ab no wall] -> [p | a]",
    "[action p | u no ab no wall] -> [p | a]",
    "[> a | b] -> [> a | v b]; [] -> [no b]",
    "[action p | a] -> [p | ]",
    "[action p | a] -> [p | b]",
    "[action p | b] -> [p | a]",
    "[action p | wall] -> [p | ]",
    "[action p | wall] -> [p | > wall]",
    "[> p | wall] -> [> p | > c]",
    "[> p | a] -> [> a | p]",
    "[> p | b] -> [> p | > b]; [> b] -> [> no b]",
    "[action p | ] -> [p | no a]",
    "[> p t] -> [> p > t]",
    "[action p] -> [p t]",
    "[action p t] -> [p]",
    "[moving p] [stationary a] -> [moving p] [moving a]",
    "[action p] [a] [a] -> [p] [] [a]",
    "rigid [> p | a] -> [> p | > a]; + rigid [moving a | a] -> [moving a | moving a]",
    "down [stationary a | no ab no wall no p] -> [> a | ] again",
    "late down [a | no ab no wall no p] -> [ | a]",
    "late [a u] -> [u]",
    "late [p u] -> [u]",
    "late [p u] -> [q u]",
    "late [a | a] -> [b | a]",
    "late [p u] -> restart",
    "late [p t] -> checkpoint",
    "late [a u] -> win",
    "[> a | u] -> cancel",
    "[> p] -> [< p]",
    "[> p | wall] -> [^ p | wall]",
    "[> p | | a] -> [> p | | > a]",
    "[a | perpendicular p] -> [perpendicular a | perpendicular p]",
    "[action p] -> [action p] again; [p u | no wall] -> [> p u | ] again",
    "[> a] -> [> a] again; right [stationary a u] -> [> a u] again",
    "[action p | no ab no wall no p] -> [p | p]",
    "[> p | q] -> [> p | > q]; [> q | a] -> [> p | > a]",
    "[> p u] [u no p no ab no wall] -> [u] [u > p]",
    "[a] -> [a random ax]",
    "[> p | ab] -> [> p | > ab]; [> b u] [a] -> [a u] [> b]",
]
NEXT_RULES = [
    "once [> a | ab] -> [> a | > ab]",
    "global [action p] [a] -> [action p] [up a]",
    "[action p] -> [action p] nosave",
    "[> p | a] -> [> p | a] status Heavy",
    "[action p] -> undo",
    "[action p u] -> quit",
    "[> p | wall] -> gosub slide; subroutine slide; right [a | ] -> [> a | ]",
]
CHANCES = ["[action p | a] -> [p | random ab]", "[action p | a] -> [p | randomdir a]", "random [a] -> [> a]"]
DECORATIONS = [
    "[left p] -> [left q]; [right q] -> [right p]",
    "[up player] -> [up q]; [down player] -> [down p]",
    "[player] -> [player x]",
    "[x] -> [y]; [player] -> [player x]",
    "[wall] -> [wall random xy]",
    "random [wall no x] -> [wall x]",
    "[x] -> [randomdir x]",
    "[> x] -> [> x] sfx0",
    "[moving player] [a] -> [moving player] [b]",
    "[ab] -> [random ab]",
    "late [a t] -> [b t]; late [b no t] -> [a]",
    "[player | no wall no ab no player] -> [player | c]; late [c] -> []",
    "[> player | x] -> [player | x]",
    "late [player no y] -> [player y] again",
    "late [y u] -> checkpoint",
    "late [player u] -> restart",
    "startloop; [x] -> [y]; [y] -> [x]; endloop",
    "[action player | ab] -> [player | ]",
]
WINS = [
    *["all t on a", "all a on t"] * 2,
    *["all t on ab", "all ab on t", "some a on t", "some p on t", "no a", "no a on u", "all t on 2"],
    *["all t on a; all a on t", "all t on a; no q", "all t on a; some p", "all p on t; no b", "all a on tu"],
]


def crate_game(seed, extras, **parts):
    """A small pushing game with a few other rules. None if it does not compile."""
    random = Random(seed)
    width, height = random.randint(3, 5), random.randint(3, 4)
    things = "p" + random.choice(["at", "aatt", "aat", "aAt", "abtt", "aaatA", "att"])
    things += random.choice(["", "#", "##"]) + random.choice(["", "u", "ux"])
    cells = random.sample(list(things.ljust(width * height, ".")), width * height)
    rules = [random.choice([PUSH, MECHANICS[0]]), *random.sample(extras, random.choice([0, 1, 1, 2, 2, 3]))]
    random.shuffle(rules)
    text = "; ".join(rules)
    if "player" in parts:
        text = text.replace("> p |", "> player |")
    board = "/".join("".join(cells[row * width :][:width]) for row in range(height))
    prelude = random.choice(["", "", "run_rules_on_level_start", "require_player_movement"])
    try:
        return tiny(text, board, wins=random.choice(WINS), prelude=prelude, **parts).load()
    except CompileError:
        return None


ALIKE_WINS = [
    *["all t on ab", "all ab on t", "no ab", "some abc on t", "all t on abc", "some player on t"],
    *["no ab on u", "some xy on t", "all t on xy", "all t on ab; some xy", "no abc on tu"],
]
WALKING_WINS = [
    *[
        "some p on t",
        "all p on t",
        "all t on pa",
        "all pa on tu",
        "all t on a; no p on u",
        "some 1",
        "some q",
    ],
    *["all t on a", "all t on px; no y", "some a on t; all u on player", "no pa on u; some y", "all x on p"],
]
_KINDS = {
    "alike": 2,
    "overlap": 2,
    "moving": 2,
    "walking": 3,
    "pushing": 2,
    "any": 1,
    "next": 1,
    "blocked": 2,
}
"""Of game, with their shares."""
_LAYER = {name: layer for layer, names in enumerate(LAYERS) for name in names}
_LAYER |= {name: _LAYER[things[0]] for name, things in PROPERTIES.items() if name not in ("ax", "bt")}
_LAYER["player"] = _LAYER["p"]
_TERMS = "ab ab ab abc bc xy xy tu u u u t a a b b c x y player player wall".split()  # noqa: SIM905
_THINGS = "a a a b b b c x x y y u".split()  # noqa: SIM905


def _aimed_cell(random, is_late, anchor):
    """A cell and what replaces it. It mostly swaps objects for their look-alikes, or clears one with `no`."""
    pick, names = random.choice, random.sample(_TERMS, random.choice([0, 1, 1, 1, 2]))
    left = {_LAYER[name]: ("", name) for name in [*names, *anchor]}
    for layer, (_, name) in left.items():
        if not is_late and random.random() < (0.6 if name == "player" else 0.1):
            left[layer] = pick([">", ">", "<", "moving", "action", "stationary"]), name
    right, forbidden, cleared = dict(left), [], []
    if random.random() < 0.3 and _LAYER[name := pick(_TERMS)] not in left:
        forbidden.append(("no", name))
    for _ in range(pick([0, 1, 1, 1, 2])):
        change, thing = random.random(), pick(_THINGS)
        layer = _LAYER[thing]
        if change < 0.35:
            right[layer] = "", thing
        elif change < 0.7 and layer not in right:
            cleared.append(("no", thing))
        elif change < 0.77:
            right.pop(layer, None)
        elif change < 0.84:
            right[layer] = "random", pick([name for name in PROPERTIES if thing in PROPERTIES[name]])
        elif layer in right and not is_late:
            right[layer] = pick([">", ">", "v", "", "stationary", "randomdir"]), right[layer][1]
    sides = [*left.values(), *forbidden], [*right.values(), *cleared]
    return [" ".join(" ".join(term).strip() for term in side) for side in sides]


def _aimed_rule(random):
    """Where it has several brackets, they are apt to lie on one cell."""
    is_late, count = random.random() < 0.4, random.choice([1, 1, 2, 2, 2, 3])
    anchor = random.choice([[], ["u"], ["u"], ["t"], ["xy"]]) if count > 1 else []
    brackets = []
    for _ in range(count):
        shape = random.choice(
            ["a", "a", "a", "a", "ac", "ca", "c.a", "cac"] if count > 1 else ["c", "c", "cc", "c.c"]
        )
        cells = [
            ["..."] * 2 if kind == "." else _aimed_cell(random, is_late, anchor if kind == "a" else [])
            for kind in shape
        ]
        brackets.append([f"[{' | '.join(side)}]" for side in zip(*cells, strict=True)])
    left, right = (" ".join(side) for side in zip(*brackets, strict=True))
    command = random.choice(["cancel", "win", "restart", "checkpoint", "again", *[""] * 40])
    return f"{'late ' * is_late}{left} -> {right} {command}"


def _overlapping_rule(random):
    """One bracket changes a crate. Another, which may lie on the same cell, mostly says again what it saw."""
    anchor, is_late = random.choice(["u", "u", "t", "no xy", ""]), random.random() < 0.5
    changes = ["a>b", "a>b", "b>a", "ab>a", "ab>b", "ab>", "a>c", "no player no wall no abc>a"]
    echoes = ["no bc>no b", "no bc>no b", "no ax>no a", "no ab>no a", "no bt>no b", "a>a", "ab>ab", "ab>b"]
    if not is_late:
        changes += ["stationary ab>right ab", "ab>down a", "moving ab>ab"]
        echoes += [
            "stationary ab>stationary ab",
            "stationary a>stationary a",
            "moving ab>moving ab",
            "ab>up ab",
        ]
    change = random.choice(changes)
    if change[-2:] in (">a", ">b") and random.random() < 0.6:
        # It forbids and clears what the first one places, in words that the compiler does not find redundant.
        echoes = [f"no {'ax' if change.endswith('a') else random.choice(['bc', 'bt'])}>no {change[-1]}"]
    pairs = [change.split(">"), random.choice(echoes).split(">")]
    left, right = (" ".join(f"[{anchor} {cell}]" for cell in side) for side in zip(*pairs, strict=True))
    return f"{'late ' * is_late}{left} -> {right}"


def _clearing_rule(random):
    """Its right side clears what its left side does not name."""
    seen = random.choice(["late [u", "late [t", "[action player | ", "[player | ... | u", "late [u | "])
    return f"{seen}] -> {seen.removeprefix('late ')} no {random.choice(['a', 'b', 'bc', 'ax', 'x', 'wall'])}]"


def _moving_rule(random):
    """The player, or a moving crate, passes movements and objects along a row."""
    pick = random.choice
    before = [pick(["> p", "> p", "> p", "< p", "^ p", "action p", "> ab", "> b"])]
    before += random.choices(
        ["a", "a", "ab", "b", "", "no a", "no ab no wall no p", "wall"], k=pick([0, 1, 1, 2])
    )
    after = []
    for at, cell in enumerate(before):
        thing = "" if cell.startswith("no") else cell.rpartition(" ")[2]
        moved = f"{pick('>><^')} {thing}" if thing else ""
        others = ["a", "a", "b", "p", "> a", "", "no b"] if at or thing != "p" else [moved, moved, "p"]
        after.append(pick([cell, moved if at else cell, pick(others), pick(others) if at else cell]))
    return f"[{' | '.join(before)}] -> [{' | '.join(after)}]"


def _walking_rule(random):
    """It may act where the player is, is not, or passes by. Much of the time it changes nothing."""
    pick, is_late = random.choice, random.random() < 0.45
    names = "p p player pa pa px a ab u u t x wall".split()  # noqa: SIM905

    def cell():
        terms = {_LAYER.get(name, 1): name for name in random.sample(names, pick([0, 1, 1, 1, 2]))}
        left = [
            f"{'' if is_late else pick(['', '', '', '>', '<', 'moving', 'stationary', 'action'])} {name}"
            if layer == 1
            else name
            for layer, name in terms.items()
        ]
        right = [term if random.random() < 0.85 else pick(["", term.split()[-1], "q", "b"]) for term in left]
        left += [f"no {pick(names)}"] * (random.random() < 0.35)
        right += [pick(["x", "y", "u", "no x", "no u", "no p", "no a", "random xy"])] * (
            random.random() < 0.3
        )
        return " ".join(left), " ".join(right)

    shapes = [pick(["c", "c", "cc", "cc", "ccc", "c.c"]) for _ in range(pick([1, 1, 1, 2]))]
    brackets = [[("...", "...") if kind == "." else cell() for kind in shape] for shape in shapes]
    left, right = (
        " ".join(f"[{' | '.join(cell[side] for cell in cells)}]" for cells in brackets) for side in (0, 1)
    )
    prefix = pick(["random", *[""] * 12]) + (" late" if is_late else pick([" rigid", *[""] * 12]))
    command = pick(["cancel", "win", "restart", "checkpoint", "again", "sfx0", "message Hm", *[""] * 14])
    return f"{prefix} {pick(['', '', 'up', 'right'])} {left} -> {right} {command}"


def _pushing_rule(random):
    """It gives directions to things on any layer, or looks for those that such a rule gave."""
    pick = random.choice
    things = ["a", "a", "ab", "ab", "b", "pa", "player", "x", "u", "wall", ""]
    cells = [
        (pick(["> player", "> player", "< player", "player", "> a", "moving ab", "< b", "> x", "u"]),) * 2
    ]
    for thing in random.choices(things, k=pick([1, 1, 2])):
        before, after = pick(["", "", "", "stationary", ">"]), pick([">", ">", ">", "<", "v", "action", ""])
        cells.append((f"{before} {thing}", f"{after} {pick([thing] * 9 + ['c'])}") if thing else ("", ""))
    joint = pick([" | "] * 5 + [" | ... | ", "] ["])
    left, right = (joint.join(side) for side in zip(*random.sample(cells, len(cells)), strict=True))
    return (
        f"{pick(['', '', '', 'down', 'left', 'rigid'])} [{left}] -> [{right}] {pick([''] * 9 + ['cancel'])}"
    )


def _candidate(random):
    pick = random.choice
    (kind,) = random.choices([*_KINDS], [*_KINDS.values()])
    width, height = pick([(3, 3), (4, 3), (3, 4), (5, 2), (4, 4), (5, 3), (7, 2)])
    player = pick(["p", "p", "p", "p", "p or q", "p or q", "p or x", "p and x"])
    prelude = pick(["", "", "", "", "require_player_movement", "realtime_interval 1"])
    if kind in ("alike", "overlap"):
        rules = ["[> player | ab] -> [> player | > ab]", *random.sample(DECORATIONS, pick([0, 0, 1]))]
        if kind == "overlap":
            rules += [
                pick([_overlapping_rule, _overlapping_rule, _clearing_rule])(random),
                "late [u] -> [u y]",
            ]
        else:
            rules += [_aimed_rule(random) for _ in range(pick([1, 1, 2, 3]))]
        things = pick(["abtu", "abtux", "aabtu", "abttuuy", "abctux", "atuu", "2btuy"])
        wins = pick(ALIKE_WINS)
    elif kind == "blocked":
        rules = [_pushing_rule(random) for _ in range(pick([1, 2, 2, 3]))] + [PUSH] * pick([0, 1])
        things, wins = pick(["aat#", "abtx", "aabtux", "aatt", "abtxxu"]), pick(WINS)
    elif kind == "walking":
        rules = [_walking_rule(random) for _ in range(pick([1, 1, 2, 3]))] + [PUSH] * pick([0, 1, 1])
        things, wins = pick(["atu", "atux", "abtuu", "aattx", "tuuxx"]), pick(WALKING_WINS)
    else:
        extras = MECHANICS * 2 + CHANCES + DECORATIONS
        if kind == "any":
            invented = invent(random.getrandbits(32)).rules
            extras = [rule.removeprefix("+ ") for rule in invented if "loop" not in rule] * 3
        elif kind == "moving":
            extras = [_moving_rule(random) for _ in range(3)]
        rules = [pick([PUSH, MECHANICS[0]]), *random.sample(extras, pick([1, 1, 2, 2, 3]))]
        rules += [pick([_aimed_rule, _overlapping_rule])(random)] if random.random() < 0.2 else []
        things = pick(["at", "aatt", "aatt", "aat", "aAt", "abt", "abtt", "aabtt", "aaatA", "att"])
        things += pick(["", "u", "uu", "ux"])
        wins = pick(WINS)
    random.shuffle(rules)
    if kind == "next":
        rules, prelude = [*rules, pick(NEXT_RULES)], pick(["status_line", "local_radius 1"])
    things += ("1" if "and" in player else "p") + pick(["", "", "", "", "p", "q"]) + pick(["", "#", "##"])
    cells = random.sample(list(things.ljust(width * height, ".")), width * height)
    board = "/".join("".join(cells[row * width :][:width]) for row in range(height))
    text = "; ".join(rules)
    text = text.replace("> p |", "> player |") if player == "p or q" else text
    # The legend's line for the player brings two more properties along.
    return tiny(text, board, wins=wins, prelude=prelude, player=f"{player}\npa = p or a\npx = p or x")


def aimed_game(seed):
    """A pushing game with a few other rules. Some have errors, as long as the game runs."""
    random = Random(seed)
    while True:
        game = _candidate(random)
        try:
            compile_game(game.source)
        except CompileError:
            continue
        return game


def sparkling_game(seed):
    """Its draws only decorate, and some come in moves that change nothing else."""
    random = Random(seed)
    cause = random.choice(["[> p | wall]", "[action p]", "[action p]", "[> p | a | wall]", "[moving p]"])
    effect = random.choice(["[xy] -> {} [random xy]", "[u] -> {} [u random xy]", "[xy] -> {} [randomdir xy]"])
    cells = random.sample(list("patxu#".ljust(9, ".")), 9)
    board = "/".join("".join(cells[row : row + 3]) for row in (0, 3, 6))
    wins = random.choice(["some p on t", "some p on t", "all t on a"])
    return tiny(f"{PUSH}; {cause} {effect.format(cause)}", board, wins=wins)


def with_others_about(board, count, random):
    """Boards with the same floor and walls, on which the player and the crates stand elsewhere."""
    movers = sum(board.definition.names[name] for name in ("p", "q", "a", "b", "c"))
    places = [at for at, cell in enumerate(board.cells) if not cell & board.definition.names["wall"]]
    things, boards = [cell & movers for cell in board.cells if cell & movers], []
    for _ in range(count):
        cells = [cell & ~movers for cell in board.cells]
        for at, thing in zip(random.sample(places, len(things)), things, strict=True):
            cells[at] |= thing
        boards.append(Board.from_cells(board.definition, board.width, board.height, cells))
    return boards


def shuffled_boards(board, count, random):
    """With the same objects, and so the same program."""
    cells = [random.sample(board.cells, len(board.cells)) for _ in range(count)]
    return [Board.from_cells(board.definition, board.width, board.height, each) for each in cells]
