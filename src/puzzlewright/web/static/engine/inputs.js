// Moves as the kernels take them: engine/moves.py, for a page.

const KEYS = ["U", "D", "L", "R", "X"];
const EVENTS = [undefined, "down", "drag", "up"];
const COORDINATE_BITS = 13;
const FIRST_MOUSE_CODE = 8;

function clickOf(move) {
  const found = /^([([])(\d{1,4}),(\d{1,4})(?::(down|drag|up))?[)\]]$/.exec(move);
  return found && { button: found[1] === "(" ? 0 : 1, x: Number(found[2]), y: Number(found[3]), event: found[4] };
}

export const isClick = (move) => clickOf(move) !== null;

/** It is -1 for a tick, and for a turn with no input. */
export function keyCode(move) {
  const click = clickOf(move);
  if (!click) return KEYS.indexOf(move);
  const cell = (click.x << COORDINATE_BITS) | click.y;
  return FIRST_MOUSE_CODE + ((cell << 3) | (click.button << 2) | EVENTS.indexOf(click.event));
}

/** What runs a turn: a key itself, or none, one or two of a click's events. */
export function halvesOf(level, move) {
  if (/^[UDLRXTZS]$/.test(move)) return [move];
  const click = clickOf(move);
  if (!click) throw new Error(`${JSON.stringify(move)} is not a move.`);
  if (click.x >= level.width || click.y >= level.height) return [];
  const events = (click.event ? [click.event] : ["down", "up"]).filter((event) => level.game.mouse[click.button][event]);
  return events.length === 1 ? [move] : events.map((event) => `${move.slice(0, -1)}:${event}${move.at(-1)}`);
}
