// The author's panel as a whole: opening and closing it, and feeding its three parts.

import { byId } from "../common/dom.js";
import { showDiagnostics } from "./diagnostics.js";
import { showNotice } from "./text-screens.js";
import { TracePanel } from "./trace.js";
import { Verdicts } from "./verdicts.js";

export class Workbench {
  #connection;
  #player;
  #verdicts;
  #trace = new TracePanel();
  #isOpen = null;
  #level = null;

  constructor(connection, player) {
    this.#connection = connection;
    this.#player = player;
    this.#verdicts = new Verdicts((level) => {
      byId("stage").focus();
      player.startLevel(level);
    });
    byId("toggle-workbench").addEventListener("click", () => this.toggle());
    connection.on("file", (file) => this.#onFile(file));
    connection.on("game", (game) => this.#verdicts.setGame(game));
    connection.on("finding", (finding) => this.#verdicts.setFinding(finding));
    connection.on("solutions", ({ fault }) => (byId("solutions-fault").textContent = fault));
    connection.on("open", () => this.#requestSurvey());
    player.on("turn", (report) => this.#isOpen && this.#trace.show(report));
    player.on("screen", () => this.#onScreen());
  }

  toggle() {
    this.#setOpen(!this.#isOpen);
    sessionStorage.setItem(`workbench ${location.pathname}`, this.#isOpen);
    if (this.#isOpen) byId("workbench").scrollIntoView({ block: "nearest" });
  }

  #onFile(file) {
    showDiagnostics(file);
    if (!file.has_game) showNotice("The game has errors.", "It starts as soon as you save a fix.");
    // A bundled game is there to be played, so its solution lengths stay out of sight until asked for.
    const wish = sessionStorage.getItem(`workbench ${location.pathname}`) ?? String(!file.is_bundled);
    if (this.#isOpen === null) this.#setOpen(wish === "true" || file.is_broken);
    else if (file.is_broken && !this.#isOpen) this.#setOpen(true);
  }

  #onScreen() {
    if (this.#player.level === this.#level) return;
    this.#level = this.#player.level;
    this.#verdicts.setCurrent(this.#level);
    if (!this.#player.attempt?.scene) this.#trace.clear();
    if (this.#isOpen) this.#requestSurvey();
  }

  #setOpen(isOpen) {
    this.#isOpen = isOpen;
    byId("workbench").hidden = !isOpen;
    byId("toggle-workbench").setAttribute("aria-pressed", isOpen);
    this.#trace.clear();
    this.#player.setExplain(isOpen);
    this.#requestSurvey();
  }

  #requestSurvey() {
    this.#connection.tell("survey", { first: this.#isOpen ? (this.#level ?? 1) : null });
  }
}
