// Pieces that several views share.
import { html } from "../dom.js";
import { percent } from "../words.js";

export const share = (fraction) => `${100 * fraction}%`;

export const headline = (text, tone = "") => html("h2", { class: `headline ${tone}` }, text);
export const lead = (...children) => html("p", { class: "lead" }, children);

/** Pairs of a name and a figure. */
export const facts = (...pairs) =>
  html(
    "dl",
    { class: "facts" },
    pairs.filter(Boolean).map(([name, figure]) => html("div", {}, html("dt", {}, name), html("dd", {}, figure))),
  );

export const bar = (width, kind, left = 0) =>
  html("span", { class: "track" }, html("span", { class: kind, style: { left: share(left), width: share(width) } }));

export const barRow = (name, drawn, figure) => html("li", {}, html("span", {}, name), drawn, html("b", {}, figure));

export function probabilityBars({ task, reply }) {
  const rows = Object.entries(reply.probabilities).map(([label, chance]) =>
    barRow(task.labels.get(label), bar(chance, label === reply.prediction && "likeliest"), percent(chance)),
  );
  return html("ul", { class: "bars" }, rows);
}
