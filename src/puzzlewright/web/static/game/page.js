// The game page: its parts, and how they are wired together. No rule is interpreted here: the engine's kernels
// run every turn, as WebAssembly. `served.js` and `exported.js` give the page a host:
//
//   engine                      a promise of the engine's WebAssembly module
//   level(game, level, draft)   resolves to the tables of a level, or of a board that is not saved
//   hints()                     resolves to the `Hints`; a page without them has no such member
//   keyMoves(attempt, moves)    resolves to those that are known of a solution from where play stands
//   solutions                   what is known for each level, if anything
//   opensLockedLevels           whether the picker lets a locked level be chosen

import { byId } from "../common/dom.js";
import { forThisTab } from "../common/storage.js";
import { Advice } from "./advice.js";
import { loadFont } from "./font.js";
import { listenToGamepads } from "./gamepad.js";
import { listenToKeyboard } from "./keyboard.js";
import { listenToMouse } from "./mouse.js";
import { ACTION, AGAIN, TICK, UNDO, isDirection } from "./moves.js";
import { Picker } from "./picker.js";
import { Player } from "./player.js";
import { listenToButtons, listenToSwipes } from "./pointer.js";
import { Repeater } from "./repeater.js";
import { SolutionViewer } from "./solution.js";
import { Speaker } from "./speaker.js";
import { showGame, showSettings, showStatus } from "./status.js";
import { BoardView } from "./view.js";

/** Returns the `player`, the `view`, the `speaker`, `ask(question)`, and `setGame(game, store)`, to be called with each version of the game. */
export function startPage(host) {
  const stage = byId("stage");
  const speaker = new Speaker();
  const view = new BoardView(byId("room"), byId("board"), byId("overlays"));
  const player = new Player(host, speaker);
  const advice = new Advice(host, view);
  const viewer = new SolutionViewer(view);
  const picker = new Picker(host, player);
  const repeater = new Repeater(press);
  const openDialog = () => document.querySelector("dialog[open]");

  function press(move, isRepeat) {
    if (!openDialog()) return (viewer.solution ? viewer : player).press(move, isRepeat);
    // Only a gamepad gets here: the keyboard has the dialog's own controls.
    if (picker.isOpen && isDirection(move)) picker.moveFocus(move);
    else if (move === ACTION && !isRepeat) document.activeElement.click();
  }

  function refresh() {
    repeater.prelude = player.attempt?.prelude ?? player.game?.prelude;
    if (repeater.prelude) showSettings(repeater.prelude);
    showStatus(player, viewer.solution);
    // A real-time game waits while the player is looking at something else.
    player.attempt?.holdClock(Boolean(openDialog() || advice.isActive || viewer.solution));
  }

  function draw() {
    if (player.attempt && !player.isSuspended && !viewer.solution) view.show(player.scene);
    refresh();
  }

  function ask(question) {
    if (host.hints) player.attempt?.afterKeys(() => player.isPlaying && !viewer.solution && advice.ask(question, player.attempt));
  }

  function escape() {
    if (openDialog()) openDialog().close();
    else if (viewer.solution) viewer.close();
    else if (advice.isActive) advice.dismiss();
    else if (player.game && !player.isSuspended) player.escape();
  }

  const withRefresh = (action) => () => (action(), refresh());
  const shortcuts = {
    escape,
    h: () => ask("hint"),
    k: () => ask("stuck"),
    v: () => ask("solution"),
    l: withRefresh(() => !player.isSuspended && picker.open()),
    m: () => speaker.toggleMute(),
    "?": withRefresh(() => byId("keys").showModal()),
  };

  player.on("turn", ({ step }) => {
    if (step !== AGAIN && step !== TICK) {
      viewer.close();
      advice.onMove(step);
    }
    draw();
  });
  player.on("screen", () => {
    repeater.releaseAction();
    if (!player.isPlaying) {
      viewer.close();
      advice.dismiss();
    }
    draw();
  });
  player.on("trouble", (text) => advice.notify(text));
  player.on("choose", shortcuts.l);
  player.on("solution", (solution) => {
    advice.dismiss();
    viewer.open(solution);
  });

  advice.on("change", refresh);
  advice.on("undo", (undos) => {
    stage.focus();
    for (let undone = 0; undone < undos; undone++) player.press(UNDO);
  });
  advice.on("tick", () => {
    stage.focus();
    player.press(TICK);
    ask("hint");
  });
  advice.on("again", () => {
    stage.focus();
    ask("hint");
  });
  advice.on("reopen", () => {
    stage.focus();
    if (player.isDraft) player.playBoard(player.level, player.position.draft);
    else player.startLevel(player.level);
  });
  advice.on("solution", ({ moves, seed, shortest }) => player.watch(moves, { seed: seed ?? undefined, shortest }));
  viewer.on("change", draw);

  listenToSwipes(stage, repeater);
  listenToMouse(view, () => (player.isPlaying && !viewer.solution ? player.game.mouse : null), press);
  listenToButtons(repeater);
  listenToKeyboard(repeater, shortcuts);
  listenToGamepads(repeater, shortcuts);
  for (const button of document.querySelectorAll("[data-shortcut]")) {
    button.addEventListener("click", shortcuts[button.dataset.shortcut]);
  }
  byId("open-title").addEventListener("click", () => player.showTitle());
  if (!host.hints) for (const part of document.querySelectorAll(".help")) part.remove();

  for (const dialog of [byId("levels"), byId("keys")]) {
    dialog.addEventListener("click", (event) => event.target === dialog && dialog.close());
    dialog.addEventListener("close", withRefresh(() => stage.focus()));
  }
  // After a click, Space and Enter belong to the game again and not to the button.
  addEventListener("click", (event) => {
    const isOn = (selector) => event.composedPath().some((node) => node.matches?.(selector));
    if (event.detail > 0 && isOn("button, label, input") && !isOn("[data-own-keys]")) stage.focus({ preventScroll: true });
  });
  document.addEventListener("visibilitychange", () => player.keep());
  addEventListener("pagehide", () => {
    player.keep();
    if (player.game) forThisTab.set(`place ${player.game.key}`, JSON.stringify(player.place));
  });

  /** Opens the level that the address names, as in `#level=3`. A reload then keeps the position instead. */
  function followAddress() {
    const level = Number(/^#level=(\d+)$/.exec(location.hash)?.[1]);
    if (!player.game?.levels[level - 1]) return false;
    history.replaceState(null, "", location.href.split("#")[0]);
    player.returnTo(level);
    return true;
  }
  addEventListener("hashchange", followAddress);

  function setGame(game, store) {
    const isFirst = !player.game;
    viewer.close();
    showGame(game);
    player.setGame(game, store);
    loadFont(game).then(() => game.prelude.custom_font && view.redraw());
    picker.rebuild();
    if (!isFirst) return;
    store.on("change", () => {
      player.onProgress();
      picker.refresh();
      refresh();
    });
    if (!followAddress()) player.start(JSON.parse(forThisTab.get(`place ${game.key}`)) ?? undefined);
  }

  stage.focus({ preventScroll: true });
  refresh();
  return { player, view, speaker, setGame, ask };
}
