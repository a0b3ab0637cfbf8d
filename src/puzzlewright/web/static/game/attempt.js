// One level being played. The server runs every turn; this decides when the next one is due.
//
// One request is in flight at a time, and keys wait in a queue, so that none is lost or reordered.
// `position` records every step that the server took. Opening it again is all that it takes to
// recover from a lost connection, a reload of the page or an edit of the game.

import { Offline } from "../common/connection.js";
import { Emitter } from "../common/emitter.js";
import { patched } from "./board.js";
import { Countdown } from "./countdown.js";
import { ACTION, AGAIN, TICK, goesBack } from "./moves.js";

/** A waiting key hurries an `again` chain along, but gives up on one that goes on for longer than this. */
const MOST_HURRIED_TURNS = 300;
/** More than the server will replay, and few enough to fit in a request. */
const MOST_STEPS = 500_000;

/** Emits `turn` with each report from the server, and `trouble` with the text of each refusal. */
export class Attempt extends Emitter {
  position;
  /** What to draw, once the level is open: `game`, `board`, `camera`, `count` and `won`. */
  scene = null;
  #connection;
  #game = null;
  #explain = false;
  #keys = [];
  #isOpen = false;
  #shouldOpen = false;
  #isSuspended = false;
  #isBusy = false;
  #isPaused = false;
  #isOver = false;
  #isAgainPending = false;
  #hurriedTurns = 0;
  #againTimer = new Countdown(() => this.#proceed());
  #clock = new Countdown(() => this.#proceed());
  #isClockHeld = false;

  constructor(connection, position) {
    super();
    this.#connection = connection;
    this.position = position;
  }

  /** Has the server replay the position in this version of the game. */
  open(game, explain) {
    this.#game = game;
    this.#explain = explain;
    this.#shouldOpen = true;
    this.#isSuspended = false;
    this.#proceed();
  }

  /** The connection is lost, and with it the server's side of this attempt, until the next `open`. */
  suspend() {
    this.#isOpen = false;
    this.#isSuspended = true;
    this.#keys = [];
    this.#proceed();
  }

  end() {
    this.#isOver = true;
    this.#proceed();
  }

  press(move, isRepeat = false) {
    if (move === ACTION && this.#game.prelude.noaction) return;
    const isAboutToOpen = this.#isBusy || (this.#isSuspended && this.#connection.isOpen);
    if (!this.#isOpen && !isAboutToOpen) return;
    // A held key must not run ahead of what the player can see.
    const isBehind = this.#isBusy || this.#keys.length > 0 || (this.#isAgainPending && !goesBack(move));
    if (isRepeat && isBehind) return;
    this.#keys.push(move);
    this.#proceed();
  }

  /** Stops all turns, as a message does, and forgets the keys that were typed before it was seen. */
  setPaused(isPaused) {
    this.#isPaused = isPaused;
    if (isPaused) this.#keys = [];
    this.#proceed();
  }

  /** Stops only the ticks of a real-time game. */
  holdClock(isHeld) {
    this.#isClockHeld = isHeld;
    this.#proceed();
  }

  /** Calls back once the keys typed so far are played, or at once if there are none. */
  afterKeys(callback) {
    if (this.#isOver) return;
    if (this.#keys.length > 0 || this.#isBusy) setTimeout(() => this.afterKeys(callback), 2);
    else callback();
  }

  #proceed() {
    const isLive = !this.#isOver && !this.scene?.won;
    const canTurn = isLive && this.#isOpen && !this.#isPaused;
    if (isLive && !this.#isBusy) {
      if (this.#shouldOpen) this.#exchange(() => this.#open());
      else if (canTurn) this.#takeNextStep();
    }
    this.#againTimer.setRunning(canTurn && this.#isAgainPending);
    this.#clock.setRunning(canTurn && !this.#isAgainPending && !this.#isClockHeld);
  }

  #takeNextStep() {
    const step = this.#nextStep();
    if (step) this.#exchange(() => this.#step(step));
  }

  #nextStep() {
    if (!this.#isAgainPending) return this.#keys.shift() ?? (this.#clock.isDue && !this.#isClockHeld && TICK);
    if (this.#hurriedTurns >= MOST_HURRIED_TURNS) this.#keys = this.#keys.filter(goesBack);
    if (this.#keys.length === 0) return this.#againTimer.isDue && AGAIN;
    if (goesBack(this.#keys[0])) return this.#keys.shift();
    this.#hurriedTurns++;
    return AGAIN;
  }

  async #exchange(request) {
    this.#isBusy = true;
    try {
      await request();
    } catch (error) {
      this.#keys = [];
      if (error instanceof Offline) this.suspend();
      else if (!this.#isOver) this.emit("trouble", error.message);
    }
    this.#isBusy = false;
    this.#proceed();
  }

  async #open() {
    this.#shouldOpen = false;
    this.#isOpen = false;
    const report = await this.#connection.request("open", { position: this.position, explain: this.#explain });
    // If the game changed meanwhile, `open` has been called with the new one.
    if (this.#isOver || report.position.revision !== this.#game.revision) return;
    this.position = report.position;
    this.#isOpen = true;
    this.#clock.reset(this.#game.prelude.realtime_interval);
    this.#againTimer.reset(this.#game.prelude.again_interval);
    this.#accept(this.#game, null, report);
  }

  async #step(step) {
    const { game, board } = this.scene;
    // The timers start with the request, so that the time in flight does not slow the game.
    this.#againTimer.reset(game.prelude.again_interval);
    if (step === TICK) this.#clock.reset(game.prelude.realtime_interval);
    const report = await this.#connection.request("step", { step }).catch((error) => {
      if (step === TICK || step === AGAIN) [this.#againTimer, this.#clock].forEach((timer) => timer.reset());
      throw error;
    });
    if (this.#isOver || report.discarded) return;
    if (this.position.steps.length < MOST_STEPS) this.position.steps += step;
    if (step === AGAIN && report.board.stacks.length > 0) this.#clock.reset(game.prelude.realtime_interval);
    this.#accept(game, board, { ...report, step });
  }

  #accept(game, before, report) {
    this.#isAgainPending = report.again;
    if (!report.again) this.#hurriedTurns = 0;
    const { camera, count, won } = report;
    this.scene = { game, board: patched(before, report.board), camera, count, won };
    this.emit("turn", report);
  }
}
