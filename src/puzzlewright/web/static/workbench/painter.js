// The painter: it borrows the stage from the player, and shows there one level's draft, or an offer for it.

import { byId, element, fill } from "../common/dom.js";
import { Emitter } from "../common/emitter.js";
import { drawable, emptied, fitted, indexOf, isInvisible, isSameCell, lockedPlaces, packed, placesWhere, resized } from "./draft.js";
import { Drafts } from "./drafts.js";
import { Judgement } from "./judgement.js";
import { captions, frame, grid } from "./marks.js";
import { PainterControls, TOOL_KEYS } from "./painter-controls.js";
import { Palette } from "./palette.js";
import { Strokes } from "./strokes.js";
import { Suggestions } from "./suggestions.js";

const STAGE_LABEL = "The painter. Arrow keys move the cursor, Space paints, Delete erases, and the square brackets change the brush.";

/** Emits `change` when its level, or which levels are unsaved, may have changed. */
export class Painter extends Emitter {
  /** The level being painted, or null while the player has the stage. */
  level = null;
  drafts;
  suggestions;
  controls;
  #connection;
  #player;
  #view;
  #saving;
  #palette = new Palette();
  #judgement;
  #strokes;
  #edition = null;
  #sheet = null;
  /** The sheet that is showing is about to give way to that of `level`. */
  #isOpening = false;
  #offer = null;
  #playerLabel = byId("stage").getAttribute("aria-label");

  constructor(connection, player, view, saving) {
    super();
    [this.#connection, this.#player, this.#view, this.#saving] = [connection, player, view, saving];
    const painter = this;
    this.drafts = new Drafts(connection);
    this.#judgement = new Judgement(connection, view);
    this.suggestions = new Suggestions(connection, {
      get draft() { return painter.#sheet && fitted(painter.#sheet.draft, painter.#edition); },
      get game() { return player.game; },
    });
    this.#strokes = new Strokes(byId("stage"), view, this.#palette, {
      get draft() { return painter.level && !painter.#offer && !painter.#isOpening ? painter.#sheet?.draft : null; },
      change: (draft, options) => this.#edit((sheet) => sheet.change(draft, options)),
      point: (place) => this.controls.point(place, this.#sheet.draft.cells[indexOf(this.#sheet.draft, place)]),
    });
    this.controls = new PainterControls(this.#actions, this.#judgement);
    document.querySelector("main").before(this.#palette.node);

    this.#palette.on("change", () => this.#actions.tool("brush"));
    this.#judgement.on("watch", (moves) => this.play(moves));
    this.#judgement.on("needs", (needs) => this.#offer || this.suggestions.setNeeds(needs));
    this.suggestions.on("preview", (offer) => {
      this.#offer = offer;
      this.#draw();
    });
    saving.on("returned", (level) => this.level && this.open(level));
    player.on("game", () => this.#draw());
    connection.on("open", () => this.#draw());
    connection.on("solutions", () => this.level && this.#rejudge());
    addEventListener("storage", () => {
      this.drafts.read();
      this.#draw();
      this.emit("change");
    });
    addEventListener("keydown", (event) => this.level && this.#onKey(event), { capture: true });
  }

  setEdition(edition) {
    this.#edition = edition;
    this.drafts.setEdition(edition);
    if (this.level) this.#reopen(this.#isOpening ? null : this.#sheet, this.level);
    this.emit("change");
  }

  /** Goes back to the draft that is being played, or else opens the player's level. */
  enter() {
    if (!this.#player.game) this.#player.once("game", () => queueMicrotask(() => this.enter()));
    else if (this.#edition) this.#reopen(this.#player.position?.draft && this.#sheet, this.#player.level ?? this.#sheet?.level ?? 1);
  }

  async open(level) {
    const edition = this.#edition;
    if (!this.level) this.#borrowStage(true);
    this.level = level = Math.min(level, edition.levels.length);
    this.#isOpening = this.#sheet?.id !== edition.levels[level - 1].id;
    const isOvertaken = () => level !== this.level || edition !== this.#edition || this.#sheet?.isApart && !this.#isOpening;
    try {
      const sheet = await this.drafts.open(level);
      if (!isOvertaken()) this.#show(sheet);
    } catch (error) {
      if (isOvertaken()) return;
      this.#saving.fail(error);
      if (this.#isOpening) this.leave();
    }
  }

  /** Shows a draft whose level has left the file. */
  openApart(sheet) {
    if (!this.level) this.#borrowStage(true);
    this.level = Math.min(sheet.level, this.#edition.levels.length);
    this.#show(sheet);
  }

  /** The sheet, wherever its level is now, or else the level of that number. */
  #reopen(sheet, level) {
    if (sheet?.isApart && sheet.isUnsaved) this.openApart(sheet);
    else this.open(sheet && !sheet.isApart ? sheet.level : level);
  }

  #show(sheet) {
    this.#isOpening = false;
    if (sheet !== this.#sheet) {
      this.#sheet = sheet;
      this.suggestions.clear();
    }
    this.#draw();
    this.emit("change");
  }

  /** The sheet that is showing, if its level has left the file. */
  get apart() {
    return this.level && this.#sheet?.isApart ? this.#sheet : null;
  }

  /** The board that is showing. It is the one that is judged, played, copied and saved. */
  get #shown() {
    return fitted(this.#offer?.draft ?? this.#sheet.draft, this.#edition);
  }

  leave() {
    if (this.level) this.#borrowStage(false);
  }

  /** Hands the stage back, with the board that is showing; and with `moves`, shows those being played. */
  async play(moves = null) {
    const [player, level, sheet] = [this.#player, this.level, this.#sheet];
    const draft = (this.#offer || sheet?.isUnsaved) && this.#shown;
    this.leave();
    if (draft) await player.playBoard(level, packed(draft));
    else await player.returnTo(level);
    if (moves && player.attempt) await player.watch(moves, { seed: "1" });
  }

  #actions = {
    tool: (tool) => {
      this.#strokes.tool = tool;
      this.controls.setTool(tool);
    },
    undo: () => this.#edit((sheet) => sheet.undo()),
    redo: () => this.#edit((sheet) => sheet.redo()),
    revert: () => this.#edit((sheet) => sheet.revert()),
    resize: (side, change) => this.#edit((sheet) => sheet.change(resized(sheet.draft, side, change))),
    adopt: () => {
      const { draft } = this.#offer;
      this.#edit((sheet) => sheet.change(draft));
      byId("stage").focus({ preventScroll: true });
    },
    dismiss: () => this.suggestions.choose(null),
    redraw: () => this.#draw(),
    play: () => this.play(),
    save: () => this.#save(),
    copyRows: () => this.#copyRows(),
    add: () => this.#insert(emptied(this.#shown, this.#edition.background)),
    copy: () => this.#insert(this.#shown),
    move: (offset) => this.#write("move_level", { to: this.level + offset }),
    remove: () => this.#remove(),
  };

  #edit(change) {
    const sheet = this.#sheet;
    if (!sheet) return;
    const wasUnsaved = sheet.isUnsaved;
    change(sheet);
    if (this.#offer) this.suggestions.choose(null);
    else this.#draw();
    this.drafts.keep(sheet);
    if (wasUnsaved !== sheet.isUnsaved) this.emit("change");
  }

  /** Nothing is written for a level that is not showing yet. */
  async #write(type, fields) {
    return this.#isOpening ? null : this.#saving.write(type, { level: this.level, ...fields });
  }

  async #save() {
    if (this.#offer) this.#actions.adopt();
    const sheet = this.#sheet;
    const { layout, draft } = sheet;
    if (sheet.conflict || sheet.isApart) {
      const after = sheet.isApart ? Math.min(sheet.level - 1, this.#edition.levels.length) : this.level;
      // Strokes made while it was being saved stay.
      if (await this.#insert(this.#shown, after) && sheet.draft === draft) sheet.revert();
    } else if (sheet.isUnsaved) {
      const reply = await this.#write("save_level", { layout, draft: packed(this.#shown) });
      if (reply) Object.assign(sheet, { saved: draft, layout: reply.layout, conflict: null });
    }
    this.drafts.keep(sheet);
    this.#draw();
    this.emit("change");
  }

  async #insert(draft, after = this.level) {
    const reply = await this.#write("insert_level", { level: after, draft: packed(draft) });
    if (reply) this.open(reply.level);
    return reply;
  }

  async #remove() {
    if (this.#sheet.isUnsaved) return this.#saving.say(element("span", { class: "bad" }, "Save or revert this level first."));
    await this.#write("delete_level", {});
  }

  async #copyRows() {
    try {
      const draft = packed(this.#shown);
      const { rows, legend } = await this.#connection.request("rows", { draft });
      const additions = legend.length > 0 && [" LEGEND needs ", element("code", {}, legend.join("\n"))];
      await this.#saving.copy(rows.join("\n"), ["Copied the rows.", ...(additions || [])]);
    } catch (error) {
      this.#saving.fail(error);
    }
  }

  #borrowStage(isPainting) {
    if (!isPainting) {
      this.level = null;
      this.#judgement.stop();
      this.#strokes.refresh();
      for (const name of ["grid", "locks", "changes"]) fill(this.#view.overlay(name));
    }
    document.body.toggleAttribute("data-painting", isPainting);
    document.body.toggleAttribute("data-own-keys", isPainting);
    byId("stage").setAttribute("aria-label", isPainting ? STAGE_LABEL : this.#playerLabel);
    byId("stage").focus({ preventScroll: true });
    this.#player.suspend(isPainting);
    this.emit("change");
  }

  #onKey(event) {
    const { target, shiftKey } = event;
    if (event.altKey || document.querySelector("dialog[open]") || !this.#sheet) return;
    const key = event.key.toLowerCase();
    const { undo, redo, save, tool, dismiss, adopt, play } = this.#actions;
    const isTyping = target.matches?.("input:not([type=checkbox]), select");
    const isOnStage = target === byId("stage") || target === document.body;
    const commands = { s: save, ...(!isTyping && { z: shiftKey ? redo : undo, y: redo }) };
    const plain = {
      ...Object.fromEntries(Object.entries(TOOL_KEYS).map(([name, own]) => [own.toLowerCase(), () => tool(name)])),
      z: commands.z,
      y: redo,
      "[": () => this.#palette.step(-1),
      "]": () => this.#palette.step(1),
      o: () => this.controls.toggleOverlay(),
      p: play,
      escape: this.#offer ? dismiss : play,
      ...(this.#offer && (isOnStage || target === this.#offer.card) && { enter: adopt }),
    };
    const action = event.ctrlKey || event.metaKey ? commands[key] : !isTyping && plain[key];
    const isStroke = !event.ctrlKey && !event.metaKey && isOnStage && !this.#offer && this.#strokes.press(event);
    if (!isStroke && !action) return;
    event.preventDefault();
    if (!isStroke) action();
  }

  #rejudge() {
    this.#judgement.stop();
    this.#draw();
  }

  #draw() {
    const [sheet, offer, { game }] = [this.#sheet, this.#offer, this.#player];
    if (!this.level || !sheet || this.#isOpening) return;
    const draft = this.#shown;
    // The request goes first, so that the search runs while the page draws.
    if (this.#connection.isOpen) {
      this.#judgement.judge({ draft, level: sheet.isApart ? null : sheet.level, revision: this.#edition.revision, overlay: this.controls.wantsOverlay });
    }
    this.#palette.show(this.#edition, game);
    this.#view.show({ game, board: drawable(draft, game) });
    const unseen = new Set(game.names.filter((name) => isInvisible(name, game) && !this.#palette.isBackground(name)));
    const hidden = (cell) => cell.filter((name) => unseen.has(name)).slice(-3);
    const named = placesWhere(draft, (cell) => hidden(cell).length > 0).flatMap((place) => captions(place, hidden(draft.cells[indexOf(draft, place)])));
    fill(this.#view.overlay("grid"), grid(draft), named);
    const isComparable = offer && draft.height === sheet.draft.height && draft.width === sheet.draft.width;
    const changes = isComparable ? placesWhere(draft, (cell, index) => !isSameCell(cell, sheet.draft.cells[index])) : [];
    fill(this.#view.overlay("changes"), changes.map((place) => frame(place)));
    fill(this.#view.overlay("locks"), lockedPlaces(draft).map((place) => frame(place)));
    const lost = draft === sheet.draft || offer ? [] : [...new Set(sheet.draft.cells.flat())].filter((name) => !game.names.includes(name));
    this.controls.show({ sheet, offer, lost, levels: this.#edition.levels.length, obstacle: this.#saving.obstacle });
    this.#strokes.refresh();
  }
}
