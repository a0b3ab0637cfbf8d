"""What is promised of the levels, proved by the solver."""

from functools import cache
from itertools import groupby

import pytest
from support.swap_box import objects, swap_box, with_level

import puzzlewright as pw
from puzzlewright.analysis.warnings import check_game
from puzzlewright.authoring import Status, judge, read_solutions, solutions_path
from puzzlewright.games import locate
from puzzlewright.language.definition import Level, Message

LEVELS = range(1, 42)
WORLDS = {"grasstile": "GRASS", "seatile": "SEA", "frosttile": "FROST", "towertile": "TOWER"}
SOKOBOTS = "botup botdown botleft botright"
TOTEMS = "totemup totemdown totemleft totemright"
LASERS = "laseracross laserdown"

# The level that first holds each thing, in the manual's order, and what is left when it is taken away.
TOOLS = [
    (1, "box", ""),
    (5, "woodenbox", ""),
    (7, "inversebox", "box"),
    (8, "blueorb", ""),
    (9, "sparkbox", "woodenbox"),
    (9, "magentaorb", ""),
    (10, SOKOBOTS, ""),
    (10, "stopsign", ""),
    (11, "potion", ""),
    (12, "pushsign", ""),
    (13, "greenorb", "magentaorb"),
    (15, "sparkbody", "swapbody"),
    (15, "switch", ""),
    (16, "sea", "pillar"),
    (17, "purpleorb", ""),
    (17, "rockshore", ""),
    (20, "magentaadd", ""),
    (21, "bullseye", ""),
    (23, "yellowadd", "magentaadd"),
    (24, "floatbox", "box"),
]
HAZARDS = [
    (4, "fallingtile", ""),
    (6, "incinerator", ""),
    (11, "sipbody", "swapbody"),
    (13, "simplebody", "swapbody"),
    (14, "botbox", "box"),
    (15, LASERS, ""),
    (18, "algae", ""),
    (18, "pillar", "sea"),
    (19, TOTEMS, "pillar"),
    (22, "sand", ""),
]


def level(number):
    return swap_box().levels[number - 1]


def holds(number, names):
    wanted = objects(names)
    return any(cell & wanted for cell in level(number).cells)


def world(number):
    return next(name for tile, name in WORLDS.items() if holds(number, tile))


@cache
def record(number):
    return read_solutions(solutions_path(locate("swap-box"))).records[number - 1]


def solve(game, number=1):
    return pw.solve(game, number, strategy="bfs", threads=1, time_limit=60)


def exchanged(number, names, substitute):
    """The level as a game of its own, with `substitute` in the place of the named objects."""
    old, new = objects(names), objects(substitute)
    cells = tuple(cell & ~old | new if cell & old else cell for cell in level(number).cells)
    return with_level(swap_box(), level(number)._replace(cells=cells))


@cache
def rewritten(old, new):
    source = locate("swap-box").read_text(encoding="utf-8")
    assert source.count(old) == 1
    return pw.loads(source.replace(old, new))


def forbidding(pattern):
    """The game, except that no turn may end with the pattern on the board."""
    anchor = "late [ Light ] -> [ ]"
    return rewritten(anchor, f"{anchor}\nlate {pattern} -> cancel")


def replay(number, moves):
    """The play after the moves, and what Sara said on the way."""
    play = swap_box().play(number)
    messages = [message for move in moves for turn in play.press(move) for message in turn.messages]
    return play, [message for message in messages if message.startswith("Sara: ")]


@cache
def visit(number):
    """Wins the level by way of Sara."""
    polite = forbidding("[ Crown ReadySpring ] [ WaitingSara ]")
    return replay(number, solve(polite, number).moves)


def test_the_game_compiles_cleanly():
    assert not check_game(swap_box().definition)
    assert len(swap_box().levels) == len(LEVELS)


@pytest.mark.parametrize("number", LEVELS)
def test_recorded_solution_is_a_shortest_one(number):
    outcome = judge(swap_box(), number, record(number), solve(swap_box(), number))
    assert outcome.status is Status.OK
    assert outcome.shortest


@pytest.mark.parametrize("number", LEVELS)
def test_level_can_be_won_after_meeting_sara(number):
    play, messages = visit(number)
    assert play.won
    assert messages


@pytest.mark.parametrize("number", LEVELS)
def test_level_can_be_won_without_meeting_sara(number):
    play, messages = replay(number, solve(forbidding("[ HappySara ]"), number).moves)
    assert play.won
    assert not messages


def test_sara_never_repeats_herself():
    assert len({visit(number)[1][0] for number in LEVELS}) == len(LEVELS)


@pytest.mark.parametrize(("number", "names", "substitute"), TOOLS)
def test_level_cannot_be_won_without_the_tool_that_it_introduces(number, names, substitute):
    assert next(first for first in LEVELS if holds(first, names)) == number
    assert solve(exchanged(number, names, substitute)).verdict == "unsolvable"


@pytest.mark.parametrize(("number", "names", "substitute"), HAZARDS)
def test_hazard_changes_the_solution_of_the_level_that_introduces_it(number, names, substitute):
    assert next(first for first in LEVELS if holds(first, names)) == number
    result = solve(exchanged(number, names, substitute))
    assert result.verdict == "unsolvable" or (
        result.shortest and len(result.moves) != len(record(number).moves)
    )


def test_the_third_level_cannot_be_won_without_the_swap_push():
    rule = "[ > Swapper Knocked | Swappable ] -> [ > Swapper Knocked | > Swappable ]"
    assert solve(rewritten(rule, ""), 3).verdict == "unsolvable"


def test_solutions_grow_longer_through_each_world():
    for _, numbers in groupby(LEVELS, world):
        lengths = [len(record(number).moves) for number in numbers]
        assert lengths == sorted(lengths)


def test_at_least_eight_levels_need_forty_moves():
    assert sum(len(record(number).moves) >= 40 for number in LEVELS) >= 8


def test_the_story_opens_the_game_and_each_world_is_announced():
    screens = swap_box().definition.screens
    assert "sun has exploded" in screens[0].text
    announced, seen = None, []
    for screen in screens:
        if isinstance(screen, Message) and screen.text.startswith("WORLD"):
            announced = screen.text.split()[2].rstrip(".")
        elif isinstance(screen, Level):
            seen.append(announced)
    assert seen == [world(number) for number in LEVELS]
    assert [name for name, _ in groupby(seen)] == list(WORLDS.values())


def test_the_last_level_lights_the_bulb():
    def is_lit(moves):
        play, _ = replay(LEVELS[-1], moves)
        return any(cell & objects("lightnw") for cell in play.board.cells)

    assert not is_lit("")
    assert is_lit(record(LEVELS[-1]).moves)
