// What the painter paints with: the game's objects by layer, and the legend's combinations of them.

import { element, fill } from "../common/dom.js";
import { Emitter } from "../common/emitter.js";
import { drawTile } from "../game/board.js";
import { idsOf, isInvisible } from "./draft.js";

const SWATCH_PIXELS = 60;

const shared = (names, cell) => names.filter((name) => cell.includes(name)).length;

/** A brush has the `names` that it places. One that `isWhole` replaces all but the background. Emits `change`. */
export class Palette extends Emitter {
  brush = null;
  #groups = element("div", { class: "groups" });
  #caption = element("p", { id: "brush-name" });
  #showsAll = element("input", { type: "checkbox", onchange: () => this.#draw() });
  #all = element("label", { class: "quiet", title: "Also those that no glyph places" }, this.#showsAll, "All objects");
  #edition = null;
  #game = null;
  #layers = new Map();
  #swatches = [];
  node = element("nav", { id: "palette", class: "panel", "aria-label": "Palette" }, this.#caption, this.#groups, this.#all);

  show(edition, game) {
    if (edition === this.#edition && game === this.#game) return;
    [this.#edition, this.#game] = [edition, game];
    this.#layers = new Map(edition.objects.map(({ name, layer }) => [name, layer]));
    if (!this.brush?.names.every((name) => this.#layers.has(name))) this.brush = null;
    this.#draw();
  }

  choose(brush) {
    this.brush = brush;
    const key = ({ names, isWhole }) => `${names.toSorted()} ${Boolean(isWhole)}`;
    for (const swatch of this.#swatches) swatch.node.setAttribute("aria-pressed", key(swatch.brush) === key(brush));
    this.#caption.textContent = brush.names.join(" + ");
    this.emit("change");
  }

  /** Chooses the next swatch, or with -1 the one before. */
  step(offset) {
    const swatches = this.#swatches;
    const index = swatches.findIndex(({ node }) => node.getAttribute("aria-pressed") === "true");
    const { brush, node } = swatches.at((index + offset) % swatches.length);
    this.choose(brush);
    node.scrollIntoView({ block: "nearest" });
  }

  /** Takes up what a cell holds. */
  pick(cell) {
    const things = cell.filter((name) => !this.isBackground(name));
    this.choose(things.length === 1 ? { names: things } : { names: cell, isWhole: true });
  }

  painted(cell) {
    const { names, isWhole } = this.brush;
    const layers = names.map((name) => this.#layers.get(name));
    const stays = (name) => this.#layers.has(name) && !layers.includes(this.#layers.get(name));
    return [...cell.filter((name) => stays(name) && (!isWhole || this.isBackground(name))), ...names];
  }

  /** The layer of the cell's top object, or null if it has only its background. An unknown object is on top. */
  topLayer(cell) {
    const layers = cell.filter((name) => !this.isBackground(name)).map((name) => this.#layerOf(name));
    return layers.length > 0 ? Math.max(...layers) : null;
  }

  /** What the legend places only together goes together, so that erasing calls for no new glyph. */
  erased(cell, layer) {
    const rest = cell.filter((name) => this.#layerOf(name) !== layer);
    return shared(this.#mostPlaced(cell), cell) === cell.length ? this.#mostPlaced(rest) : rest;
  }

  /** As much of a cell as one glyph places, on the cell's own background if that has a glyph. */
  #mostPlaced(cell) {
    const within = this.#edition.placed.filter((names) => shared(names, cell) === names.length);
    const ground = within.find((names) => names.every((name) => this.isBackground(name))) ?? this.#edition.background;
    const cells = within.map((names) => (names.some((name) => this.isBackground(name)) ? names : [...ground, ...names]));
    return cells.reduce((most, own) => (shared(own, cell) > shared(most, cell) ? own : most), ground);
  }

  #layerOf(name) {
    return this.#layers.get(name) ?? Infinity;
  }

  isBackground(name) {
    return this.#layers.get(name) === this.#edition.background_layer;
  }

  #draw() {
    const { objects, placed, background, default_brush: first } = this.#edition;
    const combinations = placed.filter((names) => names.filter((name) => !this.isBackground(name)).length > 1);
    this.#all.hidden = objects.every((thing) => thing.has_glyph);
    this.#swatches = [];
    const swatch = (brush) => {
      const label = brush.names.join(" + ");
      const under = brush.names.some((name) => this.isBackground(name)) ? [] : background;
      const tile = drawTile(this.#game, idsOf([...under, ...brush.names], this.#game), SWATCH_PIXELS);
      const isBlank = brush.names.every((name) => isInvisible(name, this.#game));
      const node = element("button", { class: "swatch", title: label, "aria-label": label, onclick: () => this.choose(brush) }, isBlank ? label : tile);
      this.#swatches.push({ brush, node });
      return node;
    };
    const group = (label, title, brushes) =>
      element("div", { role: "group", "aria-label": title, title }, element("span", { class: "quiet" }, label), element("div", {}, brushes.map(swatch)));
    const shown = objects.filter((thing) => thing.has_glyph || this.#showsAll.checked);
    const layers = [...Map.groupBy(shown, (thing) => thing.layer)].sort(([a], [b]) => a - b);
    fill(
      this.#groups,
      layers.map(([layer, things]) => group(layer + 1, `Layer ${layer + 1}`, things.map(({ name }) => ({ names: [name] })))),
      combinations.length > 0 && group("+", "Combinations in the legend", combinations.map((names) => ({ names, isWhole: true }))),
    );
    this.choose(this.brush ?? { names: first });
  }
}
