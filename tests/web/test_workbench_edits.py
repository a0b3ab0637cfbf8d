"""Which level is which after an edit, and that no edit loses a record or gives it to another level."""

import asyncio
import random
from itertools import count

import pytest
from support.web import PUSH, game_text

from puzzlewright import load, loads
from puzzlewright.authoring import match, read_solutions, record_solution
from puzzlewright.errors import InputError
from puzzlewright.web.draft import Draft
from puzzlewright.web.game_file import GameFile
from puzzlewright.web.workbench.protocol import REQUESTS
from puzzlewright.web.workbench.saving import Saver
from puzzlewright.web.workbench.survey import read_records


class Author:
    """Edits a game in an editor, and in the workbench."""

    def __init__(self, folder, text):
        self.path = folder / "game.txt"
        self.solutions = folder / "game.solutions"
        self.path.write_text(text)
        self.restart()

    def restart(self):
        self.file = GameFile(self.path, self.path.parent / "progress")
        self.saver = Saver(self.file)

    @property
    def ids(self):
        return self.file.lineage.ids

    def type(self, old, new):
        assert old in self.path.read_text()
        self.path.write_text(self.path.read_text().replace(old, new))
        self.file._stamps["file"] = None  # Two writes can fall within one tick of the file system's clock.
        asyncio.run(self.file.refresh())

    def click(self, kind, rows=None, **fields):
        edition = self.file.edition
        if rows:
            fields["draft"] = Draft.from_board(edition.game.parse_board(rows.split("/")))
        if kind == "save_level":
            fields["layout"] = edition.layouts[fields["level"] - 1]
        request = REQUESTS.validate_python({"type": kind, "id": 1, "revision": edition.revision, **fields})
        return asyncio.run(self.saver.write(request))

    def shown(self):
        """Each level's recorded moves, as the workbench has them."""
        return {level: own.moves for level, own in (read_records(self.file, self.file.edition) or {}).items()}

    def tested(self):
        """The same, as `puzzlewright test` has them."""
        by_level = match(read_solutions(self.solutions), load(self.path).definition).by_level
        return {level: own.moves for level, own in by_level.items()}


@pytest.fixture
def author(tmp_path):
    author = Author(tmp_path, game_text("#P*O#", "#P*.O#"))
    for level, moves in enumerate(["R", "RR"], 1):
        record_solution(author.solutions, author.file.edition.game, level, moves)
    return author


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (PUSH, PUSH.removesuffix("]")),
        (PUSH, PUSH.replace("Crate ] ->", "Crate ->")),
        ("#P*.O#", "#P*.O#\n(todo\n######"),
        ("all Target on Crate", "all Target on"),
    ],
)
def test_a_save_that_the_compiler_cuts_is_not_played(author, old, new):
    good = author.file.edition
    author.type(old, new)
    assert author.file.is_broken and author.file.edition is good
    author.type(new, old)
    assert not author.file.is_broken


def test_a_new_level_in_the_place_of_a_deleted_one_has_no_record(author):
    author.click("delete_level", level=2)
    author.click("insert_level", "#....#", level=1)
    author.click("save_level", "#P*O.#", level=2)
    assert author.shown() == author.tested() == {1: "R"}
    author.click("record", level=2, moves="LR")
    assert [(own.level, own.moves) for own in read_solutions(author.solutions).records] == [
        (1, "R"),
        (2, "LR"),
        (None, "RR"),
    ]


def test_records_follow_their_levels_after_a_glyph_has_changed(author):
    author.type("# = Wall\nP", "X = Wall\n# = Wall\nP")
    assert author.tested() == {1: "R", 2: "RR"}
    author.type("#P*O#\n\n#P*.O#", "XP*.OX\n\nXP*OX")
    assert author.shown() == author.tested() == {1: "RR", 2: "R"}


def test_a_delete_is_undone_after_other_edits_with_the_level_in_its_place(tmp_path):
    text = game_text("#P*O#", "message Next\n(the long one)\n#P*.O#", "message Bye")
    author = Author(tmp_path, text)
    ids = author.ids
    author.click("delete_level", level=2)
    author.type("title Crates", "title Boxes")
    author.type("Crate", "Box")
    author.click("undo_edit")
    assert author.path.read_text() == text.replace("Crates", "Boxes").replace("Crate", "Box")
    assert author.ids == ids
    assert author.file.lineage.renamed == {"crate": "box"}


def test_an_undo_never_overwrites_a_later_edit_nor_blocks_an_earlier_undo(author):
    author.click("delete_level", level=1)
    author.click("save_level", "#P*..O#", level=1)
    author.type("#P*..O#", "#P*...O#")
    with pytest.raises(InputError, match="changed since"):
        author.click("undo_edit")
    author.click("undo_edit")
    assert [len(level.cells) for level in load(author.path).levels] == [5, 8]
    assert author.shown() == author.tested() == {1: "R", 2: "RR"}


def test_a_level_passes_its_twin(author):
    first = author.ids[0]
    author.click("insert_level", "#P*O#", level=1)
    for level in (1, 2):
        author.click("move_level", level=level, to=level + 1)
        assert author.ids[level] == first
    assert author.shown() == author.tested() == {2: "RR", 3: "R"}


def test_a_level_that_an_editor_took_out_is_still_missed_by_test(author):
    author.type("\n#P*.O#\n", "")
    author.click("save_level", "#P*O.#", level=1)
    assert [own.level for own in read_solutions(author.solutions).records] == [1, 2]


@pytest.mark.parametrize("seed", range(12))
def test_ids_and_records_stay_with_their_levels_through_any_edits(tmp_path, seed):
    chance, serials = random.Random(seed), count(1)
    wall, crate = "#", "Crate"

    def rows(level):
        """`R` wins each. The second row tells it from the others, and the third changes with each edit."""
        marks = [f"{level[name]:010b}".translate({48: ".", 49: wall}) for name in ("name", "edit")]
        return "/".join([f"P*O{wall * 7}", *marks])

    def typed(level):
        return rows(level).replace("/", "\n") + "\n"

    def fresh():
        return {"name": next(serials) * 37 % 1024, "edit": 0, "id": None, "moves": None}

    levels, clipboard, deleted = [fresh() for _ in range(3)], [], []
    author = Author(tmp_path, game_text(*map(rows, levels)))
    seen, recorded = set(), set()
    for step in range(30):
        for level, name in zip(levels, author.ids, strict=True):
            assert name == level["id"] if level["id"] else name not in seen
            level["id"] = name
            seen.add(name)
        expected = {number: own["moves"] for number, own in enumerate(levels, 1) if own["moves"]}
        assert author.shown() == expected
        assert {own.moves for own in read_solutions(author.solutions).records} >= recorded

        at, to = chance.randrange(len(levels)), chance.randrange(len(levels))
        level, old = levels[at], typed(levels[at])
        action = chance.choice(
            [
                "record",
                "record",
                "add",
                "save",
                "move",
                "delete",
                "undo",
                "retype",
                "cut",
                "paste",
                "insert",
                "glyph",
                "rename",
                "restart",
            ]
        )
        if action == "record" and not level["moves"]:
            level["moves"] = "L" * step + "R"
            recorded.add(level["moves"])
            author.click("record", level=at + 1, moves=level["moves"])
        elif action == "add":
            levels.insert(at + 1, fresh())
            author.click("insert_level", rows(levels[at + 1]), level=at + 1)
        elif action == "save":
            level["edit"] = chance.randrange(1024)
            author.click("save_level", rows(level), level=at + 1)
        elif action == "move":
            levels.insert(to, levels.pop(at))
            author.click("move_level", level=at + 1, to=to + 1)
        elif action == "delete" and len(levels) > 1:
            deleted = [levels.pop(at)]
            author.click("delete_level", level=at + 1)
        elif action == "undo" and deleted:
            levels.insert(author.click("undo_edit")["level"] - 1, deleted.pop())
        elif action == "retype":
            level["edit"] ^= 1 << chance.randrange(10)
            author.type(old, typed(level))
        elif action == "cut" and len(levels) > 1:
            clipboard.append(levels.pop(at))
            author.type(old, "")
        elif action in ("paste", "insert"):
            levels.insert(at, clipboard.pop() if action == "paste" and clipboard else fresh())
            author.type(old, f"{typed(levels[at])}\n{old}")
        elif action == "glyph":
            before, wall = wall, chance.choice([glyph for glyph in "%&$" if glyph != wall])
            text = author.path.read_text()
            author.type(
                text, text[: text.index("LEGEND")] + text[text.index("LEGEND") :].replace(before, wall)
            )
        elif action == "rename":
            author.type(crate, crate := f"Crate{step}x")
        elif action == "restart":
            author.restart()
            deleted = []
        if action in ("add", "save", "move"):
            deleted = []
            assert author.tested() == author.shown()
        assert not author.file.is_broken
    assert author.file.lineage.renamed.get("crate", "crate") == crate.lower()
    assert len(loads(author.path.read_text()).levels) == len(levels)
