// The author's side of the game page: opening and closing it, and feeding its parts.

import { Connection } from "../common/connection.js";
import { byId, element, fill } from "../common/dom.js";
import { showNotice } from "../game/text-screens.js";
import { Curve } from "./curve.js";
import { FilePanel } from "./diagnostics.js";
import { MyPlay } from "./my-play.js";
import { Painter } from "./painter.js";
import { widthDivider } from "./panels.js";
import { Saving } from "./saving.js";
import { SoundPicker } from "./sounds.js";
import { SpritePainter } from "./sprites.js";
import { TracePanel } from "./trace.js";
import { Verdicts } from "./verdicts.js";

function loadStyles(name) {
  return new Promise((resolve) => {
    const href = new URL(name, import.meta.url);
    document.head.append(element("link", { rel: "stylesheet", href, onload: resolve, onerror: resolve }));
  });
}

class Workbench {
  #connection = new Connection("workbench");
  #node = byId("workbench");
  #wish = `workbench ${location.pathname}`;
  #player;
  #file = new FilePanel();
  #saving = new Saving(this.#connection);
  #verdicts;
  #myPlay;
  #painter;
  #trace;
  #sprites;
  #sounds;
  #curve;
  #isOpen = null;
  #level = null;

  constructor(player, view) {
    const connection = this.#connection;
    this.#player = player;
    this.#trace = new TracePanel(connection, player, view);
    this.#myPlay = new MyPlay(player, this.#saving);
    const painter = (this.#painter = new Painter(connection, player, view, this.#saving));
    const paint = element("button", { id: "paint", class: "primary", title: "Paint this level (P)", onclick: () => this.#paint() }, "Paint");
    this.#verdicts = new Verdicts({ choose: (level) => this.#choose(level), watch: (level, moves) => this.#watch(level, moves), openApart: (sheet) => painter.openApart(sheet) }, [
      element("div", { id: "play-actions", class: "actions" }, paint, this.#myPlay.nodes),
      element("div", { id: "level-actions", class: "actions" }, painter.controls.levelButtons),
      this.#saving.node,
    ]);
    this.#curve = new Curve(connection, player, this.#saving, { choose: (level) => this.#choose(level), play: (level, draft) => this.#play(level, draft) });
    this.#sprites = new SpritePainter(connection, player, this.#saving);
    this.#sounds = new SoundPicker(connection, this.#saving);
    const tools = element("section", { id: "tool-buttons" }, [this.#curve, this.#sprites, this.#sounds].map(({ dialog }) => dialog.button));
    const panels = [this.#verdicts.panel, painter.suggestions.panel, this.#trace.panel, this.#trace.rulesPanel];
    fill(this.#node, widthDivider(this.#node), this.#file.panel.node, tools, panels.map((panel) => panel.node));

    byId("toggle-workbench").hidden = false;
    byId("toggle-workbench").addEventListener("click", () => this.#toggle());
    addEventListener("keydown", (event) => this.#onKey(event));
    connection.on("file", (file) => this.#onFile(file));
    connection.on("edition", (edition) => this.#onEdition(edition));
    connection.on("finding", (finding) => this.#verdicts.setFinding(finding));
    connection.on("rating", (rating) => {
      this.#verdicts.setRating(rating);
      this.#curve.refresh();
    });
    connection.on("go_to", ({ level }) => {
      for (const dialog of document.querySelectorAll("dialog[open]")) dialog.close();
      this.#setOpen(true);
      this.#choose(level);
    });
    addEventListener("click", (event) => this.#showLine(event.target.closest?.(".line-link")));
    player.on("game", () => this.#sprites.refresh());
    connection.on("solutions", ({ fault }) => this.#verdicts.setFault(fault));
    connection.on("open", () => this.#requestSurvey());
    for (const event of ["screen", "turn"]) player.on(event, () => this.#followLevel());
    painter.on("change", () => {
      this.#verdicts.setUnsaved(painter.drafts.unsaved, painter.apart);
      this.#followLevel();
    });
    this.#followLevel();
  }

  #onKey(event) {
    const isTyping = event.target.closest?.("input[type=search], input[type=number], dialog");
    if (isTyping || event.ctrlKey || event.metaKey || event.altKey || event.repeat || event.defaultPrevented) return;
    if (event.key.toLowerCase() === "b") this.#toggle();
    if (event.key.toLowerCase() === "p" && this.#isOpen) this.#paint();
  }

  #paint() {
    if (!this.#painter.level) this.#painter.enter();
  }

  #toggle() {
    this.#setOpen(!this.#isOpen);
    sessionStorage.setItem(this.#wish, this.#isOpen);
    if (this.#isOpen) this.#node.scrollIntoView({ block: "nearest" });
  }

  #onFile(file) {
    if (!file.has_game) showNotice("The game has errors.", "It starts as soon as you save a fix.");
    // A published game is there to be played, so its solution lengths stay out of sight until asked for.
    const wish = sessionStorage.getItem(this.#wish) ?? String(!file.is_published);
    if (this.#isOpen === null) this.#setOpen(wish === "true" || file.is_broken);
    else if (file.is_broken && !this.#isOpen) this.#setOpen(true);
    this.#file.show(file);
  }

  #onEdition(edition) {
    this.#verdicts.setEdition(edition);
    for (const part of [this.#trace, this.#saving, this.#myPlay, this.#painter, this.#sprites, this.#curve]) part.setEdition(edition);
    this.#sounds.refresh();
  }

  #choose(level) {
    byId("stage").focus();
    if (this.#painter.level) this.#painter.open(level);
    else if (this.#player.game) this.#player.returnTo(Math.min(level, this.#player.game.levels.length));
    else this.#player.once("game", () => queueMicrotask(() => this.#choose(level)));
  }

  #showLine(link) {
    if (!link) return;
    const place = { line: Number(link.dataset.line), column: Number(link.dataset.column) };
    this.#connection.request("show_line", place).catch((error) => this.#saving.fail(error));
  }

  #play(level, draft) {
    this.#painter.leave();
    this.#player.playBoard(level, draft);
  }

  async #watch(level, moves) {
    this.#painter.leave();
    await this.#player.returnTo(level);
    if (this.#player.attempt) await this.#player.watch(moves, { seed: "1" });
  }

  #followLevel() {
    const level = this.#painter.apart ? null : (this.#painter.level ?? this.#player.level);
    if (level === this.#level) return;
    this.#level = level;
    this.#verdicts.setCurrent(level);
    if (this.#isOpen) this.#requestSurvey();
  }

  #setOpen(isOpen) {
    this.#isOpen = isOpen;
    this.#node.hidden = !isOpen;
    byId("toggle-workbench").setAttribute("aria-pressed", isOpen);
    this.#trace.setOpen(isOpen);
    this.#requestSurvey();
  }

  #requestSurvey() {
    this.#connection.tell("survey", { first: this.#isOpen ? (this.#level ?? 1) : null });
  }
}

export async function mount({ player, view }) {
  await Promise.all(["workbench.css", "painter.css", "dialogs.css"].map(loadStyles));
  new Workbench(player, view);
}
