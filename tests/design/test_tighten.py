import pytest
from support.crates import PULL, PUSH, crates, json_rows, run

import puzzlewright as pw
from puzzlewright import design


def tightened(level, locked=(), **game):
    return " ".join(design.tighten(pw.loads(crates(level, **game)), locked=locked).rows)


def test_unneeded_floor_is_filled_and_spare_pieces_go():
    assert tightened("###### #p*.o# #....# #.*..# ######") == "###### #p*.o# ###### ###### ######"


def test_a_crate_that_starts_on_its_target_goes_with_it():
    game = pw.loads(crates("p*o ...").replace("o = Target", "o = Target\n@ = Crate and Target"))
    tight = design.tighten(game, game.parse_board("p*.o\n..@."))
    assert (tight.rows, [str(piece) for piece in tight.spare.pieces]) == (
        ("p*.o", "####"),
        ["target at 2,1", "crate at 2,1"],
    )


def test_scenery_goes_by_halves_and_the_piece_that_matters_stays():
    # The crate beside the player is what makes the way long.
    rows = tightened("p*o******# ...******#", win="all Player on Target", rules="[ action Crate ] -> [ ]")
    assert rows == "p*o####### ...#######"


def test_parts_that_can_each_go_do_not_all_go():
    # There are two equal ways round the crate.
    rows = design.tighten(pw.loads(crates("..... .*po. ....."))).rows
    assert sorted([rows[0], rows[2]]) == ["#####", "...##"]


def test_an_inner_wall_goes_only_if_it_is_spare():
    frame = [(x, y) for x in range(5) for y in range(5) if x in (0, 4) or y in (0, 4)]
    around = [(x, y) for x in range(5) for y in range(5) if (x, y) != (2, 2)]
    assert tightened("p*o.. ..... ..#.. ..... .....", around) == "p*o.. ..... ..... ..... ....."
    assert "p#o" in tightened("..... ..... .p#o. ..... .....", frame, win="all Player on Target")


def test_the_needs_stay_the_same():
    # The long way round is floor that the shortest solution can spare, but filling it would add a need.
    rules = f"{PUSH}\n{PULL} (label: pull)"
    game = pw.loads(crates("..... .*po. .....", rules=rules))
    tight = design.tighten(game)
    assert (tight.moves, tight.needs) == ("RR", ())
    assert pw.solve(game, tight.board, never="pull").verdict == "solved"
    assert design.tighten(game, needs=[]).rows == ("#####", "#*po.", "#####")


@pytest.mark.parametrize(
    ("name", "level"), [("add-man", 1), ("add-man", 3), ("swap-box", 2), ("swap-box", 4)]
)
def test_the_result_is_as_long_and_cannot_be_tightened_further(name, level):
    game = pw.load(name)
    tight = design.tighten(game, level)
    board = game.parse_board(tight.rows)
    assert pw.solve(game, board).length == pw.solve(game, level).length == len(tight.moves)
    assert (tight.complete, design.tighten(game, board).board) == (True, board)


def test_the_command_prints_and_changes_no_file(tmp_path):
    (path := tmp_path / "game.txt").write_text(source := crates("p*o ...", "p.o*"))
    (row,) = json_rows(run("tighten", path, "--lock", "0,1-1,1", "--json"))
    assert (row["rows"], row["moves"], path.read_text()) == (["p*o", "..#"], "R", source)
    assert run("tighten", path).stdout == "(1 move: R)\np*o\n###\n"
    unsolvable = run("tighten", path, "--level", 2)
    assert (unsolvable.exit_code, "no solution" in unsolvable.stderr) == (1, True)
    assert [run("tighten", path, "--lock", cell).exit_code for cell in ("3,0", "0,0-99999,99999", "x")] == [
        2
    ] * 3


# A coin decides whether the near way is open.
COIN = {
    "rules": "random [ Player ] [ Crate ] -> [ Player ] [ Wall ]\n[ Crate ] -> [ ]",
    "win": "all Player on Target",
}


def test_what_one_seed_can_spare_is_not_taken_from_the_others():
    with pytest.raises(design.UnprovedError, match="chance bears on the win"):
        design.tighten(pw.loads(crates("..*.. p.#.o ..*..", **COIN)))


def test_a_crowd_of_pairs_is_tried_one_partner_each():
    game = pw.loads(crates("p*o").replace("o = Target", "o = Target\n@ = Crate and Target"))
    tight = design.tighten(game, game.parse_board(["p*.o" + "#" * 26, *["@" * 30] * 10]))
    assert (tight.moves, tight.complete, "@" in "".join(tight.rows)) == ("RR", True, False)


def test_a_win_that_the_official_engine_loses_is_named():
    rules = "late [ Player Target ] -> win message Done"
    tight = design.tighten(pw.loads(crates("p.o ...", rules=rules, win="")))
    assert "official engine loses the `win`" in tight.objection


def test_the_room_in_which_a_player_can_go_wrong_stays():
    game = pw.loads(crates("####### #.....# #.*.*.# #..p..# #o.#.o# #.....# #######"))
    before, tight = design.rate(game, 1), design.tighten(game)
    assert tight.spare
    assert design.rate(game, tight.board).difficulty >= 0.85 * before.difficulty - 2
