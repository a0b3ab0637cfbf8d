// Takes the page's progress through the versions of games, for test_progress.py. It reads them as JSON, and
// prints for each version what every level has before anything is played.

import { readFileSync } from "node:fs";
import { unpackLevels } from "../../src/puzzlewright/web/static/engine/levels.js";
import { Attempt } from "../../src/puzzlewright/web/static/game/attempt.js";
import { newPosition, resume } from "../../src/puzzlewright/web/static/game/position.js";
import { Progress } from "../../src/puzzlewright/web/static/game/progress.js";
import { Store } from "../../src/puzzlewright/web/static/game/store.js";
import { takeOver } from "../../src/puzzlewright/web/static/game/succession.js";

const stored = new Map();
const localStorage = {
  getItem: (key) => stored.get(key) ?? null,
  setItem: (key, text) => stored.set(key, text),
};
Object.assign(globalThis, { window: { localStorage }, addEventListener: () => {} });

const { module, histories } = JSON.parse(readFileSync(0, "utf-8"));
const engine = await WebAssembly.compile(Buffer.from(module, "base64"));

async function standing(host, game, progress, level) {
  while (progress.best(level) === undefined) await new Promise(setImmediate);
  const checkpoints = [];
  for (const position of progress.fromCheckpoints(level)) {
    checkpoints.push((await resume(host, game, position)).play.checkpoint.count);
  }
  return { won: progress.isWon(level), best: progress.best(level), checkpoints: checkpoints.sort() };
}

async function play(host, game, progress, { level, moves, resumes }) {
  const position = resumes ? progress.fromCheckpoints(level).at(-1) : newPosition(level);
  // A checkpoint that was lost shows in the results.
  if (!position) return;
  const attempt = new Attempt(game, await resume(host, game, position));
  if (resumes) attempt.play.press("S");
  for (const move of moves) attempt.play.press(move);
  if (attempt.play.won) progress.addWin(attempt.position, attempt.play.count);
  else progress.keep(attempt.position, attempt.checkpoint);
}

const results = [];
for (const [key, versions] of histories.entries()) {
  results.push([]);
  for (const { game, rows, tables, plays } of versions) {
    const levels = await unpackLevels(Buffer.from(tables, "base64"));
    const host = { engine, level: (_, level) => levels[level - 1] };
    const store = new Store(key);
    if (rows) takeOver(store, { ...game, key }, rows);
    const progress = new Progress(host, game, store);
    const standings = [];
    for (const index of levels.keys()) standings.push(await standing(host, game, progress, index + 1));
    results[key].push(standings);
    for (const own of plays) await play(host, game, progress, own);
  }
}
console.log(JSON.stringify(results));
