// Boards as the page holds them, and drawing them on a canvas.

import { svgElement } from "../common/dom.js";

const SPRITE_SIZE = 5;
const MARGIN = 12;

/**
 * The board that a patch from the server makes of `board`. Its cells are in column order, and each is
 * the ids of its objects, bottom first.
 */
export function patched(board, { width, height, stacks }) {
  const cells = board ? board.cells.slice() : new Array(width * height);
  for (const { objects, cells: indexes } of stacks) {
    const stack = { objects, key: objects.join() };
    for (const index of indexes) cells[index] = stack;
  }
  return { width, height, cells };
}

/** A cell of `size` pixels with the given objects drawn on it. */
export function drawTile(game, objects, size) {
  const tile = Object.assign(document.createElement("canvas"), { width: size, height: size });
  const context = tile.getContext("2d");
  context.fillStyle = game.prelude.background_color;
  context.fillRect(0, 0, size, size);
  for (const id of objects) {
    const sprite = game.sprites[id];
    const pixel = Math.max(1, Math.floor(size / sprite.length));
    const pixelHeight = game.prelude.scanline ? Math.ceil(pixel / 2) : pixel;
    sprite.forEach((row, y) =>
      row.forEach((colour, x) => {
        if (!colour) return;
        context.fillStyle = colour;
        context.fillRect(x * pixel, y * pixel, pixel, pixelHeight);
      }),
    );
  }
  return tile;
}

/** Draws the camera's part of a board, centred on the stage, in whole screen pixels. */
export class BoardView {
  #stage;
  #canvas;
  #lights;
  #scene = null;
  #layout = "";
  #tiles = new Map();
  #drawn = [];

  constructor(stage, canvas, lights) {
    this.#stage = stage;
    this.#canvas = canvas;
    this.#lights = lights;
    new ResizeObserver(() => this.#scene && this.show(this.#scene)).observe(stage);
  }

  /** A group over the board, in units of cells. */
  overlay(name) {
    return this.#lights.querySelector(`#${name}`) ?? this.#lights.appendChild(svgElement("g", { id: name }));
  }

  show(scene) {
    this.#scene = scene;
    const { game, board, camera } = scene;
    const size = this.#fit(game, camera);
    const context = this.#canvas.getContext("2d");
    for (let column = 0; column < camera.width; column++) {
      for (let row = 0; row < camera.height; row++) {
        const [x, y] = [camera.x + column, camera.y + row];
        const stack = x < board.width && y < board.height ? board.cells[x * board.height + y] : null;
        const key = stack?.key ?? "";
        const place = column * camera.height + row;
        if (this.#drawn[place] === key) continue;
        this.#drawn[place] = key;
        if (!this.#tiles.has(key)) this.#tiles.set(key, drawTile(game, stack?.objects ?? [], size));
        context.drawImage(this.#tiles.get(key), column * size, row * size);
      }
    }
    this.#lights.setAttribute("viewBox", `${camera.x} ${camera.y} ${camera.width} ${camera.height}`);
  }

  /** Sizes and places the canvas, and returns the size of a cell. */
  #fit(game, { width, height }) {
    const ratio = window.devicePixelRatio;
    const [stageWidth, stageHeight] = [this.#stage.clientWidth, this.#stage.clientHeight];
    const room = Math.min((stageWidth - 2 * MARGIN) / width, (stageHeight - 2 * MARGIN) / height) * ratio;
    const size = Math.max(1, Math.floor(room / SPRITE_SIZE)) * SPRITE_SIZE;
    const layout = [game.revision, width, height, stageWidth, stageHeight, ratio].join();
    if (layout === this.#layout) return size;

    this.#layout = layout;
    this.#tiles.clear();
    this.#drawn = [];
    Object.assign(this.#canvas, { width: width * size, height: height * size });
    // A level too big for whole pixels is shrunk, rather than cut off.
    const shown = Math.min(size, room);
    const pixels = (length) => `${Math.round(length) / ratio}px`;
    Object.assign(this.#canvas.parentElement.style, {
      width: pixels(width * shown),
      height: pixels(height * shown),
      left: pixels((stageWidth * ratio - width * shown) / 2),
      top: pixels((stageHeight * ratio - height * shown) / 2),
    });
    return size;
  }
}
