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

export class TitleMenu {
  canContinue;
  #actions;
  #buttons;
  #chosen = 0;

  /** Shows the title screen. `goOn` is what Continue does, or false if there is nothing to continue. */
  constructor(game, goOn, startOver) {
    const entries = goOn ? [["Continue", goOn], ["New game", startOver]] : [["Start game", startOver]];
    this.canContinue = Boolean(goOn);
    const { author, homepage } = game.prelude;
    this.#actions = entries.map(([, action]) => action);
    this.#buttons = entries.map(([label, action]) => element("button", { tabindex: -1, onclick: action }, label));
    showSheet(
      game.mascot.length > 0 && drawTile(game, game.mascot, 12 * game.prelude.sprite_size[0]),
      element("h2", {}, game.title),
      element(
        "div",
        { class: "byline small" },
        author && element("p", {}, author),
        homepage && element("p", {}, homepage),
      ),
      element("div", { class: "menu" }, this.#buttons),
      element("p", { class: "small" }, game.prelude.text_controls ?? keyHints(game)),
    );
    this.#choose(0);
  }

  press(move) {
    if (move === "U") this.#choose(0);
    else if (move === "D") this.#choose(this.#buttons.length - 1);
    else if (move === ACTION) this.#actions[this.#chosen]();
  }

  #choose(chosen) {
    this.#chosen = chosen;
    this.#buttons.forEach((button, index) => button.setAttribute("aria-current", index === chosen));
  }
}
