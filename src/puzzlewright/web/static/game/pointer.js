// Playing with a finger or a mouse: swipes and taps on the stage, and the buttons that stand for keys.

import { ACTION } from "./moves.js";

const SWIPE_PIXELS = 24;

export function listenToSwipes(stage, repeater) {
  let start = null;
  stage.addEventListener("pointerdown", (event) => {
    start = event.button === 0 && !event.target.closest("button, a, [data-suspended]") ? event : null;
  });
  stage.addEventListener("pointermove", (event) => {
    if (start?.pointerId !== event.pointerId || !event.buttons) return;
    const [across, down] = [event.clientX - start.clientX, event.clientY - start.clientY];
    if (Math.hypot(across, down) < SWIPE_PIXELS) return;
    start = null;
    if (Math.abs(across) > Math.abs(down)) repeater.tap(across > 0 ? "R" : "L");
    else repeater.tap(down > 0 ? "D" : "U");
  });
  // Otherwise the browser takes a swipe for a fling, and the next tap only stops that.
  stage.addEventListener("touchmove", (event) => event.preventDefault(), { passive: false });
  stage.addEventListener("pointerup", (event) => {
    // A click that only brings the window to the front must not cost a move.
    const isMeant = event.pointerType !== "mouse" || stage.dataset.screen === "message";
    if (start && isMeant) repeater.tap(ACTION);
    start = null;
  });
}

/** Makes each button with a `data-key` act as that key, repeating while it is held. */
export function listenToButtons(repeater) {
  for (const button of document.querySelectorAll("button[data-key]")) {
    button.addEventListener("pointerdown", (event) => {
      if (event.button === 0 && !button.disabled) repeater.hold(event.pointerId, button.dataset.key);
    });
    button.addEventListener("click", (event) => {
      if (event.pointerType === "" || (!event.pointerType && event.detail === 0)) repeater.tap(button.dataset.key);
    });
    button.addEventListener("contextmenu", (event) => event.preventDefault());
  }
  for (const type of ["pointerup", "pointercancel"]) {
    addEventListener(type, (event) => repeater.release(event.pointerId));
  }
}
