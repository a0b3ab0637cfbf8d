"""Small pushing games, with rules that aim at what the prunings assume."""

from random import Random

from support.tiny import tiny

from puzzlewright.language import CompileError

PUSH = "[> p | a] -> [> p | > a]"
MECHANICS = [
    "[> p | ab] -> [> p | > ab]",
    "[> ab | ab] -> [> ab | > ab]",
    "[< p | a] -> [< p | < a]",
    "[action p | a] -> [a | p]",
    "[> p | a | no wall no ab] -> [ | p | a]",
    "[> p | a | wall | no wall no ab] -> [> p | | wall | a]",
    "[> p | ... | a] -> [> p | ... | > a]",
    "[action p | ... | a] -> [a | ... | p]",
    "[action p] [a] -> [a] [p]",
    "[action p] [a] [u no p no ab no wall] -> [p] [] [u a]",
    "[action p | no ab no wall] -> [p | a]",
    "[action p | u no ab no wall] -> [p | a]",
    "[> a | b] -> [> a | v b]; [] -> [no b]",
    "[action p | a] -> [p | ]",
    "[action p | a] -> [p | b]",
    "[action p | b] -> [p | a]",
    "[action p | wall] -> [p | ]",
    "[action p | wall] -> [p | > wall]",
    "[> p | wall] -> [> p | > c]",
    "[> p | a] -> [> a | p]",
    "[> p | b] -> [> p | > b]; [> b] -> [> no b]",
    "[action p | ] -> [p | no a]",
    "[> p t] -> [> p > t]",
    "[action p] -> [p t]",
    "[action p t] -> [p]",
    "[moving p] [stationary a] -> [moving p] [moving a]",
    "[action p] [a] [a] -> [p] [] [a]",
    "rigid [> p | a] -> [> p | > a]; + rigid [moving a | a] -> [moving a | moving a]",
    "down [stationary a | no ab no wall no p] -> [> a | ] again",
    "late down [a | no ab no wall no p] -> [ | a]",
    "late [a u] -> [u]",
    "late [p u] -> [u]",
    "late [p u] -> [q u]",
    "late [a | a] -> [b | a]",
    "late [p u] -> restart",
    "late [p t] -> checkpoint",
    "late [a u] -> win",
    "[> a | u] -> cancel",
]
CHANCES = ["[action p | a] -> [p | random ab]", "[action p | a] -> [p | randomdir a]", "random [a] -> [> a]"]
DECORATIONS = [
    "[left p] -> [left q]; [right q] -> [right p]",
    "[up player] -> [up q]; [down player] -> [down p]",
    "[player] -> [player x]",
    "[x] -> [y]; [player] -> [player x]",
    "[wall] -> [wall random xy]",
    "random [wall no x] -> [wall x]",
    "[x] -> [randomdir x]",
    "[> x] -> [> x] sfx0",
    "[moving player] [a] -> [moving player] [b]",
    "[ab] -> [random ab]",
    "late [a t] -> [b t]; late [b no t] -> [a]",
    "[player | no wall no ab no player] -> [player | c]; late [c] -> []",
    "[> player | x] -> [player | x]",
    "late [player no y] -> [player y] again",
    "late [y u] -> checkpoint",
    "late [player u] -> restart",
    "startloop; [x] -> [y]; [y] -> [x]; endloop",
    "[action player | ab] -> [player | ]",
]
WINS = [
    *["all t on a", "all a on t"] * 2,
    *["all t on ab", "all ab on t", "some a on t", "some p on t", "no a", "no a on u", "all t on 2"],
    *["all t on a; all a on t", "all t on a; no q", "all t on a; some p", "all p on t; no b", "all a on tu"],
]


def crate_game(seed, extras, **parts):
    """A small pushing game with a few other rules. None if it does not compile."""
    random = Random(seed)
    width, height = random.randint(3, 5), random.randint(3, 4)
    things = "p" + random.choice(["at", "aatt", "aat", "aAt", "abtt", "aaatA", "att"])
    things += random.choice(["", "#", "##"]) + random.choice(["", "u", "ux"])
    cells = random.sample(list(things.ljust(width * height, ".")), width * height)
    rules = [random.choice([PUSH, MECHANICS[0]]), *random.sample(extras, random.choice([0, 1, 1, 2, 2, 3]))]
    random.shuffle(rules)
    text = "; ".join(rules)
    if "player" in parts:
        text = text.replace("> p |", "> player |")
    board = "/".join("".join(cells[row * width :][:width]) for row in range(height))
    prelude = random.choice(["", "", "run_rules_on_level_start", "require_player_movement"])
    try:
        return tiny(text, board, wins=random.choice(WINS), prelude=prelude, **parts).load()
    except CompileError:
        return None
