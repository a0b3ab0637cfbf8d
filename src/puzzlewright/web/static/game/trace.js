// The workbench's account of the last turn: the rules that fired, with their cells lit on the board.

import { byId, element, fill, svgElement } from "../common/dom.js";
import { AGAIN, MOVE_NAMES, TICK } from "./moves.js";

const MOST_ROWS = 150;
/** Rules that decorate a whole level would hide it under light, so more cells than this are lit faintly. */
const MOST_BRIGHT_CELLS = 12;

const remark = (text) => element("li", { class: "remark" }, text);

export class TracePanel {
  #list = byId("trace");
  #isOn = byId("light-cells");
  #firedCells = [];

  constructor() {
    this.#isOn.checked = localStorage.getItem("light cells") !== "false";
    this.#isOn.addEventListener("change", () => {
      localStorage.setItem("light cells", this.#isOn.checked);
      this.#lightFired();
    });
    this.clear();
  }

  clear() {
    fill(this.#list, remark("Make a move to see the rules that fire."));
    this.#firedCells = [];
    this.#lightFired();
  }

  /** A move starts the list afresh, and the turns of its `again` chain are added to it. */
  show({ step, trace }) {
    if (!step && trace.length === 0) return this.clear();
    const fired = trace.filter((event) => event.kind === "fired");
    if (step === TICK && fired.length === 0) return;
    if (step !== AGAIN) fill(this.#list);
    const name = step === AGAIN ? "again" : (MOVE_NAMES[step] ?? "the latest turn");
    const heading = name[0].toUpperCase() + name.slice(1) + (fired.length > 0 ? "" : ": no rule fired");
    this.#list.append(remark(heading), ...trace.map((event) => this.#row(event)));
    while (this.#list.children.length > MOST_ROWS) this.#list.firstChild.remove();
    this.#firedCells = fired.flatMap((event) => event.cells);
    this.#lightFired();
  }

  #row({ kind, line, text, times, cells }) {
    const [light, unlight] = [() => this.#light(cells), () => this.#lightFired()];
    return element(
      "li",
      { class: kind, tabindex: 0, onpointerenter: light, onfocus: light, onpointerleave: unlight, onblur: unlight },
      element("span", { class: "line" }, line),
      kind === "fired" ? element("code", {}, text) : element("span", { class: "quiet" }, text),
      times > 1 && element("span", { class: "detail" }, `×${times}`),
    );
  }

  #lightFired() {
    this.#light(this.#isOn.checked ? this.#firedCells : []);
    byId("lights").classList.toggle("faint", byId("lights").children.length > MOST_BRIGHT_CELLS);
  }

  #light(cells) {
    byId("lights").classList.remove("faint");
    const distinct = new Map(cells.map((cell) => [cell.join(), cell])).values();
    const frame = ([x, y]) => svgElement("rect", { x: x + 0.03, y: y + 0.03, width: 0.94, height: 0.94, rx: 0.08 });
    fill(byId("lights"), [...distinct].map(frame));
  }
}
