import pytest
from support.crates import crates

from puzzlewright.language import compile_game

RULE = "[ Wall ] -> [ ]"


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["R (label: Dig)", "R"], {"dig": [0]}),
        (["(label: dig)", "R", "(why)", "R", "", "R"], {"dig": [1, 3]}),
        (["(walls give way. Label : dig, wear)", "", "R"], {"dig": [2], "wear": [2]}),
        (
            ["(label: a)", "R", "(label: b)", "R (label: c)", "", "R (label: a)"],
            {"a": [1, 5], "b": [3], "c": [3]},
        ),
        (["R message (label: dig)"], {}),
        (["(R (label: dig))", "R"], {}),
        (["(", "(label: dig)", "R", ")", "R"], {}),
    ],
)
def test_a_label_names_its_line_or_the_paragraph_below(lines, expected):
    source = crates("p#o", rules="\n".join(lines).replace("R", RULE), prelude="(label: far)")
    first = source.split("\n").index("RULES") + 3
    labels = compile_game(source).labels
    assert {name: sorted(line - first for line in found) for name, found in labels.items()} == expected


def test_labels_in_a_game_with_slash_comments():
    rules = f"// label: dig\n{RULE}\n\n{RULE} // label: wear"
    source = crates("p#o", rules=rules, prelude="// Slashes.")
    first = source.split("\n").index(RULE) + 1
    assert compile_game(source).labels == {"dig": {first}, "wear": {first + 2}}
