// The way through a game: the title, then messages and levels in order, and back to the title.

import { byId } from "../common/dom.js";
import { Emitter } from "../common/emitter.js";
import { Attempt } from "./attempt.js";
import { ACTION, AGAIN, TICK, goesBack, isDirection } from "./moves.js";
import { film, newPosition, openPlay, resume } from "./position.js";
import { Progress } from "./progress.js";
import { following, introduction, landing } from "./route.js";
import { TitleMenu, showMessage, showNotice } from "./text-screens.js";

const LEAVE_TITLE_MS = 300;
const CLOSE_MESSAGE_MS = 150;
const AFTER_WIN_MS = 500;
/** A position is stored this long after a move at the latest, and at once on leaving it. */
const KEEP_MS = 500;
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
  #screen = TITLE;
  #menu = null;
  /** What closing the message that is showing leads to. */
  #afterMessage = null;
  #transition = null;
  /** The position that is being opened. */
  #opening = null;
  /** Keys typed while a text screen fades or a level opens, for that level. */
  #typedAhead = [];
  /** Whether Continue follows the player. It does not on a look at a level, or a replay. */
  #movesBookmark = false;
  /** Whether the attempt has had a key. Until then it must not replace what is stored of its level. */
  #isTouched = false;
  /** Whether it has had a turn since it was stored. Without one it must not replace what another tab has stored. */
  #isUnsaved = false;
  #keepTimer = null;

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

  /** Whether a board is showing and takes moves. */
  get isPlaying() {
    return Boolean(this.attempt) && !this.attempt.play.won && !this.#afterMessage && !this.isSuspended;
  }

  /** Whether a message from a rule is covering the board. */
  get isInterrupted() {
    return Boolean(this.attempt && this.#afterMessage);
  }

  /** All that `start` needs to come back here after a reload of the page. */
  get place() {
    const movesBookmark = this.#movesBookmark;
    if (this.attempt?.play.won && !this.isDraft) return { screen: this.#following() ?? TITLE, movesBookmark };
    return { screen: this.#screen, position: this.#opening ?? this.position, movesBookmark };
  }

  /** Takes up the game, or a new version of it. */
  setGame(game, store) {
    this.keep();
    this.game = game;
    this.progress = new Progress(this.#host, game, store);
    this.emit("game", game);
    const position = this.#opening ?? this.position;
    if (this.attempt?.play.won && !this.isDraft) this.#goOnAfterEdit(position);
    else if (position) this.#play(position, { isReopened: true });
    else if (this.#menu) this.#drawTitle();
    else if (this.#screen !== TITLE) this.#enter(Math.min(this.#screen, game.screens.length - 1));
  }

  start({ screen = TITLE, position = null, movesBookmark = false } = {}) {
    this.#movesBookmark = movesBookmark;
    if (position) this.#play(position, { isReopened: true });
    // The bookmark follows a screen through an edit, which its index does not.
    else if (screen !== TITLE) this.#enter((movesBookmark && this.progress.bookmark) || screen);
    else if (this.game.prelude.skip_title_screen) this.#continue();
    else this.showTitle();
  }

  /** Shows on the title screen what has changed in the stored progress. */
  onProgress() {
    if (this.#menu && this.#menu.canContinue !== (this.progress.bookmark !== null)) this.#drawTitle();
  }

  press(move, isRepeat = false) {
    if (this.isSuspended) return;
    if (this.#opening) {
      if (!isRepeat) this.#typedAhead.push(move);
    } else if (this.#transition) {
      if (!isRepeat && (isDirection(move) || goesBack(move)) && !this.attempt?.play.won) this.#typedAhead.push(move);
    } else if (this.#menu) {
      if (!isRepeat) this.#menu.press(move);
    } else if (!this.#afterMessage) {
      this.attempt?.press(move, isRepeat);
    } else if (!isRepeat && (move === ACTION || (goesBack(move) && this.isInterrupted))) {
      this.closeMessage();
      if (move !== ACTION) this.#typedAhead.push(move);
    }
  }

  closeMessage() {
    if (this.#transition) return;
    this.#speaker.play(this.game.sounds.closemessage);
    this.#after(CLOSE_MESSAGE_MS, this.#afterMessage);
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
    await this.open(this.progress.latest(level) ?? newPosition(level));
  }

  /** Opens a position that the player chose. */
  open(position) {
    this.#movesBookmark = false;
    return this.#play(position);
  }

  /** Shows the messages before a level, and then the level. */
  introduce(level) {
    this.#movesBookmark = false;
    this.#enter(introduction(this.game, level), { isAfresh: true });
  }

  /** Plays a board that is not saved, in place of a level, and presses the moves. */
  playBoard(level, draft, moves = "") {
    return this.open(newPosition(level, { draft, line: moves, revision: moves ? null : undefined }));
  }

  /** Shows moves being played from the start of the present board. */
  async watch(moves, { seed = this.attempt.origin.seed, shortest = false } = {}) {
    const { game, origin } = this.attempt;
    const play = await openPlay(this.#host, game, { ...origin, seed, checkpoint: null });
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
    clearTimeout(this.#keepTimer);
    this.#keepTimer = null;
    const { attempt } = this;
    if (attempt?.game !== this.game || !this.#isTouched || !this.#isUnsaved || attempt.origin.draft || attempt.play.won) return;
    this.#isUnsaved = false;
    this.progress.keep(attempt.position, attempt.play.checkpoint);
  }

  #drawTitle() {
    const choice = (go) => () => {
      if (this.#transition) return;
      this.#speaker.play(this.game.sounds.startgame);
      this.#menu = null;
      this.#after(LEAVE_TITLE_MS, go);
    };
    const [goOn, startOver] = [choice(() => this.#continue()), choice(() => this.#newGame())];
    this.#menu = new TitleMenu(this.game, this.progress.bookmark !== null && goOn, startOver);
    this.#show("title");
  }

  #continue() {
    const { bookmark } = this.progress;
    if (bookmark === null) return this.#newGame();
    this.#movesBookmark = true;
    this.#enter(bookmark);
  }

  #newGame() {
    this.#movesBookmark = this.progress.bookmark === null;
    this.#enter(0, { isAfresh: true });
  }

  /** Goes to a screen. A level opens where it was left, unless play is to begin afresh. */
  #enter(target, { isAfresh = false } = {}) {
    if (target === null) {
      this.showTitle();
      return this.emit("choose");
    }
    const index = landing(this.game, target);
    const { level, message } = this.game.screens[index] ?? {};
    this.keep();
    if (this.#movesBookmark && index > 0) this.progress.setBookmark(index);
    if (level) return this.#play((isAfresh ? null : this.progress.latest(level)) ?? newPosition(level));
    if (message === undefined) return this.showTitle("endgame");
    this.#leave(index);
    this.#showMessage(message, () => this.#enter(this.#following(), { isAfresh }));
  }

  #following() {
    return following(this.game, this.#screen, (level) => this.progress.isWon(level));
  }

  /** The level that was just won may have moved. */
  async #goOnAfterEdit(position) {
    const { attempt } = this;
    const level = await this.#host.follow(this.game, position);
    if (attempt === this.attempt) this.#screen = this.game.levels[level - 1].screen;
  }

  /** A position that `isReopened` was in play a moment ago: it makes no sound, and its board stays meanwhile. */
  async #play(position, { isReopened = false } = {}) {
    const { game } = this;
    if (!isReopened) this.#leave(game.levels[position.level - 1].screen);
    if (!this.attempt) this.#show("loading");
    this.attempt?.setPaused(true);
    const opening = (this.#opening = { ...position });
    let arrived;
    try {
      const level = isReopened ? await this.#host.follow(game, position) : position.level;
      arrived = await resume(this.#host, game, { ...position, level });
    } catch (error) {
      if (opening !== this.#opening) return;
      this.attempt = null;
      showNotice("This level cannot be opened.", error.message);
      return this.#show("notice");
    }
    if (opening !== this.#opening) return;

    this.#opening = null;
    this.#screen = game.levels[arrived.origin.level - 1].screen;
    this.attempt = new Attempt(game, arrived);
    this.attempt.on("turn", ({ turn, step }) => this.#onTurn(turn, step));
    this.attempt.on("trouble", (text) => this.emit("trouble", text));
    if (isReopened && this.#isTouched) this.#onKey();
    const isNew = !isReopened && !position.steps && !position.line;
    this.#onTurn(isNew ? arrived.play.opening : { sounds: [], messages: [] });
    if (arrived.notice) this.emit("trouble", arrived.notice);
    this.#pressTypedAhead();
  }

  /** `step` is undefined for the opening of a level. */
  #onTurn(turn, step) {
    const { won, again, exit } = this.attempt.play;
    for (const { seed } of turn.sounds) this.#speaker.play(seed);
    this.#isUnsaved = true;
    if (step && step !== AGAIN && step !== TICK) this.#onKey();
    if (won && !this.isDraft) this.#onWin();
    else if (turn.checkpoint) this.keep();
    this.emit("turn", { step, won, again, changed: turn.changed });
    if (exit) this.#onExit(exit);
    else if (turn.messages.length > 0) this.#showRuleMessages(turn.messages);
    else if (!step && this.#afterMessage) this.emit("screen");
    else if (!step || won) this.#showBoard();
  }

  #onKey() {
    if (this.isDraft) return;
    this.#movesBookmark ||= this.progress.isAhead(this.level);
    if (this.#movesBookmark && this.progress.bookmark !== this.#screen) this.progress.setBookmark(this.#screen);
    this.#isTouched = true;
    this.#keepTimer ??= setTimeout(() => this.keep(), KEEP_MS);
  }

  #onWin() {
    this.progress.addWin(this.position, this.attempt.play.count);
    if (this.#movesBookmark) this.progress.setBookmark(this.#following() ?? this.#screen);
  }

  /** A rule has said `goto` or `quit`. */
  #onExit({ by, screen }) {
    if (this.isDraft) this.emit("trouble", `This move leaves the level by ${by}.`);
    else if (by === "goto") this.#transition = setTimeout(() => this.#enter(screen, { isAfresh: true }));
    else if (this.game.sections.length > 0) this.#enter(null);
    else this.showTitle();
  }

  #showRuleMessages([first, ...rest]) {
    this.attempt.setPaused(true);
    this.#showMessage(first, () => (rest.length > 0 ? this.#showRuleMessages(rest) : this.#showBoard()));
  }

  #showBoard() {
    this.#afterMessage = null;
    this.#show("level");
    if (!this.attempt?.play.won) this.attempt?.setPaused(this.isSuspended || Boolean(this.#opening));
    else if (!this.isDraft) this.#transition = setTimeout(() => this.#enter(this.#following()), AFTER_WIN_MS);
  }

  #showMessage(text, afterwards) {
    this.#afterMessage = afterwards;
    this.#speaker.play(this.game.sounds.showmessage);
    showMessage(this.game, text);
    this.#show("message");
  }

  /** Fades the text screen out, and then goes on. */
  #after(milliseconds, next) {
    byId("stage").toggleAttribute("data-leaving", true);
    this.#typedAhead = [];
    this.#transition = setTimeout(() => {
      const typed = this.#typedAhead;
      this.#transition = null;
      next();
      this.#typedAhead = typed;
      if (!this.#opening) this.#pressTypedAhead();
    }, milliseconds);
  }

  #pressTypedAhead() {
    for (const move of this.#typedAhead.splice(0)) this.attempt?.press(move);
  }

  #leave(screen) {
    this.keep();
    clearTimeout(this.#transition);
    this.attempt?.setPaused(true);
    if (this.attempt && !this.attempt.origin.draft) this.lastPosition = this.attempt.origin;
    this.attempt = this.#menu = this.#afterMessage = this.#transition = this.#opening = null;
    [this.#screen, this.#isTouched, this.#typedAhead] = [screen, false, []];
  }

  #show(kind) {
    byId("stage").toggleAttribute("data-leaving", false);
    byId("stage").dataset.screen = kind;
    this.emit("screen");
  }
}
