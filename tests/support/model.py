"""A second opinion on the engine: a PuzzleScript turn, one cell at a time, with no shortcut.

It shares nothing with the engine but the compiled `Definition`.
"""

from itertools import product

from puzzlewright.language.rules import Movement, any_movement_on, members

KEYS = dict(zip("UDLRX", Movement, strict=False))
STEPS = dict(zip(Movement, [(0, -1), (0, 1), (-1, 0), (1, 0), (0, 0)], strict=False))
MAX_PASSES = MAX_JUMPS = 200


class TooSlowError(Exception):
    """The move needs more work than a test should wait for."""


def draws(seed):
    """RC4, read seven bytes at a time as fractions of one."""
    units = memoryview(seed.encode("utf-16")).cast("H")[1:]
    key = [byte for unit in units for byte in (divmod(unit, 256) if unit > 255 else [unit])]
    box, j = list(range(256)), 0
    for i in range(256):
        j = (j + box[i] + key[i % len(key)]) % 256
        box[i], box[j] = box[j], box[i]
    i = j = 0
    while True:
        number = 0
        for _ in range(7):
            i = (i + 1) % 256
            j = (j + box[i]) % 256
            box[i], box[j] = box[j], box[i]
            number = 256 * number + box[(box[i] + box[j]) % 256]
        yield float(number) / 2**56


def selects(selector, cell):
    held = cell & selector.objects
    return held == selector.objects if selector.needs_all else bool(held)


def meets_conditions(definition, cells):
    def holds(condition):
        subjects = [cell for cell in cells if selects(condition.subject, cell)]
        on = [condition.on is None or selects(condition.on, cell) for cell in subjects]
        return {"all": all(on), "some": any(on), "no": not any(on)}[condition.quantifier]

    return bool(definition.win_conditions) and all(map(holds, definition.win_conditions))


class Model:
    """Plays a level. `sounds` and `messages` are those of the latest move.

    After `press`, `again` means that the chain came back to an earlier state, and so never ends.
    Without `opens`, no rule runs when the level is loaded.
    """

    def __init__(self, definition, level=1, seed="1", *, opens=True, patience=60_000):
        self.definition, self.prelude = definition, definition.prelude
        self.width, self.height, cells, *_ = definition.levels[level - 1]
        self.places = list(product(range(self.width), range(self.height)))
        self.restart_state = dict(zip(self.places, cells, strict=True))
        self.restore(self.restart_state)
        self.generator, self.drawn = draws(seed), 0
        self.undo_stack = []
        self.won = self.again = False
        self.patience, self.work = patience, 0
        self.sounds, self.messages = [], []
        self.play("startlevel")
        if self.prelude.run_rules_on_level_start and opens:
            self.turn(can_win=False)
        self.settle()

    @property
    def cells(self):
        """In column order, like `Board.cells`."""
        return tuple(self.objects.values())

    def press(self, key):
        self.work, self.sounds, self.messages = 0, [], []
        if self.won:
            return
        if key == "Z":
            self.undo()
        elif key == "S":
            self.restart_by_key()
        elif not self.again:
            self.turn(KEYS.get(key))
        self.settle()

    def settle(self):
        seen = set()
        while self.again:
            state = (self.cells, *self.movements.values(), *self.restart_state.values(), self.drawn)
            if state in seen:
                return
            seen.add(state)
            self.again = False
            self.turn()
        if self.won:
            self.play("endlevel")

    def undo(self):
        if self.prelude.noundo:
            return
        while self.undo_stack and self.undo_stack[-1] == self.objects:
            self.undo_stack.pop()
        if self.undo_stack:
            self.restore(self.undo_stack.pop())
            self.again = False
            self.play("undo")

    def restart_by_key(self):
        if self.prelude.norestart:
            return
        if self.again:
            self.undo()
        self.undo_stack.append(self.objects)
        self.restart()

    def restart(self):
        self.restore(self.restart_state)
        self.again = False
        self.play("restart")
        if self.prelude.run_rules_on_level_start:
            self.turn(can_win=False, is_restarting=True)

    def restore(self, objects):
        self.objects = dict(objects)
        self.erase_movements()

    def erase_movements(self):
        self.movements = dict.fromkeys(self.places, 0)
        self.marks = {place: {} for place in self.places}

    def choose(self, options):
        self.drawn += 1
        return options[int(next(self.generator) * len(options))]

    def spend(self, work):
        self.work += work
        if self.work > self.patience:
            raise TooSlowError

    # The turn

    def turn(self, movement=None, *, can_win=True, is_restarting=False):
        before, player = dict(self.objects), self.definition.player
        players = [place for place in self.places if movement is not None and selects(player, before[place])]
        for place in players:
            for thing in members(before[place] & player.objects):
                self.movements[place] |= movement.on(self.layer_of(thing))
        self.run_rules()
        stayed = players and all(self.objects[place] & player.objects for place in players)
        if self.prelude.require_player_movement and stayed:
            self.restore(before)
        elif "cancel" in self.queue:
            self.output()
            self.restore(before)
            self.play("cancel")
        else:
            if "restart" in self.queue:
                self.output()
                self.undo_stack.append(before)
                if not is_restarting:
                    self.restart()
                self.queue = {}
            self.finish(before, has_input=movement is not None, can_win=can_win)

    def finish(self, before, *, has_input, can_win):
        is_modified = self.objects != before
        if is_modified and has_input:
            self.undo_stack.append(before)
        self.play_recorded_sounds()
        self.output()
        if can_win and ("win" in self.queue or meets_conditions(self.definition, self.cells)):
            self.won, self.again = True, False
            return
        if "checkpoint" in self.queue:
            self.restart_state = dict(self.objects)
        if "again" in self.queue and is_modified:
            self.again = self.look_ahead()

    def look_ahead(self):
        before = dict(self.objects)
        self.run_rules()
        if "cancel" in self.queue:
            self.restore(before)
            self.play("cancel")
            return len(self.queue) > 1
        if "restart" in self.queue:
            self.undo_stack.append(before)
        if "restart" in self.queue or "win" in self.queue or self.objects != before:
            self.restore(before)
            return True
        if "checkpoint" in self.queue:
            self.restart_state = before
        return False

    def run_rules(self):
        objects, movements = self.objects, self.movements
        self.banned, self.failures = set(), []
        while True:
            self.objects, self.movements = dict(objects), dict(movements)
            self.queue, self.moves, self.created, self.destroyed = {}, [], 0, 0
            bans = len(self.banned)
            self.run_phase(self.definition.rules)
            self.resolve_movements()
            if len(self.banned) == bans:
                break
        self.run_phase(self.definition.late_rules)

    # Rules

    def run_phase(self, phase):
        first_of_loop = {loop.last: loop.first for loop in phase.loops}
        index, jumps, is_dirty = 0, 0, False
        while index < len(phase.groups):
            group = phase.groups[index]
            if group.rigid_number not in self.banned:
                is_dirty |= self.run_random_group(group) if group.is_random else self.run_group(group)
            if index in first_of_loop and is_dirty:
                if jumps == MAX_JUMPS:
                    return
                index, jumps, is_dirty = first_of_loop[index], jumps + 1, False
            else:
                index += 1

    def run_group(self, group):
        for passes in range(MAX_PASSES):
            changes = [self.apply(variant, group) for variant in group.variants]
            if not any(changes):
                return passes > 0
        return True

    def run_random_group(self, group):
        options = [(variant, matches) for variant in group.variants for matches in self.tuples(variant)]
        if not options:
            return False
        variant, matches = self.choose(options)
        changed = self.write_tuple(variant, group, matches)
        self.enqueue(variant)
        return changed

    def apply(self, variant, group):
        changed, tuples = False, self.tuples(variant)
        for matches in tuples:
            if all(self.fits(cell.pattern, place) for match in matches for cell, place in match):
                changed |= self.write_tuple(variant, group, matches)
        if tuples:
            self.enqueue(variant)
        return changed

    def tuples(self, variant):
        """A match is a list of (cell of the rule, place). The first bracket varies fastest."""
        starts, step = self.places, STEPS[variant.direction]
        if variant.direction in (Movement.LEFT, Movement.RIGHT):
            starts = sorted(starts, key=lambda place: place[::-1])
        self.spend(len(starts) * len(variant.brackets))
        brackets = [
            [match for start in starts for match in self.matches(bracket, start, step)]
            for bracket in variant.brackets
        ]
        tuples = []
        for matches in product(*reversed(brackets)):
            self.spend(1)
            tuples.append(matches[::-1])
        return tuples

    def matches(self, runs, place, step):
        match = []
        for cell in runs[0]:
            if place not in self.objects or not self.fits(cell.pattern, place):
                return
            match.append((cell, place))
            place = place[0] + step[0], place[1] + step[1]
        if len(runs) == 1:
            yield match
        while len(runs) > 1 and place in self.objects:
            self.spend(1)
            yield from (match + rest for rest in self.matches(runs[1:], place, step))
            place = place[0] + step[0], place[1] + step[1]

    def fits(self, pattern, place):
        objects, movements = self.objects[place], self.movements[place]
        return (
            objects & pattern.present == pattern.present
            and not objects & pattern.absent
            and all(objects & choice for choice in pattern.any_of)
            and movements & pattern.moving == pattern.moving
            and not movements & pattern.not_moving
        )

    def write_tuple(self, variant, group, matches):
        number = group.rigid_number if variant.is_rigid else 0
        writes = [(cell.write, place) for match in matches for cell, place in match if cell.write]
        changes = [self.write(write, place, number) for write, place in writes]
        return any(changes)

    def write(self, write, place, rigid_number):
        clear, put, stop, move = write.clear, write.place, write.stop, write.move
        if write.random_objects:
            thing = self.choose(list(members(write.random_objects)))
            clear |= self.definition.layers[self.layer_of(thing)]
            stop |= any_movement_on(self.layer_of(thing))
            put |= 1 << thing
        for layer in members(write.random_directions):
            move |= self.choose(list(Movement)[:4]).on(layer)
        objects, movements, marks = self.objects[place], self.movements[place], self.marks[place]
        self.objects[place] = objects & ~clear | put
        self.movements[place] = movements & ~stop | move
        self.created |= self.objects[place] & ~objects
        self.destroyed |= objects & ~self.objects[place]
        layers = list(members(write.rigid_layers)) if rigid_number else []
        is_marking = any(layer not in marks for layer in layers)
        for layer in layers if is_marking else ():
            marks[layer] = marks.get(layer, 0) | rigid_number
        return is_marking or (objects, movements) != (self.objects[place], self.movements[place])

    def enqueue(self, variant):
        if "cancel" in self.queue or ("restart" in self.queue and "cancel" not in variant.commands):
            return
        if "cancel" in variant.commands or "restart" in variant.commands:
            self.queue = {}
        for command in variant.commands:
            self.queue.setdefault(command, variant.message)

    # Movement

    def layer_of(self, thing):
        return self.definition.objects[thing].layer

    def movements_at(self, place):
        """As (layer, movement), bottom first."""
        return [divmod(bit, len(Movement)) for bit in members(self.movements[place])]

    def resolve_movements(self):
        is_moving = True
        while is_moving:
            is_moving = False
            for place in self.places:
                for layer, movement in self.movements_at(place):
                    is_moving |= self.move(place, layer, Movement(movement))
        for place in self.places:
            failed, marks = self.movements_at(place), self.marks[place]
            if marks:
                failed = [(layer, movement) for layer, movement in failed if layer in marks]
                self.banned |= {marks[layer] for layer, _ in failed[:1]}
            if failed:
                layers = self.definition.layers
                self.failures.append([(self.objects[place] & layers[layer], way) for layer, way in failed])
        self.erase_movements()

    def move(self, place, layer, movement):
        target = place[0] + STEPS[movement][0], place[1] + STEPS[movement][1]
        on_layer = self.definition.layers[layer]
        if target != place and (target not in self.objects or self.objects[target] & on_layer):
            return False
        cargo = self.objects[place] & on_layer
        self.objects[place] &= ~cargo
        self.objects[target] |= cargo
        self.movements[place] &= ~movement.on(layer)
        self.moves.append([(cargo, movement)])
        return True

    # Output

    def play(self, event):
        if event in self.definition.event_sounds:
            self.sounds.append((event, self.definition.event_sounds[event]))

    def output(self):
        for command, text in self.queue.items():
            if command == "message":
                self.messages.append(text)
            elif command.startswith("sfx"):
                self.play(command)

    def play_recorded_sounds(self):
        entries = self.definition.object_sounds
        for verbs, steps in ((["cantmove"], self.failures), (["move", "action"], self.moves)):
            heard = {}
            for step, entry in product(steps, entries):
                fits = any(cargo & entry.objects and way in entry.movements for cargo, way in step)
                if fits and entry.verb in verbs:
                    heard.setdefault(entry.seed, (entry.verb, entry.seed))
            self.sounds += heard.values()
        for verb, things in (("create", self.created), ("destroy", self.destroyed)):
            self.sounds += [
                (verb, entry.seed) for entry in entries if entry.verb == verb and entry.objects & things
            ]
