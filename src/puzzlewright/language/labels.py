"""Names that an author gives to lines of rules. They stand in comments, so every engine runs the game.

    (label: drift)                 the rules that follow, up to a blank line or the next such label
    [ A ] -> [ B ]  (label: a, b)  this rule

`// label: drift` does the same in a game whose comments are written so.
"""

import re
from collections import defaultdict
from collections.abc import Iterable

from puzzlewright.language.syntax import RuleSyntax

LABEL_NAME = r"[^\W\d][\w-]*"

_LABEL = re.compile(rf"\blabel\s*:\s*({LABEL_NAME}(?:\s*,\s*{LABEL_NAME})*)")
_COMMENT = re.compile(r"(?:\(|//).*")
_HEADER = re.compile(r"\s*rules\b")


def read_labels(source: str, rules: Iterable[RuleSyntax]) -> dict[str, frozenset[int]]:
    """Each label in lower case, with its lines, in the order in which they first occur."""
    by_line = {rule.at.line: rule for rule in rules}
    lines: dict[str, set[int]] = defaultdict(set)
    heading: list[str] = []
    has_rules, depth = False, 0
    for number, text in enumerate(source.lower().split("\n")[: max(by_line, default=0)], 1):
        if rule := by_line.get(number):
            # A message takes the rest of its line, parentheses and all.
            comment = _COMMENT.search(text) if rule.text is None else None
            for name in heading + _names(comment and _LABEL.search(comment[0])):
                lines[name].add(number)
            has_rules, depth = True, 0
            continue
        found = _LABEL.search(text)
        # A label that was commented out along with its rules names nothing.
        if found and "->" not in text and depth + _opened(text[: found.start()]) <= 1:
            heading, has_rules = ([] if has_rules else heading) + _names(found), False
        elif (has_rules and not text.strip()) or (not depth and _HEADER.match(text)):
            heading, depth = [], 0
        depth = max(0, depth + _opened(text))
    return {name: frozenset(numbers) for name, numbers in lines.items()}


def _names(label: re.Match[str] | None) -> list[str]:
    return [name.strip() for name in label[1].split(",")] if label else []


def _opened(text: str) -> int:
    return text.count("(") - text.count(")")
