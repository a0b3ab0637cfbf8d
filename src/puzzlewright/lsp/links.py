"""From a level in the editor to the workbench, and from the workbench to a line."""

import asyncio
import subprocess
import sys
import threading
from contextlib import ExitStack, suppress
from pathlib import Path

from lsprotocol import types

from puzzlewright.errors import InputError
from puzzlewright.language import read_source
from puzzlewright.lsp.session import EditorSession, file_of
from puzzlewright.web import handover


class WorkbenchLinks(ExitStack):
    """Closing it ends the workbenches that it started."""

    def __init__(self, session: EditorSession) -> None:
        super().__init__()
        self._session = session

    def listen(self) -> None:
        loop, window = asyncio.get_running_loop(), self._session.client_capabilities.window

        def show(path: Path, line: int, column: int) -> bool:
            for document in list(self._session.documents.values()):
                if (own := file_of(document.uri)) and own.resolve() == path.resolve():
                    at = document.position(min(max(line, 1), len(document.lines)), max(column - 1, 0))
                    request = types.ShowDocumentParams(
                        document.uri, take_focus=True, selection=types.Range(at, at)
                    )
                    loop.call_soon_threadsafe(self._session.window_show_document, request)
                    return True
            return False

        if window and window.show_document and window.show_document.support:
            self.enter_context(handover.listen(show))

    async def play(self, uri: str, level: int) -> None:
        path, document = file_of(uri), self._session.documents.get(uri)
        saved = None
        with suppress(InputError):
            saved = path and read_source(path)
        if not (path and document and document.reading) or saved != document.reading.source:
            self._session.tell("The workbench plays the file as it is saved. Save it, and try again.")
        elif (address := await asyncio.to_thread(handover.open_level, path, level)) is not None:
            if address:  # Otherwise a tab that was open has gone there.
                threading.Thread(target=_browse, args=(address,), daemon=True).start()
        else:
            command = [sys.executable, "-P", "-m", "puzzlewright", "play", str(path), "--level", str(level)]
            workbench = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
            self.callback(workbench.terminate)


def _browse(address: str) -> None:
    """In a process of its own, since a browser may write to standard output, which is the protocol's."""
    command = [sys.executable, "-P", "-m", "webbrowser", address]
    subprocess.run(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, check=False)
