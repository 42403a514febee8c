// What each answer added to the chance, or took from it. Right is always more likely.
import { aside, fold, html, section } from "../dom.js";
import { all, count, quoted } from "../words.js";
import { bar, barRow } from "./parts.js";

const SMALLEST = 0.0005; // less would show as 0.0 points
const IN_VIEW = 5;

function row({ question, change }, largest) {
  const width = Math.abs(change / largest) / 2;
  return barRow(
    [html("small", {}, question.text), question.words],
    change > 0 ? bar(width, "raises", 0.5) : bar(width, "lowers", 0.5 - width),
    `${change > 0 ? "+" : "−"}${Math.abs(100 * change).toFixed(1)}`,
  );
}

export function reasons({ task, reply, questions }) {
  const { label, contributions } = reply.explanation;
  const moved = questions
    .map((question) => ({ question, change: contributions[question.name] }))
    .filter(({ change }) => Math.abs(change) >= SMALLEST)
    .toSorted((a, b) => Math.abs(b.change) - Math.abs(a.change));
  const rows = moved.map((each) => row(each, moved[0].change));
  const list = (items) => html("ul", { class: "bars signed" }, items);
  const smaller = rows.splice(IN_VIEW);
  const which = task.labels.size > 2 ? ` of ${quoted(task.labels.get(label))}` : "";
  const unknown = questions.filter(({ name }) => reply.counted_as_unknown?.includes(name)).map(({ words }) => words);
  return [
    rows.length > 0 &&
      section(
        "What moved it",
        aside(
          `The points that each answer added to the chance${which}, or took away. They are not causes, and not advice.`,
        ),
        list(rows),
        smaller.length > 0 && fold(count(smaller.length, "smaller change"), list(smaller)),
      ),
    unknown.length > 0 && aside(`Not counted, as nobody in the model's data answered so: ${all(unknown.map(quoted))}.`),
  ];
}
