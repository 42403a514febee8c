// How far a chance can be trusted, in one line.
import { html, strong } from "../dom.js";
import { inHundred } from "../words.js";

/** A card gives first the figure that it stands by. */
const metric = (card, name, group = "all") =>
  card.metrics.find((each) => each.group === group && (each.name === name || each.name.startsWith(`${name} for `)));

/** A card's figures are for all the answers together, unless it also has some for an answer alone. */
function testedAs({ card, questions }) {
  const alone = (question) => metric(card, "AUC", `asked only ${question.name}`);
  const tested = questions.filter(alone);
  const given = tested.filter(({ answered }) => answered);
  if (given.length === tested.length) return { auc: metric(card, "AUC") };
  return { auc: given.map(alone).toSorted((a, b) => b.value - a.value)[0], given: given.length };
}

export const trustLine = (...sentences) => html("p", { class: "trust" }, strong("How far to trust this: "), sentences);

/** `whom` ends the phrase "it picks the one who". */
export function trust(result, whom, more) {
  const { auc, given } = testedAs(result);
  if (!auc) return trustLine("it has not been tested.");
  const people = auc.data.includes("simulated") ? "simulated people" : "people";
  return trustLine(
    auc.value < 0.7 ? "not far. " : auc.value < 0.8 ? "somewhat. " : "it is a fair guide. ",
    `Of two ${people}, it picks the one who ${whom} ${Math.round(100 * auc.value)} times in 100`,
    given && (given === 1 ? " from this one answer" : " from the most telling of these answers alone"),
    ", where a coin would manage 50. ",
    given ? "Answer the rest for a surer result." : more,
  );
}

export function flagErrors(card) {
  const [sensitivity, specificity] = [metric(card, "sensitivity"), metric(card, "specificity")];
  if (!sensitivity || !specificity) return null;
  const [missed, alarmed] = [inHundred(1 - sensitivity.value), inHundred(1 - specificity.value)];
  return `It misses ${missed} people who have obesity, and gives a false alarm to ${alarmed} who do not.`;
}
