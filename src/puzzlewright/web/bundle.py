"""The page's ES modules as one classic script, since a page opened from disk may load no other file.

This reads only what our own modules use: `import { a, b } from "./c.js"`, and `export` before a declaration.
Each module becomes a function that returns its exports, placed after the modules that it imports.
Comments on lines of their own are left out, which saves a third.
"""

import json
import re
from pathlib import Path

STATIC = Path(__file__).parent / "static"

_IMPORT = re.compile(r'^import (\{[^}]*\}) from "(\.[^"]+)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:const|class|(?:async )?function\*?) (\w+))", re.MULTILINE)
_COMMENT_LINES = re.compile(r"^ *(?://[^\n]*|/\*\*(?:(?!\*/).)*\*/)\n", re.MULTILINE | re.DOTALL)
_OTHER_MODULE_SYNTAX = re.compile(r"^(?:import|export)\b.*", re.MULTILINE)


def script(entry: str, folder: Path = STATIC) -> str:
    """The text of a module, which imports from `folder`, with all that it needs."""
    modules: dict[Path, str] = {}

    def name(path: Path) -> str:
        return f"modules[{json.dumps(path.relative_to(STATIC.resolve()).as_posix())}]"

    def function(text: str, folder: Path) -> str:
        def binding(found: re.Match[str]) -> str:
            path = (folder / found[2]).resolve()
            if path not in modules:
                modules[path] = function(path.read_text(encoding="utf-8"), path.parent)
            return f"const {found[1].replace(' as ', ': ')} = {name(path)};"

        exports = ", ".join(found[2] for found in _EXPORT.finditer(text))
        body = _EXPORT.sub(r"\1", _IMPORT.sub(binding, _COMMENT_LINES.sub("", text)))
        if other := _OTHER_MODULE_SYNTAX.search(body):
            raise ValueError(f"cannot bundle: {other[0]}")
        return f"(() => {{\n{body}\nreturn {{ {exports} }};\n}})();\n"

    last = function(entry, folder)
    definitions = "".join(f"{name(path)} = {module}" for path, module in modules.items())
    return f'"use strict";\nconst modules = {{}};\n{definitions}{last}'
