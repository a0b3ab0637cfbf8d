// The title screen and messages. They are page text, so any alphabet shows and a screen reader can read them.

import { byId, element, fill } from "../common/dom.js";
import { drawTile } from "./board.js";
import { isUsed } from "./mouse.js";
import { ACTION } from "./moves.js";

const isTouch = () => matchMedia("(pointer: coarse)").matches;

function showSheet(...children) {
  fill(byId("text-screen"), element("div", { class: "sheet" }, ...children));
}

export function showMessage({ prelude }, text) {
  const prompt = isTouch() ? "Tap to continue" : "X to continue";
  showSheet(
    element("p", { id: "message", "data-align": prelude.message_text_align }, text),
    element("p", { class: "small" }, prelude.text_message_continue ?? prompt),
  );
}

/** In place of a game or a level that cannot be played. */
export function showNotice(headline, detail) {
  showSheet(element("p", {}, headline), element("p", { class: "small" }, detail));
  byId("stage").dataset.screen = "notice";
}

function keyHints({ prelude: { noaction, noundo, norestart, nokeyboard }, mouse }) {
  const keys = isTouch() ? ["Swipe to move", !noaction && "tap to act"] : ["Arrow keys to move", !noaction && "X to act"];
  const hints = mouse.some(isUsed) ? [isTouch() ? "Tap the board" : "Click the board"] : [];
  if (!nokeyboard && !(hints.length > 0 && isTouch())) hints.push(...keys);
  if (!isTouch()) hints.push(!noundo && "Z to undo", !norestart && "R to restart");
  return hints.filter(Boolean).map((hint) => hint.replaceAll(" ", "\u00a0")).join(" · ");
}

/** Buttons, of which the arrow keys choose one. */
class Menu {
  node;
  #actions;
  #buttons;
  #chosen = 0;

  /** Each entry is a label and what it does, or false. */
  constructor(...entries) {
    this.#actions = entries.filter(Boolean).map(([, action]) => action);
    this.#buttons = entries.filter(Boolean).map(([label, action]) => element("button", { tabindex: -1, onclick: action }, label));
    this.node = element("div", { class: "menu" }, this.#buttons);
    this.#choose(0);
  }

  press(move) {
    if (move === "U") this.#choose(Math.max(this.#chosen - 1, 0));
    else if (move === "D") this.#choose(Math.min(this.#chosen + 1, this.#buttons.length - 1));
    else if (move === ACTION) this.#actions[this.#chosen]();
  }

  #choose(chosen) {
    this.#chosen = chosen;
    this.#buttons.forEach((button, index) => button.setAttribute("aria-current", index === chosen));
  }
}

function coloured(colour, node) {
  node.style.color = colour ?? "";
  return node;
}

/** Returns the menu, which says whether it `canContinue`. `goOn` is false if there is nothing to continue. */
export function showTitleMenu(game, { goOn, startOver, choose }) {
  const { prelude } = game;
  const menu = new Menu(
    goOn && ["Continue", goOn],
    [goOn ? "New game" : "Start game", startOver],
    prelude.level_select && !(goOn && prelude.continue_is_level_select) && ["Level select", choose],
  );
  const byline = [prelude.author, prelude.homepage].map((text) => text && element("p", {}, text));
  showSheet(
    game.mascot.length > 0 && drawTile(game, game.mascot, 12 * prelude.sprite_size[0]),
    coloured(prelude.title_color, element("h2", {}, game.title)),
    coloured(prelude.author_color, element("div", { class: "byline small" }, byline)),
    menu.node,
    coloured(prelude.keyhint_color, element("p", { class: "small" }, prelude.text_controls ?? keyHints(game))),
  );
  return Object.assign(menu, { canContinue: Boolean(goOn) });
}

/** Returns the menu. */
export function showPauseMenu({ prelude, levels }, level, { resume, restart, choose, leave }) {
  const menu = new Menu(
    ["Resume", resume],
    !prelude.norestart && ["Restart level", restart],
    prelude.level_select && ["Level select", choose],
    ["Title screen", leave],
  );
  showSheet(element("h2", {}, "Paused"), element("p", { class: "small" }, levels[level - 1].name ?? `Level ${level}`), menu.node);
  return menu;
}
