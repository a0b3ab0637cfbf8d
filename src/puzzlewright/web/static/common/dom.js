// Building the page. Strings become text nodes, so that what a game says is never read as markup.

export const byId = (id) => document.getElementById(id);

/** An element with the given attributes. `onclick` and the like are listeners; false and null are left out. */
export function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) node.setAttribute(name, value === true ? "" : value);
  }
  fill(node, ...children);
  return node;
}

/** Replaces a node's children, leaving out false, null and the empty string. */
export function fill(node, ...children) {
  node.replaceChildren(...children.flat().filter((child) => child || child === 0));
}

export function svgElement(tag, attributes = {}, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

export function icon(name) {
  // An exported page holds the icons itself.
  const use = svgElement("use", { href: `${byId("icons") ? "" : "/static/common/icons.svg"}#icon-${name}` });
  return svgElement("svg", { class: "icon", "aria-hidden": "true" }, use);
}

export function plural(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}
