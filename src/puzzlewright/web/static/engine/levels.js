// Levels as Python packs them (see wasm/levels.py), and their boards.
//
// A board keeps the engine's `bits`: for each of the level's `objects`, a plane with a bit per cell in
// column order. Its `cells` say the same in the form that is drawn.

export async function inflate(bytes) {
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

/** Each level is plain data, so it can be posted to a worker. */
export async function unpackLevels(packed) {
  const bytes = await inflate(packed);
  const start = 4 + new DataView(bytes.buffer).getUint32(0, true);
  const header = JSON.parse(new TextDecoder().decode(bytes.subarray(4, start)));
  const tables = new Uint8Array(bytes.length - start);
  const words = tables.length / 4;
  for (let at = 0; at < tables.length; at++) tables[at] = bytes[start + (at & 3) * words + (at >> 2)];
  let end = 0;
  const [sizes, blobs] = [header.blobs, new Array(header.blobs.length)];
  const shortestFirst = [...sizes.keys()].sort((one, other) => sizes[one] - sizes[other]);
  for (const index of shortestFirst) blobs[index] = tables.subarray(end, (end += sizes[index]));
  return header.levels.map((level) => ({ ...level, game: header.game, blobs }));
}

/** In 32-bit words. */
export const planeSize = ({ width, height }) => 2 * Math.ceil((width * height) / 64);

export const hasSameBits = (one, other) => one.every((word, index) => word === other[index]);

const EMPTY = { objects: [], key: "" };

/** The board with these bits. It is `before` itself, if nothing differs. */
export function boardOfBits(level, bits, before = null) {
  if (before && hasSameBits(bits, before.bits)) return before;
  const { width, height, objects } = level;
  const size = planeSize(level);
  const cells = before ? before.cells.slice() : new Array(width * height).fill(EMPTY);
  const stacks = new Map();
  for (let word = 0; word < size; word++) {
    let changed = 0;
    for (let at = word; at < bits.length; at += size) changed |= bits[at] ^ (before ? before.bits[at] : 0);
    for (; changed; changed &= changed - 1) {
      const bit = changed & -changed;
      const ids = objects.filter((_, plane) => bits[plane * size + word] & bit).sort((a, b) => a - b);
      const key = ids.join();
      if (!stacks.has(key)) stacks.set(key, { objects: ids, key });
      cells[32 * word + 31 - Math.clz32(bit)] = stacks.get(key);
    }
  }
  return { width, height, cells, bits };
}

/** The level as it is written. */
export function startBoard(level) {
  return boardOfBits(level, new Int32Array(level.blobs[level.start].slice().buffer));
}

/** A board that names its objects, so that it outlasts an edit that renumbers them. */
export function checkpointOf(level, board, count) {
  const stacks = new Map(board.cells.map((cell) => [cell.key, cell.objects]));
  const indexes = new Map([...stacks.keys()].map((key, index) => [key, index]));
  return {
    stacks: [...stacks.values()].map((ids) => ids.map((id) => level.game.objects[id][0]).sort()),
    cells: board.cells.map((cell) => indexes.get(cell.key)),
    count,
  };
}

/** Null if the level can no longer hold the checkpoint. */
export function checkpointBoard(level, { stacks, cells }) {
  const known = new Map(level.objects.map((id, plane) => [level.game.objects[id][0], plane]));
  const layerOf = (name) => level.game.objects[level.objects[known.get(name)]][1];
  const fits = (names) => names.every((name) => known.has(name)) && new Set(names.map(layerOf)).size === names.length;
  if (cells.length !== level.width * level.height || !stacks.every(fits)) return null;
  if (!cells.every((index) => stacks[index])) return null;
  const size = planeSize(level);
  const bits = new Int32Array(size * level.objects.length);
  cells.forEach((index, cell) => {
    for (const name of stacks[index]) bits[known.get(name) * size + (cell >> 5)] |= 1 << (cell & 31);
  });
  return boardOfBits(level, bits);
}
