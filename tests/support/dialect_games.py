"""Invents tiny PuzzleScript Next games, dense in what the dialect adds to a turn."""

import random

_OBJECTS = "".join(
    f"{name}; red\n" for name in ("background .", "player p", "a", "b", "c", "x", "y", "m", "n")
)
_NAMES = ("player", "a", "b", "c", "x", "y", "ab")
_MICE = (
    "",
    "",
    "mouse_clicks",
    "mouse_left m",
    "mouse_left m\nmouse_up n",
    "mouse_left a\nmouse_clicks",
    "mouse_rup n",
)
_COMMANDS = (
    *("again", "again", "again", "nosave", "nosave", "cancel", "restart", "checkpoint", "win"),
    *("noundo on", "noundo wipe", "norestart on", "norestart default", "status Hello", "log Hello"),
    *("quit", "goto End", "cancel goto End", "restart quit", "restart nosave", "cancel log Hello"),
    *("undo", "undo", "link", "link", "link", "cancel undo", "link win"),
)
_EXITS = {"goto", "quit", "undo", "link"}


def invent_dialect_game(seed, *, exits=True, chance=True):
    rng = random.Random(seed)
    mouse = rng.choice(_MICE)
    flags = ("run_rules_on_level_start", "require_player_movement", f"local_radius {rng.randrange(3)}")
    prelude = [mouse, "runtime_metadata_twiddling", *(flag for flag in flags if rng.random() < 0.2)]
    subroutines = ["one", "two"][: rng.randrange(3)]
    commands = [command for command in _COMMANDS if exits or _EXITS.isdisjoint(command.split())]
    clicks = ["lclick", "rclick"] * ("clicks" in mouse)

    def term(is_late, is_left):
        name = rng.choice(_NAMES + ("m", "n") * bool(mouse) if is_left else _NAMES[:-1])
        modifiers = ["", "", "", "no", *([] if is_late else [">", "action", "stationary", *clicks, *clicks])]
        if chance and not is_left and rng.random() < 0.1:
            return "random ab"
        return f"{rng.choice(modifiers)} {name}" if rng.random() < 0.85 else ""

    def rule(may_join, callees):
        is_late, length = may_join == "late" or (not may_join and rng.random() < 0.25), rng.choice((1, 1, 2))
        joins = may_join and rng.random() < 0.5
        prefixes = ["+"] * bool(joins) + ["late"] * is_late
        prefixes += [
            word for word, odds in (("once", 0.3), ("global", 0.2), ("right", 0.4)) if rng.random() < odds
        ]
        left, right = (" | ".join(term(is_late, side) for _ in range(length)) for side in (True, False))
        command = rng.choice(commands) if rng.random() < 0.2 else ""
        if callees and rng.random() < 0.35:
            command = f"gosub {rng.choice(callees)}"
        return f"{' '.join(prefixes)} [ {left} ] -> [ {right} ] {command}", "late" if is_late else "normal"

    def block(callees):
        lines = []
        for _ in range(rng.randint(1, 3)):
            is_loop, phase, rules = rng.random() < 0.25, None, []
            for _ in range(rng.randint(1, 3)):
                line, phase = rule(phase, callees)
                rules.append(line)
            lines += ["startloop", *rules, "endloop"] if is_loop and phase == "normal" else rules
        return lines

    rules = block(subroutines) + ["late [ m ] -> [ ]"] * rng.randrange(2)
    for index, name in enumerate(subroutines):
        rules += [f"subroutine {name}", *block(subroutines[index + 1 :])]
    cells = [rng.choice("....abcxy") for _ in range(12)]
    cells[rng.randrange(12)] = "p"
    return "\n".join(
        [
            *("// invented", *prelude, "OBJECTS", _OBJECTS, "LEGEND", "ab = a or b"),
            *("COLLISIONLAYERS", "background", "m", "n", "x, y", "player, a, b, c", "RULES", *rules),
            *("WINCONDITIONS", rng.choice(("all player on x\nsome player", "no ab\nsome c", "some c on y"))),
            *("LEVELS", *["link x Last"] * (seed % 2), "section Start"),
            *("".join(cells[row : row + 4]) for row in (0, 4, 8)),
            *("section End", "level Last", "p", ""),
        ]
    )
