// A reply, as a headline, bars, a chart of contributions, and what the model rests on.
import { element } from "./dom.js";

const percent = (share) => `${(100 * share).toFixed(1)}%`;
const muted = (text) => element("p", { className: "muted" }, text);
const list = (className, texts) => element("ul", { className }, texts.map((text) => element("li", {}, text)));
const folded = (title, ...children) => element("details", {}, element("summary", {}, title), ...children);

function bar(label, text, left, width, className) {
  const fill = element("span");
  Object.assign(fill.style, { left: percent(left), width: percent(width) });
  const track = element("span", { className: "track" }, fill);
  return element("li", { className }, element("span", {}, label), track, element("b", {}, text));
}

function weights({ min_kg, max_kg }, imperial) {
  const shown = (kg) => (imperial ? `${(kg / 0.45359237).toFixed(1)} lb` : `${kg} kg`);
  if (min_kg === null) return `up to ${shown(max_kg)}`;
  return max_kg === null ? `from ${shown(min_kg)}` : `${shown(min_kg)} to ${shown(max_kg)}`;
}

function facts({ bmi, bmi_for_age: child, elevated, threshold, unanswered, explanation }, imperial) {
  return [
    bmi && `BMI ${bmi.toFixed(1)}`,
    child && `For their age: ${child.category}, z ${child.z}, percentile ${child.percentile}`,
    threshold !== undefined && `${elevated ? "Elevated" : "Not elevated"}: the threshold is ${percent(threshold)}`,
    unanswered?.length && `${unanswered.length} unanswered, counted as unknown`,
    explanation.level_weight && `This level: ${weights(explanation.level_weight, imperial)}`,
    explanation.normal_weight && `Normal weight: ${weights(explanation.normal_weight, imperial)}`,
  ].filter(Boolean);
}

function contributions({ baseline, contributions, note }, label, fields) {
  const moved = fields
    .map(({ name, question }) => [question, contributions[name]])
    .filter(([, share]) => Math.abs(share) >= 0.0005)
    .sort((a, b) => Math.abs(b[1]) - Math.abs(a[1]));
  const bars = moved.map(([question, share]) => {
    const width = Math.abs(share / moved[0][1]) / 2;
    const points = `${share > 0 ? "+" : "−"}${Math.abs(100 * share).toFixed(1)}`;
    return bar(question, points, share > 0 ? 0.5 : 0.5 - width, width, share > 0 ? "strong" : "against");
  });
  const person = fields.filter(({ name }) => name in baseline.answers).map(({ name, question }) => `${question} ${baseline.answers[name]}`);
  return [
    element("h3", {}, "What moved it"),
    muted(`Points added to the ${percent(baseline.probability)} for “${label}” of a made-up baseline person.`),
    bars.length ? element("ul", { className: "bars signed" }, bars) : muted("No answer moved it from the baseline."),
    muted(note),
    folded("The baseline person", list("muted", person)),
  ];
}

export function result({ task, reply, card, fields, curl, imperial }) {
  const labels = Object.fromEntries(task.labels);
  const probabilities = Object.entries(reply.probabilities).map(([label, share]) =>
    bar(labels[label], percent(share), 0, share, label === reply.prediction ? "strong" : ""),
  );
  return [
    element("h2", { id: "prediction" }, labels[reply.prediction]),
    list("facts", facts(reply, imperial)),
    element("ul", { className: "bars" }, probabilities),
    ...contributions(reply.explanation, labels[reply.prediction], fields),
    element("h3", {}, "What the model rests on"),
    muted(`${card.summary} Trained on ${card.trained_on}. ${card.outcome}`),
    folded("Whom it covers, and its limits", list("muted", [card.covers, ...card.limits])),
    folded("The same request with curl", element("pre", { id: "curl", tabIndex: 0 }, curl)),
  ];
}
