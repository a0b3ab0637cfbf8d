// The board on the stage.

import { byId, fill, svgElement } from "../common/dom.js";
import { Renderer, whole } from "./board.js";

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
  #animatedSince = 0;

  /** The canvas and the SVG for overlays share a parent, which is placed inside `room`. */
  constructor(room, canvas, overlays) {
    this.#room = room;
    this.#canvas = canvas;
    this.#overlays = overlays;
    new ResizeObserver(() => this.#scene && this.show(this.#scene)).observe(room);
  }

  /** A camera with a `speed` glides to its place, if the last scene had the same `origin`. An `animation` plays once. */
  show(scene) {
    const target = scene.camera ?? whole(scene.board);
    const isContinued = scene.origin !== undefined && scene.origin === this.#scene?.origin;
    if (scene.animation !== this.#scene?.animation) this.#animatedSince = performance.now();
    this.#scene = scene;
    this.#showStatus(scene.status ?? "");
    this.#fit(scene.game, target);
    cancelAnimationFrame(this.#frame);
    this.#animate(target, isContinued && this.#shown ? 0 : Infinity);
  }

  /** Draws every sprite anew, as a font that has loaded calls for. */
  redraw() {
    this.#game = null;
    if (this.#scene) this.show(this.#scene);
  }

  /** The `[x, y]` of the board's cell under a pointer, or null. */
  cellAt(pointer) {
    return this.pointAt(pointer)?.map(Math.floor) ?? null;
  }

  /** The same, with the fractions of a cell. */
  pointAt({ clientX, clientY }) {
    if (!this.#shown) return null;
    const { board, camera } = this.#shown;
    const box = this.#canvas.getBoundingClientRect();
    const [across, down] = [(clientX - box.left) / box.width, (clientY - box.top) / box.height];
    const [x, y] = [camera.x + across * camera.width, camera.y + down * camera.height];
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

  #showStatus(text) {
    const line = byId("status-line");
    if (line.textContent === text) return;
    line.textContent = text;
    line.style.setProperty("--letters", text.length || 1);
  }

  /** Draws one frame, so many milliseconds after the last, and asks for another until all is at rest. */
  #animate(target, milliseconds) {
    const now = performance.now();
    const { x, y } = this.#shown?.camera ?? target;
    const isGliding = target.speed && milliseconds < Infinity && Math.hypot(target.x - x, target.y - y) >= NEAR;
    const share = 1 - (1 - Math.min(1, target.speed)) ** (milliseconds / FRAME_MS);
    const poses = this.#scene.animation?.posesAt((now - this.#animatedSince) / 1000);
    this.#draw(isGliding ? { ...target, x: x + (target.x - x) * share, y: y + (target.y - y) * share } : target, poses);
    if (isGliding || poses?.size) this.#frame = requestAnimationFrame(() => this.#animate(target, performance.now() - now));
  }

  #draw(camera, poses) {
    const { board } = this.#scene;
    const place = ({ board, camera }) => [board.width, board.height, camera.x, camera.y].join();
    const isStill = this.#shown && !this.#shown.isPosed && place(this.#shown) === place({ board, camera });
    this.#renderer.draw(this.#canvas.getContext("2d"), board, camera, isStill ? this.#shown.board : null, poses);
    // A painter changes its board in place.
    this.#shown = { board: { width: board.width, height: board.height, cells: board.cells.slice() }, camera, isPosed: poses?.size > 0 };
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
    const scale = Math.max(1, Math.floor(fitting));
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
