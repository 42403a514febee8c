// Children are appended as text or as nodes, never parsed as HTML, so a card's words stay words.

export const byId = (id) => document.getElementById(id);

/** Lets a list of children nest, and hold `condition && child`. */
const present = (children) => children.flat(Infinity).filter(Boolean);

export function fill(node, ...children) {
  node.replaceChildren(...present(children));
  return node;
}

function build(node, { style = {}, ...attributes }, children) {
  // The Content-Security-Policy forbids a style attribute, but not this.
  for (const [name, value] of Object.entries(style)) node.style.setProperty(name, value);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value !== false && value !== undefined) node.setAttribute(name, value);
  }
  return fill(node, children);
}

export const html = (tag, attributes = {}, ...children) => build(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const paragraph = (...children) => html("p", {}, children);
export const aside = (...children) => html("p", { class: "muted" }, children);
export const strong = (text) => html("strong", {}, text);
export const button = (text, attributes) => html("button", { type: "button", ...attributes }, text);
export const linkTo = ({ name, title }) => html("a", { href: `#${name}` }, title);
export const fold = (title, ...children) => html("details", {}, html("summary", {}, title), children);
export const section = (title, ...children) => html("section", {}, html("h3", {}, title), children);

let ids = 0;
export const newId = () => `id-${++ids}`;
