// The game page: its parts, and how they are wired together.

import { Connection } from "../common/connection.js";
import { byId } from "../common/dom.js";
import { Advice } from "./advice.js";
import { BoardView } from "./board.js";
import { listenToKeyboard } from "./keyboard.js";
import { AGAIN, TICK, UNDO } from "./moves.js";
import { Picker } from "./picker.js";
import { Player } from "./player.js";
import { listenToButtons, listenToSwipes } from "./pointer.js";
import { Repeater } from "./repeater.js";
import { SolutionViewer } from "./solution.js";
import { Speaker } from "./speaker.js";
import { showGame, showStatus } from "./status.js";

const stage = byId("stage");
const connection = new Connection("socket");
const speaker = new Speaker();
const view = new BoardView(stage, byId("board"), byId("overlays"));
const player = new Player(connection, speaker);
const advice = new Advice(connection);
const viewer = new SolutionViewer(view);
const picker = new Picker(player);
const repeater = new Repeater((move, isRepeat) => (viewer.solution ? viewer : player).press(move, isRepeat));

function refresh() {
  showStatus(player, viewer.solution);
  // A real-time game waits while the player is looking at something else.
  const isAway = document.hidden || Boolean(document.querySelector("dialog[open]"));
  player.attempt?.holdClock(isAway || advice.isActive || Boolean(viewer.solution));
}

function ask(question) {
  player.attempt?.afterKeys(() => player.isPlaying && !viewer.solution && advice.ask(question));
}

function openLevels() {
  connection.tell("progress");
  picker.open();
  refresh();
}

function openKeys() {
  byId("keys").showModal();
  refresh();
}

function escape() {
  if (viewer.solution) viewer.close();
  else if (advice.isActive) advice.dismiss();
  else if (player.game) player.showTitle();
}

connection.on("game", (game) => {
  // Another game is now being served at this address.
  if (player.game && player.game.key !== game.key) return location.reload();
  viewer.close();
  showGame(game);
  repeater.prelude = game.prelude;
  player.setGame(game, JSON.parse(sessionStorage.getItem(game.key)) ?? undefined);
  player.emit("game", game);
  picker.refresh();
});
connection.on("progress", (progress) => {
  player.setProgress(progress);
  picker.refresh();
  refresh();
});
connection.on("trouble", ({ text }) => advice.notify(text));

player.on("turn", ({ step, notice }) => {
  if (step !== AGAIN && step !== TICK) {
    viewer.close();
    advice.onMove(step);
  }
  if (notice) advice.notify(notice);
  if (!viewer.solution) view.show(player.attempt.scene);
  refresh();
});
player.on("screen", () => {
  repeater.releaseAction();
  if (!player.isPlaying) {
    viewer.close();
    advice.dismiss();
  }
  refresh();
});
player.on("trouble", (text) => advice.notify(text));

advice.on("change", refresh);
advice.on("undo", (undos) => {
  stage.focus();
  for (let undone = 0; undone < undos; undone++) player.press(UNDO, false);
});
advice.on("tick", () => {
  stage.focus();
  player.press(TICK, false);
  ask("hint");
});
advice.on("solution", (solution) => {
  advice.dismiss();
  viewer.open(player.attempt.scene.game, solution);
});
viewer.on("change", () => {
  if (!viewer.solution && player.attempt?.scene) view.show(player.attempt.scene);
  refresh();
});

listenToSwipes(stage, repeater);
listenToButtons(repeater);
listenToKeyboard(repeater, {
  escape,
  h: () => ask("hint"),
  k: () => ask("stuck"),
  v: () => ask("solution"),
  l: openLevels,
  m: () => speaker.toggleMute(),
  "?": openKeys,
});
for (const question of ["hint", "stuck", "solution"]) {
  byId(`ask-${question}`).addEventListener("click", () => ask(question));
}
byId("open-levels").addEventListener("click", openLevels);
byId("open-keys").addEventListener("click", openKeys);

for (const dialog of document.querySelectorAll("dialog")) {
  dialog.addEventListener("click", (event) => event.target === dialog && dialog.close());
  dialog.addEventListener("close", () => {
    stage.focus();
    refresh();
  });
}
// After a click, Space and Enter belong to the game again and not to the button.
addEventListener("click", (event) => {
  const isControl = event.composedPath().some((node) => node.matches?.("button, label, input"));
  if (event.composedPath().some((node) => node.matches?.("[data-own-keys]"))) return;
  if (event.detail > 0 && isControl) stage.focus({ preventScroll: true });
});
document.addEventListener("visibilitychange", refresh);
addEventListener("pagehide", () => player.game && sessionStorage.setItem(player.game.key, JSON.stringify(player.place)));

stage.focus();
refresh();
import("../workbench/main.js").then(({ mount }) => mount({ player, view }));
