// Drawing boards. A board is `{ width, height, cells }`: in column order, a stack of objects for each cell.

const NO_POSES = new Map();
const EMPTY = { objects: [], key: "" };

/** A cell that holds the objects with these ids, bottom first. */
export const stackOf = (objects) => ({ objects, key: objects.join() });

export const whole = ({ width, height }) => ({ x: 0, y: 0, width, height });

const newCanvas = (width, height) => Object.assign(document.createElement("canvas"), { width, height });
const range = (from, to) => Array.from({ length: Math.max(0, to - from) }, (_, index) => from + index);

/** Draws one game's cells at one scale. */
export class Renderer {
  cellWidth;
  cellHeight;
  /** Whether any sprite reaches outside its cell, so that cells cannot be drawn one without another. */
  spills;
  #game;
  #scale;
  #images = new Map();
  #tiles = new Map();

  constructor(game, scale) {
    const [width, height] = game.prelude.sprite_size;
    this.#game = game;
    this.#scale = scale;
    [this.cellWidth, this.cellHeight] = [Math.round(width * scale), Math.round(height * scale)];
    const spills = (sprite, id) => {
      const [left, top] = game.offsets[id];
      return left < 0 || top < 0 || left + sprite[0]?.length > width || top + sprite.length > height;
    };
    this.spills = game.layer_groups.length > 0 && game.sprites.some(spills);
  }

  /** A canvas of one cell, on the game's background colour. */
  tile({ objects, key }) {
    if (!this.#tiles.has(key)) {
      const tile = newCanvas(this.cellWidth, this.cellHeight);
      const context = tile.getContext("2d");
      this.#clear(context);
      for (const id of objects) this.#drawObject(context, id, 0, 0);
      this.#tiles.set(key, tile);
    }
    return this.#tiles.get(key);
  }

  /**
   * Fills a canvas with the camera's part of a board. `shown` is what it holds through the same camera, and
   * `poses` are those of an `Animation`.
   */
  draw(context, board, camera, shown = null, poses = NO_POSES) {
    const isTiled = !this.spills && poses.size === 0;
    // A gliding camera shows what spills over from just outside it, too.
    const rim = camera.speed && !isTiled ? 1 : 0;
    const columns = range(Math.floor(camera.x) - rim, Math.min(board.width, Math.ceil(camera.x + camera.width) + rim));
    const rows = range(Math.floor(camera.y) - rim, Math.min(board.height, Math.ceil(camera.y + camera.height) + rim));
    const [left, top] = [Math.round(camera.x * this.cellWidth), Math.round(camera.y * this.cellHeight)];
    const stackAt = (cells, x, y) => (x >= 0 && y >= 0 && cells[x * board.height + y]) || EMPTY;
    if (!isTiled || !shown) this.#clear(context);
    if (isTiled) {
      for (const x of columns) {
        for (const y of rows) {
          const stack = stackAt(board.cells, x, y);
          if (shown && stackAt(shown.cells, x, y).key === stack.key) continue;
          context.drawImage(this.tile(stack), x * this.cellWidth - left, y * this.cellHeight - top);
        }
      }
      return;
    }
    for (const group of this.#game.layer_groups) {
      const members = new Set(group.objects);
      const drawCell = (x, y) => {
        const [{ objects }, posed] = [stackAt(board.cells, x, y), y >= 0 && poses.get(x * board.height + y)];
        // An object that was destroyed is still drawn while it has a pose.
        for (const id of posed ? [...new Set([...objects, ...posed.keys()])].sort((a, b) => a - b) : objects) {
          if (members.has(id)) this.#drawObject(context, id, x * this.cellWidth - left, y * this.cellHeight - top, posed && posed.get(id));
        }
      };
      const xs = group.right_to_left ? [...columns].reverse() : columns;
      const ys = group.bottom_to_top ? [...rows].reverse() : rows;
      if (group.by_columns) xs.forEach((x) => ys.forEach((y) => drawCell(x, y)));
      else ys.forEach((y) => xs.forEach((x) => drawCell(x, y)));
    }
  }

  #clear(context) {
    context.fillStyle = this.#game.prelude.background_color;
    context.fillRect(0, 0, context.canvas.width, context.canvas.height);
  }

  #drawObject(context, id, left, top, pose) {
    const { offsets, sprites, texts } = this.#game;
    const [across, down] = texts[id] ? [0, 0] : offsets[id];
    const [x, y] = [left + across * this.#scale, top + down * this.#scale];
    if (!this.#images.has(id)) this.#images.set(id, texts[id] ? this.#textImage(texts[id]) : this.#image(sprites[id]));
    const image = this.#images.get(id);
    if (!image) return;
    if (!pose) return context.drawImage(image, Math.round(x), Math.round(y));
    const [width, height] = [image.width * pose.zoom, image.height * pose.zoom];
    const inset = (1 - pose.zoom) / 2;
    const corner = [x + (pose.x + inset) * this.cellWidth, y + (pose.y + inset) * this.cellHeight].map(Math.floor);
    context.save();
    context.globalAlpha = Math.max(0, Math.min(1, pose.fade));
    context.translate(corner[0] + width / 2, corner[1] + height / 2);
    context.rotate(2 * Math.PI * pose.turn);
    context.drawImage(image, -width / 2, -height / 2, width, height);
    context.restore();
  }

  #textImage({ text, color, height }) {
    const image = newCanvas(this.cellWidth, this.cellHeight);
    const style = { font: `${height * this.cellHeight * this.#game.prelude.font_size}px Game, monospace`, fillStyle: color, textAlign: "center", textBaseline: "middle" };
    Object.assign(image.getContext("2d"), style).fillText(text, this.cellWidth / 2, this.cellHeight / 2);
    return image;
  }

  /** Null for a sprite with nothing to draw. */
  #image(sprite) {
    if (!sprite.some((row) => row.some(Boolean))) return null;
    // The official language stretches a sprite of any size to its cell; Next leaves it as it is.
    const isStretched = this.#game.layer_groups.length === 0;
    const pixel = isStretched ? Math.max(1, Math.floor(this.cellWidth / sprite.length)) : this.#scale;
    const edge = (index) => Math.round(index * pixel);
    const image = newCanvas(Math.max(1, edge(sprite[0].length)), Math.max(1, edge(sprite.length)));
    const context = image.getContext("2d");
    sprite.forEach((row, y) => {
      const height = this.#game.prelude.scanline ? Math.ceil(pixel / 2) : edge(y + 1) - edge(y);
      row.forEach((colour, x) => {
        if (!colour) return;
        context.fillStyle = colour;
        context.fillRect(edge(x), edge(y), edge(x + 1) - edge(x), height);
      });
    });
    return image;
  }
}

/** A canvas of one cell, `size` pixels wide, with the given objects on it. */
export function drawTile(game, objects, size) {
  return new Renderer(game, size / game.prelude.sprite_size[0]).tile(stackOf(objects));
}

/** A canvas of the camera's part of a board, at the largest whole scale that keeps it within `side` pixels. */
export function drawBoard(game, board, side, camera = whole(board)) {
  const [width, height] = game.prelude.sprite_size;
  const room = side / Math.max(camera.width * width, camera.height * height);
  const renderer = new Renderer(game, Math.max(1, Math.floor(room)));
  const canvas = newCanvas(camera.width * renderer.cellWidth, camera.height * renderer.cellHeight);
  renderer.draw(canvas.getContext("2d"), board, camera);
  return canvas;
}
