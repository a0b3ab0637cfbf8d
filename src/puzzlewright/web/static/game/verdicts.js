// The workbench's list of levels, each with what the search in the background has found.

import { byId, element, fill, plural } from "../common/dom.js";

function headline({ verdict, length, shortest }) {
  if (verdict === "solved") return `${shortest ? "" : "≤ "}${plural(length, "move")}`;
  return verdict;
}

function explanation({ verdict, shortest, reason }) {
  if (verdict === "solved") return shortest ? "Proved shortest" : "Solved, but a shorter solution may exist";
  return verdict === "unsolvable" ? "Proved unsolvable" : reason;
}

const isProved = (finding) => finding.verdict === "unsolvable" || finding.shortest;

/** How a level differs from the solutions file or, failing that, from the save before. */
function mark(finding, earlier) {
  const { status, recorded } = finding;
  if (["new", "broken", "shortcut", "longer"].includes(status)) {
    const text = recorded === null ? status : `${status}, was ${recorded}`;
    return element("span", { class: `mark ${status}` }, text);
  }
  if (status || !earlier || !isProved(earlier) || !isProved(finding)) return null;
  if (headline(earlier) === headline(finding)) return null;
  const was = `was ${earlier.length ?? earlier.verdict}`;
  return element("span", { class: "mark was" }, was);
}

export class Verdicts {
  #list = byId("verdicts");
  #choose;
  #revision = null;
  #findings = [];
  #earlier = [];
  #current = null;
  #proviso = "";

  constructor(choose) {
    this.#choose = choose;
  }

  setGame(game) {
    if (game.revision === this.#revision) return;
    const levels = game.screens.filter((screen) => screen.level).length;
    // Once levels come or go, a number no longer names the same level.
    const isComparable = levels === this.#findings.length;
    this.#earlier = isComparable ? this.#findings.map((finding, index) => finding ?? this.#earlier[index]) : [];
    this.#findings = new Array(levels).fill(null);
    this.#revision = game.revision;
    this.#proviso = game.uses_chance ? " on seed 1" : "";
    if (!isComparable) {
      const row = (index) => element("li", {}, element("button", { onclick: () => this.#choose(index + 1) }));
      fill(this.#list, this.#findings.map((_, index) => row(index)));
    }
    this.#draw();
  }

  setFinding(finding) {
    if (finding.revision !== this.#revision) return;
    this.#findings[finding.level - 1] = finding;
    this.#draw();
  }

  setCurrent(level) {
    this.#current = level;
    this.#draw();
    const row = this.#list.children[level - 1];
    if (row && this.#list.scrollHeight > this.#list.clientHeight) row.scrollIntoView({ block: "nearest" });
  }

  #draw() {
    const shown = this.#findings.map((finding, index) => finding ?? this.#earlier[index]);
    const longest = Math.max(1, ...shown.map((finding) => finding?.length ?? 0));
    shown.forEach((finding, index) => this.#drawRow(index, finding, longest));
    const solved = this.#findings.filter((finding) => finding?.verdict === "solved").length;
    const isSearching = this.#findings.some((finding) => !finding?.is_final);
    byId("survey-summary").textContent = `${solved} of ${shown.length} solved${this.#proviso}${isSearching ? ", searching…" : ""}`;
  }

  #drawRow(index, finding, longest) {
    const button = this.#list.children[index].firstChild;
    const isFresh = finding && finding === this.#findings[index];
    const isOpen = !finding || (finding.verdict === "unknown" && !finding.is_final);
    const tone = finding?.verdict === "solved" ? "" : finding?.verdict === "unsolvable" ? "bad" : "quiet";
    const bar = element("span", { class: "length-bar" });
    bar.style.width = `${(100 * (finding?.length ?? 0)) / longest}%`;
    button.classList.toggle("stale", !isFresh);
    button.setAttribute("aria-current", index + 1 === this.#current);
    button.title = isFresh ? explanation(finding) : "Not yet searched in this version";
    fill(
      button,
      element("span", { class: "number" }, index + 1),
      element("span", { class: `verdict ${tone}` }, isOpen ? "searching…" : headline(finding)),
      (isFresh && mark(finding, this.#earlier[index])) || bar,
    );
  }
}
