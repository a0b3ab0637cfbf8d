// The letters of moves, and their names.

export const ACTION = "X";
export const TICK = "T";
export const UNDO = "Z";
export const RESTART = "S";
/** Not a move: one turn of an `again` chain. */
export const AGAIN = ".";

/** Each name is also the name of an icon. */
export const MOVE_NAMES = { U: "up", D: "down", L: "left", R: "right", X: "action", T: "tick", Z: "undo", S: "restart" };

export const isDirection = (move) => "UDLR".includes(move);
export const goesBack = (move) => move === UNDO || move === RESTART;

/** Button 0 is the left one. `event` is `down`, `drag` or `up`, or is left out for a whole click. */
export function mouseMove([x, y], button, event) {
  const inside = `${x},${y}${event ? `:${event}` : ""}`;
  return button === 0 ? `(${inside})` : `[${inside}]`;
}

/** The `x`, `y` and `button` of a move of the mouse, or null for a key. */
export function clickOf(move) {
  const found = /^([([])(\d+),(\d+)/.exec(move);
  return found && { x: Number(found[2]), y: Number(found[3]), button: found[1] === "(" ? 0 : 1 };
}
