// What surrounds the stage: the game's name and colours, the move count, and which buttons apply.

import { byId, plural } from "../common/dom.js";
import { isUsed } from "./mouse.js";
import { ACTION, RESTART, UNDO, goesBack } from "./moves.js";

const buttonFor = (move) => document.querySelector(`button[data-key="${move}"]`);

function setText(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

export function showGame({ title, prelude, mouse }) {
  byId("title").textContent = title;
  byId("open-title").disabled = byId("open-levels").disabled = false;
  byId("status-line").hidden = !prelude.status_line;
  byId("pad").hidden = prelude.nokeyboard;
  byId("right-click").hidden = !isUsed(mouse[1]) || !matchMedia("(any-pointer: coarse)").matches;
}

/** Rules can change these. */
export function showSettings(prelude) {
  document.body.style.setProperty("--game-background", prelude.background_color);
  document.body.style.setProperty("--game-text", prelude.text_color);
  buttonFor(UNDO).hidden = prelude.noundo;
  buttonFor(RESTART).hidden = prelude.norestart;
  buttonFor(ACTION).hidden = prelude.noaction;
}

/** Says why progress is not being kept, or with null stops saying so. */
export function showFault(text) {
  setText("fault", text ?? "");
}

function levelName({ game, level, isDraft, isPainted }) {
  if (!level) return "";
  const name = isPainted ? "your position" : isDraft ? "not saved" : game.levels[level - 1]?.name;
  return `Level ${level} of ${game.levels.length}${name ? `: ${name}` : ""}`;
}

/** `solution` is the one being watched, if any. */
export function showStatus(player, solution) {
  const { level, attempt, progress, isPlaying, isInterrupted, isSuspended, isDraft } = player;
  const play = isSuspended ? null : attempt?.play;
  const best = play && !solution && !isDraft && attempt.game === player.game ? progress.best(level) : null;
  const watched = solution?.shortest ? "A shortest solution" : "A solution, perhaps not the shortest";
  setText("level-name", levelName(player));
  setText("outcome", play?.won ? "Solved!" : "");
  setText("move-count", solution ? watched : play ? plural(play.count, "move") : "");
  setText("best", Number.isInteger(best) ? `best ${best}` : "");
  byId("stage").toggleAttribute("data-won", Boolean(play?.won));
  for (const button of byId("tools").querySelectorAll("button")) {
    button.disabled = !isPlaying && !(isInterrupted && goesBack(button.dataset.key));
  }
}
