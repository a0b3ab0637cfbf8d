// The menu or message that covers the stage: its keys, its sounds, and the moment in which it fades.

import { byId } from "../common/dom.js";
import { Emitter } from "../common/emitter.js";
import { ACTION, goesBack, isDirection } from "./moves.js";
import { showMessage, showPauseMenu, showTitleMenu } from "./text-screens.js";

/** @typedef {import("./types.js").Game} Game */
/** @typedef {() => void} Action */

const LEAVE_TITLE_MS = 300;
const CLOSE_MESSAGE_MS = 150;

/** Emits `screen` when what is showing changes, and `faded` once a text has given way to what follows it. */
export class Cover extends Emitter {
  /** @type {{ press(move: string): void, canContinue?: boolean } | null} */
  menu = null;
  /** @type {{ game: Game, afterwards: Action } | null} */
  message = null;
  /** @type {string[]} Keys typed while a text screen fades or a level opens, for that level. */
  typedAhead = [];
  #speaker;
  /** @type {number | undefined} */
  #timer;

  /** @param {import("./speaker.js").Speaker} speaker */
  constructor(speaker) {
    super();
    this.#speaker = speaker;
  }

  /** Whether keys are kept from the board. */
  get isShowing() {
    return Boolean(this.menu || this.message) || this.#timer !== undefined;
  }

  /**
   * Over a board, Undo and Restart close a message too, and are then played.
   * @param {string} move
   * @param {boolean} isOverBoard
   */
  press(move, isOverBoard) {
    if (this.#timer === undefined) {
      if (this.menu) return this.menu.press(move);
      if (move !== ACTION && !(isOverBoard && goesBack(move))) return;
      this.closeMessage();
    }
    if (isDirection(move) || goesBack(move)) this.typedAhead.push(move);
  }

  /**
   * @param {Game} game
   * @param {{ goOn: Action | false, startOver: Action, choose: Action }} actions
   */
  showTitle(game, { goOn, startOver, choose }) {
    const leaving = (/** @type {Action} */ go) => () => {
      if (this.#timer !== undefined) return;
      this.menu = null;
      this.#fade(game.sounds.startgame, LEAVE_TITLE_MS, go);
    };
    this.menu = showTitleMenu(game, { goOn: goOn && leaving(goOn), startOver: leaving(startOver), choose });
    this.show("title");
  }

  /**
   * @param {Game} game
   * @param {number} level
   * @param {{ resume: Action, restart: Action, choose: Action, leave: Action }} actions
   */
  showPause(game, level, actions) {
    this.#speaker.play(game.sounds.pausescreen);
    this.menu = showPauseMenu(game, level, actions);
    this.show("pause");
  }

  /**
   * @param {Game} game
   * @param {string[]} texts Shown one after another.
   * @param {Action} afterwards
   */
  showMessages(game, [first, ...rest], afterwards) {
    const next = () => this.showMessages(game, rest, afterwards);
    this.message = { game, afterwards: rest.length > 0 ? next : afterwards };
    this.#speaker.play(game.sounds.showmessage);
    showMessage(game, first);
    this.show("message");
  }

  closeMessage() {
    if (!this.message || this.#timer !== undefined) return;
    this.#fade(this.message.game.sounds.closemessage, CLOSE_MESSAGE_MS, this.message.afterwards);
  }

  showBoard() {
    this.menu = this.message = null;
    this.show("level");
  }

  /** @param {"title" | "pause" | "message" | "level" | "loading" | "notice"} kind */
  show(kind) {
    byId("stage")?.removeAttribute("data-leaving");
    byId("stage")?.setAttribute("data-screen", kind);
    this.emit("screen");
  }

  /**
   * Goes on after a while, and takes no keys for the board meanwhile.
   * @param {number} milliseconds
   * @param {Action} next
   */
  wait(milliseconds, next) {
    this.typedAhead = [];
    this.#timer = setTimeout(() => {
      this.#timer = undefined;
      next();
    }, milliseconds);
  }

  clear() {
    clearTimeout(this.#timer);
    [this.menu, this.message, this.#timer, this.typedAhead] = [null, null, undefined, []];
  }

  /**
   * The keys that are typed meanwhile outlast the step to the next screen.
   * @param {string | undefined} sound
   * @param {number} milliseconds
   * @param {Action} next
   */
  #fade(sound, milliseconds, next) {
    this.#speaker.play(sound);
    byId("stage")?.toggleAttribute("data-leaving", true);
    this.wait(milliseconds, () => {
      const typed = this.typedAhead;
      next();
      this.typedAhead = typed;
      this.emit("faded");
    });
  }
}
