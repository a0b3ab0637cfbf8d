// The workbench's list of levels, each with what the search in the background has found.

import { element, fill, icon, plural } from "../common/dom.js";
import { reveal } from "./marks.js";
import { Panel } from "./panels.js";

export const DIFFICULTY = "As puzzlewright rate gives it: 0 is forced, 10 is easy, and 60 is hard";

export function headline({ verdict, length, shortest }) {
  if (verdict === "solved") return `${shortest ? "" : "≤ "}${plural(length, "move")}`;
  return verdict;
}

export function explanation({ verdict, shortest, reason, objection }) {
  if (objection) return objection;
  if (verdict === "solved") return shortest ? "Proved shortest" : "Solved, but a shorter solution may exist";
  return verdict === "unsolvable" ? "Proved unsolvable" : reason;
}

const isProved = (finding) => finding.verdict === "unsolvable" || finding.shortest;

/** How a level differs from the solutions file or, failing that, from the save before. */
function mark(finding, earlier) {
  const { status, recorded, objection } = finding;
  if (status === "bypassed") return element("span", { class: "mark bypassed" }, status);
  if (["broken", "shortcut", "longer"].includes(status)) {
    const text = recorded === null ? status : `${status}, was ${recorded}`;
    return element("span", { class: `mark ${status}` }, text);
  }
  if (objection) return element("span", { class: "mark broken" }, "differs officially");
  if (!finding.record_wins) return element("span", { class: "mark broken" }, "record fails");
  if (finding.stale.length > 0) return element("span", { class: "mark broken" }, `${finding.stale[0]} is gone`);
  if (status === "new") return element("span", { class: "mark new" }, status);
  if (status || !earlier || !isProved(earlier) || !isProved(finding)) return null;
  if (headline(earlier) === headline(finding)) return null;
  const was = `was ${earlier.length ?? earlier.verdict}`;
  return element("span", { class: "mark was" }, was);
}

export class Verdicts {
  #list = element("ol", { id: "verdicts" });
  #apart = element("div", { id: "apart" });
  #summary = element("span", { id: "survey-summary", class: "quiet" });
  #fault = element("p", { id: "solutions-fault", class: "bad", role: "status" });
  #choose;
  #watch;
  #openApart;
  #unsaved = [];
  #edition = { revision: null, levels: [] };
  /** For each level, its finding in this version and the one from before. */
  #rows = [];
  #current = null;

  /** `footer` stands under the list. */
  constructor({ choose, watch, openApart }, footer) {
    this.#openApart = openApart;
    this.#choose = choose;
    this.#watch = watch;
    this.panel = new Panel("survey", "Levels", this.#summary, [this.#fault, this.#list, this.#apart, ...footer]);
  }

  setEdition(edition) {
    const identity = ({ revision, levels }) => [revision, ...levels.map(({ id }) => id)].join();
    if (identity(edition) === identity(this.#edition)) return;
    const earlier = new Map(this.#rows.map((row) => [row.id, row.finding ?? row.earlier]));
    const ratings = new Map(this.#rows.map((row) => [row.id, row.rating]));
    this.#edition = edition;
    this.#rows = edition.levels.map(({ id }) => ({ id, finding: null, earlier: earlier.get(id), rating: ratings.get(id) }));
    if (this.#list.children.length !== this.#rows.length) {
      const row = (index) => element("li", {}, element("button", { onclick: () => this.#choose(index + 1) }), element("div", { class: "bypasses" }));
      fill(this.#list, this.#rows.map((_, index) => row(index)));
    }
    this.#draw();
  }

  setFinding(finding) {
    if (finding.revision !== this.#edition.revision) return;
    this.#rows[finding.level - 1].finding = finding;
    this.#draw();
  }

  setRating(rating) {
    if (rating.revision !== this.#edition.revision) return;
    this.#rows[rating.level - 1].rating = rating;
    this.#draw();
  }

  setFault(text) {
    this.#fault.textContent = text;
  }

  setUnsaved(sheets, showing) {
    this.#unsaved = sheets.filter(({ isApart }) => !isApart).map(({ level }) => level);
    const row = (sheet) =>
      element("button", { "aria-current": String(sheet === showing), onclick: () => this.#openApart(sheet) }, `Draft of what was level ${sheet.level}`, element("span", { class: "unsaved" }, "unsaved"));
    fill(this.#apart, sheets.filter(({ isApart }) => isApart).map(row));
    this.#draw();
  }

  setCurrent(level) {
    this.#current = level;
    this.#draw();
    const row = this.#list.children[level - 1];
    if (row) reveal(row);
  }

  #draw() {
    const hardest = Math.max(10, ...this.#rows.map(({ rating }) => rating?.difficulty ?? 0));
    this.#rows.forEach((row, index) => this.#drawRow(index, row, hardest));
    const solved = this.#rows.filter(({ finding }) => finding?.verdict === "solved").length;
    const isSearching = this.#rows.some(({ finding }) => !finding?.is_final);
    const isRated = ({ finding, rating }) => finding?.verdict !== "solved" || (rating?.revision === this.#edition.revision && rating.is_final);
    const activity = isSearching ? ", searching…" : this.#rows.every(isRated) ? "" : ", rating…";
    const proviso = this.#edition.uses_chance ? " on seed 1" : "";
    this.#summary.textContent = `${solved} of ${this.#rows.length} solved${proviso}${activity}`;
  }

  #drawRow(index, { finding: fresh, earlier, rating: latest }, hardest) {
    const button = this.#list.children[index].firstChild;
    const finding = fresh ?? earlier;
    const isOpen = !finding || (finding.verdict === "unknown" && !finding.is_final);
    const tone = finding?.verdict === "solved" ? "" : finding?.verdict === "unsolvable" ? "bad" : "quiet";
    // A rating of the version before stays, dimmed, so that the list does not flicker with each save.
    const rating = finding?.verdict === "solved" && latest?.difficulty !== null ? latest : null;
    const isRated = rating?.revision === this.#edition.revision;
    const bar = element("span", { class: "length-bar" });
    bar.style.width = `${(100 * (rating?.difficulty ?? 0)) / hardest}%`;
    const rated = element("span", { class: isRated ? "rating" : "rating earlier" }, bar, rating && Math.round(rating.difficulty));
    const remark = isRated ? `. Difficulty ${rating.difficulty}. Essential: ${rating.essential.join(", ") || "nothing proved"}` : "";
    button.classList.toggle("stale", !fresh);
    button.setAttribute("aria-current", index + 1 === this.#current);
    button.title = fresh ? explanation(fresh) + remark : "Not yet searched in this version";
    fill(
      button,
      element("span", { class: "number" }, index + 1),
      element("span", { class: `verdict ${tone}` }, isOpen ? "searching…" : headline(finding)),
      (fresh && mark(fresh, earlier)) || rated,
      this.#unsaved.includes(index + 1) && element("span", { class: "unsaved" }, "unsaved"),
    );
    this.#drawBypasses(button.nextSibling, index + 1, fresh?.bypasses ?? []);
  }

  #drawBypasses(node, level, bypasses) {
    const key = JSON.stringify(bypasses);
    if (node.dataset.key === key) return;
    node.dataset.key = key;
    const row = ({ need, moves }) =>
      element(
        "button",
        { class: "plain", title: "Watch these moves", onclick: () => this.#watch(level, moves) },
        icon("play"),
        element("span", {}, `without ${/^[0-9]+$/.test(need) ? "line " : ""}${need}: `, element("code", {}, moves)),
      );
    fill(node, bypasses.map(row));
  }
}
