// The title screen and messages. They are page text, so any alphabet shows and a screen reader can read them.

import { byId, element, fill } from "../common/dom.js";
import { drawTile } from "./board.js";
import { ACTION } from "./moves.js";

const isTouch = () => matchMedia("(pointer: coarse)").matches;

function showSheet(...children) {
  fill(byId("text-screen"), element("div", { class: "sheet" }, ...children));
}

export function showMessage(text) {
  showSheet(
    element("p", { id: "message" }, text),
    element("p", { class: "small" }, isTouch() ? "Tap to continue" : "X to continue"),
  );
}

/** In place of a game or a level that cannot be played. */
export function showNotice(headline, detail) {
  showSheet(element("p", {}, headline), element("p", { class: "small" }, detail));
  byId("stage").dataset.screen = "notice";
}

function keyHints({ noaction, noundo, norestart }) {
  const hints = isTouch()
    ? ["Swipe to move", !noaction && "tap to act"]
    : ["Arrow keys to move", !noaction && "X to act", !noundo && "Z to undo", !norestart && "R to restart"];
  return hints.filter(Boolean).map((hint) => hint.replaceAll(" ", "\u00a0")).join(" · ");
}

export class TitleMenu {
  #actions;
  #buttons;
  #chosen = 0;

  /** Shows the title screen. Each entry is a label and what choosing it does. */
  constructor(game, entries) {
    const { author, homepage } = game.prelude;
    this.#actions = entries.map(([, action]) => action);
    this.#buttons = entries.map(([label, action]) => element("button", { tabindex: -1, onclick: action }, label));
    showSheet(
      game.mascot.length > 0 && drawTile(game, game.mascot, 10 * game.sprites[game.mascot[0]].length),
      element("h2", {}, game.title),
      element(
        "div",
        { class: "byline small" },
        author && element("p", {}, author),
        homepage && element("p", {}, homepage),
      ),
      element("div", { class: "menu" }, this.#buttons),
      element("p", { class: "small" }, keyHints(game.prelude)),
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
