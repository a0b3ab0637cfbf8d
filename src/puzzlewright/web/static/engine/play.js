// One level being played: engine/play.py, for a page. The kernels run every turn and list its effects;
// this keeps the undo stack and the checkpoint.

import { halvesOf, keyCode } from "./inputs.js";
import { boardOfBits, checkpointBoard, checkpointOf, hasSameBits, planeSize, startBoard } from "./levels.js";
import { Machine } from "./machine.js";

/** The step that stands for one turn of an `again` chain. */
export const AGAIN = ".";
/** The step by which play comes back from a linked level that was won. Every other step is a move. */
export const RETURN = "<";
export const splitSteps = (steps) => steps.match(/[([][^)\]]*[)\]]|\S/g) ?? [];

/** A move was past the engine's bound on work, and has changed nothing. */
export class LimitError extends Error {}

// As `TurnEffect` and `SettingsPart` in engine/state.py.
const [CUE, PUSH, CANCELLED, RESTARTED, CHECKPOINT] = [0, 1, 2, 3, 4];
const SETTINGS_PARTS = 3;
// As `MOTION_BITS` in engine/state.py and `Heard` in engine/tables.py.
const MOTION_BITS = 4;
const MOVEMENTS = ["up", "down", "left", "right", "action"];

/** Something that happened to an object in a turn. Its `cell` is where it was afterwards. */
function motionOf(level, code) {
  const [slot, heard, span] = [code >> MOTION_BITS, code & ((1 << MOTION_BITS) - 1), 32 * planeSize(level)];
  const verb = heard < 5 ? "cantmove" : heard < 9 ? "move" : ["action", "create", "destroy"][heard - 9];
  const step = verb === "move" ? [-1, 1, -level.height, level.height][heard - 5] : 0;
  const movement = heard < 10 ? MOVEMENTS[heard % 5] : null;
  return { verb, movement, object: level.objects[Math.floor(slot / span)], cell: (slot % span) + step };
}

/** RC4 after its key schedule, as in engine/chance.py. */
function seededGenerator(seed) {
  const units = seed.split("").map((unit) => unit.charCodeAt(0));
  const key = units.flatMap((unit) => (unit < 256 ? [unit] : [unit >> 8, unit & 255]));
  const bytes = Uint8Array.from({ length: 258 }, (_, index) => (index < 256 ? index : 0));
  for (let i = 0, j = 0; i < 256; i++) {
    j = (j + bytes[i] + (key[i % key.length] ?? 0)) & 255;
    [bytes[i], bytes[j]] = [bytes[j], bytes[i]];
  }
  return bytes;
}

/** A twiddle is the cue of the rule that last changed a setting, or 0. */
function settingsOf(level, twiddles) {
  return Object.fromEntries(twiddles.filter(Boolean).map((cue) => [level.cues[cue][0], level.cues[cue][2]]));
}

/** 0 if no rule gives the setting that value, as may be after an edit. */
function cueOf(level, name, value) {
  return Math.max(0, level.cues.findIndex(([kind, , own]) => kind === name && JSON.stringify(own) === JSON.stringify(value)));
}

export class Play {
  #machine;
  #state;
  #openedAt;
  /**
   * All that changes. No part of it is ever altered, so a copy is a save. A *moment* is what an undo or
   * a restart goes back to: a `board`, with its `count`, `line` and `twiddles`. The undo stack is a linked
   * list. A `release` is the second half of a click, which is pending like an `again` turn.
   */
  #now;

  /** `engine` is a WebAssembly module. On a `checkpoint`, no rule runs. */
  static async open(engine, level, { seed = "1", checkpoint = null } = {}) {
    return new Play(await Machine.start(engine, level, level.play), level, seed, checkpoint);
  }

  constructor(machine, level, seed, checkpoint) {
    const saved = checkpoint && checkpointBoard(level, checkpoint);
    this.#machine = machine;
    this.#state = machine.struct("State");
    const names = level.game.twiddles.slice(0, this.#state.array("settings", Int32Array).length / SETTINGS_PARTS);
    const twiddles = names.map((name) => cueOf(level, name, saved ? checkpoint.settings?.[name] : undefined));
    const moment = { board: saved || startBoard(level), count: saved ? checkpoint.count : 0, line: "", twiddles };
    this.level = level;
    this.seed = seed;
    /** The board that it began on. */
    this.origin = moment.board;
    this.#openedAt = saved ? checkpoint : null;
    this.#words("start").set(moment.board.bits);
    const bits = this.#words("incoming").slice();
    bits.set(moment.board.bits);
    this.restore({
      bits,
      generator: seededGenerator(seed),
      moment,
      restartPoint: moment,
      hasCheckpoint: Boolean(saved),
      undoStack: null,
      steps: "",
      won: false,
      exit: null,
      status: "",
      isChained: false,
      release: null,
    });
    const sounds = this.#sounds("startlevel");
    const runs = level.game.prelude.run_rules_on_level_start && !saved;
    this.opening = runs ? this.#run("play_opening", null, sounds) : this.#turn({ sounds });
  }

  get board() {
    return this.#now.moment.board;
  }

  /** The moves that lead here, without ticks and those that changed nothing or were taken back. */
  get count() {
    return this.#now.moment.count;
  }

  /** The same moves, and the ticks that changed something, as a string. */
  get line() {
    return this.#now.moment.line;
  }

  /** Every step so far, but for those that were discarded. */
  get steps() {
    return this.#now.steps;
  }

  get won() {
    return this.#now.won;
  }

  get again() {
    return this.#now.isChained || (this.#now.release !== null && !this.won && !this.exit);
  }

  /** Null, or how a move left the level: `by` goto, link or quit, and to which `screen`. Later moves are discarded. */
  get exit() {
    return this.#now.exit;
  }

  /** The text of the status line. */
  get status() {
    return this.#now.status;
  }

  /** The fields of the prelude that rules have changed. */
  get settings() {
    return settingsOf(this.level, this.#now.moment.twiddles);
  }

  get checkpoint() {
    const { board, count, twiddles } = this.#now.restartPoint;
    return this.#now.hasCheckpoint ? { ...checkpointOf(this.level, board, count), settings: settingsOf(this.level, twiddles) } : null;
  }

  /** Plays a move's first turn. Null if the move is discarded. */
  begin(move) {
    return this.#attempt(() => this.#begin(move));
  }

  /** Plays the pending `again` turn. */
  advance() {
    if (!this.again) throw new Error("No again turn is pending.");
    return this.#attempt(() => this.#runChain(1)[0]);
  }

  /** Plays the turn that follows a win in the linked level. Null unless this one was left by a link. */
  returnFromLink() {
    if (this.exit?.by !== "link") return null;
    return this.#attempt(() => {
      this.#place({ steps: this.steps + RETURN, exit: null, release: null });
      return this.#run("play_opening", null);
    });
  }

  step(step) {
    if (step === RETURN) return this.returnFromLink();
    if (step !== AGAIN) return this.begin(step);
    return this.again ? this.advance() : null;
  }

  /** Runs out the `again` chain, unless it provably never ends. Only its last turn keeps its board. */
  settle() {
    return this.#attempt(() => this.#runChain(Infinity));
  }

  press(move) {
    return this.#attempt(() => {
      const first = this.#begin(move);
      return first ? [first, ...this.#runChain(Infinity)] : [];
    });
  }

  /** What another thread needs to get here. */
  snapshot() {
    return { level: this.level, seed: this.seed, checkpoint: this.#openedAt, steps: this.steps };
  }

  /** For `restore`. Its `bits` and `generator` are all that the future depends on, undo aside. */
  save() {
    return { ...this.#now };
  }

  restore(saved) {
    this.#now = { ...saved };
    this.#words("incoming").set(saved.bits);
    this.#state.array("generators", Uint8Array).set(saved.generator);
    this.#state.set("active", 1);
    this.#machine.call("load_board", this.#state);
  }

  #words(field) {
    return this.#state.array(field, Int32Array, 2);
  }

  #sounds(kind) {
    const seed = this.level.game.sounds[kind];
    return seed === undefined ? [] : [{ kind, seed }];
  }

  #turn(fields) {
    const { board, won, again, exit } = this;
    const flags = { changed: false, cancelled: false, restarted: false, checkpoint: false };
    return { move: null, board, won, again, exit, status: null, messages: [], sounds: [], motions: [], ...flags, ...fields };
  }

  /** Gives the turns inside one allowance of work, and takes them all back if they run past it. */
  #attempt(play) {
    const saved = this.save();
    this.#state.set("work", 0);
    try {
      return play();
    } catch (error) {
      this.restore(saved);
      throw error;
    }
  }

  #begin(move) {
    const now = this.#now;
    const [first, release = null] = halvesOf(this.level, move);
    const { noundo, norestart } = { ...this.level.game.prelude, ...this.settings };
    if (!first || now.won || now.exit || ({ Z: noundo, S: norestart }[move] ?? this.again)) return null;
    Object.assign(now, { steps: now.steps + move, release, status: move === "T" ? now.status : "" });
    if (move !== "Z" && move !== "S") return this.#run("play_turn", first);
    const changed = (move === "Z" || (now.isChained && !noundo)) && this.#undo();
    const sounds = changed ? this.#sounds("undo") : [];
    return move === "Z" ? this.#turn({ move, changed, sounds }) : this.#run("play_restart", move, sounds);
  }

  #undo(skipsEqual = true) {
    const now = this.#now;
    while (skipsEqual && now.undoStack && hasSameBits(now.undoStack.moment.board.bits, this.board.bits)) {
      now.undoStack = now.undoStack.below;
    }
    if (!now.undoStack) return false;
    this.#place({ moment: now.undoStack.moment, undoStack: now.undoStack.below });
    return true;
  }

  /** Makes these changes, and stands on the moment's board with no movement left on it. */
  #place(changes) {
    const now = { ...this.#now, isChained: false, ...changes };
    now.bits = now.bits.slice().fill(0, this.level.firstMovement * planeSize(this.level));
    now.bits.set(now.moment.board.bits);
    this.restore(now);
  }

  #link() {
    const players = this.#words("link_cells");
    const link = this.level.links.find(([cell]) => (players[cell >> 5] >> (cell & 31)) & 1);
    return link ? { by: "link", screen: link[1] } : null;
  }

  #runChain(mostTurns) {
    const turns = [];
    if (this.again) this.#machine.call("begin_chain", this.#state);
    while (this.again && !this.#state.get("endless") && turns.length < mostTurns) {
      if (turns.length > 0) turns.at(-1).board = null;
      const { steps, isChained, release } = this.#now;
      Object.assign(this.#now, { steps: steps + AGAIN, release: isChained ? release : null });
      turns.push(isChained ? this.#run("play_again", null) : this.#run("play_turn", release));
    }
    return turns;
  }

  /** Runs one turn's kernel, and returns the subjects of each effect. */
  #call(kernel, move) {
    const state = this.#state;
    const { moment, restartPoint } = this.#now;
    this.#machine.call("press_alone", state, keyCode(move));
    state.array("settings", Int32Array).set([...moment.twiddles, ...moment.twiddles, ...restartPoint.twiddles]);
    state.set("effects_end", 0);
    state.set("motions_shown", 0);
    // Reading the board back is work too, which shows in a long chain on a huge level.
    state.set("work", state.get("work") + (this.#now.bits.length >> 2));
    this.#machine.call(kernel, state);
    if (state.get("cut")) {
      const most = state.get("max_chain_turns");
      if (state.get("chain_turns") > most) throw new LimitError(`An again chain went on past ${most} turns.`);
      throw new LimitError("This move needs more work than the engine's bound allows.");
    }
    const effects = [];
    const numbers = state.array("effects", Int32Array);
    for (let at = 0; at < state.get("effects_end"); at += 2) (effects[numbers[at]] ??= []).push(numbers[at + 1]);
    return effects;
  }

  #run(kernel, move, sounds = []) {
    const [now, state, level] = [this.#now, this.#state, this.level];
    const before = now.moment;
    const effects = this.#call(kernel, move);
    now.bits = this.#words("occupied").slice(2, 2 + now.bits.length);
    now.generator = state.array("generators", Uint8Array).slice();
    now.won = Boolean(state.get("won"));
    const board = boardOfBits(level, now.bits.subarray(0, before.board.bits.length), before.board);
    this.#keepHistory(board, move, effects);
    const messages = [];
    let status = null;
    for (const [kind, text, value] of (effects[CUE] ?? []).map((cue) => level.cues[cue])) {
      if (kind === "goto" || kind === "quit") this.#now.exit = { by: kind, screen: value };
      else if (kind === "link") this.#now.exit = this.#link();
      else if (kind === "undo") sounds.push(...(this.#undo(false) ? this.#sounds("undo") : []));
      else if (kind === "status") this.#now.status = status = text;
      else if (kind === "message") messages.push(text);
      else if (text !== null) sounds.push({ kind, seed: text });
    }
    this.#now.isChained = Boolean(state.get("pending") || state.get("endless")) && !this.exit;
    const motions = state.array("motions", Int32Array).subarray(0, state.get("motions_shown"));
    if (now.won) sounds.push(...this.#sounds("endlevel"));
    return this.#turn({
      move,
      changed: this.board !== before.board,
      cancelled: CANCELLED in effects,
      restarted: RESTARTED in effects,
      checkpoint: CHECKPOINT in effects,
      messages,
      sounds,
      motions: Array.from(motions, (code) => motionOf(level, code)),
      status,
    });
  }

  #keepHistory(board, move, effects) {
    const now = this.#now;
    const before = now.moment;
    let { count, line } = RESTARTED in effects ? now.restartPoint : before;
    if (move && !(RESTARTED in effects) && (now.won || board !== before.board)) {
      line += move;
      count += move === "T" ? 0 : 1;
    }
    const twiddles = [...this.#state.array("settings", Int32Array).subarray(0, before.twiddles.length)];
    now.moment = { board, count, line, twiddles };
    for (const push of effects[PUSH] ?? []) {
      now.undoStack = { moment: [before, now.restartPoint, now.moment][push], below: now.undoStack };
    }
    if (CHECKPOINT in effects) {
      // The restart planes follow the objects, and hold the difference from the start.
      const bits = this.#words("start").map((word, at, start) => word ^ now.bits[start.length + at]);
      now.restartPoint = { ...now.moment, board: boardOfBits(this.level, bits, board) };
      now.hasCheckpoint = true;
    }
  }
}
