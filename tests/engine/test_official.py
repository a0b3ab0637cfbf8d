import pytest
from support.crates import crates, line_of

import puzzlewright as pw
from puzzlewright.engine.official import official_objection

ARRIVE = "late [ Player Target ] -> win message Well done"
FLICKER = "[ Wall ] -> [ Crate ]\n+ [ Crate ] -> [ Wall ]"


@pytest.mark.parametrize(
    ("rules", "win", "is_lost"),
    [
        (ARRIVE, "", True),
        (ARRIVE, "no Wall", True),
        (ARRIVE, "all Player on Target", False),
        ("late [ Player Target ] -> win", "", False),
        ("late [ Player Target ] -> win\nlate [ Player Target ] -> message Well done", "", True),
        (
            "late [ Player Target ] -> win\nlate [ Player | Wall ] -> [ Player | ] again message Oh",
            "",
            False,
        ),
    ],
)
def test_a_win_command_is_lost_to_a_message(rules, win, is_lost):
    source = crates("p.o#", rules=rules, win=win)
    objection = official_objection(pw.loads(source), 1, "RR")
    assert (objection and objection.line) == (line_of(source, rules.split("\n")[0]) if is_lost else None)


@pytest.mark.parametrize(("steps", "is_abandoned"), [(100, False), (101, True)])
def test_the_official_engine_gives_up_at_its_101st_error(steps, is_abandoned):
    source = crates("#p" + "." * (steps - 1) + "o", rules=FLICKER, win="all Player on Target")
    objection = official_objection(pw.loads(source), 1, "R" * steps)
    assert bool(objection) == is_abandoned
    assert (
        not objection or f"line {line_of(source, '[ Wall ] -> [ Crate ]')} never settle" in objection.message
    )


def test_an_error_that_the_official_compiler_finds_twice_counts_twice():
    source = crates("#p" + "." * 98 + "o", rules=f"{FLICKER}\n[ Nothing ] -> [ ]", win="all Player on Target")
    assert "on move 99" in official_objection(pw.loads(source), 1, "R" * 99).message
