"""No key, click, edit or change of port loses a position or a win."""

from pathlib import Path

import pytest
from playwright.sync_api import expect
from support.page import expect_board, expect_cards, expect_screen, pick, press, start
from support.web import PUSH, game_text, wait_until

from puzzlewright.web.game_file import GameFile

pytestmark = pytest.mark.slow

FIRST, SECOND = "P.*.O/.....", "P*...O"
CHECKPOINT = PUSH + "\nlate [ Player Flag ] -> [ Player ] checkpoint"


def stored(server):
    return GameFile(server.path, server.progress_folder).store


def go_on(page):
    page.keyboard.press("Escape")
    expect(page.locator(".menu [aria-current=true]")).to_have_text("Continue")
    start(page)


def test_escape_closes_a_message_and_every_way_back_keeps_the_history(serve, visit):
    rules = PUSH + "\nlate [ Player Flag ] -> [ Player ] message A flag"
    page = start(visit(serve(game_text("P.F*..O", SECOND, rules=rules))))
    press(page, "RR")
    expect_screen(page, "message")
    page.keyboard.press("Escape")
    expect_board(page, "..P*..O")
    go_on(page)
    expect_board(page, "..P*..O")
    pick(page, 0)
    expect_board(page, "..P*..O")
    pick(page, 1)
    expect_board(page, SECOND)
    pick(page, 0)
    expect_board(page, "..P*..O")
    for row, rows in [(1, SECOND), (0, "..P*..O")]:
        page.locator("#verdicts > li").nth(row).get_by_role("button").first.click()
        expect_board(page, rows)
    press(page, "Z")
    expect_board(page, ".PF*..O")
    press(page, "RZ")
    expect_screen(page, "level")
    expect_board(page, ".PF*..O")


def test_a_replay_a_look_and_a_new_game_leave_continue_alone(serve, visit):
    page = start(visit(serve(game_text("message Hello", "P*O", SECOND, "message Third", "P*.O"))))
    press(page, "R")
    expect_board(page, SECOND)
    press(page, "R")
    pick(page, 2)
    expect(page.locator("#message")).to_have_text("Third")
    press(page, "X")
    expect_board(page, "P*.O")
    pick(page, 0)
    press(page, "X")
    expect_board(page, "P*O")
    press(page, "R")
    expect_board(page, ".P*..O")
    page.keyboard.press("Escape")
    page.get_by_role("button", name="New game").click()
    expect(page.locator("#message")).to_have_text("Hello")
    go_on(page)
    expect_board(page, ".P*..O")


def test_opening_the_start_keeps_the_checkpoint(serve, visit):
    rules = CHECKPOINT + "\nlate right [ Wall | Player ] -> checkpoint"
    page = start(visit(serve(game_text("#P.F..*O", rules=rules, prelude="run_rules_on_level_start"))))
    press(page, "RRR")
    page.keyboard.press("l")
    expect(page.locator(".level-card canvas")).to_have_count(2)
    assert (
        len(set(page.locator(".level-card canvas").evaluate_all("(all) => all.map((c) => c.toDataURL())")))
        == 2
    )
    page.locator(".level-card").first.click()
    expect_board(page, "#P.F..*O")
    press(page, "RS")
    pick(page, 1)
    expect_board(page, "#...P.*O")
    press(page, "S")
    expect_board(page, "#..P..*O")
    press(page, "RRR")
    expect_screen(page, "title")
    expect_cards(page, ["15 moves"])


def test_progress_outlasts_the_port_and_the_browser(serve, visit):
    text = game_text(FIRST, SECOND)
    server = serve(text)
    page = start(visit(server))
    press(page, "DURRR")
    expect_board(page, SECOND)
    press(page, "RR")
    wait_until(lambda: '"RR"' in stored(server).path.read_text())
    other = start(visit(serve(text)))
    expect_board(other, "..P*.O")
    pick(other, 0)
    expect_board(other, FIRST)
    press(other, "RRZRR")
    expect_board(other, "..P*.O")
    expect_cards(other, ["13 moves", "2begun"])


def with_progress(server, name):
    server.progress_folder.mkdir(exist_ok=True)
    stored(server).path.write_bytes(Path(__file__).with_name(name).read_bytes())
    return server


def test_format_2_opens_whole(serve, visit):
    server = serve(game_text(FIRST, "P.F..*O", SECOND, rules=CHECKPOINT))
    page = start(visit(with_progress(server, "progress-2.json")))
    expect_board(page, ".P*..O")
    expect_cards(page, ["13 moves", "2", "2past a checkpoint", "3begun"])
    pick(page, 2)
    expect_board(page, "...P.*O")
    press(page, "S")
    expect_board(page, "..P..*O")


def test_old_progress_finds_levels_that_were_edited_moved_and_added_to(serve, visit):
    server = serve(game_text("P*O", SECOND, "P.F..*O", "P.*.O/....#", rules=CHECKPOINT))
    page = start(visit(with_progress(server, "progress-2.json")))
    expect_board(page, ".P*..O")
    expect_cards(page, ["1", "2begun", "3", "3past a checkpoint", "43 moves"])
    page.goto(f"{server.url}home")
    expect(page.locator(".tally")).to_have_text("1 of 4 solved")


def test_format_1_opens_whole(serve, visit):
    server = with_progress(serve(game_text(FIRST, "P.F..*O", rules=CHECKPOINT)), "progress-1.json")
    page = start(visit(server))
    expect_board(page, "..P..*O")
    expect(page.locator("#move-count")).to_have_text("2 moves")
    expect_cards(page, ["13 moves", "2", "2past a checkpoint"])


def test_a_damaged_file_is_reported_on_the_title_and_the_browser_keeps_the_progress(serve, visit):
    server = serve(game_text("P*O", SECOND))
    server.progress_folder.mkdir(exist_ok=True)
    stored(server).path.write_text("{")
    page = visit(server)
    expect_screen(page, "title")
    expect(page.locator("#fault")).to_contain_text("is damaged")
    press(start(page), "R")
    expect_board(page, SECOND)
    page.reload()
    expect_cards(page, ["11 move", "2"])
    assert stored(server).path.read_text() == "{"


def test_wins_follow_their_levels_through_edits(serve, visit):
    server = serve(game_text(FIRST, SECOND))
    page = start(visit(server))
    press(page, "RRR")
    expect_board(page, SECOND)
    page.keyboard.press("l")
    for text, captions in [
        (game_text("P*..O", SECOND, FIRST), ["1", "2", "33 moves"]),
        (game_text("P.*.O/....#", SECOND), ["13 moves", "2"]),
        (game_text(FIRST, SECOND, rules=""), ["1won before an edit", "2"]),
        (game_text(FIRST, prelude="title Renamed"), ["13 moves"]),
    ]:
        server.save(text)
        expect(page.locator(".level-card")).to_have_text(captions)


def test_a_save_replays_only_the_line_that_stands(serve, visit):
    server = serve(game_text("P*...O"))
    page = start(visit(server))
    press(page, "RRRSRRZ")
    server.save(game_text("P*.O"))
    expect_board(page, ".P*O")
    expect(page.locator("#advice")).to_be_empty()
    server.save(game_text("P*O", "P*O."))
    expect(page.locator("#advice")).to_contain_text("Move 1 now wins")
    expect(page.locator("#move-count")).to_have_text("0 moves")


def test_a_save_runs_chains_to_their_new_length_in_the_same_level(serve, visit):
    slide = "[ stationary Crate ] -> [ right Crate ] again"
    parts = {"rules": slide, "prelude": "again_interval 0"}
    server = serve(game_text("P*..#O", **parts))
    page = start(visit(server))
    press(page, "XR")
    expect_board(page, ".P.*#O")
    server.save(game_text("O#*P/####", "P*...#O", **parts))
    expect_board(page, ".P..*#O")


def test_the_level_before_and_an_address_lead_to_the_checkpoint_and_not_the_start(publish, visit):
    path = publish(game_text("P*O", "PF.*.O", rules=CHECKPOINT))
    page = visit(path, "#level=2")
    expect_board(page, "PF.*.O")
    press(page, "RR")
    pick(page, 0)
    expect_board(page, "P*O")
    press(page, "R")
    expect_board(page, "..P*.O")
    page.keyboard.press("Escape")
    page.goto(f"{path.as_uri()}#level=2")
    expect_board(page, "..P*.O")


def test_a_position_with_too_many_turns_to_replay_keeps_the_moves_that_stand(serve, visit):
    page = visit(serve(game_text(FIRST)))
    expect_screen(page, "title")
    kept = page.evaluate("""async () => {
      const { Progress } = await import("/static/game/progress.js");
      const { MOST_STEPS, isCurrent } = await import("/static/game/position.js");
      const game = { revision: "r", levels: [{ layout: "l", puzzle: "p" }] };
      const { Store } = await import("/static/game/store.js");
      const progress = new Progress(null, game, new Store("long"));
      progress.keep({ level: 1, revision: "r", puzzle: "p", steps: "R" + "T".repeat(MOST_STEPS), line: "R" });
      const position = progress.fromStart(1);
      return [position.steps, position.line, isCurrent(game, position)];
    }""")
    assert kept == ["", "R", False]


def test_home_counts_a_win_after_going_back(serve, visit):
    page = visit(serve(game_text("P*O", SECOND)), "home")
    expect(page.locator(".tally")).to_have_text("2 levels")
    page.locator(".card").first.click()
    press(start(page), "R")
    expect_board(page, SECOND)
    page.go_back()
    expect(page.locator(".tally")).to_have_text("1 of 2 solved")


def test_a_worse_win_after_an_edit_leaves_the_best_and_a_deleted_level_takes_it_away(publish, visit):
    page = start(visit(publish(game_text("P.*O/....", SECOND))))
    press(page, "RR")
    expect_board(page, SECOND)
    publish(game_text("P.*O/...#", SECOND))
    page.reload()
    expect_board(page, SECOND)
    pick(page, 0)
    expect_board(page, "P.*O/...#")
    press(page, "DURR")
    expect_board(page, SECOND)
    expect_cards(page, ["12 moves", "2"])
    pick(page, 0)
    expect_board(page, "P.*O/...#")
    press(page, "R")
    publish(game_text(SECOND))
    page.reload()
    expect_board(page, SECOND)
    expect_cards(page, ["1"])


def test_a_second_run_keeps_the_checkpoint_of_the_first(publish, visit):
    page = start(visit(publish(game_text("PF.F.*O", rules=CHECKPOINT))))
    press(page, "RRR")
    pick(page, 0)
    expect_board(page, "PF.F.*O")
    press(page, "R")
    expect_cards(page, ["1", "1past a checkpoint", "1past a checkpoint"])
    pick(page, 1)
    expect_board(page, "...P.*O")


def test_continue_leads_to_a_level_that_was_skipped_and_a_new_game_starts_it_over(publish, visit):
    page = start(visit(publish(game_text("P*O", SECOND, "P*O."))))
    press(page, "R")
    expect_board(page, SECOND)
    press(page, "R")
    pick(page, 2)
    expect_board(page, "P*O.")
    press(page, "R")
    expect(page.locator(".menu [aria-current=true]")).to_have_text("Continue")
    expect_board(start(page), ".P*..O")
    page.keyboard.press("Escape")
    page.get_by_role("button", name="New game").click()
    expect_board(page, "P*O")
    press(page, "R")
    expect_board(page, SECOND)
