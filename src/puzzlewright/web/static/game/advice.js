// Hint, "Am I stuck?" and Show solution: asking the search, and wording its answer beneath the stage.

import { byId, element, fill, icon, plural } from "../common/dom.js";
import { Emitter } from "../common/emitter.js";
import { MOVE_NAMES, TICK, UNDO, clickOf } from "./moves.js";
import { Pointing } from "./pointing.js";

const INSTRUCTIONS = { X: "Press the action key.", T: "Wait for one tick.", Z: "Undo.", S: "Restart." };

const say = (tone, headline, rest = "") => element("p", {}, element("strong", { class: tone }, headline), " ", rest);

function wayBack({ kind, undos, is_nearest: isNearest }) {
  if (kind === "undo") {
    const times = undos === 1 ? "once" : `${undos} times`;
    return `Undo ${times} to reach a position that can be won.${isNearest ? "" : " Fewer may do."}`;
  }
  if (kind === "restart") return "Restart to reach a position that can be won.";
  if (kind === "reopen") return "The level can be won from its start.";
  if (kind === "painted") return "No moves win from here. Undo or restart in your own game, and paint that.";
  if (kind === "none") return "No moves win this level from its start either.";
  return "The search could not tell how far to go back.";
}

function wording(question, answer) {
  if (answer.verdict === "unknown") return say("", "No answer.", `The search stopped without one: ${answer.reason}.`);
  if (answer.verdict === "unsolvable") {
    const luck = answer.seed === null ? "" : " with this run of luck";
    return say("bad", "No solution.", `No moves win this level from its start${luck}.`);
  }
  if (question === "stuck") return say("good", "Not stuck.", "The level can still be won from here.");
  if (!answer.move) return say("good", "Just wait.", "The level is about to be won.");
  const [name, click] = [MOVE_NAMES[answer.move] ?? "click", clickOf(answer.move)];
  const text = click ? `${["Click", "Right-click"][click.button]} the marked cell.` : (INSTRUCTIONS[answer.move] ?? `Go ${name}.`);
  return [element("span", { class: "keycap" }, icon(name)), say("", text)];
}

/**
 * Emits `change` when it starts or stops being active and `solution` with one to show. Its buttons emit
 * `undo` with a count, `reopen`, `tick` and `again`.
 */
export class Advice extends Emitter {
  /** Whether a search or its answer is showing. Either is about the present position only. */
  isActive = false;
  #host;
  #view;
  #hints = null;
  #pointing;
  #line = byId("advice");
  #search = null;
  #wayBack = null;

  constructor(host, view) {
    super();
    this.#view = view;
    this.#host = host;
    this.#pointing = new Pointing(host);
  }

  async ask(question, attempt) {
    const { game, play, origin } = attempt;
    // A painted position has no start that the search could open.
    const isPainted = Boolean(origin.draft && origin.checkpoint);
    const asked = isPainted && question === "solution" ? "hint" : question;
    this.dismiss();
    if (!game.can_be_won) return this.#show(true, say("", "Nothing to solve.", "This game has no way to win a level."));
    const search = (this.#search = element("span", { class: "quiet", "aria-hidden": "true" }));
    const cancel = element("button", { onclick: () => this.dismiss() }, "Cancel", element("kbd", {}, "Esc"));
    this.#show(true, element("span", { class: "spinner" }), "Searching…", search, cancel);
    const known = (origin.draft ? null : this.#host.solutions?.[origin.level - 1]) ?? undefined;
    const onProgress = ({ states }) => (search.textContent = `${plural(states, "position")} so far`);
    let answer, piece;
    try {
      this.#hints = await this.#host.hints();
      if (this.#search === search) answer = await this.#hints.ask(asked, play, { known, onProgress });
      if (this.#search === search && question === "hint" && answer.moves) piece = await this.#pointing.piece(attempt, answer.moves);
    } catch (error) {
      console.error(error);
      answer = { verdict: "unknown", reason: "it could not run" };
    }
    if (this.#search !== search) return;
    this.#search = null;
    if (piece) return this.#point(piece);
    const way = answer.way_back;
    if (question === "solution" && answer.verdict === "solved") this.emit("solution", isPainted ? { moves: play.line + answer.moves } : answer);
    else if (way) this.#showStuck(isPainted && way.kind !== "undo" && way.kind !== "restart" ? { kind: "painted" } : way);
    else this.#show(true, wording(question, answer), answer.move === TICK && this.#tickButton());
    if (answer.move && asked === question) this.#view.mark(clickOf(answer.move));
  }

  /** Advice is about one position, so a move ends it; but undos that it asked for are counted down. */
  onMove(move) {
    const way = this.#wayBack;
    if (move !== UNDO || way?.kind !== "undo") return this.dismiss();
    if (way.undos > 1) return this.#showStuck({ ...way, undos: way.undos - 1 });
    this.#wayBack = null;
    this.#show(true, wording("stuck", { verdict: "solved" }));
  }

  /** Shows a remark that nobody asked for, until the next move. */
  notify(text) {
    this.dismiss();
    this.#show(false, element("p", { class: "warning" }, text));
  }

  dismiss() {
    if (this.#search) this.#hints?.cancel();
    this.#search = this.#wayBack = null;
    if (this.#line.hasChildNodes()) this.#show(false);
  }

  #point(piece) {
    const more = element("button", { onclick: () => this.emit("again") }, "Show the move", element("kbd", {}, "H"));
    this.#show(true, say("", "", piece.isKey ? "The marked piece is the key." : "Start with the marked piece."), more);
    this.#view.mark(piece);
  }

  /** The clock waits while a hint is showing, so a tick has to be asked for. */
  #tickButton() {
    return element("button", { onclick: () => this.emit("tick") }, "Tick, and hint again");
  }

  #wayBackButton({ kind, undos }) {
    if (kind === "reopen") return element("button", { onclick: () => this.emit("reopen") }, "Start the level over");
    return kind === "undo" && undos > 1 && element("button", { onclick: () => this.emit("undo", undos) }, "Undo them all");
  }

  #showStuck(way) {
    // Only the position that was asked about is sure to have been proved lost.
    const headline = this.#wayBack ? "" : "You are stuck.";
    this.#wayBack = way;
    this.#show(true, say("bad", headline, wayBack(way)), this.#wayBackButton(way));
  }

  #show(isActive, ...content) {
    this.isActive = isActive;
    this.#view.mark(null);
    fill(this.#line, ...content);
    this.emit("change");
  }
}
