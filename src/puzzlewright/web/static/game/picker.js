// The level picker. Each card leads back to where play stands, so choosing one loses nothing.

import { byId, element, fill, icon, plural } from "../common/dom.js";
import { drawBoard } from "./board.js";
import { newPosition, resume } from "./position.js";
import { isHidden, lockedSections, sectionOf } from "./route.js";

const PICTURE_SIDE = 260;
/** How many turns of a level's opening chain its picture waits for. */
const MOST_OPENING_TURNS = 100;

const remark = (text) => element("span", { class: "quiet" }, text);

export class Picker {
  #host;
  #player;
  #dialog = byId("levels");
  #cards = byId("level-cards");
  /** For each card, its `level` and `name`, and the `position` that it leads to if not the start. */
  #places = new Map();
  /** Pictures are drawn as their cards come into view, one after another. */
  #drawing = Promise.resolve();
  #watcher = new IntersectionObserver((changes) => {
    for (const { target } of changes.filter(({ isIntersecting }) => isIntersecting)) {
      this.#watcher.unobserve(target);
      this.#drawing = this.#drawing.then(() => this.#drawPicture(target));
    }
  });

  constructor(host, player) {
    this.#host = host;
    this.#player = player;
    this.#cards.addEventListener("keydown", (event) => {
      if (!event.key.startsWith("Arrow")) return;
      event.preventDefault();
      this.moveFocus(event.key["Arrow".length]);
    });
    byId("start-over").addEventListener("click", () => {
      this.#dialog.close();
      player.startLevel(player.level);
    });
  }

  get isOpen() {
    return this.#dialog.open;
  }

  open() {
    if (!this.#player.game) return;
    this.#player.keep();
    this.#dialog.showModal();
    this.rebuild();
  }

  rebuild() {
    if (!this.isOpen) return;
    const { game, progress, attempt } = this.#player;
    this.#watcher.disconnect();
    this.#places.clear();
    const sections = game.levels.map(({ screen }) => sectionOf(game, screen));
    // Many games give each level a section of its own, only to name it.
    const areNames = new Set(sections).size > 0.75 * sections.length && sections.length > 3;
    const locked = lockedSections(game, (level) => progress.isWon(level), progress.bookmark);
    const entries = sections.flatMap((section, index) => {
      const level = index + 1;
      if (isHidden(section) && !progress.isWon(level)) return [];
      const heading = isHidden(section) ? "The end" : section?.name;
      const name = game.levels[index].name ?? (areNames && heading);
      const isLocked = locked.has(section) && !progress.latest(level) && !progress.isWon(level) && level !== attempt?.origin.level;
      return [
        !areNames && section !== sections[index - 1] && element("h4", {}, heading),
        this.#card({ level, name, isLocked, position: progress.fromStart(level) }),
        ...progress.fromCheckpoints(level).map((position) => this.#card({ level, name, position, isBeyond: true })),
      ];
    });
    fill(this.#cards, entries);
    const current = this.#currentCard();
    current?.setAttribute("aria-current", true);
    (current ?? this.#places.keys().next().value)?.focus();
    byId("start-over").hidden = !(attempt && game.prelude.norestart);
    this.refresh();
  }

  /** Brings the captions up to date. */
  refresh() {
    if (!this.isOpen) return;
    const { game, progress } = this.#player;
    for (const [card, place] of this.#places) fill(card.lastChild, element("strong", {}, place.level), this.#standing(place));
    byId("levels-summary").textContent = `${progress.solved} of ${game.levels.length} solved`;
  }

  /** Moves to the nearest card in the direction of a move. */
  moveFocus(move) {
    const cards = [...this.#places.keys()];
    const from = cards.includes(document.activeElement) ? document.activeElement : cards[0];
    const sign = move === "L" || move === "U" ? -1 : 1;
    if (move === "L" || move === "R") return cards[cards.indexOf(from) + sign]?.focus();
    const [down, across] = [(card) => sign * (card.offsetTop - from.offsetTop), (card) => Math.abs(card.offsetLeft - from.offsetLeft)];
    const ahead = cards.filter((card) => down(card) > 0);
    ahead.sort((one, other) => down(one) - down(other) || across(one) - across(other))[0]?.focus();
  }

  #standing({ level, position, isBeyond, isLocked }) {
    const { game, progress } = this.#player;
    if (isLocked) return [remark("locked"), icon("lock")];
    if (isBeyond) return remark("past a checkpoint");
    const [best, symbol] = [progress.best(level), game.prelude.level_select_solve_symbol];
    if (Number.isInteger(best)) return [remark(plural(best, "move")), symbol === "X" ? icon("check") : symbol];
    if (position?.line) return remark("begun");
    return best === null && progress.isWon(level) ? remark("won before an edit") : [];
  }

  /** The card of the level in play, or else of the last one played, or else the one that Continue leads to. */
  #currentCard() {
    const { game, attempt, lastPosition, progress, isDraft } = this.#player;
    if (isDraft) return null;
    const next = game.screens.slice(progress.bookmark ?? Infinity).find((screen) => screen.level);
    const { level, run, checkpoint } = attempt?.origin ?? lastPosition ?? next ?? {};
    const cards = [...this.#places].filter(([, place]) => place.level === level);
    return (cards.findLast(([, { position }]) => position && position.run === run) ?? cards.at(checkpoint ? -1 : 0))?.[0];
  }

  #card(place) {
    const { level, name, position, isLocked } = place;
    const isShut = isLocked && !this.#host.opensLockedLevels;
    const choose = () => {
      if (isShut) return;
      this.#dialog.close();
      const { attempt } = this.#player;
      if (attempt && card.hasAttribute("aria-current") && (!position || position.run === attempt.origin.run)) return this.#player.unpause();
      if (position) this.#player.open(position);
      else this.#player.introduce(level);
    };
    const picture = element("span", { class: "picture" });
    const card = element("button", { class: "level-card", "aria-disabled": isShut && "true", onclick: choose }, picture, name && element("em", {}, name), element("span"));
    this.#places.set(card, place);
    if (!isShut) this.#watcher.observe(card);
    return card;
  }

  async #drawPicture(card) {
    if (!this.isOpen || !this.#places.has(card)) return;
    const { game } = this.#player;
    const { level, position } = this.#places.get(card);
    try {
      const { play, camera } = await resume(this.#host, game, position ?? newPosition(level));
      for (let turn = 0; play.again && turn < MOST_OPENING_TURNS; turn++) play.advance();
      const scene = camera.sceneOf(play);
      fill(card.firstChild, drawBoard(scene.game, scene.board, PICTURE_SIDE, scene.camera));
    } catch {
      // The level says what is wrong with it when it is chosen.
    }
  }
}
