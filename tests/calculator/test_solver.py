import math
import random
import threading
from dataclasses import replace
from itertools import islice

import pytest
from support.calculator_model import brute_force

from puzzlewright import calculator
from puzzlewright.calculator import counting, graph

FIRST_GAME = (
    "+1 +3 -2 -11 x2 x-1 x0 /2 /3 1 0 12 00 x^2 1=>2 2=>01 [+]1 [+]2 +/- << Reverse SUM <Shift Shift>"
)
FIRST_GAME += " Mirror Inv10"
SECOND_GAME = "Sort> Sort< CUT1 DELETE INSERT1 ROUND DIGIT+3 DIGIT-4 SHIFT REPLACE2 LOCK LOCK [+]1 +9 +/- SUM"


def random_level(rng, labels, extra="", most_moves=5, portals=(None, None, "1,0", "2,0", "3,1")):
    """A level whose goal is where a random walk ends, so that most have solutions."""
    buttons = " ".join([*rng.choices(labels.split(), k=rng.randint(1, 3)), extra])
    start = rng.choice((0, 1, 2, 11, -12, 105, rng.randint(-2000, 2000)))
    (level,) = calculator.parse_labels(
        start, 999_999, rng.randint(1, most_moves), buttons, rng.choice(portals), paid_store=False
    )
    state = calculator.begin(level)
    for choice in rng.choices(level.choices, k=level.moves):
        try:
            if level.has("sto") and rng.random() < 0.5:
                state = calculator.hold(level, state)
            state = calculator.press(level, state, choice.showing(state.raised, state.stored))
        except calculator.RefusedError:
            continue
    return replace(level, goal=state.display + (state.display == start), paid_store=rng.random() < 0.5)


def check_against_brute_force(level, no_idle=False):
    """Checks all that the solver claims to know, and returns its answer."""
    holds = brute_force(level, no_idle)
    cost = {tokens: len(tokens) + count * level.paid_store for tokens, count in holds.items()}
    found = calculator.solve(level, no_idle=no_idle)
    solutions = list(found)
    known = {tokens: moves for tokens, moves in cost.items() if moves <= found.searched_moves}
    assert sorted((each.tokens, each.moves) for each in solutions) == sorted(known.items()), level
    assert found.count == (len(cost) if found.searched_moves == level.moves else None), level
    assert found.shortest == min(known.values(), default=None), level
    order = [(each.moves, not each.fits_paid_store) for each in solutions]
    fitting = sorted(each for each in order if not each[1])[:1]
    assert order[: len(fitting)] == fitting and order[len(fitting) :] == sorted(order[len(fitting) :]), level
    for each in solutions:
        assert each.fits_paid_store == (len(each.tokens) + holds[each.tokens] <= level.moves), level
    for each in solutions[:: len(solutions) // 5 + 1]:
        assert calculator.replay(level, each.tokens) == each, level
    return found


@pytest.mark.parametrize(
    ("labels", "extra", "most_moves"),
    [
        (FIRST_GAME, "", 6),
        (FIRST_GAME, "Store", 5),
        ("<< SUM x0 +/- Inv10 +1", "Store", 6),
        (SECOND_GAME, "", 4),
        (SECOND_GAME, "Store", 4),
    ],
)
def test_random_levels_match_brute_force(labels, extra, most_moves):
    rng = random.Random(labels + extra)
    solved = 0
    for _ in range(150):
        level = random_level(rng, labels, extra, most_moves)
        found = check_against_brute_force(level, no_idle=rng.random() < 0.3)
        solved += bool(found.count)
    assert solved > 50


def test_only_shortest_keeps_the_head_of_the_list():
    rng = random.Random(2)
    for _ in range(60):
        level = random_level(rng, FIRST_GAME, "Store")
        every, shortest = calculator.solve(level), calculator.solve(level, only_shortest=True)
        expected = [each for each in every if each.moves == every.shortest]
        assert (list(shortest), shortest.count) == (expected, len(expected)), level


def test_equal_lengths_come_in_button_order():
    assert [" ".join(each.tokens) for each in calculator.solve("0;4;3;;;3;add_3;add_1;add_1")] == [
        "add_3 add_1",
        "add_1 add_3",
    ]


def test_a_level_won_at_its_start_has_the_empty_solution():
    found = calculator.solve("7;7;3;;;1;add_0_;")
    assert (found.count, found.shortest, [each.tokens for each in found]) == (1, 0, [()])


@pytest.mark.parametrize("text", ["0;1;0;;;1;add_1", "0;1;3;;;0;"])
def test_no_moves_or_no_buttons(text):
    found = calculator.solve(text)
    assert (found.count, found.shortest, list(found)) == (0, None, [])


def test_a_word_goal_ends_with_abc():
    word, number = calculator.parse_labels(110, "cab, 112", 4, "ABC +1 Reverse")
    assert str(next(iter(check_against_brute_force(word)))) == "+1 (111)  ABC (CAB)"
    assert check_against_brute_force(number).shortest == 2


def test_counts_pass_64_bits():
    # Four buttons idle; the last press is the third +1.
    found = calculator.solve("0;3;50;;;5;add_1;add_0;sub_0;mul_1;div_1")
    assert found.count == sum(math.comb(moves - 1, 2) * 4 ** (moves - 3) for moves in range(3, 51)) > 2**100
    assert len(list(islice(found, 2000))) == 2000


def test_counts_with_store_carry_between_limbs(monkeypatch):
    for paid in (False, True):
        level = calculator.parse_level("1;7;14;1;0;4;add_2;sig;sum;sto", paid_store=paid)
        expected = calculator.solve(level).count
        with monkeypatch.context() as patch:
            patch.setattr(counting, "_LIMB_BITS", 7)
            assert calculator.solve(level).count == expected > 2**21


@pytest.mark.parametrize(
    ("text", "paid", "needed"),
    [
        ("0;6;3;;;1;add_1", False, 6),
        ("0;9;3;;;1;add_1", False, None),
        ("1;2;3;;;1;sig", False, None),
        ("5;55;1;;;1;sto", True, 2),
    ],
)
def test_moves_needed(text, paid, needed):
    found = calculator.solve(calculator.parse_level(text, paid_store=paid))
    assert (found.count, found.shortest, found.moves_needed) == (0, None, needed)


@pytest.mark.parametrize("paid", [False, True])
def test_solving_from_a_state_uses_what_is_stored(paid):
    level = calculator.parse_level("4;54;4;;;2;add_1;sto", paid_store=paid)
    state = calculator.press(level, calculator.hold(level, calculator.begin(level)), "add_1")
    found = calculator.solve_from(level, state)
    assert (found.count, [str(each) for each in found]) == (1, ["Store 4 (54)"])


def test_a_search_can_be_stopped():
    stop = threading.Event()
    found = calculator.solve("0;3;9;;;2;add_1;add_2", stop=stop)
    assert found.shortest == 2
    stop.set()
    with pytest.raises(calculator.StoppedError):
        _ = found.count


def test_past_the_limit_on_states_the_count_is_unknown(monkeypatch):
    monkeypatch.setattr(graph, "MAX_STATES", 100)
    found = check_against_brute_force(calculator.parse_level("1;33;6;;;4;add_2;mul_3;del;sto"))
    assert (found.count, found.shortest) == (None, 2)


@pytest.mark.slow
@pytest.mark.parametrize("paid", [False, True])
@pytest.mark.parametrize(
    "text", ["105;-315303;6;;;3;sub_2;mul_-3;sto", "105;840840;6;;;4;mul_2;mul_-3;del;sto"]
)
def test_the_shortest_solutions_are_found_past_the_limit_on_states(monkeypatch, text, paid):
    level = calculator.parse_level(text, paid_store=paid)
    shortest = calculator.solve(level).shortest
    monkeypatch.setattr(graph, "MAX_STATES", 60)
    assert not graph.PressGraph(level, calculator.begin(level), level.moves, no_idle=False).grow(shortest)
    assert check_against_brute_force(level).shortest == shortest
