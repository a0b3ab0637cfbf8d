"""Names that an author gives to lines of rules. They stand in comments, so every engine runs the game.

    (label: drift)                 the rules that follow, up to a blank line or the next such label
    [ A ] -> [ B ]  (label: a, b)  this rule

`// label: drift` does the same in a game whose comments are written so.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from puzzlewright.language import limits
from puzzlewright.language.report import quote
from puzzlewright.language.syntax import RuleSyntax, Token

LABEL_NAME = r"[^\W\d][\w-]*"

_LABEL = re.compile(rf"\blabel\s*:\s*({LABEL_NAME}(?:\s*,\s*{LABEL_NAME})*)")
_NAME_LIST = re.compile(rf"{LABEL_NAME}(?:\s*,\s*{LABEL_NAME})*")
_PROSE_AFTER_NAMES = re.compile(rf"{_NAME_LIST.pattern}(?:[.;:]| [-–—] )")
_NEARLY_LABEL = re.compile(r"(?:\(|//) *([a-z]{3,7})\b *([:=;]?) *([^()]*)")
_NEAR_RULES = re.compile(r"\s*(rules|winconditions|levels)\s*$")
_COMMENT = re.compile(r"(?:\(|//).*")
_HEADER = re.compile(r"\s*rules\b")


def read_labels(source: str, rules: Iterable[RuleSyntax]) -> dict[str, frozenset[int]]:
    """Each label in lower case, with its lines, in the order in which they first occur."""
    if "label" not in source.lower():
        return {}
    by_line = {rule.at.line: rule for rule in rules}
    lines: dict[str, set[int]] = defaultdict(set)
    heading: list[str] = []
    has_rules, depth = False, 0
    total = limits.RunningTotal(limits.LABELLED)
    for number, text in enumerate(source.lower().split("\n")[: max(by_line, default=0)], 1):
        if rule := by_line.get(number):
            # A message takes the rest of its line, parentheses and all.
            comment = _COMMENT.search(text) if rule.text is None else None
            total.spend(len(heading), number)
            for name in heading + _names(comment and _LABEL.search(comment[0])):
                lines[name].add(number)
            has_rules, depth = True, 0
            continue
        found = _LABEL.search(text)
        # A label that was commented out along with its rules names nothing.
        if found and "->" not in text and depth + _opened(text[: found.start()]) <= 1:
            heading = [] if has_rules else heading
            heading += _names(found)
            has_rules = False
        elif (has_rules and not text.strip()) or (not depth and _HEADER.match(text)):
            heading, depth = [], 0
        depth = max(0, depth + _opened(text))
    return {name: frozenset(numbers) for name, numbers in lines.items()}


def mistyped_labels(source: str) -> Iterator[tuple[Token, str]]:
    """Comments among the rules that nearly are labels, each with a message."""
    from difflib import get_close_matches  # Only `check` needs it.

    is_in_rules = False
    for number, text in enumerate(source.lower().split("\n"), 1):
        if header := _NEAR_RULES.match(text):
            is_in_rules = header[1] == "rules"
        found = _NEARLY_LABEL.search(text) if is_in_rules else None
        if not found or "message" in text[: found.start()]:
            continue
        word, sign, names = found[1], found[2], found[3].strip()
        are_names = _NAME_LIST.fullmatch(names)
        if word == "label" and sign == ":":
            if not are_names and not _PROSE_AFTER_NAMES.match(names):
                at = Token(names, number, found.start(3) + 1)
                yield at, "A label's name is one word that starts with a letter. Join words with `-`."
        elif are_names and (sign or word == "label") and get_close_matches(word, ["label"], cutoff=0.75):
            at = Token(text[found.start(1) : found.end(2)].rstrip(), number, found.start(1) + 1)
            yield at, f"{quote(at)} starts no label, so this is a plain comment. Did you mean `label:`?"


def _names(label: re.Match[str] | None) -> list[str]:
    return [name.strip() for name in label[1].split(",")] if label else []


def _opened(text: str) -> int:
    return text.count("(") - text.count(")")
