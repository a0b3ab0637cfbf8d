"""Holds the language server to its promises, through the protocol, on published games.

python benchmarks/language_server.py [latency] [rename] [edits] [--every 1] [--edits 10000]

latency  Types a rule into each game, a key at a time: wall time from an edit to its diagnostics, and for a
         completion asked right after the edit. Then again, with the solver at work before each edit.
rename   Renames an object in each game, and replays the official engine's recordings on the result.
edits    Makes random edits, each with a random request, and watches for errors, hangs and memory.
"""

import argparse
import asyncio
import json
import re
import statistics
import sys
import time
import zlib
from collections import Counter
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from random import Random

import psutil
from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.client import LanguageClient

import puzzlewright as pw
from puzzlewright.language import read_source

CORPUS = Path(__file__).resolve().parents[2] / "shared" / "corpus"
URI = "untitled:game"
DOCUMENT = types.TextDocumentIdentifier(URI)
HANG = 30
NEW_NAME = "Renamed_Thing"
SCRAPS = [
    *"[]|()=+.#;:\n\n  😀İя\t\u2028",
    "->",
    "...",
    "\r\n",
    "//",
    " no ",
    " moving ",
    "\nRULES\n",
    "message ",
]


class Editor(LanguageClient):
    def __init__(self):
        super().__init__("benchmark", "1")
        self.edits, self.errors, self.published = 0, [], None
        self.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(lambda params: self._receive(params))
        self.feature(types.WINDOW_SHOW_MESSAGE)(lambda params: self.errors.append(params.message))

    def _receive(self, params):
        if params.version == self.edits:
            self.published.set_result(time.perf_counter())

    def write(self, text):
        """Returns a future of the time at which the diagnostics come."""
        self.edits += 1
        self.published = asyncio.get_running_loop().create_future()
        if self.edits == 1:
            item = types.TextDocumentItem(URI, "puzzlescript", 1, text)
            self.text_document_did_open(types.DidOpenTextDocumentParams(item))
        else:
            document = types.VersionedTextDocumentIdentifier(self.edits, URI)
            change = types.TextDocumentContentChangeWholeDocument(text)
            self.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))
        return asyncio.wait_for(self.published, HANG)

    async def ask(self, method, **fields):
        method = f"textDocument/{method}"
        params = types.METHOD_TO_TYPES[method][2](text_document=DOCUMENT, **fields)
        return await asyncio.wait_for(self.protocol.send_request_async(method, params), HANG)

    @property
    def process(self):
        return psutil.Process(self._server.pid)

    async def wait_for_solver(self):
        """Whether it is at work, having judged a level."""
        with suppress(TimeoutError):
            async with asyncio.timeout(20):
                while True:
                    titles = [lens.command.title for lens in await self.ask("codeLens") or ()]
                    if not titles or any(re.match(r"Level \d+: (?!solving)", title) for title in titles):
                        break
                    await asyncio.sleep(0.05)
        return bool(self.process.children())


@asynccontextmanager
async def started(*flags):
    editor = Editor()
    await editor.start_io(sys.executable, "-m", "puzzlewright", "lsp", *flags)
    log = asyncio.ensure_future(editor._server.stderr.read())
    abilities = types.ClientCapabilities(
        text_document=types.TextDocumentClientCapabilities(code_lens=types.CodeLensClientCapabilities())
    )
    await editor.initialize_async(types.InitializeParams(abilities))
    yield editor
    await editor.shutdown_async(None)
    editor.exit(None)
    await editor.stop()
    if logged := (await log).decode():
        print(f"The server logged {len(logged):,} characters, starting:\n{logged[:2000]}")


def position_of(text, offset):
    before = text[:offset]
    return types.Position(before.count("\n"), len(before.rpartition("\n")[2].encode("utf-16-le")) // 2)


def show(label, seconds):
    median, high = statistics.median(seconds), statistics.quantiles(seconds, n=20, method="inclusive")[-1]
    times = f"median {median * 1e3:5.1f} ms   95% {high * 1e3:6.1f} ms   worst {max(seconds) * 1e3:7.1f} ms"
    print(f"{label:38}{len(seconds):6,}   {times}")


async def latency(games, options):
    for label, chosen in (("", games), (", while solving", games[:: options.solving])):
        diagnostics, completions = [], []
        async with started() as editor:
            at_start = sum(editor.process.cpu_times()[:2])
            for _, text in chosen:
                header = re.search(r"(?im)^ *rules *\n", text)
                await editor.write(text)
                if not header or (label and not await editor.wait_for_solver()):
                    continue
                # The first edit stops the solver, so only that one counts as made while it works.
                for typed in ("[ > Pl",) if label else ("[ ", "[ > Pl", "[ > Player | ] -> [ | ] "):
                    cursor = header.end() + len(typed)
                    edited = f"{text[: header.end()]}{typed}\n{text[header.end() :]}"
                    began = time.perf_counter()
                    published = editor.write(edited)
                    await editor.ask("completion", position=position_of(edited, cursor))
                    completions.append(time.perf_counter() - began)
                    diagnostics.append(await published - began)
            spent = sum(editor.process.cpu_times()[:2]) - at_start
        show(f"edit to diagnostics{label}", diagnostics)
        show(f"completion{label}", completions)
        if not label:
            print(
                f"  the server's processor time for an edit: {spent * 1e3 / editor.edits:.1f} ms on average"
            )


def digests(game, trace, old):
    play = game.play(trace["level"], seed=trace["seed"])
    for move in (None, *pw.parse_moves(trace["moves"])):
        if move:
            play.press(move)
        rows = (
            ",".join(
                " ".join(sorted(old if name.lower() == NEW_NAME.lower() else name for name in cell))
                for cell in row
            )
            for row in play.board.rows
        )
        yield zlib.crc32("\n".join(rows).encode())


async def rename(games, options):
    outcomes, boards = Counter(), 0
    async with started("--time-limit", "0") as editor:
        for case, text in games:
            original = pw.loads(text)
            plain = [item for item in original.definition.objects if ":" not in item.name]
            item = Random(case["file"]).choice(plain)
            lines = text.split("\n")
            await editor.write(text)
            column = re.search(rf"(?i)(?<!\w){re.escape(item.name)}", lines[item.line - 1]).start()
            try:
                edit = await editor.ask(
                    "rename", position=types.Position(item.line - 1, column), new_name=NEW_NAME
                )
            except JsonRpcException as refusal:
                outcomes["refused"] += 1
                print(f"  {case['file']}: {refusal.message}")
                continue
            for change in sorted(edit.changes[URI], key=lambda change: -change.range.start.character):
                start, end = change.range.start, change.range.end
                units = lines[start.line].encode("utf-16-le")
                parts = (
                    units[: 2 * start.character],
                    change.new_text.encode("utf-16-le"),
                    units[2 * end.character :],
                )
                lines[start.line] = b"".join(parts).decode("utf-16-le")
            game = pw.loads("\n".join(lines))
            is_same = NEW_NAME.lower() in {each.name.lower() for each in game.definition.objects}
            for trace in case["traces"]:
                found = list(digests(game, trace, item.name))
                boards += len(found)
                # A few games rest on a defect of the official engine, and are held to their own boards.
                recorded = [int(digest, 16) for digest in trace["boards"].split()]
                is_same &= found == recorded or found == list(digests(original, trace, item.name))
            outcomes["the same boards" if is_same else "DIFFERENT"] += 1
    print(f"rename in {len(games)} games: {dict(outcomes)}; {boards:,} boards compared")


def edited_at_random(text, random):
    start, other = random.randrange(len(text) + 1), random.randrange(len(text) + 1)
    size = random.choice([0, 0, 1, 1, 3, 10, 100])
    new = random.choice(["", random.choice(SCRAPS), text[other : other + random.choice([1, 5, 40])]])
    return text[:start] + new + text[start + size :], start


def random_request(at, random):
    here = {"position": at}
    return random.choice(
        [
            *((method, here) for method in ("completion", "hover", "definition", "prepareRename")),
            *((method, {}) for method in ("documentSymbol", "foldingRange", "documentColor", "codeLens")),
            ("semanticTokens/full", {}),
            ("references", {**here, "context": types.ReferenceContext(True)}),
            ("rename", {**here, "new_name": random.choice(["fresh", "q", "no"])}),
            ("codeAction", {"range": types.Range(at, at), "context": types.CodeActionContext([])}),
        ]
    )


async def edits(games, options):
    random, memory, slowest = Random(1), [], 0
    async with started() as editor:
        for count in range(options.edits):
            if count % 20 == 0:
                _, text = random.choice(games)
            text, cursor = edited_at_random(text, random)
            method, fields = random_request(position_of(text, cursor), random)
            began = time.perf_counter()
            published = editor.write(text)
            try:
                await editor.ask(method, **fields)
            except JsonRpcException as error:
                if error.code != types.LSPErrorCodes.RequestFailed:
                    editor.errors.append(f"edit {count}, {method}: {error.message} {error.data}")
            await published
            slowest = max(slowest, time.perf_counter() - began)
            if (count + 1) % max(1, options.edits // 10) == 0:
                memory.append(editor.process.memory_info().rss / 2**20)
    print(f"{options.edits:,} random edits: {len(editor.errors)} errors; the slowest took {slowest:.2f} s")
    print("the server's memory in MB, after each tenth:", " ".join(f"{each:.0f}" for each in memory))
    for error in editor.errors[:5]:
        print(" ", error)


def main():
    parts = {part.__name__: part for part in (latency, rename, edits)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("parts", nargs="*", help="by default all three")
    parser.add_argument(
        "--index", type=Path, default=CORPUS / "games.jsonl", help="the games and their recordings"
    )
    parser.add_argument("--every", type=int, default=1, help="take only every Nth game")
    parser.add_argument("--solving", type=int, default=10, help="wait for the solver in every Nth of those")
    parser.add_argument("--edits", type=int, default=10_000)
    options = parser.parse_args()
    cases = [json.loads(line) for line in options.index.read_text(encoding="utf-8").splitlines()]
    games = []
    for case in [case for case in cases if case["runs"]][:: options.every]:
        with suppress(pw.InputError):
            games.append(
                (case, pw.loads(read_source(options.index.with_suffix("") / case["file"])).definition.source)
            )
    for name in options.parts or parts:
        asyncio.run(parts[name](games, options))


if __name__ == "__main__":
    main()
