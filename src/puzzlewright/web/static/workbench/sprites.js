// The sprite painter. What is not saved yet is kept in the browser, as drafts of levels are.

import { element, fill, icon } from "../common/dom.js";
import { drawBoard, drawTile } from "../game/board.js";
import { Dialog } from "./dialog.js";
import { drawable, unpacked } from "./draft.js";
import { lineLink } from "./marks.js";
import { cssColor, DIGITS, inked, isSameSprite, PixelGrid, withoutColor, withPixel } from "./pixels.js";
import { recall, remember } from "./storage.js";

const FORMAT_VERSION = 1;
const PREVIEW_PIXELS = 480;
const CHANGED = "This sprite has changed in the file since you began. Revert to that, or save over it.";

/** @typedef {import("./pixels.js").Sprite} Sprite */
/** @typedef {Sprite & { name: string, line: number, obstacle: string | null }} Written */
/** @typedef {{ version: number, saved: Sprite, draft: Sprite }} Draft `saved` is what it began from. */

/** @type {(id: string, label: string, onclick: () => void, ...children: unknown[]) => HTMLButtonElement} */
const button = (id, label, onclick, ...children) =>
  element("button", { id, title: label, "aria-label": label, onclick }, ...children);

export class SpritePainter {
  #connection;
  #player;
  #saving;
  /** @type {{ key: string, revision: string, levels: unknown[], renamed: Record<string, string> }} */
  #edition = { key: "", revision: "", levels: [], renamed: {} };
  /** @type {{ sprites: Written[], palette: import("./pixels.js").Palette, most_colors: number }} */
  #art = { sprites: [], palette: {}, most_colors: 0 };
  /** @type {Map<string, Draft>} */
  #drafts = new Map();
  /** @type {Sprite[]} Of the sprite that is showing. */
  #undos = [];
  /** @type {object | null} The level that the preview shows. */
  #board = null;
  #name = "";
  #ink = "0";
  #grid = new PixelGrid((place, { clears, goesOn }) =>
    this.#change(withPixel(this.#sprite, place, clears ? "." : this.#ink), goesOn),
  );
  #objects = element("div", { id: "sprite-objects" });
  #heading = element("p", { id: "sprite-name" });
  #inks = element("div", { id: "inks", class: "actions" });
  #named = element("div", { id: "named-colors" });
  #picker = element("input", {
    id: "any-color",
    type: "color",
    "aria-label": "Any colour",
    title: "Any colour",
  });
  #preview = element("div", { id: "sprite-preview" });
  #note = element("p", { id: "sprite-note", class: "warning", role: "status" });
  #buttons = {
    add: button("add-color", "Add a colour", () => this.#addColor(), "+"),
    remove: button("remove-color", "Remove this colour", () => this.#removeColor(), "−"),
    undo: button("undo-pixel", "Undo (Z)", () => this.#undo(), icon("undo")),
    revert: button("revert-sprite", "Revert", () => this.#change(this.#written), "Revert"),
    save: button("save-sprite", "Save (Ctrl+S)", () => this.#save(), "Save"),
  };
  #easel;

  /**
   * @param {import("../common/connection.js").Connection} connection
   * @param {{ game: any, level: number | null }} player
   * @param {import("./saving.js").Saving} saving
   */
  constructor(connection, player, saving) {
    this.#connection = connection;
    this.#player = player;
    this.#saving = saving;
    const { undo, revert, save } = this.#buttons;
    const colors = element("div", { class: "actions" }, this.#named, this.#picker);
    const actions = element(
      "div",
      { class: "actions" },
      undo,
      element("span", { class: "spacer" }),
      revert,
      save,
    );
    this.#easel = element("div", { id: "easel" }, this.#grid.node, this.#inks, colors, actions);
    const middle = element("div", {}, this.#heading, this.#easel, this.#note);
    const names = { id: "sprites", title: "Sprites", hint: "Paint the objects" };
    this.dialog = new Dialog(names, () => this.refresh(), [
      element("div", { id: "sprite-columns" }, this.#objects, middle, this.#preview),
      saving.newLine(),
    ]);
    this.#picker.addEventListener("change", () => this.#recolor(this.#picker.value));
    addEventListener("keydown", (event) => this.dialog.isOpen && this.#onKey(event));
  }

  /** @param {{ key: string, revision: string, levels: unknown[], renamed: Record<string, string> }} edition */
  setEdition(edition) {
    this.#edition = edition;
    this.refresh();
  }

  async refresh() {
    if (!this.dialog.isOpen) return;
    const { revision, levels, renamed } = this.#edition;
    const level = Math.min(this.#player.level ?? 1, levels.length);
    try {
      this.#art = await this.#connection.request("sprites");
    } catch (error) {
      return this.#saving.fail(error);
    }
    this.#drafts = new Map([...this.#drafts, ...Object.entries(recall(this.#storedAs) ?? {})]);
    for (const [old, name] of Object.entries(renamed)) {
      if (this.#name === old) this.#name = name;
      const draft = this.#drafts.get(old);
      if (!draft || this.#drafts.has(name)) continue;
      this.#keep(name, draft);
      this.#keep(old, null);
    }
    const { sprites } = this.#art;
    const first = sprites.find(({ name }) => name.toLowerCase() === "player") ?? sprites[0];
    if (sprites.some(({ name }) => name === this.#name)) this.#draw();
    else this.#choose(first.name);
    const reply = await this.#connection.request("level", { revision, level }).catch(() => null);
    this.#board = reply && unpacked(reply.draft);
    this.#draw();
  }

  get #storedAs() {
    return `sprites ${this.#edition.key}`;
  }

  get #written() {
    return this.#art.sprites.find(({ name }) => name === this.#name) ?? this.#art.sprites[0];
  }

  get #sprite() {
    return this.#drafts.get(this.#name)?.draft ?? this.#written;
  }

  /** @type {(name: string, draft: Draft | null) => void} Another tab may be keeping other sprites. */
  #keep(name, draft) {
    if (draft) this.#drafts.set(name, draft);
    else this.#drafts.delete(name);
    remember(this.#storedAs, { ...(recall(this.#storedAs) ?? {}), [name]: draft ?? undefined });
  }

  /** @param {string} name */
  #choose(name) {
    [this.#name, this.#ink, this.#undos] = [name, "0", []];
    this.#draw();
  }

  /** @param {Sprite} sprite */
  #change({ colors, rows }, isMerged = false) {
    const draft = { colors, rows };
    if (!isMerged) this.#undos.push(this.#sprite);
    if (isSameSprite(draft, this.#sprite)) return;
    const saved = this.#drafts.get(this.#name)?.saved ?? this.#written;
    const isSaved = isSameSprite(draft, this.#written);
    this.#keep(this.#name, isSaved ? null : { version: FORMAT_VERSION, saved, draft });
    this.#draw();
  }

  #undo() {
    const earlier = this.#undos.findLastIndex((sprite) => !isSameSprite(sprite, this.#sprite));
    if (earlier >= 0) this.#change(this.#undos.splice(earlier)[0], true);
  }

  #addColor() {
    const { colors, rows } = this.#sprite;
    this.#ink = DIGITS[colors.length];
    this.#change({ colors: [...colors, colors.includes("white") ? "black" : "white"], rows });
  }

  #removeColor() {
    this.#change(withoutColor(this.#sprite, DIGITS.indexOf(this.#ink)));
  }

  /** @param {string} color */
  #recolor(color) {
    const { colors, rows } = this.#sprite;
    if (this.#ink !== ".") this.#change({ colors: colors.with(DIGITS.indexOf(this.#ink), color), rows });
  }

  async #save() {
    const [name, kept] = [this.#name, this.#drafts.get(this.#name)];
    if (!kept || !(await this.#saving.write("save_sprite", { name, sprite: kept.draft }))) return;
    // Strokes made while it was being saved stay.
    const now = this.#drafts.get(name);
    this.#keep(name, now && now !== kept ? { ...now, saved: kept.draft } : null);
    await this.refresh();
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const [key, isCommand] = [event.key.toLowerCase(), event.ctrlKey || event.metaKey];
    if (key === "s" && isCommand) this.#save();
    else if (key === "z") this.#undo();
    else if (/^[.0-9]$/.test(key) && !isCommand) this.#setInk(key);
    else return;
    event.preventDefault();
  }

  /** @param {string} ink */
  #setInk(ink) {
    this.#ink = ink;
    this.#draw();
  }

  #draw() {
    const [sprite, written, { palette }] = [this.#sprite, this.#written, this.#art];
    const kept = this.#drafts.get(this.#name);
    const focused = document.activeElement?.id;
    if (DIGITS.indexOf(this.#ink) >= sprite.colors.length) this.#ink = "0";
    fill(this.#heading, element("strong", {}, written.name), lineLink(written.line, `line ${written.line}`));
    const conflict = kept && !isSameSprite(kept.saved, written) && !isSameSprite(kept.draft, written);
    fill(this.#note, written.obstacle ?? (kept && this.#saving.obstacle) ?? (conflict && CHANGED));
    this.#easel.hidden = Boolean(written.obstacle);
    this.#grid.show(inked(sprite, palette));
    this.#drawColors();
    this.#drawGame();
    const { add, remove, undo, revert, save } = this.#buttons;
    add.disabled = sprite.colors.length >= this.#art.most_colors;
    remove.disabled = sprite.colors.length < 2 || this.#ink === ".";
    undo.disabled = this.#undos.every((earlier) => isSameSprite(earlier, sprite));
    revert.disabled = !kept;
    save.disabled = !kept || Boolean(this.#saving.obstacle);
    save.classList.toggle("primary", !save.disabled);
    if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
  }

  #drawColors() {
    const [{ colors }, { palette }] = [this.#sprite, this.#art];
    /** @type {(id: string, color: string, onclick: () => void, label?: string) => HTMLElement} */
    const swatch = (id, color, onclick, label = "") => {
      const node = button(id, `${label} ${color}`.trim(), onclick, label && element("span", {}, label));
      node.style.backgroundColor = cssColor(color, palette) ?? "";
      node.className = cssColor(color, palette) ? "color" : "color clear";
      return node;
    };
    const inks = ["transparent", ...colors].map((color, index) => {
      const ink = DIGITS[index - 1] ?? ".";
      const node = swatch(`ink-${ink}`, color, () => this.#setInk(ink), ink);
      node.setAttribute("aria-pressed", String(ink === this.#ink));
      return node;
    });
    fill(this.#inks, inks, this.#buttons.add, this.#buttons.remove);
    const names = Object.keys(palette).filter((name) => palette[name] && !name.includes("gray"));
    fill(
      this.#named,
      names.map((name) => swatch(`color-${name}`, name, () => this.#recolor(name))),
    );
    const now = cssColor(colors[DIGITS.indexOf(this.#ink)] ?? "", palette) ?? "#000000";
    this.#picker.value = now.length < 7 ? now.replace(/\w/g, "$&$&").slice(0, 7) : now.slice(0, 7);
    for (const node of [this.#picker, ...this.#named.children]) node.disabled = this.#ink === ".";
  }

  /** The list of objects and the level, both with the sprites that are not saved yet. */
  #drawGame() {
    const { game: saved } = this.#player;
    if (!saved) return;
    const sprites = saved.sprites.map((/** @type {unknown[]} */ own, /** @type {number} */ id) => {
      const draft = this.#drafts.get(saved.names[id])?.draft;
      return draft?.rows.length === own.length ? inked(draft, this.#art.palette) : own;
    });
    const game = { ...saved, sprites };
    const rows = this.#art.sprites.map(({ name }, index) => {
      const id = game.names.indexOf(name);
      return element(
        "button",
        {
          id: `object-${index}`,
          "aria-pressed": String(name === this.#name),
          onclick: () => this.#choose(name),
        },
        id >= 0 && drawTile(game, [id], 4 * game.prelude.sprite_size[0]),
        element("span", {}, name),
        this.#drafts.has(name) && element("span", { class: "warning", title: "Unsaved" }, "•"),
      );
    });
    fill(this.#objects, rows);
    fill(this.#preview, this.#board && drawBoard(game, drawable(this.#board, game), PREVIEW_PIXELS));
  }
}
