"""The workbench, in a real browser."""

import pytest
from playwright.sync_api import expect
from support.page import expect_board, press, start
from support.web import PUSH, game_text

pytestmark = pytest.mark.slow


def test_saving_replays_the_moves_and_changes_the_verdict(serve, visit):
    server = serve(game_text("P*..O", "P*O"))
    page = start(visit(server))
    verdicts = page.locator("#verdicts .verdict")
    expect(verdicts).to_have_text(["3 moves", "1 move"])
    press(page, "R")
    expect_board(page, ".P*.O")

    server.save(game_text("P*.#.O", "P*O"))
    expect_board(page, ".P*#.O")
    expect(verdicts).to_have_text(["unsolvable", "1 move"])
    expect(page.locator(".mark")).to_have_text(["was 3"])

    server.path.with_suffix(".solutions").write_text("level 1: RRR\n")
    expect(page.locator(".mark")).to_have_text(["broken, was 3", "new"])


def test_a_broken_save_shows_its_line_and_the_game_plays_on(serve, visit):
    server = serve(game_text("P*..O"))
    page = start(visit(server))
    rule = "[ > Player | Crat ] -> [ > Player | > <b> ]"
    broken = game_text("P*..O", rules=rule)
    server.save(broken)
    expect(page.locator("#file-state")).to_contain_text("last good version")
    expect(page.locator("#diagnostics li").first).to_contain_text(
        f"line {broken.splitlines().index(rule) + 1}"
    )
    expect(page.locator("#diagnostics li > code").first).to_have_text(rule)
    press(page, "R")
    expect_board(page, ".P*.O")
    server.save(game_text("P*...O"))
    expect_board(page, ".P*..O")
    expect(page.locator("#diagnostics .error")).to_have_count(0)


def test_a_game_starts_once_its_first_errors_are_mended(serve, visit):
    server = serve("OBJECTS\n")
    page = visit(server)
    expect(page.locator("#text-screen")).to_contain_text("The game has errors.")
    server.save(game_text("P*O"))
    expect_board(start(page), "P*O")


def test_the_last_turn_lists_its_rules_and_lights_their_cells(serve, visit):
    page = start(visit(serve(game_text(".P*..O"))))
    press(page, "R")
    expect(page.locator("#trace .fired code")).to_have_text([PUSH])
    lit = page.locator("#lights rect")
    assert lit.evaluate_all("(rects) => rects.map((rect) => Math.floor(rect.x.baseVal.value))") == [1, 2]
    page.locator("#trace .moved").first.focus()
    expect(lit).to_have_count(1)
    page.locator("#stage").focus()
    press(page, "L")
    expect(page.locator("#trace")).to_contain_text("no rule fired")
    expect(lit).to_have_count(0)
