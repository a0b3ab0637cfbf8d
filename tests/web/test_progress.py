import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from support.web import PUSH, game_text

from puzzlewright.engine import loads
from puzzlewright.web.edition import Edition
from puzzlewright.web.position import Position
from puzzlewright.web.progress import Standing, bookmarked_screen, checkpoints, standings
from puzzlewright.web.store import Store, StoreError, Win

FIRST, SECOND = "P.*.O/.....", "P*O"
CHECKPOINT = PUSH + "\nlate [ Player Flag ] -> [ Player ] checkpoint"


def win(client, level, steps):
    client.open(level)
    assert client.play(steps)["won"]


def test_the_best_count_is_kept_and_survives_a_restart(serve, tab):
    server = serve(game_text(FIRST, "message Next", SECOND))
    client = tab(server)
    for steps in ["DURRR", "RLRRZRR", "RZRRR", "DUDURRR"]:
        win(client, 1, steps)
    client.next("progress", levels=[{"best": 3}, None], resume=1)
    server.stop()
    server.start()
    assert tab(server).next("progress")["levels"] == [{"best": 3}, None]


def test_two_tabs_and_two_servers_add_to_one_record(serve, tab):
    text = game_text(FIRST, SECOND, "P*.O")
    server, other = serve(text), serve(text)
    one, two, three = tab(server), tab(server), tab(other)
    win(one, 1, "RRR")
    one.next("progress", levels=[{"best": 3}, None, None])
    win(three, 3, "RR")
    three.next("progress", levels=[{"best": 3}, None, {"best": 2}])
    win(two, 2, "R")
    assert one.next("progress", levels=[{"best": 3}, {"best": 1}, {"best": 2}])


def test_wins_follow_their_levels_through_edits(serve, tab):
    server = serve(game_text(FIRST, SECOND))
    client = tab(server)
    win(client, 1, "RRR")
    client.next("progress", levels=[{"best": 3}, None])
    edits = [
        (game_text("P*..O", SECOND, FIRST), [None, None, {"best": 3}]),
        (game_text("P.*.O/....#", "P*.O", SECOND, "P*..O"), [{"best": 3}, None, None, None]),
        (game_text(FIRST, SECOND, rules=""), [{"best": None}, None]),
        (game_text(FIRST, prelude="title Renamed"), [{"best": 3}]),
    ]
    for text, levels in edits:
        server.save(text)
        assert client.next("progress", levels=levels)


def test_finishing_the_game_clears_continue_and_keeps_the_wins(serve, tab):
    client = tab(serve(game_text(FIRST, SECOND)))
    win(client, 2, "R")
    assert client.next("progress", levels=[None, {"best": 1}])["resume"] is None


def test_a_checkpoint_is_kept_until_its_level_is_won(serve, tab):
    client = tab(serve(game_text("P.F.*O", SECOND, FIRST, rules=CHECKPOINT)))
    client.open(1)
    client.play("RR")
    client.open(1)
    win(client, 2, "R")
    checkpoint = client.next("progress", resume=2)["checkpoints"]["1"]
    client.open(1, checkpoint=checkpoint)
    client.play("RR")
    assert client.next("progress", levels=[{"best": 4}, {"best": 1}, None])["checkpoints"] == {}


def test_format_1_opens_whole():
    progress = Store(Path(__file__).with_name("progress-1.json"), "crates").read()
    edition = Edition(loads(game_text(FIRST, "P.F..*O", rules=CHECKPOINT)))
    assert standings(progress, edition) == [Standing(3), None]
    checkpoint = checkpoints(progress, edition)[2]
    assert (bookmarked_screen(progress, edition), checkpoint.count) == (1, 2)
    assert "player" in checkpoint.to_board(edition.definition, edition.game.levels[1]).rows[0][2]


@pytest.mark.parametrize(("text", "reason"), [('{"version": 2}', "newer"), ('{"version": 1, "wi', "damaged")])
def test_a_file_that_cannot_be_read_is_reported_and_left_alone(serve, tab, text, reason):
    server = serve(game_text(FIRST, SECOND))
    client = tab(server)
    win(client, 1, "RRR")
    client.next("progress", levels=[{"best": 3}, None])
    (path,) = server.progress_folder.glob("*.json")
    path.write_text(text)
    win(client, 2, "R")
    assert reason in client.next("trouble")["text"]
    assert path.read_text() == text


def add(store, level):
    with store.change() as progress:
        progress.wins.append(Win(count=1, position=Position(level=level, seed="1"), puzzle=str(level)))


def test_writers_do_not_lose_each_others_changes(tmp_path):
    path = tmp_path / "game.json"
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda level: add(Store(path, "game"), level), range(1, 13)))
    assert len(json.loads(path.read_text())["wins"]) == 12


def test_a_failed_write_leaves_the_old_file(tmp_path, monkeypatch):
    store = Store(tmp_path / "game.json", "game")
    add(store, 1)

    def full_disk(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", full_disk)
    with pytest.raises(StoreError, match="No space left"):
        add(store, 2)
    assert len(store.read().wins) == 1
