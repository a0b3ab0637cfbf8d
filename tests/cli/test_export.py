import re
import zipfile

import pytest
from support.crates import crates, run
from support.web import game_text

import puzzlewright as pw
from puzzlewright.authoring import parse_solutions
from puzzlewright.export import Shipped, find_solutions


@pytest.fixture
def export(tmp_path):
    def export(source, name="game.html", *arguments):
        (tmp_path / "game.txt").write_text(source, encoding="utf-8")
        return run("export", tmp_path / "game.txt", "-o", tmp_path / name, *arguments)

    return export


def shipped(source, records):
    return list(find_solutions(pw.loads(source), parse_solutions(records), pw.Limits(threads=1)))


def test_a_record_that_wins_is_shipped_and_is_shortest_only_if_proved():
    found = shipped(crates("p*o", ".p*o", "p*.o"), "level 1: RLL\nlevel 2: LRR\nlevel 3: RZRR")
    assert found == [Shipped("R", True), Shipped("LRR", False), Shipped("RZRR", False)]


def test_the_search_stands_in_for_a_record_that_is_missing_or_does_not_win():
    missing, failed = shipped(crates("p*o", "p*.o"), "level 2: R")
    assert (missing, failed.moves, failed.shortest) == (Shipped("R", True), "RR", True)
    assert "does not win" in failed.remark


@pytest.mark.parametrize(("prelude", "record"), [("noaction", "XR"), ("", "TR")])
def test_a_record_with_a_key_that_players_lack_is_not_shipped(prelude, record):
    (found,) = shipped(crates("p*o", prelude=prelude), f"level 1: {record}")
    assert found.moves == "R"


def test_it_names_the_levels_with_no_known_solution(export):
    result = export(crates("p*o", "*po"))
    assert (result.exit_code, result.stderr) == (0, "level 2: no known solution (it is unsolvable)\n")
    assert "2 levels, 1 with a known solution" in result.stdout


def test_the_solutions_file_beside_the_game_is_read(export, tmp_path):
    (tmp_path / "game.solutions").write_text("level 1: L")
    assert "level 1: its record does not win" in export(crates("p*o")).stderr


def test_the_page_loads_as_the_game(export, tmp_path):
    source = crates("p*o", prelude='title </script><!-- é☃ sourceCode = "x"')
    export(source)
    assert pw.load(tmp_path / "game.html").definition.source == source


def test_a_game_with_no_title_is_named_after_its_file_but_not_its_folder(export, tmp_path):
    export(crates("p*o"))
    assert "<title>game</title>" in (tmp_path / "game.html").read_text(encoding="utf-8")


def test_a_zip_holds_the_page_as_its_index(export, tmp_path):
    export(crates("p*o"))
    export(crates("p*o"), "game.ZIP")
    with zipfile.ZipFile(tmp_path / "game.ZIP") as archive:
        assert archive.namelist() == ["index.html"]
        assert archive.read("index.html") == (tmp_path / "game.html").read_bytes()


def test_without_hints_nothing_is_searched_or_shipped(export, tmp_path):
    export(crates("*po"))
    result = export(crates("*po"), "plain.html", "--no-hints")
    assert (result.exit_code, result.stderr) == (0, "")
    pages = [(tmp_path / name).read_text(encoding="utf-8") for name in ("game.html", "plain.html")]
    assert ['id="data-solver"' in page for page in pages] == [True, False]


def test_a_game_that_cannot_run_is_refused_and_the_old_page_stays(export, tmp_path):
    (tmp_path / "game.html").write_text("old")
    result = export(crates("p*o").replace("COLLISIONLAYERS", "RULES"))
    assert (result.exit_code, (tmp_path / "game.html").read_text()) == (2, "old")
    assert "cannot run" in result.stderr


@pytest.mark.parametrize(("arguments", "message"), [([], "-o game.html"), (["-o", "game.txt"], ".zip")])
def test_a_call_that_cannot_be_used(arguments, message):
    result = run("export", "add-man", *arguments)
    assert result.exit_code == 2
    assert message in result.stderr


def test_swap_box_is_under_500_kb(tmp_path):
    assert run("export", "swap-box", "-o", tmp_path / "swap-box.html").stderr == ""
    assert (tmp_path / "swap-box.html").stat().st_size < 500_000


@pytest.mark.parametrize(
    ("prelude", "note"),
    [("", "(3 moves,\n\n effort 3: LRLRR)"), ("sprite_size 5 // LRLRR", "input left,LRLRR")],
)
def test_without_hints_no_comment_is_shipped_and_the_page_is_still_the_game(export, tmp_path, prelude, note):
    source = game_text("message A (real) message", f"{note}\n.p*o", prelude=prelude)
    assert "LRLRR" in source
    export(source, "game.html", "--no-hints")
    assert "LRLRR" not in (tmp_path / "game.html").read_text(encoding="utf-8")
    game = pw.load(tmp_path / "game.html")
    assert game.definition.screens[0].text == "A (real) message"
    assert pw.solve(game, 1, threads=1).moves == "R"


def test_a_record_that_is_too_quick_for_throttle_movement_is_not_shipped():
    prelude = "throttle_movement\nrealtime_interval 0.6\nkey_repeat_interval 0.8"
    (found,) = shipped(crates("p*.o", prelude=prelude), "level 1: RR")
    assert "its record does not win" in found.remark


def test_it_says_for_which_seeds_a_solution_holds(export):
    source = game_text("P*O/...", rules="[ > Player | Crate ] -> [ > Player | randomdir Crate ]")
    assert re.search(
        r"level 1: .*(seed 1, and wins with \d+ of the seeds 1 to 20|with seed 1)", export(source).stderr
    )
