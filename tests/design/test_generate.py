import json
import re
import threading
from itertools import islice, pairwise
from pathlib import Path

import pytest
from support.crates import PULL, PUSH, crates, json_rows, run

import puzzlewright as pw
from puzzlewright import design
from puzzlewright.design.mechanics import without_lines

QUARRY = (Path(__file__).parents[2] / "benchmarks" / "quarry.txt").read_text(encoding="utf-8")


def generated(game, until, **options):
    """Stops as soon as the course is as wanted, and so depends on no clock."""
    stop, told = threading.Event(), []

    def watch(now):
        told.append(now)
        if until(now):
            stop.set()

    return design.generate(game, pw.Limits(120, threads=1, stop=stop), progress=watch, **options), told[-1]


@pytest.fixture(scope="module")
def course():
    def has_lessons(now):
        alone = {name for level in now.best for name in level.essential if len(level.essential) == 1}
        return alone == {"push", "vault", "unlock"} and not now.missing and len(now.best) >= 6

    game = pw.loads(QUARRY)
    return game, generated(game, has_lessons, count=8)[0]


def test_every_claim_holds_without_pruning(course):
    game, levels = course
    for level in levels:
        board = game.parse_board(level.rows)
        assert (level.shortest, pw.solve(game, board, strategy="bfs", prune=False).length) == (
            True,
            level.length,
        )
        verdicts = {
            name: pw.solve(without_lines(game, lines), board, prune=False).verdict
            for name, lines in design.find_mechanics(game).items()
        }
        assert {name for name in verdicts if verdicts[name] == "unsolvable"} == {*level.essential}
        rating = design.rate(game, board)
        assert (rating.difficulty, rating.actions) == (level.difficulty, level.actions)


def test_a_mechanic_comes_alone_before_it_comes_with_others_and_difficulty_rises(course):
    _, levels = course
    assert all(a.difficulty <= b.difficulty for a, b in pairwise(levels))
    for name in ("push", "vault", "unlock"):
        assert next([*level.essential] for level in levels if name in level.essential) == [name]


def test_no_level_has_anything_to_spare_and_each_has_a_border_and_one_player(course):
    game, levels = course
    for level in levels:
        assert not design.tighten(game, level.board).spare
        assert {*level.rows[0], *level.rows[-1], *(row[0] + row[-1] for row in level.rows)} == {"#", "##"}
        assert "".join(level.rows).count("p") == 1


def test_mechanics_size_and_difficulty_steer_it():
    wishes = {"mechanics": ["vault"], "without": ["push"], "size": (7, 6), "difficulty": (1, 9)}
    levels, _ = generated(pw.loads(QUARRY), lambda now: len(now.best) == 2, count=2, **wishes)
    assert len(levels) == 2
    for level in levels:
        assert (level.board.width, level.board.height) == (7, 6)
        assert ("vault" in level.essential, "push" in level.essential) == (True, False)
        assert 1 <= level.difficulty <= 9


def test_it_says_what_the_rules_do_not_allow():
    with pytest.raises(design.NoLevelError, match="no win condition"):
        design.generate(pw.loads(crates("p*o", win="")))
    no_key = pw.loads(QUARRY.replace("k = Key\n", ""))
    with pytest.raises(design.NoLevelError, match="no level for unlock"):
        design.generate(no_key, mechanics=["unlock"])
    assert generated(no_key, lambda now: True)[1].impossible == ("unlock",)


def test_a_mechanic_that_is_never_essential_is_named():
    game = pw.loads(
        crates(rules=f"{PUSH} (label: push)\n{PULL} (label: pull)\n[ > Player | Wall ] -> sfx0 (label: bump)")
    )
    assert generated(game, lambda now: len(now.missing) < 2)[1].missing == ("bump",)


def test_ctrl_c_keeps_the_best_so_far():
    def interrupt(now):
        if now.best and not seen:
            seen.append(now)
            raise KeyboardInterrupt

    seen = []
    assert design.generate(pw.loads(QUARRY), pw.Limits(120), progress=interrupt)


@pytest.mark.parametrize(
    "wish", [{"count": 0}, {"size": (0, 5)}, {"size": 7}, {"difficulty": (3, 2)}, {"mechanics": ["fly"]}]
)
def test_a_wish_that_makes_no_sense_is_refused(wish):
    with pytest.raises(pw.InputError):
        design.generate(pw.loads(QUARRY), **wish)


def test_sampled_levels_differ_and_are_as_hard_as_asked():
    levels = [
        *islice(design.sample_levels(pw.loads(QUARRY), pw.Limits(120, threads=1), difficulty=(2, 12)), 4)
    ]
    assert len({design.level_key(level.rows) for level in levels}) == 4
    assert all(2 <= level.difficulty <= 12 for level in levels)


def test_a_mirror_image_is_a_repeat():
    assert (
        design.level_key(["p*o", "#.."])
        == design.level_key(["o.", "*.", "p#"])
        != design.level_key(["p*o", "..#"])
    )


def test_write_adds_levels_that_pass_the_test_command(tmp_path):
    (path := tmp_path / "quarry.txt").write_text(QUARRY)
    result = run("generate", path, "--count", 2, "--time-limit", 2, "--threads", 1, "--write", "--json")
    rows, game = json_rows(result), pw.load(path)
    assert {*rows[0]} == {"rows", "moves", "shortest", "actions", "difficulty", "essential"}
    assert [game.format_board(n + 1).split("\n") for n in range(len(game.levels))] == [
        row["rows"] for row in rows
    ]
    assert {row["status"] for row in json_rows(run("test", path, "--json"))} == {"ok"}


def test_a_data_set_goes_on_where_it_stopped(tmp_path):
    (path := tmp_path / "quarry.txt").write_text(QUARRY)
    call = [
        "generate",
        path,
        "--difficulty",
        2,
        "--threads",
        1,
        "-o",
        data := tmp_path / "levels.jsonl",
        "--count",
    ]
    assert run(*call, 2).exit_code == 0
    first = data.read_text()
    assert (run(*call, 4).exit_code, data.read_text().startswith(first), path.read_text()) == (
        0,
        True,
        QUARRY,
    )
    assert len({design.level_key(json.loads(line)["rows"]) for line in data.read_text().splitlines()}) == 4


@pytest.mark.parametrize(
    "flags", [["--size", "big"], ["--size", "99x99"], ["--cluster", "x"], ["--write"], ["--mechanic", "fly"]]
)
def test_a_call_that_cannot_be_used_is_refused_at_once(flags):
    assert run("generate", "add-man", *flags).exit_code == 2


def test_the_manuals_levels_are_true_and_its_program_runs():
    page = (Path(__file__).parents[2] / "docs" / "generating.md").read_text(encoding="utf-8")
    game, shown = pw.loads(QUARRY), re.findall(r"essential ([a-z ]+): (\w+)\)\n((?:#.*\n)+)", page)
    assert shown
    for essential, moves, rows in shown:
        rating = design.rate(game, game.parse_board(rows))
        assert (len(rating.moves), [*rating.essential]) == (len(moves), essential.split())
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], {})
