// The way through a game: the title, then messages and levels in order, and back to the title.

import { byId } from "../common/dom.js";
import { Emitter } from "../common/emitter.js";
import { RETURN } from "../engine/play.js";
import { Attempt } from "./attempt.js";
import { Autosave } from "./autosave.js";
import { Cover } from "./cover.js";
import { ACTION, AGAIN, RESTART, TICK, UNDO, goesBack } from "./moves.js";
import { film, newPosition, openPlay, resume } from "./position.js";
import { Progress } from "./progress.js";
import { following, introduction, landing } from "./route.js";
import { showMessage, showNotice, showPauseMenu, showTitleMenu } from "./text-screens.js";

const LEAVE_TITLE_MS = 300;
const CLOSE_MESSAGE_MS = 150;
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
  #cover = new Cover();
  #screen = TITLE;
  /** The position that is being opened. */
  #opening = null;
  /** After "New game" each level opens at its start, and not where it was left. */
  #isNewGame = false;
  /** Under `allow_undo_level`, the positions in which levels were left, for Undo to go back to. */
  #levelsLeft = [];

  constructor(host, speaker) {
    super();
    this.#host = host;
    this.#speaker = speaker;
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
    return Boolean(this.attempt && (this.#cover.afterMessage || this.#cover.menu));
  }

  /** All that `start` needs to come back here after a reload of the page. */
  get place() {
    const ways = { movesBookmark: this.#autosave.movesBookmark, isNewGame: this.#isNewGame };
    if (this.attempt?.play.won && !this.isDraft) return { screen: this.#following() ?? TITLE, position: this.#wayBack(), ...ways };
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
    [this.#autosave.movesBookmark, this.#isNewGame] = [movesBookmark, isNewGame];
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
    const cover = this.#cover;
    if (this.isSuspended) return;
    if (goesBack(move) && !isRepeat) this.unpause();
    if (!this.#opening && !cover.isShowing) return this.attempt?.press(move, isRepeat);
    if (isRepeat) return;
    if (this.#opening) cover.typedAhead.push(move);
    else if (cover.isLeaving) this.attempt?.play.won || cover.typeAhead(move);
    else if (cover.menu) cover.menu.press(move);
    else if (cover.closesOn(move, this.isInterrupted)) {
      this.closeMessage();
      if (move !== ACTION) cover.typeAhead(move);
    }
  }

  closeMessage() {
    if (this.#cover.isLeaving) return;
    this.#speaker.play(this.game.sounds.closemessage);
    this.#fade(CLOSE_MESSAGE_MS, this.#cover.afterMessage);
  }

  /** Closes what covers the board; or else leaves for the pause menu, the level select or the title. */
  escape() {
    const { enable_pause: canPause, level_select: hasLevelSelect } = this.game.prelude;
    if (this.isInterrupted) return this.#cover.menu ? this.unpause() : this.closeMessage();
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
    this.#levelsLeft = [];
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
    await this.open(this.progress.latest(level) ?? newPosition(level));
  }

  /** Opens a position that the player chose. */
  open(position) {
    this.#autosave.movesBookmark = this.#isNewGame = false;
    this.#levelsLeft = [];
    return this.#play(position);
  }

  /** Shows the messages before a level, and then the level. */
  introduce(level) {
    this.#autosave.movesBookmark = this.#isNewGame = false;
    this.#levelsLeft = [];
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
    const choice = (go) => () => {
      if (this.#cover.isLeaving) return;
      this.#speaker.play(this.game.sounds.startgame);
      this.#cover.menu = null;
      this.#fade(LEAVE_TITLE_MS, go);
    };
    this.#cover.menu = showTitleMenu(this.game, {
      goOn: this.progress.bookmark !== null && choice(() => this.#continue()),
      startOver: choice(() => this.#newGame()),
      choose: () => this.emit("choose"),
    });
    this.#show("title");
  }

  #pause() {
    this.attempt.setPaused(true);
    this.#speaker.play(this.game.sounds.pausescreen);
    this.#cover.menu = showPauseMenu(this.attempt.scene.game, this.level, {
      resume: () => this.unpause(),
      restart: () => this.press(RESTART),
      choose: () => this.emit("choose"),
      leave: () => this.showTitle(),
    });
    this.#show("pause");
  }

  #continue() {
    const { bookmark } = this.progress;
    if (bookmark === null) return this.#newGame();
    [this.#autosave.movesBookmark, this.#isNewGame] = [true, false];
    this.#enter(this.game.prelude.continue_is_level_select ? null : bookmark);
  }

  #newGame() {
    [this.#autosave.movesBookmark, this.#isNewGame] = [this.progress.bookmark === null, true];
    this.#enter(0);
  }

  /** Goes to a screen, or with null to the picker. A level opens where it was left, unless `isAfresh`. */
  #enter(target, { isAfresh = this.#isNewGame } = {}) {
    if (target === null) {
      this.showTitle();
      return this.emit("choose");
    }
    const index = landing(this.game, target);
    const { level, message } = this.game.screens[index] ?? {};
    this.keep();
    if (index > 0) this.#autosave.onScreen(index);
    if (level) return this.#play((isAfresh ? null : this.progress.latest(level)) ?? newPosition(level));
    if (message === undefined) return this.showTitle("endgame");
    this.#leave(index);
    this.#showMessage(message, () => this.#enter(this.#following(), { isAfresh }));
  }

  #following() {
    return following(this.game, this.#screen, (level) => this.progress.isWon(level));
  }

  /** In a level that a link led to, the position that a win returns to. */
  #wayBack() {
    const { from } = this.attempt.origin;
    const level = from && this.progress.find(from);
    return level ? { ...from, level, steps: from.steps + RETURN } : null;
  }

  /** Comes back to a position after an edit or a reload. The moves of a level that is gone go nowhere. */
  #reopen(position) {
    const level = this.progress.nearest(position);
    if (position.draft || this.progress.find(position)) this.#play({ ...position, level }, { isReopened: true });
    else this.#play(this.progress.latest(level) ?? newPosition(level));
  }

  /** A position that `isReopened` was in play a moment ago: it makes no sound, and its board stays meanwhile. */
  async #play(position, { isReopened = false, isReturn = false } = {}) {
    const { game } = this;
    if (!isReopened) this.#leave(game.levels[position.level - 1].screen);
    if (!this.attempt) this.#show("loading");
    this.attempt?.setPaused(true);
    const opening = (this.#opening = { ...position });
    let arrived;
    try {
      arrived = await resume(this.#host, game, position);
    } catch (error) {
      if (opening !== this.#opening) return;
      this.attempt = null;
      showNotice("This level cannot be opened.", error.message);
      return this.#show("notice");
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
    if ((won || exit) && this.game.prelude.allow_undo_level && !this.isDraft) this.#levelsLeft.push(this.position);
    if (exit) this.#onExit(exit);
    else if (step === UNDO && !turn.changed && this.#levelsLeft.length > 0) this.#undoLevel();
    else if (turn.messages.length > 0) this.#showRuleMessages(turn.messages);
    else if (!step && this.isInterrupted) this.emit("screen");
    else if (!step || won) this.#showBoard();
  }

  #onWin() {
    this.progress.addWin(this.position, this.attempt.play.count);
    if (!this.#wayBack()) this.#autosave.onScreen(this.#following() ?? this.#screen);
  }

  #goOnAfterWin() {
    const wayBack = this.#wayBack();
    if (wayBack) this.#play(wayBack, { isReturn: true });
    else this.#enter(this.#following());
  }

  /** A position is resumed short of the move that ended it. */
  #undoLevel() {
    const position = this.#levelsLeft.pop();
    const level = this.progress.find(position);
    if (level) this.#play({ ...position, level });
  }

  #followLink(screen) {
    const { level } = this.game.screens[screen];
    if (level) this.#play({ ...(this.progress.latest(level) ?? newPosition(level)), from: this.position });
    else this.#enter(screen);
  }

  /** A rule has said `goto`, `link` or `quit`. */
  async #onExit({ by, screen }) {
    if (this.isDraft) this.emit("trouble", `This move leaves the level by ${by}.`);
    else if (by === "goto") this.#cover.wait(0, () => this.#enter(screen, { isAfresh: true }));
    else if (by === "link") this.#cover.wait(0, () => this.#followLink(screen));
    else if (this.game.prelude.enable_pause) {
      await this.#play(this.position, { isReopened: true });
      if (this.isPlaying) this.#pause();
    } else if (this.game.sections.length > 0) this.#enter(null);
    else this.showTitle();
  }

  #showRuleMessages([first, ...rest]) {
    this.attempt.setPaused(true);
    this.#showMessage(first, () => (rest.length > 0 ? this.#showRuleMessages(rest) : this.#showBoard()));
  }

  #showBoard() {
    this.#cover.afterMessage = this.#cover.menu = null;
    this.#show("level");
    if (!this.attempt?.play.won) this.attempt?.setPaused(this.isSuspended || Boolean(this.#opening));
    else if (!this.isDraft) this.#cover.wait(AFTER_WIN_MS, () => this.#goOnAfterWin());
  }

  #showMessage(text, afterwards) {
    this.#cover.afterMessage = afterwards;
    this.#speaker.play(this.game.sounds.showmessage);
    showMessage(this.attempt?.scene.game ?? this.game, text);
    this.#show("message");
  }

  #fade(milliseconds, next) {
    byId("stage").toggleAttribute("data-leaving", true);
    this.#cover.wait(milliseconds, next, () => this.#opening || this.#pressTypedAhead());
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

  #show(kind) {
    byId("stage").toggleAttribute("data-leaving", false);
    byId("stage").dataset.screen = kind;
    this.emit("screen");
  }
}
