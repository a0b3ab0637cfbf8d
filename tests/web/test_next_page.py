"""What PuzzleScript Next adds to the page."""

import pytest
from playwright.sync_api import expect
from support.page import expect_board, expect_screen, press, start
from support.web import PUSH, game_text

pytestmark = pytest.mark.slow

PIXEL = """([across, down]) => {
  const canvas = document.getElementById("board");
  return [...canvas.getContext("2d").getImageData(across * canvas.width, down * canvas.height, 1, 1).data];
}"""


def next_text(*levels, prelude="", **parts):
    return game_text(*levels, prelude=f"// Next\n{prelude}", **parts)


def point(page, x, width):
    box = page.locator("#board").bounding_box()
    return box["x"] + (x + 0.5) * box["width"] / width, box["y"] + box["height"] / 2


def test_a_sprite_spills_and_blends_in_the_order_of_its_group(publish, visit):
    text = next_text("P.#O", prelude="sprite_size 2x1").replace(
        "Player\n#ff0000", "Player\n#ff000080\n000000"
    )
    page = start(visit(publish(text.replace("Target, Flag\n", "Target, Flag\n--\n"))))
    assert page.evaluate(PIXEL, [0.4, 0.5])[:3] == pytest.approx([128, 0, 64], abs=1)
    assert page.evaluate(PIXEL, [0.6, 0.5])[:3] == [128, 128, 128]


def test_sections_names_and_jumps(publish, visit):
    screens = [
        "section Easy",
        "level First",
        "P*O",
        "goto Hard",
        "section Skipped",
        "P*.O",
        "section Hard",
        "P*..O",
    ]
    page = visit(publish(next_text(*screens, prelude="skip_title_screen")))
    expect(page.locator("#level-name")).to_have_text("Level 1 of 3: First")
    expect_board(page, "P*O")
    press(page, "R")
    expect_board(page, "P*..O")
    page.keyboard.press("l")
    expect(page.locator("#level-cards h4")).to_have_text(["Easy", "Skipped", "Hard"])
    expect(page.locator(".level-card em")).to_have_text(["First"])


def test_the_last_section_waits_for_the_others(publish, visit):
    screens = ["section A", "P*O", "section B", "P*O.", "section __WIN__", "message The end"]
    page = visit(publish(next_text(*screens)), "#level=2")
    expect_board(page, "P*O.")
    press(page, "R")
    page.locator(".level-card").first.click()
    expect_board(page, "P*O")
    press(page, "R")
    expect(page.locator("#message")).to_have_text("The end")


def test_a_smooth_camera_moves_when_the_player_leaves_its_box(publish, visit):
    page = start(visit(publish(next_text("FFP....O*#", prelude="smoothscreen 5x1 3x1 0.5"))))
    for rows in ["FF.P.", "F..P.", "...P."]:
        press(page, "R")
        expect_board(page, rows)


def test_goto_quit_the_status_line_and_twiddles(publish, visit):
    rules = f"""{PUSH}
[ left Player ] -> status Going left
[ up Player ] -> noundo on
[ action Player ] -> goto Far
[ down Player ] -> quit"""
    screens = ["section Near", ".P*.O", "section Far", "P*..O"]
    text = next_text(*screens, rules=rules, prelude="status_line\nruntime_metadata_twiddling")
    page = start(visit(publish(text)))
    press(page, "L")
    expect(page.locator("#status-line")).to_have_text("Going left")
    press(page, "U")
    expect(page.get_by_role("button", name="Undo")).to_be_hidden()
    press(page, "X")
    expect_board(page, "P*..O")
    press(page, "RD")
    expect_screen(page, "title")
    page.locator(".level-card").last.click()
    expect_board(page, ".P*.O")


def test_a_saved_checkpoint_keeps_its_twiddles(publish, visit):
    rules = "late [ Player Flag ] -> noundo on\nlate [ Player Flag ] -> [ Player ] checkpoint"
    text = next_text("PF.*O", rules=rules, prelude="runtime_metadata_twiddling")
    page = start(visit(publish(text)))
    press(page, "RR")
    page.keyboard.press("Escape")
    publish(text.replace("RULES", "RULES\n[ up Player ] -> noundo wipe"))
    page.reload()
    expect_board(start(page), ".P.*O")
    expect(page.get_by_role("button", name="Undo")).to_be_hidden()


def test_clicks_are_moves_with_hints(publish, visit):
    rules = "[ lclick Background no Player ] -> [ Background Crate ]\n[ rclick Crate ] -> [ ]"
    page = start(visit(publish(next_text("P..O", "P*.O", rules=rules, prelude="mouse_clicks"), solutions={})))
    page.mouse.click(*point(page, 1, 4))
    page.mouse.click(*point(page, 2, 4))
    page.mouse.click(*point(page, 1, 4), button="right")
    expect_board(page, "P.*O")
    page.reload()
    expect_board(page, "P.*O")
    page.keyboard.press("h")
    expect(page.locator("#advice")).to_have_text("Click the marked cell.")
    expect(page.locator("#mark rect")).to_have_attribute("x", "3")


def test_a_drag_enters_every_cell_on_its_way(publish, visit):
    prelude = "mouse_left Flag\nmouse_drag Flag\nmouse_up Wall"
    page = start(visit(publish(next_text("P.....*O", prelude=prelude))))
    page.mouse.move(*point(page, 1, 8))
    page.mouse.down()
    expect_board(page, "PF....*O")
    page.mouse.move(*point(page, 4, 8))
    page.mouse.up()
    expect_board(page, "PFFF#.*O")


def test_a_text_sprite_is_drawn_in_its_cell(publish, visit):
    text = next_text("P#*O").replace("Wall\n#808080", "Wall\n#808080\ntext:H")
    page = start(visit(publish(text)))
    assert [128, 128, 128, 255] in [page.evaluate(PIXEL, [x / 200, 0.4]) for x in range(60, 90)]
