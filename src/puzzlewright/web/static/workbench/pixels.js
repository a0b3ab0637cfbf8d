// A sprite as it is written, `{ colors, rows }`, and the grid on which it is painted.

import { fill, svgElement } from "../common/dom.js";

/** @typedef {{ colors: string[], rows: string[] }} Sprite Never changed in place. */
/** @typedef {Record<string, string | null>} Palette */

export const DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz";

/** @type {Record<string, [number, number]>} */
const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @type {(one: Sprite, other: Sprite) => boolean} */
export const isSameSprite = (one, other) => `${one.colors} ${one.rows}` === `${other.colors} ${other.rows}`;

/** @type {(color: string, palette: Palette) => string | null} Null for transparent. */
export const cssColor = (color, palette) => (color.startsWith("#") ? color : (palette[color] ?? null));

/** @type {(sprite: Sprite, palette: Palette) => (string | null)[][]} As the player's renderer takes it. */
export const inked = ({ colors, rows }, palette) =>
  rows.map((row) => [...row].map((pixel) => cssColor(colors[DIGITS.indexOf(pixel)] ?? "", palette)));

/** @type {(sprite: Sprite, place: number[], ink: string) => Sprite} */
export const withPixel = ({ colors, rows }, [x, y], ink) => ({
  colors,
  rows: rows.with(y, rows[y].slice(0, x) + ink + rows[y].slice(x + 1)),
});

/** @type {(sprite: Sprite, index: number) => Sprite} Its pixels become clear. */
export function withoutColor({ colors, rows }, index) {
  const digits = [...DIGITS].toSpliced(index, 0, ".");
  return {
    colors: colors.toSpliced(index, 1),
    rows: rows.map((row) => [...row].map((pixel) => digits[DIGITS.indexOf(pixel)] ?? ".").join("")),
  };
}

export class PixelGrid {
  node = svgElement("svg", {
    id: "pixels",
    tabindex: 0,
    role: "application",
    "aria-label": "The sprite. Arrow keys move the cursor, Space paints, and Delete clears.",
  });
  #cursor = [0, 0];
  #size = [1, 1];
  #checks = svgElement(
    "pattern",
    { id: "checks", width: 0.5, height: 0.5, patternUnits: "userSpaceOnUse" },
    svgElement("path", { d: "M0 0h.25v.5H.5V.25H0z" }),
  );
  #frame = svgElement("rect", { class: "cursor", width: 1, height: 1 });

  /**
   * @typedef {{ clears: boolean, goesOn: boolean }} Touch `goesOn` is set for the later pixels of a stroke.
   * @param {(place: number[], touch: Touch) => void} paint
   */
  constructor(paint) {
    /** @param {PointerEvent} event */
    const touch = (event) => {
      const goesOn = event.type === "pointermove";
      if (goesOn && !(this.node.hasPointerCapture(event.pointerId) && event.buttons)) return;
      this.node.setPointerCapture(event.pointerId);
      const toGrid = this.node.getScreenCTM().inverse();
      const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(toGrid);
      if (!this.#moveTo([Math.floor(x), Math.floor(y)])) return;
      paint(this.#cursor, { clears: Boolean(event.buttons & 2), goesOn });
    };
    /** @param {KeyboardEvent} event */
    const press = (event) => {
      const [step, clears] = [STEPS[event.key], ["Delete", "Backspace"].includes(event.key)];
      if (step) this.#moveTo(this.#cursor.map((at, axis) => at + step[axis]));
      const paints = clears || event.key === " " || (step && event.shiftKey);
      if (paints) paint(this.#cursor, { clears, goesOn: false });
      if (step || paints) event.preventDefault();
    };
    for (const name of ["pointerdown", "pointermove"]) this.node.addEventListener(name, touch);
    this.node.addEventListener("keydown", press);
    this.node.addEventListener("contextmenu", (/** @type {Event} */ event) => event.preventDefault());
  }

  /** @param {(string | null)[][]} rows */
  show(rows) {
    this.#size = [rows[0]?.length ?? 0, rows.length];
    this.node.setAttribute("viewBox", `0 0 ${this.#size.join(" ")}`);
    /** @type {(color: string | null, x: number, y: number) => Element} */
    const pixel = (color, x, y) =>
      svgElement("rect", { x, y, width: 1, height: 1, ...(color ? { fill: color } : { class: "clear" }) });
    const pixels = rows.flatMap((row, y) => row.map((color, x) => pixel(color, x, y)));
    fill(this.node, this.#checks, pixels, this.#frame);
    if (!this.#moveTo(this.#cursor)) this.#moveTo([0, 0]);
  }

  /** @param {number[]} place */
  #moveTo(place) {
    if (place.some((at, axis) => at < 0 || at >= this.#size[axis])) return false;
    this.#cursor = place;
    this.#frame.setAttribute("transform", `translate(${place})`);
    return true;
  }
}
