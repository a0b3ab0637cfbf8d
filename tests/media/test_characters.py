from hypothesis import given, settings
from hypothesis import strategies as st
from support.crates import crates

import puzzlewright as pw
from puzzlewright import media
from puzzlewright.engine import Board

GAME = pw.loads(crates("p*o. #..o"))


def test_text_uses_the_games_glyphs_and_names_the_rest():
    play = GAME.play()
    play.press("R")
    assert media.text(play.board).splitlines() == [
        ".pc.",
        "#..o",
        "",
        ". = background",
        "o = background and target",
        "p = background and player",
        "# = background and wall",
        "c = background and target and crate",
    ]


@settings(deadline=None)
@given(st.lists(st.integers(0, 31), min_size=24, max_size=24))
def test_text_can_be_read_back(cells):
    board = Board.from_cells(GAME.definition, 6, 4, tuple(cells))
    rows, entries = media.text(board).split("\n\n")
    legend = {entry[0]: set(entry[4:].split(" and ")) - {"(empty)"} for entry in entries.splitlines()}
    assert [[legend[glyph] for glyph in row] for row in rows.splitlines()] == [
        list(row) for row in board.rows
    ]


def test_a_legend_never_runs_out_of_characters():
    names = [f"thing{number}" for number in range(12)]
    source = crates("p*o").replace("LEGEND", "".join(f"{name}\nred\n\n" for name in names) + "LEGEND")
    legend = media.TextLegend(pw.loads(source.replace("RULES", "\n".join([*names, "RULES"]))).definition)
    assert len({legend.glyph(cell) for cell in range(5000)}) == 5000


def test_a_terminal_gets_sprites_if_they_fit_and_glyphs_if_not():
    board = GAME.play().board
    assert media.coloured(board, columns=20).plain.splitlines() == ["▀" * 20] * 5
    narrow = media.coloured(board, columns=19)
    assert narrow.plain == media.text(board)
    assert narrow.spans[1].style == "#ffffff on #555500"
