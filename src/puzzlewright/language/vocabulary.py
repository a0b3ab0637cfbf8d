"""The words of the language."""

SECTIONS = ("objects", "legend", "sounds", "collisionlayers", "rules", "winconditions", "levels")

DIRECTIONS = ("up", "down", "left", "right")
DIRECTION_SETS = {
    "horizontal": ("left", "right"),
    "vertical": ("up", "down"),
    "orthogonal": DIRECTIONS,
}
"""Each in the order in which it is expanded."""
DIRECTION_WORDS = {direction: (direction,) for direction in DIRECTIONS} | DIRECTION_SETS
ARROWS = (">", "<", "^", "v")
RELATIVE = frozenset({*ARROWS, "parallel", "perpendicular"})
MODIFIERS = RELATIVE | {*DIRECTION_WORDS, "action", "moving", "stationary", "no", "random", "randomdir"}
PREFIXES = frozenset({*DIRECTION_WORDS, "late", "rigid", "random"})
LOOP_MARKERS = ("startloop", "endloop")
ELLIPSIS = "..."

SOUND_EFFECTS = tuple(f"sfx{number}" for number in range(11))
COMMANDS = frozenset({"again", "cancel", "checkpoint", "restart", "win", "message", *SOUND_EFFECTS})
SOUND_VERBS = ("create", "destroy", "action", "move", "cantmove")
SOUND_EVENTS = frozenset(
    {
        *SOUND_EFFECTS,
        *("startgame", "endgame", "startlevel", "endlevel", "titlescreen"),
        *("showmessage", "closemessage", "undo", "restart", "cancel"),
    }
)
QUANTIFIERS = ("all", "some", "any", "no")

KEYWORDS = frozenset(
    {*SECTIONS, "[", "]", "|", ELLIPSIS, *MODIFIERS, *PREFIXES, *QUANTIFIERS}
    | {*COMMANDS, *SOUND_VERBS, *SOUND_EVENTS}
) - {"orthogonal", "checkpoint"}
