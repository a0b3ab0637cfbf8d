// What the solver says of the board in the painter: its verdict, its difficulty, what is essential, and its dead and spare cells.

import { element, fill, plural, svgElement } from "../common/dom.js";
import { Emitter } from "../common/emitter.js";
import { isSameBoard, packed } from "./draft.js";
import { frame, showError } from "./marks.js";
import { DIFFICULTY, explanation, headline } from "./verdicts.js";

const DEAD = "Proved on every position: a piece of the win condition can be brought here, and then the level is lost";
const SPARE = "Tighten would fill or clear these, and the level would keep its length and its needs";

const cross = ([x, y]) => svgElement("path", { class: "dead", d: `M${x + 0.3} ${y + 0.3}l.4 .4m0 -.4l-.4 .4` });

/** Emits `watch` with moves to show, and `needs` when those of the board are known. */
export class Judgement extends Emitter {
  node = element("div", { id: "judgement", role: "status" });
  key = element("span", { id: "overlay-key", class: "quiet" });
  #connection;
  #overlay;
  #subject = null;
  #serial = 0;
  #known = {};

  constructor(connection, view) {
    super();
    this.#connection = connection;
    this.#overlay = view.overlay("weak-cells");
    connection.on("judgement", ({ serial, ...found }) => {
      if (serial !== this.#serial) return;
      Object.assign(this.#known, found);
      if (found.needs) this.emit("needs", found.needs);
      this.#draw();
    });
    connection.on("close", () => (this.#subject = null));
  }

  /** Asks about a board, unless that is the one already asked about. */
  judge(subject) {
    const { draft, level, revision, overlay } = subject;
    const old = this.#subject;
    if (old && isSameBoard(old.draft, draft) && ["level", "revision", "overlay"].every((name) => old[name] === subject[name])) return;
    this.#forget(subject);
    const request = { serial: this.#serial, level, overlay, draft: packed(draft) };
    this.#connection.request("judge", request).catch((error) => showError(this.node, error));
  }

  stop() {
    this.#forget(null);
    this.#connection.tell("stop", { work: "judgement" });
  }

  #forget(subject) {
    [this.#subject, this.#known] = [subject, {}];
    this.#serial++;
    this.node.classList.add("stale");
    this.#drawOverlay();
  }

  #draw() {
    const { result, difficulty, needs = [], objection, fault } = this.#known;
    this.node.classList.remove("stale");
    this.#drawOverlay();
    if (!result) return showError(this.node, new Error(fault));
    const isOpen = result.verdict === "unknown" && !result.is_final;
    const tone = { solved: "good", unsolvable: "bad" }[result.verdict] ?? "quiet";
    const text = isOpen ? "searching…" : headline(result);
    const shown = needs.filter(({ needed, is_recorded: isRecorded }) => needed !== false || isRecorded);
    const others = needs.filter((need) => !shown.includes(need));
    const names = (test) => [...new Set(shown.filter(test).map(({ need }) => need))];
    const essential = names((own) => own.needed && own.is_mechanic);
    const needed = names((own) => own.needed && !essential.includes(own.need));
    const unproved = names((own) => own.needed === null);
    // Moves that win once a mechanic is deleted may do something else while it is there.
    const bypass = (kind, text, own, title) => this.#watchable(kind, text, own.is_mechanic ? `${title} these rules deleted` : `${title}out it`, own.moves);
    const lead = [
      this.#watchable(`verdict ${tone}`, text, explanation(result), result.moves),
      !result.is_final && element("span", { class: "spinner" }),
      difficulty !== undefined && element("span", { class: "difficulty quiet", title: DIFFICULTY }, `difficulty ${Math.round(difficulty)}`),
    ];
    const marks = [
      objection && element("span", { class: "mark broken", title: objection }, "not on the official engine"),
      shown.filter((own) => own.needed === false).map((own) => bypass("mark bypassed", `${own.need} bypassed`, own, "The solutions file asks for it, but the level can be won with")),
      essential.length > 0 && element("span", { class: "mark needed", title: "Proved: with these rules deleted, the level cannot be won" }, `essential: ${essential.join(", ")}`),
      needed.length > 0 && element("span", { class: "mark needed", title: "Proved: no solution does without" }, `needs ${needed.join(", ")}`),
      unproved.length > 0 && element("span", { class: "mark was", title: "A limit stopped the search" }, `may need ${unproved.join(", ")}`),
      others.length <= 3
        ? others.map((own) => bypass("mark was", `without ${own.need}`, own, "It can be won with"))
        : element("span", { class: "mark was", title: others.map(({ need }) => need).join(", ") }, `${others.length} not essential`),
      fault && element("span", { class: "bad" }, fault),
    ];
    fill(this.node, element("span", { class: "lead" }, lead), element("span", { class: "marks" }, ...marks));
  }

  #watchable(kind, text, title, moves) {
    if (!moves) return element("span", { class: kind, title }, text);
    return element("button", { class: kind, title: `${title}. Click to watch ${moves}`, onclick: () => this.emit("watch", moves) }, text);
  }

  #drawOverlay() {
    const { dead, spare, remark, fault } = this.#known;
    fill(this.#overlay, spare?.map((place) => frame(place, "spare")), dead?.map(cross));
    if (!this.#subject?.overlay) return fill(this.key);
    fill(
      this.key,
      dead && element("span", { class: "dead", title: DEAD }, dead.length > 0 ? `× ${plural(dead.length, "dead cell")}` : "No cell proved dead"),
      spare && element("span", { class: "spare", title: SPARE }, `▢ ${spare.length} spare`),
      remark ?? (!spare && !fault && element("span", { class: "spinner" })),
    );
  }
}
