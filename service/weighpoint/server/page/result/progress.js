// How a diet is going: whether the person is on track, and the chart that shows it.
import { aside, paragraph, strong } from "../dom.js";
import { dayInWords, daysSince } from "../log/dates.js";
import { readWeight } from "../log/reading.js";
import { chosen, convert, inWords } from "../units.js";
import { all, count, percent } from "../words.js";
import { facts, headline, lead } from "./parts.js";
import { progressChart } from "./progress-chart.js";
import { trustLine } from "./trust.js";

const COMFORTABLE = 0.6;
const USUAL_AIM = 5;
const RECENT_DAYS = 28;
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

/** Without a goal, the aim is the 5% that the service counts as sticking to a diet. `past` is a day, or none. */
function verdict({ by, goal, probabilities, trend_kg, lost_percent }, { goalKg, goalWords, past }) {
  const chance = goal ? goal.chance : probabilities.adherent;
  const [youAre, youHave] = past ? [`On ${past} you were`, `On ${past} you had`] : ["You are", "You have"];
  if (goal ? trend_kg <= goalKg : lost_percent >= USUAL_AIM) {
    const reached = goal ? `reached your goal of ${goalWords}` : `lost at least ${USUAL_AIM}% of your weight`;
    const staying = `The chance that this still holds on ${dayInWords(by)} is `;
    return [headline(`${youHave} ${reached}`), lead(staying, strong(percent(chance)), ".")];
  }
  const aim = goal ? `reach ${goalWords}` : `lose ${USUAL_AIM}%`;
  return [
    headline(`${youAre} ${track(chance)} to ${aim} by ${dayInWords(by)}`),
    lead("The chance of that is ", strong(percent(chance)), ". ", goal && whenGoal(goal)),
  ];
}

/** Any other caution here is against the loss itself, which "on track" would then reward. */
const warnsOfLoss = ({ code }) => code !== "severe_obesity";

const healthFirst = () => [
  headline("Your health comes before your goal"),
  lead("Please follow the advice above. The chart shows where your weight is heading, not where it should go."),
];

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

export function progressView({ reply, questions, example }) {
  const answerTo = (name) => questions.find((each) => each.name === name);
  const { by, goal, projected_kg: ahead, explanation } = reply;
  const [from, to] = [answerTo("started").answer ?? "", answerTo("as_of").answer ?? "9999"];
  const rows = answerTo("weigh_ins").rows.map((row, place) => ({ ...row, isLeftOut: reply.left_out.includes(place) }));
  const weighIns = rows.filter(({ date }) => from <= date && date <= to);
  const days = new Set(weighIns.filter(({ isLeftOut }) => !isLeftOut).map(({ date }) => date)).size;
  const { answer, words: goalWords } = answerTo("goal_weight_kg");
  const goalKg = goal && readWeight(`${answer}`, "kg").kg;
  const lost = tenths(reply.lost_percent);
  const lastDay = explanation.trend.at(-1).date;
  const askedOn = answerTo("as_of").answer ?? lastDay;
  const past = !example && daysSince(askedOn) > RECENT_DAYS && dayInWords(askedOn);
  const progress = days > 1 ? verdict(reply, { goalKg, goalWords, past }) : tooEarly();
  return [
    reply.cautions.some(warnsOfLoss) ? healthFirst() : progress,
    past && askedOn === lastDay && paragraph(strong("Next: "), "add a new weigh-in, to see where you stand today."),
    !answerTo("height_cm").answered &&
      paragraph("Give your height too, so that your weight and your aim can be checked against the healthy range."),
    progressChart({ ...explanation, weighIns, by, goalKg, goalWords, goalDate: goal?.date }),
    facts(
      [
        `Trend on ${dayInWords(lastDay, SHORT)}`,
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
