// Runs the search of wasm/kernels.py, one turn after another, in one memory of a fixed size.

import { hasSameBits, startBoard } from "./levels.js";
import { Machine } from "./machine.js";

// As `Pause` and `Ending` in search/graph_memory.py.
const [FINISHED, TURN_OVER, TOO_NARROW, OVERWORKED] = [1, 2, 5, 6];
const [WON, CUT] = [0, 1];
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

  /**
   * Searches on from a play, best first and in moves unless told otherwise. `timeLimit` is in milliseconds.
   * In actions the walks are a guess, so it proves nothing, and its solution may be false.
   */
  async search(play, { isBreadthFirst = false, isInActions = false, timeLimit }) {
    const level = this.#level;
    if (!level.search) return unknown("the level is too large to search in a page");
    if (timeLimit <= 0) return unknown("the time limit was reached");
    this.#machine?.reset();
    const machine = (this.#machine ??= await Machine.start(this.#solver, level, level.search));
    const search = machine.struct("PageSearch");
    if (isInActions && !search.get("action_round_size")) return unknown("the level has no walks");
    machine.struct("Round", search.get("round")).set("is_in_actions", Number(isInActions));
    if (isInActions) {
      machine.struct("Frontier", search.get("frontier")).set("round_size", search.get("action_round_size"));
    }
    const workspace = machine.struct("Workspace", search.get("workspace"));
    const state = machine.struct("State", workspace.get("state"));
    const { bits, generator } = play.save();
    search.array("position", Int32Array, 2).set(bits);
    search.array("start", Int32Array, 2).set(play.origin.bits);
    // Deadlocks are proved for what follows the level's start. A stored checkpoint may come from other rules.
    if (!hasSameBits(play.origin.bits, startBoard(level).bits)) {
      machine.struct("Deadlocks", workspace.get("deadlocks")).set("test_count", 0);
    }
    state.array("generators", Uint8Array).set(generator);
    machine.call("begin_search", search);

    const end = this.#runTurns(search, isBreadthFirst, timeLimit);
    const isCut = Boolean(machine.call("has_ending", search, CUT));
    if (machine.call("has_ending", search, WON)) {
      const path = machine.struct("Path", search.get("path"));
      const keys = [...path.array("keys", Int32Array).subarray(0, path.get("length"))].reverse();
      const moves = keys.map((key) => level.keys[key]).join("");
      return { verdict: "solved", moves, shortest: isBreadthFirst && !isCut };
    }
    if (end === FINISHED && machine.struct("Path", search.get("path")).get("length")) {
      return unknown("the solution is too long for a page");
    }
    if (end !== FINISHED) return unknown(`the ${end === TURN_OVER ? "time" : "memory"} limit was reached`);
    return isCut ? unknown("a move needed more work than the engine's bound allows") : { verdict: "unsolvable" };
  }

  /** Returns the last pause. */
  #runTurns(search, isBreadthFirst, timeLimit) {
    const round = this.#machine.struct("Round", search.get("round"));
    const store = this.#machine.struct("NodeStore", round.get("store"));
    const deadline = performance.now() + timeLimit;
    let nextReport = performance.now() + MILLISECONDS_TO_REPORT;
    let end = TURN_OVER;
    while (end === TURN_OVER && performance.now() < deadline) {
      end = this.#machine.call("search_on", search, Number(isBreadthFirst));
      const widened = store.get("size") * (store.get("record_words") + 1);
      const fits = widened <= store.array("records", BigInt64Array).length;
      if (end === TOO_NARROW && fits && store.get("state_words") < search.get("max_state_words")) {
        this.#widen(store);
        end = TURN_OVER;
      } else if (end === OVERWORKED) {
        round.set("lanes", 1);
        round.set("first_block", 0);
        end = TURN_OVER;
      }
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
