import pytest
from PIL import Image
from support.crates import PUSH, crates, json_rows, line_of, run

FALL = "random down [ Crate | no Wall ] -> [ | Crate ] again"


@pytest.fixture
def replay(tmp_path):
    def replay(source, *arguments):
        (tmp_path / "game.txt").write_text(source, encoding="utf-8")
        return run("replay", tmp_path / "game.txt", *arguments)

    return replay


def test_a_win_exits_with_0_and_later_moves_are_left_out(replay):
    result = replay(crates("p.o", "p*o"), "--level", 2, "--moves", "l r r", "--json")
    board = [[["background"], ["background", "player"], ["background", "crate", "target"]]]
    assert json_rows(result) == [{"won": True, "moves": "LR", "board": board, "messages": []}]
    assert (result.exit_code, result.stderr) == (0, "Left out 1 move after the win.\n")


def test_without_a_win_the_board_is_shown_as_text(replay):
    result = replay(crates("p*.o"), "--moves", "RZR")
    assert result.exit_code == 1
    assert result.stdout.startswith(".p*o\n\n. = background\n")
    assert result.stdout.endswith("Not won after 3 moves.\n")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--moves", "RQ"], "'Q' is not a move"),
        (["--level", 2], "no level 2"),
        (["--output", "board.jpg"], ".png or .gif"),
        (["--output", "no/such/board.png"], "no folder"),
    ],
)
def test_a_call_that_cannot_be_used(replay, arguments, message):
    result = replay(crates("p*o"), *arguments)
    assert result.exit_code == 2
    assert message in result.stderr


def test_a_game_that_cannot_run_is_shown_with_its_line(replay):
    rule = "[ Player | Crate ] -> [ Player ]"
    source = crates("p*o", rules=rule)
    result = replay(source)
    assert result.exit_code == 2
    assert f"game.txt:{line_of(source, rule)}" in result.stderr


def test_explain_tells_what_fired_moved_and_was_blocked(replay):
    source = crates("p*.#o")
    assert replay(source, "--moves", "RR", "--explain").stdout.splitlines()[:10] == [
        "move 1: right",
        f"  line {line_of(source, PUSH)}  {PUSH}",
        "    at 0,0 1,0: crate 1,0 will move right",
        "  crate at 1,0 moves right",
        "  player at 0,0 moves right",
        "move 2: right",
        f"  line {line_of(source, PUSH)}  {PUSH}",
        "    at 1,0 2,0: crate 2,0 will move right",
        "  player at 1,0 is blocked going right",
        "  crate at 2,0 is blocked going right",
    ]


def test_explain_tells_why_a_turn_was_cancelled_or_went_again(replay):
    cancel = "[ > Player | Wall ] -> cancel"
    source = crates("p* #. #. o#", rules=f"{cancel}\n{FALL}")
    told = replay(source, "--moves", "DX", "--explain").stdout
    assert f"cancelled by line {line_of(source, cancel)}" in told
    assert f"line {line_of(source, FALL)} says again" in told
    assert "move 2: action, again 1" in told


def test_explain_as_json(replay):
    source = crates("p*o")
    (row,) = json_rows(replay(source, "--moves", "R", "--explain", "--json"))
    fired = row["turns"][-1]["trace"][0]
    assert (fired["event"], fired["line"], fired["cells"]) == (
        "Fired",
        line_of(source, PUSH),
        [[0, 0], [1, 0]],
    )
    assert fired["changes"][0]["carrier"] == "crate"


def test_a_games_text_cannot_steer_the_terminal(replay):
    source = crates("p*o", rules="[ Player ] -> message \x1b]0;x\x07[bold]hi")
    for arguments in ([], ["--explain"]):
        assert "message: ]0;x[bold]hi\n" in replay(source, "--moves", "X", *arguments).stdout


def test_a_gif_opens_with_the_levels_own_again_chain(replay, tmp_path):
    source = crates("p* #. #. #. o#", rules=FALL, prelude="run_rules_on_level_start")
    replay(source, "--output", tmp_path / "fall.gif")
    with Image.open(tmp_path / "fall.gif") as animation:
        assert animation.n_frames == 3


@pytest.mark.parametrize(("arguments", "size"), [([], (20, 10)), (["--whole"], (50, 10))])
def test_a_png_shows_what_the_camera_sees(replay, tmp_path, arguments, size):
    replay(
        crates("p*..o", prelude="zoomscreen 2x1"), "--output", tmp_path / "x.PNG", "--scale", 2, *arguments
    )
    with Image.open(tmp_path / "x.PNG") as image:
        assert (image.format, image.size) == ("PNG", size)
