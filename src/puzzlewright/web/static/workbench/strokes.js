// Painting on the stage, with a pointer or with a cursor that the arrow keys move.

import { fill } from "../common/dom.js";
import { indexOf, withCell, withLock } from "./draft.js";
import { frame } from "./marks.js";

const ARROWS = { ArrowUp: [0, -1], ArrowDown: [0, 1], ArrowLeft: [-1, 0], ArrowRight: [1, 0] };

/** The cells after `from` on the way to `to`, so that a quick drag leaves no gaps. */
function between([fromX, fromY], [toX, toY]) {
  const steps = Math.max(Math.abs(toX - fromX), Math.abs(toY - fromY));
  const at = (from, to, step) => Math.round(from + ((to - from) * step) / steps);
  return Array.from({ length: steps }, (_, index) => [at(fromX, toX, index + 1), at(fromY, toY, index + 1)]);
}

/** `canvas` gives the `draft` (null while there is none to paint on), and takes `change(draft, options)` and `point(place)`. */
export class Strokes {
  /** "brush", "erase", "pick" or "lock". */
  tool = "brush";
  #canvas;
  #palette;
  #overlay;
  #cursor = [0, 0];
  #stroke = null;

  constructor(stage, view, palette, canvas) {
    this.#canvas = canvas;
    this.#palette = palette;
    this.#overlay = view.overlay("cursor");
    let pointer = null;
    stage.addEventListener("pointerdown", (event) => {
      const place = canvas.draft && view.cellAt(event);
      if (!place) return;
      pointer = event.pointerId;
      stage.setPointerCapture(pointer);
      this.#moveTo(place);
      this.#begin(event.button === 2 ? "erase" : event.altKey || event.button === 1 ? "pick" : this.tool);
    });
    stage.addEventListener("pointermove", (event) => {
      const place = canvas.draft && view.cellAt(event);
      if (!place) return;
      for (const next of between(this.#cursor, place)) {
        this.#moveTo(next);
        if (event.pointerId === pointer) this.#stroke?.();
      }
    });
    stage.addEventListener("lostpointercapture", () => (pointer = this.#stroke = null));
    stage.addEventListener("contextmenu", (event) => canvas.draft && event.preventDefault());
  }

  /** Whether the key was one for the cursor. With Shift, the arrows draw a line. */
  press({ key, shiftKey }) {
    if (key in ARROWS) {
      if (shiftKey && !this.#stroke) this.#begin(this.tool);
      this.#moveTo(this.#cursor.map((along, axis) => along + ARROWS[key][axis]));
      if (shiftKey) this.#stroke?.();
      else this.#stroke = null;
    } else if ([" ", "Enter", "Delete", "Backspace"].includes(key)) {
      this.#begin(key === " " || key === "Enter" ? this.tool : "erase");
      this.#stroke = null;
    } else {
      this.#stroke = null;
      return false;
    }
    return true;
  }

  /** Keeps the cursor on a board that may have changed. */
  refresh() {
    this.#moveTo(this.#cursor);
  }

  #moveTo([x, y]) {
    const { draft } = this.#canvas;
    if (!draft) return fill(this.#overlay);
    this.#cursor = [Math.max(0, Math.min(draft.width - 1, x)), Math.max(0, Math.min(draft.height - 1, y))];
    fill(this.#overlay, frame(this.#cursor, "shadow"), frame(this.#cursor));
    this.#canvas.point(this.#cursor);
  }

  /** A stroke's first cell decides whether it locks or unlocks, and which layer it erases. */
  #begin(tool) {
    const [canvas, palette] = [this.#canvas, this.#palette];
    const index = () => indexOf(canvas.draft, this.#cursor);
    const cell = () => canvas.draft.cells[index()];
    if (tool === "pick") return palette.pick(cell());
    const locks = !canvas.draft.locked[index()];
    let [layer, merged] = [null, false];
    const tools = {
      brush: () => withCell(canvas.draft, this.#cursor, palette.painted(cell())),
      erase: () => withCell(canvas.draft, this.#cursor, palette.erased(cell(), (layer ??= palette.topLayer(cell())))),
      lock: () => withLock(canvas.draft, this.#cursor, locks),
    };
    this.#stroke = () => {
      const next = tools[tool]();
      if (next === canvas.draft) return;
      canvas.change(next, { merged });
      merged = true;
    };
    this.#stroke();
  }
}
