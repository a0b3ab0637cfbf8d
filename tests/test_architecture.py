"""The source keeps to what docs/architecture.md says of it."""

import ast
import re
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).parents[1]
PACKAGE = ROOT / "src/puzzlewright"
MODULES = {path: ast.parse(path.read_text(encoding="utf-8")) for path in PACKAGE.rglob("*.py")}


def rows_of_packages():
    table = (ROOT / "docs/architecture.md").read_text(encoding="utf-8").split("## ")[1]
    cells = re.findall(r"^\| (`.*?) \|", table, re.MULTILINE)
    return {name: row for row, cell in enumerate(cells) for name in re.findall(r"`(\w+)`", cell)}


def imported_packages(module):
    for node in ast.walk(module):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("puzzlewright"):
            yield from node.module.split(".")[1:2] or [alias.name for alias in node.names]


def test_imports_point_down_the_table():
    rows = rows_of_packages() | {"__init__": -1, "__main__": -1}
    imports = {
        (path.relative_to(PACKAGE).parts[0].removesuffix(".py"), imported)
        for path, module in MODULES.items()
        for imported in imported_packages(module)
    }
    assert [(own, other) for own, other in imports if own != other and rows[own] >= rows[other]] == []


def test_a_class_name_means_one_thing():
    names = Counter(
        node.name for module in MODULES.values() for node in module.body if isinstance(node, ast.ClassDef)
    )
    assert [name for name, count in names.items() if count > 1 and not name.startswith("_")] == []
