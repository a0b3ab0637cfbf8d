"""How long the page takes from a key press to the drawn board, and from a save to fresh verdicts.

    python benchmarks/browser.py [GAME ...] [--level N] [--presses N]

Needs Playwright and `chromium` on PATH. A key press is timed inside the page, from the key event's own
time stamp to the last stroke on the canvas ("drawn"), and on to the start of the frame that shows it
("frame"), which at 60 Hz comes up to 17 ms later whatever the page does.
"""

import argparse
import multiprocessing
import shutil
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from statistics import median, quantiles

from playwright.sync_api import sync_playwright

from puzzlewright import games, load
from puzzlewright.web.app import create_app
from puzzlewright.web.secret import Secret, stored_key
from puzzlewright.web.server import address, listen, serve

KEYS = {"U": "ArrowUp", "D": "ArrowDown", "L": "ArrowLeft", "R": "ArrowRight"}

# The page draws a board within one task, so a microtask queued by the first stroke runs after the last.
STOPWATCH = """
let pressed = null;
addEventListener("keydown", (event) => {
  window.timing = new Promise((resolve) => (pressed = { time: event.timeStamp, resolve }));
}, true);
const drawImage = CanvasRenderingContext2D.prototype.drawImage;
CanvasRenderingContext2D.prototype.drawImage = function (...parts) {
  if (pressed) {
    const { time, resolve } = pressed;
    pressed = null;
    queueMicrotask(() => {
      const drawn = performance.now() - time;
      requestAnimationFrame(() => resolve([drawn, performance.now() - time]));
    });
  }
  return drawImage.apply(this, parts);
};
"""

VERDICT_WATCH = """() => {
  const list = document.getElementById("verdicts");
  let [wasStale, current] = [false, null];
  window.refreshed = new Promise((resolve) => {
    new MutationObserver(() => {
      wasStale ||= Boolean(list.querySelector(".stale"));
      if (!wasStale || list.querySelector(".stale[aria-current=true]")) return;
      current ??= Date.now();
      if (!list.querySelector(".stale")) resolve([current, Date.now()]);
    }).observe(list, { subtree: true, attributes: true });
  });
}"""


def run_server(path, listener, secret):
    serve(create_app(path, path.parent / "progress", secret), listener)


@contextmanager
def served_copy(game):
    with tempfile.TemporaryDirectory() as folder, listen(0) as listener:
        path = Path(shutil.copy(games.locate(game), folder))
        secret = Secret(stored_key(path.parent / "key"), listener.getsockname()[1])
        server = multiprocessing.get_context("spawn").Process(
            target=run_server, args=(path, listener, secret)
        )
        server.start()
        try:
            yield path, address(listener, token=secret.token)
        finally:
            server.terminate()
            server.join()


def visible_move(game, level):
    """The key of a first move that changes the board and that undo takes back."""
    for move, key in KEYS.items():
        turns = game.play(level).press(move)
        if turns and turns[0].changed and not any(turn.won or turn.messages for turn in turns):
            return key
    raise SystemExit(f"no first move changes level {level} of {game.name}")


def time_presses(page, key, presses):
    timings = []
    for index in range(presses):
        page.keyboard.press("z" if index % 2 else key)
        timing = page.evaluate("window.timing")
        # Undo runs no rules, so it does not count.
        if index % 2 == 0:
            timings.append(timing)
    return [
        f"{name} median {median(times):.1f} ms, 95% within {quantiles(times, n=20)[-1]:.1f} ms"
        for name, times in zip(("drawn", "frame"), zip(*timings, strict=True), strict=True)
    ]


def time_save(page, path):
    """Seconds until the current level has a fresh verdict, and until all have had a first search."""
    page.evaluate(VERDICT_WATCH)
    began = time.time()
    # A line at the top moves every rule, so nothing that was found before can be used again.
    path.write_bytes(b"(edited)\n" + path.read_bytes())
    return [moment / 1000 - began for moment in page.evaluate("window.refreshed")]


def measure(browser, name, level, presses):
    key = visible_move(load(name), level)
    with served_copy(name) as (path, url), browser.new_context() as context:
        page = context.new_page()
        page.set_default_timeout(300_000)
        page.add_init_script(STOPWATCH)
        page.goto(url)
        page.locator("#verdicts button").nth(level - 1).click()
        page.wait_for_selector("#stage[data-screen=level]")
        page.wait_for_function("() => !document.querySelector('#verdicts .stale')")
        print(f"{name}, level {level}")
        current, every = time_save(page, path)
        print(f"  save to verdict: this level {current:.2f} s, a first search of every level {every:.2f} s")
        print("  workbench open:", "; ".join(time_presses(page, key, 2 * presses)))
        page.keyboard.press("b")
        page.wait_for_timeout(1000)
        print("  playing:       ", "; ".join(time_presses(page, key, 2 * presses)))


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("games", nargs="*", default=list(games.bundled()), metavar="GAME")
    parser.add_argument("--level", type=int, default=1)
    parser.add_argument("--presses", type=int, default=100)
    options = parser.parse_args()
    executable = shutil.which("chromium") or parser.error("chromium is not on PATH")
    with sync_playwright() as playwright:
        offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        browser = playwright.chromium.launch(executable_path=executable, args=[offline])
        for name in options.games:
            measure(browser, name, options.level, options.presses)


if __name__ == "__main__":
    main()
