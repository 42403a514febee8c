// An obesity level: where the person's BMI stands, and what weights would be normal.
import { aside, paragraph, strong } from "../dom.js";
import { CUT_OFFS } from "../form/questions.js";
import { rangeInWords } from "../units.js";
import { inHundred, quoted } from "../words.js";
import { growthChart } from "./growth-chart.js";
import { facts, headline, lead, probabilityBars } from "./parts.js";
import { reasons } from "./reasons.js";
import { levelOf, levelScale } from "./scale.js";
import { trustLine } from "./trust.js";

const REFERENCES = { who: "the WHO's", cdc: "the CDC's", asian: "the Asian" };
const NORMAL = "Normal_Weight";
const GROWN_UP = 18;

const asked = ({ questions }, key) => questions.find((each) => each.key === key);

/** The service's ends are tenths of a kilogram, and a weight that has the level may lie just beyond one. */
const weights = ({ min_kg, max_kg }, own) =>
  rangeInWords(min_kg && Math.min(min_kg, own || min_kg), max_kg && Math.max(max_kg, own || max_kg), "kg");

/** `isOwn` says that the predicted level is that of the weight as given. */
function weightFacts(result, isOwn) {
  const { prediction, explanation } = result.reply;
  if (!explanation.normal_weight) return null;
  const own = isOwn && asked(result, "weight").amount;
  return facts(
    ["Normal weight at this height", weights(explanation.normal_weight, prediction === NORMAL && own)],
    isOwn && prediction !== NORMAL && ["This level", weights(explanation.level_weight, own)],
  );
}

function bmiSentence(result, whose) {
  const body = ["height", "weight"].map((key) => asked(result, key).words).join(" and ");
  return [`At ${body}, ${whose} BMI is `, strong(result.reply.bmi.toFixed(1)), ". "];
}

const bandOf = ({ task, reply, charts }) => [...task.labels.keys()][levelOf(reply.bmi, charts.adults[reply.cut_offs])];
const isEstimate = (result) => !result.reply.bmi_for_age && bandOf(result) !== result.reply.prediction;

function adult(result) {
  const { task, reply, charts } = result;
  return [
    lead(bmiSentence(result, "your")),
    levelScale(reply.bmi, charts.adults[reply.cut_offs]),
    isEstimate(result) &&
      paragraph(`By itself that BMI is ${quoted(task.labels.get(bandOf(result)))}, but this model's estimate differs.`),
  ];
}

function growing(result) {
  const { reply, charts } = result;
  // The baseline of someone who is growing has their own sex and age, as the service read them.
  const { Gender: sex, Age: age } = reply.explanation.baseline.answers;
  const below = reply.bmi_for_age.percentile / 100;
  const [males, females] = age < GROWN_UP ? ["boys", "girls"] : ["men", "women"];
  const peers = `${inHundred(Math.min(below, 1 - below))} ${sex === "Male" ? males : females} aged ${Math.floor(age)}`;
  return [
    lead(
      bmiSentence(result, age < GROWN_UP ? "the" : "your"),
      `On ${REFERENCES[reply.cut_offs]} growth chart, ${peers} have a ${below < 0.5 ? "lower" : "higher"} one.`,
    ),
    growthChart(charts.children[reply.cut_offs][sex.toLowerCase()], age, reply.bmi),
  ];
}

function whoseCutOffs({ task, reply, byWho, questions }) {
  const wanted = questions.find(({ name }) => name === CUT_OFFS).answer ?? "who";
  if (wanted !== reply.cut_offs) {
    return paragraph(`You chose ${REFERENCES[wanted]} cut-offs, but they are not for this age, so the WHO's applied.`);
  }
  if (!byWho || byWho.prediction === reply.prediction) return aside(`This is by ${REFERENCES[wanted]} cut-offs.`);
  const other = quoted(task.labels.get(byWho.prediction));
  return paragraph(`This is by ${REFERENCES[wanted]} cut-offs. The WHO's would give ${other}.`);
}

export const whereYouAre = (result) => [
  result.reply.bmi_for_age ? growing(result) : adult(result),
  weightFacts(result, !isEstimate(result)),
  whoseCutOffs(result),
];

/** A level that is simply the BMI's band is no estimate, so probabilities and reasons would mislead. */
export function levelView(result) {
  const { task, reply, card } = result;
  const isBand = card.bmi_bands && !isEstimate(result);
  return [
    headline(task.labels.get(reply.prediction)),
    whereYouAre(result),
    !isBand && probabilityBars(result),
    trustLine(isBand ? "it goes by BMI, which cannot tell muscle from fat." : "it is a model's estimate."),
    !card.bmi_bands && reasons(result),
  ];
}
