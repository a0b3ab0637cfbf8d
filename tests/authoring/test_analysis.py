import base64
import json
import re
from dataclasses import replace
from html.parser import HTMLParser

import pytest
from support.crates import PULL, PUSH, crates, json_rows, line_of, run

import puzzlewright as pw
from puzzlewright import authoring
from puzzlewright.authoring import findings

IDLE = "[ Target | Target | Target ] -> [ | | ]"


def effects(analysis):
    return {str(removal.part): removal.effect for removal in analysis.removals}


def test_figures_of_a_level_small_enough_to_count_by_hand():
    # The crate has two places short of the target, and one against the left edge.
    analysis = authoring.analyze(pw.loads(crates(".*p*o", win="some Crate on Target")), removals=False)
    assert (analysis.complete, analysis.shortest, analysis.shortest_count) == (True, 1, 1)
    assert (analysis.states, analysis.dead_states, analysis.earliest_fatal) == (3, 0, None)
    assert analysis.states_per_depth == (1, 1, 1)


def test_the_earliest_fatal_mistake():
    analysis = authoring.analyze(pw.loads(crates("p.. .*o ...")), removals=False)
    assert (analysis.moves, analysis.earliest_fatal) == ("DR", "RD")


def test_what_a_level_needs():
    source = crates("p#.*o .#... ....#", rules=f"{PUSH}\n{IDLE}")
    analysis = authoring.analyze(pw.loads(source))
    assert [rule.text for rule in analysis.rules_used] == [PUSH]
    assert effects(analysis) == {
        "target at 4,0": "shorter",
        "crate at 3,0": "unsolvable",
        "wall at 1,0": "shorter",
        "wall at 1,1": "shorter",
        "wall at 4,2": "same",
        f"line {line_of(source, PUSH)}": "unsolvable",
        f"line {line_of(source, IDLE)}": "same",
    }


def test_many_rules_that_cannot_fire_are_counted_instead_of_listed():
    source = crates("p*o", rules="\n".join([PUSH, *["[ Wall ] -> [ ]"] * 11]))
    analysis = authoring.analyze(pw.loads(source))
    assert dict(findings.parts(analysis))["Not needed"] == "11 lines that cannot fire in this level"
    assert list(effects(analysis).values()).count("same") == 11


def test_a_rule_that_only_saves_moves():
    source = crates("..... .*po. .....", rules=f"{PUSH}\n{PULL}")
    assert effects(authoring.analyze(pw.loads(source)))[f"line {line_of(source, PULL)}"] == "longer"


def test_walls_that_never_change_are_one_piece():
    assert effects(authoring.analyze(pw.loads(crates("##### #p*o# #####"))))["all 12 of wall"] == "same"


@pytest.mark.parametrize("index", [0, 2, 5, 7])
def test_removing_a_rule_is_like_deleting_its_line(index):
    lines = [
        f"rigid {PUSH}",
        "startloop",
        PULL,
        "endloop",
        "startloop",
        f"rigid {PULL}",
        "endloop",
        f"late {IDLE}",
    ]
    source = crates("..... .*po. .....", rules="\n".join(lines))
    analysis = authoring.analyze(pw.loads(source))
    (removal,) = [
        each for each in analysis.removals if str(each.part) == f"line {line_of(source, lines[index])}"
    ]
    deleted = pw.loads(source.replace(f"\n{lines[index]}\n", "\n\n"))
    assert removal.moves == pw.solve(deleted).moves


def test_a_piece_that_the_solution_uses_is_never_called_not_needed():
    # Either crate will do.
    analysis = authoring.analyze(pw.loads(crates("o*p*o", win="some Crate on Target")))
    assert analysis.moves == "L"
    assert [effects(analysis)[f"crate at {x},0"] for x in (1, 3)] == ["equal", "same"]
    # This crate is only in the way, and this target is covered on the way to the other.
    assert effects(authoring.analyze(pw.loads(crates("p*o.", win="all Player on Target"))))[
        "crate at 1,0"
    ] == ("incidental")
    assert effects(authoring.analyze(pw.loads(crates("o*.. .... p*.o"))))["target at 0,0"] != "same"


def test_findings_quote_rules_and_leave_out_what_is_obvious():
    source = crates("##### #p*o# #...# #####")
    words = dict(findings.parts(authoring.analyze(pw.loads(source))))
    assert words == {
        "Unsolvable without": f"line {line_of(source, PUSH)}: {PUSH}",
        "Spare": "floor at 1,2 2,2 3,2",
    }


def test_spare_cells_are_drawn_between_rulers(tmp_path):
    (tmp_path / "game.txt").write_text(crates("p*.o ..*."))
    lines = run("analyze", tmp_path / "game.txt").stdout.splitlines()
    assert [line.strip() for line in lines[-3:]] == ["0123   0123", "0 p*.o   p*.o", "1 ..*.   xxxx"]


def test_a_board_is_analyzed_as_its_level_is():
    game = pw.loads(crates("p#.*o .#... ....#"))
    of_level, of_board = (
        authoring.analysis_row(authoring.analyze(game, start)) for start in (1, game.board(1))
    )
    assert of_board == of_level | {"level": None}
    assert game.parse_board(of_board["rows"]) == game.board(1)
    assert "Level 1" in authoring.html_report(game, [authoring.analyze(game, game.board(1))])


def test_the_needs_of_each_level():
    game = pw.loads(crates("p*o", "..... .*po. .....", rules=f"{PUSH} (label: push)\n{PULL} (label: pull)"))
    first, second = authoring.analyze(game, 1), authoring.analyze(game, 2)
    assert (first.needs, first.bypasses) == (("push",), {"pull": "R", "key X": "R"})
    assert (second.needs, len(second.bypasses["pull"])) == ((), 6)


def test_a_rule_at_the_end_of_a_long_chain_is_among_those_used():
    flicker = "[ Wall ] -> [ Target ]\n[ Target no Wall ] -> [ Wall ]"
    last = "right [ Crate | Player ] -> win"
    rules = f"{flicker}\nright [ Crate | no Crate no Player ] -> [ > Crate | ] again\n{last}"
    source = crates(" ".join(["*" + "." * 198 + "p", *["#" * 200] * 4]), rules=rules, win="")
    analysis = authoring.analyze(pw.loads(source), removals=False)
    assert line_of(source, last) in [rule.line for rule in analysis.rules_used]


def test_a_move_that_never_ends_is_a_fatal_mistake_and_a_warning():
    rules = (
        f"{PUSH}\n[ Wall ] -> [ action Player ] again\n[ stationary Player Target ] -> [ Wall Target ] again"
    )
    rules += (
        "\n[ action Player no Target ] -> [ stationary Player Target ] again\n[ action Player ] -> [ Player ]"
    )
    analysis = authoring.analyze(pw.loads(crates("p*.o", rules=rules, win="some Crate on Target")))
    assert (analysis.moves, analysis.earliest_fatal, analysis.endless) == ("RR", "X", "X")
    assert "hangs after X" in dict(findings.figures(analysis))["Warning"]


def test_a_limit_is_said_to_leave_figures_partial():
    arguments = ["analyze", "add-man", "--level", 10, "--time-limit", 0.02, "--threads", 1]
    (row,) = json_rows(run(*arguments, "--json"))
    assert (row["complete"], row["dead_states"], row["shortest"]) == (False, None, None)
    assert re.search(r"States +at least [\d,]+ \(partial: ", run(*arguments).stdout)


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.addresses, self.text = set(), [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.addresses += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.text += data


def test_the_report_is_self_contained_and_keeps_the_games_text_as_text(tmp_path):
    markup = '<script src="x">{{ 1 }}</script>'
    game, report = tmp_path / "game.txt", tmp_path / "report.html"
    game.write_text(
        crates("p*.o", "p.o*", rules=f"{PUSH} ({markup})", prelude=f"title {markup}\nauthor {markup}")
    )
    assert run("analyze", game, "--output", report).exit_code == 0
    page = Page(report.read_text(encoding="utf-8"))
    assert "script" not in page.tags
    assert page.text.count(markup) == 6
    assert "there is no solution" in page.text
    pictures = [base64.b64decode(address.split(",")[1]) for address in page.addresses if address[0] != "#"]
    assert [picture[:4] for picture in pictures] == [b"\x89PNG", b"GIF8", b"\x89PNG"]


def test_the_report_marks_partial_figures():
    game = pw.loads(crates("p*.o"))
    whole = authoring.analyze(game)
    partial = replace(whole, complete=False, reason="time", dead_states=None, shortest=None)
    text = Page(authoring.html_report(game, [partial])).text
    assert "≤ 2" in text
    assert "(partial: time)" in text


def test_the_report_never_replaces_the_game(tmp_path):
    game = tmp_path / "game.html"
    game.write_text(crates("p*o"))
    assert run("analyze", "--output", game, game).exit_code == 2
    assert game.read_text() == crates("p*o")


@pytest.mark.slow
def test_figures_equal_those_of_the_official_engine(shared):
    wrong = []
    for line in (shared / "corpus/explored.jsonl").read_text(encoding="utf-8").splitlines():
        case = json.loads(line)
        # Where the official search did not finish, there is no need to go far past the shortest solution.
        limits = pw.Limits(memory_limit=None if "states" in case else 12, threads=1)
        analysis = authoring.analyze(pw.loads(case["source"]), case["level"], limits, removals=False)
        fields = case.keys() & {"states", "dead_states", "shortest", "shortest_count"}
        wrong += [(case["file"], field) for field in fields if getattr(analysis, field) != case[field]]
    assert wrong == []


def test_a_large_level_is_left_to_tighten(monkeypatch):
    game = pw.loads(crates("p.*o ...."))
    assert authoring.analyze(game).spare
    monkeypatch.setattr(authoring.analysis, "MOST_STATES_TO_TIGHTEN", 1)
    analysis = authoring.analyze(game)
    assert analysis.spare is None and "`tighten`" in dict(findings.parts(analysis))["Spare"]


def test_a_piece_that_only_makes_a_rule_fire_is_used():
    game = pw.loads(crates("p*o.#", rules=f"{PUSH}\n[ Wall ] -> checkpoint"))
    assert effects(authoring.analyze(game))["wall at 4,0"] == "incidental"


def test_a_win_that_the_official_engine_loses_is_reported():
    rule = "late [ Player Target ] -> win message Well done"
    game = pw.loads(source := crates("p.o", rules=rule, win=""))
    analysis = authoring.analyze(game, removals=False)
    assert authoring.analysis_row(analysis)["official_line"] == source.split("\n").index(rule) + 1
    assert "official" in Page(authoring.html_report(game, [analysis])).text
