// What surrounds the stage: the game's name and colours, the move count, and which buttons apply.

import { byId, plural } from "../common/dom.js";
import { ACTION, RESTART, UNDO } from "./moves.js";

const buttonFor = (move) => document.querySelector(`button[data-key="${move}"]`);

export function showGame({ title, prelude }) {
  document.title = `${title} · puzzlewright`;
  byId("title").textContent = title;
  byId("open-levels").disabled = false;
  document.body.style.setProperty("--game-background", prelude.background_color);
  document.body.style.setProperty("--game-text", prelude.text_color);
  buttonFor(UNDO).hidden = prelude.noundo;
  buttonFor(RESTART).hidden = prelude.norestart;
  buttonFor(ACTION).hidden = prelude.noaction;
}

/** `solution` is the one being watched, if any. */
export function showStatus({ game, level, attempt, progress, isPlaying }, solution) {
  const scene = attempt?.scene;
  const best = progress.levels[level - 1]?.best ?? null;
  const levels = game?.screens.findLast((screen) => screen.level).level;
  const texts = {
    "level-name": level ? `Level ${level} of ${levels}` : "",
    outcome: scene?.won ? "Solved!" : "",
    "move-count": scene ? plural(scene.count, "move") : "",
    best: best === null ? "" : `best ${best}`,
  };
  if (solution) {
    texts["move-count"] = solution.shortest ? "A shortest solution" : "A solution, perhaps not the shortest";
    texts.best = "";
  }
  for (const [id, text] of Object.entries(texts)) {
    if (byId(id).textContent !== text) byId(id).textContent = text;
  }
  byId("stage").toggleAttribute("data-won", Boolean(scene?.won));
  for (const button of byId("tools").querySelectorAll("button")) button.disabled = !isPlaying;
}
