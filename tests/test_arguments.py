"""A wrong argument gives an error that names it."""

import pytest

import puzzlewright as pw
from puzzlewright import authoring, design, media

CALLS = [
    ("game", lambda game: pw.load(game)),
    ("text", lambda game: pw.loads(b"OBJECTS")),
    ("moves", lambda game: pw.parse_moves(None)),
    ("checkpoint", lambda game: game.play(1, checkpoint=2)),
    ("planes", lambda game: game.board_from_planes([[[1]], [[1, 0]]])),
    ("board", lambda game: media.text(game.play(1))),
    ("board", lambda game: media.png(game.play(1))),
    ("play", lambda game: media.film(game, "U")),
]
for job in (authoring.analyze, design.tighten, design.vary):
    CALLS += [
        ("game", lambda game, job=job: job("add-man")),
        ("level", lambda game, job=job: job(game, "1")),
        ("limits", lambda game, job=job: job(game, 1, 10)),
    ]


@pytest.mark.parametrize(("name", "call"), CALLS)
def test_the_error_names_the_argument(name, call):
    with pytest.raises(pw.InputError, match=f"`{name}` must be"):
        call(pw.load("add-man"))
