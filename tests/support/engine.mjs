// The page's engine, for node.py: a line of JSON names a function and its arguments, and gets one back.

import { createInterface } from "node:readline";
import { advise } from "../../src/puzzlewright/web/static/engine/adviser.js";
import { unpackLevels } from "../../src/puzzlewright/web/static/engine/levels.js";
import { LimitError, Play, splitSteps } from "../../src/puzzlewright/web/static/engine/play.js";
import { Searcher } from "../../src/puzzlewright/web/static/engine/searcher.js";

const bytes = (text) => Buffer.from(text, "base64");
let engine;
let solver;
let levels;

const CRC_TABLE = Int32Array.from({ length: 256 }, (_, crc) => {
  for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  return crc;
});

const cellTexts = new WeakMap();

/** As the recordings have it. */
function digest({ level, board: { width, height, cells } }) {
  const text = (cell) => {
    if (!cellTexts.has(cell)) cellTexts.set(cell, cell.objects.map((id) => level.game.objects[id][0]).sort().join(" "));
    return cellTexts.get(cell);
  };
  const row = (y) => Array.from({ length: width }, (_, x) => text(cells[x * height + y])).join();
  let crc = -1;
  for (const byte of Buffer.from(Array.from({ length: height }, (_, y) => row(y)).join("\n"))) {
    crc = (crc >>> 8) ^ CRC_TABLE[(crc ^ byte) & 255];
  }
  return (~crc >>> 0).toString(16).padStart(8, "0");
}

function outcome(play, act) {
  try {
    const turns = act().map(({ board, ...turn }) => turn);
    const { won, count, line, status, settings } = play;
    return { board: digest(play), won, count, line, status, settings, turns };
  } catch (error) {
    if (error instanceof LimitError) return { board: digest(play), error: error.message };
    throw error;
  }
}

const functions = {
  async compile(...modules) {
    [engine, solver] = await Promise.all(modules.map((module) => WebAssembly.compile(bytes(module))));
  },

  async load(pack) {
    levels = await unpackLevels(bytes(pack));
  },

  /** The outcome of the opening and of each move; with `method` "step", of each single turn. */
  async replay(index, moves, options = {}, method = "press") {
    const play = await Play.open(engine, levels[index], options);
    const outcomes = [outcome(play, () => [play.opening, ...(method === "press" ? play.settle() : [])])];
    for (const move of splitSteps(moves)) outcomes.push(outcome(play, () => [play[method](move) ?? []].flat()));
    return { outcomes, checkpoint: play.checkpoint, steps: play.steps };
  },

  async advise(index, question, moves, known = null, options = {}) {
    const play = await Play.open(engine, levels[index], options);
    play.settle();
    for (const move of splitSteps(moves)) play.press(move);
    return advise({ engine, solver, question, known, ...play.snapshot() }, () => {});
  },

  async search(index, options, moves = "") {
    const play = await Play.open(engine, levels[index]);
    play.settle();
    for (const move of splitSteps(moves)) play.press(move);
    return new Searcher(solver, levels[index], () => {}).search(play, { timeLimit: 60_000, ...options });
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  const [name, ...values] = JSON.parse(line);
  console.log(JSON.stringify((await functions[name](...values)) ?? null));
}
