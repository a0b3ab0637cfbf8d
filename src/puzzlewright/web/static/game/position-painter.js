// Lets a stuck player paint where they stand in another copy of the game, to get hints from there.

import { byId, element, fill } from "../common/dom.js";
import { drawable, indexOf, isInvisible, packed, withCell } from "../workbench/draft.js";
import { grid } from "../workbench/marks.js";
import { Strokes } from "../workbench/strokes.js";
import { drawTile } from "./board.js";
import { newPosition } from "./position.js";

const SWATCH_PIXELS = 60;
const HELP = {
  pick: "Choose a piece, and then the cell where it stands in your game.",
  erase: "Choose the pieces that are gone in your game.",
  brush: "Choose the cells that hold this piece in your game.",
};

/** @param {string} id */
const part = (id) => /** @type {HTMLElement} */ (byId(id));

export class PositionPainter {
  #player;
  #view;
  #strokes;
  /** @type {any} The board so far, as a draft of the workbench; or null while the player has the stage. */
  #draft = null;
  /** @type {any[]} */
  #history = [];
  #brush = "";
  #cursor = [0, 0];
  /** @type {number[] | null} The place of the piece that is being moved. */
  #lifted = null;

  /**
   * @param {any} player
   * @param {any} view
   * @param {() => void} onDone Called once the painted position is in play.
   */
  constructor(player, view, onDone) {
    this.#player = player;
    this.#view = view;
    const painter = this;
    const palette = {
      pick: () => this.#liftOrDrop(),
      painted: (/** @type {string[]} */ cell) => this.#with(cell, this.#brush),
      topLayer: (/** @type {string[]} */ cell) => this.#layerOf(this.#top(cell)),
      erased: (/** @type {string[]} */ cell, /** @type {number} */ layer) =>
        cell.filter((name) => this.#layerOf(name) !== layer),
    };
    this.#strokes = new Strokes(part("stage"), view, palette, {
      get draft() {
        return painter.#draft;
      },
      change: (/** @type {object} */ draft, { merged = false }) => this.#change(draft, merged),
      point: (/** @type {number[]} */ place) => {
        this.#cursor = place;
      },
    });
    part("open-position").addEventListener("click", () => this.#open());
    part("position-undo").addEventListener("click", () => this.#undo());
    part("position-cancel").addEventListener("click", () => this.#close());
    part("position-done").addEventListener("click", () => this.#play().then(onDone));
    addEventListener("keydown", (event) => this.#draft && this.#onKey(event), { capture: true });
    player.on("game", () => this.#draft && this.#close());
  }

  /** It starts from the board that is showing, on which the rules of the level's start have run. */
  #open() {
    const { game, attempt } = this.#player;
    const { width, height, cells } = attempt.play.board;
    const names = (/** @type {number[]} */ ids) => ids.map((id) => game.names[id]).sort();
    this.#draft = {
      width,
      height,
      cells: cells.map((/** @type {any} */ cell) => names(cell.objects)),
      locked: [],
    };
    this.#history = [];
    // The engine has a plane for just those objects that can ever be in this level.
    const objects = attempt.play.level.objects.toSorted(
      (/** @type {number} */ a, /** @type {number} */ b) => a - b,
    );
    const floor = cells[0].objects.slice(0, 1);
    const swatch = (/** @type {number} */ id) => {
      const name = game.names[id];
      const face = isInvisible(name, game) ? name : drawTile(game, [...floor, id], SWATCH_PIXELS);
      return this.#toolButton("brush", name, face);
    };
    const move = this.#toolButton("pick", "Move", "Move");
    fill(part("position-tools"), move, this.#toolButton("erase", "Erase", "Erase"), objects.map(swatch));
    this.#setOpen(true);
    move.click();
  }

  /**
   * @param {keyof typeof HELP} tool
   * @param {string} name
   * @param {Node | string} face
   */
  #toolButton(tool, name, face) {
    const choose = () => {
      [this.#strokes.tool, this.#brush, this.#lifted] = [tool, name, null];
      for (const other of part("position-tools").children)
        other.setAttribute("aria-pressed", `${other === button}`);
      part("position-help").textContent = HELP[tool];
      part("stage").focus({ preventScroll: true });
      this.#draw();
    };
    const button = element("button", { title: name, "aria-label": name, onclick: choose }, face);
    return button;
  }

  /** @param {string | undefined} name */
  #layerOf(name) {
    const { layers, names } = this.#player.game;
    return layers[names.indexOf(name)];
  }

  /**
   * The top object that can be seen, or else the top one; but never the floor.
   * @param {string[]} cell
   */
  #top(cell) {
    const things = cell.toSorted((one, other) => this.#layerOf(one) - this.#layerOf(other)).slice(1);
    return things.findLast((name) => !isInvisible(name, this.#player.game)) ?? things.at(-1);
  }

  /**
   * @param {string[]} cell
   * @param {string} name
   */
  #with(cell, name) {
    return [...cell.filter((own) => this.#layerOf(own) !== this.#layerOf(name)), name];
  }

  /** A piece that is in the way changes places with the one that is moved. */
  #liftOrDrop() {
    const [from, to] = [this.#lifted, this.#cursor];
    /** @type {(place: number[]) => string[]} */
    const at = ([x, y]) => this.#draft.cells[indexOf(this.#draft, [x, y])];
    const piece = this.#top(at(from ?? to));
    this.#lifted = !from && piece ? to : null;
    if (!from || !piece) return this.#draw();
    const displaced = at(to).filter((name) => this.#layerOf(name) === this.#layerOf(piece));
    const left = [...at(from).filter((name) => name !== piece), ...displaced];
    this.#change(withCell(withCell(this.#draft, from, left), to, this.#with(at(to), piece)));
  }

  /**
   * @param {object} draft
   * @param {boolean} isSameStroke
   */
  #change(draft, isSameStroke = false) {
    if (!isSameStroke) this.#history.push(this.#draft);
    this.#draft = draft;
    this.#draw();
  }

  #undo() {
    [this.#draft, this.#lifted] = [this.#history.pop() ?? this.#draft, null];
    this.#draw();
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    // No shortcut of the game or of the workbench applies.
    event.stopPropagation();
    if (event.key === "Escape") this.#close();
    else if (event.key.toLowerCase() === "z") this.#undo();
    else if (event.target === part("stage") && this.#strokes.press(event)) event.preventDefault();
  }

  /** As a checkpoint, the board opens as it was painted: no rule runs on it. */
  #play() {
    const draft = packed(this.#draft);
    const checkpoint = { stacks: draft.stacks, cells: draft.cells, count: 0 };
    this.#close();
    return this.#player.open(newPosition(this.#player.level, { draft, checkpoint }));
  }

  #close() {
    this.#draft = null;
    this.#strokes.refresh();
    this.#view.mark(null);
    fill(this.#view.overlay("grid"));
    this.#setOpen(false);
  }

  /** @param {boolean} isOpen */
  #setOpen(isOpen) {
    document.body.toggleAttribute("data-positioning", isOpen);
    part("position").hidden = !isOpen;
    part("stage").focus({ preventScroll: true });
    this.#player.suspend(isOpen);
  }

  #draw() {
    const { game } = this.#player;
    this.#view.show({ game, board: drawable(this.#draft, game) });
    this.#view.mark(this.#lifted && { x: this.#lifted[0], y: this.#lifted[1] });
    fill(this.#view.overlay("grid"), grid(this.#draft));
    this.#strokes.refresh();
  }
}
