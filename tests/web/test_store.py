import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from puzzlewright.web.store import ProgressEntry, Store, StoreError

FORMAT_1 = Path(__file__).with_name("progress-1.json")


def add(store, name, time=1):
    store.merge({name: ProgressEntry(time=time, value={"at": time})})


def test_format_1_is_kept_whole_through_a_change(tmp_path):
    old = json.loads(FORMAT_1.read_text())
    store = Store(tmp_path / "game.json", "crates")
    store.path.write_bytes(FORMAT_1.read_bytes())
    add(store, "new")
    values = [entry.value for entry in store.read().values()]
    assert values == [old["bookmark"], *old["checkpoints"].values(), *old["wins"], {"at": 1}]


def test_the_later_entry_stands_in_whichever_order_they_come(tmp_path):
    store = Store(tmp_path / "game.json", "game")
    for time in [2, 3, 1]:
        add(store, "bookmark", time)
    assert store.read()["bookmark"].value == {"at": 3}


@pytest.mark.parametrize(("text", "reason"), [('{"version": 3}', "newer"), ('{"version": 1, "wi', "damaged")])
def test_a_file_that_cannot_be_read_is_left_alone(tmp_path, text, reason):
    store = Store(tmp_path / "game.json", "game")
    store.path.write_text(text)
    with pytest.raises(StoreError, match=reason):
        add(store, "bookmark")
    assert store.path.read_text() == text


def test_writers_do_not_lose_each_others_changes(tmp_path):
    path = tmp_path / "game.json"
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda name: add(Store(path, "game"), name), "abcdefghijkl"))
    assert len(Store(path, "game").read()) == 12


def test_a_failed_write_leaves_the_old_file(tmp_path, monkeypatch):
    store = Store(tmp_path / "game.json", "game")
    add(store, "first")

    def full_disk(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", full_disk)
    with pytest.raises(StoreError, match="No space left"):
        add(store, "second")
    assert list(store.read()) == ["first"]
