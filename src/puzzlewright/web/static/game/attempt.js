// One level being played. The engine runs the turns; this decides when the next one is due.
//
// A key is played at once. During an `again` chain it waits in a queue, and hurries the chain along.
// Turns that nobody pressed a key for run on the display's frames, one to a frame at most.

import { Emitter } from "../common/emitter.js";
import { LimitError } from "../engine/play.js";
import { Animation } from "./animation.js";
import { ACTION, AGAIN, TICK, goesBack } from "./moves.js";
import { lineFromStart } from "./position.js";

/** Waiting keys give up on a chain that goes on for more turns than this. */
const MOST_HURRIED_TURNS = 300;
/** Undo and Restart wait for this many turns of a chain, and then drop the keys before them. */
const MOST_TURNS_BEFORE_GOING_BACK = 12;
/** A longer gap between frames was a hidden tab or a stall, during which the game's time stands still. */
const LONGEST_FRAME_MS = 250;

/** Emits `turn` with each turn and its `step`, and `trouble` with a sentence about a turn that cannot run. */
export class Attempt extends Emitter {
  game;
  /** The part of the position that says where play began. */
  origin;
  play;
  #camera;
  /** That of the last turn, if it has one. The next turn of a chain waits for it. */
  #animation = null;
  #keys = [];
  #afterKeys = [];
  #isPaused = true;
  #isClockHeld = false;
  /** A turn that ran by itself has failed, and would only fail again. */
  #isStalled = false;
  #hurriedTurns = 0;
  #sinceTurn = 0;
  #sinceTick = 0;
  #frame = null;

  /** It starts paused. */
  constructor(game, { origin, play, camera }) {
    super();
    Object.assign(this, { game, origin, play });
    this.#camera = camera;
  }

  get position() {
    return { ...this.origin, steps: this.play.steps, line: this.play.line };
  }

  /** The latest, if any, with the moves that lead to it from the level's start. */
  get checkpoint() {
    const { checkpoint } = this.play;
    return checkpoint && { ...checkpoint, line: lineFromStart({ ...this.origin, line: this.play.save().restartPoint.line }) };
  }

  get scene() {
    return { ...this.#camera.sceneOf(this.play), count: this.play.count, won: this.play.won, animation: this.#animation };
  }

  /** The game's settings, as its rules have changed them. */
  get prelude() {
    return this.scene.game.prelude;
  }

  press(move, isRepeat = false) {
    if (this.#isPaused || (move === ACTION && this.game.prelude.noaction)) return;
    // A held key must not run ahead of what the player can see.
    if (isRepeat && (this.#keys.length > 0 || (this.play.again && !goesBack(move)))) return;
    this.#keys.push(move);
    this.#proceed();
  }

  /** Stops all turns, as a message does, and forgets the keys that were typed before it was seen. */
  setPaused(isPaused) {
    this.#isPaused = isPaused;
    if (isPaused) [this.#keys, this.#afterKeys] = [[], []];
    this.#proceed();
  }

  /** Stops only the ticks of a real-time game. */
  holdClock(isHeld) {
    this.#isClockHeld = isHeld;
    this.#schedule();
  }

  /** Calls back once the keys typed so far are played. */
  afterKeys(callback) {
    if (this.#keys.length > 0) this.#afterKeys.push(callback);
    else callback();
  }

  get #isRunning() {
    return !this.#isPaused && !this.play.won && !this.play.exit;
  }

  /** Plays the keys that need not wait. */
  #proceed() {
    while (this.#isRunning && this.#keys.length > 0) {
      if (this.play.again) this.#dropOvertakenKeys();
      if (this.#keys.length === 0 || (this.play.again && !goesBack(this.#keys[0]))) break;
      this.#take(this.#keys.shift());
    }
    if (this.#keys.length === 0) for (const callback of this.#afterKeys.splice(0)) callback();
    this.#schedule();
  }

  #dropOvertakenKeys() {
    const back = this.#keys.findIndex(goesBack);
    if (back > 0 && this.#hurriedTurns >= MOST_TURNS_BEFORE_GOING_BACK) this.#keys.splice(0, back);
    else if (back < 0 && this.#hurriedTurns >= MOST_HURRIED_TURNS) this.#keys = [];
  }

  get #needsFrames() {
    const isTicking = this.prelude.realtime_interval !== null && !this.#isClockHeld;
    return this.#isRunning && (this.#keys.length > 0 || (!this.#isStalled && (this.play.again || isTicking)));
  }

  #schedule(since = performance.now()) {
    if (this.#frame === null && this.#needsFrames) this.#frame = requestAnimationFrame((now) => this.#onFrame(now, since));
  }

  #onFrame(now, since) {
    if (this.#needsFrames) {
      const { again_interval: againInterval, realtime_interval: tickInterval } = this.prelude;
      const seconds = Math.max(0, Math.min(now - since, LONGEST_FRAME_MS)) / 1000;
      if (!this.play.again) {
        if ((this.#sinceTick += seconds) >= tickInterval) this.#take(TICK);
      } else if (this.#keys.length > 0) {
        this.#hurriedTurns++;
        this.#take(AGAIN);
      } else if ((this.#sinceTurn += seconds) >= Math.max(againInterval, this.#animation?.seconds ?? 0)) {
        this.#take(AGAIN);
      }
      this.#proceed();
    }
    this.#frame = null;
    this.#schedule(now);
  }

  #take(step) {
    let turn;
    try {
      turn = this.play.step(step);
    } catch (error) {
      if (!(error instanceof LimitError)) throw error;
      this.#keys = [];
      this.#isStalled = step === AGAIN || step === TICK;
      return this.emit("trouble", error.message);
    }
    if (!turn) return;
    if (turn.motions.length > 0) this.#animation = new Animation(this.game, this.play.board, turn.motions);
    else if (turn.changed) this.#animation = null;
    this.#isStalled = false;
    this.#sinceTurn = 0;
    if (step === TICK || (step === AGAIN && turn.changed)) this.#sinceTick = 0;
    if (!turn.again) this.#hurriedTurns = 0;
    this.emit("turn", { turn, step });
  }
}
