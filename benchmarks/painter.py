"""How long the painter takes from a stroke to that board's verdict.

    python benchmarks/painter.py [GAME] [--levels N ...] [--strokes N]

Needs Playwright and `chromium` on PATH. Each stroke paints one cell with what a random other cell of the
level holds, and is then undone. It is timed inside the page, from the pointer event's own time stamp to
the moment at which the page holds a final verdict: a proved length, or proved unsolvable.
"""

import argparse
import random
import shutil
from statistics import median, quantiles

from browser import served_copy
from playwright.sync_api import sync_playwright

from puzzlewright import load

STOPWATCH = """
addEventListener("pointerdown", (event) => {
  const judgement = document.getElementById("judgement");
  window.timing = new Promise((resolve) => {
    const observer = new MutationObserver(() => {
      if (judgement?.matches(".stale, :has(.spinner)")) return;
      observer.disconnect();
      resolve(performance.now() - event.timeStamp);
    });
    if (judgement) observer.observe(judgement, { attributes: true, childList: true });
  });
}, true);
"""
SETTLED = "#judgement:not(.stale, :has(.spinner)) .verdict"
PAUSE_MS = 100
"""Between strokes, as a quick hand leaves."""


def time_strokes(page, board, strokes, chance):
    box = page.locator("#board").bounding_box()

    def click(index):
        x, y = divmod(index, board.height)
        left, top = (x + 0.5) / board.width, (y + 0.5) / board.height
        page.mouse.click(box["x"] + left * box["width"], box["y"] + top * box["height"])

    times = []
    while len(times) < strokes:
        source, target = chance.sample(range(len(board.cells)), 2)
        page.keyboard.press("i")
        click(source)
        click(target)
        if page.locator("#save").is_enabled():
            times.append(page.evaluate("window.timing"))
            page.keyboard.press("z")
            page.wait_for_selector(SETTLED)
            page.wait_for_timeout(PAUSE_MS)
    return times


def summary(times):
    return f"median {median(times):.1f} ms, 90% within {quantiles(times, n=10)[-1]:.1f} ms"


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("game", nargs="?", default="swap-box")
    parser.add_argument("--levels", type=int, nargs="+", help="by default every fourth")
    parser.add_argument("--strokes", type=int, default=15, help="for each level")
    options = parser.parse_args()
    executable = shutil.which("chromium") or parser.error("chromium is not on PATH")
    game, chance, everything = load(options.game), random.Random(1), []
    with sync_playwright() as playwright, served_copy(options.game) as (_, url):
        offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        page = playwright.chromium.launch(executable_path=executable, args=[offline]).new_page()
        page.set_default_timeout(300_000)
        page.add_init_script(STOPWATCH)
        page.goto(url)
        page.wait_for_selector("#survey-summary:text-matches('solved( on seed 1)?$')")
        page.locator("#paint").click()
        for level in options.levels or range(1, len(game.levels) + 1, 4):
            page.locator("#verdicts li > button").nth(level - 1).click()
            page.wait_for_selector(f"#sheet-name:text-is('Level {level}')")
            verdict = page.wait_for_selector(SETTLED).inner_text()
            times = time_strokes(page, game.board(level), options.strokes, chance)
            everything += times
            print(f"level {level} ({verdict}): {summary(times)}")
    print(f"{len(everything)} strokes: {summary(everything)}")


if __name__ == "__main__":
    main()
