// Decides what of the play in one tab is stored, and when.

/** @typedef {import("./attempt.js").Attempt} Attempt */
/** @typedef {import("./progress.js").Progress} Progress */

/** A position is stored this long after a move at the latest, and at once on leaving it. */
const KEEP_MS = 500;

export class Autosave {
  /** Whether Continue follows the player. It does not on a look at a level, or a replay. */
  movesBookmark = false;
  /** Whether the attempt has had a key. Until then it must not replace what is stored of its level. */
  isTouched = false;
  /** Whether it has had a turn since it was stored. Without one it must not replace another tab's. */
  #isUnsaved = false;
  /** @type {number | undefined} */
  #timer;
  #player;

  /** @param {{ game: unknown, attempt: Attempt | null, progress: Progress }} player */
  constructor(player) {
    this.#player = player;
  }

  onTurn() {
    this.#isUnsaved = true;
  }

  /** The player has made a move in the attempt. */
  onKey() {
    const { game, attempt, progress } = this.#player;
    if (!attempt || attempt.origin.draft || attempt.game !== game) return;
    const { level } = attempt.origin;
    const { screen } = attempt.game.levels[level - 1];
    this.movesBookmark ||= progress.isAhead(level);
    this.onScreen(screen);
    this.isTouched = true;
    this.#timer ??= setTimeout(() => this.keep(), KEEP_MS);
  }

  /** @param {number} screen The one that play has come to. */
  onScreen(screen) {
    const { progress } = this.#player;
    if (this.movesBookmark && progress.bookmark !== screen) progress.setBookmark(screen);
  }

  /** Stores the position now. */
  keep() {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const { game, attempt, progress } = this.#player;
    if (!attempt || attempt.game !== game || !this.isTouched || !this.#isUnsaved) return;
    if (attempt.origin.draft || attempt.play.won) return;
    this.#isUnsaved = false;
    progress.keep(attempt.position, attempt.checkpoint);
  }
}
