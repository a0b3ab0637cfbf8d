"""An argument claims nothing of a game that uses a construct which it does not list."""

import dataclasses
from typing import NamedTuple

import pytest
from support.pushing_games import PUSH
from support.tiny import tiny

import puzzlewright as pw
from puzzlewright.analysis import facts
from puzzlewright.analysis.rewinding import is_rewinding_useless
from puzzlewright.language import compile_game, vocabulary
from puzzlewright.language.definition import Definition, Prelude, Selector, WinCondition
from puzzlewright.language.rules import Cell, Group, Pattern, Phase, Variant, Write
from puzzlewright.search.pruning import find_bound, find_deadlocks, simplify

SOURCE = tiny(f"{PUSH}; [p] -> [p x]; [c] -> [b]", "p.../.a../...t", wins="all t on a").source


def claims(definition):
    game = pw.Game(definition)
    board = game.board(1)
    program = game.program(board)
    made = {
        "reach": len(program.variants) < len(program.facts.variants),
        "decoration": simplify(program),
        "deadlocks": find_deadlocks(program, [board], game.keys),
        "rewinding": is_rewinding_useless(
            program.facts,
            program.commands,
            uses_chance=False,
            has_undo=True,
            has_restart=True,
            opening_is_endless=False,
        ),
        "bound": find_bound(program, [board], game.keys),
    }
    return {name for name, claim in made.items() if claim}


def with_each_variant(change):
    definition = compile_game(SOURCE)
    groups = [
        group._replace(variants=tuple(map(change, group.variants))) for group in definition.rules.groups
    ]
    return dataclasses.replace(definition, rules=Phase(tuple(groups)))


def test_every_argument_speaks_of_the_plain_game():
    assert claims(compile_game(SOURCE)) == {"reach", "rewinding", "decoration", "deadlocks", "bound"}


@pytest.mark.parametrize(
    ("command", "left"),
    [
        ("again", {"reach", "rewinding", "deadlocks", "bound"}),
        ("win", {"reach", "rewinding", "decoration"}),
        ("restart", {"reach", "rewinding", "decoration"}),
        ("quit", {"reach", "rewinding"}),
        ("undo", {"reach", "rewinding"}),
        ("link", {"reach", "rewinding"}),
    ],
)
def test_a_command_switches_off_the_arguments_that_do_not_list_it(command, left):
    assert claims(with_each_variant(lambda variant: variant._replace(commands=(command,)))) == left


def test_a_new_command_switches_off_every_argument():
    game = facts.Facts(with_each_variant(lambda variant: variant._replace(commands=("teleport",))))
    assert not game.is_covered and not game.is_exclusive
    assert all(game.reachable(0)[1])


@pytest.mark.parametrize(("wraps", "count"), [(False, 5), (True, 0)])
def test_a_new_field_of_a_variant_switches_off_every_argument_where_it_is_set(wraps, count):
    later = NamedTuple("Variant", [*Variant.__annotations__.items(), ("wraps", bool)])
    later._field_defaults.update(Variant._field_defaults, wraps=False)
    assert len(claims(with_each_variant(lambda variant: later(*variant, wraps)))) == count


@pytest.mark.parametrize(("gravity", "count"), [(0, 5), (1, 0)])
def test_a_new_setting_switches_off_every_argument_where_it_is_set(gravity, count):
    later = dataclasses.make_dataclass("Prelude", [("gravity", int, 0)], bases=(Prelude,), frozen=True)
    assert len(claims(dataclasses.replace(compile_game(SOURCE), prelude=later(gravity=gravity)))) == count


def test_every_construct_of_the_language_is_listed():
    """One that is not does no harm, but the games that use it run slowly and get fewer warnings."""
    names = {
        f"{kind.__name__}.{name}"
        for kind in (Definition, Prelude, WinCondition, Selector, Phase, Group, Variant, Cell, Pattern, Write)
        for name in kind.__annotations__
    }
    commands = {*vocabulary.COMMANDS, *vocabulary.NEXT_COMMANDS, *vocabulary.NEXT_TEXT_COMMANDS}
    assert (names | commands) - {*vocabulary.SOUND_EFFECTS} - facts.COVERS == set()
