"""One test for each thing that the manual says an object does."""

import pytest
from support.swap_box import after, play, show

SEA = {"tile": "seatile"}


def cell(game, x, y=0):
    return game.board.rows[y][x]


# Controls


@pytest.mark.parametrize(
    ("move", "board"),
    [("L", "... p.. ..."), ("R", "... ..p ..."), ("U", ".p. ... ..."), ("D", "... ... .p.")],
)
def test_arrows_move_the_body(move, board):
    assert after("... .p. ...", move) == board


def test_waiting_skips_a_turn():
    assert after("p.. →..", "X") == "p.. .→."


def test_walking_into_a_hole_is_a_turn():
    assert after("p#. →..", "R") == "p#. .→."


def test_opening_a_level_is_not_a_turn():
    assert after("p.. →..", "") == "p.. →.."


def test_undo_takes_back_one_move():
    assert after("p.b..", "RRZ") == ".pb.."


def test_restart_takes_back_the_level():
    assert after("p.b..", "RRS") == "p.b.."


# Tiles and holes


@pytest.mark.parametrize("wall", "#!")
def test_holes_and_pillars_stop_everything(wall):
    assert after(f"p{wall}.", "R") == f"p{wall}."
    assert after(f"pw{wall}.", "R") == f"pw{wall}."
    assert after(f"p→{wall}.", "X") == f"p←{wall}."
    assert after(f"►{wall}p", "XXXXXX") == f"►{wall}p"


@pytest.mark.parametrize(
    ("tile", "hole"),
    [("grasstile", "grasshole"), ("seatile", "sea"), ("frosttile", "frosthole"), ("towertile", "towerhole")],
)
def test_falling_tile_leaves_the_hole_of_its_world(tile, hole):
    assert hole in cell(play("p:.", "RR", tile=tile), 1)


def test_falling_tile_holds_until_it_is_left():
    assert after("p:.", "RXXX") == ".p."
    assert after("p:.", "RRL") == ".#p"


def test_falling_tile_holds_the_box_that_takes_your_place():
    assert after("p:b.", "RR") == ".b.p"


def test_falling_tile_falls_behind_a_sokobot():
    assert after("p→:.", "XX") == "p.#→"


# Swapping


def test_box_swaps():
    assert after("pb#", "R") == "bp#"


@pytest.mark.parametrize(
    ("before", "move", "board"),
    [("pb.", "R", "b.p"), (".bp", "L", "p.b"), ("p b .", "D", "b . p"), (". b p", "U", "p . b")],
)
def test_swap_knocks_the_body_back(before, move, board):
    assert after(before, move) == board


def test_swap_push_shoves_one_box():
    assert after("pbb.", "R") == "b.pb"
    assert after("pbbb.", "R") == "bpbb."


def test_swap_push_reaches_an_incinerator():
    assert after("pbbx", "R") == "b.pX"


def test_inverse_box_gives_no_knock_back():
    assert after("pi.", "R") == "ip."


def test_inverse_box_gives_no_swap_push():
    assert after("pibx", "R") == "ipbx"


def test_knock_back_can_throw_the_body_into_danger():
    assert after("pbx", "R") == "b.X"
    assert after("pb~", "R") == "b.="
    assert after("pb│", "R") == "b.│"
    assert after("pb↑", "R") == "b%↓"


def test_knock_back_takes_an_orb():
    assert after("pbz", "R") == "b.Z"


# Each form against each thing that can be moved. The columns are the things, in this order.
THINGS = "bidfwktq"
MEETINGS = {
    "p": "b.p ip. d%. f.p .pw .pk .pt .pq",
    "e": "b.e ie. d%. f.e .ew .ek .et .eq",
    "U": "b.U iU. d%. f.U .Uw .Uk .Ut .Uq",
    "G": "b.G iG. d.G f.G .Gw .Gk .Gt .Gq",
    "Z": ".Zb .Zi .Zd .Zf .Zw .Zk .Zt .Zq",
    "n": "nb. ni. nd. nf. nw. nk. nt. nq.",
    "%": "%b. %i. %d. %f. %w. %k. %t. %q.",
}


@pytest.mark.parametrize("form", MEETINGS)
def test_form_meets_each_box(form):
    assert " ".join(after(f"{form}{thing}.", "R") for thing in THINGS) == MEETINGS[form]


def test_one_thing_is_pushed_at_a_time():
    assert after("pww.", "R") == "pww."
    assert after("Zbb.", "R") == "Zbb."


# Winning


@pytest.mark.parametrize("box", "bidfk")
def test_box_charges_a_star(box):
    game = play(f"Z{box}* .s.", "RD")
    assert "charge" in cell(game, 2)
    assert game.won


@pytest.mark.parametrize("thing", "wtq")
def test_wood_signs_and_potions_charge_nothing(thing):
    assert not play(f"Z{thing}* .s.", "RD").won


def test_every_star_must_be_charged():
    assert not play("pk* *s.", "RD").won


def test_the_spring_must_be_reached():
    assert not play("pk* .s.", "R").won


def test_spring_shows_when_it_is_ready():
    assert after("pk*. s...", "R") == ".pk. S..."
    assert after("pk*. s...", "RR") == "..pk s..."


def test_only_the_main_body_uses_the_spring():
    assert not play("p# &s", "R").won
    assert play("ps &#", "R").won


def test_a_corpse_on_the_spring_does_not_win():
    assert not play("pd", "R", under={(1, 0): "slackspring"}).won


def test_sara_speaks_when_bumped():
    game = play("p①")
    assert game.press("R")[0].messages
    assert show(game.board) == "p①"
    assert "happysara" in cell(game, 1)


# Hazards


@pytest.mark.parametrize("form", "peUGZn")
def test_incinerators_and_lasers_leave_no_corpse(form):
    assert after(f"{form}x", "R") == ".X"
    assert after(f"{form}│", "R") == ".│"
    assert after(f"{form} ─", "D") == ". ─"


@pytest.mark.parametrize("form", "peUZn")
def test_enemies_leave_a_corpse(form):
    assert after(f"→{form}", "X") == "→%"
    assert after(f"{form}↑", "R") == "%↓"
    assert after(f"►{form}", "XXXXX") == "►%"


def test_enemies_cannot_hurt_strong_box():
    assert after("→G", "X") == "←G"
    assert after("G↑", "R") == "G↓"
    assert after("►G.", "XXXXXX") == "►G."


@pytest.mark.parametrize("thing", THINGS)
def test_incinerator_burns_each_thing(thing):
    assert after(f"Z{thing}x", "R") == ".ZX"


def test_incinerator_is_solid_after_its_second_burn():
    assert after("p.. →→x", "XX") == "p.. ..C"
    assert after("..p →→x", "XXD") == "..p ..C"


def test_lasers_spare_boxes():
    assert after("Zb│", "R") == ".Zb"


def test_knock_back_carries_a_body_over_a_laser():
    assert after("pk│.", "RR") == "..│k"
    assert after("pb.", "R", under={(1, 0): "laserdown"}) == "b│p"


# Orbs


@pytest.mark.parametrize("form", "peUGZn")
def test_orb_replaces_any_form_and_is_used_up(form):
    assert [after(f"{form}{orb}.", "RR") for orb in "zmgu"] == ["..Z", "..p", "..G", "..U"]


def test_orbs_stop_boxes():
    assert after("pwz", "R") == "pwz"


# Sokobots


@pytest.mark.parametrize(
    ("before", "board"), [("p→.", "p.→"), (".←p", "←.p"), ("p ↓ .", "p . ↓"), (". ↑ p", "↑ . p")]
)
def test_sokobot_moves_on_its_axis(before, board):
    assert after(before, "X") == board


@pytest.mark.parametrize("thing", "bidfwkq")
def test_sokobot_pushes(thing):
    assert after(f"p→{thing}.", "X") == f"p.→{thing}"


@pytest.mark.parametrize("obstacle", ["#.", "-.", "t.", "bb", "b#", "%.", "z."])
def test_sokobot_takes_a_turn_to_turn(obstacle):
    assert after(f"p#.→{obstacle}", "X") == f"p#.←{obstacle}"
    assert after(f"p#.→{obstacle}", "XX") == f"p#←.{obstacle}"


def test_stop_sign_stops_nothing_else():
    assert after("pw-..", "RRR") == "..-pw"
    assert after("►-.p", "XXXXXX") == "►-⇒p"


def test_stop_sign_shelters_whoever_stands_on_it():
    assert after("→-p", "L") == "←p."


def test_corpse_ignores_the_keys_while_time_passes():
    assert after(".%. →..", "RL") == ".%. ..→"


def test_undo_reverses_a_death():
    assert after("pd.", "RZ") == "pd."


def test_body_revives_a_corpse_with_a_potion():
    assert after("pqD.", "R") == ".p&."


def test_sokobot_revives_the_main_body_with_a_potion():
    assert after("→.q.dp", "LXX") == "...→pd"


# SPARK BOX


def test_spark_box_charges_a_star():
    assert play("ps E*", "R").won
    assert not play("ps &*", "R").won


def test_switch_turns_lasers_off_for_good():
    assert after("e/.│.", "RRRR") == "./..e"


@pytest.mark.parametrize("form", "pUGZn")
def test_no_other_form_presses_a_switch(form):
    assert after(f"{form}/│", "R") == f".{form}│"


def test_spark_boxes_that_are_only_boxes_press_no_switch():
    assert after("pk/│", "R") == ".pk│"


# The sea


@pytest.mark.parametrize("thing", "bidwktq")
def test_what_sinks_is_a_platform(thing):
    assert after(f"Z{thing}~.", "R", **SEA) == ".Z=."
    assert after(f"Z{thing}~.", "RRR", **SEA) == "..=Z"


@pytest.mark.parametrize("form", "peGZn")
def test_bodies_sink(form):
    assert after(f"{form}~", "R", **SEA) == ".="


def test_sokobots_sink():
    assert after("p→~", "X", **SEA) == "p.="


def test_swim_box_swims_from_a_shore():
    assert after("U~~", "RR", **SEA) == ".~V"


def test_swimmer_lands_only_on_a_rock_shore_and_is_then_normal():
    assert after("V.", "R", **SEA) == "V."
    assert after("Vr", "R", **SEA) == "~p"
    assert after("Vr", "RL", **SEA) == "=r"


def test_shores_appear_where_sea_meets_tile():
    game = play(".~. ~p~ .~.", **SEA)
    assert cell(game, 1, 1) >= {"shoreup", "shoredown", "shoreleft", "shoreright"}
    assert "shoreleft" not in cell(game, 0)


def test_shores_follow_the_sea():
    assert "shoreleft" in cell(play("p:.", "RR", **SEA), 2)
    assert "shoreleft" not in cell(play("pw~.", "R", **SEA), 3)


def test_algae_has_no_shore_to_swim_from():
    game = play("Ua~", "RR", **SEA)
    assert "shoreright" not in cell(game, 1)
    assert show(game.board) == ".U~"
    assert after("Ub~", "R", under={(1, 0): "algae"}, **SEA) == "bU~"


def test_float_box_floats():
    assert after("Zf~", "R", **SEA) == ".Z_"


def test_swapping_with_a_floating_box_crosses_one_cell_of_sea():
    assert after("p_.", "R", **SEA) == "f~p"
    assert after("p_!", "R", **SEA) == "f=!"


def test_swimmer_pushes_a_float_box():
    assert after("V_~.", "RR", **SEA) == "~~Vf"


@pytest.mark.parametrize("thing", "bidwktq")
def test_swimmer_moves_no_other_box(thing):
    assert after(f"V{thing}.", "R", under={(1, 0): "rockshore"}, **SEA) == f"V{thing}."


def test_swimmer_is_not_safe_from_arrows():
    assert after("►V", "XXXXX", **SEA) == "►="


# Arrows


def test_totem_fires_every_fifth_turn():
    assert after("p►......", "XXXX") == "p►......"
    assert after("p►......", "XXXXX") == "p►⇒....."
    assert after("p►......", "X" * 10) == "p►⇒....⇒"


def test_totem_counts_down():
    assert all(f"fuse{5 - turns % 5}" in cell(play("p►.", "X" * turns), 1) for turns in range(7))


@pytest.mark.parametrize(
    ("before", "board"),
    [("p►..", "p►.⇒"), ("..◄p", "⇐.◄p"), ("p ▼ . .", "p ▼ . ⇓"), (". . ▲ p", "⇑ . ▲ p")],
)
def test_arrow_flies_one_cell_a_turn(before, board):
    assert after(before, "X" * 6) == board


def test_a_body_cannot_slip_through_an_arrow():
    assert after("►.p", "XXXXXL") == "►%."


def test_arrows_cross_the_sea_and_stop_at_boxes():
    assert after("►~p", "X" * 6, **SEA) == "►~%"
    assert after("►bp", "X" * 6) == "►bp"


def test_bullseye_stops_arrows_and_nothing_else():
    assert after("►.op", "X" * 7) == "►.op"
    assert after("►op", "LXXXX") == "►p."
    assert after("pwo..", "RRR") == "..opw"
    assert after("p→o.", "XX") == "p.o→"


# Adds


def test_magenta_add_becomes_a_swap_box_that_obeys_the_same_keys():
    assert after("p+. ...", "R") == "p&. ..."
    assert after("p+. ...", "RDR") == "... .p&"


def test_yellow_add_becomes_a_spark_box():
    assert after("py", "R") == "pE"


def test_crown_stays_with_the_main_body():
    assert after("p&#", "R") == "p&#"
    assert after("p&", "R") == "p&"
    assert after("p&.", "R") == ".p&"
    assert after("pb&.", "R") == "b.p&"
    assert after("&bp.", "R") == "b.&p"


# Sand


def test_sand_goes_four_turns_after_the_first_step():
    assert after("p,.", "RRXX") == ".,p"
    assert after("p,.", "RRXXX") == ".#p"


def test_sand_counts_down():
    assert all(f"grains{4 - turns}" in cell(play("p,", "R" + "X" * turns), 1) for turns in range(4))


def test_sand_takes_what_is_on_it():
    assert after("pw,", "RXXXX") == ".p#"
    assert after("pw,", "RXXXX", **SEA) == ".p="


@pytest.mark.parametrize(
    ("board", "prompt"),
    [("px.", "Z to undo, or R"), ("p~.", "Z to undo, or R"), ("pd.", "Z to undo, or R"), ("pd.q", "potion")],
)
def test_a_death_prompts_to_undo_once(board, prompt):
    game = play(board)
    (death,), (later,) = game.press("R"), game.press("X")
    assert prompt in death.messages[0]
    assert not later.messages


def test_the_death_of_another_body_gives_no_prompt():
    assert not play("p. &x").press("R")[0].messages


def test_a_star_shows_in_front_of_what_does_not_charge_it():
    def glints(moves):
        return ["glint" in cell for cell in play("p*b.", moves).board.rows[0]]

    assert [glints("R"), glints("RR")] == [[False, True, False, False], [False] * 4]
