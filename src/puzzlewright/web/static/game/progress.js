// What stored progress means for one version of a game: which levels are won, and where to continue.
//
// Whatever is done to the game's file, two things hold: no best win and no checkpoint is lost, and none is
// shown for another level. `tests/web/test_progress.py` tries them on random edits.

import { LimitError } from "../engine/play.js";
import { Ledger } from "./ledger.js";
import { AGAIN } from "./moves.js";
import { MOST_STEPS, film, isCurrent, lineFromStart, newPosition, openPlay } from "./position.js";

/** How many levels are tried for a win whose level is unknown, the nearest first. */
const MOST_LEVELS_TRIED = 100;

const isSameBoard = (one, other) => JSON.stringify([one.stacks, one.cells]) === JSON.stringify([other.stacks, other.cells]);

export class Progress {
  #host;
  #game;
  #store;
  #ledger;
  /** For each win that was replayed, by its entry's name: the count now, or null if it no longer wins. */
  #replayed = new Map();

  /** The store emits `change` when a win has been replayed, too. */
  constructor(host, game, store) {
    this.#host = host;
    this.#game = game;
    this.#store = store;
    this.#ledger = new Ledger(game, store);
    // A level that will not open leaves them for another time.
    this.#placeStrayWins().catch(() => {});
  }

  /** The screen to which Continue leads, or null. */
  get bookmark() {
    const bookmark = this.#store.get("bookmark");
    if (!bookmark) return this.#game.levels[this.#unfinished() - 1]?.screen ?? null;
    const { screen } = this.#game.levels[this.nearest(bookmark) - 1];
    // An edit may have taken away the message that was marked.
    return this.#game.screens[screen + bookmark.offset]?.message === undefined ? screen : screen + bookmark.offset;
  }

  /** How many levels can be won by the moves that won them. One that is still being tried counts. */
  get solved() {
    return this.#numbers.filter((level) => this.best(level) !== null).length;
  }

  /** Past the end of the game, Continue leads to a level that is left to win, if any. */
  setBookmark(screen) {
    if (screen >= this.#game.screens.length) return this.#store.set("bookmark", null);
    const level = this.#levelFrom(screen);
    const own = this.#game.levels[level - 1];
    this.#store.set("bookmark", { level, layout: own.layout, offset: screen - own.screen });
  }

  /** The number that the level of a position from an earlier version has now, or null if it is gone. */
  find(position) {
    return this.#ledger.find(position);
  }

  /** The same, or else the number of the level that has taken its place. */
  nearest(position) {
    return this.find(position) ?? Math.min(position.level, this.#game.levels.length);
  }

  /** Whether playing a level is going on with the game, and not replaying it. */
  isAhead(level) {
    return !this.isWon(level) || this.bookmark === null || this.#levelFrom(this.bookmark) === level;
  }

  isWon(level) {
    return this.#ledger.entries("win", level).length > 0;
  }

  /** The fewest moves that win a level as it is now. Null if none do, and undefined until that is known. */
  best(level) {
    const counts = this.#ledger.entries("win", level).map(({ name, value }) => this.#count(name, value, level));
    if (counts.includes(undefined)) return undefined;
    const known = counts.filter(Number.isInteger);
    return known.length > 0 ? Math.min(...known) : null;
  }

  /** Where play stands on the way from a level's start, or null if it has not begun. */
  fromStart(level) {
    const position = this.#store.get(this.#name("position", level));
    return position && { ...position, level };
  }

  /** Where each run through a level stands past its latest checkpoint, oldest first. */
  fromCheckpoints(level) {
    return this.#runs(level).map(({ position }) => position);
  }

  /** Of all those, the one that was played last, or null. */
  latest(level) {
    return this.#latest(level)?.position ?? null;
  }

  /** Stores a position, with the checkpoint that it has reached, if any. */
  keep(position, checkpoint) {
    const { level, steps, run } = position;
    // Steps that are too many to replay give way to the moves that stand, or else to the checkpoint.
    const brief = position.line.length > MOST_STEPS ? null : { ...position, steps: "", revision: null, puzzle: null };
    const kept = steps.length > MOST_STEPS ? brief : position;
    // A checkpoint that took no moves is only the level's start, and must not replace one that did.
    if (!checkpoint?.count) return this.#store.set(this.#name("position", level), kept);
    // Another run's checkpoint goes only when this run has been there.
    const isPassed = ({ value }) => isSameBoard(value, checkpoint) || (value.line && checkpoint.line?.startsWith(value.line));
    const passed = this.#ledger.entries("checkpoint", level).filter(isPassed);
    this.#store.setAll({
      ...Object.fromEntries(passed.flatMap(({ name }) => [name, name.replace("checkpoint", "beyond")]).map((name) => [name, null])),
      ...(this.fromStart(level)?.seed === position.seed && { [this.#name("position", level)]: null }),
      [this.#name("checkpoint", level, run)]: checkpoint,
      [this.#name("beyond", level, run)]: kept,
    });
  }

  /** Keeps a win if it is the best on its puzzle, and forgets the ways there. */
  addWin({ puzzle, from, ...position }, count) {
    const entries = (kind) => this.#ledger.entries(kind, position.level);
    const isBetter = entries("win").every(({ value }) => value.puzzle !== puzzle || count < value.count);
    const bounded = (moves) => (moves?.length > MOST_STEPS ? undefined : moves);
    const moves = { steps: bounded(position.steps) ?? "", line: bounded(lineFromStart(position)) };
    this.#store.setAll({
      ...(isBetter && { [`win ${puzzle} ${count}`]: { count, puzzle, position: { ...position, ...moves } } }),
      ...Object.fromEntries(["position", "checkpoint", "beyond"].flatMap(entries).map(({ name }) => [name, null])),
    });
  }

  get #numbers() {
    return this.#game.levels.map((_, index) => index + 1);
  }

  #name(kind, level, run = "") {
    return `${kind} ${this.#game.levels[level - 1].layout} ${run}`.trim();
  }

  /** The first level at or after a screen, or else the last. */
  #levelFrom(screen) {
    return this.#game.levels.findIndex((level) => level.screen >= screen) + 1 || this.#game.levels.length;
  }

  #runs(level) {
    return this.#ledger.entries("checkpoint", level).flatMap(({ name, layout, run, time, value: checkpoint }) => {
      // In a level that was edited since, only its moves lead back to a checkpoint.
      if (layout !== this.#game.levels[level - 1].layout && checkpoint.line === undefined) return [];
      const beyond = this.#store.entries[name.replace("checkpoint", "beyond")];
      const isExact = beyond?.value && isCurrent(this.#game, { ...beyond.value, level });
      const position = isExact ? beyond.value : newPosition(level, { checkpoint, layout });
      return { position: { ...position, level, run }, time: Math.max(time, beyond?.time ?? 0) };
    });
  }

  #latest(level) {
    const [position, runs] = [this.fromStart(level), this.#runs(level)];
    if (position) runs.push({ position, time: this.#store.entries[this.#name("position", level)].time });
    return runs.sort((one, other) => one.time - other.time).at(-1);
  }

  /** Of the levels that are left to win, the one played last, or else the first. None before any win. */
  #unfinished() {
    const left = this.#numbers.filter((level) => !this.isWon(level));
    if (left.length === this.#game.levels.length) return undefined;
    const begun = left.filter((level) => this.#latest(level));
    // In a game with sections, a level may be one that is left by a jump, or never reached.
    const first = this.#game.sections.length > 0 ? undefined : left[0];
    return begun.sort((one, other) => this.#latest(one).time - this.#latest(other).time).at(-1) ?? first;
  }

  #count(name, { count, puzzle, position }, level) {
    if (isCurrent(this.#game, { ...position, puzzle, level }) && position.layout === this.#game.levels[level - 1].layout) return count;
    if (!this.#replayed.has(name)) {
      this.#replayed.set(name, undefined);
      this.#replay(position, level).then((now) => {
        this.#replayed.set(name, now);
        this.#store.emit("change");
      });
    }
    return this.#replayed.get(name);
  }

  /** Resolves to the count with which a win's moves win a level, or to null. */
  async #replay({ seed, checkpoint, steps, line }, level) {
    for (const moves of new Set([line, checkpoint ? undefined : steps.replaceAll(AGAIN, "")])) {
      const play = moves !== undefined && (await openPlay(this.#host, this.#game, { level, seed }).catch(() => null));
      try {
        if (play) film(this.#game, play, moves);
      } catch (error) {
        if (!(error instanceof LimitError)) throw error;
      }
      if (play?.won) return play.count;
    }
    return null;
  }

  /**
   * Progress that came with no list of levels may hold wins on layouts of which nothing else is known.
   * Such a win belongs to the level that it wins with its very last move.
   */
  async #placeStrayWins() {
    for (const { layout, value } of this.#ledger.entries("win", null)) {
      if (this.#ledger.fate(layout)) continue;
      const distance = (level) => Math.abs(level - value.position.level);
      const levels = this.#numbers.filter((level) => distance(level) === 0 || !this.isWon(level));
      let found = null;
      for (const level of levels.sort((one, other) => distance(one) - distance(other)).slice(0, MOST_LEVELS_TRIED)) {
        await this.#host.level(this.#game, level);
        if ((await this.#replay(value.position, level)) !== value.count) continue;
        found = this.#game.levels[level - 1].layout;
        break;
      }
      this.#store.set(`became ${layout}`, { layout: found });
    }
  }
}
