import json
import shutil
from pathlib import Path

import psutil
import pytest
from support.crates import json_rows, run
from support.solving import EASY, STUCK, VAST, has_ended, solving, stored_rows, wait_for, write_game

from puzzlewright.batch import gather
from puzzlewright.batch.rows import release
from puzzlewright.batch.tasks import Task
from puzzlewright.search import Limits, Query


@pytest.fixture
def games(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_game(tmp_path / "games" / "a.txt", EASY, STUCK)
    write_game(tmp_path / "games" / "more" / "c.TXT", EASY)
    return tmp_path / "games"


@pytest.fixture
def output(tmp_path):
    return tmp_path / "results.jsonl"


def solve(*arguments):
    return run("solve", "--json", "--threads=1", *arguments)


def outline(rows):
    return [(Path(row["game"]).name, row["level"], row.get("reason", row["verdict"])) for row in rows]


ROWS = [("a.txt", 1, "solved"), ("a.txt", 2, "unsolvable"), ("c.TXT", 1, "solved")]


def test_a_folder_gives_each_of_its_games_once(games):
    write_game(games / "._a.txt", EASY)
    write_game(games / "a.solutions", EASY)
    (games / "report.html").write_text("<!doctype html><p>No game here.")
    names = [source.name for source in gather(["games", str(games / "a.txt"), "add-man"])]
    assert names == [str(Path("games/a.txt")), str(Path("games/more/c.TXT")), "add-man"]


def test_check_takes_folders_too(games):
    (games / "b.xsb").write_text("#####\n#@$ #\n#####")
    result = run("check", "games", "--json")
    errors = [Path(row["game"]).name for row in json_rows(result) if row["severity"] == "error"]
    assert (result.exit_code, errors) == (1, ["b.xsb"])


def test_an_argument_that_names_no_game_stops_the_run_before_it_starts(games):
    (games / "empty").mkdir()
    for argument in ("games/empty", "missing.txt"):
        result = solve("games", argument)
        assert (result.exit_code, result.stdout) == (2, "")


def test_a_bad_game_costs_only_its_row(games):
    (games / "b.txt").write_text("milk, eggs")
    (games / "b0.txt").write_bytes(b"\0\1\2")
    result = solve("games", "--threads=2")
    assert outline(json_rows(result)) == [
        *ROWS[:2],
        ("b.txt", None, "unusable"),
        ("b0.txt", None, "unusable"),
        ROWS[2],
    ]
    assert "binary" in json_rows(result)[3]["error"]
    assert result.exit_code == 1
    assert solve("games/b.txt", "games/b0.txt").exit_code == 2


def test_so_does_a_level_that_only_some_games_have(games):
    assert outline(json_rows(solve("games", "--level=2"))) == [ROWS[1], ("c.TXT", 2, "unusable")]


def test_the_file_has_the_rows_and_a_second_run_changes_nothing(games, output):
    first = solve("games", "--all", "-o", output)
    content = output.read_bytes()
    assert [row["format"] for row in stored_rows(output)] == [1, 1, 1]
    assert all(
        row.items() <= kept.items() for row, kept in zip(json_rows(first), stored_rows(output), strict=True)
    )
    second = solve("games", "--all", "-o", output)
    assert (second.stdout, second.exit_code, output.read_bytes()) == (first.stdout, 1, content)
    assert sorted(path.name for path in output.parent.iterdir()) == ["games", "results.jsonl"]


def test_a_file_of_format_1_opens_whole(tmp_path, monkeypatch):
    shutil.copytree(Path(__file__).with_name("format_1"), tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    stored = Path("results.jsonl")
    before = stored_rows(stored)
    solve("game.txt", "--all", "--level=2", "-o", stored)
    first, second, third = stored_rows(stored)
    assert (first, third, second["release"]) == (before[0], before[2], release())
    answers = ("game", "level", "verdict", "moves", "shortest", "count", "solutions")
    rows = json_rows(solve("game.txt", "--all", "-o", stored))
    for old, printed, kept in zip(before, rows, stored_rows(stored), strict=True):
        assert all(old[name] == printed[name] == kept[name] for name in answers)


@pytest.mark.parametrize(
    ("written_by", "verdict"),
    [({}, "solved"), ({"release": "0.1.9"}, "solved"), ({"release": "10.0"}, "unsolvable")],
)
def test_the_proofs_of_an_older_release_are_made_again(games, output, written_by, verdict):
    solve("games/more", "-o", output)
    (row,) = stored_rows(output)
    del row["release"]
    false = json.dumps(row | written_by | {"verdict": "unsolvable", "moves": None, "shortest": False})
    output.write_text(false + "\n")
    printed = json_rows(solve("games/more", "-o", output))
    assert [row["verdict"] for row in printed + stored_rows(output)] == [verdict, verdict]
    if verdict == "solved":
        # As a run leaves it that is killed before it has put the file in order.
        content = output.read_text()
        output.write_text(f"{false}\n{content}")
        assert (json_rows(solve("games/more", "-o", output)), output.read_text()) == (printed, content)


@pytest.mark.parametrize(("moves", "verdict"), [("R" * 40, "solved"), ("L", "unknown")])
def test_an_older_solution_that_wins_outlives_a_search_that_is_cut_short(games, moves, verdict):
    source = gather([str(write_game(games / "long.txt", "p*" + "." * 39 + "o"))])[0]
    row = Task(source, 1, Query(), known=moves).perform(Limits(state_limit=1), lambda progress: None)
    assert (row.result.verdict, row.result.shortest) == (verdict, False)


def test_goes_on_after_a_torn_line_and_from_another_spelling_of_the_path(games, output):
    solve("games", "-o", output)
    _, second, third = output.read_bytes().splitlines(keepends=True)
    output.write_bytes(b"\xef\xbb\xbf" + second.replace(b"\n", b"\r\n\r\n") + third[:40])
    assert outline(json_rows(solve(games, "-o", output))) == ROWS
    assert outline(stored_rows(output)) == ROWS
    assert second in output.read_bytes()
    content = output.read_bytes()
    solve(games / "a.txt", "-o", output)
    assert sorted(output.read_bytes().splitlines()) == sorted(content.splitlines())


def test_copies_of_a_game_each_keep_their_rows(games, output):
    shutil.copy(games / "a.txt", games / "more")
    solve("games", "-o", output)
    content = output.read_bytes()
    assert len(json_rows(solve(games, "-o", output))) == 5
    assert output.read_bytes() == content


def test_a_mended_game_replaces_its_error(games, output):
    (games / "b.txt").write_text("milk, eggs")
    solve("games", "-o", output)
    write_game(games / "b.txt", EASY)
    solve("games", "-o", output)
    assert outline(stored_rows(output)) == [*ROWS[:2], ("b.txt", 1, "solved"), ROWS[2]]


def test_results_of_another_question_are_neither_mixed_nor_lost(games, output):
    solve("games", "-o", output)
    content = output.read_bytes()
    assert "time limit 60.0, not 5.0" in solve("games", "-o", output, "--time-limit=5").stderr
    assert "without 'after'" in solve("games", "-o", output, "--after=R").stderr
    write_game(games / "a.txt", STUCK)
    refusal = solve("games", "-o", output)
    assert (refusal.exit_code, output.read_bytes()) == (2, content)
    assert "has changed" in refusal.stderr


@pytest.mark.parametrize(
    "content, cause",
    [
        ("my notes", "line 1"),
        ('{"a": 1}\n', "line 1"),
        ("[]", "line 1"),
        ('{"format": 1, "settings": {}}', "line 1"),
        ('{"format": 2}\n', "later release"),
    ],
)
def test_another_kind_of_file_is_left_alone(games, output, content, cause):
    output.write_text(content)
    refusal = solve("games", "-o", output)
    assert (refusal.exit_code, output.read_text()) == (2, content)
    assert cause in refusal.stderr


def test_a_killed_run_leaves_no_worker_and_resumes_with_nothing_lost_or_doubled(games, output):
    write_game(games / "b.txt", EASY, VAST)
    options = ["games", "-o", output, "--threads=1", "--time-limit=600"]
    with solving(*options) as process:
        kept = wait_for(lambda: len(rows := stored_rows(output)) >= 3 and rows)
        assert "another run is writing" in solve("--strategy=bfs", *options).stderr
        workers = psutil.Process(process.pid).children()
    assert workers
    wait_for(lambda: all(map(has_ended, workers)))
    solve("--strategy=bfs", "--memory-limit=20", *options)
    rows = stored_rows(output)
    assert outline(rows) == [*ROWS[:2], ("b.txt", 1, "solved"), ("b.txt", 2, "memory limit"), ROWS[2]]
    assert all(row in rows for row in kept)


def test_what_a_worker_prints_as_it_starts_does_no_harm(games, monkeypatch):
    (games / "sitecustomize.py").write_text("print('Welcome', end='')")
    monkeypatch.syspath_prepend(games)
    assert outline(json_rows(solve("games"))) == ROWS


def test_a_crash_costs_only_its_row(games):
    write_game(games / "b.txt", EASY, VAST, EASY)
    with solving("games", "--json", "--threads=1", "--time-limit=600") as process:
        rows = [json.loads(process.stdout.readline()) for _ in range(3)]
        (worker,) = psutil.Process(process.pid).children()
        idle = worker.memory_info().rss
        wait_for(lambda: worker.memory_info().rss > idle + 30_000_000)
        worker.kill()
        rows += map(json.loads, process.stdout)
    assert outline(rows)[2:] == [
        ("b.txt", 1, "solved"),
        ("b.txt", 2, "crash"),
        ("b.txt", 3, "solved"),
        ROWS[2],
    ]
    assert "died" in rows[3]["error"]
