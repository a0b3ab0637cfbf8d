import os
import stat
import threading

import pytest

from puzzlewright.errors import InputError
from puzzlewright.files import EncodingError, decode, replace_file
from puzzlewright.language import CompileError, read_source

TEXT = "The “Café” is a little naïve, à la carte\r\n€5\n"


@pytest.mark.parametrize(
    "data",
    [TEXT.encode(name) for name in ("utf-8", "utf-8-sig", "cp1252")]
    + [("\ufeff" + TEXT).encode(name) for name in ("utf-16-le", "utf-16-be")],
)
def test_text_goes_back_to_the_bytes_that_it_came_from(data):
    decoded = decode(data)
    assert (decoded.text, decoded.encode(TEXT)) == (TEXT, data)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("title Długa ścieżka", "cp1250"),
        ("title Длинная дорога", "cp1251"),
        ("title “ÉTÉ” à Paris", "cp1252"),
    ],
)
def test_the_code_pages_of_windows_are_told_apart(text, encoding):
    decoded = decode(text.encode(encoding))
    assert (decoded.text, decoded.encode(f"{text}!")) == (text, f"{text}!".encode(encoding))


@pytest.mark.parametrize(
    "data",
    [
        "é\n".encode() + b"\xe9",
        b"\xef\xbb\xbf\n\xe9",
        b"a\r\x98\x81\x90",
        "a\nb".encode("utf-16")[:-1],
    ],
)
def test_a_byte_that_does_not_fit_is_refused_with_its_line(data):
    with pytest.raises(EncodingError) as refusal:
        decode(data)
    assert refusal.value.line == 2


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"<html><script>var loadableGameDat={}</script>", "before April 2014"),
        ("title é\n".encode() + b"author \xe9", "line 2: The byte 0xE9"),
    ],
)
def test_a_game_that_cannot_be_had_from_its_file_says_why(data, words, tmp_path):
    (tmp_path / "game").write_bytes(data)
    with pytest.raises(CompileError, match=words):
        read_source(tmp_path / "game")


def test_a_file_that_another_is_reading_is_replaced(tmp_path):
    path = tmp_path / "file"
    path.write_bytes(b"old")
    closing = threading.Timer(0.1, path.open("rb").close)
    closing.start()
    replace_file(path, b"new")
    closing.join()
    assert path.read_bytes() == b"new"


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX links and modes")
def test_a_replaced_file_keeps_its_links_and_permissions(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    replace_file(real, b"old")
    real.chmod(0o640)
    link.symlink_to(real)
    with real.open("rb") as reader:
        replace_file(link, b"new")
        assert reader.read() == b"old"
    assert (real.read_bytes(), stat.S_IMODE(real.stat().st_mode)) == (b"new", 0o640)
    assert link.is_symlink() and set(tmp_path.iterdir()) == {real, link}


def test_a_full_disk_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    def fail(descriptor):
        raise OSError(28, "No space left on device")

    path = tmp_path / "file"
    path.write_bytes(b"old")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(InputError, match="No space left"):
        replace_file(path, b"new")
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (b"old", [path])
