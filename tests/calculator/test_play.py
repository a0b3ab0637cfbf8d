import random

import pytest
from support.calculator_model import offers, on_number

from puzzlewright import calculator
from puzzlewright.calculator import RefusedError


def level_of(start, buttons, goal=999_998, moves=9, **options):
    return calculator.parse_labels(start, goal, moves, buttons, **options)[0]


def after(start, tokens, portal=None):
    level = level_of(start, " ".join(token.partition("@")[0] for token in tokens.split()), portal=portal)
    state = calculator.begin(level)
    for token in tokens.split():
        state = calculator.press(level, state, token)
    return state.display


@pytest.mark.parametrize(
    ("start", "tokens", "display"),
    [
        (-820, "rev", -28),
        (-820, "sum", -10),
        (-820, "inv", -280),
        (-820, "mir", -820028),
        (-820, "ndg_00", -82000),
        (-7, "del", 0),
        (604, "shl shr", 64),
        (-3, "pow_3", -27),
        (-1, "pow_999999", -1),
        (-1, "pow_999998", 1),
        (2, "pow_19", 524288),
        (0, "pow_0", 1),
        (2000, "rep_00_5", 250),
        (42, "rep_04_9", 42),
        (429, "rep_42_00", 9),
        (4082, "asc", 248),
        (4082, "dsc", 8420),
        (77, "cut_7", 0),
        (-3450, "rnd@2", -3500),
        (35, "ins_9@2", 935),
        (31, "dsb_4@0", 37),
        (604, "rot@2", 64),
        (734, "lck@2 sum", 714),
        (734, "lck@2 sum sum", 12),
    ],
)
def test_buttons(start, tokens, display):
    assert after(start, tokens) == display


@pytest.mark.parametrize(
    ("start", "portal", "display"),
    [(5812, "3,0", 817), (5812, "3,1", 862), (-794, "2,0", -2), (42, "2,0", 42)],
)
def test_portal(start, portal, display):
    assert after(start, "add_0", portal) == display


def test_every_button_agrees_with_the_string_model():
    rng = random.Random(1)
    labels = "+7 -70 x-3 /4 /0 05 x^2 0=>12 11=>0 1=>999999 +/- << Reverse SUM <Shift Shift> Mirror Inv10"
    labels += " Sort> Sort< CUT01 DELETE INSERT30 ROUND DIGIT+7 DIGIT-7 SHIFT REPLACE0"
    for _ in range(150):
        start = int("".join(rng.choices("0011459", k=rng.randint(1, 6)))) * rng.choice((1, -1))
        level = level_of(start, labels)
        expected = {}
        for name, operands, place in offers(level, start, 0, ()):
            result = on_number(name, start, *operands, place=place)
            if result is not None and abs(result) <= 999_999:
                expected[calculator.Button(name, operands, place)] = result
        for choice in level.choices:
            try:
                display = calculator.press(level, calculator.begin(level), choice).display
            except RefusedError:
                display = None
            assert display == expected.get(choice), (start, choice)


@pytest.mark.parametrize(
    ("start", "tokens", "reason"),
    [
        (7, "div_2", "divide exactly"),
        (2, "pow_999999", "too big"),
        (5, "sto", "empty"),
        (5, "rem@1", "too few digits"),
        (5, "rem", "needs a place"),
        (1, "add_1 " * 10, "no moves"),
        (999_997, "add_1 add_1", "already won"),
    ],
)
def test_a_refusal_says_why(start, tokens, reason):
    with pytest.raises(RefusedError, match=reason):
        after(start, tokens)


def test_the_display_limit_comes_before_the_portal():
    with pytest.raises(RefusedError, match="too big"):
        after(999, "mul_9999", portal="3,0")


def test_the_keypad_shows_raised_and_stored_numbers():
    level = level_of(4, "[+]2 -3 x-3 9 00 x^2 1=>2 REPLACE1 Store", paid_store=False)
    state = calculator.hold(level, calculator.press(level, calculator.begin(level), "ext_2"))
    keypad = calculator.keypad(level, state)
    assert ",".join(map(str, keypad)) == "[+]2,-5,x-5,11,00,x^2,1=>2,REPLACE1,Store 4"
    assert [calculator.press(level, state, keypad[i]).display for i in (2, 3, 8)] == [-20, 411, 44]


@pytest.mark.parametrize(("paid", "moves_left"), [(False, 9), (True, 8)])
def test_the_price_of_a_hold(paid, moves_left):
    level = level_of(-4, "Store", paid_store=paid)
    state = calculator.hold(level, calculator.begin(level))
    assert state.moves_left == moves_left
    with pytest.raises(RefusedError, match="negative"):
        calculator.press(level, state, "sto_-4")


def test_replay_says_when_to_hold():
    level = level_of(2, "Store +5", goal=2727)
    assert str(calculator.replay(level, ["sto_2", "add_5", "sto_27"])) == (
        "hold Store (2)  Store 2 (22)  +5 (27)  hold Store (27)  Store 27 (2727)"
    )
    with pytest.raises(RefusedError, match="has not shown"):
        calculator.replay(level, ["add_5", "sto_7", "sto_2"])
    with pytest.raises(RefusedError, match="not on the goal"):
        calculator.replay(level, ["add_5"])
