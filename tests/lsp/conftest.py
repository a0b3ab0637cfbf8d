import asyncio
import re
import sys

import pytest_asyncio
import pytest_lsp
from lsprotocol import types
from pytest_lsp import ClientServerConfig, LanguageClient


class Editor:
    """One open file. In `at`, a `‸` marks the cursor within some text of the file."""

    def __init__(self, client, path):
        self.client, self.path, self.uri = client, path, path.as_uri()
        self.id = types.TextDocumentIdentifier(self.uri)
        self.text, self.version = None, 0

    async def write(self, text):
        """Returns the diagnostics."""
        self.version += 1
        published = self.client.protocol.wait_for_notification_async(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
        if self.text is None:
            item = types.TextDocumentItem(self.uri, "puzzlescript", self.version, text)
            self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        else:
            change = [types.TextDocumentContentChangeWholeDocument(text)]
            versioned = types.VersionedTextDocumentIdentifier(self.version, self.uri)
            self.client.text_document_did_change(types.DidChangeTextDocumentParams(versioned, change))
        self.text = text
        params = await asyncio.wait_for(published, 60)
        assert (params.uri, params.version) == (self.uri, self.version)
        return params.diagnostics

    def at(self, marked):
        before = self.text[: self.text.index(marked.replace("‸", "")) + marked.index("‸")]
        return types.Position(before.count("\n"), len(before.rpartition("\n")[2].encode("utf-16-le")) // 2)

    def offset(self, position):
        lines = re.split("(?<=\n)", self.text)
        head = lines[position.line].encode("utf-16-le")[: 2 * position.character].decode("utf-16-le")
        return sum(map(len, lines[: position.line])) + len(head)

    def under(self, where):
        return self.text[self.offset(where.start) : self.offset(where.end)]

    def edited(self, edit):
        text = self.text
        for change in sorted(edit.changes[self.uri], key=lambda change: -self.offset(change.range.start)):
            text = (
                text[: self.offset(change.range.start)]
                + change.new_text
                + text[self.offset(change.range.end) :]
            )
        return text

    async def ask(self, method, **fields):
        method = f"textDocument/{method}"
        params = types.METHOD_TO_TYPES[method][2](text_document=self.id, **fields)
        return await self.client.protocol.send_request_async(method, params)


@pytest_lsp.fixture(
    scope="session",
    loop_scope="session",
    config=ClientServerConfig([sys.executable, "-m", "puzzlewright", "lsp"]),
)
async def client(lsp_client: LanguageClient):
    lsp_client.feature(types.WORKSPACE_CODE_LENS_REFRESH)(lambda params: None)
    capabilities = pytest_lsp.client_capabilities("visual-studio-code")
    await lsp_client.initialize_session(types.InitializeParams(capabilities))
    yield
    await lsp_client.shutdown_session()


@pytest_asyncio.fixture(loop_scope="session")
async def editor(client, tmp_path):
    opened = Editor(client, tmp_path / "my game é.txt")
    yield opened
    closed = client.protocol.wait_for_notification_async(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
    client.text_document_did_close(types.DidCloseTextDocumentParams(opened.id))
    assert not (await closed).diagnostics
    assert [each.message for each in client.messages if each.type == types.MessageType.Error] == []
