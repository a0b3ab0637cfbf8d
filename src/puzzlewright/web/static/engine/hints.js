// Hint, "Am I stuck?" and Show solution, as the page asks for them. A worker finds the answers.

import { AGAIN, splitSteps } from "./play.js";

/** A button that went down and came up on one cell made a click, which is how a plan has it. */
const movesOf = (play) => play.steps.replaceAll(AGAIN, "").replace(/([([]\d+,\d+):down([)\]])\1:up\2/g, "$1$2");

export class Hints {
  #modules;
  #startWorker;
  #finish = () => {};
  /** The solution behind the last hint. Hints from a fresh search each time could lead in a circle. */
  #plan = null;

  /** `engine` and `solver` are WebAssembly modules, and `startWorker` makes a Worker of worker.js. */
  constructor({ engine, solver, startWorker }) {
    this.#modules = { engine, solver };
    this.#startWorker = startWorker;
  }

  /**
   * Answers "hint", "stuck" or "solution" about the play as it stands now; or gives null, if cancelled.
   * `known` is a solution of the level from its start, as `{ moves, shortest }`.
   */
  async ask(question, play, { known = null, onProgress = () => {} } = {}) {
    this.cancel();
    const before = movesOf(play);
    let moves = question === "solution" ? "" : this.#restOfPlan(play, before);
    if (!moves) {
      const answer = await this.#search({ question, known, ...play.snapshot() }, onProgress);
      if (question === "solution" || answer?.verdict !== "solved") return answer;
      moves = answer.moves;
      if (question === "hint") this.#plan = { play, before, moves };
    }
    return { verdict: "solved", move: question === "hint" ? (splitSteps(moves)[0] ?? "") : null, moves };
  }

  cancel() {
    this.#finish(null);
  }

  /** Empty unless the player has kept to the plan. */
  #restOfPlan(play, played) {
    if (this.#plan?.play !== play || !played.startsWith(this.#plan.before)) return "";
    const planned = this.#plan.before + this.#plan.moves;
    return planned.startsWith(played) ? planned.slice(played.length) : "";
  }

  /** Each question gets a worker of its own: ending that stops the search, and frees its memory. */
  #search(request, onProgress) {
    return new Promise((resolve) => {
      let worker;
      const finish = (this.#finish = (answer) => {
        worker?.terminate();
        resolve(answer);
      });
      const fail = () => finish({ verdict: "unknown", reason: "this browser could not run it" });
      try {
        worker = Object.assign(this.#startWorker(), { onerror: fail });
        worker.onmessage = ({ data }) => (data.verdict ? finish(data) : onProgress(data));
        worker.postMessage({ ...this.#modules, ...request });
      } catch {
        fail();
      }
    });
  }
}
