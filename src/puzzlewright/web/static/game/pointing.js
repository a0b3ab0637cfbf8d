// The first half of a hint: a piece to think about, before any move is given.
//
// A *key move* is one that a player would not try (`design/difficulty.py`), so its piece is the best thing
// to point at. Where none is known, it is the piece that the solution changes first.

import { splitSteps } from "../engine/play.js";
import { clickOf } from "./moves.js";

/** @typedef {import("./types.js").Board} Board */
/** @typedef {{ index: number, start: number, cell: number[] }} KeyMove As `design.KeyMove`. */
/** @typedef {{ x: number, y: number, isKey: boolean }} Piece */

/** How far into a solution its first change is looked for. */
const MOST_MOVES_TRIED = 300;

/**
 * The board before each of the moves, and after the last. The play is left as it was.
 * @param {any} play
 * @param {string[]} moves
 * @returns {Board[]}
 */
export function boardsAlong(play, moves) {
  const saved = play.save();
  try {
    play.settle();
    return [play.board, ...moves.map((move) => play.press(move) && play.board)];
  } finally {
    play.restore(saved);
  }
}

/**
 * Of the first cells in which anything but the player changes, the nearest to the player.
 * @param {number[]} player Its objects.
 * @param {Board[]} boards
 */
function firstChange(player, boards) {
  const { height, cells } = boards[0];
  /** @type {(board: Board, cell: number) => number[]} */
  const things = (board, cell) => board.cells[cell].objects.filter((id) => !player.includes(id));
  for (const [index, after] of boards.slice(1).entries()) {
    const before = boards[index];
    const hasLost = (/** @type {number} */ cell) =>
      before.cells[cell] !== after.cells[cell] &&
      things(before, cell).some((id) => !things(after, cell).includes(id));
    const from = before.cells.findIndex(({ objects }) => objects.some((id) => player.includes(id)));
    const distance = (/** @type {number} */ cell) =>
      Math.hypot(Math.floor(cell / height) - Math.floor(from / height), (cell % height) - (from % height));
    const [cell] = [...cells.keys()].filter(hasLost).sort((one, other) => distance(one) - distance(other));
    if (cell !== undefined) return { x: Math.floor(cell / height), y: cell % height, isKey: false };
  }
  return null;
}

export class Pointing {
  #host;
  /** @type {{ play: unknown, moves: string, length: number, keyMoves: KeyMove[], boards: Board[] } | null} */
  #plan = null;
  /** The cells that were pointed at in this play, each with what it held. */
  #shown = new Set();

  /** @param {import("./types.js").Host} host */
  constructor(host) {
    this.#host = host;
  }

  /**
   * Resolves to the piece to point at, or to null when it is time for the move itself. A piece is shown
   * once: at the first hint of a plan, and on the way to each key move.
   * @param {import("./attempt.js").Attempt} attempt
   * @param {string} solution From where play stands.
   * @returns {Promise<Piece | null>}
   */
  async piece(attempt, solution) {
    const { game, play, scene } = attempt;
    const moves = splitSteps(solution);
    // The cell of a click is the whole move.
    if (moves.length === 0 || clickOf(moves[0])) return null;
    if (this.#plan?.play !== play) this.#shown.clear();
    let plan = this.#plan;
    const isNew = !plan || plan.play !== play || !plan.moves.endsWith(solution);
    if (!plan || isNew) {
      const steps = play.steps;
      const keyMoves = await this.#host.keyMoves(attempt, solution);
      if (play.steps !== steps) return null;
      const boards = boardsAlong(
        play,
        moves.slice(0, Math.max(MOST_MOVES_TRIED, keyMoves.at(-1)?.index ?? 0)),
      );
      plan = this.#plan = { play, moves: solution, length: moves.length, keyMoves, boards };
    }
    const { boards } = plan;
    const played = plan.length - moves.length;
    /** @type {(board: Board, x: number, y: number) => string} */
    const held = (board, x, y) => `${x},${y} ${board.cells[x * board.height + y].key}`;
    const key = plan.keyMoves.find(({ index, start, cell: [x, y] }) => {
      const isThere = held(boards[index], x, y) === held(play.board, x, y);
      return index >= played && isThere && (isNew || start <= played);
    });
    const piece = key
      ? { x: key.cell[0], y: key.cell[1], isKey: true }
      : isNew && firstChange(game.player.objects, boards);
    if (!piece || this.#shown.has(held(play.board, piece.x, piece.y))) return null;
    const [across, down] = [piece.x - scene.camera.x, piece.y - scene.camera.y];
    if (across < 0 || down < 0 || across >= scene.camera.width || down >= scene.camera.height) return null;
    this.#shown.add(held(play.board, piece.x, piece.y));
    return piece;
  }
}
