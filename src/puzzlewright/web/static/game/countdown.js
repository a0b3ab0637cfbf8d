/** A timer that can be paused. `onDue` is called when it runs out, and it stays due until it is reset. */
export class Countdown {
  isDue = false;
  #onDue;
  #remaining = Infinity;
  #startedAt = null;
  #timer;

  constructor(onDue) {
    this.#onDue = onDue;
  }

  /** Winds it up, paused. Without a time it never runs out. */
  reset(seconds) {
    this.setRunning(false);
    this.#remaining = (seconds ?? Infinity) * 1000;
    this.isDue = false;
  }

  setRunning(isRunning) {
    if (isRunning === (this.#startedAt !== null)) return;
    if (isRunning) {
      this.#startedAt = performance.now();
      if (this.#remaining < Infinity) this.#timer = setTimeout(() => this.#expire(), this.#remaining);
    } else {
      clearTimeout(this.#timer);
      this.#remaining -= performance.now() - this.#startedAt;
      this.#startedAt = null;
    }
  }

  #expire() {
    this.isDue = true;
    this.#onDue();
  }
}
