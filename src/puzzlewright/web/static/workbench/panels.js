// The workbench's column of panels. Each folds, and the lines between them can be dragged.

import { element, icon } from "../common/dom.js";
import { recall, remember } from "./storage.js";

const KEY_PIXELS = 24;
const LEAST_HEIGHT = 80;
const LEAST_WIDTH = 280;

/** A line that sets one length of `node`, by pointer or by arrow keys. A double click or Home resets it. */
function divider(node, label, dimension) {
  const isWidth = dimension === "width";
  const name = `${node.id} ${dimension}`;
  const measure = () => node.getBoundingClientRect()[dimension];
  const resize = (length) => {
    const most = isWidth ? innerWidth * 0.7 : innerHeight;
    const pixels = length === null ? null : Math.round(Math.min(most, Math.max(isWidth ? LEAST_WIDTH : LEAST_HEIGHT, length)));
    node.toggleAttribute("data-sized", pixels !== null);
    node.style.setProperty(`--${dimension}`, pixels === null ? "" : `${pixels}px`);
    if (pixels !== null) line.setAttribute("aria-valuenow", pixels);
    remember(name, pixels);
  };
  // The workbench grows to the left, and a panel downwards.
  const along = (event) => (isWidth ? -event.clientX : event.clientY);
  const signs = isWidth ? { ArrowLeft: 1, ArrowRight: -1 } : { ArrowDown: 1, ArrowUp: -1 };
  let offset = 0;
  const line = element("div", {
    class: `divider ${dimension}`,
    role: "separator",
    tabindex: 0,
    "aria-label": label,
    "aria-orientation": isWidth ? "vertical" : "horizontal",
    onpointerdown: (event) => {
      event.preventDefault();
      offset = measure() - along(event);
      line.setPointerCapture(event.pointerId);
    },
    onpointermove: (event) => line.hasPointerCapture(event.pointerId) && resize(offset + along(event)),
    ondblclick: () => resize(null),
    onkeydown: (event) => {
      if (event.key in signs) resize(measure() + signs[event.key] * KEY_PIXELS);
      else if (event.key === "Home") resize(null);
      else return;
      event.preventDefault();
    },
  });
  resize(recall(name));
  return line;
}

export const widthDivider = (node) => divider(node, "Width of the workbench", "width");

export class Panel {
  #fold;

  /** `extras` stand in the header, beside the title. */
  constructor(id, title, extras, content, { isFolded = false } = {}) {
    this.#fold = element(
      "button",
      { class: "fold plain", onclick: () => this.setFolded(!this.isFolded) },
      icon("forward"),
      typeof title === "string" ? element("h2", {}, title) : title,
    );
    const header = element("header", {}, this.#fold, extras);
    this.node = element("section", { id }, header, element("div", { class: "content" }, content));
    this.node.append(divider(this.node, "Height of the panel", "height"));
    this.setFolded(recall(`${id} folded`, isFolded));
  }

  get isFolded() {
    return this.node.hasAttribute("data-folded");
  }

  setFolded(isFolded) {
    this.node.toggleAttribute("data-folded", isFolded);
    this.#fold.setAttribute("aria-expanded", !isFolded);
    remember(`${this.node.id} folded`, isFolded);
  }
}
