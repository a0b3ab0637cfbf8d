import re
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_every_code_has_its_mend_in_the_manual():
    manual = (ROOT / "docs/language.md").read_text(encoding="utf-8")
    sources = (
        path.read_text(encoding="utf-8") for path in (ROOT / "src/puzzlewright/language").rglob("*.py")
    )
    codes = {
        code for text in sources for code in re.findall(r'(?:error|warning|fatal)\)?\(\s*"([a-z-]+)",', text)
    }
    assert len(codes) > 90
    assert {code for code in codes if f"`{code}`" not in manual} == set()
