// In which position a level opens, given the way by which play has come to it.

import { RETURN } from "../engine/play.js";
import { newPosition } from "./position.js";

/** @typedef {import("./types.js").Position} Position */

/** A new one begins whenever the player chooses a level, Continue or New game. */
export class Journey {
  /** After "New game" each level opens at its start, and not where it was left. */
  isNewGame;
  #player;
  /** @type {Position[]} Under `allow_undo_level`, the positions in which levels were left. */
  #left = [];

  /**
   * @param {{ game: import("./types.js").Game, progress: import("./progress.js").Progress }} player
   * @param {boolean} isNewGame
   */
  constructor(player, isNewGame = false) {
    this.#player = player;
    this.isNewGame = isNewGame;
  }

  /**
   * @param {number} level
   * @param {boolean} isAfresh
   * @returns {Position}
   */
  into(level, isAfresh = this.isNewGame) {
    return (isAfresh ? null : this.#player.progress.latest(level)) ?? newPosition(level);
  }

  /**
   * For a position in a level that a link led to, the one that a win returns to. Otherwise null.
   * @param {Position} position
   */
  backFrom({ from }) {
    const hub = from && this.#asItIsNow(from);
    return hub ? { ...hub, steps: hub.steps + RETURN } : null;
  }

  /** @param {Position} position One that has won its level, or left it. */
  leave(position) {
    if (this.#player.game.prelude.allow_undo_level) this.#left.push(position);
  }

  /** Where an undo with nothing to take back leads, or null. It is resumed short of the move that ended it. */
  undo() {
    const position = this.#left.pop();
    return position ? this.#asItIsNow(position) : null;
  }

  /**
   * @param {Position} position
   * @returns {Position | null}
   */
  #asItIsNow(position) {
    const level = this.#player.progress.find(position);
    return level ? { ...position, level } : null;
  }
}
