"""The settings ahead of the first section."""

import re

from puzzlewright.language.lexer import Line
from puzzlewright.language.report import Reporter, quote
from puzzlewright.language.syntax import Setting, Token
from puzzlewright.language.vocabulary import SECTIONS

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

_KEY = re.compile(r" *(\w+)")


def parse_prelude(lines: list[Line], report: Reporter) -> tuple[Setting, ...]:
    """One setting per key: the last."""
    settings: dict[str, Setting] = {}
    for line in lines:
        if setting := _parse_setting(line, report):
            key = setting.key
            if key.text in settings and key.text in VALUED_KEYS:
                earlier = settings[key.text].key.line
                report.warning(
                    "repeated-setting",
                    key,
                    f"This replaces the {quote(key)} on line {earlier}. Remove one of them.",
                )
            settings[key.text] = setting
    return tuple(settings.values())


def _parse_setting(line: Line, report: Reporter) -> Setting | None:
    found = _KEY.match(line.code)
    if not found or found[1] not in VALUED_KEYS + FLAGS:
        advice = "Remove it, or put it in parentheses to make it a comment."
        advice = report.suggest(found[1], VALUED_KEYS + FLAGS + SECTIONS, advice) if found else advice
        report.error(
            "unknown-setting",
            line.token(),
            f"{quote(line.token())} is not a setting, so it is ignored. {advice}",
        )
        return None
    key = line.token(*found.span(1))
    value = line.token(found.end(), line.comment)
    if key.text in FLAGS:
        if (extra := line.token(found.end())).text:
            report.warning(
                "text-after-flag", extra, f"{quote(key)} is on whatever follows it. Remove {quote(extra)}."
            )
        return Setting(key, value._replace(text=""))
    if not value.text:
        report.error("no-value", key, f"{quote(key)} has no value, so it is ignored. Write one after it.")
        return None
    if (extra := line.token(line.comment)).text:
        report.warning(
            "text-after-comment",
            extra,
            f"A value ends at its first `(`, so {quote(extra)} is lost. Move the comment.",
        )
    return Setting(key, Token(line.original(found.end(), line.comment), value.line, value.column))
