"""A game and its player as one HTML file that loads nothing else."""

import html
import json
import re
import zlib
from base64 import b64encode
from collections.abc import Mapping

from pydantic_core import to_json

from puzzlewright.engine import Game
from puzzlewright.wasm import engine_module, pack_levels, solver_module
from puzzlewright.web.bundle import STATIC, script
from puzzlewright.web.edition import Edition, digest
from puzzlewright.web.views import game_view

POLICY = (
    "default-src 'none'; script-src 'unsafe-inline' 'wasm-unsafe-eval' blob:; "
    "style-src 'unsafe-inline'; img-src data:"
)

_ICONS = "/static/common/icons.svg"
_STYLES = ("common/base.css", "game/player.css")
_SERVED_ONLY = re.compile(r"<!-- served -->.*?<!-- /served -->", re.DOTALL)
_START = 'import { startExported } from "./game/exported.js";\n'


def standalone(game: Game, *, solutions: Mapping[int, tuple[str, bool]] | None) -> str:
    """`solutions` has, for some levels, moves and whether they are shortest. With None there are no hints."""
    edition = Edition(game)
    view = game_view(edition, digest((game.title, edition.revision)))
    numbers = range(1, len(game.levels) + 1)
    known = {
        level: {"moves": moves, "shortest": is_shortest}
        for level, (moves, is_shortest) in (solutions or {}).items()
    }
    content = {"game": view, "identity": _identity(edition), "solutions": [known.get(n) for n in numbers]}
    parts = {"game": to_json(content, inf_nan_mode="null"), "engine": engine_module()}
    if solutions is None:
        player = script(_START + "startExported();")
    else:
        player = script(_START + 'import { Hints } from "./engine/hints.js";\nstartExported(Hints);')
        worker = script(_static("engine/worker.js"), STATIC / "engine")
        parts |= {"solver": solver_module(), "worker": worker.encode()}
    parts["player"] = player.encode()
    packed = {name: zlib.compress(part, 9) for name, part in parts.items()}
    packed["levels"] = pack_levels(game, numbers, hints=solutions is not None)

    shell = _SERVED_ONLY.sub("", _static("game/index.html")).replace(_ICONS, "")
    head, body = shell.removesuffix("</body>\n</html>\n").split("</head>")
    lines = [
        head.rstrip(),
        f'<meta http-equiv="Content-Security-Policy" content="{POLICY}">',
        f"<title>{html.escape(view['title'])}</title>",
        f"<style>\n{''.join(map(_static, _STYLES))}</style>",
        f"</head>{body}",
        f'<div id="icons" hidden>{_static("common/icons.svg")}</div>',
        *(
            f'<script id="data-{name}" type="text/plain">{b64encode(part).decode()}</script>'
            for name, part in packed.items()
        ),
        f"<script>\n{_static('game/unpack.js')}</script>",
        f"<script>var sourceCode = {_script_string(game.definition.source)};</script>",
        "</body>\n</html>\n",
    ]
    return "\n".join(lines)


def _identity(edition: Edition) -> Mapping[str, object]:
    """What `static/game/identity.js` knows a game by. Levels go by their text, which outlasts a renaming."""
    rows = (
        [edition.lines[span.line - 1].strip().lower() for span in level.row_spans]
        for level in edition.game.levels
    )
    name = digest((edition.game.title, edition.definition.prelude.author))
    return {"name": name, "levels": [digest(level)[:8] for level in rows]}


def _static(name: str) -> str:
    return (STATIC / name).read_text(encoding="utf-8")


def _script_string(text: str) -> str:
    """A literal that cannot end its script, nor be taken for the assignment that `read_source` looks for."""
    return json.dumps(text).replace("<", r"\u003c").replace("sourceCode", r"\u0073ourceCode")
