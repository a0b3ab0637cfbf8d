// The requests that write the author's files, and the line that tells how the last one went.

import { element, fill } from "../common/dom.js";
import { showError, withCode } from "./marks.js";

export class Saving {
  node = element("p", { id: "saving", role: "status" });
  #connection;
  #edition = null;
  #isBusy = false;

  constructor(connection) {
    this.#connection = connection;
  }

  /** Why the game's file cannot be written, or null. */
  get obstacle() {
    return this.#edition?.cannot_save ?? null;
  }

  setEdition(edition) {
    this.#edition = edition;
  }

  say(...parts) {
    fill(this.node, parts);
  }

  /** Resolves to the reply, or to null if nothing was written. */
  async write(type, fields) {
    // A second click would name a level by a number that the first has just changed.
    if (this.#isBusy) return null;
    this.#isBusy = true;
    try {
      const reply = await this.#connection.request(type, { revision: this.#edition.revision, ...fields });
      const undo = element("button", { id: "undo-edit", onclick: () => this.write("undo_edit", {}) }, "Undo");
      this.say(element("span", {}, withCode(reply.text)), reply.can_undo && undo);
      return reply;
    } catch (error) {
      showError(this.node, error);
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
