import threading

import pytest
from support.crates import PUSH, crates, json_rows, run

import puzzlewright as pw
from puzzlewright import authoring
from puzzlewright.authoring import Limits, Record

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


def test_a_limit_gives_unknown_and_keeps_the_record(game):
    # No crate can cross the wall, but the rule hides that from all but an exhaustive search.
    hidden = "[ > Player | Crate | Crate | Crate | Crate | Crate | Crate | Wall ] -> [ Player | | | | | | | ]"
    game.write_text(crates(VAST, AROUND, rules=f"{hidden}\n{PUSH}"))
    result = run("test", game, "--json", "--update", "--level", 1, "--time-limit", 0.2, "--threads", 1)
    assert statuses(result) == (0, ["unknown"])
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
    assert "level 1 fits no level" in run("test", game, "--update").stderr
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
