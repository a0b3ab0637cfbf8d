"""What a write does to the objects and the movements of a cell."""

import pytest
from support.tiny import after

PUSH_A = "[a] -> [right a]; "


@pytest.mark.parametrize(
    ("rule", "board", "result"),
    [
        ("[t] -> [t b]", "A", "(b t)"),
        ("[a] -> [b]", "A", "(b t)"),
        ("[a] -> [x]", "A", "(t x)"),
        ("[a t] -> [t]", "A", "t"),
        ("[t] -> [t no a]", "AC", "tC"),
        ("[t] -> [t no abc]", "ACP", "ttP"),
        ("[ab] -> []", "abc", "..c"),
        ("[ab] -> [ab x]", "abc", "23c"),
        ("[ax] -> []", "ax2b", "...b"),
        ("[c] -> [cy]", "c", "(c y)"),
        ("right [ab | t] -> [ | ab t]", "at/bt", ".A/.(b t)"),
    ],
)
def test_objects(rule, board, result):
    assert after(rule, board) == result


@pytest.mark.parametrize(
    ("rule", "result"),
    [
        pytest.param("[a] -> [b]", ".b", id="a bare term keeps the movement of its layer"),
        pytest.param("[right a] -> [a]", "a.", id="unless the left side asked for it"),
        pytest.param("[a] -> [stationary a]", "a.", id="stationary clears it"),
        pytest.param("[a] -> [action a]", "a.", id="a new movement replaces it"),
        pytest.param("[ab] -> [ab]", ".a", id="a bare property keeps it"),
        pytest.param("[a] -> [x]; [x no b] -> [b]", "b.", id="a removed object takes it along"),
        pytest.param("[a] -> [a x]; [x] -> [x no a]; [x no b] -> [b]", ".b", id="no leaves it behind"),
        pytest.param("[a] -> [a x]; [x] -> [b]", "b.", id="a new layer is stationary"),
        pytest.param("[a] -> [a x]; [x no b] -> [b]", ".b", id="unless a no term mentioned it"),
        pytest.param("[a] -> [random bc]; [c] -> [b]", "b.", id="a random object is stationary"),
    ],
)
def test_what_becomes_of_a_movement(rule, result):
    assert after(PUSH_A + rule, "a.") == result


def test_a_movement_belongs_to_one_layer():
    assert after("[a] -> [right a]", "2.") == "xa"


def test_relative_movements_turn_with_the_rule():
    rule = "[p | a] -> [p | ^ a]"
    assert after(rule, ".../.pa/...") == "..a/.p./..."
    assert after(rule, ".../.p./.a.") == ".../.p./..a"


def test_a_set_of_movements_carries_its_value_to_the_right_side():
    assert after("[moving p] [a] -> [moving p] [moving a]", "p.a./....", "RD") == "..../.p.a"


def test_two_objects_written_to_one_layer_are_both_placed():
    assert after("[c] -> [a b]", "c") == "(a b)"


def test_both_objects_of_a_layer_move_and_go_together():
    assert after("[c] -> [right a right b]", "c.") == ".(a b)"
    assert after("[c] -> [a b]; [a] -> []", "c") == "."
