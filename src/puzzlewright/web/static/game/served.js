// The game page under `puzzlewright play`.

import { Hints } from "../engine/hints.js";
import { checkpointOf } from "../engine/levels.js";
import { mount } from "../workbench/main.js";
import { startPage } from "./page.js";
import { boardsAlong } from "./pointing.js";
import { PositionPainter } from "./position-painter.js";
import { ServedHost, compile } from "./served-host.js";
import { showFault } from "./status.js";

const host = new ServedHost("");
let hints = null;

async function loadHints() {
  const script = fetch("/worker.js").then((response) => response.text());
  const [engine, solver, text] = await Promise.all([host.engine, compile("solver"), script]);
  const worker = URL.createObjectURL(new Blob([text], { type: "text/javascript" }));
  return new Hints({ engine, solver, startWorker: () => new Worker(worker) });
}

host.opensLockedLevels = true;
host.hints = () =>
  (hints ??= loadHints().catch((error) => {
    hints = null;
    throw error;
  }));

host.keyMoves = async ({ game, play, origin: { seed } }, moves) => {
  const [board] = boardsAlong(play, []);
  const { stacks, cells } = checkpointOf(play.level, board);
  const draft = { width: board.width, height: board.height, stacks, cells };
  const reply = await host.connection.request("key_moves", { revision: game.revision, draft, moves, seed }).catch(() => null);
  return reply?.key_moves ?? [];
};

const { player, view, speaker, setGame, ask } = startPage(host);
new PositionPainter(player, view, () => ask("hint"));

host.on("fault", showFault);
host.on("game", (game) => {
  document.title = `${game.title} · puzzlewright`;
  setGame(game, host.store);
});
// Hints load early, so that they work once the server has stopped; but the first level comes first.
player.once("turn", () => host.hints().catch(() => {}));

mount({ player, view, speaker });
