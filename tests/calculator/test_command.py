import json
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from puzzlewright.calculator import graph
from puzzlewright.cli import main

EIGHT = "0;8;3;;;2;add_2_;add_3_;"
MANUAL = Path(__file__).resolve().parents[2] / "docs" / "calculator.md"


def calc(*arguments, stdin=None):
    return CliRunner().invoke(main, ["calc", *arguments], input=stdin, catch_exceptions=False)


def rows(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_standard_output_is_one_solution_a_line():
    result = calc(EIGHT)
    assert result.exit_code == 0
    assert result.stdout == "+2 (2)  +3 (5)  +3 (8)\n+3 (3)  +2 (5)  +3 (8)\n+3 (3)  +3 (6)  +2 (8)\n"


def test_the_limit_cuts_the_list_but_not_the_count():
    assert "2 more not shown" in calc(EIGHT, "--limit", "1").stderr
    assert rows(calc(EIGHT, "--limit", "1", "--json")) == [
        {"input": EIGHT, "goal": 8, "count": 3, "shortest": 3, "solutions": [["add_2", "add_3", "add_3"]]}
    ]
    assert rows(calc(EIGHT, "--count", "--json")) == [{"input": EIGHT, "goal": 8, "count": 3, "shortest": 3}]
    many = "0;1;11;;;3;add_1;add_0;mul_1"
    assert [len(calc(many, *flags).stdout.splitlines()) for flags in ([], ["--limit", "0"])] == [1000, 2047]


@pytest.mark.parametrize(("flags", "count"), [([], 3), (["--shortest"], 1), (["--no-idle"], 1)])
def test_filters_and_a_level_that_starts_with_a_minus(flags, count):
    (row,) = rows(calc("--json", "-2;-1;3;;;2;add_1;shl", *flags))
    assert row["count"] == len(row["solutions"]) == count


def test_a_solution_for_both_editions_leads_though_another_is_shorter():
    (row,) = rows(calc("1;1111;3;;;2;sto;add_370", "--json"))
    assert (row["shortest"], row["solutions"][:2]) == (2, [["add_370"] * 3, ["sto_1", "sto_11"]])


def test_solutions_that_fit_paid_storing_are_marked_and_come_first():
    level = "1;11;1;;;2;sto;add_10"
    assert calc(level).stdout == "+10 (11)  [fits paid Store]\nhold Store (1)  Store 1 (11)\n"
    assert rows(calc(level, "--json"))[0]["fits_paid_store"] == [True, False]
    assert calc(level, "--paid-store").stdout == "+10 (11)\n"


def test_several_goals_give_a_row_each():
    result = calc(
        "--start", "-1", "--goal", "-3,5", "--goal", "-2", "--moves", "2", "--buttons", "-1", "--json"
    )
    assert [(row["goal"], row["shortest"]) for row in rows(result)] == [(-3, 2), (5, None), (-2, 1)]
    assert result.exit_code == 1


def test_one_bad_line_costs_only_that_line():
    result = calc("--json", stdin=f"\ufeff{EIGHT}\r\n\r\n".encode() + b"0;8;\xff\r\n" + EIGHT.encode())
    assert [row["count"] for row in rows(result)] == [3, 3]
    assert "line 3" in result.stderr
    assert result.exit_code == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "No level given"),
        (["--start", "0", "--moves", "2"], "also needs --goal, --buttons"),
        ([EIGHT, "--portal", "3,0"], "one way"),
        ([EIGHT, "--cuont"], "--count"),
        (["0;8;99;;;1;sum"], "limit of 50"),
    ],
)
def test_unusable_calls(arguments, message):
    result = calc(*arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


def test_an_unknown_count_is_said(monkeypatch):
    monkeypatch.setattr(graph, "MAX_STATES", 30)
    level = "1;9;20;;;3;add_2;mul_3;ext_1"
    assert "count is unknown" in calc(level).stderr
    (row,) = rows(calc(level, "--json"))
    assert (row["count"], row["shortest"], row["solutions"][0]) == (None, 2, ["add_2", "mul_3"])
    assert "unknown" in calc("1;-9;20;;;3;add_2;mul_3;ext_1").stdout


def test_an_endless_list_ends_quietly_with_its_reader_and_loads_no_engine(tmp_path):
    level = "0;3;50;;;3;add_1;add_0;mul_1"
    command = [sys.executable, "-X", "importtime", "-m", "puzzlewright", "calc", "--limit", "0", level]
    log = tmp_path / "errors"  # The list of imports would fill a pipe on Windows.
    with log.open("w") as file, subprocess.Popen(command, stdout=subprocess.PIPE, stderr=file) as process:
        assert process.stdout.readline().rstrip() == b"+1 (1)  +1 (2)  +1 (3)"
    errors = log.read_text()
    assert "Traceback" not in errors and "Error:" not in errors
    assert "llvmlite" not in errors
    assert "puzzlewright.language" not in errors


def test_the_manual_shows_real_output():
    examples = [block.split("```")[0] for block in MANUAL.read_text("utf-8").split("$ puzzlewright calc")[1:]]
    assert examples
    for example in examples:
        arguments, _, output = example.partition("\n")
        assert calc(*shlex.split(arguments)).output.strip() == output.strip()


def test_the_manuals_python_runs():
    exec(MANUAL.read_text("utf-8").split("```python")[1].split("```")[0], {})
