// The game page as one file, which `web/page.py` fills with all that it needs.

import { byId, element } from "../common/dom.js";
import { inflate, unpackLevels } from "../engine/levels.js";
import { drawTile } from "./board.js";
import { claimKey } from "./identity.js";
import { startPage } from "./page.js";
import { findLevel } from "./position.js";
import { showFault } from "./status.js";
import { Store } from "./store.js";
import { showNotice } from "./text-screens.js";

const ICON_SIDE = 60;
/** Colours closer in lightness than this, out of 255, are too alike for the page's own text. */
const LEAST_CONTRAST = 100;

const embedded = (name) => Uint8Array.from(atob(byId(`data-${name}`).textContent), (character) => character.charCodeAt(0));
const embeddedText = async (name) => new TextDecoder().decode(await inflate(embedded(name)));
const compile = async (name) => WebAssembly.compile(await inflate(embedded(name)));

function lightness(colour) {
  const channel = (index) => parseInt(colour.slice(1 + 2 * index, 3 + 2 * index), 16);
  return 0.3 * channel(0) + 0.59 * channel(1) + 0.11 * channel(2);
}

/** Gives the whole page the game's colours and its player as an icon. */
function dress(game) {
  const { background_color: background, text_color: text } = game.prelude;
  const isLight = lightness(background) > 128;
  const isLegible = Math.abs(lightness(background) - lightness(text)) >= LEAST_CONTRAST;
  const root = document.documentElement;
  root.dataset.colours = isLight ? "light" : "dark";
  root.style.setProperty("--page", background);
  root.style.setProperty("--text", isLegible ? text : isLight ? "#000000" : "#ffffff");
  document.head.append(element("link", { rel: "icon", href: drawTile(game, game.mascot, ICON_SIDE).toDataURL() }));
}

async function start(Hints) {
  const { game, identity, solutions } = JSON.parse(await embeddedText("game"));
  const [engine, levels] = await Promise.all([compile("engine"), unpackLevels(embedded("levels"))]);
  const host = { engine, solutions, level: (_, level) => levels[level - 1], follow: findLevel };
  if (Hints) {
    const makeHints = async () => {
      const worker = URL.createObjectURL(new Blob([await embeddedText("worker")], { type: "text/javascript" }));
      return new Hints({ engine, solver: await compile("solver"), startWorker: () => new Worker(worker) });
    };
    let hints;
    host.hints = () => (hints ??= makeHints());
  }
  game.key = claimKey(identity, game.key);
  const store = new Store(game.key);
  store.on("change", () => showFault(store.fault));
  showFault(store.fault);
  dress(game);
  startPage(host).setGame(game, store);
}

/** `Hints` is left out of a page that gives none. */
export function startExported(Hints) {
  start(Hints).catch((error) => {
    showNotice("This browser cannot run the game.", "It needs WebAssembly, with SIMD, to be switched on.");
    throw error;
  });
}
