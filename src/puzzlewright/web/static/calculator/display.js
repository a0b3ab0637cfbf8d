// The calculator's display, with its portal and its lock.

import { byId, element, fill, icon } from "../common/dom.js";

/** Six digits and a sign. */
const SLOTS = 7;

export function showDisplay({ display, lock, won }, portal) {
  const characters = [...String(display)].reverse();
  const slot = (place) =>
    element(
      "span",
      { class: place === lock ? "place locked" : "place" },
      place === portal?.exit && element("span", { class: "portal exit", title: "Portal exit" }, icon("down")),
      element("span", { class: characters[place] ? "digit" : "digit blank" }, characters[place] ?? "8"),
      place === portal?.entrance && element("span", { class: "portal entrance", title: "Portal entrance" }, icon("down")),
    );
  fill(byId("digits"), Array.from({ length: SLOTS }, (_, index) => slot(SLOTS - 1 - index)));
  byId("digits").setAttribute("aria-label", display);
  byId("lcd").classList.toggle("won", won);
}
