"""A rule's variants, written as rules again."""

from collections.abc import Callable

from puzzlewright.language import Definition
from puzzlewright.language.rules import Cell, Movement, ObjectSet, Variant, any_movement_on, members


class VariantSpeller:
    def __init__(self, game: Definition, spelling: Callable[[str], str]) -> None:
        self._game = game
        self._spelling = spelling
        self._properties = {objects: name for name, objects in reversed(game.names.items()) if len(name) > 1}

    def on_line(self, line: int) -> list[tuple[str, Variant]]:
        """Each with the prefix of its phase."""
        return [
            (prefix, variant)
            for prefix, phase in (("", self._game.rules), ("late ", self._game.late_rules))
            for group in phase.groups
            for variant in group.variants
            if variant.line == line
        ]

    def spell(self, variant: Variant) -> str:
        def side(spell: Callable[[Cell], list[str]]) -> list[str]:
            rows = (
                " | ... | ".join(" | ".join(" ".join(spell(cell)) for cell in run) for run in runs)
                for runs in variant.brackets
            )
            return [" ".join(f"[ {row} ]".split()) for row in rows]

        right = side(self._after) if variant.brackets[0][0][0].write else []
        return " ".join(
            [variant.direction.name.lower(), *side(self._before), "->", *right, *variant.commands]
        )

    def _before(self, cell: Cell) -> list[str]:
        present, absent, any_of, moving, not_moving = cell.pattern
        held = [*_each(present), *any_of]
        return [self._term(objects, moving, not_moving) for objects in held] + self._without(absent)

    def _after(self, cell: Cell) -> list[str]:
        pattern, write = cell
        assert write
        held = [*_each(pattern.present & ~write.clear | write.place)]
        held += [objects for objects in pattern.any_of if objects & ~write.clear]
        moving = pattern.moving & ~write.stop | write.move
        terms = [
            f"randomdir {self._name(objects)}"
            if write.random_directions >> self._layer(objects) & 1
            else self._term(objects, moving)
            for objects in held
        ]
        # Whatever the left names and the right leaves out goes without saying, as does its layer.
        implied = pattern.absent
        for objects in (*_each(pattern.present | write.place), *pattern.any_of):
            implied |= self._game.layers[self._layer(objects)]
        drawn = [f"random {self._name(write.random_objects)}"] if write.random_objects else []
        return terms + drawn + self._without(write.clear & ~implied)

    def _without(self, objects: ObjectSet) -> list[str]:
        parts = [objects] if objects and objects in self._properties else _each(objects)
        return [f"no {self._name(part)}" for part in parts]

    def _term(self, objects: ObjectSet, moving: int, not_moving: int = 0) -> str:
        layer = self._layer(objects)
        words = [movement.name.lower() for movement in Movement if moving & movement.on(layer)]
        if not_moving & any_movement_on(layer):
            words.append("stationary")
        return " ".join([*words, self._name(objects)])

    def _layer(self, objects: ObjectSet) -> int:
        return self._game.objects[objects.bit_length() - 1].layer

    def _name(self, objects: ObjectSet) -> str:
        if objects.bit_count() > 1 and objects in self._properties:
            return self._spelling(self._properties[objects])
        return "/".join(self._spelling(self._game.objects[number].name) for number in members(objects))


def _each(objects: ObjectSet) -> list[ObjectSet]:
    return [1 << number for number in members(objects)]
