"""Each request of the protocol, and the module that answers it."""

import logging
import sys
from collections.abc import Callable
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from puzzlewright.errors import InputError
from puzzlewright.language.compiler import Reading
from puzzlewright.lsp import colors, outline
from puzzlewright.lsp.completion import complete
from puzzlewright.lsp.diagnostics import quick_fixes
from puzzlewright.lsp.document import Document
from puzzlewright.lsp.hover import hover
from puzzlewright.lsp.lenses import remarks
from puzzlewright.lsp.links import WorkbenchLinks
from puzzlewright.lsp.renaming import rename, renamed_part
from puzzlewright.lsp.session import EditorSession
from puzzlewright.lsp.words import NAMING_KINDS

PLAY = "puzzlewright.play"

_NEVER_NULL = (types.TEXT_DOCUMENT_DOCUMENT_COLOR, types.TEXT_DOCUMENT_COLOR_PRESENTATION)

_Answer = Callable[[Document, Reading, Any], object]


def serve(time_limit: float, has_lenses: bool) -> None:
    logging.getLogger("pygls.protocol.json_rpc").addFilter(_is_fault)
    # A message passes between threads several times, and would wait 5 ms each time for a compile to yield.
    sys.setswitchinterval(0.0005)
    session = EditorSession(time_limit, has_lenses)
    with WorkbenchLinks(session) as links:
        _add_lifecycle(session, links)
        _add_language(session)
        _add_solver(session, links)
        session.start_io()


def _is_fault(record: logging.LogRecord) -> bool:
    """pygls logs each request that is cancelled or refused, though both are routine."""
    is_refusal = record.exc_info and isinstance(record.exc_info[1], JsonRpcException)
    return record.levelno >= logging.ERROR and not is_refusal


def _answers(
    session: EditorSession, method: str, options: object = None, *, compiled: bool = False
) -> Callable[[_Answer], None]:
    """Registers a request about one document. A text that could not be read has no answers."""

    def register(answer: _Answer) -> None:
        async def handle(params: Any) -> object:
            uri = params.text_document.uri
            document = await session.compiled(uri) if compiled else session.documents.get(uri)
            if not (document and document.reading):
                return [] if method in _NEVER_NULL else None
            try:
                return answer(document, document.reading, params)
            except InputError as refusal:
                raise JsonRpcException(str(refusal), types.LSPErrorCodes.RequestFailed) from None

        session.feature(method, options)(handle)

    return register


def _add_lifecycle(session: EditorSession, links: WorkbenchLinks) -> None:
    @session.feature(types.INITIALIZE)
    def initialize(params: types.InitializeParams) -> None:
        options = params.initialization_options
        session.shows_images = isinstance(options, dict) and options.get("images") is True
        links.listen()

    @session.feature(types.SHUTDOWN)
    def shutdown(params: None) -> None:
        session.solver.stop()
        links.close()

    @session.feature(types.TEXT_DOCUMENT_DID_OPEN)
    def opened(params: types.DidOpenTextDocumentParams) -> None:
        session.update(params.text_document.uri)

    @session.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    def changed(params: types.DidChangeTextDocumentParams) -> None:
        session.update(params.text_document.uri)

    @session.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def closed(params: types.DidCloseTextDocumentParams) -> None:
        session.close(params.text_document.uri)


def _add_language(session: EditorSession) -> None:
    @_answers(session, types.TEXT_DOCUMENT_COMPLETION)
    def completion(document: Document, reading: Reading, params: types.CompletionParams) -> object:
        return complete(document, reading, params.position)

    @_answers(session, types.TEXT_DOCUMENT_HOVER, compiled=True)
    def explanation(document: Document, reading: Reading, params: types.HoverParams) -> object:
        return hover(document, reading, params.position, session.shows_images)

    @_answers(session, types.TEXT_DOCUMENT_DEFINITION)
    def definition(document: Document, reading: Reading, params: types.DefinitionParams) -> object:
        word = document.word_at(params.position)
        found = word and document.words.declaration(word)
        return found and types.Location(document.uri, document.range(found.token))

    @_answers(session, types.TEXT_DOCUMENT_REFERENCES)
    def references(document: Document, reading: Reading, params: types.ReferenceParams) -> object:
        word = document.word_at(params.position)
        if word is None or word.kind not in NAMING_KINDS:
            return None
        left_out = None if params.context.include_declaration else document.words.declaration(word)
        uses = (use for use in document.words.uses(word) if use != left_out)
        return [types.Location(document.uri, document.range(use.token)) for use in uses]

    @_answers(session, types.TEXT_DOCUMENT_PREPARE_RENAME)
    def prepare_rename(document: Document, reading: Reading, params: types.PrepareRenameParams) -> object:
        word = renamed_part(document, params.position)
        return word and document.range(word.token)

    @_answers(session, types.TEXT_DOCUMENT_RENAME, compiled=True)
    def renaming(document: Document, reading: Reading, params: types.RenameParams) -> object:
        word = renamed_part(document, params.position)
        return word and types.WorkspaceEdit({document.uri: rename(document, word, params.new_name)})

    @_answers(session, types.TEXT_DOCUMENT_DOCUMENT_SYMBOL)
    def symbols(document: Document, reading: Reading, params: object) -> object:
        return outline.outline(document, reading)

    @_answers(session, types.TEXT_DOCUMENT_FOLDING_RANGE)
    def folding(document: Document, reading: Reading, params: object) -> object:
        return outline.folds(document, reading)

    @_answers(
        session, types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, types.SemanticTokensLegend(colors.TOKEN_TYPES, [])
    )
    def tokens(document: Document, reading: Reading, params: object) -> object:
        return colors.semantic_tokens(document, reading)

    @_answers(session, types.TEXT_DOCUMENT_DOCUMENT_COLOR)
    def swatches(document: Document, reading: Reading, params: object) -> object:
        return colors.swatches(document, reading)

    @_answers(session, types.TEXT_DOCUMENT_COLOR_PRESENTATION)
    def spellings(document: Document, reading: Reading, params: types.ColorPresentationParams) -> object:
        return colors.color_spellings(reading, params.color)

    @_answers(session, types.TEXT_DOCUMENT_CODE_ACTION, compiled=True)
    def actions(document: Document, reading: Reading, params: types.CodeActionParams) -> object:
        lines = range(params.range.start.line + 1, params.range.end.line + 2)
        levels = enumerate(document.definition.levels if document.definition else (), 1)
        # Not every editor shows lenses, but all list actions.
        plays = [
            _play(f"Play level {number}", document, number)
            for number, level in levels
            if level.line <= lines.start <= level.row_spans[-1].line and not params.context.only
        ]
        return [
            *quick_fixes(document, reading, lines),
            *(types.CodeAction(play.title, command=play) for play in plays),
        ]


def _add_solver(session: EditorSession, links: WorkbenchLinks) -> None:
    @_answers(session, types.TEXT_DOCUMENT_CODE_LENS, compiled=True)
    def lenses(document: Document, reading: Reading, params: object) -> object:
        if (game := document.definition) is None:
            return []
        plays = [(level.line, "Play this level", number) for number, level in enumerate(game.levels, 1)]
        return [
            types.CodeLens(document.line_range(line, line), _play(title, document, level))
            for line, title, level in [*remarks(game, session.solver.games.get(document.uri)), *plays]
        ]

    @session.command(PLAY)
    async def play(uri: str, level: int) -> None:
        await links.play(uri, level)


def _play(title: str, document: Document, level: int) -> types.Command:
    return types.Command(title, PLAY, arguments=[document.uri, level])
