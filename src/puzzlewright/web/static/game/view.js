// The board on the stage.

import { byId, fill, svgElement } from "../common/dom.js";
import { Renderer, scaleFor, whole } from "./board.js";

const MARGIN = 12;
const FRAME_MS = 1000 / 60;
/** A gliding camera that is within this many cells of its target has arrived. */
const NEAR = 0.01;

/** Draws the camera's part of a board, centred on the stage, in whole screen pixels. */
export class BoardView {
  #room;
  #canvas;
  #overlays;
  #scene = null;
  #game = null;
  #layout = "";
  #renderer;
  /** The board that the canvas holds, and the camera through which it does. */
  #shown = null;
  #frame;

  /** The canvas and the SVG for overlays share a parent, which is placed inside `room`. */
  constructor(room, canvas, overlays) {
    this.#room = room;
    this.#canvas = canvas;
    this.#overlays = overlays;
    new ResizeObserver(() => this.#scene && this.show(this.#scene)).observe(room);
  }

  /** A camera with a `speed` glides to its place, if the last scene had the same `origin`. */
  show(scene) {
    const target = scene.camera ?? whole(scene.board);
    const isContinued = scene.origin !== undefined && scene.origin === this.#scene?.origin;
    this.#scene = scene;
    byId("status-line").textContent = scene.status ?? "";
    this.#fit(scene.game, target);
    cancelAnimationFrame(this.#frame);
    if (target.speed && isContinued && this.#shown) this.#glide(target, 0);
    else this.#draw(target);
  }

  /** The `[x, y]` of the board's cell under a pointer, or null. */
  cellAt({ clientX, clientY }) {
    if (!this.#shown) return null;
    const { board, camera } = this.#shown;
    const box = this.#canvas.getBoundingClientRect();
    const [across, down] = [(clientX - box.left) / box.width, (clientY - box.top) / box.height];
    const [x, y] = [Math.floor(camera.x + across * camera.width), Math.floor(camera.y + down * camera.height)];
    const isInView = across >= 0 && across < 1 && down >= 0 && down < 1;
    return isInView && x >= 0 && x < board.width && y >= 0 && y < board.height ? [x, y] : null;
  }

  /** An SVG group over the board, in units of cells. Its name is its id. */
  overlay(name) {
    return this.#overlays.getElementById(name) ?? this.#overlays.appendChild(svgElement("g", { id: name }));
  }

  /** Frames the cell `{ x, y }`, or with null none. */
  mark(cell) {
    fill(this.overlay("mark"), cell && svgElement("rect", { x: cell.x, y: cell.y, width: 1, height: 1, rx: 0.1 }));
  }

  #glide(target, milliseconds) {
    const { x, y } = this.#shown.camera;
    if (Math.hypot(target.x - x, target.y - y) < NEAR) return this.#draw(target);
    const share = 1 - (1 - Math.min(1, target.speed)) ** (milliseconds / FRAME_MS);
    this.#draw({ ...target, x: x + (target.x - x) * share, y: y + (target.y - y) * share });
    const before = performance.now();
    this.#frame = requestAnimationFrame(() => this.#glide(target, performance.now() - before));
  }

  #draw(camera) {
    const { board } = this.#scene;
    const place = ({ board, camera }) => [board.width, board.height, camera.x, camera.y].join();
    const isStill = this.#shown && place(this.#shown) === place({ board, camera });
    this.#renderer.draw(this.#canvas.getContext("2d"), board, camera, isStill ? this.#shown.board : null);
    // A painter changes its board in place.
    this.#shown = { board: { width: board.width, height: board.height, cells: board.cells.slice() }, camera };
    this.#overlays.setAttribute("viewBox", `${camera.x} ${camera.y} ${camera.width} ${camera.height}`);
  }

  /** Sizes and places the canvas. */
  #fit(game, camera) {
    const ratio = window.devicePixelRatio;
    const [roomWidth, roomHeight] = [this.#room.clientWidth, this.#room.clientHeight];
    const layout = [camera.width, camera.height, roomWidth, roomHeight, ratio].join();
    if (layout === this.#layout && game === this.#game) return;

    const [width, height] = [camera.width * game.prelude.sprite_size[0], camera.height * game.prelude.sprite_size[1]];
    const fitting = Math.max(0, Math.min((roomWidth - 2 * MARGIN) / width, (roomHeight - 2 * MARGIN) / height) * ratio);
    const scale = scaleFor(game, fitting);
    [this.#game, this.#layout, this.#shown] = [game, layout, null];
    this.#renderer = new Renderer(game, scale);
    Object.assign(this.#canvas, { width: width * scale, height: height * scale });
    // A level too big for whole pixels is shrunk, rather than cut off.
    const shown = Math.min(scale, fitting);
    this.#canvas.classList.toggle("shrunk", shown < scale);
    const pixels = (length) => `${Math.round(length) / ratio}px`;
    Object.assign(this.#canvas.parentElement.style, {
      width: pixels(width * shown),
      height: pixels(height * shown),
      left: pixels((roomWidth * ratio - width * shown) / 2),
      top: pixels((roomHeight * ratio - height * shown) / 2),
    });
  }
}
