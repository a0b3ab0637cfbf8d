"""What the language's own words mean, from `glossary.toml`."""

import functools
import re
import tomllib
from pathlib import Path

from puzzlewright.lsp.words import WordKind


@functools.cache
def _tables() -> dict[str, dict[str, str]]:
    tables = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    return {
        name: {word: text for words, text in table.items() for word in words.split()}
        for name, table in tables.items()
    }


def explain(word: str, kind: WordKind, section: str) -> str | None:
    """In Markdown."""
    word = re.sub(r"^sfx\d+$", "sfx", word.lower())
    if kind is WordKind.HEADER:
        tables = ["headers"]
    elif section == "rules":
        tables = ["modifiers"] if kind is WordKind.MODIFIER else ["rules", "prelude"]
    else:
        tables = [section]
    return next((text for name in tables if (text := _tables().get(name, {}).get(word))), None)
