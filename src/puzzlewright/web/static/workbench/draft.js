// A level as the painter holds it: `{ width, height, cells, locked }`, never changed in place.
//
// Cells are in column order, and each is the sorted names of its objects, so that a draft outlasts an edit
// of the game. `locked` has a flag for each cell.

import { stackOf } from "../game/board.js";

export const MOST_SIDE = 250;

export const indexOf = (draft, [x, y]) => x * draft.height + y;
export const placeOf = (draft, index) => [Math.floor(index / draft.height), index % draft.height];
export const placesWhere = (draft, test) => draft.cells.flatMap((cell, index) => (test(cell, index) ? [placeOf(draft, index)] : []));
export const lockedPlaces = (draft) => placesWhere(draft, (_, index) => draft.locked[index]);

const isSameSize = (a, b) => a.width === b.width && a.height === b.height;
export const isSameCell = (a, b) => a === b || a.join() === b.join();

/** Locks aside. */
export function isSameBoard(a, b) {
  return a.cells === b.cells || (isSameSize(a, b) && a.cells.every((cell, index) => isSameCell(cell, b.cells[index])));
}

/** From the server's form. It takes the locks of `other`, if that has its size. */
export function unpacked({ width, height, stacks, cells }, other = null) {
  const locked = other && isSameSize(other, { width, height }) ? other.locked : cells.map(() => false);
  return { width, height, cells: cells.map((index) => stacks[index]), locked };
}

export function packed({ width, height, cells }) {
  const stacks = new Map(cells.map((cell) => [cell.join(), cell]));
  const indexes = new Map([...stacks.keys()].map((key, index) => [key, index]));
  return { width, height, stacks: [...stacks.values()], cells: cells.map((cell) => indexes.get(cell.join())) };
}

/** As the player draws it. An object that the game has lost is left out. */
export function drawable(draft, game) {
  const { width, height, stacks, cells } = packed(draft);
  const drawn = stacks.map((names) => stackOf(idsOf(names, game)));
  return { width, height, cells: cells.map((index) => drawn[index]) };
}

/** With each object's name changed by `rename`, and the object left out where that gives null. */
export function renamed(draft, rename) {
  if (draft.cells.every((cell) => cell.every((name) => rename(name) === name))) return draft;
  return { ...draft, cells: draft.cells.map((cell) => cell.map(rename).filter(Boolean).sort()) };
}

/** Without the objects that the game has lost. */
export function fitted(draft, { objects, background, background_layer: floor }) {
  const layers = new Map(objects.map(({ name, layer }) => [name, layer]));
  const known = renamed(draft, (name) => (layers.has(name) ? name : null));
  if (known === draft) return draft;
  return { ...known, cells: known.cells.map((cell) => (cell.some((name) => layers.get(name) === floor) ? cell : [...cell, ...background].sort())) };
}

export function idsOf(names, game) {
  return names.map((name) => game.names.indexOf(name)).filter((id) => id >= 0).sort((a, b) => a - b);
}

/** Whether an object draws nothing. */
export function isInvisible(name, game) {
  const id = game.names.indexOf(name);
  return id >= 0 && !game.texts[id] && !game.sprites[id].some((row) => row.some(Boolean));
}

export function withCell(draft, place, names) {
  const [index, cell] = [indexOf(draft, place), names.toSorted()];
  return isSameCell(draft.cells[index], cell) ? draft : { ...draft, cells: draft.cells.with(index, cell) };
}

export function withLock(draft, place, isLocked) {
  const index = indexOf(draft, place);
  return draft.locked[index] === isLocked ? draft : { ...draft, locked: draft.locked.with(index, isLocked) };
}

function commonest(cells) {
  const groups = [...Map.groupBy(cells, (cell) => cell.join()).values()];
  return groups.reduce((most, group) => (group.length > most.length ? group : most))[0];
}

function isOn(draft, side, [x, y]) {
  return { left: x === 0, right: x === draft.width - 1, top: y === 0, bottom: y === draft.height - 1 }[side];
}

const edge = (draft, sides) => draft.cells.filter((_, index) => sides.some((side) => isOn(draft, side, placeOf(draft, index))));

/** With a line more or less on one side. A new line is filled with what that edge has most of. */
export function resized(draft, side, change) {
  const isAcross = side === "left" || side === "right";
  const [width, height] = [draft.width + (isAcross ? change : 0), draft.height + (isAcross ? 0 : change)];
  if (Math.min(width, height) < 1 || Math.max(width, height) > MOST_SIDE) return draft;
  const filler = commonest(edge(draft, [side]));
  const sources = Array.from({ length: width * height }, (_, index) => {
    const [x, y] = placeOf({ height }, index);
    const old = [x - (side === "left" ? change : 0), y - (side === "top" ? change : 0)];
    return old[0] >= 0 && old[0] < draft.width && old[1] >= 0 && old[1] < draft.height ? indexOf(draft, old) : -1;
  });
  const cells = sources.map((index) => draft.cells[index] ?? filler);
  return { width, height, cells, locked: sources.map((index) => draft.locked[index] ?? false) };
}

/** An empty room of the same size: what the edge has most of, around bare floor. */
export function emptied(draft, background) {
  const sides = ["left", "right", "top", "bottom"];
  const bare = draft.cells.filter((cell) => cell.length === 1);
  const [wall, floor] = [commonest(edge(draft, sides)), bare.length > 0 ? commonest(bare) : background];
  const cells = draft.cells.map((_, index) => (sides.some((side) => isOn(draft, side, placeOf(draft, index))) ? wall : floor));
  return { ...draft, cells, locked: cells.map(() => false) };
}
