// The requests that write the author's files, and the line that tells how the last one went.

import { element, fill } from "../common/dom.js";
import { Emitter } from "../common/emitter.js";
import { showError, withCode } from "./marks.js";

/** Emits `returned` with the number of a level that an undo has brought back. */
export class Saving extends Emitter {
  #connection;
  #edition = null;
  #isBusy = false;
  /** A message and an Undo button, for each place where the author can save. */
  #lines = [];

  constructor(connection) {
    super();
    this.#connection = connection;
    this.node = this.newLine();
    [this.node.id, this.node.lastChild.id] = ["saving", "undo-edit"];
    connection.on("file", ({ undo }) => {
      for (const { lastChild: button } of this.#lines) Object.assign(button, { hidden: !undo, title: `Take back: ${undo}` });
    });
  }

  newLine() {
    const undo = async () => {
      const reply = await this.write("undo_edit", {});
      if (reply?.level) this.emit("returned", reply.level);
    };
    this.#lines.push(element("p", { class: "saving" }, element("span", { role: "status" }), element("button", { hidden: true, onclick: undo }, "Undo")));
    return this.#lines.at(-1);
  }

  /** Why the game's file cannot be written, or null. */
  get obstacle() {
    return this.#edition?.cannot_save ?? null;
  }

  setEdition(edition) {
    this.#edition = edition;
  }

  say(message = "") {
    for (const line of this.#lines) fill(line.firstChild, message.cloneNode?.(true) ?? message);
  }

  fail(error) {
    for (const line of this.#lines) showError(line.firstChild, error);
  }

  /** Resolves to the reply, or to null if nothing was written. */
  async write(type, fields) {
    // A second click would name a level by a number that the first has just changed.
    if (this.#isBusy) return null;
    this.#isBusy = true;
    if (type === "record") this.say("Finding what is essential…");
    try {
      const reply = await this.#connection.request(type, { revision: this.#edition.revision, ...fields });
      this.say(element("span", {}, withCode(reply.text)));
      return reply;
    } catch (error) {
      this.fail(error);
      return null;
    } finally {
      this.#isBusy = false;
    }
  }

  async copy(text, confirmation) {
    try {
      await navigator.clipboard.writeText(text);
      this.say(element("span", {}, confirmation));
    } catch {
      this.say(element("span", {}, "The browser would not copy it: ", element("code", {}, text)));
    }
  }
}
