"""Using the painter as an author does."""

from playwright.sync_api import expect
from support.web import game_text, wait_until


def paint(page):
    expect(page.locator("#verdicts .verdict").first).to_be_visible()
    page.keyboard.press("p")
    expect(page.locator("#judgement .verdict")).to_be_visible()
    return page


def centre(page, x, y):
    box = page.locator("#board").bounding_box()
    side = box["width"] / int(page.locator("#size").inner_text().split()[0])
    return box["x"] + (x + 0.5) * side, box["y"] + (y + 0.5) * side


def keys(page, *names):
    for name in names:
        page.keyboard.press(name)


def expect_file(server, *levels):
    wait_until(lambda: server.path.read_text() == game_text(*levels))
