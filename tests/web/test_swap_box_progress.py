"""Progress in the SWAP BOX of 41 levels follows each level to its new number.

Each file was written by a release, after wins on its levels 1 to 6, 19, 26, 38 and 41, and a visit to 20.
Format 1 is older than an edit to the boards of 3, 4, 6, 26, 38 and 41.
"""

from pathlib import Path

import pytest
from playwright.sync_api import expect
from support.page import expect_cards, start
from support.swap_box import swap_box

from puzzlewright.web.page import standalone

pytestmark = pytest.mark.slow

BEST = {1: 4, 2: 8, 4: 10, 6: 12, 12: 15, 13: 14, 49: 23, 53: 28, 67: 42, 68: 67}
VISITED = 42


def saved(name):
    return Path(__file__).with_name(f"swap-box-{name}.json").read_text(encoding="utf-8")


def expect_progress(page, *, is_begun):
    remarks = {level: f"{count} moves" for level, count in BEST.items()} | {VISITED: "begun" * is_begun}
    levels = range(1, len(swap_box().levels) + 1)
    expect_cards(page, [f"{level}{remarks.get(level, '')}" for level in levels])
    start(page)
    expect(page.locator("#level-name")).to_contain_text(str(VISITED))
    expect(page.locator("#move-count")).to_have_text("3 moves" if is_begun else "0 moves")


@pytest.mark.parametrize("version", [1, 2])
def test_in_the_served_page(serve, visit, version):
    server = serve()
    server.progress_folder.mkdir(exist_ok=True)
    (server.progress_folder / "swap-box.json").write_text(saved(f"progress-{version}"), encoding="utf-8")
    page = visit(server, "games/swap-box/")
    expect_progress(page, is_begun=version == 2)
    page.goto(server.url)
    expect(page.locator(".tally", has_text="of 68")).to_have_text("10 of 68 solved")


def test_in_a_page_exported_to_a_new_address(visit, tmp_path):
    blank, game = tmp_path / "blank.html", tmp_path / "game.html"
    blank.touch()
    game.write_text(standalone(swap_box(), solutions=None), encoding="utf-8")
    page = visit(blank)
    page.evaluate("(text) => Object.assign(localStorage, JSON.parse(text))", saved("storage-2"))
    page.goto(game.as_uri())
    expect_progress(page, is_begun=True)
