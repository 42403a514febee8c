export const byId = (id) => document.getElementById(id);

/** Children are appended as text or nodes, never parsed as HTML. */
export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.flat().filter(Boolean));
  return node;
}
