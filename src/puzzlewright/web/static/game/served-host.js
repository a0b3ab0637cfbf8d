// A game on the server of `puzzlewright play`: each version of it, a level's tables when they are needed,
// and a copy of the progress, which outlasts a change of port or of browser.

import { Connection, Offline } from "../common/connection.js";
import { Emitter } from "../common/emitter.js";
import { unpackLevels } from "../engine/levels.js";
import { Store } from "./store.js";

/** @typedef {import("./types.js").Game} Game */

/** @param {string} name */
export const compile = (name) => WebAssembly.compileStreaming(fetch(`/${name}.wasm`));

/** @param {string} text */
const fromBase64 = (text) => Uint8Array.from(atob(text), (character) => character.charCodeAt(0));

/** Emits `game` with each new version, and `fault` with why the server keeps no progress, or with null. */
export class ServedHost extends Emitter {
  engine = compile("engine");
  /** @type {Store | null} */
  store = null;
  connection;
  /** @type {Game | null} */
  #game = null;
  #levels = new Map();

  /** @param {string} address That of the game's page. */
  constructor(address) {
    super();
    this.connection = new Connection(`${address}socket`);
    this.connection.on("game", (/** @type {any} */ { game, progress }) => this.#onGame(game, progress));
    // Another server may have had the same game meanwhile.
    addEventListener("focus", () => this.store && this.#request("progress").then((own) => this.#merge(own)));
  }

  /**
   * @param {Game} game
   * @param {number} level
   * @param {object} [draft]
   */
  async level(game, level, draft) {
    const key = JSON.stringify([game.revision, level, draft]);
    if (!this.#levels.has(key)) {
      const { tables } = await this.#request("level", { revision: game.revision, level, draft });
      this.#levels.set(key, (await unpackLevels(fromBase64(tables)))[0]);
    }
    return this.#levels.get(key);
  }

  /**
   * Waits out a lost connection.
   * @param {string} type
   * @param {object} [fields]
   */
  async #request(type, fields) {
    for (;;) {
      try {
        return await this.connection.request(type, fields);
      } catch (error) {
        if (!(error instanceof Offline)) throw error;
        await new Promise((resolve) => this.connection.once("game", resolve));
      }
    }
  }

  /**
   * @param {Game} game
   * @param {any} progress
   */
  #onGame(game, progress) {
    // Another game is now being served at this address.
    if (this.#game && this.#game.key !== game.key) return location.reload();
    if (!this.store) {
      this.store = new Store(game.key);
      this.store.on("set", (/** @type {object} */ entries) => this.#save(entries));
    }
    this.#merge(progress);
    if (game.revision === this.#game?.revision) return;
    this.#game = game;
    this.#levels.clear();
    this.emit("game", game);
  }

  /**
   * Gives the browser and the server what only the other has.
   * @param {{ entries: object, fault: string | null }} progress
   */
  #merge({ entries, fault }) {
    this.store?.merge(entries);
    this.emit("fault", fault);
    if (!fault)
      for (const [name, entry] of this.store?.laterThan(entries) ?? []) this.#save({ [name]: entry });
  }

  /** @param {object} entries */
  #save(entries) {
    this.connection.request("save", { entries }).then(
      () => this.emit("fault", null),
      (error) => error instanceof Offline || this.emit("fault", error.message),
    );
  }
}
