// The painter's buttons: the bar above the stage, the tools below it, and those that change the list of levels.

import { byId, element, fill, icon, svgElement } from "../common/dom.js";
import { recall, remember } from "./storage.js";

export const TOOL_KEYS = { brush: "D", erase: "E", pick: "I", lock: "L" };

const TOOLS = {
  brush: ["Draw", "Paint the brush on its layer", "m4 16 .8-3.6 8.7-8.7 2.8 2.8-8.7 8.7zm8-10.8 2.8 2.8"],
  erase: ["Erase", "Take away the top object; so does the right button", "M8 16.5 3 11.5l8-8 6 6-7 7zm-1.5-8.5 6 6M10 16.5h7"],
  pick: ["Pick", "Take a cell as the brush; so does Alt and a click", "m11 5 4 4M12 6l2.5-2.5 2 2L14 8m-2-2-7.5 7.5L3.5 16.5l3-1L14 8"],
  lock: ["Lock", "Keep Suggest and Tighten off a cell", "M5 9h10v8H5zm2 0V6.5a3 3 0 0 1 6 0V9"],
};
const SIDES = { left: "left", top: "up", bottom: "down", right: "right" };

const drawn = (d) => svgElement("svg", { class: "icon", "aria-hidden": "true" }, svgElement("path", { d }));
const button = (id, title, onclick, ...children) => element("button", { id, title, onclick }, ...children);

function labelled(id, label, onclick, picture) {
  const node = button(id, label, onclick, picture);
  node.setAttribute("aria-label", label);
  return node;
}

export class PainterControls {
  /** For the panel of levels. */
  levelButtons;
  #name = element("strong", { id: "sheet-name" });
  #note = element("p", { id: "sheet-note", role: "status" });
  #cell = element("span", { id: "cell", class: "quiet", "aria-live": "polite" });
  #size = element("span", { id: "size", class: "quiet" });
  #overlay = element("input", { id: "overlay", type: "checkbox" });
  #buttons;
  #tools;
  #redraw;

  constructor(actions, judgement) {
    this.#redraw = actions.redraw;
    const buttons = (this.#buttons = {
      revert: button("revert", "Go back to the level as the file has it", actions.revert, "Revert"),
      save: button("save", "", actions.save),
      dismiss: button("dismiss", "Back to your draft (Esc)", actions.dismiss, "Back"),
      adopt: button("adopt", "Make this your draft (Enter)", actions.adopt, "Adopt"),
      play: button("play-draft", "Play this board", actions.play, icon("play"), "Play", element("kbd", {}, "P")),
      undo: labelled("undo-stroke", "Undo (Z)", actions.undo, icon("undo")),
      redo: labelled("redo-stroke", "Redo (Y)", actions.redo, icon("undo")),
      add: button("add-level", "Add an empty level after this one", actions.add, "Add"),
      copy: button("copy-level", "Add a copy after this one", actions.copy, "Duplicate"),
      earlier: labelled("move-earlier", "Move this level earlier", () => actions.move(-1), icon("up")),
      later: labelled("move-later", "Move this level later", () => actions.move(1), icon("down")),
      remove: button("delete-level", "Delete this level", actions.remove, "Delete"),
    });
    const copyRows = button("copy-rows", "Copy the rows, to paste them into a file", actions.copyRows, "Copy rows");
    this.levelButtons = [buttons.add, buttons.copy, buttons.earlier, buttons.later, buttons.remove, copyRows];
    this.#tools = Object.entries(TOOLS).map(([tool, [label, title, path]]) =>
      button(`tool-${tool}`, `${title} (${TOOL_KEYS[tool]})`, () => actions.tool(tool), drawn(path), element("span", {}, label)),
    );
    const resizer = ([side, arrow]) =>
      element(
        "span",
        { class: "resizer" },
        labelled(`shrink-${side}`, `Remove a line at the ${side}`, () => actions.resize(side, -1), "−"),
        icon(arrow),
        labelled(`grow-${side}`, `Add a line at the ${side}`, () => actions.resize(side, 1), "+"),
      );
    this.#overlay.checked = recall("overlay", false);
    this.#overlay.addEventListener("change", () => this.#onOverlay());

    const row = (...parts) => element("div", { class: "painter-row" }, ...parts);
    const group = (...parts) => element("span", { class: "actions" }, ...parts);
    const spacer = () => element("span", { class: "spacer" });
    const overlay = element("label", { title: "Mark dead and spare cells (O)" }, this.#overlay, "Dead and spare cells");
    byId("stage").before(
      element("div", { class: "painter" }, element("div", { id: "sheet-bar" }, judgement.node, this.#name, group(buttons.revert, buttons.save, buttons.dismiss, buttons.adopt, buttons.play)), this.#note),
    );
    byId("stage").after(
      element(
        "div",
        { class: "painter" },
        element("div", { class: "painter-row readout" }, this.#cell, spacer(), judgement.key, overlay),
        element("div", { class: "painter-row wraps" }, group(this.#tools), group(buttons.undo, buttons.redo), spacer(), group(this.#size, Object.entries(SIDES).map(resizer))),
      ),
    );
    // After a click, the keys are the stage's again.
    addEventListener("click", (event) => {
      const isPainting = document.body.hasAttribute("data-painting") && !document.querySelector("dialog[open]");
      const isControl = event.composedPath().some((node) => node.matches?.("button, input[type=checkbox]"));
      if (isPainting && isControl && event.detail > 0) byId("stage").focus({ preventScroll: true });
    });
  }

  get wantsOverlay() {
    return this.#overlay.checked;
  }

  toggleOverlay() {
    this.#overlay.checked = !this.#overlay.checked;
    this.#onOverlay();
  }

  setTool(tool) {
    for (const own of this.#tools) own.setAttribute("aria-pressed", own.id === `tool-${tool}`);
  }

  point([x, y], names) {
    this.#cell.textContent = `${x},${y}  ${names.join(" + ")}`;
  }

  show({ sheet, offer, lost, levels, obstacle }) {
    const { revert, save, dismiss, adopt, undo, redo, add, copy, earlier, later, remove } = this.#buttons;
    const { level, isUnsaved, isApart, conflict } = sheet;
    const { width, height } = offer?.draft ?? sheet.draft;
    this.#name.textContent = offer ? "Suggestion" : isApart ? "Draft" : `Level ${level}`;
    this.#size.textContent = `${width} × ${height}`;
    if (offer) this.#cell.textContent = "The framed cells differ from your draft.";
    const change = isApart
      ? "This draft's level has left the file. The draft is kept until the level comes back, or you save or discard it. "
      : conflict && "This level has changed in the file since you began. Revert to that, or save yours beside it. ";
    fill(this.#note, change, lost.length > 0 && `The game no longer has ${lost.join(", ")}, so the board is shown and saved without.`);

    revert.hidden = save.hidden = Boolean(offer);
    dismiss.hidden = adopt.hidden = !offer;
    adopt.className = "primary";
    revert.disabled = !isUnsaved && !conflict;
    save.disabled = revert.disabled || Boolean(obstacle);
    save.classList.toggle("primary", !save.disabled);
    revert.textContent = isApart ? "Discard" : "Revert";
    save.textContent = conflict || isApart ? "Save as new level" : "Save";
    save.title = obstacle ?? "Write this level to the game's file (Ctrl+S)";
    if (obstacle && isUnsaved) fill(this.#note, obstacle.replaceAll("`", ""));
    [undo.disabled, redo.disabled] = [!sheet.canUndo, !sheet.canRedo];
    const isBarred = [[add, false], [copy, false], [earlier, level === 1], [later, level === levels], [remove, levels === 1]];
    for (const [own, barred] of isBarred) own.disabled = Boolean(obstacle) || barred || isApart;
  }

  #onOverlay() {
    remember("overlay", this.#overlay.checked);
    this.#redraw();
  }
}
