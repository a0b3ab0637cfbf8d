// The game page under `puzzlewright play`. The server sends each version of the game, and a level's tables
// when they are needed. It also keeps a copy of the progress, which outlasts a change of port or of browser.

import { Connection, Offline } from "../common/connection.js";
import { Hints } from "../engine/hints.js";
import { unpackLevels } from "../engine/levels.js";
import { mount } from "../workbench/main.js";
import { startPage } from "./page.js";
import { findLevel } from "./position.js";
import { showFault } from "./status.js";
import { Store } from "./store.js";

const connection = new Connection("socket");
const levels = new Map();
let store = null;
let hints = null;

const compile = (name) => WebAssembly.compileStreaming(fetch(`/${name}.wasm`));
const fromBase64 = (text) => Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
const next = (name) => new Promise((resolve) => connection.once(name, resolve));

/** Waits out a lost connection. */
async function request(type, fields) {
  for (;;) {
    try {
      return await connection.request(type, fields);
    } catch (error) {
      if (!(error instanceof Offline)) throw error;
      await next("game");
    }
  }
}

const host = {
  engine: compile("engine"),

  async level(game, level, draft) {
    const key = JSON.stringify([game.revision, level, draft]);
    if (!levels.has(key)) {
      const { tables } = await request("level", { revision: game.revision, level, draft });
      levels.set(key, (await unpackLevels(fromBase64(tables)))[0]);
    }
    return levels.get(key);
  },

  async follow(game, { level, revision, layout }) {
    if (!revision || revision === game.revision) return findLevel(game, { level, layout });
    return Math.min((await request("follow", { level, revision, layout })).level, game.levels.length);
  },

  async hints() {
    const startWorker = () => new Worker("/static/engine/worker.js", { type: "module" });
    if (hints) return hints;
    const [engine, solver] = await Promise.all([host.engine, compile("solver")]);
    return (hints ??= new Hints({ engine, solver, startWorker }));
  },
};

const { player, view, setGame } = startPage(host);

function save(entries) {
  connection.request("save", { entries }).then(
    () => showFault(null),
    (error) => error instanceof Offline || showFault(error.message),
  );
}

/** Gives the browser and the server what only the other has. */
function merge({ entries, fault }) {
  store.merge(entries);
  showFault(fault);
  if (!fault) for (const [name, entry] of store.laterThan(entries)) save({ [name]: entry });
}

connection.on("game", ({ game, progress }) => {
  // Another game is now being served at this address.
  if (player.game && player.game.key !== game.key) return location.reload();
  if (!store) {
    store = new Store(game.key);
    store.on("set", save);
  }
  merge(progress);
  if (game.revision === player.game?.revision) return;
  levels.clear();
  document.title = `${game.title} · puzzlewright`;
  setGame(game, store);
});
// Another server may have had the same game meanwhile.
addEventListener("focus", () => store && request("progress").then(merge));

mount({ player, view });
