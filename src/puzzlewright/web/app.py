"""The addresses that the server answers, and what stands behind each."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from pathlib import Path

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import BaseRoute, Mount, Route, WebSocketRoute
from starlette.staticfiles import StaticFiles
from starlette.status import WS_1013_TRY_AGAIN_LATER
from starlette.types import Scope
from starlette.websockets import WebSocket

from puzzlewright import games
from puzzlewright.errors import InputError
from puzzlewright.media import follow, png
from puzzlewright.media.pictures import fitting_scale
from puzzlewright.wasm import engine_module, solver_module
from puzzlewright.web import handover
from puzzlewright.web.bundle import STATIC, script
from puzzlewright.web.calculator_session import CalculatorSession
from puzzlewright.web.channel import Channel, Fields
from puzzlewright.web.game_file import GameFile
from puzzlewright.web.guard import Guard
from puzzlewright.web.searches import Searches
from puzzlewright.web.secret import Secret
from puzzlewright.web.server import address
from puzzlewright.web.session import Session
from puzzlewright.web.workbench.saving import Saver
from puzzlewright.web.workbench.session import WorkbenchSession

MAX_TABS = 32
SOCKETS_PER_TAB = 2
THUMBNAIL_SIDE = 240
MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


class PageFiles(StaticFiles):
    """States each file's type itself, since the registry of Windows may call `.js` plain text."""

    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers["Content-Type"] = (
            f"{MEDIA_TYPES.get(Path(path).suffix, 'text/plain')}; charset=utf-8"
        )
        return response


def create_app(game: Path | None, progress_folder: Path, secret: Secret) -> Starlette:
    """Serves one game at `/`, or else a page there that leads to the bundled ones."""
    if game:
        files = {"": GameFile(game, progress_folder)}
    else:
        files = {f"/games/{name}": GameFile(path, progress_folder) for name, path in games.bundled().items()}
    searches = Searches()
    tabs = asyncio.Semaphore(SOCKETS_PER_TAB * MAX_TABS)

    def socket_route(path: str, converse: Callable[[Channel], Awaitable[None]]) -> BaseRoute:
        async def endpoint(websocket: WebSocket) -> None:
            if tabs.locked():
                await websocket.close(WS_1013_TRY_AGAIN_LATER)
                return
            async with tabs:
                await websocket.accept()
                await converse(Channel(websocket))

        return WebSocketRoute(path, endpoint)

    def game_routes(prefix: str, file: GameFile) -> list[BaseRoute]:
        saver = Saver(file)
        return [
            _page(f"{prefix}/", "game"),
            socket_route(f"{prefix}/socket", lambda channel: Session(channel, file).run()),
            socket_route(
                f"{prefix}/workbench", lambda channel: WorkbenchSession(channel, file, searches, saver).run()
            ),
            Route(f"{prefix}/thumbnails/{{level:int}}", lambda request: _thumbnail(file, request)),
        ]

    def catalogue(_: Request) -> Response:
        return JSONResponse([{"address": f"{prefix}/", **_card(file)} for prefix, file in files.items()])

    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        watchers = [asyncio.create_task(file.watch()) for file in files.values()]
        loop, file = asyncio.get_running_loop(), next(iter(files.values()))

        def show(path: Path, level: int) -> str | None:
            if not game or path != game.resolve():
                return None
            for tab in file.tabs[-1:]:
                loop.call_soon_threadsafe(tab, level)
                return ""
            return f"{address(secret.port, ticket=secret.new_ticket())}#level={level}"

        with handover.listen_for_levels(show, file.handover_folder):
            yield
        for watcher in watchers:
            watcher.cancel()

    routes = [
        *(route for prefix, file in files.items() for route in game_routes(prefix, file)),
        _page("/", "home"),
        _page("/home", "home"),
        Route("/catalogue", catalogue),
        _page("/calculator/", "calculator"),
        socket_route("/calculator/socket", lambda channel: CalculatorSession(channel, searches).run()),
        Route("/engine.wasm", lambda _: Response(engine_module(), media_type="application/wasm")),
        Route("/solver.wasm", lambda _: Response(solver_module(), media_type="application/wasm")),
        Route("/worker.js", _worker),
        Mount("/static", PageFiles(directory=STATIC)),
    ]
    return Starlette(routes=routes, middleware=[Middleware(Guard, secret)], lifespan=lifespan)


def _page(path: str, name: str) -> BaseRoute:
    return Route(path, lambda _: FileResponse(STATIC / name / "index.html", media_type=MEDIA_TYPES[".html"]))


def _worker(_: Request) -> Response:
    """As one script, which the page keeps so that hints work after the server has stopped."""
    source = (STATIC / "engine/worker.js").read_text(encoding="utf-8")
    return Response(script(source, STATIC / "engine"), media_type=MEDIA_TYPES[".js"])


def _card(file: GameFile) -> Fields:
    """A game as the home page lists it."""
    if not (edition := file.edition):
        return {"title": file.name, "levels": 0}
    prelude = edition.definition.prelude
    return {
        "title": prelude.title or file.name,
        "author": prelude.author,
        "background": prelude.background_color,
        "levels": len(edition.layouts),
    }


def _thumbnail(file: GameFile, request: Request) -> Response:
    """The level's start, as far as its camera shows it."""
    edition, level = file.edition, request.path_params["level"]
    if not edition or not 1 <= level <= len(edition.layouts):
        raise HTTPException(404)
    try:
        board = edition.game.play(level).board
        return Response(
            png(board, scale=fitting_scale(board.definition, follow(board), THUMBNAIL_SIDE)),
            media_type="image/png",
        )
    except InputError as error:
        raise HTTPException(422, str(error)) from error
