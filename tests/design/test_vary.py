import threading
from itertools import combinations

import pytest
from support.crates import PULL, PUSH, crates, json_rows, run

import puzzlewright as pw
from puzzlewright import design
from puzzlewright.design.roles import CellRoles
from puzzlewright.engine.replay import replay

ROOM = "####### #.....# #.p*.o# #.....# #.....# #######"


def varied(game, start=1, judged=300, threads=1, **options):
    """Stops after so many boards, and so depends on no clock."""
    stop = threading.Event()

    def watch(progress):
        if progress.judged >= judged and progress.best:
            stop.set()

    return design.vary(game, start, pw.Limits(30, threads=threads, stop=stop), progress=watch, **options)


def measured(level, **game):
    seen, stop = [], threading.Event()
    design.vary(
        pw.loads(crates(level, **game)),
        1,
        pw.Limits(stop=stop),
        progress=lambda now: (seen.append(now), stop.set()),
    )
    return seen[0].start


@pytest.mark.parametrize("threads", [1, 3])
def test_what_is_shown_is_true_varied_better_and_best_first(threads):
    game = pw.loads(crates(ROOM))
    found = varied(game, threads=threads)
    ratings = [design.rate(game, variation.board).difficulty for variation in found]
    assert [variation.difficulty for variation in found] == sorted(ratings, reverse=True)
    assert ratings[-1] > design.rate(game, 1).difficulty
    for variation in found:
        board = game.parse_board(variation.rows)
        assert replay(game, board, variation.moves).won
        assert (variation.shortest, pw.solve(game, board).length) == (True, variation.length)
        assert (variation.rows[0], variation.rows[-1], "".join(variation.rows).count("p")) == (
            "#######",
        ) * 2 + (1,)
    for first, second in combinations(found, 2):
        assert sum(a != b for a, b in zip(first.board.cells, second.board.cells, strict=True)) > 3


def test_no_piece_is_spare():
    game = pw.loads(crates("####### #*....# #.p*.o# #...*.# #*....# #######", win="some Crate on Target"))
    for variation in varied(game):
        text = "\n".join(variation.rows)
        fewer = [f"{text[:at]}.{text[at + 1 :]}" for at, glyph in enumerate(text) if glyph in "*o"]
        assert variation.length not in [pw.solve(game, game.parse_board(rows)).length for rows in fewer]


def test_locks_and_bounds_hold():
    locked = [(2, 2), (1, 1), (2, 1), (3, 1)]
    found = varied(
        pw.loads(crates(ROOM)), locked=locked, min_length=8, max_length=12, max_pieces=2, rank="length"
    )
    assert found
    for variation in found:
        assert (variation.rows[2][2], variation.rows[1][:4]) == ("p", "#...")
        assert 8 <= variation.length <= 12
        assert "".join(variation.rows).count("*") == 1


def test_a_need_that_the_start_lacks_is_reached_and_proved():
    game = pw.loads(crates(ROOM, rules=f"{PUSH}\n{PULL} (label: pull)"))
    found = varied(game, needs=["pull"])
    assert {pw.solve(game, variation.board, never="pull").verdict for variation in found} == {"unsolvable"}


def test_it_starts_from_a_level_with_no_solution():
    assert varied(pw.loads(crates("###### #*.p.# #...o# #....# ######")), judged=50)


def test_the_callers_own_change_and_score():
    game = pw.loads(crates("p*o"))

    def lengthen(board, rng):
        return game.parse_board(game.format_board(board).replace("*", "*" + "." * rng.randint(1, 2)))

    found = varied(game, judged=12, change=lengthen, rank=lambda variation: -abs(variation.length - 4))
    assert found[0].rows == ("p*...o",)


def test_ctrl_c_keeps_the_best_so_far():
    def interrupt(progress):
        if progress.best and not seen:
            seen.append(progress.best[0])
            raise KeyboardInterrupt

    seen = []
    found = design.vary(pw.loads(crates(ROOM)), 1, pw.Limits(30), progress=interrupt)
    assert found[0].difficulty >= seen[0].difficulty


def test_corridors_do_not_inflate_effort():
    knot = measured("##### #.p.# #.*.# #..## #...# #o..# #####")
    short, long = measured("p" + "." * 3 + "*.o"), measured("p" + "." * 30 + "*.o")
    assert long.length > knot.length
    assert long.effort < knot.effort
    assert long.effort <= short.effort


def test_roles_are_read_from_the_game():
    game = pw.loads(crates("..##### ..#p*o# ..#####"))
    board = game.board(1)
    roles = CellRoles(game, board, replay(game, board, "R"))
    assert [game.legend.glyph(cell) for cell in (roles.floor, roles.wall)] == [".", "#"]
    assert [roles.name(piece) for _, piece in roles.placed(board)] == ["player", "crate", "target"]
    assert len(roles.outside(board)) == 6


def test_walls_of_several_looks_are_known_by_their_common_name():
    source = crates(
        "....... .#####. .|p*o|. .#####. .......",
        rules=f"{PUSH}\n[ > Player | Wall ] -> cancel\n[ > Crate | Post ] -> cancel",
    )
    source = source.replace("Wall\n#330000", "Beam\n#330000\n\nPost\n#660000")
    source = source.replace("# = Wall", "# = Beam\n| = Post\nWall = Beam or Post")
    game = pw.loads(
        source.replace("Player, Wall,", "Wall\nPlayer,").replace("| =", "i =").replace("|p*o|", "ip*oi")
    )
    roles = CellRoles(game, game.board(1), replay(game, 1, "R"))
    assert [roles.name(piece) for _, piece in roles.placed(game.board(1))] == ["player", "crate", "target"]


def test_a_bound_is_not_met_by_taking_the_goals_away():
    game, stop = pw.loads(crates("###### #p*.o# #....# ######")), threading.Event()

    def watch(progress):
        if progress.judged > 200:
            stop.set()

    def no_target(board, rng):
        return game.parse_board(game.format_board(board).replace("o", "."))

    assert design.vary(game, 1, pw.Limits(stop=stop), max_pieces=1, change=no_target, progress=watch) == []


def test_a_game_with_drags_is_varied_and_nothing_is_called_shortest():
    source = crates(
        "##### #p*o# #...# #...# #####",
        prelude="mouse_left Tap\nmouse_drag Crate",
        rules=f"{PUSH}\n[ Tap ] -> [ ]",
    )
    source = source.replace("OBJECTS\n", "OBJECTS\n\nTap\nred\n").replace(
        "\nTarget\nPlayer", "\nTap\nTarget\nPlayer"
    )
    game = pw.loads(source)
    found = varied(game, judged=30)
    assert {
        (variation.shortest, replay(game, variation.board, variation.moves).won) for variation in found
    } == {(False, True)}


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("plain.txt", crates("p*.o")),
        ("next.txt", crates("p*.o", prelude="// Its comments are written so.\nlevel_select")),
        ("set.xsb", "######\n#@$ .#\n######\n"),
    ],
    ids=["parentheses", "slashes", "sokoban"],
)
def test_a_printed_level_can_be_pasted_into_its_file(tmp_path, name, source):
    (path := tmp_path / name).write_text(source)
    path.write_text(f"{source}\n{run('tighten', path).stdout}")
    game = pw.load(path)
    assert not [found for found in game.diagnostics if found.severity == "error"]
    assert [pw.solve(game, level + 1).length for level in range(len(game.levels))] == [2, 2]


def test_the_command(tmp_path):
    (path := tmp_path / "game.txt").write_text(source := crates(ROOM, "p*o"))
    result = run("vary", path, "--time-limit", 1, "--threads", 1, "--top", 2, "--json")
    assert (result.exit_code, path.read_text()) == (0, source)
    assert {*json_rows(result)[0]} == {"rows", "moves", "shortest", "effort", "difficulty"}
    assert run("vary", path, "--level", 2, "--lock", "0,0-2,0").exit_code == 1
    for flags in (["--needs", "nothing"], ["--level", 3], ["--min-length", 5, "--max-length", 4]):
        assert run("vary", path, *flags).exit_code == 2


def test_in_a_game_of_chance_every_seed_named_can_be_won():
    rules = "random [ Player ] [ Crate ] -> [ Player ] [ Wall ]\n[ Crate ] -> [ ]"
    game = pw.loads(crates("..*.. p.#.o ..*..", rules=rules, win="all Player on Target"))
    best = varied(game, judged=100, top=1, rank="length")[0]
    assert {pw.solve(game, best.board, seed=seed).verdict for seed in best.seeds or "123"} == {"solved"}


def test_a_level_that_the_official_engine_would_not_count_is_not_shown():
    game, stop = (
        pw.loads(crates("p.o ...", rules="late [ Player Target ] -> win message Done", win="")),
        threading.Event(),
    )
    assert (
        design.vary(game, 1, pw.Limits(stop=stop), progress=lambda now: now.judged > 50 and stop.set()) == []
    )
