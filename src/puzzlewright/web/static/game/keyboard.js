// Which key does what.

const MOVES = {
  arrowup: "U", w: "U", arrowdown: "D", s: "D", arrowleft: "L", a: "L", arrowright: "R", d: "R",
  x: "X", c: "X", " ": "X", enter: "X", z: "Z", u: "Z", r: "S",
};

/** On a keyboard of another alphabet, a letter key stands for the Latin letter in its place. */
function keyName({ key, code }) {
  const isOtherAlphabet = /^[^\x00-\x7f]$/.test(key) && code.startsWith("Key");
  return (isOtherAlphabet ? code.slice("Key".length) : key).toLowerCase();
}

/** Whether the browser or the focused control has its own use for the key. */
function isTaken(event, name) {
  if (event.altKey || event.defaultPrevented || document.querySelector("dialog[open]")) return true;
  if ((event.ctrlKey || event.metaKey) && (name !== "z" || event.shiftKey)) return true;
  if (event.target.closest?.("[data-own-keys]")) return true;
  if (name === " " || name === "enter") return event.target.matches("button, a, input:not([type=range])");
  return name.startsWith("arrow") && event.target.matches("input[type=range], #diagnostics");
}

/** Sends the game's keys to the repeater. `shortcuts` holds a function for each other key, by name. */
export function listenToKeyboard(repeater, shortcuts) {
  addEventListener("keydown", (event) => {
    const name = keyName(event);
    if (isTaken(event, name) || !(name in MOVES || name in shortcuts)) return;
    event.preventDefault();
    // macOS reports no release of a key while Command is down, so that one repeats at the system's pace.
    if (event.metaKey) return repeater.tap(MOVES[name]);
    if (event.repeat) return;
    if (name in MOVES) repeater.hold(event.code, MOVES[name]);
    else shortcuts[name]();
  });
  addEventListener("keyup", (event) => {
    if (event.key === "Meta") repeater.releaseAll();
    repeater.release(event.code);
  });
  addEventListener("blur", () => repeater.releaseAll());
}
