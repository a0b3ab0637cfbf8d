// Key repeat at the game's pace rather than the system's, for the keyboard and the buttons alike.

import { ACTION, RESTART, isDirection } from "./moves.js";

export class Repeater {
  /** The game's prelude, once there is a game. */
  prelude = null;
  #deliver;
  #held = new Map();
  #timer;
  #turn = 0;
  #lastDirection = { move: null, time: 0 };

  /** `deliver(move, isRepeat)` is called for every press that counts. */
  constructor(deliver) {
    this.#deliver = deliver;
  }

  /** `source` names the key or the finger that holds the move down. */
  hold(source, move) {
    if (!this.prelude) return;
    if (move !== RESTART && !(move === ACTION && this.prelude.norepeat_action)) {
      this.#held.set(source, move);
      this.#turn = 0;
      this.#schedule();
    }
    this.tap(move);
  }

  tap(move) {
    if (this.prelude && !this.#isThrottled(move)) this.#send(move, false);
  }

  release(source) {
    this.#held.delete(source);
  }

  /** Stops the action key from repeating until it is pressed anew. */
  releaseAction() {
    for (const [source, move] of this.#held) if (move === ACTION) this.release(source);
  }

  releaseAll() {
    this.#held.clear();
  }

  get #interval() {
    return this.prelude.key_repeat_interval * 1000;
  }

  #isThrottled(move) {
    const { move: last, time } = this.#lastDirection;
    return this.prelude.throttle_movement && move === last && performance.now() - time < this.#interval;
  }

  #send(move, isRepeat) {
    if (isDirection(move)) this.#lastDirection = { move, time: performance.now() };
    this.#deliver(move, isRepeat);
  }

  #schedule() {
    clearTimeout(this.#timer);
    const share = this.prelude.throttle_movement ? 1 : Math.sqrt(this.#held.size);
    this.#timer = setTimeout(() => this.#repeat(), this.#interval / share);
  }

  #repeat() {
    const moves = [...this.#held.values()];
    if (moves.length === 0) return;
    this.#schedule();
    this.#send(moves[this.#turn++ % moves.length], true);
  }
}
