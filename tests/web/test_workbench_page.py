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


def test_the_trace_of_the_last_key_outlasts_a_tick_a_save_and_a_win(serve, visit):
    drift = "random [ Flag | no Flag no Target ] -> [ | Flag ]"
    text = game_text("P*.O/F...", "P*O", prelude="realtime_interval 0.05", rules=f"{PUSH}\n{drift}")
    server = serve(text)
    page = start(visit(server))
    trace, first_line = page.locator("#trace"), page.locator("#trace .fired .line").first
    line = text.splitlines().index(PUSH) + 1
    press(page, "R")
    expect(trace).to_contain_text("Right")
    expect(trace).to_contain_text("Latest tick")
    expect(first_line).to_have_text(str(line))
    server.save("(a line more)\n" + text)
    expect(first_line).to_have_text(str(line + 1))
    press(page, "R")
    expect(page.locator("#level-name")).to_contain_text("Level 2")
    expect(trace).to_contain_text("won")


def test_a_click_tells_why_a_rule_did_not_fire_and_follows_its_mending(serve, visit):
    wrong = PUSH.replace("Crate", "Wall")
    server = serve(game_text("P*.O#", rules=wrong))
    page = start(visit(server))
    press(page, "R")
    page.get_by_role("button", name="Why did it not fire?").click()
    page.locator("#rules button").click()
    expect(page.locator("#why-not")).to_contain_text(
        "Wall fails at 1,0: the cell holds background and crate."
    )
    expect(page.locator("#lights .failed")).to_have_count(1)
    server.save(game_text("P*.O#"))
    expect(page.locator("#why-not")).to_contain_text("It fired at 0,0 1,0.")


def test_levels_keep_their_past_and_their_player_through_a_reorder(serve, visit):
    room, hall = "#######/#P*..O#/#######", "O*P/FFF"
    server = serve(game_text(room, hall))
    page = start(visit(server))
    expect(page.locator("#verdicts .verdict")).to_have_text(["3 moves", "1 move"])
    server.save(game_text(hall, "P*O", room.replace("..O", ".O.")))
    expect(page.locator("#verdicts .verdict")).to_have_text(["1 move", "1 move", "2 moves"])
    expect(page.locator("#verdicts > li:last-child .mark")).to_have_text("was 3")
    expect(page.locator("#verdicts .mark")).to_have_count(1)
    expect(page.locator("#level-name")).to_contain_text("Level 3")


def test_panels_share_the_room_fold_and_resize_and_a_new_error_comes_into_view(serve, visit):
    dead_rules = "\n[ Flag ] -> [ Wall ]" * 30
    server = serve(game_text(*["P*O"] * 40, rules=PUSH + dead_rules))
    page = start(visit(server, viewport={"width": 1280, "height": 720}))

    def height():
        return page.locator("#last-turn").bounding_box()["height"]

    expect(page.locator("#verdicts > li")).to_have_count(40)
    assert (before := height()) > 150
    page.locator("#survey .divider").press("ArrowUp")
    assert height() > before
    page.locator("#diagnostics li").last.scroll_into_view_if_needed()
    page.locator("#file .fold").click()
    expect(page.locator("#diagnostics")).to_be_hidden()
    server.save(game_text(*["P*O"] * 40, rules=PUSH + dead_rules + "\n[ Flg ] -> [ ]"))
    expect(page.locator("#diagnostics .error").first).to_be_in_viewport()
