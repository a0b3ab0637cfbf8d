import os
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from puzzlewright.authoring import (
    Record,
    Solutions,
    parse_solutions,
    read_solutions,
    solutions_path,
    write_solutions,
)
from puzzlewright.errors import InputError

FORMAT_1 = """\
# About the game.
format 1

# About level 1.
level 1: RRU  # the trick
trail 5f0c-a1a17e
| #..o#
| #p..#
# More about it.

level 2: unsolvable

removed: L
| op

# The end.
"""


def test_format_1_is_read_whole_and_written_back_unchanged():
    solutions = parse_solutions(FORMAT_1)
    assert [(record.level, record.moves) for record in solutions.records] == [
        (1, "RRU"),
        (2, None),
        (None, "L"),
    ]
    assert solutions.records[0].layout == ("#..o#", "#p..#")
    assert solutions.records[0].comments_above == ("# About level 1.",)
    assert solutions.records[0].comments_below == ("# More about it.",)
    assert solutions.text() == FORMAT_1


def test_a_file_that_the_first_release_wrote_opens_whole():
    path = Path(__file__).parent / "stored" / "format-1.solutions"
    solutions = read_solutions(path)
    assert [record.moves for record in solutions.records] == ["RRR", "DDRRUUR", None, "L"]
    assert solutions.text() == path.read_text(encoding="utf-8")


def test_a_file_that_the_second_release_wrote_opens_whole():
    path = Path(__file__).parent / "stored" / "format-2.solutions"
    solutions = read_solutions(path)
    assert [record.moves for record in solutions.records] == ["RR", "RRR", "RRL", "(1,0)[2,0]"]
    assert [record.needs for record in solutions.records] == [("pull", "key R"), ("43",), (), ()]
    assert solutions.text() == path.read_text(encoding="utf-8")


def test_essential_mechanics_make_a_file_format_3():
    solutions = parse_solutions("level 1: R\nEssential: Drift, push-crate\nrules drift:09ab11-77c0de")
    assert solutions.records[0].essential == ("drift", "push-crate")
    assert solutions.text().startswith("format 3\n\nlevel 1: R\nessential drift, push-crate\nrules drift:09")
    assert parse_solutions(solutions.text()) == solutions


@pytest.mark.parametrize(
    "typed", ["needs drift, key X", "Needs: Drift,KEY x,", "needs drift # why\nneed key x"]
)
def test_needs_make_a_file_format_2(typed):
    solutions = parse_solutions(f"format 1\nlevel 1: R\n{typed}\n| p.")
    assert solutions.records[0].needs == ("drift", "key X")
    assert solutions.text().startswith("format 2\n\nlevel 1: R\nneeds drift, key X\n")
    assert parse_solutions(solutions.text()) == solutions


@pytest.mark.parametrize(
    "content",
    [
        b"\xef\xbb\xbfformat 1\r\nlevel 1: RRU\r\n",
        b"  Level 1 : r r u  ",
        b"level\t1:R, R, U\r",
        b"level 01: rru#",
    ],
)
def test_a_file_as_people_type_and_save_it(tmp_path, content):
    (tmp_path / "file").write_bytes(content)
    assert [(record.level, record.moves) for record in read_solutions(tmp_path / "file").records] == [
        (1, "RRU")
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"format 4\nsomething new", "file:1: this is format 4"),
        (b"format 1\nlevel 1: RRQ", "file:2: 'Q' is not a move"),
        (b"level 1 RR", "file:1: expected `level N: MOVES`"),
        (b"level 0: R", "count from 1"),
        (b"| #p#", "belongs under"),
        (b"<<<<<<< HEAD", "merge conflict"),
        ("# é\n".encode() + b"# \xe9", ":2: The byte 0xE9"),
    ],
)
def test_a_file_that_cannot_be_read_is_explained_and_never_overwritten(tmp_path, content, message):
    path = tmp_path / "file"
    path.write_bytes(content)
    with pytest.raises(InputError, match=message):
        write_solutions(path, Solutions())
    assert path.read_bytes() == content


LINES = [
    "",
    "# a",
    "# b",
    "format 1",
    "format 1 # c",
    "level 1: r",
    "level 2: # d",
    "| #p",
    "trail 0000-00 # e",
]


@settings(deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(LINES), max_size=10))
def test_whatever_is_read_survives_writing_with_every_comment(lines):
    text = "\n".join(lines)
    try:
        solutions = parse_solutions(text)
    except InputError:
        return
    assert parse_solutions(solutions.text()) == solutions
    assert solutions.text().count("# ") == text.count("# ")


def test_a_failed_write_leaves_the_old_file_and_no_litter(tmp_path, monkeypatch):
    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    path = tmp_path / "file"
    path.write_text(FORMAT_1)
    monkeypatch.setattr("os.fsync", full_disk)
    with pytest.raises(InputError, match="No space left"):
        write_solutions(path, Solutions())
    assert list(tmp_path.iterdir()) == [path]
    assert path.read_text() == FORMAT_1


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX links and modes")
def test_writing_keeps_a_link_and_the_permissions(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    real.write_text(FORMAT_1)
    real.chmod(0o640)
    link.symlink_to(real)
    write_solutions(link, Solutions((Record(1, "U"),)))
    assert link.is_symlink()
    assert "level 1: U" in real.read_text()
    assert real.stat().st_mode & 0o777 == 0o640


def test_two_games_in_a_folder_have_their_own_files():
    assert solutions_path("a/cave.txt") == Path("a/cave.solutions")
    assert solutions_path("a/cave.html") == Path("a/cave.html.solutions")


def test_clicks_keep_their_commas_and_make_a_file_format_2():
    solutions = parse_solutions("level 1: r, (3, 4), [0,12] u")
    assert solutions.text() == "format 2\n\nlevel 1: R(3,4)[0,12]U\n"
