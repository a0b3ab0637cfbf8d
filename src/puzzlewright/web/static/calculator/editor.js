// Entering a level: by its string, or by filling in fields and picking buttons. Each way updates the other.

import { Offline } from "../common/connection.js";
import { byId, element, fill, icon } from "../common/dom.js";
import { Emitter } from "../common/emitter.js";

const PLACES = ["ones", "tens", "hundreds", "thousands", "ten-thousands", "hundred-thousands", "millions"];

/** Emits `level` with each level that is entered, or with null while the entry is at fault. */
export class Editor extends Emitter {
  #connection;
  #kinds = new Map();
  /** The user's choice about Store. Until there is one, the server goes by the level's buttons. */
  #paidStore = null;
  #latest = null;

  constructor(connection) {
    super();
    this.#connection = connection;
    for (const end of ["entrance", "exit"]) {
      const places = PLACES.map((name, place) => element("option", { value: place }, name));
      // An entrance is to the left of its exit.
      places.splice(end === "entrance" ? 0 : -1, 1);
      fill(byId(end), element("option", { value: "" }, "none"), places);
    }
    byId("editor").addEventListener("input", ({ target }) => {
      if (target.id === "level-text") return this.read(target.value);
      if (target.id === "paid-store") this.#paidStore = target.checked;
      if (target.id === "entrance") byId("exit").value = target.value === "" ? "" : byId("exit").value || "0";
      if (target.id === "exit") byId("entrance").value = target.value === "" ? "" : byId("entrance").value || Number(target.value) + 1;
      this.#readForm();
    });
    // Enter ends the typing, and gives the keys to the calculator.
    byId("editor").addEventListener("keydown", ({ key, target }) => {
      if (key === "Enter" && target.matches("input")) target.blur();
    });
  }

  /** What `read` needs to bring the present level back. */
  get form() {
    const token = (chip) => [chip.dataset.name, ...[...chip.querySelectorAll("input")].map(({ value }) => value.trim())];
    return {
      start: byId("start").value,
      goals: byId("goal").value,
      moves: byId("moves").value,
      portal: `${byId("entrance").value} ${byId("exit").value}`,
      // Blanks inside a number would otherwise start another button.
      buttons: [...byId("chosen").children].map((chip) => token(chip).join("_").replace(/[\s,;]/g, "?")).join(" "),
      paid_store: this.#paidStore,
    };
  }

  setKinds(kinds) {
    this.#kinds = new Map(kinds.map((kind) => [kind.name, kind]));
    for (const game of [1, 2]) {
      const button = ({ name, label, meaning }) =>
        element("button", { title: meaning, onclick: () => this.#add(name) }, label.replace("{}", "n").replace("{}", "m"));
      fill(byId(`palette-${game}`), kinds.filter((kind) => kind.game === game).map(button));
    }
  }

  /** Takes a level's string or a saved form, and fills in the fields. */
  async read(given) {
    const level = await this.#check(given);
    if (!level) return;
    const isStated = typeof given === "string" && /(paid|free);$/.test(level.text);
    this.#paidStore = isStated ? level.paid_store : (given.paid_store ?? null);
    byId("start").value = level.start;
    byId("goal").value = level.goals.map(({ goal }) => goal).join(" ");
    byId("moves").value = level.moves;
    for (const end of ["entrance", "exit"]) byId(end).value = level.portal?.[end] ?? "";
    fill(byId("chosen"), level.buttons.map(({ name, operands }) => this.#chip(name, operands)));
    this.#accept(level);
  }

  /** Checks again whatever was typed while there was no connection. */
  retry() {
    this.#latest?.();
  }

  showText(text) {
    if (document.activeElement !== byId("level-text")) byId("level-text").value = text;
  }

  async #readForm() {
    const level = await this.#check(this.form);
    if (level) this.#accept(level);
  }

  async #check(given) {
    this.#latest = null;
    try {
      return await this.#connection.request("read", { level: given });
    } catch (error) {
      if (error instanceof Offline) {
        this.#latest = () => this.read(given);
      } else {
        byId("level-fault").textContent = error.message;
        this.emit("level", null);
      }
      return null;
    }
  }

  #accept(level) {
    byId("level-fault").textContent = "";
    byId("paid").hidden = !level.buttons.some(({ name }) => name === "sto");
    byId("paid-store").checked = level.paid_store;
    this.emit("level", level);
  }

  #add(name) {
    const chip = this.#chip(name, ["1", "2"]);
    byId("chosen").append(chip);
    chip.querySelector("input")?.focus();
    chip.querySelector("input")?.select();
    this.#readForm();
  }

  #chip(name, operands) {
    const { label, meaning } = this.#kinds.get(name);
    const field = (index) => element("input", { value: operands[index], "aria-label": `${meaning}: number ${index + 1}` });
    const parts = label.split("{}").flatMap((text, index) => [index > 0 && field(index - 1), text]);
    const remove = () => {
      (chip.nextSibling ?? chip.previousSibling ?? byId("palette-1")).querySelector("button").focus();
      chip.remove();
      this.#readForm();
    };
    const removal = element("button", { class: "plain", "aria-label": `Remove: ${meaning}`, onclick: remove }, icon("close"));
    const chip = element("li", { "data-name": name }, parts, removal);
    return chip;
  }
}
