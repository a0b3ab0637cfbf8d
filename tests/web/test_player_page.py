"""The game page, in a real browser."""

import re

import pytest
from playwright.sync_api import expect
from support.page import expect_board, expect_screen, point, press, start
from support.web import PUSH, Server, game_text, open_room

from puzzlewright import load, solve

pytestmark = pytest.mark.slow

ROOM = "...../P*.../...O."
SLIDE = """right [ Flag Crate | no Wall ] -> [ > Flag > Crate | ] again
[ > Player | Crate ] -> [ Player | Flag Crate ] again"""

# On a busy machine, a key can stay down for long enough to repeat.
RELEASE_AT_ONCE = """addEventListener("keydown", ({ code }) => {
  setTimeout(() => dispatchEvent(new KeyboardEvent("keyup", { code })));
});"""

SMALL_TARGETS = """() => [...document.querySelectorAll(":is(.bar, main) :is(button, a)")]
  .filter((node) => node.offsetParent && Math.min(node.offsetWidth, node.offsetHeight) < 44)
  .map((node) => node.outerHTML)"""


def test_a_level_of_each_bundled_game_is_won_by_keyboard_and_remembered(serve, visit):
    server = serve()
    page = visit(server)
    page.add_init_script(RELEASE_AT_ONCE)
    for tabs, name in enumerate(["add-man", "swap-box"], 1):
        page.goto(server.url)
        expect(page.locator(".card")).to_have_count(3)
        for _ in range(tabs):
            page.keyboard.press("Tab")
        page.keyboard.press("Enter")
        start(page)
        expect(page.locator("#workbench")).to_be_hidden()
        game = load(name)
        play, moves = game.play(1), solve(game, 1, threads=1).moves
        for move in moves:
            press(page, move)
            for message in (message for turn in play.press(move) for message in turn.messages):
                expect(page.locator("#message")).to_have_text(message)
                press(page, "X")
                expect(page.locator("#stage")).not_to_have_attribute("data-leaving", "")
        expect(page.locator("#level-name")).not_to_contain_text("Level 1 ")
        page.reload()
        expect(page.locator("#open-levels")).to_be_enabled()
        page.keyboard.press("l")
        expect(page.locator(".level-card").first).to_contain_text(f"{len(moves)} moves")
    page.goto(server.url)
    expect(page.get_by_text(re.compile(r"^1 of \d+ solved"))).to_have_count(2)


def test_the_way_through_a_game(serve, visit):
    rules = PUSH + "\nlate [ Player Flag ] -> [ Player ] message A flag"
    page = visit(serve(game_text("message Hello", "PF*O", "P*O", "message Bye", rules=rules)))
    expect(page.locator(".sheet h2")).to_have_text("Crates")
    press(page, "X")
    expect(page.locator("#message")).to_have_text("Hello")
    press(page, "X")
    expect_board(page, "PF*O")
    press(page, "R")
    expect(page.locator("#message")).to_have_text("A flag")
    press(page, "X")
    expect_board(page, ".P*O")
    press(page, "R")
    expect_board(page, "P*O")
    page.keyboard.press("Escape")
    expect(page.locator(".menu [aria-current=true]")).to_have_text("Continue")
    press(page, "X")
    expect_board(page, "P*O")
    press(page, "R")
    expect(page.locator("#message")).to_have_text("Bye")
    press(page, "X")
    expect(page.locator(".menu button")).to_have_text(["Start game"])


def test_quick_typing_loses_no_move_even_during_again(serve, visit):
    page = start(visit(serve(game_text("P*....#/......O", rules=SLIDE, prelude="again_interval 60"))))
    page.evaluate("""() => {
      for (const key of [..."dsdddd", ..."ad".repeat(20), ..."zzw"]) {
        for (const type of ["keydown", "keyup"]) {
          document.body.dispatchEvent(new KeyboardEvent(type, { key, bubbles: true }));
        }
      }
    }""")
    expect_board(page, "....P*#/......O")
    expect(page.locator("#move-count")).to_have_text("45 moves")


def test_again_is_animated(serve, visit):
    page = start(visit(serve(game_text("P*...#O", rules=SLIDE, prelude="again_interval 0.01"))))
    press(page, "R")
    expect_board(page, "P...*#O")


def test_real_time_ticks(serve, visit):
    drift = "right [ stationary Crate ] -> [ > Crate ]"
    page = start(visit(serve(game_text("P*..#O", rules=drift, prelude="realtime_interval 0.02"))))
    expect_board(page, "P..*#O")
    expect(page.locator("#move-count")).to_have_text("0 moves")


def test_a_chain_waits_for_its_interval_and_an_endless_one_can_be_undone(serve, visit):
    # Once the flag is up, a crate behind the wall comes and goes for ever.
    rules = """[ > Player | Crate ] -> [ Player | Flag ]
right [ Flag | Wall | no Crate ] -> [ Flag | Wall | action Crate ] again
right [ Flag | Wall | stationary Crate ] -> [ Flag | Wall | ] again"""
    page = start(visit(serve(game_text("P*#.O", rules=rules, prelude="again_interval 600"))))
    press(page, "R")
    expect_board(page, "PF#*O")
    page.keyboard.press("k")
    expect(page.locator("#advice")).to_contain_text("You are stuck.")
    press(page, "RZ")
    expect_board(page, "P*#.O")


def test_at_most_one_turn_runs_in_a_frame(serve, visit):
    drift = "right [ stationary Crate | no Wall ] -> [ > Crate | ] again"
    level = "P*" + "." * 30 + "#O"
    page = start(visit(serve(game_text(level, rules=drift, prelude="again_interval 0"))))
    frames = page.evaluate("""async () => {
      const canvas = document.getElementById("board");
      const redAtEnd = () => canvas.getContext("2d").getImageData(31.5 * canvas.height, 0, 1, 1).data[0];
      for (const key of "xa") canvas.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
      let frames = 0;
      for (; !redAtEnd(); frames++) await new Promise(requestAnimationFrame);
      return frames;
    }""")
    assert frames >= 29


@pytest.mark.parametrize("key", "ZS")
def test_going_back_does_not_wait_behind_other_keys(serve, visit, key):
    page = start(visit(serve(game_text("P*" + "." * 100 + "#O", rules=SLIDE, prelude="again_interval 600"))))
    press(page, "RRR" + key)
    expect_board(page, "P*" + "." * 100 + "#O")


def test_ctrl_z_and_a_gamepad(serve, visit):
    page = start(visit(serve(game_text(ROOM))))
    press(page, "RU")
    page.keyboard.press("Control+z")
    expect_board(page, "...../.P*../...O.")
    push = """(button) => {
      const pad = { axes: [], buttons: Array.from({ length: 16 }, (_, n) => ({ pressed: n === button })) };
      navigator.getGamepads = () => [null, pad];
      dispatchEvent(new Event("gamepadconnected"));
    }"""
    for button, rows in [(13, "...../..*../.P.O."), (1, "...../.P*../...O."), (3, ROOM)]:
        page.evaluate(push, button)
        expect_board(page, rows)
    page.evaluate(push, 9)
    expect_screen(page, "title")
    page.evaluate(push, 0)
    expect_board(page, ROOM)


def test_the_camera_stays_without_a_player_and_undo_restores_it(serve, visit):
    text = game_text("P..F*O", prelude="flickscreen 2x1", rules="late [ Player Flag ] -> [ ]")
    page = start(visit(serve(text)))
    for moves, rows in [("RR", "PF"), ("R", ".."), ("ZZ", ".P")]:
        press(page, moves)
        expect_board(page, rows)


def test_the_address_can_name_a_level(serve, visit):
    page = visit(serve(game_text("P*O", "P*..O")), "#level=2")
    expect_board(page, "P*..O")
    press(page, "R")
    page.reload()
    expect_board(page, ".P*.O")


def test_a_held_key_repeats_and_flags_are_obeyed(serve, visit):
    rules = "[ action Player ] -> [ Crate ]"
    prelude = "noaction\nnoundo\nnorestart\nkey_repeat_interval 0.02\nzoomscreen 3x1"
    page = start(visit(serve(game_text("P......F.#O", rules=rules, prelude=prelude))))
    expect_board(page, "P..")
    page.keyboard.down("d")
    expect_board(page, "FP#")
    page.keyboard.up("d")
    press(page, "XZS")
    page.keyboard.down("a")
    expect_board(page, "P..")
    expect(page.locator("#move-count")).to_have_text("16 moves")
    expect(page.get_by_role("button", name="Undo")).to_be_hidden()


def test_throttle_ignores_the_same_direction_within_the_interval(serve, visit):
    page = start(visit(serve(game_text("P...O/.....", prelude="throttle_movement\nkey_repeat_interval 600"))))
    press(page, "RRRD")
    expect_board(page, "....O/.P...")


def test_hint_stuck_and_solution(serve, visit):
    page = start(visit(serve(game_text(ROOM))))
    advice = page.locator("#advice")
    press(page, "RR")
    page.keyboard.press("h")
    expect(advice).to_contain_text("marked piece")
    expect(page.locator("#mark rect")).to_have_attribute("x", "3")
    page.get_by_role("button", name="Show the move").click()
    expect(advice).to_have_text("Go up.")
    press(page, "RL")
    expect(advice).to_be_empty()
    page.keyboard.press("k")
    expect(advice).to_contain_text("You are stuck. Undo 2 times")

    page.keyboard.press("v")
    expect(page.locator("#solution-step")).to_have_text("0 / 5")
    press(page, "RRRL")
    expect_board(page, "...../..P*./...O.")
    page.locator("#solution-scrub").fill("4")
    expect_board(page, "...P./...*./...O.")
    page.keyboard.press("Space")
    expect_board(page, "...../...P./...*.")
    page.keyboard.press("Escape")
    expect_board(page, "...../..P.*/...O.")

    press(page, "LL")
    page.keyboard.press("k")
    expect(advice).to_contain_text("Undo 4 times")
    press(page, "Z")
    expect(advice).to_contain_text("Undo 3 times")
    page.get_by_role("button", name="Undo them all").press("Enter")
    expect(advice).to_contain_text("Not stuck.")
    expect_board(page, "...../..P*./...O.")


def test_a_hint_to_wait_comes_with_a_tick(serve, visit):
    rules = "[ moving Player ] -> cancel\n[ stationary Crate ] -> [ right Crate ]"
    page = start(visit(serve(game_text("P*..O", rules=rules, prelude="realtime_interval 600"))))
    page.keyboard.press("h")
    page.get_by_role("button", name="Show the move").click()
    page.get_by_role("button", name="Tick").press("Enter")
    expect_board(page, "P.*.O")
    expect(page.locator("#advice")).to_contain_text("Wait for one tick.")


def test_a_search_is_cancelled_by_escape_or_by_playing_on(serve, visit):
    page = start(visit(serve(game_text(open_room()))))
    page.keyboard.press("b")
    for key in ["Escape", "ArrowRight"]:
        page.keyboard.press("h")
        expect(page.locator("#advice")).to_contain_text("positions so far")
        page.keyboard.press(key)
        expect(page.locator("#advice")).to_be_empty()
    expect(page.locator("#move-count")).to_have_text("1 move")


def test_the_picker_works_by_keyboard(serve, visit):
    page = start(visit(serve(game_text("P*O", "P*.O", "P*..O"))))
    page.keyboard.press("l")
    expect(page.locator(".level-card canvas")).to_have_count(3)
    press(page, "RR")
    page.keyboard.press("Enter")
    expect_board(page, "P*..O")
    press(page, "R")
    expect_board(page, ".P*.O")


def test_a_lost_connection_shows_and_recovers_with_the_position(serve, visit):
    server = serve(game_text(ROOM))
    page = start(visit(server))
    press(page, "RU")
    expect_board(page, ".P.../..*../...O.")
    page.wait_for_function("() => performance.getEntries().some(({ name }) => name.endsWith('solver.wasm'))")
    server.stop()
    expect(page.locator("#offline")).to_be_visible()
    page.evaluate("""() => {
      const construct = (...call) => ((window.tried = true), Reflect.construct(...call));
      window.WebSocket = new Proxy(WebSocket, { construct });
    }""")
    page.wait_for_timeout(1200)
    assert not page.evaluate("window.tried")
    press(page, "R")
    expect_board(page, "..P../..*../...O.")
    page.keyboard.press("k")
    expect(page.locator("#advice")).to_contain_text("Not stuck.")
    server.start()
    expect(page.locator("#offline")).to_be_hidden()
    page.reload()
    expect_board(page, "..P../..*../...O.")
    press(page, "ZZ")
    expect_board(page, "...../.P*../...O.")


def test_a_phone_plays_by_swipe_and_buttons(serve, visit, browser):
    if browser.browser_type.name != "chromium":
        pytest.skip("touches are sent through Chromium's own protocol")
    phone = {"viewport": {"width": 360, "height": 700}, "has_touch": True, "is_mobile": True}
    page = visit(serve(game_text(ROOM)), **phone)
    page.get_by_role("button", name="Start game").tap()
    expect_board(page, ROOM)
    page.get_by_role("button", name="Right").tap()
    finger = page.context.new_cdp_session(page)
    for kind, points in [
        ("touchStart", [{"x": 180, "y": 300}]),
        ("touchMove", [{"x": 184, "y": 220}]),
        ("touchEnd", []),
    ]:
        finger.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    expect_board(page, ".P.../..*../...O.")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    for label in ["Levels", "Workbench", "Action"]:
        expect(page.locator(":is(.bar, #pad) button", has_text=label)).to_have_text(
            label, use_inner_text=True
        )
    page.get_by_role("button", name="Workbench").tap()
    assert page.evaluate(SMALL_TARGETS) == []
    page.get_by_role("button", name="Title").tap()
    expect_screen(page, "title")
    assert page.evaluate(SMALL_TARGETS) == []
    for width in [360, 621, 700, 760, 761]:
        page.set_viewport_size({"width": width, "height": 700})
        assert "olution" in page.get_by_role("button", name="Show solution").inner_text()


def test_a_games_text_stays_text(serve, visit):
    markup = "<img src=x onerror=alert`1`>"
    prelude = f"title {markup}\nauthor <b>me</b>\nhomepage javascript:alert`1`"
    page = visit(serve(game_text(f"message {markup}", "P*O", prelude=prelude)))
    expect(page.locator(".sheet h2")).to_have_text(markup)
    expect(page.locator(".byline p")).to_have_text(["<b>me</b>", "javascript:alert`1`"])
    expect(page.locator("#stage :is(img, b, a), #title *")).to_have_count(0)
    press(page, "X")
    expect(page.locator("#message")).to_have_text(markup)


def test_sounds_play_unless_muted(serve, visit):
    page = visit(serve(game_text("P*...O", sounds="Crate move 36772507")))
    page.evaluate("() => { window.heard = 0; AudioBufferSourceNode.prototype.start = () => window.heard++; }")
    press(start(page), "R")
    expect_board(page, ".P*..O")
    page.keyboard.press("m")
    press(page, "R")
    expect_board(page, "..P*.O")
    assert page.evaluate("window.heard") == 1


def test_a_game_with_no_way_to_win_says_so(publish, visit):
    page = start(visit(publish(game_text("P*O", win=""), solutions={})))
    page.keyboard.press("h")
    expect(page.locator("#advice")).to_contain_text("no way to win")


def test_a_stuck_player_paints_a_position_on_a_saved_page_and_follows_hints(
    publish, visit, tmp_path, cleanup
):
    # If the rules of the level's start ran again, they would wall the crate in.
    parts = {
        "rules": f"{PUSH}\n[ stationary Player Flag ] -> [ Wall ]",
        "prelude": "run_rules_on_level_start",
    }
    path = publish(game_text("F.....#/P*....O", **parts))
    saved = path.read_bytes()
    server = Server(path, tmp_path / "progress")
    cleanup.callback(server.stop)
    page = start(visit(server))

    def paint(*cells):
        page.get_by_role("button", name="My position").click()
        for x, y in cells:
            page.mouse.click(*point(page, x, 7, y, 2))
        page.get_by_role("button", name="Hint from here").click()

    paint((1, 1), (4, 0))
    expect(page.locator("#advice")).to_contain_text("You are stuck. No moves win from here.")
    paint((4, 0), (4, 1), (0, 1), (0, 0))
    expect_board(page, "P.....#/....*.O")
    expect(page.locator("#level-name")).to_contain_text("your position")
    expect(page.locator("#mark rect")).to_have_attribute("x", "4")
    for _ in range(6):
        page.keyboard.press("h")
        expect(page.locator("#advice")).to_contain_text(re.compile("Go |marked"))
        if "marked" in page.locator("#advice").inner_text():
            page.keyboard.press("h")
            expect(page.locator("#advice")).to_contain_text("Go ")
        press(page, page.locator("#advice").inner_text().split()[1][0].upper())
    expect(page.locator("#outcome")).to_have_text("Solved!")
    assert path.read_bytes() == saved
