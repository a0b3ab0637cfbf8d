// Games that are played by clicking and dragging on their cells.

import { byId } from "../common/dom.js";
import { mouseMove } from "./moves.js";

const [LEFT, RIGHT] = [0, 1];
/** The game's buttons, by the browser's numbers. */
const BUTTONS = { 0: LEFT, 2: RIGHT };

export const isUsed = ({ down, drag, up }) => down || drag || up;

/** The cells after `from` on the way to `to`, each beside the last. A quick pointer skips some. */
function path([x, y], [toX, toY]) {
  const cells = [];
  while (x !== toX || y !== toY) {
    if (Math.abs(toX - x) >= Math.abs(toY - y)) x += Math.sign(toX - x);
    else y += Math.sign(toY - y);
    cells.push([x, y]);
  }
  return cells;
}

/** `uses()` gives what each button does in the game, or null while the board takes no clicks. */
export function listenToMouse(view, uses, press) {
  const area = byId("view");
  const swap = byId("right-click");
  let held = null;
  swap.addEventListener("click", () => swap.setAttribute("aria-pressed", swap.getAttribute("aria-pressed") !== "true"));
  area.addEventListener("contextmenu", (event) => uses()?.some(isUsed) && event.preventDefault());
  area.addEventListener("pointerdown", (event) => {
    const isSwapped = !swap.hidden && swap.getAttribute("aria-pressed") === "true";
    const [button, cell] = [isSwapped ? RIGHT : BUTTONS[event.button], view.cellAt(event)];
    const use = uses()?.[button];
    if (!cell || !use || !isUsed(use)) return;
    // Otherwise a touch would also be a swipe or the action key.
    event.stopPropagation();
    area.setPointerCapture(event.pointerId);
    held = { button, cell, use };
    if (use.down) press(mouseMove(cell, button, use.up && "down"));
  });
  area.addEventListener("pointermove", (event) => {
    const cell = held && view.cellAt(event);
    if (!cell) return;
    if (held.use.drag && uses()) for (const entered of path(held.cell, cell)) press(mouseMove(entered, held.button, "drag"));
    held.cell = cell;
  });
  area.addEventListener("lostpointercapture", () => {
    if (held?.use.up && uses()) press(mouseMove(held.cell, held.button, held.use.down && "up"));
    held = null;
  });
}
