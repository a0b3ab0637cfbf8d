"""No edit loses a best win or a checkpoint, or gives it to another level: on seeded random histories."""

import json
import random
import subprocess
from base64 import b64encode
from dataclasses import dataclass, field
from pathlib import Path

import pytest
from pydantic_core import to_json
from support.node import NODE
from support.web import PUSH, game_text

import puzzlewright as pw
from puzzlewright.wasm import engine_module, pack_levels
from puzzlewright.web.game_file import GameFile
from puzzlewright.web.page import page_data
from puzzlewright.web.views import game_view

HISTORIES, VERSIONS = 8, 12
RULES = PUSH + "\nlate [ Player Flag ] -> [ Player ] checkpoint"
# Every level is won by the same moves, so only its identity can say whose a win is.
TRACK, WINNING_MOVES = ".PF.F*O#", 4


@dataclass(eq=False)
class Level:
    scenery: list[list[str]]
    best: int | None = None
    runs: list[tuple[int, int]] = field(default_factory=list)
    """For each, oldest first: the flags passed, and the moves that it took."""

    @property
    def text(self):
        return "/".join([TRACK, "#" * len(TRACK), *map("".join, self.scenery)])

    @property
    def standing(self):
        checkpoints = sorted(moves for _, moves in self.runs)
        return {"won": self.best is not None, "best": self.best, "checkpoints": checkpoints}


class Author:
    def __init__(self, chance):
        self.chance = chance
        self.levels = [self.new_level() for _ in range(3)]
        self.deleted, self.comments, self.wall = [], 0, "Wall"

    def new_level(self):
        return Level([self.chance.choices("#.*", k=len(TRACK)) for _ in range(7)])

    def edit(self, published):
        """Only a level as it was `published` is deleted: no page could know another when it came back."""
        chance, levels = self.chance, self.levels
        level, place = chance.choice(levels), chance.randrange(len(levels) + 1)
        match chance.choice(["paint", "paint", "move", "add", "delete", "paste", "comment", "rename"]):
            case "paint":
                chance.choice(level.scenery)[chance.randrange(len(TRACK))] = chance.choice("#.*")
            case "move":
                levels.remove(level)
                levels.insert(place, level)
            case "add":
                levels.insert(place, self.new_level())
            case "delete" if len(levels) > 1 and self.rows(level) in published:
                levels.remove(level)
                self.deleted.append(level)
            case "paste" if self.deleted:
                levels.insert(place, self.deleted.pop())
            case "comment":
                self.comments += 1
            case "rename" if not self.deleted:
                self.wall += "s"

    def rows(self, level):
        return self.wall, level.text

    @property
    def text(self):
        text = game_text(*(level.text for level in self.levels), rules="(a note)\n" * self.comments + RULES)
        return text.replace("Wall", self.wall)


def play(chance, level):
    """Plays a level in the model, and returns the same for the page."""
    detour = chance.randrange(3)
    if chance.random() < 0.6:
        flags = chance.choice([1, 2])
        if any(passed <= flags for passed, _ in level.runs):
            return None
        level.runs.append((flags, 2 * detour + 2 * flags - 1))
        return {"moves": "LR" * detour + "R" * (2 * flags - 1)}
    moves = "LR" * detour + "R" * WINNING_MOVES
    count, resumes = len(moves), bool(level.runs) and chance.random() < 0.5
    if resumes:
        flags, count = level.runs[-1]
        moves = "R" * (WINNING_MOVES - 2 * flags + 1)
        count += len(moves)
    level.best, level.runs = min(count, level.best or count), []
    return {"moves": moves, "resumes": resumes}


def exported(text, _):
    game = pw.loads(text)
    return game, page_data(game, {})


def served(text, folder):
    (folder / "game.txt").write_text(text)
    file = GameFile(folder / "game.txt", folder)
    return file.edition.game, {"game": game_view(file.edition, file.key, file.lineage)}


@pytest.mark.parametrize("publish", [exported, served])
def test_no_edit_loses_a_best_win_or_a_checkpoint_or_gives_it_to_another_level(publish, tmp_path):
    histories, expected = [], []
    for seed in range(HISTORIES):
        chance, folder = random.Random(seed), tmp_path / str(seed)
        author = Author(chance)
        folder.mkdir()
        histories.append([])
        expected.append([])
        for _ in range(VERSIONS):
            game, data = publish(author.text, folder)
            numbers = range(1, len(author.levels) + 1)
            expected[-1].append([level.standing for level in author.levels])
            plays = [
                (number, play(chance, author.levels[number - 1])) for number in chance.choices(numbers, k=2)
            ]
            tables = b64encode(pack_levels(game, numbers, hints=False)).decode()
            histories[-1].append(
                {**data, "tables": tables, "plays": [{"level": n, **own} for n, own in plays if own]}
            )
            published = [author.rows(level) for level in author.levels]
            # Several edits go into one export, while the server sees each save.
            for _ in range(chance.randint(1, 3) if publish is exported else 1):
                author.edit(published)
    request = to_json({"module": b64encode(engine_module()).decode(), "histories": histories})
    script = Path(__file__).with_name("progress.mjs")
    output = subprocess.run([NODE, script], input=request, stdout=subprocess.PIPE, check=True).stdout
    for seed, (history, wanted) in enumerate(zip(json.loads(output), expected, strict=True)):
        assert history == wanted, f"seed {seed}"
    standings = [own for history in expected for version in history for own in version]
    assert any(len(own["checkpoints"]) == 2 for own in standings)
    assert any(own["won"] for own in standings)
