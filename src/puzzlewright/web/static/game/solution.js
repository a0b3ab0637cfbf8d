// Watching a solution: step, play and scrub. The player's own position is left as it is.

import { byId, element, fill, icon } from "../common/dom.js";
import { Emitter } from "../common/emitter.js";
import { splitSteps } from "../engine/play.js";
import { ACTION, MOVE_NAMES, RESTART, UNDO, clickOf } from "./moves.js";

const STEP_MS = 280;

/** Emits `change` when it opens or closes. */
export class SolutionViewer extends Emitter {
  /** While one is showing: its `moves`, `shortest`, and `scenes` for the start and after each move. */
  solution = null;
  #view;
  #step = 0;
  #strip;
  #timer = null;
  #scrub = byId("solution-scrub");

  constructor(view) {
    super();
    this.#view = view;
    byId("solution-back").addEventListener("click", () => this.press("L"));
    byId("solution-forward").addEventListener("click", () => this.press("R"));
    byId("solution-play").addEventListener("click", () => this.press(ACTION));
    byId("solution-close").addEventListener("click", () => this.close());
    this.#scrub.addEventListener("input", () => this.#stopAt(this.#scrub.valueAsNumber));
  }

  open(solution) {
    this.close();
    this.solution = solution;
    this.#scrub.max = this.#length;
    const moves = splitSteps(solution.moves).map((move, index) =>
      element("span", { onclick: () => this.#stopAt(index + 1) }, icon(MOVE_NAMES[move] ?? "click")),
    );
    this.#strip = element("div", { class: "move-strip", role: "img", "aria-label": solution.moves }, moves);
    this.#setShowing(true);
    fill(byId("advice"), this.#strip);
    this.#stopAt(0);
  }

  close() {
    if (!this.solution) return;
    this.#setPlaying(false);
    this.solution = null;
    this.#strip.remove();
    this.#view.mark(null);
    this.#setShowing(false);
  }

  /** The game's keys, put to use here. */
  press(move, isRepeat = false) {
    if (move === "L" || move === UNDO) this.#stopAt(this.#step - 1);
    else if (move === "R") this.#stopAt(this.#step + 1);
    else if (move === "U" || move === RESTART) this.#stopAt(0);
    else if (move === "D") this.#stopAt(Infinity);
    else if (move === ACTION && !isRepeat) this.#togglePlaying();
  }

  get #length() {
    return this.solution.scenes.length - 1;
  }

  #setShowing(isShowing) {
    byId("solution").hidden = !isShowing;
    byId("tools").hidden = isShowing;
    byId("stage").toggleAttribute("data-solution", isShowing);
    byId("stage").focus();
    this.emit("change");
  }

  #togglePlaying() {
    if (this.#step === this.#length) this.#goTo(0);
    this.#setPlaying(this.#timer === null);
  }

  #setPlaying(isPlaying) {
    clearInterval(this.#timer);
    this.#timer = isPlaying ? setInterval(() => this.#playOn(), STEP_MS) : null;
    fill(byId("solution-play"), icon(isPlaying ? "pause" : "play"));
    byId("solution-play").setAttribute("aria-label", isPlaying ? "Pause" : "Play");
  }

  #playOn() {
    this.#goTo(this.#step + 1);
    if (this.#step === this.#length) this.#setPlaying(false);
  }

  #stopAt(step) {
    this.#setPlaying(false);
    this.#goTo(step);
  }

  #goTo(wanted) {
    const step = (this.#step = Math.max(0, Math.min(wanted, this.#length)));
    this.#view.show(this.solution.scenes[step]);
    this.#view.mark(clickOf(splitSteps(this.solution.moves)[step]));

    this.#scrub.value = step;
    byId("solution-step").textContent = `${step} / ${this.#length}`;
    [...this.#strip.children].forEach((move, index) => {
      move.className = index + 1 === step ? "latest" : index < step ? "played" : "";
    });
    this.#strip.scrollLeft = (this.#strip.children[step - 1]?.offsetLeft ?? 0) - this.#strip.clientWidth / 2;
  }
}
