"""The painter, in a real browser."""

import pytest
from playwright.sync_api import expect
from support.page import expect_board, press, start
from support.painter import centre, expect_file, keys, paint
from support.web import PUSH, game_text, wait_until

pytestmark = pytest.mark.slow


def test_a_stroke_changes_the_verdict_and_a_save_the_file(serve, visit):
    server = serve(game_text("P*..O/....."))
    page = paint(start(visit(server)))
    verdict = page.locator("#judgement .verdict")
    page.get_by_role("button", name="wall", exact=True).click()
    page.mouse.move(*centre(page, 2, 0))
    page.mouse.down()
    page.mouse.move(*centre(page, 4, 1))
    page.mouse.up()
    expect(verdict).to_have_text("unsolvable")
    keys(page, "z")
    expect(verdict).to_have_text("3 moves")
    expect(page.locator("#save")).to_be_disabled()

    page.mouse.click(*centre(page, 4, 0), button="right")
    page.get_by_role("button", name="target", exact=True).click()
    page.mouse.click(*centre(page, 3, 0))
    page.locator("#shrink-bottom").click()
    expect(verdict).to_have_text("2 moves")
    page.locator("#save").click()
    expect_file(server, "P*.O.")
    expect(page.locator("#verdicts .verdict")).to_have_text(["2 moves"])
    expect(page.locator("#save")).to_be_disabled()


def test_it_works_by_keyboard_and_a_draft_can_be_played_and_recorded(serve, visit):
    server = serve(game_text("P*O.#/....."))
    page = paint(start(visit(server)))
    keys(page, "ArrowRight", "ArrowRight", "i", "Space", "Delete", "ArrowRight", "Space")
    keys(page, "ArrowRight", "i", "Space", "ArrowDown", "Shift+ArrowLeft", "Shift+ArrowLeft")
    expect_board(page, "P*.O#/..###")
    keys(page, "p")
    expect(page.locator("#palette")).to_be_hidden()
    press(page, "RR")
    page.locator("#record").click()
    expect(page.locator("#saving")).to_contain_text("save it first")
    keys(page, "p")
    expect_board(page, "P*.O#/..###")
    keys(page, "Control+s")
    expect_file(server, "P*.O#/..###")
    keys(page, "Escape")
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.locator("#copy-moves").click()
    expect(page.locator("#saving")).to_contain_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == "RR"
    page.locator("#record").click()
    expect(page.locator("#saving")).to_contain_text("Recorded RR")
    assert "level 1: RR" in server.path.with_suffix(".solutions").read_text()


def test_a_draft_outlasts_a_reload_a_restart_and_an_edit_and_never_replaces_one(serve, visit):
    server = serve(game_text("P*..O"))
    page = paint(start(visit(server)))
    page.mouse.click(*centre(page, 1, 0), button="right")
    expect_board(page, "P...O")
    page.reload()
    expect(page.locator("#verdicts .unsaved")).to_be_visible()
    expect_board(paint(page), "P...O")

    server.save(game_text("O*P/F##", "P*..O"))
    expect(page.locator("#sheet-name")).to_have_text("Level 2")
    expect(page.locator("#sheet-note")).to_be_empty()
    server.stop()
    expect(page.locator("#offline")).to_be_visible()
    server.save(game_text("O*P/F##", "P*..O#"))
    server.start()
    expect(page.locator("#sheet-note")).to_contain_text("has changed in the file")
    page.locator("#save").click()
    expect_file(server, "O*P/F##", "P*..O#", "P...O")
    expect(page.locator("#sheet-name")).to_have_text("Level 3")
    expect(page.locator("#verdicts .unsaved")).to_have_count(0)


def test_levels_are_copied_moved_added_and_deleted(serve, visit):
    room = "#####/#P*O#/#####"
    server = serve(game_text(room, "P*.O"))
    page = paint(start(visit(server)))
    for button, level, levels in [
        ("move-later", 2, ["P*.O", room]),
        ("copy-level", 3, ["P*.O", room, room]),
        ("add-level", 4, ["P*.O", room, room, "#####/#...#/#####"]),
        ("delete-level", 3, ["P*.O", room, room]),
    ]:
        page.locator(f"#{button}").click()
        expect_file(server, *levels)
        expect(page.locator("#sheet-name")).to_have_text(f"Level {level}")
    page.locator("#undo-edit").click()
    expect(page.locator("#verdicts > li")).to_have_count(4)


def test_what_one_glyph_places_is_erased_whole_and_an_invisible_part_is_named(serve, visit):
    text = game_text("P*O#/..@.").replace("# = Wall", "# = Wall and Flag\n@ = Crate and Target")
    server = serve(text := text.replace("F = Flag\n", "").replace("#ffff00", "transparent"))
    page = paint(start(visit(server)))
    expect(page.locator("#grid text")).to_have_text(["flag"])
    page.mouse.click(*centre(page, 3, 0), button="right")
    page.mouse.click(*centre(page, 2, 1), button="right")
    keys(page, "Control+s")
    wait_until(lambda: server.path.read_text() != text)
    assert server.path.read_text() == text.replace("P*O#\n..@.", "P*O.\n..O.")


def test_offers_are_previewed_and_adopted(serve, visit):
    page = paint(start(visit(serve(game_text("######/#P*O.#/#....#/#....#/######")))))
    verdict = page.locator("#judgement .verdict")
    page.locator("#overlay").check()
    expect(page.locator("#weak-cells .dead").first).to_be_attached()
    expect(page.locator("#weak-cells .spare")).to_have_count(9)
    page.locator("#tool-lock").click()
    page.mouse.click(*centre(page, 1, 2))
    page.locator("#tighten").click()
    expect_board(page, "######/#P*O##/#.####/######/######")
    page.locator("#dismiss").click()

    page.locator("#suggest").click()
    expect(page.locator(".offer").first).to_be_visible()
    page.locator("#suggest").click()
    length = page.locator(".offer > span").first.evaluate("(span) => span.firstChild.data")
    page.locator(".offer").first.click()
    page.locator("#adopt").click()
    expect(verdict).to_have_text(length)
    expect(page.locator("#save")).to_be_enabled()
    keys(page, "z")
    expect(verdict).to_have_text("1 move")

    page.locator(".offer").first.focus()
    keys(page, "Enter", "Enter")
    expect(page.locator("#save")).to_be_enabled()
    expect(page.locator("#stage")).to_be_focused()


def test_a_bypass_is_shown_with_moves_to_watch(serve, visit):
    server = serve(game_text("F.P*...O", rules=PUSH + " (label: push)\nlate [ Player Flag ] -> win"))
    server.path.with_suffix(".solutions").write_text("format 2\nlevel 1: RRRR\nneeds push\n")
    page = visit(server)
    expect(page.locator("#verdicts .mark")).to_have_text("bypassed")
    page.get_by_role("button", name="without push: LL").click()
    expect(page.locator("#solution")).to_be_visible()
