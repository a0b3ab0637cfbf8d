"""An exported page, from disk with the network off: its size, and how soon it plays, draws and hints.

    python benchmarks/export.py [GAME] [--levels N] [--presses N]

Needs Playwright and `chromium` on PATH. All times are taken inside the page. A hint is timed on each level
after a move that leaves the shipped solution, so that the worker has to search.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from browser import KEYS, STOPWATCH, time_presses, visible_move
from playwright.sync_api import sync_playwright

import puzzlewright as pw
from puzzlewright.authoring import read_solutions, solutions_path
from puzzlewright.export import find_solutions
from puzzlewright.games import locate

SCREENS = {
    "desktop": {"viewport": {"width": 1280, "height": 800}},
    "phone": {"viewport": {"width": 390, "height": 750}, "is_mobile": True, "has_touch": True},
}

TITLE_WATCH = """
window.playable = new Promise((resolve) => {
  const look = () => document.querySelector("#stage[data-screen=title]") && resolve(performance.now());
  new MutationObserver(look).observe(document, { subtree: true, attributes: true });
});
"""

ADVICE_WATCH = """() => {
  const line = document.getElementById("advice");
  window.advised = new Promise((resolve) => {
    addEventListener("keydown", ({ timeStamp }) => {
      const look = () => line.querySelector("p") && resolve([performance.now() - timeStamp, line.innerText]);
      new MutationObserver(look).observe(line, { childList: true });
    }, { capture: true, once: true });
  });
}"""


def straying_key(game, level, solution):
    """The key of a first move to a board that the solution never passes, if there is one."""
    play = game.play(level)
    passed = {play.board} | {play.press(move)[-1].board for move in pw.engine.parse_moves(solution or "")}
    for move, key in KEYS.items():
        play = game.play(level)
        turns = play.press(move)
        if play.board not in passed and not play.won and not any(turn.messages for turn in turns):
            return key
    return None


def open_level(page, level):
    page.keyboard.press("l")
    page.locator(".level-card").nth(level - 1).click()
    while page.wait_for_selector("#stage:not([data-leaving], [data-screen=loading])"):
        if page.locator("#stage").get_attribute("data-screen") == "level":
            return
        page.keyboard.press("Enter")


def time_hints(page, keys):
    timings = []
    for level, key in enumerate(keys, 1):
        open_level(page, level)
        if key:
            page.keyboard.press(key)
        page.evaluate(ADVICE_WATCH)
        page.keyboard.press("h")
        milliseconds, text = page.evaluate("window.advised")
        timings.append((milliseconds, level, text))
    slowest, level, _ = max(timings)
    unanswered = sum("No answer" in text for *_, text in timings)
    return (
        f"median {median(time for time, *_ in timings):.0f} ms, slowest {slowest:.0f} ms (level {level}); "
        f"{sum(map(bool, keys))} of {len(keys)} levels off the solution, {unanswered} with no answer"
    )


def measure(browser, path, game, keys, presses):
    for name, options in SCREENS.items():
        with browser.new_context(offline=True, **options) as context:
            page = context.new_page()
            page.add_init_script(TITLE_WATCH + STOPWATCH)
            page.goto(path.as_uri())
            print(f"{name}\n  playable after {page.evaluate('window.playable'):.0f} ms")
            open_level(page, 1)
            print("  a key:", "; ".join(time_presses(page, visible_move(game, 1), 2 * presses)))
            print("  a hint:", time_hints(page, keys))


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("game", nargs="?", default="swap-box")
    parser.add_argument("--levels", type=int, help="time hints on only so many")
    parser.add_argument("--presses", type=int, default=50)
    options = parser.parse_args()
    executable = shutil.which("chromium") or parser.error("chromium is not on PATH")
    game = pw.load(options.game)
    records = read_solutions(solutions_path(locate(options.game)))
    solutions = list(find_solutions(game, records, pw.Limits(time_limit=10)))[: options.levels]
    keys = [straying_key(game, level, found.moves) for level, found in enumerate(solutions, 1)]
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        path = Path(folder, "game.html")
        for flags in (["--no-hints"], []):
            began = time.perf_counter()
            command = [sys.executable, "-m", "puzzlewright", "export", options.game, "-o", path, *flags]
            subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
            print("export", *flags, f"{path.stat().st_size:,} bytes in {time.perf_counter() - began:.1f} s")
        measure(playwright.chromium.launch(executable_path=executable), path, game, keys, options.presses)


if __name__ == "__main__":
    main()
