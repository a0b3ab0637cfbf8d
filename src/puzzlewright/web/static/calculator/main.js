// The Calculator page: its parts, and how they are wired together.

import { Connection } from "../common/connection.js";
import { byId, element, fill } from "../common/dom.js";
import { Device } from "./device.js";
import { Editor } from "./editor.js";
import { Solutions } from "./solutions.js";

/** Users type their own level over it, so it has no portal for them to overlook. */
const EXAMPLE = "27;415;4;;;4;add_8_;mul_4_;ndg_5_;rev__;";

const connection = new Connection("socket");
const editor = new Editor(connection);
const device = new Device(connection);
const solutions = new Solutions(connection, device);

/** The last good level and its presses, for a reload of the page. */
let saved = JSON.parse(sessionStorage.getItem("calculator")) ?? { form: EXAMPLE, goal: 0 };
let isStarted = false;

function chooseGoal(level, index, tokens) {
  const puzzle = { level: level.goals[index].level, paid_store: level.paid_store, portal: level.portal };
  const choose = (other) => {
    chooseGoal(level, other);
    byId("goals").children[other].focus();
  };
  const goals = level.goals.map(({ goal }, other) =>
    element("button", { "aria-pressed": String(other === index), onclick: () => choose(other) }, `GOAL ${goal}`),
  );
  fill(byId("goals"), goals.length > 1 ? goals : element("span", {}, goals[0].textContent));
  saved = { form: editor.form, goal: index };
  editor.showText(level.text);
  solutions.setPuzzle(puzzle);
  device.setPuzzle(puzzle, tokens);
}

connection.on("kinds", ({ kinds }) => {
  if (isStarted) return editor.retry();
  isStarted = true;
  editor.setKinds(kinds);
  editor.read(saved.form);
});
editor.on("level", (level) => {
  if (level) return chooseGoal(level, Math.min(saved.goal, level.goals.length - 1), saved.tokens);
  solutions.setPuzzle(null);
  device.setPuzzle(null);
});

async function newLevel() {
  // The page says so itself when there is no connection.
  const made = await connection.request("generate", {}).catch(() => null);
  if (made) editor.read(made.text);
}
byId("new-level").addEventListener("click", newLevel);

const shortcuts = {
  z: () => device.undo(),
  backspace: () => device.undo(),
  r: () => device.clear(),
  arrowleft: () => solutions.step(-1),
  arrowright: () => solutions.step(1),
};
addEventListener("keydown", (event) => {
  const name = event.key.toLowerCase();
  const isTaken = event.target.matches("input:not([type=range]), select") || (event.target.id === "scrub" && name.startsWith("arrow"));
  const action = /^[1-9]$/.test(name) ? () => device.press(name - 1) : shortcuts[name];
  if (!action || isTaken || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
});
addEventListener("pagehide", () => sessionStorage.setItem("calculator", JSON.stringify({ ...saved, tokens: device.tokens })));
