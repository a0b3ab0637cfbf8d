// Which cells are on screen. `engine/camera.py` decides the same for pictures.

import { whole } from "./board.js";

const clamped = (start, span, size) => Math.max(0, Math.min(start, size - span));

function firstPlayer({ player }, board) {
  const isPlayer = ({ objects }) => player.objects[player.needs_all ? "every" : "some"]((id) => objects.includes(id));
  const index = board.cells.findIndex(isPlayer);
  return index < 0 ? null : [Math.floor(index / board.height), index % board.height];
}

/** Where a `smoothscreen` view starts on one axis. It moves only when the player leaves a box at its centre. */
function smoothStart({ size, box, flicks }, axis, player, length, before) {
  const half = Math.floor(size[axis] / 2);
  if (before === undefined) return clamped(player - half, size[axis], length);
  const first = before + half - Math.floor(box[axis] / 2);
  const outside = Math.min(0, player - first) + Math.max(0, player - (first + box[axis] - 1));
  const shift = flicks ? Math.sign(outside) * Math.ceil(Math.abs(outside) / box[axis]) * box[axis] : outside;
  return clamped(before + shift, size[axis], length);
}

/** What a player sees of a board. With no player on it, the camera stays at `previous`. */
function follow(game, board, previous) {
  const { flickscreen, zoomscreen, smoothscreen } = game.prelude;
  const screen = flickscreen ?? zoomscreen ?? smoothscreen?.size;
  if (!screen || Math.min(...screen) <= 0) return whole(board);
  const player = firstPlayer(game, board);
  const start = (axis, length, before) => {
    if (!player) return before ?? 0;
    if (flickscreen) return player[axis] - (player[axis] % screen[axis]);
    if (zoomscreen) return clamped(player[axis] - Math.floor(screen[axis] / 2), screen[axis], length);
    return smoothStart(smoothscreen, axis, player[axis], length, before);
  };
  const [x, y] = [start(0, board.width, previous?.x), start(1, board.height, previous?.y)];
  return { x, y, width: screen[0], height: screen[1], speed: flickscreen || zoomscreen ? 0 : smoothscreen.speed };
}

/** Follows one play from board to board. Undo gives a board back, and its camera with it. */
export class Camera {
  #written;
  #game;
  #settings = "{}";
  #latest;
  #byBoard = new WeakMap();

  constructor(game) {
    this.#written = this.#game = game;
  }

  /** What to draw of the play as it stands. The scene's `game` has the settings that rules have changed. */
  sceneOf(play) {
    const { board, settings = {}, status = "" } = play;
    if (JSON.stringify(settings) !== this.#settings) {
      this.#settings = JSON.stringify(settings);
      const recoloured = this.#written.recolorings[settings.color_palette];
      this.#game = { ...this.#written, ...recoloured, prelude: { ...this.#written.prelude, ...recoloured?.prelude, ...settings } };
      this.#byBoard = new WeakMap();
    }
    if (!this.#byBoard.has(board)) this.#byBoard.set(board, follow(this.#game, board, this.#latest));
    this.#latest = this.#byBoard.get(board);
    return { game: this.#game, board, camera: this.#latest, status, origin: play };
  }
}
