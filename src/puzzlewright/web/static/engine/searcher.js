// Runs the search of wasm/kernels.py, one round after another, in one memory of a fixed size.

import { hasSameBits, startBoard } from "./levels.js";
import { Machine } from "./machine.js";

// As `RoundEnd` in wasm/memory.py.
const [SEARCHING, SOLVED, EXHAUSTED, OUT_OF_MEMORY, TOO_NARROW] = [0, 1, 2, 3, 4];
const MILLISECONDS_TO_REPORT = 100;

const unknown = (reason) => ({ verdict: "unknown", reason });

export class Searcher {
  #solver;
  #level;
  #report;
  #machine = null;
  #earlierStates = 0;

  constructor(solver, level, report) {
    this.#solver = solver;
    this.#level = level;
    this.#report = report;
  }

  /** Searches on from a play, best first unless told otherwise. `timeLimit` is in milliseconds. */
  async search(play, { isBreadthFirst = false, timeLimit }) {
    const level = this.#level;
    if (!level.search) return unknown("the level is too large to search in a page");
    if (timeLimit <= 0) return unknown("the time limit was reached");
    this.#machine?.reset();
    const machine = (this.#machine ??= await Machine.start(this.#solver, level, level.search));
    const search = machine.struct("PageSearch");
    const state = machine.struct("State", search.get("state"));
    const { bits, generator } = play.save();
    search.array("position", Int32Array, 2).set(bits);
    search.array("start", Int32Array, 2).set(play.origin.bits);
    // Deadlocks are proved for what follows the level's start. A stored checkpoint may come from other rules.
    if (!hasSameBits(play.origin.bits, startBoard(level).bits)) {
      machine.struct("Deadlocks", search.get("deadlocks")).set("test_count", 0);
    }
    state.array("generators", Uint8Array).set(generator);
    search.set("is_breadth_first", Number(isBreadthFirst));
    machine.call("begin_search", search);

    const end = this.#runRounds(search, timeLimit);
    const isCut = Boolean(search.get("has_cut"));
    if (end === SOLVED) {
      const keys = [...search.array("path", Int32Array).subarray(0, search.get("path_length"))].reverse();
      const moves = keys.map((key) => level.keys[key]).join("");
      return { verdict: "solved", moves, shortest: isBreadthFirst && !isCut };
    }
    if (end !== EXHAUSTED) return unknown(`the ${end === OUT_OF_MEMORY ? "memory" : "time"} limit was reached`);
    return isCut ? unknown("a move needed more work than the engine's bound allows") : { verdict: "unsolvable" };
  }

  #runRounds(search, timeLimit) {
    const store = this.#machine.struct("NodeStore", search.get("store"));
    const deadline = performance.now() + timeLimit;
    let nextReport = performance.now() + MILLISECONDS_TO_REPORT;
    let end = SEARCHING;
    while (end === SEARCHING && performance.now() < deadline) {
      while ((end = this.#machine.call("search_round", search)) === TOO_NARROW) this.#widen(store);
      if (performance.now() < nextReport) continue;
      nextReport = performance.now() + MILLISECONDS_TO_REPORT;
      this.#report({ states: this.#earlierStates + store.get("size") });
    }
    this.#earlierStates += store.get("size");
    return end;
  }

  /** Kernels take the width of a record for a constant, so it can only change between two calls. */
  #widen(store) {
    const words = store.get("record_words");
    store.set("record_words", words + 1);
    store.set("state_words", store.get("state_words") + 1);
    this.#machine.call("widen", store, words, 0, store.get("size"));
  }
}
