"""The player as one file, opened from disk."""

import pytest
from playwright.sync_api import expect
from support.page import expect_board, expect_cards, expect_screen, press, start
from support.web import Server, game_text

import puzzlewright as pw

pytestmark = pytest.mark.slow

ROOM = "...../P*.../...O."


def test_progress_survives_a_new_export(publish, visit):
    page = start(visit(publish(game_text("P*O", ROOM)), offline=True))
    expect(page.get_by_role("button", name="Hint")).to_have_count(0)
    press(page, "R")
    expect_board(page, ROOM)
    press(page, "R")
    publish(game_text("P*.O", "P*O", ROOM))
    page.reload()
    expect_board(page, "...../.P*../...O.")
    expect_cards(page, ["1", "21 move", "3begun"])


def test_a_game_is_known_by_two_of_its_name_its_address_and_its_levels(publish, visit):
    def move(name, *levels, title="Crates"):
        path = publish(game_text(*levels, prelude=f"title {title}"))
        return path.rename(path.with_name(name))

    page = start(visit(move("one.html", "P*O", ROOM)))
    press(page, "R")
    expect_board(page, ROOM)
    for name, levels, title, cards in [
        ("two.html", ["O*P", "P*.O"], "Crates", ["1", "2"]),
        ("three.html", ["P*O", ROOM], "Another", ["1", "2"]),
        ("one.html", ["P*O", ROOM], "Crates 2", ["11 move", "2"]),
        ("moved.html", ["P*..O", "P*O", "P.*O"], "Crates 2", ["1", "21 move", "3"]),
        ("moved.html", ["P*...O", "P*O."], "Crates 2", ["1", "21 move"]),
    ]:
        page.goto(move(name, *levels, title=title).as_uri())
        expect_cards(page, cards)


def test_a_tab_that_is_left_behind_does_not_take_the_position_back(publish, visit):
    old = start(visit(path := publish(game_text("P...*O"))))
    press(old, "R")
    old.wait_for_function("() => Object.values(localStorage).join().includes('steps')")
    new = old.context.new_page()
    new.goto(path.as_uri())
    press(start(new), "RR")
    new.keyboard.press("Escape")
    old.wait_for_function("() => Object.values(localStorage).join().includes('RRR')")
    old.keyboard.press("Escape")
    expect_board(start(old), "...P*O")


@pytest.mark.parametrize(("text", "reason"), [('{"version": 3}', "newer"), ('{"version": 2, "en', "damaged")])
def test_storage_that_cannot_be_read_is_reported_and_left_alone(publish, visit, text, reason):
    page = visit(publish(game_text("P*O", ROOM)))
    expect_screen(page, "title")
    key = page.evaluate("Object.keys(localStorage).find((key) => key.includes('progress'))")
    page.evaluate("([key, text]) => localStorage.setItem(key, text)", [key, text])
    page.reload()
    expect(page.locator("#fault")).to_contain_text(reason)
    press(start(page), "R")
    expect_board(page, ROOM)
    assert page.evaluate("(key) => localStorage.getItem(key)", key) == text


def test_help_needs_no_server(publish, visit):
    page = start(visit(publish(game_text(ROOM), solutions={1: ("RRURD", True)}), offline=True))
    press(page, "RRR")
    page.keyboard.press("k")
    expect(page.locator("#advice")).to_contain_text("You are stuck. Undo once")
    page.keyboard.press("v")
    expect(page.locator("#solution-step")).to_have_text("0 / 5")
    press(page, "D")
    expect_board(page, "...../...P./...*.")


def test_the_page_has_the_games_title_and_colours_and_its_text_stays_text(publish, visit):
    markup = '</title></script><!--<script>sourceCode = "x'
    prelude = f"title {markup}\nbackground_color #ffeecc\ntext_color #331100"
    text = game_text(f"message {markup}", "P*O", prelude=prelude) + "\nmessage sourceCode ="
    path = publish(text)
    assert pw.load(path).definition.source == text
    page = visit(path)
    expect(page.locator(".sheet h2")).to_have_text(markup)
    expect(page).to_have_title(markup)
    expect(page.locator("body")).to_have_css("background-color", "rgb(255, 238, 204)")


def test_play_opens_an_exported_page_without_the_workbench(publish, visit, tmp_path, cleanup):
    server = Server(publish(game_text("P*O")), tmp_path / "progress")
    cleanup.callback(server.stop)
    page = start(visit(server))
    expect(page.locator("#toggle-workbench")).to_have_attribute("aria-pressed", "false")


def test_a_sandboxed_frame_plays_without_storage(publish, visit, tmp_path):
    publish(game_text("P*O", ROOM), solutions={})
    outer = tmp_path / "outer.html"
    outer.write_text('<iframe src="game.html" sandbox="allow-scripts" width="640" height="480"></iframe>')
    page = visit(outer)
    frame = page.frames[1]
    expect(frame.locator("#fault")).to_contain_text("will not store")
    frame.get_by_role("button", name="Start game").click()
    expect_board(frame, "P*O")
    press(page, "R")
    expect_board(frame, ROOM)
    frame.get_by_role("button", name="Hint").click()
    frame.get_by_role("button", name="Show the move").click()
    expect(frame.locator("#advice")).to_have_text("Go right.")
    frame.get_by_role("button", name="Levels").click()
    expect(frame.locator(".level-card")).to_have_text(["11 move", "2"])
    frame.get_by_role("button", name="Close").click()
    expect(frame.locator("#levels")).to_be_hidden()


@pytest.mark.parametrize("is_framed", [False, True])
def test_the_worker_answers_from_disk_and_in_a_sandboxed_frame(publish, visit, tmp_path, is_framed):
    path = publish(game_text(ROOM), solutions={})
    outer = tmp_path / "outer.html"
    outer.write_text('<iframe src="game.html" sandbox="allow-scripts" width="640" height="480"></iframe>')
    page = visit(outer if is_framed else path, offline=True)
    frame = page.frames[-1]
    frame.get_by_role("button", name="Start game").click()
    expect_board(frame, ROOM)
    press(page, "RRR")
    frame.get_by_role("button", name="Am I stuck?").click()
    expect(frame.locator("#advice")).to_contain_text("You are stuck. Undo once")
    press(page, "Z")
    frame.get_by_role("button", name="Hint").click()
    frame.get_by_role("button", name="Show the move").click()
    expect(frame.locator("#advice")).to_contain_text("Go up.")


def test_hints_point_at_the_piece_of_a_key_move_once_and_then_give_moves(publish, visit):
    known = ("RDRRD", False, [{"index": 4, "start": 1, "cell": (3, 2)}])
    page = start(visit(publish(game_text("P*O./..../...*/...O"), solutions={1: known})))
    advice = page.locator("#advice")
    page.keyboard.press("h")
    expect(advice).to_contain_text("The marked piece is the key.")
    expect(page.locator("#mark rect")).to_have_attribute("x", "3")
    for move, name in [("R", "right"), ("D", "down"), ("R", "right")]:
        page.keyboard.press("h")
        expect(advice).to_have_text(f"Go {name}.")
        press(page, move)
