"""Tags, mappings and prefixes are written out, so that the later stages see only plain names.

This is one pass over the syntax tree of a PuzzleScript Next game. An object with tags becomes an object
for each value, and a property of them all (`declarations`). A rule becomes its copies (`rules`).
"""

from puzzlewright.language import limits
from puzzlewright.language.grammar import Grammar
from puzzlewright.language.report import Reporter, quote
from puzzlewright.language.syntax import GameSyntax
from puzzlewright.language.tagging.declarations import Declarations
from puzzlewright.language.tagging.rules import RuleCopier
from puzzlewright.language.tags import Tags


def write_out_tags(game: GameSyntax, tags: Tags, grammar: Grammar, report: Reporter) -> GameSyntax:
    declared = Declarations(game, tags, grammar, report)
    layers = tuple(layer for written in game.layers for layer in declared.layers(written))
    sounds = tuple(
        sound._replace(subject=subject)
        for sound in game.sounds
        for subject in declared.members(sound.subject)
    )
    limits.LAYERS.check(len(layers))
    # A name with tags in any rule is a property in all of them, so these come before any copy.
    for condition in game.conditions:
        for name in filter(None, (condition.subject, condition.on)):
            declared.add_property(name)
            if name.text not in declared:
                message = f"The win condition names {quote(name)}, and not all that it stands for is defined."
                report.fatal("undefined-name", name, f"{message} Define the rest, or use other tags.")
    for rule in game.rules:
        for term in rule.terms():
            declared.add_property(term.name)
    copier = RuleCopier(tags, declared, report)
    rules = tuple(copy for rule in game.rules for copy in copier.copies(rule))
    return game._replace(
        objects=declared.objects,
        legend=tuple(declared.legend.values()),
        layers=layers,
        sounds=sounds,
        rules=rules,
    )
