"""Settings become a `Prelude` and a palette."""

import math
import re

from puzzlewright.language.colors import COLOR, COLOR_NAMES, Palette, choose_palette, to_hex
from puzzlewright.language.definition import Prelude
from puzzlewright.language.report import Reporter, quote
from puzzlewright.language.resolve.text_screens import check_title_screen
from puzzlewright.language.syntax import Setting, Token

_NUMBER = re.compile(r"[-+]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]+)?")
_SCREEN = re.compile(r"\s*([-+]?[0-9]{1,9})[^x]*x\s*([-+]?[0-9]{1,9})[^x]*")
_CLEAN_SCREEN = re.compile(r"[-+]?[0-9]+\s*x\s*[-+]?[0-9]+")


def resolve_prelude(settings: tuple[Setting, ...], report: Reporter) -> tuple[Prelude, Palette]:
    values = {key.text: value for key, value in settings}
    texts = {key: value.text for key, value in values.items()}
    palette = choose_palette(values.get("color_palette"), report)
    check_title_screen(values.get("title"), values.get("author"), report)
    if "youtube" in values:
        report.warning(
            "obsolete-setting", values["youtube"], "`youtube` no longer plays anything. Remove the line."
        )
    default = Prelude()
    prelude = Prelude(
        title=texts.get("title"),
        author=texts.get("author"),
        homepage=re.sub("https?://", "", texts["homepage"]) if "homepage" in texts else None,
        background_color=_color(values.get("background_color"), palette, report) or default.background_color,
        text_color=_color(values.get("text_color"), palette, report) or default.text_color,
        key_repeat_interval=_seconds(texts.get("key_repeat_interval"), default.key_repeat_interval),
        again_interval=_seconds(texts.get("again_interval"), default.again_interval),
        realtime_interval=_seconds(texts.get("realtime_interval"), 0) or None,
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
    return prelude, palette


def _color(value: Token | None, palette: Palette, report: Reporter) -> str | None:
    if value is None:
        return None
    if COLOR.fullmatch(color := value.text.lower()):
        return to_hex(color, palette)
    advice = report.suggest(color, COLOR_NAMES, "Write a colour's name, `#rgb` or `#rrggbb`.")
    report.error("bad-color", value, f"{quote(value)} is not a colour, so the default is used. {advice}")
    return None


def _seconds(text: str | None, default: float) -> float:
    if text is None or not _NUMBER.fullmatch(text) or not math.isfinite(seconds := float(text)):
        return default
    return max(0.0, seconds)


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
