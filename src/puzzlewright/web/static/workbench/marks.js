// Small things that several panels draw.

import { Offline } from "../common/connection.js";
import { element, fill, svgElement } from "../common/dom.js";

/** The server quotes names between backticks. */
export function withCode(message) {
  return message.split(/`([^`]+)`/).map((part, index) => (index % 2 ? element("code", {}, part) : part));
}

/** Of a request that failed. */
export function showError(node, error) {
  const text = error instanceof Offline ? "The server is not there." : error.message;
  fill(node, element("span", { class: "bad" }, withCode(text)));
}

/** A line's number. A click on it asks for the author's editor to show the line (`main.js`). */
export function lineLink(line, label = String(line), column = 1) {
  return element("button", { class: "line-link", "data-line": line, "data-column": column, title: "Show this line in your editor" }, label);
}

/** A frame around a cell, for an overlay of the board. */
export function frame([x, y], kind = "") {
  return svgElement("rect", { class: kind, x: x + 0.03, y: y + 0.03, width: 0.94, height: 0.94, rx: 0.08 });
}

/** Names in a cell, one under another, each cut to what fits. */
export function captions([x, y], names) {
  return names.map((name, line) => svgElement("text", { x: x + 0.5, y: y + 0.28 * (line + 1) }, name.slice(0, 6)));
}

export function grid({ width, height }) {
  const lines = (count, line) => Array.from({ length: count + 1 }, (_, at) => line(at)).join("");
  return svgElement("path", { d: lines(width, (x) => `M${x} 0v${height}`) + lines(height, (y) => `M0 ${y}h${width}`) });
}

/** Scrolls a list to one of its rows, and leaves the page where it is. */
export function reveal(row, list = row.parentNode) {
  const [own, frame] = [row, list].map((node) => node.getBoundingClientRect());
  list.scrollTop += Math.min(own.top - frame.top, Math.max(0, own.bottom - frame.bottom));
}

export const capitalised = (text) => text[0].toUpperCase() + text.slice(1);

/**
 * A function that runs `work`, but never twice at once: calls that come meanwhile lead to one more run.
 * So a request that takes longer than a key press builds up no queue.
 */
export function coalesced(work) {
  let [isRunning, isWanted] = [false, false];
  return async () => {
    isWanted = true;
    if (isRunning) return;
    isRunning = true;
    try {
      while (isWanted) {
        isWanted = false;
        await work();
      }
    } finally {
      isRunning = false;
    }
  };
}
