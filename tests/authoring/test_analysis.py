import base64
import json
import re
from dataclasses import replace
from html.parser import HTMLParser

import pytest
from support.crates import PULL, PUSH, crates, json_rows, line_of, run

import puzzlewright as pw
from puzzlewright import authoring
from puzzlewright.authoring import findings, parts
from puzzlewright.language import compile_game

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
    source = crates("p*o", rules="\n".join([PUSH, *["[ Wall ] -> [ ]"] * 9]))
    analysis = authoring.analyze(pw.loads(source))
    assert (
        dict(findings.needs(analysis))["Not needed"]
        == "target at 2,0; 9 lines that cannot fire in this level"
    )
    assert list(effects(analysis).values()).count("same") == 1 + 9


def test_a_rule_that_only_saves_moves():
    source = crates("..... .*po. .....", rules=f"{PUSH}\n{PULL}")
    assert effects(authoring.analyze(pw.loads(source)))[f"line {line_of(source, PULL)}"] == "longer"


def test_walls_that_never_change_are_one_piece():
    assert effects(authoring.analyze(pw.loads(crates("##### #p*o# #####"))))["all 12 of wall"] == "same"


@pytest.mark.parametrize("index", [0, 2, 3, 6, 8, 9])
def test_removing_a_rule_is_like_deleting_its_line(index):
    lines = [
        f"rigid {PUSH}",
        "startloop",
        PULL,
        IDLE,
        "endloop",
        "startloop",
        f"rigid {PULL}",
        "endloop",
        f"late {IDLE}",
        "[ Wall ] -> [ ]",
    ]
    source = crates("p*o", rules="\n".join(lines))
    whole = compile_game(source)
    rule = next(rule for rule in parts.rules(whole) if rule.line == line_of(source, lines[index]))
    removed = parts.without(whole, whole.levels[0], rule)
    deleted = compile_game(source.replace(f"\n{lines[index]}\n", "\n\n"))
    assert (removed.rules, removed.late_rules) == (deleted.rules, deleted.late_rules)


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
    assert page.text.count(markup) == 4
    assert "there is no solution" in page.text
    pictures = [base64.b64decode(address.split(",")[1]) for address in page.addresses if address[0] != "#"]
    assert [picture[:4] for picture in pictures] == [b"\x89PNG", b"GIF8", b"\x89PNG"]


def test_the_report_marks_partial_figures():
    game = pw.loads(crates("p*.o"))
    partial = replace(authoring.analyze(game), complete=False, reason="time", dead_states=None, shortest=None)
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
        limits = authoring.Limits(memory_limit=None if "states" in case else 12, threads=1)
        analysis = authoring.analyze(pw.loads(case["source"]), case["level"], limits, removals=False)
        fields = case.keys() & {"states", "dead_states", "shortest", "shortest_count"}
        wrong += [(case["file"], field) for field in fields if getattr(analysis, field) != case[field]]
    assert wrong == []
