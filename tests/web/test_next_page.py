"""What PuzzleScript Next adds to the page."""

import pytest
from playwright.sync_api import expect
from support.page import expect_board, expect_cards, expect_screen, point, press, start
from support.web import PUSH, game_text

pytestmark = pytest.mark.slow

PIXEL = """([across, down]) => {
  const canvas = document.getElementById("board");
  return [...canvas.getContext("2d").getImageData(across * canvas.width, down * canvas.height, 1, 1).data];
}"""


def next_text(*levels, prelude="", **parts):
    return game_text(*levels, prelude=f"// Next\n{prelude}", **parts)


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


def test_a_drag_takes_only_cells_that_the_pointer_crossed(publish, visit):
    page = start(visit(publish(next_text("......../......../P.....*O", prelude="mouse_drag Flag"))))
    page.mouse.move(*point(page, 0, 8, 0, 3))
    page.mouse.down()
    for x, y in [(4, 1), (4, -0.6), (7, -0.6), (7, 0)]:
        page.mouse.move(*point(page, x, 8, y, 3))
    expect_board(page, ".FF....F/..FFF.../P.....*O")


def test_a_link_is_followed_and_a_win_comes_back_even_after_a_reload(publish, visit):
    rules = f"{PUSH}\n[ action Player ] -> link"
    page = start(visit(publish(next_text("link Flag Cave", "PF.*.O", "level Cave", "P*.O", rules=rules))))
    press(page, "RX")
    expect_board(page, "P*.O")
    press(page, "R")
    page.reload()
    expect_board(page, ".P*O")
    press(page, "R")
    expect_board(page, ".P.*.O")
    press(page, "R")
    page.reload()
    expect_board(page, ".FP*.O")


def test_undo_may_lead_back_into_the_level_before(publish, visit):
    page = start(visit(publish(next_text("P*.O", "P*..O", prelude="allow_undo_level"))))
    press(page, "RR")
    expect_board(page, "P*..O")
    press(page, "Z")
    expect_board(page, ".P*O")
    press(page, "Z")
    expect_board(page, "P*.O")


def test_locked_sections_and_the_pause_menu(publish, visit):
    screens = ["section A", "P*O", "section B", "P*.O", "section C", "P*..O"]
    page = start(visit(publish(next_text(*screens, prelude="level_select\nlevel_select_lock\nenable_pause"))))
    expect_cards(page, ["1", "2locked", "3locked"])
    press(page, "R")
    expect_board(page, "P*.O")
    press(page, "R")
    page.keyboard.press("Escape")
    expect(page.locator(".menu button")).to_have_text(
        ["Resume", "Restart level", "Level select", "Title screen"]
    )
    press(page, "DX")
    expect_board(page, "P*.O")
    page.keyboard.press("Escape")
    press(page, "DDX")
    expect(page.locator(".level-card")).to_have_text(["11 move", "2", "3locked"])
    page.locator(".level-card").last.click(force=True)
    page.locator(".level-card").nth(1).click()
    expect_board(page, "P*.O")


def test_a_tween_starts_from_the_old_cell_and_an_effect_draws_what_was_destroyed(publish, visit):
    parts = {"rules": "late [ Player Flag ] -> [ Player ]", "sounds": "Flag destroy afx:slide=1,1"}
    prelude = "tween_length 6000\ntween_snap 2\nanimate_interval 6000"
    page = start(visit(publish(next_text("..../PF*O", prelude=prelude, **parts))))
    press(page, "R")
    page.wait_for_function(f"() => ({PIXEL})([0.3, 0.75])[0] === 255 && ({PIXEL})([0.05, 0.75])[0] === 0")
    assert page.evaluate(PIXEL, [0.45, 0.75])[:3] == [0, 0, 128]
    assert page.evaluate(PIXEL, [0.4, 0.25])[:3] == [255, 255, 0]


def test_a_tween_comes_to_rest(publish, visit):
    page = start(visit(publish(next_text("P*..O", prelude="tween_length 0.05"))))
    press(page, "RR")
    expect_board(page, "..P*O")


def test_a_rule_changes_the_palette_until_it_is_undone(publish, visit):
    rules = "[ right Player ] -> color_palette gameboycolour"
    text = next_text("P.#O", rules=rules, prelude="runtime_metadata_twiddling").replace("#808080", "blue")
    page = start(visit(publish(text)))
    before = page.evaluate(PIXEL, [0.6, 0.5])
    press(page, "R")
    assert page.evaluate(PIXEL, [0.6, 0.5]) != before
    press(page, "Z")
    assert page.evaluate(PIXEL, [0.6, 0.5]) == before


def test_a_font_that_cannot_be_read_leaves_the_game_playable(publish, visit):
    page = start(visit(publish(next_text("P*.O", prelude="custom_font data:font/ttf;base64,AAAA"))))
    press(page, "R")
    expect_board(page, ".P*O")
