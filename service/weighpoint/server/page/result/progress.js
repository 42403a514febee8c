// How a diet is going: whether the person is on track, and the chart that shows it.
import { aside, paragraph, strong } from "../dom.js";
import { dayInWords } from "../log/dates.js";
import { readWeight } from "../log/reading.js";
import { chosen, convert, inWords } from "../units.js";
import { all, count, percent } from "../words.js";
import { facts, headline, lead } from "./parts.js";
import { progressChart } from "./progress-chart.js";
import { trustLine } from "./trust.js";

const COMFORTABLE = 0.6;
const SHORT = { day: "numeric", month: "short" };
const LINES_NAMED = 6;

const tenths = (amount) => Math.round(10 * amount) / 10;
const weight = (kg) => inWords(tenths(kg), "kg", Math.round);

function track(chance) {
  if (chance < 0.5) return "not yet on track";
  return chance < COMFORTABLE ? "just on track" : "on track";
}

function pace(kgPerWeek) {
  const unit = chosen.system.mass.at(-1);
  const amount = tenths(Math.abs(convert(kgPerWeek, "kg", unit)));
  return amount ? `${kgPerWeek < 0 ? "Down" : "Up"} ${amount} ${unit} a week` : "Steady";
}

const whenGoal = ({ date }) =>
  date
    ? `The best estimate is that you reach it around ${dayInWords(date)}.`
    : "This goal will probably take more than a year from the start, so a nearer one may help.";

/** Without a goal, the aim is the 5% that the service counts as sticking to a diet. */
function verdict({ by, goal, probabilities, trend_kg }, goalKg, goalWords) {
  const chance = goal ? goal.chance : probabilities.adherent;
  if (trend_kg <= goalKg) {
    const staying = `The chance that you are still at it or below on ${dayInWords(by)} is `;
    return [headline(`You have reached your goal of ${goalWords}`), lead(staying, strong(percent(chance)), ".")];
  }
  return [
    headline(`You are ${track(chance)} to ${goal ? `reach ${goalWords}` : "lose 5%"} by ${dayInWords(by)}`),
    lead("The chance of that is ", strong(percent(chance)), ". ", goal && whenGoal(goal)),
  ];
}

const tooEarly = () => [
  headline("It is too early to tell"),
  lead("Weigh yourself again in a week. Until then, the chart shows only how dieters in general fare."),
];

function leftOut(rows) {
  const named = rows
    .slice(0, LINES_NAMED)
    .map(({ line, answers }) => `line ${line} (${answers[0].replaceAll(" ", "\u00a0")})`);
  if (rows.length > LINES_NAMED) named.push(`${rows.length - LINES_NAMED} more`);
  return paragraph(strong("Left out, as too far from the rest: "), `${all(named)}.`);
}

export function progressView({ reply, questions }) {
  const answerTo = (name) => questions.find((each) => each.name === name);
  const { by, goal, projected_kg: ahead, explanation } = reply;
  const [from, to] = [answerTo("started").answer ?? "", answerTo("as_of").answer ?? "9999"];
  const rows = answerTo("weigh_ins").rows.map((row, place) => ({ ...row, isLeftOut: reply.left_out.includes(place) }));
  const weighIns = rows.filter(({ date }) => from <= date && date <= to);
  const days = new Set(weighIns.filter(({ isLeftOut }) => !isLeftOut).map(({ date }) => date)).size;
  const { answer, words: goalWords } = answerTo("goal_weight_kg");
  const goalKg = goal && readWeight(`${answer}`, "kg").kg;
  const lost = tenths(reply.lost_percent);
  return [
    days > 1 ? verdict(reply, goalKg, goalWords) : tooEarly(),
    progressChart({ ...explanation, weighIns, by, goalKg, goalWords, goalDate: goal?.date }),
    facts(
      [
        `Trend on ${dayInWords(explanation.trend.at(-1).date, SHORT)}`,
        `${weight(reply.trend_kg)}${lost ? `, ${lost > 0 ? "down" : "up"} ${Math.abs(lost)}%` : ""}`,
      ],
      days > 1 && ["Pace", pace(reply.kg_per_week)],
      [`Likely by ${dayInWords(by, SHORT)}`, `${weight(ahead.low)} to ${weight(ahead.high)}`],
    ),
    reply.left_out.length > 0 && leftOut(rows.filter(({ isLeftOut }) => isLeftOut)),
    reply.days_since_weigh_in > 7 &&
      aside(`Your last weigh-in was ${count(reply.days_since_weigh_in, "day")} before. A new one narrows the range.`),
    trustLine("4 people in 5 should end within the shaded range. In the first months it is only a rough guide."),
  ];
}
