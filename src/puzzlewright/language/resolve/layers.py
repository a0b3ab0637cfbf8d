"""The collision layers give each object its id and its layer."""

from typing import NamedTuple

from puzzlewright.language import limits
from puzzlewright.language.definition import LayerGroup
from puzzlewright.language.grammar import Grammar
from puzzlewright.language.report import Reporter, quote
from puzzlewright.language.resolve.legend import Meanings
from puzzlewright.language.rules import ObjectSet
from puzzlewright.language.syntax import GameSyntax, NameKind, Token

_SWAPPED = {"<v": ">^", ">^": "<v"}
"""Quirk: Next draws each of these two orders as the other."""


class Slot(NamedTuple):
    id: int
    layer: int


class Layout(NamedTuple):
    slots: dict[str, Slot]
    """In id order. An object that is in no layer has none."""
    layers: tuple[ObjectSet, ...]
    groups: tuple[LayerGroup, ...]


def resolve_layers(game: GameSyntax, legend: Meanings, grammar: Grammar, report: Reporter) -> Layout:
    layer_of: dict[str, int] = {}
    budget = limits.RunningTotal(limits.MEMBERS)
    for layer, (names, *_) in enumerate(game.layers):
        if not grammar.is_next:
            _check_layer(names, report)
        for name in names:
            members = _members(name, legend, report)
            budget.spend(len(members), name.line)
            moved = [member for member in members if layer_of.get(member, layer) != layer]
            for member in moved[:1]:
                report.warning(
                    "repeated-in-layers",
                    name,
                    f"{quote(member)} is in an earlier layer too, and only this one counts. List it once.",
                )
            for member in members:
                # The last listing decides the id as well, so the object goes to the end.
                layer_of.pop(member, None)
                layer_of[member] = layer
    _check_coverage(game, layer_of, report)
    slots = {name: Slot(number, layer) for number, (name, layer) in enumerate(layer_of.items())}
    layers = [0] * max(1, len(game.layers))
    for slot in slots.values():
        layers[slot.layer] |= 1 << slot.id
    return Layout(slots, tuple(layers), _groups(game, layers) if grammar.is_next else ())


def _groups(game: GameSyntax, layers: list[ObjectSet]) -> tuple[LayerGroup, ...]:
    groups = [LayerGroup(0)]
    for written, objects in zip(game.layers, layers, strict=False):
        if written.group:
            arrows = written.group.text[:2].replace("|", "v").replace("-", ">")
            arrows = _SWAPPED.get(arrows, arrows)
            groups.append(LayerGroup(0, arrows.startswith(("v", "^")), "<" in arrows, "^" in arrows))
        groups[-1] = groups[-1]._replace(objects=groups[-1].objects | objects)
    return tuple(group for group in groups if group.objects)


def _members(name: Token, legend: Meanings, report: Reporter) -> list[str]:
    meaning = legend.first.get(name.text)
    if meaning is None:
        advice = report.suggest(name, legend.first, "Define it in OBJECTS or LEGEND.")
        report.error(
            "undefined-name", name, f"{quote(name)} is not defined, so it is left out of the layer. {advice}"
        )
        return []
    if meaning.kind is NameKind.AGGREGATE:
        report.error(
            "aggregate-in-layer",
            name,
            f"{quote(name)} is made with `and`, so its objects cannot share a layer. List them apart.",
        )
        return []
    members: list[str] = []
    for member in meaning.members:
        if member in legend.objects:
            members.append(member)
        elif member in legend.last:  # It was used before it was defined.
            members += [name for name in legend.last[member].members if name in legend.objects]
    return members


def _check_layer(names: tuple[Token, ...], report: Reporter) -> None:
    seen: set[str] = set()
    for name in names:
        if name.text in seen:
            report.warning("repeated-in-layers", name, f"{quote(name)} is in this layer twice. Remove one.")
        seen.add(name.text)
    if "background" in seen and len(names) > 1:
        at = next(name for name in names if name.text == "background")
        report.error(
            "shared-background-layer",
            at,
            "`background` needs a layer to itself. Move the other names to the next line.",
        )


def _check_coverage(game: GameSyntax, layer_of: dict[str, int], report: Reporter) -> None:
    if not game.layers:
        report.fatal(
            "no-layers", None, "The game has no collision layers. List its objects under COLLISIONLAYERS."
        )
        return
    if not layer_of:
        report.fatal(
            "no-layers", None, "The collision layers hold no object. Define some in OBJECTS, and list them."
        )
    for name in (item.name for item in game.objects if item.name.text not in layer_of):
        report.error(
            "in-no-layer",
            name,
            f"{quote(name)} is in no layer, so it can never appear. Add it to COLLISIONLAYERS.",
        )
