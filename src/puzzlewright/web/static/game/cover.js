// The menu or message that covers the stage: its keys, and the moment in which it fades.

import { ACTION, goesBack, isDirection } from "./moves.js";

/** @typedef {{ press(move: string): void }} Menu */

export class Cover {
  /** @type {Menu | null} */
  menu = null;
  /** @type {(() => void) | null} What closing the message that is showing leads to. */
  afterMessage = null;
  /** @type {string[]} Keys typed while a text screen fades or a level opens, for that level. */
  typedAhead = [];
  /** @type {number | undefined} */
  #timer;

  /** Whether keys are kept from the board. */
  get isShowing() {
    return Boolean(this.menu || this.afterMessage || this.isLeaving);
  }

  /** Whether the next screen is already on its way. */
  get isLeaving() {
    return this.#timer !== undefined;
  }

  /**
   * Keeps a key for the level that comes next, unless it was meant for the text screen.
   * @param {string} move
   */
  typeAhead(move) {
    if (isDirection(move) || goesBack(move)) this.typedAhead.push(move);
  }

  /**
   * Whether a key closes the message. Over a board, so do Undo and Restart.
   * @param {string} move
   * @param {boolean} isOverBoard
   */
  closesOn(move, isOverBoard) {
    return move === ACTION || (isOverBoard && goesBack(move));
  }

  /**
   * Goes on after a while. The keys that are typed meanwhile outlast that step.
   * @param {number} milliseconds
   * @param {() => void} next
   * @param {() => void} [afterwards]
   */
  wait(milliseconds, next, afterwards) {
    this.typedAhead = [];
    this.#timer = setTimeout(() => {
      const typed = this.typedAhead;
      this.#timer = undefined;
      next();
      this.typedAhead = typed;
      afterwards?.();
    }, milliseconds);
  }

  clear() {
    clearTimeout(this.#timer);
    [this.menu, this.afterMessage, this.#timer, this.typedAhead] = [null, null, undefined, []];
  }
}
