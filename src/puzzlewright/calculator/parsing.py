"""Reading a level as people type it: in the semicolon format, or with the game's own labels."""

import difflib
import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache

from puzzlewright.calculator.buttons import DISPLAY_DIGITS, KINDS, Button, make_button
from puzzlewright.calculator.level import CalculatorLevel, Portal
from puzzlewright.errors import InputError, LimitError

MAX_TEXT = 2_000  # characters; the longest clean level has under 600
MAX_GOALS = 20

_FIELDS = ("start", "goal", "moves", "portal entrance", "portal exit", "ops")
_STORE_FIELDS = {"paid": True, "free": False}
_EXAMPLE = "0;8;3;;;2;add_2_;add_3_;"

_SIGNS = str.maketrans(
    {"×": "x", "✕": "x", "÷": "/", "−": "-", "–": "-", "—": "-", "‑": "-", "‐": "-"}
    | {"→": "=>", "⇒": "=>", "±": "+/-", "«": "<<", "\ufeff": "", "\u200b": ""}
)
_QUOTES = "'\"‘’“”"

# Each label as a pattern over tidied text, where a space stands for optional blanks. The first to
# match wins, so `shift` comes after the labels that start with it.
_LABELS = {
    "sig": r"\+ /? -",
    "add": r"\+ (-?\d+)",
    "sub": r"- (-?\d+)",
    "mul": r"x (-?\d+)",
    "div": r"/ (-?\d+)",
    "pow": r"x? \^ (-?\d+)",
    "rep": r"(\d+) [=-]> (\d+)",
    "ndg": r"(\d+)",
    "ext": r"\[ \+ \] (-?\d+)",
    "del": r"<<",
    "rev": r"reverse",
    "shl": r"< shift|shift<|shift <(?!\s*shift)",
    "shr": r"shift >",
    "mir": r"mirror",
    "inv": r"inv 10",
    "sto": r"store",
    "asc": r"sort >",
    "dsc": r"sort <",
    "cut": r"cut (\d+)",
    "rem": r"delete",
    "ins": r"insert (\d+)",
    "rnd": r"round",
    "dad": r"digit \+ (\d+)",
    "dsb": r"digit - (\d+)",
    "rot": r"shift",
    "set": r"replace (\d+)",
    "lck": r"lock",
}
_SEPARATORS = " ,;"


def parse_level(text: str, *, paid_store: bool | None = None) -> CalculatorLevel:
    """`parse_string`, for a level with one goal."""
    level, *others = parse_string(text, paid_store=paid_store)
    if others:
        raise InputError("goal: there are several; parse_string gives a level for each")
    return level


def parse_string(text: str, *, paid_store: bool | None = None) -> tuple[CalculatorLevel, ...]:
    """Reads `start;goal;moves;pin;pot;ops;button;...`, and gives one level for each goal.

    Goals are separated by `|`. Whether storing is paid is decided by `paid_store`, else by a last field
    `paid` or `free`, else as in `parse_labels`. An `InputError` names the field at fault.
    """
    fields = [field.strip() for field in _tidy(text).strip(_QUOTES).split(";")]
    while fields and not fields[-1]:
        fields.pop()
    if fields and fields[-1] in _STORE_FIELDS:
        stated = _STORE_FIELDS[fields.pop()]
        paid_store = stated if paid_store is None else paid_store
    if len(fields) < len(_FIELDS):
        raise InputError(
            f"{_quote(text)} has {len(fields)} of the {len(_FIELDS)} fields start;goal;moves;pin;pot;ops "
            f"that come before the buttons, as in {_EXAMPLE}"
        )
    start, goals = _number("start", fields[0]), _goals(fields[1].split("|"))
    moves = _number("moves", fields[2])
    portal = _portal(fields[3], fields[4])
    ops = _number("ops", fields[5])
    buttons = [_field_button(index, field) for index, field in enumerate(fields[len(_FIELDS) :], start=1)]
    if ops != len(buttons):
        raise InputError(f"ops: it says {ops}, but the number of buttons that follow is {len(buttons)}")
    paid = _is_paid(paid_store, buttons, len(goals))
    return tuple(CalculatorLevel(start, goal, moves, tuple(buttons), portal, paid) for goal in goals)


def format_string(levels: Sequence[CalculatorLevel]) -> str:
    """The string that `parse_string` reads as these levels, which differ only in their goals."""
    first = levels[0]
    start, _, rest = str(first).split(";", 2)
    text = f"{start};{'|'.join(str(level.goal) for level in levels)};{rest}"
    if first.has("sto") and first.paid_store != _is_paid(None, first.buttons, len(levels)):
        return text + ("paid;" if first.paid_store else "free;")
    return text


def parse_labels(
    start: int | str,
    goals: int | str | Sequence[int | str],
    moves: int | str,
    buttons: str,
    portal: str | Sequence[int] | None = None,
    *,
    paid_store: bool | None = None,
) -> tuple[CalculatorLevel, ...]:
    """Reads a level as the game shows it, and gives one level for each goal.

    `goals` are numbers or words, `buttons` is such as `+2 x4 << 1=>2 Reverse`, and `portal` such as
    `3,0`. Unless `paid_store` says otherwise, storing is paid only on a level that must be from
    Calculator 2: one with several goals, or with a button of that game.
    """
    first = _number("start", _tidy(str(start)))
    targets = _goals(_split("goal", goals))
    limit = _number("moves", _tidy(str(moves)))
    keys = parse_buttons(buttons)
    places = _split(
        "portal", re.sub(r"[-=]?>|[→:]", ",", portal) if isinstance(portal, str) else portal or ""
    )
    if len(places) > 2:
        raise InputError("portal: give two places, the entrance and the exit, as in 3,0")
    gate = _portal(*[*places, "", ""][:2])
    paid = _is_paid(paid_store, keys, len(targets))
    return tuple(CalculatorLevel(first, goal, limit, keys, gate, paid) for goal in targets)


def parse_buttons(text: str) -> tuple[Button, ...]:
    """Reads labels or tokens, separated by blanks or commas."""
    _refuse_thousands("buttons", text)
    buttons: list[Button] = []
    rest = _tidy(text)
    while rest := rest.lstrip(_SEPARATORS):
        word = re.split(f"[{_SEPARATORS}]", rest, maxsplit=1)[0]
        with _blame(f"button {len(buttons) + 1}", word):
            button, rest = _take_label(rest) or (_token(word), rest[len(word) :])
        buttons.append(button)
    return tuple(buttons)


def _is_paid(paid_store: bool | None, buttons: Sequence[Button], goals: int) -> bool:
    if paid_store is not None:
        return paid_store
    return goals > 1 or any(button.kind.game == 2 for button in buttons)


def _tidy(text: str) -> str:
    """Lower case, single spaces, and the ASCII form of each sign."""
    if len(text) > MAX_TEXT:
        raise LimitError(f"the text is past the limit of {MAX_TEXT} characters")
    if "\0" in text or "\ufffd" in text:
        raise InputError("this is not UTF-8 text; save it as UTF-8")
    if not text.isascii():
        # Normalising alone would turn x² into x2, which multiplies.
        text = re.sub(r"\^?([⁰¹²³⁴⁵⁶⁷⁸⁹]+)", r"^\1", text)
        text = unicodedata.normalize("NFKC", text).translate(_SIGNS)
    return " ".join(text.replace("*", "x").lower().split())


def _split(field: str, values: int | str | Sequence[int | str]) -> list[str]:
    text = str(values) if isinstance(values, int | str) else " ".join(map(str, values))
    _refuse_thousands(field, text)
    return re.findall(f"(?:- )?[^{_SEPARATORS}]+", _tidy(text))


def _refuse_thousands(field: str, text: str) -> None:
    if re.search(r"\d,0\d\d\b", text):
        raise InputError(f"{field}: a comma separates items, so write a number such as 1,000 without one")


def _number(field: str, text: str) -> int:
    if not text:
        raise InputError(f"{field}: it is empty, and must be a whole number")
    if not re.fullmatch(r"[-+]? ?[0-9]+", text):
        raise InputError(f"{field}: {_quote(text)} is not a whole number")
    number = int(text.replace(" ", ""))
    if abs(number) >= 10 ** (2 * DISPLAY_DIGITS):
        raise LimitError(f"{field}: {_quote(text)} is too big for the display")
    return number


def _goals(texts: Sequence[str]) -> list[int | str]:
    if not texts:
        raise InputError("goal: it is empty")
    if len(texts) > MAX_GOALS:
        raise LimitError(f"goal: {len(texts)} goals are past the limit of {MAX_GOALS}")
    return [_goal(text.strip()) for text in texts]


def _goal(text: str) -> int | str:
    return text.upper() if text.isascii() and text.isalpha() else _number("goal", text)


def _portal(pin: str, pot: str) -> Portal | None:
    if not pin and not pot:
        return None
    if not pin or not pot:
        missing = "exit" if pin else "entrance"
        raise InputError(f"portal: its {missing} is missing; give both places or neither")
    return Portal(_number("portal entrance", pin), _number("portal exit", pot))


@lru_cache(maxsize=1024)
def _field_button(index: int, field: str) -> Button:
    with _blame(f"button {index}", field):
        if not field:
            raise InputError("the field is empty")
        taken = _take_label(field)
        return taken[0] if taken and not taken[1] else _token(field)


def _take_label(text: str) -> tuple[Button, str] | None:
    """The button whose label starts `text`, and what follows the label."""
    # Tokens are the common case, and are told apart without compiling any of the patterns.
    if text[3:4] == "_":
        return None
    for name, label in _LABELS.items():
        pattern = label.replace(" ", " ?")
        if match := re.match(f"(?:{pattern})(?=[{_SEPARATORS}]|$)", text):
            return make_button(name, *match.groups()), text[match.end() :]
    return None


def _token(text: str) -> Button:
    """Reads `rep_1_2`, and the same with blanks or with underscores missing at the end."""
    match = re.fullmatch(r"([a-z]+)[_ ]*(.*?)[_ ]*", text)
    if not match or match[1] not in KINDS:
        raise InputError(f"unknown button; {_suggest(text)}")
    operands = re.split(r"[_ ]+", re.sub(r"([-+]) ", r"\1", match[2])) if match[2] else []
    return make_button(match[1], *operands)


def _suggest(text: str) -> str:
    spellings = {name: name for name in KINDS}
    for kind in KINDS.values():
        if word := kind.label.replace("{}", "").lower():
            spellings.setdefault(word, kind.name)
    stem = re.sub(r"_.*|[\d ]", "", text)
    # A tie goes to the earlier kind, which is the more common one.
    likeness = {word: difflib.SequenceMatcher(None, word, stem).ratio() for word in spellings}
    nearest = max(likeness, key=likeness.__getitem__)
    if not likeness[nearest]:
        return "buttons look like add_2_ or +2"
    kind = KINDS[spellings[nearest]]
    return f"did you mean {kind.name} ({kind.label.format('n', 'm')})?"


@contextmanager
def _blame(field: str, text: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise type(error)(f"{field}, {_quote(text)}: {error}") from None


def _quote(text: str, most: int = 40) -> str:
    """The user's text for a message: short, and with control characters escaped."""
    text = text.strip()
    return repr(text if len(text) <= most else text[:most] + "...")
