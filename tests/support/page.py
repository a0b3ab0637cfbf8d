"""Using the game page as a player does, and reading its canvas back.

The page's tests need `chromium` on PATH, and skip without it unless `PUZZLEWRIGHT_REQUIRE_BROWSER=1`.
`PUZZLEWRIGHT_BROWSER=firefox-esr` runs them in an ordinary Firefox; version 153 needs Playwright 1.58, as
1.66 sends it a command that it lacks.
"""

from playwright.sync_api import expect
from support.web import wait_until

KEYS = {"U": "ArrowUp", "D": "ArrowDown", "L": "ArrowLeft", "R": "ArrowRight", "X": "x", "Z": "z", "S": "r"}

# The colours of `game_text`, each as the character that places it.
READ_BOARD = """(rows) => {
  const glyphs = {
    "0,0,128": ".", "0,255,0": "O", "255,255,0": "F", "128,128,128": "#", "255,0,0": "P", "255,128,0": "*",
  };
  const canvas = document.getElementById("board");
  const size = canvas.height / rows;
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  const glyph = (x, y) => glyphs[data.subarray(4 * size * (y * canvas.width + x)).slice(0, 3).join()] ?? " ";
  const row = (y) => Array.from({ length: canvas.width / size }, (_, x) => glyph(x, y)).join("");
  return Array.from({ length: rows }, (_, y) => row(y)).join("/");
}"""


def press(page, moves):
    for move in moves:
        page.keyboard.press(KEYS[move])


def expect_screen(page, kind):
    expect(page.locator(f"#stage[data-screen={kind}]:not([data-leaving])")).to_be_visible()


def expect_board(page, rows):
    """Waits for the canvas to show these rows, which are separated by `/`."""
    seen = []
    try:
        wait_until(lambda: seen.append(page.evaluate(READ_BOARD, rows.count("/") + 1)) or seen[-1] == rows)
    except AssertionError:
        assert seen[-1] == rows
    expect(page.locator("#text-screen")).to_be_hidden()


def start(page):
    """From the title screen to the first board, through any messages."""
    expect_screen(page, "title")
    while page.locator("#stage").get_attribute("data-screen") != "level":
        page.keyboard.press("Enter")
        page.wait_for_selector("#stage:not([data-leaving]):not([data-screen=loading])")
    return page


def pick(page, card):
    """Chooses a card of the level picker, counting from 0."""
    page.keyboard.press("l")
    page.locator(".level-card").nth(card).click()


def expect_cards(page, captions):
    """Each caption is a level's number and its remark, with nothing between them."""
    expect(page.locator("#open-levels")).to_be_enabled()
    page.keyboard.press("l")
    expect(page.locator(".level-card")).to_have_text(captions)
    page.keyboard.press("Escape")
    expect(page.locator("#levels")).to_be_hidden()


def point(page, x, width, y=0, height=1):
    """The middle of a cell of a board of that size, in the window."""
    box = page.locator("#board").bounding_box()
    return box["x"] + (x + 0.5) * box["width"] / width, box["y"] + (y + 0.5) * box["height"] / height
