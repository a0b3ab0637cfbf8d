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
from starlette.websockets import WebSocket

from puzzlewright import games
from puzzlewright.errors import InputError
from puzzlewright.media import follow, png
from puzzlewright.media.pictures import fitting_scale
from puzzlewright.web.calculator_session import CalculatorSession
from puzzlewright.web.channel import Channel
from puzzlewright.web.game_file import GameFile
from puzzlewright.web.guard import Guard
from puzzlewright.web.searches import Searches
from puzzlewright.web.secret import Secret
from puzzlewright.web.session import Session
from puzzlewright.web.views import card_view
from puzzlewright.web.workbench.session import WorkbenchSession

STATIC = Path(__file__).parent / "static"
MAX_TABS = 32
SOCKETS_PER_TAB = 2
THUMBNAIL_SIDE = 240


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
        return [
            _page(f"{prefix}/", "game"),
            socket_route(f"{prefix}/socket", lambda channel: Session(channel, file, searches).run()),
            socket_route(
                f"{prefix}/workbench", lambda channel: WorkbenchSession(channel, file, searches).run()
            ),
            Route(f"{prefix}/thumbnails/{{level:int}}", lambda request: _thumbnail(file, request)),
        ]

    def catalogue(_: Request) -> Response:
        return JSONResponse([{"address": f"{prefix}/", **card_view(file)} for prefix, file in files.items()])

    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        watchers = [asyncio.create_task(file.watch()) for file in files.values()]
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
        Mount("/static", StaticFiles(directory=STATIC)),
    ]
    return Starlette(routes=routes, middleware=[Middleware(Guard, secret)], lifespan=lifespan)


def _page(path: str, name: str) -> BaseRoute:
    return Route(path, lambda _: FileResponse(STATIC / name / "index.html"))


def _thumbnail(file: GameFile, request: Request) -> Response:
    """The level's start, as far as its camera shows it."""
    edition, level = file.edition, request.path_params["level"]
    if not edition or not 1 <= level <= len(edition.layouts):
        raise HTTPException(404)
    try:
        board = edition.game.play(level).board
        return Response(
            png(board, scale=fitting_scale(follow(board), THUMBNAIL_SIDE)), media_type="image/png"
        )
    except InputError as error:
        raise HTTPException(422, str(error)) from error
