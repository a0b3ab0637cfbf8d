"""A game and its player as one HTML file that loads nothing else."""

import html
import json
import re
import zlib
from base64 import b85encode
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from pydantic_core import to_json

from puzzlewright.engine import Game
from puzzlewright.language.definition import Level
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


class Known(NamedTuple):
    """A level's solution, as a page is told it."""

    moves: str
    shortest: bool
    key_moves: Sequence[Mapping[str, object]] = ()


def standalone(game: Game, *, solutions: Mapping[int, Known] | None, source: str | None = None) -> str:
    """With None for `solutions` the page gives no hints. `source` replaces the text that it carries."""
    source = game.definition.source if source is None else source
    content = page_data(game, solutions or {})
    parts = {"game": to_json(content, inf_nan_mode="null"), "engine": engine_module()}
    if solutions is None:
        player = script(_START + "startExported();")
    else:
        player = script(_START + 'import { Hints } from "./engine/hints.js";\nstartExported(Hints);')
        worker = script(_static("engine/worker.js"), STATIC / "engine")
        parts |= {"solver": solver_module(), "worker": worker.encode()}
    parts["player"] = player.encode()
    packed = {name: zlib.compress(part, 9) for name, part in parts.items()}
    packed["levels"] = pack_levels(game, range(1, len(game.levels) + 1), hints=solutions is not None)

    shell = _SERVED_ONLY.sub("", _static("game/index.html")).replace(_ICONS, "")
    head, body = shell.removesuffix("</body>\n</html>\n").split("</head>")
    lines = [
        head.rstrip(),
        f'<meta http-equiv="Content-Security-Policy" content="{POLICY}">',
        f"<title>{html.escape(content['game']['title'])}</title>",
        f"<style>\n{''.join(map(_static, _STYLES))}</style>",
        f"</head>{body}",
        f'<div id="icons" hidden>{_static("common/icons.svg")}</div>',
        *(
            f'<script id="data-{name}" type="text/plain">{_base85(part)}</script>'
            for name, part in packed.items()
        ),
        f"<script>\n{_static('game/unpack.js')}</script>",
        f"<script>var sourceCode = {_script_string(source)};</script>",
        "</body>\n</html>\n",
    ]
    return "\n".join(lines)


def page_data(game: Game, solutions: Mapping[int, Known]) -> dict[str, Any]:
    """What `static/game/exported.js` starts from."""
    edition = Edition(game)
    known = {level: Known(*own)._asdict() for level, own in solutions.items()}
    rows = [_rows(edition, level) for level in game.levels]
    return {
        "game": game_view(edition, digest((game.title, edition.revision))),
        # What `static/game/identity.js` knows a game by. Levels go by their text, which outlasts a renaming.
        "identity": {
            "name": digest((game.title, game.definition.prelude.author)),
            "levels": [digest(own)[:8] for own in rows],
        },
        "rows": rows,
        "solutions": [known.get(number) for number in range(1, len(rows) + 1)],
    }


def _rows(edition: Edition, level: Level) -> list[str]:
    return [edition.lines[span.line - 1].strip().lower() for span in level.row_spans]


def _base85(part: bytes) -> str:
    """A sixteenth shorter than base 64. `unpack.js` reads it. `<` is replaced, as it could begin markup."""
    return b85encode(part).decode().replace("<", ":")


def _static(name: str) -> str:
    return (STATIC / name).read_text(encoding="utf-8")


def _script_string(text: str) -> str:
    """A literal that cannot end its script, nor be taken for the assignment that `read_source` looks for."""
    return json.dumps(text).replace("<", r"\u003c").replace("sourceCode", r"\u0073ourceCode")
