import signal
import subprocess
import sys
import threading

import pytest
from support.crates import PULL, PUSH, crates, json_rows, line_of, run

import puzzlewright as pw
from puzzlewright import Limits, authoring
from puzzlewright.authoring import Record

CORRIDOR = "p*..o"
AROUND = "p#.*o .#... ....."
DIG = "[ > Player | Wall ] -> [ > Player | ]"


@pytest.fixture
def game(tmp_path):
    """A game file with its solutions recorded."""
    path = tmp_path / "game.txt"
    path.write_text(crates(CORRIDOR, AROUND))
    result = run("test", path, "--update", "--json")
    assert statuses(result) == (0, ["new", "new"])
    return path


def statuses(result):
    return result.exit_code, [row["status"] for row in json_rows(result)]


def records(game):
    return authoring.read_solutions(authoring.solutions_path(game)).records


@pytest.mark.parametrize(
    ("edited", "expected"),
    [
        (crates(CORRIDOR, AROUND), (0, ["ok", "ok"])),
        (crates(AROUND, "o*p", CORRIDOR), (0, ["ok", "new", "ok"])),
        (crates(CORRIDOR, AROUND, rules=f"{PUSH}\n{DIG}"), (1, ["ok", "shortcut"])),
        (crates("p*.o.", AROUND), (1, ["shortcut", "ok"])),
        (crates("o*p..", AROUND), (1, ["shortcut", "ok"])),
        (crates("p*...o", AROUND), (1, ["longer", "ok"])),
        (crates("o..*p", AROUND), (1, ["longer", "ok"])),
        (crates(CORRIDOR, AROUND, rules=""), (1, ["broken", "broken"])),
        (crates(CORRIDOR, AROUND, "p.o*"), (1, ["ok", "ok", "broken"])),
    ],
    ids=[
        "same",
        "moved",
        "new rule",
        "wins early",
        "fails, shorter",
        "longer",
        "mirrored",
        "broken",
        "born broken",
    ],
)
def test_an_edit_gives_each_status(game, edited, expected):
    before = records(game)
    game.write_text(edited)
    assert statuses(run("test", game, "--json")) == expected
    assert records(game) == before


VAST = " ".join(["p" + "." * 11, *["." * 12, ".*.*.*.*.*.."] * 4, "." * 12, "#" * 12, "o" * 12])
# No crate can cross the wall, but the rule hides that from all but an exhaustive search.
HIDDEN = "[ > Player | Crate | Crate | Crate | Crate | Crate | Crate | Wall ] -> [ Player | | | | | | | ]"


def test_a_record_that_no_longer_wins_fails_though_a_limit_stops_the_search(game):
    game.write_text(crates(VAST, AROUND, rules=f"{HIDDEN}\n{PUSH}"))
    result = run("test", game, "--json", "--update", "--level", 1, "--time-limit", 0.2, "--threads", 1)
    assert statuses(result) == (1, ["unknown"])
    assert json_rows(result)[0]["reason"]
    assert [record.moves for record in records(game)] == ["RRR", "DDRRUUR"]


def test_a_record_that_wins_is_not_ok_until_it_is_proved_shortest():
    game = pw.loads(crates(AROUND))
    stop = threading.Event()
    stop.set()
    outcome = authoring.verify(game, 1, Record(1, "DDRRUUR"), Limits(stop=stop))
    assert (outcome.status, outcome.moves, outcome.shortest) == ("unknown", "DDRRUUR", False)


def test_the_move_that_goes_astray_is_shown(game):
    game.write_text(crates(CORRIDOR, "p#.*o .#... ..#.. ....."))
    result = run("test", game)
    assert "    recorded  DDRRUUR\n                 ^ move 4 changes nothing" in result.stdout
    assert "--level 2 --moves DDRR --explain" in result.stdout


def test_a_move_that_does_something_else_is_blamed_before_a_later_one_that_is_blocked(game):
    game.write_text(crates(CORRIDOR, AROUND, rules="[ > Player | Crate ] -> [ Crate | Player ]"))
    assert json_rows(run("test", game, "--json"))[0]["astray"] == 1


def test_a_key_that_the_game_has_lost_is_astray():
    rules = "[ action Player | Crate ] -> [ Player | > Crate ]"
    outcome = authoring.verify(pw.loads(crates("p*o", rules=rules, prelude="noaction")), 1, Record(1, "X"))
    assert (outcome.status, outcome.astray.move) == ("broken", 1)


def test_a_move_past_the_engines_bound_is_astray(monkeypatch):
    def refuse(play, move):
        raise pw.LimitError

    game = pw.loads(crates(CORRIDOR))
    monkeypatch.setattr(pw.Play, "press", refuse)
    outcome = authoring.judge(game, 1, Record(1, "RRR"), pw.Result(pw.Verdict.UNKNOWN, reason="time limit"))
    assert (outcome.status, outcome.astray.move) == ("unknown", 1)


def test_update_accepts_a_shortcut_but_not_a_broken_level(game):
    game.write_text(crates(CORRIDOR, AROUND, rules=f"{PUSH}\n{DIG}"))
    assert statuses(run("test", game, "--json", "--update")) == (0, ["ok", "shortcut"])
    assert statuses(run("test", game, "--json")) == (0, ["ok", "ok"])
    game.write_text(crates(CORRIDOR, AROUND, rules=""))
    assert statuses(run("test", game, "--json", "--update")) == (1, ["broken", "broken"])
    assert [record.moves for record in records(game)] == ["RRR", "RRR"]


def test_update_keeps_a_typed_solution_that_is_shortest_and_its_comment(tmp_path):
    game = tmp_path / "game.txt"
    for moves in ("RDR", "DRR"):
        game.write_text(crates("p... ..*o", "p.o*"))
        (tmp_path / "game.solutions").write_text(f"# Mine.\nlevel 1: {moves.lower()}\nlevel 2: unsolvable\n")
        assert statuses(run("test", game, "--json", "--update")) == (0, ["ok", "ok"])
        game.write_text(crates("p.o*", "p... ..*o"))
        assert statuses(run("test", game, "--json", "--update")) == (0, ["ok", "ok"])
        assert f"# Mine.\nlevel 2: {moves}\n" in (tmp_path / "game.solutions").read_text()


def test_a_level_that_leaves_and_returns_has_its_record_again(game):
    before = records(game)
    game.write_text(crates(AROUND))
    for flags, exit_code in ([], 1), (["--level", 1], 1), (["--update"], 0):
        assert statuses(run("test", game, "--json", *flags)) == (exit_code, ["ok", "missing"])
    assert statuses(run("test", game, "--json")) == (0, ["ok"])
    game.write_text(crates(CORRIDOR, AROUND))
    assert statuses(run("test", game, "--json", "--update")) == (0, ["ok", "ok"])
    assert records(game) == before


def test_a_record_typed_during_a_run_stands():
    game = pw.loads(crates(CORRIDOR))
    outcome = authoring.verify(game, 1, None)
    meanwhile = authoring.parse_solutions("level 1: LRRR")
    assert authoring.updated(meanwhile, game, [outcome]).records[0].moves == "LRRR"


def test_an_unreadable_file_stops_an_update(game):
    path = authoring.solutions_path(game)
    path.write_text("level one: R")
    result = run("test", game, "--update")
    assert result.exit_code == 2
    assert "game.solutions:1" in result.stderr
    assert path.read_text() == "level one: R"


def test_a_record_that_presses_undo_is_not_proved_by_a_search_without_it():
    game = pw.loads(crates(CORRIDOR))
    outcome = authoring.judge(game, 1, Record(1, "RZRRR"), pw.Result(pw.Verdict.UNKNOWN, at_least=9))
    assert (outcome.status, outcome.shortest, outcome.fails) == ("unknown", False, False)
    assert authoring.verify(game, 1, Record(1, "RZRRR")).status == "shortcut"


def test_a_level_that_can_be_won_without_a_need_is_bypassed(tmp_path):
    game, solutions = tmp_path / "game.txt", tmp_path / "game.solutions"
    rules = f"{PUSH}\n{PULL} (label: pull)"
    game.write_text(crates("*po.", "..... .*po. .....", rules=rules))
    solutions.write_text("level 1: RR\nneeds pull, key R\nlevel 2: RR\nneeds pull\n")
    result = run("test", game, "--json", "--update")
    assert statuses(result) == (1, ["ok", "bypassed"])
    bypass = json_rows(result)[1]["bypasses"]["pull"]
    play = pw.loads(crates("..... .*po. .....")).play()
    assert [play.press(move) for move in bypass]
    assert play.won
    assert [record.needs for record in records(game)] == [("pull", "key R"), ("pull",)]
    assert f"won without pull: {bypass}" in run("test", game).stdout


def test_a_win_that_the_official_engine_loses_fails_with_its_line(tmp_path):
    rule = "late [ Player Target ] -> win message Well done"
    (tmp_path / "game.txt").write_text(source := crates("p.o", rules=rule, win=""))
    for flags in (["--update"], []):
        result = run("test", tmp_path / "game.txt", "--json", *flags)
        assert statuses(result) == (1, ["differs"])
        assert json_rows(result)[0]["official_line"] == line_of(source, rule)


def test_a_play_is_recorded_as_the_intended_solution(game):
    path, loaded = authoring.solutions_path(game), pw.load(game)
    assert authoring.record_solution(path, loaded, 1, "lrrr", ["key r"]).moves == "LRRR"
    with pytest.raises(pw.InputError, match="do not win"):
        authoring.record_solution(path, loaded, 1, "R")
    assert [(record.moves, record.needs) for record in records(game)] == [
        ("LRRR", ("key R",)),
        ("DDRRUUR", ()),
    ]


def test_updates_side_by_side_keep_every_record(tmp_path):
    game, path = pw.loads(crates(*("p*" + "." * gap + "o" for gap in range(4)))), tmp_path / "game.solutions"
    outcomes = [authoring.verify(game, level, None) for level in range(1, 5)]
    together = threading.Barrier(4)

    def update(outcome):
        together.wait()
        authoring.change_solutions(path, lambda latest: authoring.updated(latest, game, [outcome]))

    threads = [threading.Thread(target=update, args=[outcome]) for outcome in outcomes]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert [record.level for record in authoring.read_solutions(path).records] == [1, 2, 3, 4]
    assert [file.name for file in tmp_path.iterdir()] == ["game.solutions"]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such signals")
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_signal_keeps_the_finished_levels(tmp_path, name):
    game = tmp_path / "game.txt"
    game.write_text(crates(CORRIDOR, VAST, rules=f"{HIDDEN}\n{PUSH}"))
    command = [sys.executable, "-m", "puzzlewright", "test", game, "--update", "--json", "--threads", "1"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        process.send_signal(getattr(signal, name))
    assert (process.returncode, [record.moves for record in records(game)]) == (1, ["RRR"])


def test_a_new_game_passes_its_test_and_replaces_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert run("new", "ice cave").exit_code == 0
    assert statuses(run("test", "ice cave.txt", "--json")) == (0, ["ok", "ok"])
    assert (run("check", "ice cave.txt", "--json").stdout, pw.load("ice cave.txt").title) == ("", "Ice Cave")
    assert "puzzlewright test 'ice cave.txt'" in (tmp_path / ".github/workflows/ice cave.yml").read_text()
    (tmp_path / "ice cave.txt").write_text("mine")
    assert [run("new", name).exit_code for name in ("ice cave.txt", "$(x)", "")] == [2, 2, 2]
    assert (tmp_path / "ice cave.txt").read_text() == "mine"
