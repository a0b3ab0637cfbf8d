"""What is promised of the levels, proved by the solver."""

import re
from functools import cache
from itertools import groupby

import pytest
from support.swap_box import objects, swap_box, with_level

import puzzlewright as pw
from puzzlewright.analysis.warnings import check_game
from puzzlewright.authoring import Status, judge, read_solutions, solutions_path
from puzzlewright.games import locate
from puzzlewright.language.definition import Level, Message

LEVELS = range(1, 69)
WORLDS = {"grasstile": "GRASS", "seatile": "SEA", "frosttile": "FROST", "towertile": "TOWER"}
# A piece is not new because it faces another way, and scenery is no piece.
FACING = re.compile(r"(up|down|left|right|across)$")
SCENERY = re.compile(r"line\d+|lesson|bulb..|fuse5|(grass|sea|frost|tower)tile")

# Each lesson's piece, in the manual's order, and what is left when it is taken away.
TOOLS = [
    (1, "box", ""),
    (7, "woodenbox", "pillar"),
    (8, "incinerator", ""),
    (9, "inversebox", "box"),
    (10, "blueorb", ""),
    (14, "sparkbox", "woodenbox"),
    (15, "magentaorb", ""),
    (18, "botright", ""),
    (19, "stopsign", ""),
    (20, "sipbody", ""),
    (20, "potion", ""),
    (22, "pushsign", ""),
    (24, "greenorb", ""),
    (25, "botbox", ""),
    (28, "sparkbody", "swapbody"),
    (28, "switch", ""),
    (33, "sea", "pillar"),
    (34, "purpleorb", ""),
    (34, "rockshore", ""),
    (38, "pillar", "sea"),
    (41, "magentaadd", ""),
    (43, "bullseye", ""),
    (44, "sand", "fallingtile"),
    (45, "yellowadd", "magentaadd"),
    (47, "floatbox", "box"),
]
HAZARDS = [
    (5, "fallingtile", ""),
    (23, "simplebody", "swapbody"),
    (25, "botbox", "box"),
    (27, "laserdown", ""),
    (37, "algae", ""),
    (40, "totemdown", "pillar"),
]
KNOCK_BACK, SWAP_PUSH = 2, 3
LESSONS = sorted({KNOCK_BACK, SWAP_PUSH, *(number for number, _, _ in TOOLS + HAZARDS)})


def level(number):
    return swap_box().levels[number - 1]


def holds(number, names):
    wanted = objects(names)
    return any(cell & wanted for cell in level(number).cells)


def pieces(number):
    names = (thing.name for thing in swap_box().definition.objects)
    return {FACING.sub("", name) for name in names if holds(number, name) and not SCENERY.fullmatch(name)}


def message_before(number):
    screens = swap_box().definition.screens
    return screens[screens.index(level(number)) - 1].text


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


def test_each_piece_first_appears_in_its_lesson_and_nothing_else_does():
    known = pieces(1)
    for number in LEVELS[1:]:
        taught = {FACING.sub("", name) for lesson, name, _ in TOOLS + HAZARDS if lesson == number}
        assert pieces(number) - known == taught, number
        known |= taught


def test_the_swap_push_is_taught_before_any_level_depends_on_it():
    assert next(number for number in LEVELS if "swap-push" in record(number).essential) == SWAP_PUSH


@pytest.mark.parametrize("number", LESSONS)
def test_lesson_is_short_and_is_explained_in_one_short_message(number):
    assert len(record(number).moves) <= 12
    assert re.fullmatch(r"[^:]+: .{20,110}", message_before(number))


@pytest.mark.parametrize(("number", "name", "substitute"), TOOLS)
def test_lesson_cannot_be_won_without_its_tool(number, name, substitute):
    assert solve(exchanged(number, name, substitute)).verdict == "unsolvable"


@pytest.mark.parametrize(("number", "name", "substitute"), HAZARDS)
def test_hazard_bars_the_shortest_way_through_its_lesson(number, name, substitute):
    careless = solve(exchanged(number, name, substitute))
    assert careless.length < len(record(number).moves)


def test_each_level_is_announced_by_its_number():
    assert [int(message_before(number).partition(".")[0]) for number in LEVELS] == list(LEVELS)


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
