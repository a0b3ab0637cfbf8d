// The workbench's view of the game's file: whether it compiles, and what the compiler says.

import { byId, element, fill, plural } from "../common/dom.js";

/** The compiler quotes names between backticks. */
function withCode(message) {
  return message.split(/`([^`]+)`/).map((part, index) => (index % 2 ? element("code", {}, part) : part));
}

function entry({ severity, line, message, excerpt }) {
  const place = line ? `${severity} on line ${line}` : severity;
  return element(
    "li",
    { class: severity },
    element("strong", {}, place[0].toUpperCase() + place.slice(1)),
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

export function showDiagnostics(file) {
  const [tone, text] = summary(file);
  byId("file-name").textContent = file.name;
  Object.assign(byId("file-state"), { className: tone, textContent: text });
  fill(byId("diagnostics"), file.diagnostics.map(entry));
}
