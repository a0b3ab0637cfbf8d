// What stored progress means for one version of a game: which levels are won, and where to continue.

import { LimitError } from "../engine/play.js";
import { AGAIN } from "./moves.js";
import { MOST_STEPS, film, findLevel, isCurrent, newPosition, openPlay } from "./position.js";

export class Progress {
  #host;
  #game;
  #store;
  /** For each win that was replayed, by its entry's name: the count now, or null if it no longer wins. */
  #replayed = new Map();

  /** The store emits `change` when a win has been replayed, too. */
  constructor(host, game, store) {
    this.#host = host;
    this.#game = game;
    this.#store = store;
  }

  /** The screen to which Continue leads, or null. */
  get bookmark() {
    const bookmark = this.#store.get("bookmark");
    if (!bookmark) return null;
    const { screen } = this.#game.levels[findLevel(this.#game, bookmark) - 1];
    // An edit may have taken away the message that was marked.
    return this.#game.screens[screen + bookmark.offset]?.message === undefined ? screen : screen + bookmark.offset;
  }

  /** There is nothing to continue past the end of the game. */
  setBookmark(screen) {
    if (screen >= this.#game.screens.length) return this.#store.set("bookmark", null);
    const level = this.#levelFrom(screen);
    const own = this.#game.levels[level - 1];
    this.#store.set("bookmark", { level, layout: own.layout, offset: screen - own.screen });
  }

  /** Whether playing a level is going on with the game, and not replaying it. */
  isAhead(level) {
    return !this.isWon(level) || this.bookmark === null || this.#levelFrom(this.bookmark) === level;
  }

  isWon(level) {
    return this.#wins(level).length > 0;
  }

  /** The fewest moves that win a level as it is now. Null if none do, and undefined until that is known. */
  best(level) {
    const counts = this.#wins(level).map(([name, win]) => this.#count(name, win, level));
    const known = counts.filter(Number.isInteger);
    if (known.length > 0) return Math.min(...known);
    return counts.includes(undefined) ? undefined : null;
  }

  /** Where play stands on the way from a level's start, or null if it has not begun. */
  fromStart(level) {
    const position = this.#store.get(this.#name("position", level));
    return position && { ...position, level };
  }

  /** Where play stands beyond a level's latest checkpoint, or null without one. */
  fromCheckpoint(level) {
    const [checkpoint, position] = ["checkpoint", "beyond"].map((kind) => this.#store.get(this.#name(kind, level)));
    if (!checkpoint) return null;
    return position && isCurrent(this.#game, { ...position, level }) ? { ...position, level } : newPosition(level, { checkpoint });
  }

  /** Of those two, the one that was played last. */
  latest(level) {
    const time = (kind) => this.#store.entries[this.#name(kind, level)]?.time ?? 0;
    const [start, beyond] = [this.fromStart(level), this.fromCheckpoint(level)];
    return start && time("position") > Math.max(time("checkpoint"), time("beyond")) ? start : (beyond ?? start);
  }

  /** Stores a position, with the checkpoint that it has reached, if any. */
  keep(position, checkpoint) {
    const { level, steps } = position;
    // Steps that are too many to replay give way to the moves that stand, or else to the checkpoint.
    const brief = position.line.length > MOST_STEPS ? null : { ...position, steps: "", revision: null, puzzle: null };
    const kept = steps.length > MOST_STEPS ? brief : position;
    // A checkpoint that took no moves is only the level's start, and must not replace one that did.
    if (!checkpoint?.count) return this.#store.set(this.#name("position", level), kept);
    this.#store.set(this.#name("checkpoint", level), checkpoint);
    this.#store.set(this.#name("beyond", level), kept);
    if (this.fromStart(level)?.seed === position.seed) this.#store.set(this.#name("position", level), null);
  }

  /** Keeps a win if it is the best on its puzzle, and forgets the way there. */
  addWin({ puzzle, ...position }, count) {
    const isBetter = this.#wins(position.level).every(([, win]) => win.puzzle !== puzzle || count < win.count);
    const steps = position.steps.length > MOST_STEPS ? "" : position.steps;
    if (isBetter) this.#store.set(`win ${puzzle} ${count}`, { count, puzzle, position: { ...position, steps, line: undefined } });
    for (const kind of ["position", "checkpoint", "beyond"]) this.#store.set(this.#name(kind, position.level), null);
  }

  #name(kind, level) {
    return `${kind} ${this.#game.levels[level - 1].layout}`;
  }

  /** The first level at or after a screen, or else the last. */
  #levelFrom(screen) {
    return this.#game.levels.findIndex((level) => level.screen >= screen) + 1 || this.#game.levels.length;
  }

  /** The wins on this very layout, wherever it stood; failing those, the last on one that stood here. */
  #wins(level) {
    const { entries } = this.#store;
    const names = Object.keys(entries).filter((name) => name.startsWith("win ") && entries[name].value?.position);
    const wins = names.sort((one, other) => entries[one].time - entries[other].time).map((name) => [name, entries[name].value]);
    const own = wins.filter(([, { position }]) => position.layout === this.#game.levels[level - 1].layout);
    const isOrphan = (position) => !this.#game.levels.some(({ layout }) => layout === position.layout);
    return own.length > 0 ? own : wins.filter(([, { position }]) => position.level === level && isOrphan(position)).slice(-1);
  }

  #count(name, { count, puzzle, position }, level) {
    if (isCurrent(this.#game, { ...position, puzzle, level })) return count;
    // Only the end of such a win is known, so it cannot be tried again.
    if (position.checkpoint) return null;
    if (!this.#replayed.has(name)) {
      this.#replayed.set(name, undefined);
      this.#replay({ ...position, level }).then((now) => {
        this.#replayed.set(name, now);
        this.#store.emit("change");
      });
    }
    return this.#replayed.get(name);
  }

  async #replay(position) {
    const play = await openPlay(this.#host, this.#game, position).catch(() => null);
    try {
      if (play) film(this.#game, play, position.steps.replaceAll(AGAIN, ""));
    } catch (error) {
      if (!(error instanceof LimitError)) throw error;
    }
    return play?.won ? play.count : null;
  }
}
