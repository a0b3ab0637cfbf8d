import doctest
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[1] / "docs"


@pytest.mark.parametrize(
    "page", ["python.md", "environment.md", "dialect.md", "architecture.md", "../README.md"]
)
def test_the_examples_print_what_the_page_says(page):
    outcome = doctest.testfile(str(DOCS / page), module_relative=False, encoding="utf-8")
    assert outcome.attempted
    assert not outcome.failed
