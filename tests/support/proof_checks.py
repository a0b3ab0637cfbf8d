"""Holds each argument of `analysis` to the moves that a level really has, from its first state on.

    python tests/support/proof_checks.py FIRST_SEED GAMES    # with PYTHONPATH=tests; 20 levels a game

A level's graph is played on the engine without its shortcuts. Draws differ from board to board, and are no
part of a position: each argument claims to hold whatever is drawn.
"""

import hashlib
import sys
from collections import Counter
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path
from random import Random

import numpy as np
from support import proof_kernels
from support.proof_kernels import PLAYS_ON, UNKNOWN, WINS, Batch, OneBoard
from support.pushing_games import aimed_game, shuffled_boards, sparkling_game, with_others_about
from support.walk_model import predicted_walks

import puzzlewright as pw
from puzzlewright.analysis.walks import find_triggers
from puzzlewright.engine import machine
from puzzlewright.engine.chance import seeded_generator
from puzzlewright.engine.moves import key_code, parse_moves
from puzzlewright.language.rules import members
from puzzlewright.native.library import Library
from puzzlewright.search.a_star import AStar
from puzzlewright.search.budget import Budget
from puzzlewright.search.problem import Problem
from puzzlewright.search.pruning import find_bound, find_deadlocks, simplify
from puzzlewright.search.pruning.memory import DEAD
from puzzlewright.search.walking import find_walks

MOST_STATES = 600
FAR = 1 << 20


class FalseProof(AssertionError):
    pass


@cache
def kernels():
    # A library notices only edits to the package, so this one is named after its own source.
    digest = hashlib.sha256(Path(proof_kernels.__file__).read_bytes()).hexdigest()[:8]
    return Library("support.proof_kernels", f"proofs-{digest}")


class Machine:
    """A position is a row of words."""

    def __init__(self, program, keys, never):
        self.program, self.never, self.size = program, never, program.tables.lasting_slots // 64
        self.state = machine.new_state(program, 64, watched_lines=never, shares_generator=True)
        self.state.generators[:] = np.frombuffer(seeded_generator("1"), np.uint8)
        self.state.budget, self.state.max_chain_turns = 200_000, 40
        self.batch = Batch(
            state=self.state,
            play_move=machine.KERNELS.address("play_move"),
            size=self.size,
            boards=np.zeros(0, np.int64),
            keys=np.array([key_code(key) for key in keys], np.int32),
            after=np.zeros(0, np.int64),
            outcomes=np.zeros(0, np.int32),
            draws=np.zeros(0, np.int32),
        )

    def begin(self, board):
        """Returns the board's position."""
        start = self.state.start = self.program.planes.from_board(board)
        return np.concatenate([start, np.zeros(self.size - len(start), np.int64)])

    def play(self, positions, first_number=0):
        """The outcome of each key on each position, and the position that it leads to."""
        batch, moves = self.batch, len(positions) * len(self.batch.keys)
        batch.after, batch.first_number = np.zeros(moves * self.size, np.int64), first_number
        batch.draws = np.zeros(moves, np.int32)
        outcomes = self._call("play_keys", positions, moves)
        return outcomes, batch.after.reshape(moves, self.size)

    def are_dead(self, positions, deadlocks):
        return self._call("mark_dead", positions, len(positions), deadlocks).astype(bool)

    def bounds(self, positions, bound):
        board = OneBoard(words=np.zeros(self.size, np.int64))
        return self._call("bound_each", positions, len(positions), bound, board)

    def _call(self, kernel, positions, results, *more):
        self.batch.boards, self.batch.outcomes = positions.reshape(-1), np.zeros(results, np.int32)
        assert not kernels().call(kernel, self.batch, *more)
        return self.batch.outcomes


machine_for = lru_cache(maxsize=8)(Machine)


class Truth:
    """The first positions that can follow some boards, and for each the fewest moves to a win among them."""

    def __init__(self, engine, roots, most=MOST_STATES):
        numbers = {root.tobytes(): None for root in roots}
        numbers = dict(zip(numbers, range(len(numbers)), strict=True))
        self.root_count, layers, done = len(numbers), [], 0
        while done < len(numbers) and done < most:
            layer = np.frombuffer(b"".join(list(numbers)[done:]), np.int64).reshape(-1, engine.size)
            outcomes, after = engine.play(layer, done)
            done, edges = len(numbers), np.full(len(outcomes), -1)
            rows = after[outcomes == PLAYS_ON].view(f"V{8 * engine.size}").ravel().tolist()
            edges[outcomes == PLAYS_ON] = [numbers.setdefault(row, len(numbers)) for row in rows]
            layers.append((layer, outcomes, after, edges))
        self.positions, self.outcomes, self.after, edges = map(np.concatenate, zip(*layers, strict=True))
        self.is_whole = done == len(numbers) and not (self.outcomes == UNKNOWN).any()
        self.edges = np.where(edges < done, edges, -1).reshape(done, -1)
        self.distances = np.where((self.outcomes == WINS).reshape(done, -1).any(axis=1), 1, FAR)
        while True:
            through = np.append(self.distances, FAR)[self.edges].min(axis=1) + 1
            if not (through < self.distances).any():
                break
            self.distances = np.minimum(self.distances, through)


def merged(positions, planes, engine):
    """The positions for another program, given the plane there of each plane here, or -1."""
    words = engine.program.tables.words
    given = positions.reshape(len(positions), -1, words)
    result = np.zeros((len(positions), engine.size // words, words), np.int64)
    for source, target in enumerate(planes[: given.shape[1]]):
        if 0 <= target < result.shape[1]:
            result[:, target] ^= given[:, source]
    return result.reshape(len(positions), engine.size)


def planes_in(target, source):
    planes = [-1] * source.tables.plane_count
    for fact in members(source.live & target.live):
        planes[source.planes.of_fact[fact]] = target.planes.of_fact[fact]
    if source.tables.has_restart_planes and target.tables.has_restart_planes:
        for plane, mapped in enumerate(planes[: source.tables.object_planes]):
            if mapped >= 0:
                planes[plane + source.tables.object_planes] = mapped + target.tables.object_planes
    return planes


def require(holds, argument):
    if not holds:
        raise FalseProof(argument)


def same_moves(engine, positions, outcomes, after, argument):
    """Whether moves on this engine have these outcomes, and lead to these positions."""
    other_outcomes, other_after = engine.play(positions)
    known = (outcomes != UNKNOWN) & (other_outcomes != UNKNOWN)
    require((outcomes == other_outcomes)[known].all(), argument)
    require((after == other_after)[known & (outcomes == PLAYS_ON)].all(), argument)


def check_walks(engine, positions, keys):
    """Where no trigger holds, a key only moves the player. For positions that are not won."""
    program = engine.program
    movements = [key.movement for key in keys]
    found = find_triggers(program.facts, program.live, program.variants, movements, bool(engine.never))
    if not found or not len(positions):
        return set()
    outcomes, after = engine.play(positions)
    is_plain = ((outcomes == PLAYS_ON) & (engine.batch.draws == 0)).reshape(len(positions), -1)
    after, tested = after.reshape(len(positions), len(keys), -1), set()
    for index, (is_walk, expected) in enumerate(predicted_walks(program, found, positions, keys)):
        # The lanes share one bound on work, so another board's move may have cut this one short.
        is_walk &= outcomes[index :: len(keys)] != UNKNOWN
        require((is_plain[:, index] & (after[:, index] == expected).all(axis=1))[is_walk].all(), "walks")
        tested |= {"walks"} if is_walk.any() and not is_walk.all() else set()
    return tested


def check_a_star(game, board, keys, never, fewest):
    """The search that puts all the proofs together, from its first state on."""
    play = game.play(board)
    problem = replace(Problem.from_play(play), keys=keys, never=never).simplified()[0].with_deadlocks()
    if not (walks := find_walks(problem)):
        return set()
    search = AStar(problem, Budget(pw.Limits(threads=1, memory_limit=64)), walks, problem.bound())
    while not (found := search.step()).is_final:
        pass
    search.graph.close()
    require(found.is_exhausted if fewest == FAR else len(found.solution or "") == fewest, "A*")
    require(fewest == FAR or play.is_won_by(parse_moves(found.solution)), "A*")
    return {"A*"}


def check_level(game, boards, keys=None, never=frozenset(), *, searches=True):
    """Raises `FalseProof`. Returns the names of the claims that were made, and put to a real test.

    Several boards are the roots of one graph, in which a restart leads to the first.
    """
    keys, tested = tuple(keys or game.keys), {"levels"}
    whole, program = game.program(*boards, explain=True), game.program(*boards)
    exact, engine = machine_for(whole, keys, never), machine_for(program, keys, never)
    truth = Truth(exact, [exact.begin(board) for board in reversed(boards)])
    can_win = truth.distances < FAR

    planes = planes_in(program, whole)
    unreached = [plane for plane in range(whole.tables.object_planes) if planes[plane] < 0]
    require(not truth.after.reshape(len(truth.after), -1, whole.tables.words)[:, unreached].any(), "reach")
    positions, after = merged(truth.positions, planes, engine), merged(truth.after, planes, engine)
    engine.begin(boards[0])
    same_moves(engine, positions, truth.outcomes, after, "shortcuts")

    forms = [(engine, boards, positions)]
    tested |= check_walks(engine, positions[truth.root_count :], keys)
    if plain := simplify(program, never):
        simpler, roots = machine_for(plain.program, keys, never), [plain.board(board) for board in boards]
        require(not plain.program.tables.uses_chance, "decoration")
        simpler.begin(roots[0])
        if simpler.size:
            before, after = merged(positions, plain.planes, simpler), merged(after, plain.planes, simpler)
            require((plain.bitboards(positions[-1]) == before[-1]).all(), "decoration")
            same_moves(simpler, before, truth.outcomes, after, "decoration")
            forms.append((simpler, roots, before))
            tested |= check_walks(
                simpler, before[~(before[:, None] == before[: truth.root_count]).all(2).any(1)], keys
            )
            tested |= {"simplified"} | (
                {"look-alikes"} if max(map(int.bit_count, plain.look_alikes)) > 1 else set()
            )

    for engine, roots, positions in forms:
        if deadlocks := find_deadlocks(engine.program, roots, keys, never):
            dead = engine.are_dead(positions, deadlocks)
            require(not (dead & can_win).any(), "deadlocks")
            tested |= {"dead beside winnable"} if dead.any() and can_win.any() else set()
        if bound := find_bound(engine.program, roots, keys, never):
            least = engine.bounds(positions, bound)
            require((least <= truth.distances)[can_win].all(), "bound")
            require((least[:, None] <= np.append(least, DEAD)[truth.edges] + 1).all(), "consistency")
            tested |= {"tight bound"} if ((least == truth.distances) & (least > 1)).any() else set()
    is_exact = truth.is_whole and not program.tables.uses_chance and not program.has_exits
    if searches and is_exact and len(boards) == 1:
        tested |= check_a_star(game, boards[0], keys, never, truth.distances[0])
    return tested


def check_game(seed, levels):
    """Yields, for each level of a generated game, what `check_level` returns or raises, and the level."""
    source, random = aimed_game(seed), Random(seed)
    game = source.load()
    lines = sorted({variant.line for variant in game.program(game.board(1)).variants})
    boards = shuffled_boards(game.board(1), levels, random)
    for number, board in enumerate(boards):
        # Many roots reach more kinds of position, and one root lets the arguments claim most.
        roots = [board, *with_others_about(board, 24, random)] if number % 3 == 0 else [board]
        roots += [random.choice(boards)] if random.random() < 0.05 else []
        keys = random.sample(game.keys, len(game.keys) - 1) if seed % 11 == 0 else None
        never = frozenset(lines[seed % len(lines) :][:1]) if lines and seed % 7 == 0 else frozenset()
        try:
            yield check_level(game, roots, keys and sorted(keys), never, searches=number % 3 == 1), board
        except FalseProof as failure:
            yield failure, board


def check_every_seed(seed):
    """Solves on from the same moves under several seeds. Returns whether an answer claimed every seed."""
    game, random = sparkling_game(seed).load(), Random(seed)
    moves = "".join(random.choices("UDLR", k=4)) + random.choice(
        ["", "XZ", "XZ", "XZ", "LZ", "XZZ", "XS", "SXZ"]
    )
    results = []
    for chance in "1234":
        play = game.play(seed=chance)
        for move in moves:
            play.press(move)
        results.append(pw.solve_from(play, threads=1, state_limit=1000))
    is_claimed = any(result.every_seed for result in results)
    require(not is_claimed or len({(one.verdict, one.length) for one in results}) == 1, "every seed")
    return is_claimed


def main(first, games):
    counts = Counter()
    for seed in range(first, first + games):
        failures = Counter()
        for result, _ in check_game(seed, 20):
            if isinstance(result, FalseProof):
                failures[f"false {result}"] += 1
            counts.update(["levels"] if isinstance(result, FalseProof) else result)
        if failures:
            source = aimed_game(seed)
            print(seed, dict(failures), "; ".join(source.rules), source.wins, source.prelude, flush=True)
        counts += failures
        try:
            counts["every seed"] += check_every_seed(seed) if seed % 5 == 0 else 0
        except FalseProof:
            counts["false every seed"] += 1
            print(seed, "every seed", sparkling_game(seed).rules, flush=True)
    print(dict(counts))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
