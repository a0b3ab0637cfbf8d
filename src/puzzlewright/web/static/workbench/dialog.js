// A window over the page, for the tools that need more room than a panel has.

import { element, icon } from "../common/dom.js";

export class Dialog {
  /**
   * `refresh` is called when it opens.
   * @param {{ id: string, title: string, hint: string }} names
   * @param {() => void} refresh
   * @param {Node[]} content
   */
  constructor({ id, title, hint }, refresh, content) {
    const close = element(
      "button",
      { class: "plain", "aria-label": "Close", onclick: () => this.close() },
      icon("close"),
    );
    const header = element(
      "header",
      {},
      element("h3", {}, title),
      element("span", { class: "spacer" }),
      close,
    );
    /** @type {HTMLDialogElement} */
    this.node = element("dialog", { id, class: "panel tool", "aria-label": title }, header, content);
    const open = () => {
      this.node.showModal();
      refresh();
    };
    /** @type {HTMLButtonElement} */
    this.button = element("button", { id: `open-${id}`, title: hint, onclick: open }, title);
    document.body.append(this.node);
  }

  get isOpen() {
    return this.node.open;
  }

  close() {
    this.node.close();
    document.getElementById("stage")?.focus({ preventScroll: true });
  }
}
