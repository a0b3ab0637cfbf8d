// The way through a game: the title, then messages and levels in order, and back to the title.

import { byId } from "../common/dom.js";
import { Emitter } from "../common/emitter.js";
import { Attempt } from "./attempt.js";
import { Autosave } from "./autosave.js";
import { Cover } from "./cover.js";
import { Journey } from "./journey.js";
import { AGAIN, RESTART, TICK, UNDO, goesBack } from "./moves.js";
import { film, newPosition, openPlay, resume } from "./position.js";
import { Progress } from "./progress.js";
import { following, introduction, landing } from "./route.js";
import { showNotice } from "./text-screens.js";

const AFTER_WIN_MS = 500;
const TITLE = -1;

/**
 * Emits `game` with each version of the game, `screen` when what is showing changes, `turn` after each turn
 * and each opening of a level, `trouble` with a sentence, `solution` with one to show, and `choose` when the
 * player has to pick a level.
 */
export class Player extends Emitter {
  game = null;
  progress = null;
  /** The level being played, or null on the title and between levels. */
  attempt = null;
  /** The position that was last in play, which the picker marks. */
  lastPosition = null;
  /** Whether something else is using the stage. */
  isSuspended = false;
  #host;
  #speaker;
  #autosave = new Autosave(this);
  #journey = new Journey(this);
  #cover;
  #screen = TITLE;
  /** The position that is being opened. */
  #opening = null;

  constructor(host, speaker) {
    super();
    this.#host = host;
    this.#speaker = speaker;
    this.#cover = new Cover(speaker);
    this.#cover.on("screen", () => this.emit("screen"));
    this.#cover.on("faded", () => this.#opening || this.#pressTypedAhead());
  }

  get level() {
    return (this.#opening ?? this.attempt?.origin)?.level ?? null;
  }

  get position() {
    return this.attempt?.position ?? null;
  }

  get scene() {
    return this.attempt?.scene ?? null;
  }

  get line() {
    return this.attempt?.play.line ?? "";
  }

  /** Whether the board is one that the game's file does not have. Such play leaves no progress. */
  get isDraft() {
    return Boolean((this.#opening ?? this.attempt?.origin)?.draft);
  }

  /** Whether it is a position that the player painted. */
  get isPainted() {
    return this.isDraft && Boolean((this.#opening ?? this.attempt.origin).checkpoint);
  }

  /** Whether a board is showing and takes moves. */
  get isPlaying() {
    return Boolean(this.attempt) && !this.attempt.play.won && !this.isInterrupted && !this.isSuspended;
  }

  /** Whether a message from a rule, or the pause menu, is covering the board. */
  get isInterrupted() {
    return Boolean(this.attempt && (this.#cover.message || this.#cover.menu));
  }

  /** All that `start` needs to come back here after a reload of the page. */
  get place() {
    const ways = { movesBookmark: this.#autosave.movesBookmark, isNewGame: this.#journey.isNewGame };
    if (this.attempt?.play.won && !this.isDraft) return { screen: this.#following() ?? TITLE, position: this.#journey.backFrom(this.position), ...ways };
    return { screen: this.#screen, position: this.#opening ?? this.position, ...ways };
  }

  /** Takes up the game, or a new version of it. */
  setGame(game, store) {
    this.keep();
    this.game = game;
    this.progress = new Progress(this.#host, game, store);
    this.emit("game", game);
    const position = this.#opening ?? this.position;
    if (this.attempt?.play.won && !this.isDraft) this.#screen = game.levels[this.progress.nearest(position) - 1].screen;
    else if (position) this.#reopen(position);
    else if (this.#cover.menu) this.#drawTitle();
    else if (this.#screen !== TITLE) this.#enter(Math.min(this.#screen, game.screens.length - 1));
  }

  start({ screen = TITLE, position = null, movesBookmark = false, isNewGame = false } = {}) {
    this.#setOut({ movesBookmark, isNewGame });
    if (position) this.#reopen(position);
    // The bookmark follows a screen through an edit, which its index does not.
    else if (screen !== TITLE) this.#enter((movesBookmark && this.progress.bookmark) || screen);
    else if (this.game.prelude.skip_title_screen) this.#continue();
    else this.showTitle();
  }

  /** Shows on the title screen what has changed in the stored progress. */
  onProgress() {
    if (!this.attempt && this.#cover.menu && this.#cover.menu.canContinue !== (this.progress.bookmark !== null)) this.#drawTitle();
  }

  press(move, isRepeat = false) {
    if (this.isSuspended) return;
    if (goesBack(move) && !isRepeat) this.unpause();
    if (!this.#opening && !this.#cover.isShowing) return this.attempt?.press(move, isRepeat);
    if (isRepeat) return;
    if (this.#opening) this.#cover.typedAhead.push(move);
    else this.#cover.press(move, this.isInterrupted);
  }

  /** Closes what covers the board; or else leaves for the pause menu, the level select or the title. */
  escape() {
    const { enable_pause: canPause, level_select: hasLevelSelect } = this.game.prelude;
    if (this.isInterrupted) return this.#cover.menu ? this.unpause() : this.#cover.closeMessage();
    if (this.isDraft) return;
    if (canPause && this.isPlaying) this.#pause();
    else if (hasLevelSelect && this.#screen !== TITLE) this.emit("choose");
    else this.showTitle();
  }

  unpause() {
    if (this.attempt && this.#cover.menu) this.#showBoard();
  }

  showTitle(sound = "titlescreen") {
    this.#leave(TITLE);
    this.#speaker.play(this.game.sounds[sound]);
    this.#drawTitle();
  }

  /** Opens a level at its start. */
  startLevel(level) {
    return this.open(newPosition(level));
  }

  /** Opens a level where it was left. */
  async returnTo(level) {
    if (level === this.level && this.isPlaying && !this.isDraft) return;
    this.keep();
    await this.open(this.#journey.into(level, false));
  }

  /** Opens a position that the player chose. */
  open(position) {
    this.#setOut();
    return this.#play(position);
  }

  /** Shows the messages before a level, and then the level. */
  introduce(level) {
    this.#setOut();
    this.#enter(introduction(this.game, level), { isAfresh: true });
  }

  /** Plays a board that is not saved, in place of a level, and presses the moves. */
  playBoard(level, draft, moves = "") {
    return this.open(newPosition(level, { draft, line: moves, revision: moves ? null : undefined }));
  }

  /** Shows moves being played from the start of the present board. */
  async watch(moves, { seed = this.attempt.origin.seed, shortest = false } = {}) {
    const { game, origin } = this.attempt;
    const play = await openPlay(this.#host, game, { ...origin, seed, checkpoint: origin.draft ? origin.checkpoint : null });
    if (origin === this.attempt?.origin) this.emit("solution", { moves, shortest, scenes: film(game, play, moves) });
  }

  suspend(isSuspended) {
    this.isSuspended = isSuspended;
    this.attempt?.setPaused(isSuspended || this.isInterrupted || Boolean(this.#opening));
    byId("stage").toggleAttribute("data-suspended", isSuspended);
    this.emit("screen");
  }

  /** Stores the position now. */
  keep() {
    this.#autosave.keep();
  }

  #drawTitle() {
    const goOn = this.progress.bookmark !== null && (() => this.#continue());
    this.#cover.showTitle(this.game, { goOn, startOver: () => this.#newGame(), choose: () => this.emit("choose") });
  }

  #pause() {
    this.attempt.setPaused(true);
    this.#cover.showPause(this.scene.game, this.level, {
      resume: () => this.unpause(),
      restart: () => this.press(RESTART),
      choose: () => this.emit("choose"),
      leave: () => this.showTitle(),
    });
  }

  #setOut({ movesBookmark = false, isNewGame = false } = {}) {
    this.#autosave.movesBookmark = movesBookmark;
    this.#journey = new Journey(this, isNewGame);
  }

  #continue() {
    const { bookmark } = this.progress;
    if (bookmark === null) return this.#newGame();
    this.#setOut({ movesBookmark: true });
    this.#enter(this.game.prelude.continue_is_level_select ? null : bookmark);
  }

  #newGame() {
    this.#setOut({ movesBookmark: this.progress.bookmark === null, isNewGame: true });
    this.#enter(0);
  }

  /** Goes to a screen, or with null to the picker. A level opens where it was left, unless `isAfresh`. */
  #enter(target, { isAfresh } = {}) {
    if (target === null) {
      this.showTitle();
      return this.emit("choose");
    }
    const index = landing(this.game, target);
    const { level, message } = this.game.screens[index] ?? {};
    this.keep();
    if (index > 0) this.#autosave.onScreen(index);
    if (level) return this.#play(this.#journey.into(level, isAfresh));
    if (message === undefined) return this.showTitle("endgame");
    this.#leave(index);
    this.#cover.showMessages(this.game, [message], () => this.#enter(this.#following(), { isAfresh }));
  }

  #following() {
    return following(this.game, this.#screen, (level) => this.progress.isWon(level));
  }

  /** Comes back to a position after an edit or a reload. The moves of a level that is gone go nowhere. */
  #reopen(position) {
    const level = this.progress.nearest(position);
    if (position.draft || this.progress.find(position)) this.#play({ ...position, level }, { isReopened: true });
    else this.#play(this.#journey.into(level, false));
  }

  /** A position that `isReopened` was in play a moment ago: it makes no sound, and its board stays meanwhile. */
  async #play(position, { isReopened = false, isReturn = false } = {}) {
    const { game } = this;
    if (!isReopened) this.#leave(game.levels[position.level - 1].screen);
    if (!this.attempt) this.#cover.show("loading");
    this.attempt?.setPaused(true);
    const opening = (this.#opening = { ...position });
    let arrived;
    try {
      arrived = await resume(this.#host, game, position);
    } catch (error) {
      if (opening !== this.#opening) return;
      this.attempt = null;
      showNotice("This level cannot be opened.", error.message);
      return this.#cover.show("notice");
    }
    if (opening !== this.#opening) return;

    this.#opening = null;
    this.#screen = game.levels[position.level - 1].screen;
    this.attempt = new Attempt(game, arrived);
    this.attempt.on("turn", ({ turn, step }) => this.#onTurn(turn, step));
    this.attempt.on("trouble", (text) => this.emit("trouble", text));
    if (isReturn || (isReopened && this.#autosave.isTouched)) this.#autosave.onKey();
    const isNew = !isReopened && !position.steps && !position.line;
    this.#onTurn((isNew && arrived.play.opening) || (isReturn && arrived.turn) || { sounds: [], messages: [] });
    if (arrived.notice) this.emit("trouble", arrived.notice);
    this.#pressTypedAhead();
  }

  /** `step` is undefined for the opening of a level. */
  #onTurn(turn, step) {
    const { won, again, exit } = this.attempt.play;
    for (const { seed } of turn.sounds) this.#speaker.play(seed);
    this.#autosave.onTurn();
    if (step && step !== AGAIN && step !== TICK) this.#autosave.onKey();
    if (won && !this.isDraft) this.#onWin();
    else if (turn.checkpoint) this.keep();
    this.emit("turn", { step, won, again, changed: turn.changed });
    if ((won || exit) && !this.isDraft) this.#journey.leave(this.position);
    const undone = step === UNDO && !turn.changed && this.#journey.undo();
    if (exit) this.#onExit(exit);
    else if (undone) this.#play(undone);
    else if (turn.messages.length > 0) this.#interrupt(turn.messages);
    else if (!step && this.isInterrupted) this.emit("screen");
    else if (!step || won) this.#showBoard();
  }

  #onWin() {
    this.progress.addWin(this.position, this.attempt.play.count);
    if (!this.#journey.backFrom(this.position)) this.#autosave.onScreen(this.#following() ?? this.#screen);
  }

  #goOnAfterWin() {
    const wayBack = this.#journey.backFrom(this.position);
    if (wayBack) this.#play(wayBack, { isReturn: true });
    else this.#enter(this.#following());
  }

  /** A rule has said `goto`, `link` or `quit`. */
  async #onExit({ by, screen }) {
    const level = this.game.screens[screen]?.level;
    if (this.isDraft) this.emit("trouble", `This move leaves the level by ${by}.`);
    else if (by === "link" && level) this.#cover.wait(0, () => this.#play({ ...this.#journey.into(level), from: this.position }));
    else if (by !== "quit") this.#cover.wait(0, () => this.#enter(screen, { isAfresh: true }));
    else if (this.game.prelude.enable_pause) {
      await this.#play(this.position, { isReopened: true });
      if (this.isPlaying) this.#pause();
    } else if (this.game.sections.length > 0) this.#enter(null);
    else this.showTitle();
  }

  #interrupt(messages) {
    this.attempt.setPaused(true);
    this.#cover.showMessages(this.scene.game, messages, () => this.#showBoard());
  }

  #showBoard() {
    this.#cover.showBoard();
    if (!this.attempt?.play.won) this.attempt?.setPaused(this.isSuspended || Boolean(this.#opening));
    else if (!this.isDraft) this.#cover.wait(AFTER_WIN_MS, () => this.#goOnAfterWin());
  }

  #pressTypedAhead() {
    for (const move of this.#cover.typedAhead.splice(0)) this.attempt?.press(move);
  }

  #leave(screen) {
    this.keep();
    this.#cover.clear();
    this.attempt?.setPaused(true);
    if (this.attempt && !this.attempt.origin.draft) this.lastPosition = this.attempt.origin;
    this.attempt = this.#opening = null;
    [this.#screen, this.#autosave.isTouched] = [screen, false];
  }
}
