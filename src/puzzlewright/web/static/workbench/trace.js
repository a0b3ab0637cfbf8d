// The workbench's account of the last key: the rules that fired, and on request why another did not.
//
// The server plays the position again with a trace. The account stays until the next key, and after a save
// the same key is played on the new version.

import { Offline } from "../common/connection.js";
import { element, fill, plural } from "../common/dom.js";
import { AGAIN, MOVE_NAMES, TICK } from "../game/moves.js";
import { capitalised, coalesced, frame, lineLink, withCode } from "./marks.js";
import { Panel } from "./panels.js";
import { recall, remember } from "./storage.js";

/** Rules that decorate a whole level would hide it under light, so more cells than this are lit faintly. */
const MOST_BRIGHT_CELLS = 12;
const TICK_PAUSE_MS = 250;

const remark = (text) => element("li", { class: "remark" }, text);
const firedIn = (rows) => rows.filter((row) => row.kind === "fired");

export class TracePanel {
  #connection;
  #player;
  #lights;
  #list = element("ol", { id: "trace" });
  #isLit = element("input", { id: "light-cells", type: "checkbox" });
  #filter = element("input", { id: "rule-filter", type: "search", placeholder: "Line or text", "aria-label": "Find a rule", "data-own-keys": true });
  #ruleList = element("ol", { id: "rules" });
  #answer = element("div", { id: "why-not", role: "status" });
  #rules = [];
  #isOpen = false;
  /** The position to trace; the same with only the moves that stand, for use after a save; and whether it won. */
  #subject = null;
  #line = "";
  #report = null;
  #asked = null;
  #refresh = coalesced(() => this.#request());

  constructor(connection, player, view) {
    this.#connection = connection;
    this.#player = player;
    this.#lights = view.overlay("lights");
    const toggle = element("label", { class: "quiet" }, this.#isLit, "Light cells");
    this.panel = new Panel("last-turn", "Last turn", toggle, this.#list);
    this.rulesPanel = new Panel("unfired", "Why did it not fire?", [], [this.#filter, this.#ruleList, this.#answer], { isFolded: true });
    this.#isLit.checked = recall("light cells", true);
    this.#isLit.addEventListener("change", () => {
      remember("light cells", this.#isLit.checked);
      this.#lightDefault();
    });
    this.#filter.addEventListener("input", () => this.#drawRules());
    player.on("turn", (turn) => this.#onTurn(turn));
    player.on("screen", () => this.#lightDefault());
    this.#draw();
  }

  setOpen(isOpen) {
    this.#isOpen = isOpen;
    if (!this.#subject) this.#onTurn({});
    this.#lightDefault();
    this.#refresh();
  }

  setEdition({ rules }) {
    // The rule in question is followed by its text or else its line, as an edit changes one or the other.
    const asked = this.#asked;
    const twins = rules.filter(({ text }) => text === asked?.text);
    twins.sort((a, b) => Math.abs(a.line - asked.line) - Math.abs(b.line - asked.line));
    this.#asked = twins[0] ?? rules.find(({ line }) => line === asked?.line) ?? null;
    this.#rules = rules;
    fill(this.#ruleList, rules.map((rule) => this.#ruleRow(rule)));
    this.#drawRules();
    if (this.#subject) this.#subject.position = this.#subject.standing;
    this.#refresh();
  }

  #onTurn({ step, won }) {
    const [position, before, old] = [this.#player.position, this.#line, this.#subject];
    this.#line = this.#player.line;
    if (!position) return;
    const isSameVisit = old && position.seed === old.position.seed;
    if (step === AGAIN || step === TICK) {
      if (!isSameVisit || position.revision !== old.position.revision) return;
      this.#subject = { ...old, position, won, isTick: step === TICK };
    } else if (step) {
      this.#subject = { position, standing: { ...position, steps: before + step }, won };
    } else if (!isSameVisit && !old?.won) {
      this.#subject = { position, standing: { ...position, steps: this.#line }, won };
    } else return this.#lightDefault();
    this.#refresh();
  }

  async #request() {
    const subject = this.#subject;
    if (!this.#isOpen || !subject) return;
    try {
      const report = await this.#connection.request("trace", { position: subject.position, line: this.#asked?.line });
      const isSame = JSON.stringify({ ...report, id: 0 }) === JSON.stringify({ ...this.#report, id: 0, seed: undefined });
      this.#report = { ...report, seed: subject.position.seed };
      if (!isSame) this.#draw();
      this.#lightDefault();
    } catch (error) {
      if (error instanceof Offline) return;
      this.#report = null;
      fill(this.#list, remark(error.message));
    }
    if (subject.isTick) await new Promise((resolve) => setTimeout(resolve, TICK_PAUSE_MS));
  }

  #draw() {
    const { key, tick, why_not: answer } = this.#report ?? {};
    const isNewQuestion = this.#answer.children.length === 0;
    const rows = [key, tick].flatMap((move) => (move ? this.#moveRows(move) : []));
    fill(this.#list, rows.length > 0 ? rows : remark("Make a move to see the rules that fire."));
    const failures = answer?.failures.map(({ text }) => element("p", {}, withCode(text))) ?? [];
    fill(this.#answer, answer && element("p", {}, element("span", { class: "line" }, lineLink(answer.line, `Line ${answer.line}`)), " ", withCode(answer.text)), failures);
    this.#drawRules();
    if (answer && isNewQuestion) this.#ruleList.querySelector("[aria-pressed=true]")?.scrollIntoView({ block: "nearest" });
  }

  #moveRows({ step, turns, turns_left_out: leftOut }) {
    const name = step === "start" ? "the level's start" : step === TICK ? "latest tick" : (MOVE_NAMES[step] ?? `click ${step}`);
    const rows = turns.flatMap((events, index) => [
      remark(capitalised(index > 0 ? `again ${index}` : name) + (firedIn(events).length > 0 ? "" : ": no rule fired")),
      ...events.map((event) => this.#eventRow(event)),
    ]);
    return leftOut > 0 ? [...rows, remark(`And ${plural(leftOut, "more turn")}`)] : rows;
  }

  #eventRow({ kind, line, text, times, cells }) {
    const [light, unlight] = [() => this.#light(cells), () => this.#lightDefault()];
    return element(
      "li",
      { class: kind, tabindex: 0, onpointerenter: light, onfocus: light, onpointerleave: unlight, onblur: unlight },
      element("span", { class: "line" }, line && lineLink(line)),
      kind === "fired" ? element("code", {}, text) : element("span", { class: "quiet" }, withCode(text)),
      times > 1 && element("span", { class: "detail" }, `×${times}`),
    );
  }

  #ruleRow(rule) {
    const ask = () => {
      this.#asked = this.#asked === rule ? null : rule;
      this.#drawRules();
      this.#refresh();
    };
    const parts = [element("span", { class: "line" }, rule.line), element("code", {}, rule.text)];
    return element("li", {}, element("button", { onclick: ask }, parts));
  }

  #drawRules() {
    const wanted = this.#filter.value.trim().toLowerCase();
    const fired = new Set(this.#report?.key.fired);
    this.#rules.forEach((rule, index) => {
      const row = this.#ruleList.children[index];
      row.hidden = !`${rule.line} ${rule.text}`.toLowerCase().includes(wanted);
      row.classList.toggle("has-fired", fired.has(rule.line));
      row.firstChild.setAttribute("aria-pressed", rule === this.#asked);
    });
  }

  /** The cells of the answer to "why not", or else of the rules that fired. */
  #lightDefault() {
    const report = this.#report;
    if (!this.#isOpen || !report) return this.#light([]);
    if (report.why_not) return this.#light(report.why_not.cells, report.why_not.failures);
    const cells = firedIn(report.key.turns.flat()).flatMap((row) => row.cells);
    this.#light(this.#isLit.checked ? cells : []);
    this.#lights.classList.toggle("faint", this.#lights.children.length > MOST_BRIGHT_CELLS);
  }

  #light(cells, failures = []) {
    // After a win, the account is of a board that is no longer there.
    const isShowing = this.#report?.seed === this.#player.position?.seed;
    const failed = new Set(failures.map(({ x, y }) => `${x},${y}`));
    const distinct = [...new Map(cells.map((cell) => [cell.join(), cell]))];
    const frames = distinct.map(([key, cell]) => frame(cell, failed.has(key) ? "failed" : ""));
    this.#lights.classList.remove("faint");
    fill(this.#lights, isShowing ? frames : []);
  }
}
