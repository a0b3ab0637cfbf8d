// Finds hints, solutions and the way back. Each answer is proved, or is `unknown`.

import { isClick } from "./inputs.js";
import { hasSameBits } from "./levels.js";
import { LimitError, Play, splitSteps } from "./play.js";
import { Searcher } from "./searcher.js";

// In milliseconds.
const TIME_LIMIT = 60_000;
/** For the breadth-first search that comes first. A solution is watched to its end, so it may wait longer. */
const SHORTEST_LIMITS = { hint: 400, stuck: 50, solution: 2_000 };
/** Of the time, for the search in actions, which comes before that in moves. */
const ACTION_SHARE = 1 / 6;
/** For each earlier position that is tried. */
const LOOK_BACK_LIMIT = 10_000;
/** The seed that `known` solutions were found with. */
const DEFAULT_SEED = "1";
const NEEDS_REWINDING = "only moves that include undo or restart could win";

const unknown = (reason) => ({ verdict: "unknown", reason });

/** False is a proof that undo and restart reach nothing new: see analysis/rewinding.py. The play is settled. */
const canRewindingHelp = (play) => play.level.canRewindingHelp || play.again;

/** Whether a player can win by the moves from where the play stands, which it is left at. */
function wins(play, moves) {
  const isTicking = () => ({ ...play.level.game.prelude, ...play.settings }).realtime_interval;
  const saved = play.save();
  try {
    return moves.every((move) => (move !== "T" || isTicking()) && play.press(move).length > 0) && play.won;
  } catch (error) {
    if (error instanceof LimitError) return false;
    throw error;
  } finally {
    play.restore(saved);
  }
}

/** Holds a search's answer to the moves that a player has: see search/verdicts.py. */
function qualified(answer, play) {
  const { hasGestures, hasExits, mayLackMoves, isThrottled } = play.level;
  if (answer.verdict === "unsolvable" && hasGestures) return unknown("it only clicks, and a player can also drag");
  if (answer.verdict === "unsolvable" && hasExits) return unknown("a rule may lead out of this level");
  if (answer.verdict === "unsolvable" && isThrottled) return unknown(NEEDS_REWINDING);
  if (answer.verdict !== "solved") return answer;
  // The camera is not followed here, so any click might be off the screen.
  const moves = splitSteps(answer.moves);
  if ((mayLackMoves && moves.some(isClick)) || !wins(play, moves)) {
    return unknown("the solution that it found has a move that a player may not have");
  }
  return { ...answer, shortest: answer.shortest && !hasGestures && !hasExits && !isThrottled };
}

class Adviser {
  #open;
  #searcher;
  /** The moves of the known solution, and the board before each. */
  #known = { moves: [], boards: [] };

  constructor({ engine, solver, level }, report) {
    this.#open = (options) => Play.open(engine, level, options);
    this.#searcher = new Searcher(solver, level, report);
  }

  async learn(known) {
    const play = await this.#start(DEFAULT_SEED);
    const moves = splitSteps(known.moves);
    const boards = moves.map((move) => {
      const { board } = play;
      play.press(move);
      return board;
    });
    this.#known = { moves, boards };
  }

  async solution({ seed, known }) {
    const play = await this.#start(seed);
    const { usesChance } = play.level.game;
    if (known && wins(play, this.#known.moves)) {
      return { verdict: "solved", moves: known.moves, shortest: known.shortest && !usesChance, seed };
    }
    const answer = await this.#solveLevel(play, SHORTEST_LIMITS.solution, TIME_LIMIT);
    if (answer.verdict === "unknown" && known) return { verdict: "solved", ...known, seed: DEFAULT_SEED };
    return { ...answer, seed: answer.verdict === "solved" || usesChance ? seed : null };
  }

  /** A solution from where the steps lead, or else the way back. */
  async wayOn({ question, seed, checkpoint, steps }) {
    const play = await this.#open({ seed, checkpoint });
    const restartedBoards = new Set();
    let isRestarting = false;
    for (const step of splitSteps(steps)) {
      isRestarting = play.step(step).restarted || isRestarting;
      if (isRestarting && !play.again) restartedBoards.add(play.board);
      isRestarting &&= play.again;
    }
    play.settle();
    const mayWinByRewinding = canRewindingHelp(play);
    const answer = await this.#solve(play, SHORTEST_LIMITS[question], TIME_LIMIT);
    if (answer.verdict !== "unsolvable") return answer;
    const wayBack = await this.#wayBack(play, restartedBoards);
    // Moving on and only then going back may win, so the player need not be stuck at all.
    if (wayBack.kind === "unknown" && mayWinByRewinding) return unknown(NEEDS_REWINDING);
    return { ...answer, way_back: wayBack };
  }

  async #start(seed) {
    const play = await this.#open({ seed });
    play.settle();
    return play;
  }

  /** Without undo and restart, but for those of the known solution. Every solution has been replayed. */
  async #solve(play, shortestLimit, timeLimit) {
    if (play.won) return { verdict: "solved", moves: "", shortest: true };
    const { moves, boards } = this.#known;
    const joinsAt = (board, at) => hasSameBits(board.bits, play.board.bits) && wins(play, moves.slice(at));
    const at = boards.findLastIndex(joinsAt);
    if (at >= 0) return { verdict: "solved", moves: moves.slice(at).join(""), shortest: false };
    if (play.again || play.exit) return qualified({ verdict: "unsolvable" }, play);
    let answer = await this.#searcher.search(play, { isBreadthFirst: true, timeLimit: shortestLimit });
    if (answer.verdict !== "unknown") return qualified(answer, play);
    const deadline = performance.now() + timeLimit;
    answer = await this.#searcher.search(play, { isInActions: true, timeLimit: timeLimit * ACTION_SHARE });
    if (answer.verdict !== "solved" || !wins(play, splitSteps(answer.moves))) {
      answer = await this.#searcher.search(play, { timeLimit: deadline - performance.now() });
    }
    return qualified(answer, play);
  }

  /** To call a whole level unsolvable, undo and restart must be ruled out too. */
  async #solveLevel(play, shortestLimit, timeLimit) {
    const answer = await this.#solve(play, shortestLimit, timeLimit);
    const isOpen = answer.verdict === "unsolvable" && canRewindingHelp(play);
    return isOpen ? unknown(NEEDS_REWINDING) : answer;
  }

  /**
   * The way out of a position that is proved lost.
   *
   * Between two restarts, the positions that can be won come before those that cannot. So this tries
   * 1, 2, 4 ... undos, never passing a restart, and then halves the gap behind the first that can be won.
   * Chance or a checkpoint may upset that order, which can cost a few undos too many but not the truth:
   * the position named is one from which a solution was found.
   */
  async #wayBack(play, restartedBoards) {
    const deadline = performance.now() + TIME_LIMIT;
    const timeLimit = () => Math.min(LOOK_BACK_LIMIT, deadline - performance.now());
    const way = (kind, undos = 0, isNearest = false) => ({ kind, undos, is_nearest: isNearest });
    const earlier = [play.save()];
    while (play.begin("Z")?.changed) earlier.push(play.save());
    let isSure = true;
    const canWin = async (saved) => {
      play.restore(saved);
      const { verdict } = timeLimit() > 0 ? await this.#solve(play, 0, timeLimit()) : unknown();
      isSure &&= verdict !== "unknown";
      return verdict === "solved";
    };

    for (let lost = 0, undos = 1; undos < earlier.length; undos++) {
      const isEnd = undos === earlier.length - 1 || restartedBoards.has(earlier[undos].moment.board);
      if (undos < 2 * lost && !isEnd) continue;
      if (!(await canWin(earlier[undos]))) {
        lost = undos;
        continue;
      }
      while (undos - lost > 1) {
        const middle = (lost + undos) >> 1;
        [lost, undos] = (await canWin(earlier[middle])) ? [lost, middle] : [middle, undos];
      }
      return way("undo", undos, isSure);
    }

    play.restore(earlier[0]);
    if (play.press("S").length > 0 && (await canWin(play.save()))) return way("restart");
    // Opening the level again draws a new seed, and nothing is known about that one.
    if (play.level.game.usesChance) return way("unknown");
    const { verdict } = await this.#solveLevel(await this.#start(DEFAULT_SEED), 0, timeLimit());
    return way({ solved: "reopen", unsolvable: "none", unknown: "unknown" }[verdict]);
  }
}

/** `request` has the `question`, the two modules, a play's snapshot and the `known` solution. */
export async function advise(request, report) {
  const adviser = new Adviser(request, report);
  try {
    if (request.known) await adviser.learn(request.known);
    return await (request.question === "solution" ? adviser.solution(request) : adviser.wayOn(request));
  } catch (error) {
    if (error instanceof LimitError) return unknown("a move needed more work than the engine's bound allows");
    throw error;
  }
}
