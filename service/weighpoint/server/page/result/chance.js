// The chance of one outcome, beside how common that outcome is.
import { html, linkTo, paragraph, strong } from "../dom.js";
import { capitalised, inHundred, percent, quoted, uncapitalised } from "../words.js";
import { bar, barRow, headline, lead } from "./parts.js";
import { reasons } from "./reasons.js";
import { flagErrors, trust } from "./trust.js";

const chanceOf = (reply) => reply.probabilities[reply.explanation.label];

/** Each row is a name, a chance, and how its bar is drawn. */
function comparison(rows, digits) {
  const known = rows.filter(([, chance]) => chance !== null);
  const items = known.map(([name, chance, kind]) => barRow(name, bar(chance, kind), percent(chance, digits)));
  return html("ul", { class: "bars comparison" }, items);
}

const nextStep = ({ tasks }, name, words) =>
  tasks.filter((task) => task.name === name).map((task) => paragraph(strong("Next: "), words, linkTo(task), "."));

export function chanceView(result) {
  const { task, reply, card } = result;
  const { label } = reply.explanation;
  const isDiet = label === "adherent";
  const outcome = isDiet ? "sticking to the diet" : quoted(task.labels.get(label));
  return [
    headline(`${capitalised(percent(chanceOf(reply)))} chance of ${outcome}`),
    lead("Here that means ", uncapitalised(card.outcome)),
    comparison([
      ["You", chanceOf(reply), "likeliest"],
      ["On average", reply.base_rate],
    ]),
    isDiet && nextStep(result, "diet-progress", "a few weeks of weigh-ins tell far more. Enter them under "),
    trust(result, isDiet ? "sticks to the diet" : `is ${outcome}`),
    reasons(result),
  ];
}

export function flagView(result) {
  const { reply, card } = result;
  const chance = chanceOf(reply);
  const digits = percent(chance) === percent(reply.threshold) ? 1 : 0;
  const step = reply.elevated
    ? "only measuring can tell. Get your height and weight at home, a pharmacy or a clinic, and enter them under "
    : "this rules out neither obesity nor a weight that is too low. To be sure, get weighed and see ";
  return [
    reply.elevated
      ? headline("Get weighed: your chance of obesity is raised", "raised")
      : headline("Your chance of obesity is not raised"),
    lead(`Of people who answer as you do, ${inHundred(chance)} have obesity.`),
    nextStep(result, "obesity-level", step),
    comparison(
      [
        ["You", chance, reply.elevated ? "flagged" : "likeliest"],
        ["Counts as raised from", reply.threshold],
      ],
      digits,
    ),
    trust(result, "has obesity", flagErrors(card)),
    reasons(result),
  ];
}
