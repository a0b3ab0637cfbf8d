// The way through a game: the title, then messages and levels in order, and back to the title.

import { byId } from "../common/dom.js";
import { Emitter } from "../common/emitter.js";
import { Attempt } from "./attempt.js";
import { ACTION, isDirection } from "./moves.js";
import { TitleMenu, showMessage, showNotice } from "./text-screens.js";

const LEAVE_TITLE_MS = 300;
const CLOSE_MESSAGE_MS = 150;
const AFTER_WIN_MS = 500;
const TITLE = -1;

const randomSeed = () => String(crypto.getRandomValues(new Uint32Array(1))[0] + 1);

/** Emits `screen` when what is showing changes, and passes on its attempt's `turn` and `trouble`. */
export class Player extends Emitter {
  game = null;
  progress = { levels: [], checkpoints: {}, resume: null };
  /** The level being played, or null on the title and between levels. */
  attempt = null;
  #connection;
  #speaker;
  #screen = TITLE;
  #menu = null;
  /** What closing the message that is showing leads to. */
  #afterMessage = null;
  #transition = null;
  /** Directions typed while a text screen fades, for the level behind it. */
  #typedAhead = [];

  constructor(connection, speaker) {
    super();
    this.#connection = connection;
    this.#speaker = speaker;
    connection.on("close", () => this.attempt?.suspend());
  }

  get level() {
    return this.attempt?.position.level ?? null;
  }

  get position() {
    return this.attempt?.scene ? { ...this.attempt.position } : null;
  }

  get scene() {
    return this.attempt?.scene ?? null;
  }

  /** Whether a board is showing and takes moves. */
  get isPlaying() {
    return Boolean(this.attempt?.scene) && !this.attempt.scene.won && !this.#afterMessage;
  }

  /** All that `setGame` needs to come back here after a reload of the page. */
  get place() {
    if (this.attempt?.scene?.won) return { screen: this.#screen + 1 };
    return { screen: this.#screen, position: this.attempt?.position };
  }

  /** Takes up a new version of the game, or the same one on a new connection. */
  setGame(game, place = { screen: TITLE }) {
    const isFirst = !this.game;
    this.game = game;
    if (isFirst && place.position) this.#play(place.position);
    else if (isFirst && place.screen === TITLE) this.showTitle();
    else if (isFirst) this.#enter(place.screen);
    else if (this.attempt) this.attempt.open(game);
    else if (this.#menu) this.#drawTitle();
    else if (!this.#transition) this.#enter(Math.min(this.#screen, game.screens.length - 1));
  }

  setProgress(progress) {
    const couldResume = this.progress.resume !== null;
    this.progress = progress;
    if (this.#menu && couldResume !== (progress.resume !== null)) this.#drawTitle();
  }

  press(move, isRepeat) {
    if (this.#transition) {
      if (!isRepeat && isDirection(move) && !this.attempt?.scene?.won) this.#typedAhead.push(move);
    } else if (this.#menu) {
      if (!isRepeat) this.#menu.press(move);
    } else if (this.#afterMessage) {
      if (!isRepeat && move === ACTION) this.#closeMessage();
    } else {
      this.attempt?.press(move, isRepeat);
    }
  }

  showTitle(sound = "titlescreen") {
    this.#leave(TITLE);
    this.#speaker.play(this.game.sounds[sound]);
    this.#drawTitle();
  }

  startLevel(level, checkpoint = null) {
    this.#play({ level, seed: randomSeed(), steps: "", checkpoint });
  }

  #drawTitle() {
    const start = (screen, checkpoint) => {
      if (this.#transition) return;
      this.#speaker.play(this.game.sounds.startgame);
      this.#menu = null;
      this.#after(LEAVE_TITLE_MS, () => this.#enter(screen, checkpoint));
    };
    const resume = () => {
      const { resume: screen, checkpoints } = this.progress;
      start(screen, checkpoints[this.game.screens[screen]?.level]);
    };
    const entries = this.progress.resume !== null
      ? [["Continue", resume], ["New game", () => start(0)]]
      : [["Start game", () => start(0)]];
    this.#menu = new TitleMenu(this.game, entries);
    this.#show("title");
  }

  #enter(index, checkpoint) {
    const screen = this.game.screens[index];
    if (screen?.level) return this.startLevel(screen.level, checkpoint);
    this.#connection.tell("bookmark", { screen: index });
    if (!screen) return this.showTitle("endgame");
    this.#leave(index);
    this.#showMessage(screen.message, () => this.#enter(index + 1));
  }

  #play(position) {
    this.#leave(this.#screenOf(position.level));
    this.attempt = new Attempt(this.#connection, position);
    this.attempt.on("turn", (report) => this.#onTurn(report));
    this.attempt.on("trouble", (text) => this.#onTrouble(text));
    this.attempt.open(this.game);
    byId("stage").dataset.screen = "loading";
    this.emit("screen");
  }

  #onTrouble(text) {
    if (!this.attempt.scene) {
      showNotice("This level cannot be opened.", text);
      this.#show("notice");
    }
    this.emit("trouble", text);
  }

  #screenOf(level) {
    return this.game.screens.findIndex((screen) => screen.level === level);
  }

  #onTurn(report) {
    for (const seed of report.sounds) this.#speaker.play(seed);
    if (report.position) this.#screen = this.#screenOf(this.level);
    this.emit("turn", report);
    if (report.messages.length > 0) this.#showRuleMessages(report.messages);
    else if (!this.#afterMessage && (report.position || report.won)) this.#showBoard();
  }

  #showRuleMessages([first, ...rest]) {
    this.attempt.setPaused(true);
    this.#showMessage(first, () => (rest.length > 0 ? this.#showRuleMessages(rest) : this.#showBoard()));
  }

  #showBoard() {
    this.#afterMessage = null;
    this.#show("level");
    if (this.attempt.scene.won) this.#transition = setTimeout(() => this.#enter(this.#screen + 1), AFTER_WIN_MS);
    else this.attempt.setPaused(false);
  }

  #showMessage(text, afterwards) {
    this.#afterMessage = afterwards;
    this.#speaker.play(this.game.sounds.showmessage);
    showMessage(text);
    this.#show("message");
  }

  #closeMessage() {
    this.#speaker.play(this.game.sounds.closemessage);
    this.#after(CLOSE_MESSAGE_MS, this.#afterMessage);
  }

  /** Fades the text screen out, and then goes on. */
  #after(milliseconds, next) {
    byId("stage").toggleAttribute("data-leaving", true);
    this.#typedAhead = [];
    this.#transition = setTimeout(() => {
      this.#transition = null;
      next();
      for (const move of this.#typedAhead) if (!this.#afterMessage) this.attempt?.press(move);
    }, milliseconds);
  }

  #leave(screen) {
    clearTimeout(this.#transition);
    this.attempt?.end();
    this.attempt = this.#menu = this.#afterMessage = this.#transition = null;
    this.#screen = screen;
  }

  #show(kind) {
    byId("stage").toggleAttribute("data-leaving", false);
    byId("stage").dataset.screen = kind;
    this.emit("screen");
  }
}
