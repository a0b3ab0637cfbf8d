"""Settings become a `Prelude` and a palette."""

import math
import re
from dataclasses import replace

from puzzlewright.language.colors import COLOR, COLOR_NAMES, NEXT_COLOR, Palette, choose_palette, to_hex
from puzzlewright.language.definition import MouseButton, Prelude, SmoothScreen
from puzzlewright.language.grammar import Grammar
from puzzlewright.language.report import Reporter, quote
from puzzlewright.language.resolve.names import Names
from puzzlewright.language.resolve.text_screens import check_title_screen
from puzzlewright.language.syntax import NameKind, Setting, Token
from puzzlewright.language.vocabulary import EASINGS, MOUSE_OBJECTS

_NUMBER = re.compile(r"[-+]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]+)?")
_SCREEN = re.compile(r"\s*([-+]?[0-9]{1,9})[^x]*x\s*([-+]?[0-9]{1,9})[^x]*")
_SIDE = "0*([1-9][0-9]{0,2})"
_SPRITE_SIZE = re.compile(rf"{_SIDE}(?:x{_SIDE})?")
_SMOOTH_SCREEN = re.compile(
    rf"(flick\s+)?{_SIDE}x{_SIDE}(?:\s+{_SIDE}x{_SIDE})?(?:\s+([0-9]+\.?[0-9]*|\.[0-9]+))?"
)
_RADIUS = re.compile(r"([0-9]{1,9})(?:\.[0-9]*)?")
_ALIGNMENT = re.compile("left|center|right")
_COUNT = re.compile("[0-9]{1,9}")
_EASING = re.compile("|".join([*EASINGS, *map(str, range(1, len(EASINGS) + 1))]))
EMBEDDED_FONT = re.compile(r"data:[\w@/+.;=-]*;base64,[A-Za-z0-9+/=]+", re.ASCII)
_CLEAN_SCREEN = re.compile(r"[-+]?[0-9]+\s*x\s*[-+]?[0-9]+")


def resolve_prelude(
    settings: tuple[Setting, ...], grammar: Grammar, report: Reporter
) -> tuple[Prelude, Palette]:
    values = {key.text: value for key, value in settings}
    texts = {key: value.text for key, value in values.items()}
    palette = _palette(values.get("color_palette"), grammar, report)
    if not grammar.is_next:
        check_title_screen(values.get("title"), values.get("author"), report)
    if "youtube" in values:
        report.warning(
            "obsolete-setting", values["youtube"], "`youtube` no longer plays anything. Remove the line."
        )
    default = Prelude(key_repeat_interval=0.2) if grammar.is_next else Prelude()
    prelude = Prelude(
        title=texts.get("title"),
        author=texts.get("author"),
        homepage=re.sub("https?://", "", texts["homepage"]) if "homepage" in texts else None,
        background_color=_color(values.get("background_color"), palette, grammar, report)
        or default.background_color,
        text_color=_color(values.get("text_color"), palette, grammar, report) or default.text_color,
        key_repeat_interval=_amount(texts.get("key_repeat_interval"), default.key_repeat_interval),
        again_interval=_amount(texts.get("again_interval"), default.again_interval),
        realtime_interval=_amount(texts.get("realtime_interval"), 0) or None,
        flickscreen=_screen(values.get("flickscreen"), report),
        zoomscreen=_screen(values.get("zoomscreen"), report),
        run_rules_on_level_start="run_rules_on_level_start" in values,
        require_player_movement="require_player_movement" in values,
        noaction="noaction" in values,
        noundo="noundo" in values,
        norestart="norestart" in values,
        norepeat_action="norepeat_action" in values,
        throttle_movement="throttle_movement" in values,
        scanline="scanline" in values,
    )
    return _with_next_settings(
        prelude, values, palette, grammar, report
    ) if grammar.is_next else prelude, palette


def resolve_mouse(
    settings: tuple[Setting, ...], names: Names, report: Reporter
) -> tuple[MouseButton, MouseButton]:
    adds = dict.fromkeys(MOUSE_OBJECTS, 0)
    for key, value in (setting for setting in settings if setting.key.text in adds):
        name = (value.text if names.grammar.case_sensitive else value.text.lower()) or MOUSE_OBJECTS[key.text]
        if (symbol := names.symbols.get(name)) and symbol.kind is NameKind.OBJECT:
            adds[key.text] = symbol.objects
        else:
            message = f"{quote(key)} adds {quote(name)}, which is not an object. Define it, or name another."
            report.error("undefined-name", key, message)
    down, drag, up, right_down, right_drag, right_up = adds.values()
    clicks = bool(names.grammar.clicks)
    return (
        MouseButton(down, drag, up, clicks and not down),
        MouseButton(right_down, right_drag, right_up, clicks and not right_down),
    )


def _with_next_settings(
    prelude: Prelude, values: dict[str, Token], palette: Palette, grammar: Grammar, report: Reporter
) -> Prelude:
    def read(key: str, form: re.Pattern[str], example: str) -> re.Match[str] | None:
        found = form.fullmatch(values[key].text.lower()) if key in values else None
        if key in values and not found:
            report.error(
                "bad-setting",
                values[key],
                f"{quote(values[key])} is ignored. Write it like `{key} {example}`.",
            )
        return found

    def text(key: str) -> str | None:
        return values[key].text.replace("\\n", "\n") if key in values else None

    def count(key: str) -> int | None:
        found = read(key, _COUNT, "2")
        return int(found[0]) if found else None

    radius = read("local_radius", _RADIUS, "8")
    size = read("sprite_size", _SPRITE_SIZE, "16")
    camera = read("smoothscreen", _SMOOTH_SCREEN, "12x8 3x3 0.125")
    align = read("message_text_align", _ALIGNMENT, "left")
    cell = (int(size[1]), int(size[2] or size[1])) if size else prelude.sprite_size
    easing = found[0] if (found := read("tween_easing", _EASING, "easeInQuad")) else prelude.tween_easing
    font = text("custom_font") or ""
    return replace(
        prelude,
        case_sensitive="case_sensitive" in values,
        local_radius=int(radius[1]) if radius else None,
        nokeyboard="nokeyboard" in values,
        sprite_size=cell,
        smoothscreen=_smooth_screen(camera) if camera else None,
        status_line="status_line" in values,
        skip_title_screen="skip_title_screen" in values,
        message_text_align=align[0] if align else prelude.message_text_align,
        text_controls=text("text_controls"),
        text_message_continue=text("text_message_continue"),
        allow_undo_level="allow_undo_level" in values,
        tween_length=_amount(text("tween_length"), prelude.tween_length),
        tween_easing=EASINGS[int(easing) - 1] if easing.isdigit() else easing,
        tween_snap=count("tween_snap") or cell[0],
        animate_interval=_amount(text("animate_interval"), 0) or prelude.animate_interval,
        custom_font=font if EMBEDDED_FONT.fullmatch(font) else None,
        font_size=_amount(text("font_size"), 0) or prelude.font_size,
        title_color=_color(values.get("title_color"), palette, grammar, report),
        author_color=_color(values.get("author_color"), palette, grammar, report),
        keyhint_color=_color(values.get("keyhint_color"), palette, grammar, report),
        level_select="level_select" in values,
        level_select_lock="level_select_lock" in values,
        level_select_unlocked_ahead=count("level_select_unlocked_ahead"),
        level_select_unlocked_rollover=count("level_select_unlocked_rollover"),
        level_select_solve_symbol=text("level_select_solve_symbol") or prelude.level_select_solve_symbol,
        continue_is_level_select="continue_is_level_select" in values,
        enable_pause="enable_pause" in values,
    )


def _smooth_screen(found: re.Match[str]) -> SmoothScreen:
    flicks, size = bool(found[1]), (int(found[2]), int(found[3]))
    box = (int(found[4]), int(found[5])) if found[4] else size if flicks else (1, 1)
    return SmoothScreen(size, box, min(1.0, float(found[6] or 0)) or 0.125, flicks)


def _palette(value: Token | None, grammar: Grammar, report: Reporter) -> Palette:
    """In Next, pairs of a colour's name and its new value may follow the palette's name."""
    if value is None or not grammar.is_next or not value.text:
        return choose_palette(value, report)
    name, *words = value.text.lower().split()
    palette = dict(choose_palette(value._replace(text=name), report))
    for known, color in zip(words[::2], [*words[1::2], ""], strict=False):
        if known in palette and NEXT_COLOR.fullmatch(color) and (new := to_hex(color, palette)):
            palette[known] = new
        else:
            message = f"{quote(known)} is not changed. After the palette, write pairs such as `red #f00`."
            report.error("bad-color", value, message)
    return palette


def _color(value: Token | None, palette: Palette, grammar: Grammar, report: Reporter) -> str | None:
    if value is None:
        return None
    if (NEXT_COLOR if grammar.is_next else COLOR).fullmatch(color := value.text.lower()):
        found = to_hex(color, palette)
        return found and found[: len("#rrggbb")]
    advice = report.suggest(color, COLOR_NAMES, "Write a colour's name, `#rgb` or `#rrggbb`.")
    report.error("bad-color", value, f"{quote(value)} is not a colour, so the default is used. {advice}")
    return None


def _amount(text: str | None, default: float) -> float:
    if text is None or not _NUMBER.fullmatch(text) or not math.isfinite(amount := float(text)):
        return default
    return max(0.0, amount)


def _screen(value: Token | None, report: Reporter) -> tuple[int, int] | None:
    if value is None:
        return None
    text = value.text.lower()
    found = _SCREEN.fullmatch(text)
    if not found or not _CLEAN_SCREEN.fullmatch(text):
        report.warning(
            "bad-screen-size",
            value,
            f"{quote(value)} is not a screen size, so it is ignored. Write it like `12x8`.",
        )
        return None
    width, height = int(found[1]), int(found[2])
    if width <= 0 or height <= 0:
        report.warning(
            "bad-screen-size",
            value,
            "A screen of this size shows nothing, so it is ignored. Use numbers above 0.",
        )
        return None
    return width, height
