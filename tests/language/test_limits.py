import gc

import pytest
from support.sources import compiled, source

from puzzlewright.errors import LimitError
from puzzlewright.language import CompileError, compile_game, read_source


def many_objects(count):
    names = [f"o{number}" for number in range(count)]
    return {
        "objects": "".join(f"{name}\nred\n\n" for name in names),
        "legend": "many = " + " or ".join(names),
        "layers": " ".join(names),
    }


def ragged(width, height):
    return "p" * width + "\np" * (height - 1) + "\n\n"


TOO_LARGE = {
    "8 MB": lambda: source(prelude="(" + "é" * 2**22 + ")"),
    "200,000 lowered rules": lambda: source("[" + "|".join(["moving ax"] * 40) + "] -> win"),
    "10,000,000 cells and terms": lambda: source("right [" + "moving a|" * 7 + "a|" * 200 + "] -> win"),
    "250,000 cells in a level": lambda: source(levels=ragged(501, 500)),
    "10,000,000 cells in all": lambda: source(levels=ragged(250_000, 1) + ragged(25_000, 10) * 40),
    "50,000,000 characters": lambda: source(
        prelude=f"TAGS\n====\nlong = {'a' * 30_000}\nn = {' '.join(map(str, range(100)))}",
        objects="thing:long:n:n\nred",
    ),
    "100,000 entries": lambda: source(legend="n = a\n" * 100_000),
    "2,000,000 labels": lambda: source("(label: a)\n" * 2_001 + "[a] -> win\n" * 1_000),
    "5,000 objects": lambda: source(**many_objects(5_000)),
    "1,000 collision layers": lambda: source(layers="a\n" * 1_000),
    "2,000,000 members": lambda: source(**many_objects(4_000) | {"layers": "many " * 501}),
}


@pytest.mark.parametrize("limit", TOO_LARGE)
def test_past_a_limit_comes_a_refusal_that_names_it(limit):
    with pytest.raises(CompileError, match=limit) as refusal:
        compile_game(TOO_LARGE[limit]())
    assert isinstance(refusal.value, LimitError)
    assert gc.isenabled()


def test_lowered_rules_add_up_over_the_game():
    rule = "[" + "|".join(["moving a"] * 6) + "] -> win\n"  # 62,500 variants
    with pytest.raises(LimitError) as refusal:
        compiled(rule * 4)
    assert refusal.value.diagnostics[0].line == source(rule).split("\n").index(rule.strip()) + 4


def test_the_largest_level_compiles():
    assert len(compiled(levels=ragged(500, 500)).levels[0].cells) == 250_000


def test_a_huge_file_is_refused(tmp_path):
    path = tmp_path / "huge.txt"
    with path.open("wb") as file:
        file.truncate(2**26)
    with pytest.raises(LimitError, match="8 MB"):
        read_source(path)


@pytest.mark.parametrize("entry", ["n{1} = n{0}", "n{1} = n{0} or n{0}"])
def test_a_deep_legend_neither_recurses_nor_doubles(entry):
    legend = "\n".join(["n0 = ab", *(entry.format(number, number + 1) for number in range(3_000))])
    game = compiled("[n3000] -> win", legend=legend)
    assert game.rules.groups[0].variants[0].brackets[0][0][0].pattern.any_of[0].bit_count() == 2


def test_a_file_of_errors_is_not_read_to_its_end():
    with pytest.raises(CompileError, match="Stopped after 1,000 errors") as refusal:
        compile_game("junk\n" * 5_000)
    assert len(refusal.value.diagnostics) == 1_001
    assert len(str(refusal.value).split("\n")) < 10
