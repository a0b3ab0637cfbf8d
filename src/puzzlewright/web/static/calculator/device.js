// The working calculator. It keeps the presses so far, and the server says what they lead to.

import { Offline } from "../common/connection.js";
import { byId, element, fill } from "../common/dom.js";
import { Emitter } from "../common/emitter.js";
import { showDisplay } from "./display.js";

const HOLD = "hold";
const ARITHMETIC = ["add", "sub", "mul", "div", "pow"];
const MEMORY = ["ndg", "sto", "ext"];

/** Emits `change` whenever the presses have changed. */
export class Device extends Emitter {
  tokens = [];
  #connection;
  #puzzle = null;
  #state = null;
  /** The key whose place is being chosen. */
  #choosing = null;
  #suggested = null;
  #queue = Promise.resolve();

  constructor(connection) {
    super();
    this.#connection = connection;
    byId("undo").addEventListener("click", () => this.undo());
    byId("clear").addEventListener("click", () => this.clear());
  }

  /** `puzzle` is `level`, `paid_store` and `portal`; or null to switch the calculator off. */
  setPuzzle(puzzle, tokens = []) {
    byId("device").inert = !puzzle;
    this.#enqueue(() => {
      this.#puzzle = puzzle;
      this.tokens = [];
      return this.#play(tokens);
    });
  }

  /** Replaces the presses with what `change` makes of them, once those before it are done. */
  update(change) {
    this.#enqueue(() => this.#play(change(this.tokens)));
  }

  undo() {
    if (this.#choosing) this.#choose(null);
    else this.update((tokens) => tokens.slice(0, -1));
  }

  clear() {
    this.update(() => []);
  }

  /** Presses the key at that place on the keypad, as it reads when its turn comes. */
  press(index) {
    this.#enqueue(() => {
      const key = this.#keys[index];
      if (key?.isBack) return this.#choose(null);
      if (key?.choices?.length > 0) return this.#choose(key);
      if (key?.choices) return this.#say(this.#standing() || `${key.label} has no place to act on now.`);
      return key && this.#play([...this.tokens, key.token]);
    });
  }

  /** Marks the key that a solution presses next. */
  suggest(token) {
    this.#suggested = token;
    this.#drawKeys();
  }

  get #keys() {
    if (this.#choosing) return [...this.#choosing.choices, { label: "back", isBack: true }];
    const hold = { name: "sto", token: HOLD, label: "hold Store" };
    return this.#state?.keys.flatMap((key) => (key.name === "sto" ? [key, hold] : key)) ?? [];
  }

  #enqueue(work) {
    this.#queue = this.#queue.then(work);
  }

  async #play(tokens) {
    if (!this.#puzzle) return;
    const { level, paid_store, portal } = this.#puzzle;
    try {
      this.#state = await this.#connection.request("press", { level, paid_store, tokens });
    } catch (error) {
      if (!(error instanceof Offline)) this.#say(error.message);
      return;
    }
    this.tokens = tokens;
    showDisplay(this.#state, portal);
    byId("moves-left").textContent = `MOVES ${this.#state.moves_left}`;
    this.#choose(null);
    this.emit("change");
  }

  #standing() {
    return this.#state.won ? "You win!" : this.#state.moves_left === 0 ? "No moves left." : "";
  }

  #say(text) {
    byId("remark").textContent = text;
  }

  #choose(key) {
    this.#choosing = key;
    this.#say(key ? `${key.label}: choose where.` : this.#standing());
    this.#drawKeys();
  }

  #drawKeys() {
    const keypad = byId("keypad");
    const focused = [...keypad.children].indexOf(document.activeElement);
    fill(keypad, this.#keys.map((key, index) => this.#button(key, index)));
    keypad.children[Math.min(focused, keypad.children.length - 1)]?.focus();
  }

  #button({ name, token, label }, index) {
    const colour = MEMORY.includes(name) ? "memory" : !name || ARITHMETIC.includes(name) ? "" : "digits";
    const isNext = this.#suggested && [this.#suggested, this.#suggested.split("@")[0]].includes(token);
    return element(
      "button",
      { class: `${colour} ${label.length > 5 ? "wordy" : ""} ${isNext ? "next" : ""}`, onclick: () => this.press(index) },
      index < 9 && element("small", { "aria-hidden": "true" }, index + 1),
      label,
    );
  }
}
