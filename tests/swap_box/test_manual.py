"""The manual's pictures are the game's own sprites."""

import re
from math import isqrt
from pathlib import Path

import pytest
from PIL import Image
from support.swap_box import objects, swap_box

from puzzlewright import media
from puzzlewright.engine import Board

DOCS = Path(__file__).parents[2] / "docs"

# What each picture shows. Grass lies under all of them.
CELLS = {
    "swap-body": "swapbody crown",
    "sleep-body": "sleepbody crown",
    "simple-body": "simplebody crown",
    "strong-body": "strongbody crown",
    "spark-body": "sparkbody crown",
    "swim-body": "swimbody crown seatile",
    "swimmer": "swimmer crown sea",
    "sip-body": "sipbody",
    "blue-orb": "blueorb",
    "magenta-orb": "magentaorb",
    "green-orb": "greenorb",
    "purple-orb": "purpleorb",
    "magenta-add": "magentaadd",
    "yellow-add": "yellowadd",
    "star": "star",
    "covered-star": "star swapbody crown glint",
    "charged-star": "star box charge",
    "spring": "slackspring",
    "ready-spring": "readyspring",
    "box": "box",
    "inverse-box": "inversebox",
    "botbox": "botbox",
    "float-box": "floatbox sea",
    "wooden-box": "woodenbox",
    "spark-box": "sparkbox",
    "potion": "potion",
    "sara": "waitingsara",
    "grass-tile": "grasstile",
    "sea-tile": "seatile",
    "frost-tile": "frosttile",
    "tower-tile": "towertile",
    "grass-hole": "grasshole grasscliff",
    "frost-hole": "frosthole frostcliff",
    "tower-hole": "towerhole towercliff",
    "pillar": "pillar seatile",
    "sea": "sea",
    "platform": "platform",
    "shore": "seatile shoreup shoreright",
    "rock-shore": "rockshore",
    "algae": "algae",
    "falling-tile": "fallingtile",
    "sand": "sand grains3",
    "incinerator": "incinerator",
    "warm-incinerator": "warmincinerator",
    "cold-incinerator": "coldincinerator",
    "sokobot": "botright",
    "stop-sign": "stopsign",
    "pushable-stop-sign": "pushsign",
    "laser": "laserdown",
    "switch": "switch",
    "totem": "totemright fuse3",
    "arrow": "arrowright",
    "bullseye": "bullseye",
}
PICTURES = {name: [cell] for name, cell in CELLS.items()} | {
    "lightbulb": [f"bulb{corner} light{corner}" for corner in ("nw", "sw", "ne", "se")]
}


def draw(name):
    cells = tuple(objects(cell) | objects("grasstile") for cell in PICTURES[name])
    side = isqrt(len(cells))
    return media.picture(Board.from_cells(swap_box().definition, side, side, cells), scale=6 // side)


def test_the_manual_shows_every_picture():
    manual = (DOCS / "swap-box.md").read_text(encoding="utf-8")
    assert set(re.findall(r"images/swap-box/(.+?)\.png", manual)) == set(PICTURES)


@pytest.mark.parametrize("name", PICTURES)
def test_picture_is_up_to_date(name, tmp_path):
    fresh, file = draw(name), f"{name}.png"
    fresh.save(tmp_path / file)
    with Image.open(DOCS / "images" / "swap-box" / file) as shown:
        assert shown.tobytes() == fresh.tobytes(), f"replace it with {tmp_path / file}"
