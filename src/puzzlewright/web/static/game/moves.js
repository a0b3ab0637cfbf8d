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
