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
ABSOLUTE = {
    "up": dict(zip(ARROWS, ("up", "down", "left", "right"), strict=True)),
    "down": dict(zip(ARROWS, ("down", "up", "right", "left"), strict=True)),
    "left": dict(zip(ARROWS, ("left", "right", "down", "up"), strict=True)),
    "right": dict(zip(ARROWS, ("right", "left", "up", "down"), strict=True)),
}
"""What each arrow means in a rule of each direction."""
MOVEMENT_SETS = {
    direction: {
        **DIRECTION_SETS,
        "moving": (*DIRECTIONS, "action"),
        "parallel": DIRECTION_SETS[along],
        "perpendicular": DIRECTION_SETS[across],
    }
    for along, across in (("vertical", "horizontal"), ("horizontal", "vertical"))
    for direction in DIRECTION_SETS[along]
}
"""Likewise for the words that stand for several movements."""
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

VALUED_KEYS = (
    *("title", "author", "homepage", "youtube"),
    *("color_palette", "background_color", "text_color"),
    *("key_repeat_interval", "again_interval", "realtime_interval"),
    *("flickscreen", "zoomscreen"),
)
FLAGS = (
    *("run_rules_on_level_start", "require_player_movement", "noaction", "noundo", "norestart"),
    *("norepeat_action", "throttle_movement", "scanline", "debug", "verbose_logging"),
)

# What PuzzleScript Next adds.

NEXT_SECTIONS = ("tags", "mappings")
NEXT_PREFIXES = ("global", "once")
CLICKS = ("lclick", "rclick")
TWIDDLES = (
    *("noundo", "norestart", "realtime_interval", "again_interval", "key_repeat_interval"),
    *("flickscreen", "zoomscreen", "smoothscreen"),
    *("background_color", "text_color", "color_palette", "message_text_align"),
)
"""The settings that a rule can change."""
NEXT_COMMANDS = ("undo", "nosave", "quit", "link")
NEXT_TEXT_COMMANDS = ("goto", "gosub", "status", "log", *TWIDDLES)
LEVEL_COMMANDS = ("message", "section", "level_select_point", "level", "title", "goto", "link", "input")
"""`level_select_point` comes from another fork, whose games Next plays too."""
EASINGS = (
    "linear",
    *(f"ease{end}{power}" for power in ("quad", "cubic", "quart", "quint") for end in ("in", "out", "inout")),
)
"""Each can also be named by its number, from 1."""
SPRITE_MODIFIERS = ("copy", "rot", "flip", "shift", "translate", "scale", "canvas", "text")

MOUSE_OBJECTS = {
    **{"mouse_left": "lmb", "mouse_drag": "drag", "mouse_up": "lmbup"},
    **{"mouse_right": "rmb", "mouse_rdrag": "rdrag", "mouse_rup": "rmbup"},
}
"""Each with the object that it adds if it names none."""
TEXT_KEYS = (
    *("title", "author", "homepage", "text_controls", "text_message_continue"),
    *("custom_font", "load_images", "game_uri"),
)
"""In Next their values run to the end of the line, comments included."""
NEXT_VALUED_KEYS = (
    *("local_radius", "sprite_size", "smoothscreen", "load_images", "custom_font", "font_size"),
    *("tween_length", "tween_easing", "tween_snap", "animate_interval"),
    *("level_select_unlocked_ahead", "level_select_unlocked_rollover", "level_select_solve_symbol"),
    *("text_controls", "text_message_continue", "message_text_align"),
    *("title_color", "author_color", "keyhint_color"),
    *("game_uri", "level_title_style", "sitelock_origin_whitelist", "sitelock_hostname_whitelist"),
)
NEXT_FLAGS = (
    *("case_sensitive", "runtime_metadata_twiddling", "allow_undo_level", "nokeyboard", "mouse_clicks"),
    *("status_line", "level_select", "level_select_lock", "continue_is_level_select", "enable_pause"),
    *("skip_title_screen", "auto_level_titles", "debug_switch", "export_options", "puzzlescript"),
    *("runtime_metadata_twiddling_debug", "smoothscreen_debug", "show_level_title_in_menu", *MOUSE_OBJECTS),
    "enable_level_select",
)
"""The keys that need no value."""
