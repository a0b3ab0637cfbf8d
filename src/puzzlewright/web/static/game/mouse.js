// Games that are played by clicking and dragging on their cells.

import { byId } from "../common/dom.js";
import { mouseMove } from "./moves.js";

const [LEFT, RIGHT] = [0, 1];
/** The game's buttons, by the browser's numbers. */
const BUTTONS = { 0: LEFT, 2: RIGHT };

export const isUsed = ({ down, drag, up }) => down || drag || up;

/** The cells after `from` that the straight line to `to` passes through, each beside the last. A quick pointer skips some. */
function path(from, to) {
  const cell = from.map(Math.floor);
  const end = to.map(Math.floor);
  // How far along the line it leaves the cell on an axis.
  const leaves = (axis) => (cell[axis] === end[axis] ? Infinity : (cell[axis] + (to[axis] > from[axis]) - from[axis]) / (to[axis] - from[axis]));
  const cells = [];
  while (cell[0] !== end[0] || cell[1] !== end[1]) {
    const axis = leaves(0) <= leaves(1) ? 0 : 1;
    cell[axis] += Math.sign(end[axis] - cell[axis]);
    cells.push([...cell]);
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
    held = { button, cell, use, last: event };
    if (use.down) press(mouseMove(cell, button, use.up && "down"));
  });
  area.addEventListener("pointermove", (event) => {
    if (!held) return;
    // Both ends are placed through the camera as it is now, since it may have moved under the pointer.
    const [from, to] = [view.pointAt(held.last), view.pointAt(event)];
    held.last = event;
    if (!to) return;
    const cells = [...(from ? path(from, to) : []), to.map(Math.floor)];
    for (const cell of cells) {
      if (held.use.drag && uses() && cell.join() !== held.cell.join()) press(mouseMove(cell, held.button, "drag"));
      held.cell = cell;
    }
  });
  area.addEventListener("lostpointercapture", () => {
    if (held?.use.up && uses()) press(mouseMove(held.cell, held.button, held.use.down && "up"));
    held = null;
  });
}
