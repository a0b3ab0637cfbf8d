// A level's solutions: asking for them, listing them, and stepping the calculator through one.

import { Offline } from "../common/connection.js";
import { byId, element, fill, plural } from "../common/dom.js";

function summary({ count, shortest, searched_moves: searched, moves_needed: needed, solutions }, portal) {
  const limit = `The search reached its limit after ${plural(searched, "move")}.`;
  if (shortest === null && count === null) return ["No answer", `${limit} No solution is that short.`];
  const remarks = [needed && `It would take ${plural(needed, "move")}.`, portal && "This level has a portal."];
  if (shortest === null) return ["No solution", remarks.filter(Boolean).join(" ")];
  const length = `The shortest takes ${plural(shortest, "move")}.`;
  if (count === null) return [`At least ${plural(solutions.length, "solution")}`, `${length} ${limit}`];
  const isCut = count !== String(solutions.length);
  return [count === "1" ? "1 solution" : `${count} solutions`, isCut ? `${length} Here are the first ${solutions.length}.` : length];
}

export class Solutions {
  #connection;
  #device;
  #puzzle = null;
  #search = null;
  /** The tokens of the solution being followed, and its button in the list. */
  #chosen = null;

  constructor(connection, device) {
    this.#connection = connection;
    this.#device = device;
    device.on("change", () => this.#showPlace());
    byId("solve").addEventListener("click", () => this.#solve());
    byId("cancel").addEventListener("click", () => this.setPuzzle(this.#puzzle));
    byId("step-back").addEventListener("click", () => this.step(-1));
    byId("step-forward").addEventListener("click", () => this.step(1));
    byId("scrub").addEventListener("input", ({ target: { valueAsNumber: steps } }) => this.#goTo(() => steps));
  }

  setPuzzle(puzzle) {
    if (this.#search) this.#connection.tell("cancel");
    this.#puzzle = puzzle;
    this.#search = this.#chosen = null;
    this.#device.suggest(null);
    byId("solve").disabled = !puzzle;
    fill(byId("summary"));
    fill(byId("solutions"));
    this.#offer("solve");
  }

  step(steps) {
    this.#goTo((taken) => taken + steps);
  }

  /** Shows one of the three controls, and hands it the focus if the one before had it. */
  #offer(wanted) {
    const hadFocus = byId("solver").contains(document.activeElement);
    for (const id of ["solve", "cancel", "stepper"]) byId(id).hidden = id !== wanted;
    if (hadFocus) byId(wanted === "stepper" ? "step-forward" : wanted)?.focus({ preventScroll: true });
  }

  async #solve() {
    const { level, paid_store } = this.#puzzle;
    const search = (this.#search = this.#connection.request("solve", { level, paid_store }));
    this.#offer("cancel");
    const answer = await search.catch((error) => error);
    if (this.#search !== search) return;
    this.#search = null;
    if (answer instanceof Error) {
      this.#offer("solve");
      if (!(answer instanceof Offline)) fill(byId("summary"), answer.message);
      return;
    }
    const [headline, detail] = summary(answer, this.#puzzle.portal);
    fill(byId("summary"), element("strong", {}, headline), element("span", { class: "quiet" }, detail));
    fill(byId("solutions"), answer.solutions.map((solution) => this.#row(solution)));
    this.#offer(answer.solutions.length > 0 ? "stepper" : null);
    byId("solutions").querySelector("button")?.click();
  }

  #row({ steps, fits_paid_store: fits }) {
    const choose = () => {
      this.#mark(-1);
      this.#chosen = { tokens: steps.map(({ token }) => token), button };
      this.#device.clear();
    };
    const button = element(
      "button",
      { onclick: choose },
      steps.map(({ label, display }) => element("span", { class: "step" }, label, element("small", {}, display))),
      steps.length === 0 && "The goal already shows.",
      !fits && element("span", { class: "footnote" }, "Only if holding Store is free."),
    );
    return element("li", {}, button);
  }

  /** How many of the calculator's presses agree with the solution. */
  #taken(pressed) {
    const parting = pressed.findIndex((token, index) => token !== this.#chosen.tokens[index]);
    return parting < 0 ? pressed.length : parting;
  }

  #goTo(target) {
    this.#device.update((pressed) =>
      this.#chosen ? this.#chosen.tokens.slice(0, Math.max(0, target(this.#taken(pressed)))) : pressed,
    );
  }

  #showPlace() {
    if (!this.#chosen) return;
    const { tokens } = this.#chosen;
    const taken = this.#taken(this.#device.tokens);
    Object.assign(byId("scrub"), { max: tokens.length, value: taken });
    this.#mark(taken);
    this.#device.suggest(taken === this.#device.tokens.length ? tokens[taken] : null);
  }

  #mark(taken) {
    this.#chosen?.button.setAttribute("aria-current", taken >= 0);
    this.#chosen?.button.querySelectorAll(".step").forEach((step, index) => step.classList.toggle("latest", index + 1 === taken));
  }
}
