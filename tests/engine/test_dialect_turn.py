"""What PuzzleScript Next adds to a turn."""

import pickle

import pytest
from support.sources import source

import puzzlewright as pw
from puzzlewright.debugger.why_not import why_not
from puzzlewright.engine import count_moves
from puzzlewright.engine.turn import Exit

MOUSE = {"objects": "m; red\nn; red", "layers": "m\nn"}


def played(rules, level, moves="", prelude="", **sections):
    play = pw.loads(source(rules, prelude=f"//\n{prelude}", levels=level, **sections)).play()
    for move in pw.parse_moves(moves):
        play.press(move)
    return play


def row(play):
    return " ".join("+".join(sorted(cell - {"background"})) or "." for cell in play.board.rows[0])


@pytest.mark.parametrize(
    ("rules", "after"),
    [
        ("once right [a | no a] -> [ | a]", "player b . a . ."),
        ("once right [a | no a] -> [ | a]\n+ [b] -> [c]", "player c . . a ."),
        ("[b] -> [c]\n+ once right [a | no a] -> [ | a]", "player c . . a ."),
        ("startloop\nonce right [a | no a] -> [ | a]\nendloop", "player b . a . ."),
    ],
)
def test_once_does_not_repeat_by_itself(rules, after):
    assert row(played(rules, "pba...", "T")) == after


@pytest.mark.parametrize(
    ("rules", "level", "after"),
    [
        ("[a] -> [b]", "aapaa", "a b player b a"),
        ("global [a] -> [b]", "aapaa", "b b player b b"),
        ("right [a | a] -> [b | b]", "paa", "player a a"),
        ("right [player | ... | a] -> [player | ... | b]", "p..a", "player . . b"),
        ("[a] -> [b]", "aa", "a a"),
    ],
)
def test_rules_match_within_the_local_radius(rules, level, after):
    assert row(played(rules, level, "T", "local_radius 1")) == after


@pytest.mark.parametrize(
    ("rules", "after"),
    [
        ("[a] -> [a x]\nsubroutine s\n[a] -> [b]", "a+x"),
        ("[a] -> gosub S\n[b] -> [b x]\nsubroutine s\n[a] -> [b]\nsubroutine t\n[b] -> [c]", "b+x"),
        ("[a] -> gosub s\n+ [a] -> gosub t\nsubroutine s\n[a] -> [b]\nsubroutine t\n[a] -> [c]", "c"),
        ("[a] -> gosub s\nsubroutine s\n[b] -> [c]\n[a] -> [b] gosub s", "c"),
        ("[a] -> [a x]\nsubroutine s\nlate [a] -> [b]", "b+x"),
    ],
)
def test_subroutines(rules, after):
    assert row(played(rules, "a", "T")) == after


def test_endless_recursion_meets_a_bound():
    with pytest.raises(pw.LimitError):
        played("[a] -> gosub s\nsubroutine s\n[a] -> gosub s\n[a] -> [b]", "a", "T")


def test_one_undo_takes_back_a_move_without_a_save_and_the_one_before():
    assert row(played("[> player x] -> nosave", "p.x.", "RRRZ")) == ". player x ."


def test_goto_leaves_the_level_as_the_turn_left_it():
    play = played("late [player x] -> win cancel goto End", "px\nsection End\nmessage Hi\np", "RL")
    assert (play.exit, play.won, play.moves, row(play)) == (Exit("goto", 1), False, "R", ". player+x")
    assert play.game.definition.level_from(play.exit.screen) == 2


def test_the_look_ahead_really_quits_but_cancel_comes_first():
    assert played("[a] -> quit\n[b] -> [a] again", "pb", "T").exit == Exit("quit", None)
    assert played("[a] -> cancel quit", "pa", "T").exit is None


def test_the_first_status_of_a_turn_shows_until_the_next_input():
    rules = "[action player] -> status One (1)\n[action player] -> status Two"
    assert [played(rules, "p.", moves).status for moves in ("X", "XT", "XR")] == ["One (1)", "One (1)", ""]


def test_settings_are_saved_and_restored_with_the_board():
    def interval(moves):
        rules = "late [player x] -> again_interval 2\n[action player] -> cancel again_interval 3"
        return played(rules, "px.", moves, "runtime_metadata_twiddling").prelude.again_interval

    assert [interval(moves) for moves in ("", "RR", "RZ", "RRZ", "RRS", "RRSZ", "X")] == [
        0.15,
        2,
        0.15,
        2,
        0.15,
        2,
        0.15,
    ]


def test_a_rule_can_take_undo_away_and_give_it_back():
    rules = "late [player x] -> noundo on\nlate [player y] -> noundo wipe"
    moves = [played(rules, "pxy", moves, "runtime_metadata_twiddling").moves for moves in ("RZ", "RRZ")]
    assert moves == ["R", "RRZ"]


@pytest.mark.parametrize(
    ("prelude", "rules", "moves", "after"),
    [
        ("mouse_left b", "", "(1,0)", "player a+b ."),
        ("mouse_left m", "[m a] -> [b]", "(1,0)Z", "player a ."),
        ("mouse_left m", "", "[1,0](3,0)(0,1)", "player a ."),
        ("mouse_left m\nmouse_up n", "[m a] -> [b] again\n[n b] -> [c]", "(1,0)", "player c ."),
        ("mouse_left m\nmouse_drag n", "", "(1,0:down)(2,0:drag)(2,0:up)", "player a+m n"),
        ("mouse_clicks", "[lclick a] -> [b]\n[rclick a] -> [c]", "[1,0]", "player c ."),
        ("mouse_clicks", "[moving a] -> [b]\n[stationary a] -> [c]", "(1,0)", "player a ."),
        ("mouse_clicks", "[lclick background] -> [background x]", "(2,0)", "player a x"),
    ],
)
def test_the_mouse(prelude, rules, moves, after):
    assert row(played(rules, "pa.", moves, prelude, **MOUSE)) == after


def test_a_click_has_a_sound():
    (turn,) = played("", "pa", "", "mouse_clicks", sounds="a lclick 7\na rclick 8").press("(1,0)")
    assert turn.sounds == (("lclick", "7"),)


def test_a_click_is_one_move():
    moves = pw.parse_moves("u( 3, 04 )[12,0] r")
    assert moves == ("U", "(3,4)", "[12,0]", "R")
    assert count_moves("".join(moves)) == 4
    assert pickle.loads(pickle.dumps(moves))[1].click[:3] == (3, 4, 0)


@pytest.mark.parametrize("text", ["(3,4", "(3,4]", "(3)", "(-1,2)", "(9999,1)", "(1,2:sideways)"])
def test_a_malformed_click_is_refused(text):
    with pytest.raises(pw.InputError, match="is not a move"):
        pw.parse_moves(text)


@pytest.mark.parametrize(
    ("prelude", "rules", "outcome", "words"),
    [
        ("mouse_left m", "[m b] -> [c]", "missed", "`b` fails at 1,0"),
        ("mouse_clicks", "[lclick a] -> [lclick a]", "unchanged", "at 1,0"),
        ("mouse_clicks", "[b] -> gosub s\nsubroutine s\n[a] -> [c]", "not_run", "No rule called"),
        ("mouse_clicks\nlocal_radius 0", "[a] -> [c]", "not_run", "outside the local_radius"),
    ],
)
def test_why_a_rule_did_not_fire(prelude, rules, outcome, words):
    text = source(rules, prelude=f"//\n{prelude}", levels="pa", **MOUSE)
    play = pw.loads(text).play(explain=True)
    line = text.split("\n").index(rules.split("\n")[-1]) + 1
    answer = why_not(line, play.press("(1,0)"), play.start, play.start)
    assert answer.outcome == outcome
    assert words in " ".join([answer.text, *(failure.text for failure in answer.failures)])


@pytest.mark.parametrize(
    ("moves", "after"), [("RRX", ". player ."), ("RRXX", "player . ."), ("X", "a . ."), ("RXZ", "player . .")]
)
def test_undo_takes_back_this_turn_and_the_last_unless_there_is_none(moves, after):
    assert row(played("[action player] -> [a] undo", "p..", moves, prelude="noundo")) == after


LINKED = "link a Cave\np.a\n\nlevel Cave\np"


def test_link_leads_on_from_a_cell_that_held_a_linked_object_as_written():
    rules = "[> player | a] -> [> player | ]\n[action player] -> link"
    assert played(rules, LINKED, "RX").exit is None
    assert played(rules, LINKED, "RRX").exit == Exit("link", 1)


def test_link_looks_at_the_player_before_the_late_rules():
    assert played("late right [player | | a] -> [ | | player] link", LINKED, "X").exit is None


def test_the_turn_after_a_linked_level_has_no_input_and_cannot_win():
    rules = "[stationary player] -> [b] win\n[> player | a] -> [> player | ] link"
    play = played(rules, LINKED, "RR")
    play.return_from_link()
    assert (row(play), play.exit, play.won) == (". . b", None, False)


@pytest.mark.parametrize(
    ("command", "levels", "expected"), [("undo", "p", True), ("link", LINKED, True), ("link", "p", False)]
)
def test_a_program_says_whether_a_move_may_lead_where_only_a_play_can_follow(command, levels, expected):
    program = played(f"[action player] -> {command}", levels).program
    assert (program.has_detours, program.has_exits) == (expected, expected)
