import random
import re

import pytest

from puzzlewright import calculator
from puzzlewright.errors import InputError, LimitError

CLEAN = "-5;12;4;3;0;4;mul_-2_;rev__;rep_1_00;div_2_;"


@pytest.mark.parametrize(
    "typed",
    [
        CLEAN,
        CLEAN.upper() + "\r\n",
        CLEAN.replace(";", " ; ").replace("_", " _ "),
        CLEAN.replace("-", "−"),
        f"\ufeff'{CLEAN}'",
        "-5;+12;04;3;0;4;mul_-2;rev;rep_1_00;div_02",
        "-5;12;4;3;0;4;×−2;Reverse;1 => 00;÷2;;",
        "-５；12;4;3;0;4;mul -2;rev_;rep 1 00;div2",
    ],
)
def test_levels_as_people_type_them(typed):
    assert str(calculator.parse_level(typed)) == CLEAN


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("0;8;3", "3 of the 6 fields"),
        ("0;8;3;;;2;add_2_;mull_3_;", "button 2, 'mull_3_': unknown button; did you mean mul (xn)?"),
        ("0;8;3;;;1;ad_2_", "did you mean add (+n)?"),
        ("0\0;\08\0", "not UTF-8"),
        ("0;8;3;;;1;revers", "did you mean rev (Reverse)?"),
        ("0;8;3;;;3;add_2_;add_3_;", "ops: it says 3, but the number of buttons that follow is 2"),
        ("0;8;3;;;1;add__;", "add takes one number"),
        ("0;8;3;;;1;rev_2_;", "rev takes no number"),
        ("0;8;3;;;1;ndg_-2_;", "ndg takes digits"),
        ("0;8;3;;;1;add_1234567_;", "too big for the display"),
        ("0;8;3;2;;1;sum", "portal: its exit is missing"),
        ("0;8;3;;0;1;sum", "portal: its entrance is missing"),
        ("0;8;3;1;1;1;sum", "at the tens, must be to the left of its exit"),
        ("0;8;3;9;1;1;sum", "from 0 to 6"),
        ("1000000;8;3;;;1;sum", "start: 1000000 is too big"),
        ("0;1 2;3;;;1;sum", "goal: '1 2' is not a whole number"),
        ("0;cat;3;;;1;sum", "needs the ABC button"),
        ("0;8;-1;;;1;sum", "moves: cannot be negative"),
        ("0;8;3;;2;add_2_;add_3_;", "portal"),
        ("0;8;3;;;1;\x1b[2j", r"'\x1b[2j'"),
    ],
)
def test_an_error_points_at_the_field(typed, message):
    with pytest.raises(InputError, match=re.escape(message)):
        calculator.parse_level(typed)


@pytest.mark.parametrize(
    "typed",
    ["0;8;51;;;1;sum", "0;8;3;;;33;" + "sum;" * 33, "0;8;3;;;1;ext_10000", "9" * 9000 + ";8;3;;;1;sum"],
)
def test_limits(typed):
    with pytest.raises(LimitError):
        calculator.parse_level(typed)


@pytest.mark.parametrize(
    ("typed", "tokens"),
    [
        ("+2 -3 x4 /5 << 1=>2 Reverse 10", "add_2 sub_3 mul_4 div_5 del rep_1_2 rev ndg_10"),
        ("+ 2, − 3, × -4, ÷ 5, 1 → 2, [+] 1", "add_2 sub_3 mul_-4 div_5 rep_1_2 ext_1"),
        ("x² x^3 x2 *2", "pow_2 pow_3 mul_2 mul_2"),
        ("+/- 2 +-2 ± inv10 inv 5", "sig ndg_2 add_-2 sig inv inv ndg_5"),
        ("Shift > < Shift SHIFT << Shift <Shift Shift <", "shr shl rot del rot shl shl"),
        ("cut 1 Insert 2 delete del digit + 1 Sort <", "cut_1 ins_2 rem del dad_1 dsc"),
        ("add_2_ rev__ sto rep_1_2", "add_2 rev sto rep_1_2"),
    ],
)
def test_labels(typed, tokens):
    assert " ".join(button.token for button in calculator.parse_buttons(typed)) == tokens


def test_every_kind_reads_back_from_its_label_and_its_token():
    for kind in calculator.KINDS.values():
        button = calculator.Button(kind.name, ("3", "4")[: len(kind.operands)])
        assert calculator.parse_buttons(f"{button.label}, {button.token}") == (button, button)


@pytest.mark.parametrize("typed", ["3,0", "3 0", "3;0", "3:0", "3 -> 0", (3, 0)])
def test_portals(typed):
    assert calculator.parse_labels(0, 5, 3, "+1", typed)[0].portal == (3, 0)


def test_goals_and_the_price_of_storing():
    assert [level.goal for level in calculator.parse_labels(0, "5, -6 Hat", 3, "abc")] == [5, -6, "HAT"]
    assert not calculator.parse_labels(0, 5, 3, "Store")[0].paid_store
    assert calculator.parse_labels(0, [5, 6], 3, "Store")[0].paid_store
    assert calculator.parse_labels(0, 5, 3, "Store ROUND")[0].paid_store
    assert not calculator.parse_labels(0, 5, 3, "Store ROUND", paid_store=False)[0].paid_store
    with pytest.raises(InputError, match="comma"):
        calculator.parse_labels(0, "1,000", 3, "+1")


def test_mangled_levels_are_refused_or_survive_a_round_trip():
    rng = random.Random(3)
    accepted = 0
    for _ in range(3000):
        text = list(CLEAN)
        for _ in range(rng.randint(1, 3)):
            text[rng.randrange(len(text))] = rng.choice(["", *"0;_-+ x@²٣½.\0ß"])
        try:
            level = calculator.parse_level("".join(text))
        except InputError:
            continue
        accepted += 1
        assert calculator.parse_level(str(level)) == level
    assert accepted > 100


@pytest.mark.parametrize("goals", ["44", "44 -22 HAT"])
@pytest.mark.parametrize("paid_store", [True, False])
@pytest.mark.parametrize("buttons", ["Store +2 ABC", "Store +2"])
def test_a_string_holds_several_goals_and_the_cost_of_store(goals, paid_store, buttons):
    goals = goals if "ABC" in buttons else goals.removesuffix(" HAT")
    levels = calculator.parse_labels(2, goals, 3, buttons, "3,0", paid_store=paid_store)
    assert calculator.parse_string(calculator.format_string(levels)) == levels
