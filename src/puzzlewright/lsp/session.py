"""The open files of one editor, and what is sent to it unasked."""

import asyncio
import importlib.metadata
from pathlib import Path
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol
from pygls.uris import to_fs_path

from puzzlewright.lsp.diagnostics import shown
from puzzlewright.lsp.document import Document
from puzzlewright.lsp.lenses import remarks
from puzzlewright.lsp.solving import BackgroundSolver

_GATHER_NEWS = 0.1
"""Seconds for which the solver's findings gather before the editor is told."""


class _Protocol(LanguageServerProtocol):
    def handle_message(self, message: Any) -> None:
        super().handle_message(message)
        # pygls 3.0 keeps a finished future for each notification, so each keystroke would leak 2 KB.
        for key in [key for key, future in self._request_futures.items() if future.done()]:
            del self._request_futures[key]


class EditorSession(LanguageServer):
    def __init__(self, time_limit: float, has_lenses: bool) -> None:
        # Whole texts are sent: they are short, and pygls would count a form feed or U+2028 as a line's end.
        version = importlib.metadata.version("puzzlewright")
        super().__init__("puzzlewright", version, types.TextDocumentSyncKind.Full, protocol_cls=_Protocol)
        self.documents: dict[str, Document] = {}
        self.solver = BackgroundSolver(time_limit, self._refresh_soon)
        self.shows_images = False
        self._has_lenses = has_lenses
        self._checks: dict[str, asyncio.Task[None]] = {}
        self._compiling = asyncio.Lock()
        self._refresh: asyncio.TimerHandle | None = None

    def update(self, uri: str) -> None:
        """After an edit, which outdates every remark of the solver at once."""
        self._withdraw(uri)
        text = self.workspace.get_text_document(uri)
        document = self.documents[uri] = Document(
            uri, text.source, text.version, self.workspace.position_codec
        )
        self._checks[uri] = asyncio.ensure_future(self._check(document))

    def close(self, uri: str) -> None:
        self._withdraw(uri)
        self.documents.pop(uri, None)
        self._checks.pop(uri, None)
        self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, []))

    async def compiled(self, uri: str) -> Document | None:
        """The present text, compiled. A request that an edit overtakes gets no answer."""
        document = self.documents.get(uri)
        if document:
            await asyncio.shield(self._checks[uri])
            if self.documents.get(uri) is not document:
                raise JsonRpcException("The text has changed.", types.LSPErrorCodes.ContentModified)
        return document

    def tell(self, message: str) -> None:
        self.window_show_message(types.ShowMessageParams(types.MessageType.Warning, message))

    def _withdraw(self, uri: str) -> None:
        if uri in self.solver.games:
            self._refresh_soon()
        self.solver.withdraw(uri)

    async def _check(self, document: Document) -> None:
        def is_current() -> bool:
            return self.documents.get(document.uri) is document

        async with self._compiling:
            if is_current():
                await asyncio.to_thread(document.compile)
        if is_current():
            if document.definition:
                self.solver.submit(document.uri, document.definition, file_of(document.uri))
            self._publish(document)

    def _publish(self, document: Document) -> None:
        found = [shown(document, each) for each in document.diagnostics]
        if document.definition and not self._has_lenses:
            found += [
                types.Diagnostic(document.line_range(line, line), text, types.DiagnosticSeverity.Hint)
                for line, text, _ in remarks(document.definition, self.solver.games.get(document.uri))
            ]
        params = types.PublishDiagnosticsParams(document.uri, found, document.version)
        self.text_document_publish_diagnostics(params)

    def _refresh_soon(self) -> None:
        self._refresh = self._refresh or asyncio.get_running_loop().call_later(
            _GATHER_NEWS, self._send_refresh
        )

    def _send_refresh(self) -> None:
        self._refresh = None
        abilities = self.client_capabilities.workspace
        if not self._has_lenses:
            for uri in self.solver.games:
                self._publish(self.documents[uri])
        elif abilities and abilities.code_lens and abilities.code_lens.refresh_support:
            self.workspace_code_lens_refresh(None)


def file_of(uri: str) -> Path | None:
    """None for a text that was never saved."""
    return Path(path) if (path := to_fs_path(uri)) else None
