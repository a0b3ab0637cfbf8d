// The page that lists the games.

import { byId, element, fill, plural } from "../common/dom.js";
import { Progress } from "../game/progress.js";
import { ServedHost } from "../game/served-host.js";

/** Calls back whenever the count may have changed. The player's own code counts, so the two always agree. */
function countSolved(address, show) {
  const host = new ServedHost(address);
  let progress;
  host.on("game", (game) => {
    if (!progress) host.store.on("change", () => show(progress.solved));
    progress = new Progress(host, game, host.store);
    show(progress.solved);
  });
}

function card({ address, title, author, background, levels }) {
  const picture = levels > 0 && element("img", { alt: "" });
  const cover = element("div", { class: "cover" }, picture);
  cover.style.background = background ?? "black";
  const tally = element("span", { class: "tally" }, plural(levels, "level"));
  if (picture) {
    countSolved(address, (solved) => {
      const thumbnail = `${address}thumbnails/${Math.min(solved + 1, levels)}`;
      if (picture.getAttribute("src") !== thumbnail) picture.src = thumbnail;
      const bar = element("progress", { max: levels, value: solved, "aria-hidden": "true" });
      fill(tally, solved > 0 ? `${solved} of ${levels} solved` : plural(levels, "level"), bar);
    });
  }
  const byline = author && element("span", { class: "quiet" }, author);
  const caption = element("div", { class: "caption" }, element("strong", {}, title), byline, tally);
  return element("a", { class: "card panel", href: address }, cover, caption);
}

// Back may bring the page out of the browser's cache, as it was before the game.
addEventListener("pageshow", (event) => event.persisted && location.reload());

const games = await (await fetch("/catalogue")).json();
byId("cards").prepend(...games.map(card));
