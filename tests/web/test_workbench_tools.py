"""Sprites, sounds, the curve, and the links to and from an editor."""

import pytest
from support.web import PUSH, game_text

from puzzlewright import load
from puzzlewright.authoring import read_solutions
from puzzlewright.design.rating import Rating
from puzzlewright.errors import InputError
from puzzlewright.search import Verdict
from puzzlewright.web import handover
from puzzlewright.web.workbench.curve import find_gaps
from puzzlewright.web.workbench.sounds import replace_seed
from puzzlewright.web.workbench.sprites import Sprite, read_sprite, replace_sprite

ROWS = ["..0..", "11111", ".111.", ".0.0.", ".0.0."]
DRAWN = "Player (our hero)\n  Red Blue (skin, coat)\n  " + "\n  ".join(ROWS) + " (feet)"
TEXT = game_text("P*O", sounds="Crate move 11 (scrape)\nsfx0 22").replace("Player\n#ff0000", DRAWN)


def edited(tmp_path, text, change, *arguments):
    path = tmp_path / "game.txt"
    path.write_bytes(text.replace("\n", "\r\n").encode())
    return change(path, load(path).definition, *arguments).after.decode().replace("\r\n", "\n")


@pytest.mark.parametrize(
    ("name", "colors", "rows", "old", "new"),
    [
        ("player", ["red", "blue"], ROWS, "", ""),
        ("player", ["red", "blue"], [*ROWS[:4], "00.00"], ".0.0. (feet)", "00.00 (feet)"),
        ("player", ["red", "#123456", "pink"], ROWS, "Red Blue", "Red #123456 pink"),
        ("wall", ["grey"], ["00000"] * 5, "#808080", "grey"),
        ("wall", ["#808080"], ["0.0.0"] * 5, "#808080", "#808080" + "\n0.0.0" * 5),
    ],
)
def test_only_a_sprites_own_lines_change(tmp_path, name, colors, rows, old, new):
    sprite = Sprite(colors=colors, rows=rows)
    assert edited(tmp_path, TEXT, replace_sprite, name, sprite) == TEXT.replace(old, new)


def test_a_colour_can_go_and_a_sprite_of_next_has_any_size(tmp_path):
    text = game_text("P*O", prelude="sprite_size 3").replace("#ff0000", "red blue\n010\n1.")
    assert "red\n0.0\n...\n" in edited(
        tmp_path, text, replace_sprite, "player", Sprite(colors=["red"], rows=["0.0", "..."])
    )
    assert read_sprite(load(tmp_path / "game.txt").definition, "player").rows == ["010", "1.."]


@pytest.mark.parametrize(("colors", "rows"), [(["rde"], ROWS), (["red"], ROWS), (["red"], ["0"]), ([], [])])
def test_a_sprite_that_would_not_read_back_is_refused(tmp_path, colors, rows):
    with pytest.raises(InputError, match="left alone"):
        edited(tmp_path, TEXT, replace_sprite, "player", Sprite(colors=colors, rows=rows))


@pytest.mark.parametrize(
    ("trigger", "seed", "old", "new"),
    [
        ("crate move", "907", "move 11", "move 907"),
        ("player cantmove up", "5", "sfx0 22", "sfx0 22\nplayer cantmove up 5"),
        ("sfx0", None, "sfx0 22\n", ""),
    ],
)
def test_only_a_sounds_own_line_changes(tmp_path, trigger, seed, old, new):
    assert edited(tmp_path, TEXT, replace_seed, trigger, seed) == TEXT.replace(old, new)


def test_a_game_gains_a_section_for_its_first_sound(tmp_path):
    text = game_text("P*O").replace("SOUNDS\n\n\n", "")
    section = "* = Crate\n\n=======\nSOUNDS\n=======\n\nundo 7\n"
    assert edited(tmp_path, text, replace_seed, "undo", "7") == text.replace("* = Crate\n", section)


@pytest.mark.parametrize("trigger", ["ghost move", "crate", "rules", "(", "", "undo 1\nrestart"])
def test_a_sound_that_the_game_cannot_have_is_refused(tmp_path, trigger):
    with pytest.raises(InputError, match="no sound for"):
        edited(tmp_path, TEXT, replace_seed, trigger, "7")


def test_a_sprite_and_a_sound_are_taken_back_after_another_edit(serve, tab):
    server = serve(TEXT)
    client = tab(server, "workbench")
    sprite = {"colors": ["red", "green"], "rows": ROWS[::-1]}
    client.ask("save_sprite", revision=client.next("edition")["revision"], name="player", sprite=sprite)
    client.ask("save_sound", revision=client.next("edition")["revision"], trigger="undo", seed="7")
    server.save(server.path.read_text().replace("title Crates", "title Boxes"))
    assert [client.ask("undo_edit").get("error") for _ in range(2)] == [None, None]
    assert server.path.read_text() == TEXT.replace("title Crates", "title Boxes").replace("Blue", "blue")


def test_gaps_are_jumps_and_mechanics_that_no_level_teaches_alone():
    def rated(difficulty, *essential):
        return Rating(Verdict.SOLVED, difficulty=difficulty, essential=dict.fromkeys(essential, ()))

    ratings = {1: rated(2, "push"), 2: rated(42, "push"), 3: rated(5), 4: rated(45, "ice", "key"), 5: None}
    assert [gap[1:] for gap in find_gaps(ratings, ["push", "ice", "key", "bomb"])] == [
        (1, (12, 32), ("push",)),
        (3, (0, 12), ("ice",)),
        (5, (0, 45), ("bomb",)),
    ]


def test_levels_are_rated_and_a_gap_is_filled_with_a_recorded_level(serve, tab):
    server = serve(game_text("#####/#P*O#/#####", rules=f"{PUSH} (label: push)"))
    client = tab(server, "workbench")
    revision = client.next("edition")["revision"]
    client.ask("survey", first=1)
    assert client.next("rating")["essential"] == ["push"]
    assert 'data-level="1"' in client.ask("curve", width=400)["picture"]
    client.ask("fill", serial=1, difficulty=[0, 20], mechanics=["push"])
    while not (offers := client.next("fillers")["offers"]):
        pass
    client.ask("stop", work="fillers")
    client.ask("insert_level", revision=revision, level=0, draft=offers[0]["draft"], moves=offers[0]["moves"])
    [record] = read_solutions(server.path.with_suffix(".solutions")).records
    assert (record.level, record.moves, record.essential) == (1, offers[0]["moves"], ("push",))


def test_an_editor_and_the_workbench_send_each_other_to_a_place(serve, tab, monkeypatch, tmp_path):
    server, folder, shown = serve(game_text("P*O", "P*.O")), tmp_path / "handover", []
    monkeypatch.setattr(handover, "PATIENCE_SECONDS", 60)
    link, fragment = handover.open_level(server.path, 2, folder).split("#")
    assert (server.get("/", query=link.removeprefix(server.url)).status, fragment) == (303, "level=2")
    client = tab(server, "workbench")
    client.next("edition")
    assert handover.open_level(server.path, 2, folder) == ""
    assert client.next("go_to")["level"] == 2
    with handover.listen(lambda *place: shown.append(place) or True, folder):
        assert "error" not in client.ask("show_line", line=7, column=3)
    assert shown == [(server.path.resolve(), 7, 3)]

    monkeypatch.setattr(handover, "PATIENCE_SECONDS", 0.2)
    assert handover.open_level(tmp_path / "other.txt", 1, folder) is None
    assert "puzzlewright lsp" in client.ask("show_line", line=7)["error"]
