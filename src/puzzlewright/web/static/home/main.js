// The page that lists the games.

import { byId, element, plural } from "../common/dom.js";

function card({ address, title, author, background, levels, solved }) {
  const picture = levels > 0 && element("img", { src: `${address}thumbnails/${Math.min(solved + 1, levels)}`, alt: "" });
  const cover = element("div", { class: "cover" }, picture);
  cover.style.background = background ?? "black";
  const tally = element(
    "span",
    { class: "tally" },
    solved > 0 ? `${solved} of ${levels} solved` : plural(levels, "level"),
    element("progress", { max: levels || 1, value: solved ?? 0, "aria-hidden": "true" }),
  );
  const byline = author && element("span", { class: "quiet" }, author);
  const caption = element("div", { class: "caption" }, element("strong", {}, title), byline, tally);
  return element("a", { class: "card panel", href: address }, cover, caption);
}

const games = await (await fetch("/catalogue")).json();
byId("cards").prepend(...games.map(card));
