// The game page as one file, which `web/page.py` fills with all that it needs.

import { element } from "../common/dom.js";
import { hasSameBits, inflate, unpackLevels } from "../engine/levels.js";
import { splitSteps } from "../engine/play.js";
import { drawTile } from "./board.js";
import { claimKey } from "./identity.js";
import { startPage } from "./page.js";
import { boardsAlong } from "./pointing.js";
import { openPlay } from "./position.js";
import { showFault } from "./status.js";
import { Store } from "./store.js";
import { takeOver } from "./succession.js";
import { showNotice } from "./text-screens.js";

const ICON_SIDE = 60;
/** Colours closer in lightness than this, out of 255, are too alike for the page's own text. */
const LEAST_CONTRAST = 100;

// `unpack.js` has defined `embedded`.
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

/** The key moves that are still to come, if `moves` are the rest of the level's shipped solution. */
async function shippedKeyMoves(host, { game, play, origin: { level, seed } }, moves) {
  const known = host.solutions[level - 1];
  if (!known?.moves.endsWith(moves)) return [];
  const played = splitSteps(known.moves.slice(0, -moves.length));
  const there = boardsAlong(await openPlay(host, game, { level, seed }), played).at(-1);
  if (!hasSameBits(there.bits, boardsAlong(play, [])[0].bits)) return [];
  const shifted = known.key_moves.map(({ index, start, cell }) => ({ index: index - played.length, start: start - played.length, cell }));
  return shifted.filter(({ index }) => index >= 0);
}

async function start(Hints) {
  const { game, identity, rows, solutions } = JSON.parse(await embeddedText("game"));
  const [engine, levels] = await Promise.all([compile("engine"), unpackLevels(embedded("levels"))]);
  const host = { engine, solutions, level: (_, level) => levels[level - 1] };
  if (Hints) {
    host.keyMoves = (attempt, moves) => shippedKeyMoves(host, attempt, moves);
    const makeHints = async () => {
      const worker = URL.createObjectURL(new Blob([await embeddedText("worker")], { type: "text/javascript" }));
      return new Hints({ engine, solver: await compile("solver"), startWorker: () => new Worker(worker) });
    };
    let hints;
    host.hints = () => (hints ??= makeHints());
  }
  game.key = claimKey(identity, game.key);
  const store = new Store(game.key);
  takeOver(store, game, rows);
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
