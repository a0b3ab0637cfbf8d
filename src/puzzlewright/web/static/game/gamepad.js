// Playing with a gamepad, whose buttons are numbered as in the standard mapping.

const BUTTONS = {
  0: "X", 2: "X", 5: "X", 7: "X", 1: "Z", 4: "Z", 3: "S", 6: "S", 12: "U", 13: "D", 14: "L", 15: "R", 8: "l", 9: "escape",
};
const AXES = ["LR", "UD", "LR", "UD"];
const TILT = 0.5;

function pressedOn({ buttons, axes }) {
  const tilted = AXES.flatMap((moves, axis) => (Math.abs(axes[axis]) > TILT ? moves[axes[axis] > 0 ? 1 : 0] : []));
  return [...buttons.flatMap((button, index) => (button.pressed && BUTTONS[index]) || []), ...tilted];
}

/** Sends moves to the repeater, and calls `shortcuts` by name as the keyboard does. */
export function listenToGamepads(repeater, shortcuts) {
  let held = new Set();
  let frame;
  function poll() {
    const pads = navigator.getGamepads().filter(Boolean);
    const pressed = new Set(pads.flatMap(pressedOn));
    for (const name of held) if (!pressed.has(name)) repeater.release(`gamepad ${name}`);
    for (const name of pressed) {
      if (held.has(name)) continue;
      if (name in shortcuts) shortcuts[name]();
      else repeater.hold(`gamepad ${name}`, name);
    }
    held = pressed;
    cancelAnimationFrame(frame);
    if (pads.length > 0) frame = requestAnimationFrame(poll);
  }
  addEventListener("gamepadconnected", poll);
}
