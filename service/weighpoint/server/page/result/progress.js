// How a diet is going: whether the person is on track, and the chart that shows it.
import { aside, paragraph, strong } from "../dom.js";
import { dayInWords } from "../log/dates.js";
import { chosen, convert, inWords } from "../units.js";
import { all, count, percent } from "../words.js";
import { facts, headline, lead } from "./parts.js";
import { progressChart } from "./progress-chart.js";
import { trustLine } from "./trust.js";

const EVEN = [0.4, 0.6];
const LINES_NAMED = 6;

const tenths = (amount) => Math.round(10 * amount) / 10;
const weight = (kg) => inWords(tenths(kg), "kg", Math.round);

function verdict(chance, aim) {
  if (chance > EVEN[1]) return `You are on track to ${aim}`;
  return chance < EVEN[0] ? `You are not on track to ${aim}` : `You have about an even chance to ${aim}`;
}

function pace(kgPerWeek) {
  const unit = chosen.system.mass.at(-1);
  const amount = tenths(Math.abs(convert(kgPerWeek, "kg", unit)));
  return amount ? `${kgPerWeek < 0 ? "Down" : "Up"} ${amount} ${unit} a week` : "Steady";
}

function whenGoal({ goal, trend_kg }, goalKg) {
  if (trend_kg <= goalKg) return "Your trend has reached your goal already.";
  if (!goal.date) return "Your goal is probably more than a year from the start, so a nearer one may help.";
  return `You are likely to reach your goal around ${dayInWords(goal.date)}.`;
}

function leftOut(rows) {
  const named = rows.slice(0, LINES_NAMED).map(({ line, answers }) => `line ${line} (${answers[0]})`);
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
  const goalKg = goal && answerTo("goal_weight_kg").amount;
  const chance = goal ? goal.chance : reply.probabilities.adherent;
  const aim = `${goal ? `reach ${answerTo("goal_weight_kg").words}` : "lose 5%"} by ${dayInWords(by)}`;
  const lost = tenths(reply.lost_percent);
  return [
    headline(days > 1 ? verdict(chance, aim) : "It is too early to tell"),
    days > 1
      ? lead("The chance of that is ", strong(percent(chance)), ". ", goal && whenGoal(reply, goalKg))
      : lead("Weigh yourself again in a week. Until then, the chart shows only how dieters in general fare."),
    progressChart({ ...explanation, weighIns, by, goalKg, goalDate: goal?.date }),
    facts(
      ["Trend", `${weight(reply.trend_kg)}${lost ? `, ${lost > 0 ? "down" : "up"} ${Math.abs(lost)}%` : ""}`],
      days > 1 && ["Pace", pace(reply.kg_per_week)],
      [
        `Likely by ${dayInWords(by, { day: "numeric", month: "short" })}`,
        `${weight(ahead.low)} to ${weight(ahead.high)}`,
      ],
    ),
    reply.left_out.length > 0 && leftOut(rows.filter(({ isLeftOut }) => isLeftOut)),
    reply.days_since_weigh_in > 7 &&
      aside(`Your last weigh-in was ${count(reply.days_since_weigh_in, "day")} before. A new one narrows the range.`),
    trustLine("the range is meant to hold 8 people in 10. Early weeks say little, and each weigh-in says more."),
  ];
}
