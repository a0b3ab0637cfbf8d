// The workbench's view of the game's file: whether it compiles, and what the compiler says.

import { element, fill, plural } from "../common/dom.js";
import { capitalised, lineLink, reveal, withCode } from "./marks.js";
import { Panel } from "./panels.js";

function entry({ severity, line, column, message, excerpt }) {
  return element(
    "li",
    { class: severity },
    element("strong", {}, line ? lineLink(line, capitalised(`${severity} on line ${line}`), column ?? 1) : capitalised(severity)),
    element("p", {}, withCode(message)),
    excerpt && element("code", {}, excerpt),
  );
}

function summary({ is_broken: isBroken, has_game: hasGame, diagnostics }) {
  if (isBroken) return ["bad", hasGame ? "Broken: playing the last good version" : "Does not compile"];
  const errors = diagnostics.filter(({ severity }) => severity === "error").length;
  if (errors > 0) return ["bad", `Runs, with ${plural(errors, "error")}`];
  return diagnostics.length > 0 ? ["warning", plural(diagnostics.length, "warning")] : ["good", "No problems"];
}

const identity = ({ message, excerpt }) => `${message}\n${excerpt}`;

export class FilePanel {
  #name = element("code", { id: "file-name" });
  #state = element("span", { id: "file-state", role: "status" });
  #list = element("ul", { id: "diagnostics", tabindex: 0, "aria-label": "Diagnostics", "data-own-keys": true });
  #known = null;
  panel = new Panel("file", this.#name, this.#state, this.#list);

  show(file) {
    const [tone, text] = summary(file);
    this.#name.textContent = file.name;
    Object.assign(this.#state, { className: tone, textContent: text });
    fill(this.#list, file.diagnostics.map(entry));

    const isGrave = ({ severity }) => file.is_broken || severity === "error";
    const fresh = file.diagnostics.findIndex((found) => isGrave(found) && !this.#known?.has(identity(found)));
    if (fresh >= 0 && (this.#known || file.is_broken)) {
      this.panel.setFolded(false);
      reveal(this.#list.children[fresh]);
    }
    this.#known = new Set(file.diagnostics.map(identity));
  }
}
