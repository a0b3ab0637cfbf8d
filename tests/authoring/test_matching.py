import pytest
from support.crates import crates

from puzzlewright.authoring import Record, Solutions, match
from puzzlewright.errors import InputError
from puzzlewright.language import compile_game

A = "###### #p*.o# #....# ######"
B = "..o.... .##.##. ..*.... .##.##. ...p..."
C = "o#.. *#.. ..*p ..o#"
D = "p.. .*. ... .#o"
EDITED_A = "###### #p*.o# #..#.# ######"
WIDER_B = "...o.... ..##.##. ...*.... ..##.##. ....p..."


def old_numbers(before, after, typed=()):
    """For each level of `after`, the number under which its record was written."""
    records = [Record(number, "R", tuple(level.split())) for number, level in enumerate(before, 1)]
    by_level, _ = match(Solutions((*records, *typed)), compile_game(crates(*after)))
    return [by_level[level].level if level in by_level else None for level in range(1, len(after) + 1)]


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        pytest.param([A, B, C], [C, A, B], [3, 1, 2], id="reordered"),
        pytest.param([A, B], [C, A, D, B], [None, 1, None, 2], id="inserted"),
        pytest.param([A, B, C], [A, C], [1, 3], id="removed"),
        pytest.param([A, B, C], [WIDER_B, C, EDITED_A], [2, 3, 1], id="edited and reordered"),
        pytest.param([A, B], [D, EDITED_A, B], [None, 1, 2], id="inserted before an edited one"),
        pytest.param([A, B], [EDITED_A, A, B], [None, 1, 2], id="copied and varied"),
        pytest.param([A, B, C], [A, D, C], [1, 2, 3], id="redrawn in place"),
        pytest.param([A, B, C], [A, C, D], [1, 3, None], id="one removed and another added"),
        pytest.param([A, B, A], [B, A, A], [2, 1, 3], id="twins"),
    ],
)
def test_levels_keep_their_records(before, after, expected):
    assert old_numbers(before, after) == expected


def test_a_typed_record_goes_to_the_level_of_its_number():
    assert old_numbers([A], [B, A], typed=[Record(1, "U")]) == [1, 1]


def test_two_records_for_one_level_are_refused():
    with pytest.raises(InputError, match="two records for level 1"):
        old_numbers([A], [A], typed=[Record(1, "U")])
