// Weigh-ins over time, with their trend, the range ahead and the goal.
import { html, svg } from "../dom.js";
import { dayInWords } from "../log/dates.js";
import { chosen, convert } from "../units.js";
import { linear, multiples, svgText } from "./plot.js";

const WIDTH = 460;
const HEIGHT = 250;
const PLOT = { left: 44, right: WIDTH - 8, top: 26, bottom: HEIGHT - 30 };
const STEPS = { kg: [1, 2, 5, 10, 20, 50, 100], lb: [2, 5, 10, 20, 50, 100, 200], st: [0.5, 1, 2, 5, 10, 20] };
const MOST_TICKS = 6;
const MOST_LABELS = 2;
const DAY = 86_400_000;
const ROOM_AFTER = 10 * DAY;

function weightTicks(low, high) {
  const [unit] = chosen.system.mass;
  const [from, to] = [low, high].map((kg) => convert(kg, "kg", unit));
  const step = STEPS[unit].find((each) => (to - from) / each <= MOST_TICKS) ?? STEPS[unit].at(-1);
  return multiples(step, from, to).map((at) => [convert(at, unit, "kg"), `${at}`.replace(".5", "½")]);
}

function monthTicks(first, last) {
  const months = [];
  const start = new Date(first);
  for (let month = start.getUTCMonth(), at; (at = Date.UTC(start.getUTCFullYear(), month)) <= last; month++) {
    if (at >= first) months.push(at);
  }
  return months.filter((_, place) => place % Math.ceil(months.length / 8) === 0);
}

const cross = (left, top) => svg("path", { class: "left-out", d: `M${left - 4},${top - 4}l8,8m0,-8l-8,8` });

function legend(entries) {
  const key = (mark) => svg("svg", { viewBox: "-10 -7 20 14", "aria-hidden": true }, mark);
  const items = entries.filter(Boolean).map(([words, mark]) => html("li", {}, key(mark), words));
  return html("ul", { class: "legend" }, items);
}

export function progressChart({ weighIns, trend, ahead, by, goalKg, goalWords, goalDate }) {
  const first = Math.min(...[...weighIns, ...trend].map(({ date }) => Date.parse(date)));
  const until = Math.max(Date.parse(by), Date.parse(goalDate ?? by)) + ROOM_AFTER;
  const shown = ahead.filter(({ date }) => Date.parse(date) <= until);
  const last = Math.max(Date.parse(by), Date.parse(shown.at(-1)?.date ?? by), first + DAY);
  const { true: leftOut = [], false: kept = [] } = Object.groupBy(weighIns, ({ isLeftOut }) => isLeftOut);
  const weights = [...[...kept, ...trend].map(({ kg }) => kg), ...shown.flatMap(({ low, high }) => [low, high])];
  if (goalKg) weights.push(goalKg);
  const margin = 0.5 + 0.06 * (Math.max(...weights) - Math.min(...weights));
  const [low, high] = [Math.min(...weights) - margin, Math.max(...weights) + margin];

  const across = linear(first, last, PLOT.left + 8, PLOT.right);
  const x = (date) => across(new Date(date).getTime());
  // What was left out may be far off the chart, and is then drawn at its edge.
  const y = (kg) => linear(low, high, PLOT.bottom, PLOT.top)(Math.min(Math.max(kg, low), high));
  const points = (series, part) => series.map((each) => `${x(each.date)},${y(each[part])}`).join(" ");
  const level = (kg, kind) => svg("path", { class: kind, d: `M${PLOT.left},${y(kg)}H${PLOT.right}` });
  const named = ({ date, kg, answers }) => {
    const side = x(date) < WIDTH / 2 ? 1 : -1;
    return svgText(answers[0], x(date) + 9 * side, y(kg), side > 0 ? "start" : "end", { class: "stray" });
  };
  const radius = kept.length > 90 ? 1.6 : 2.8;

  const label = `A chart of ${kept.length} weigh-ins, their trend, and the likely range up to ${dayInWords(by)}`;
  const chart = svg(
    "svg",
    { class: "plot", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": label },
    weightTicks(low, high).map(([kg, words]) => [level(kg, "grid"), svgText(words, PLOT.left - 8, y(kg), "end")]),
    svgText(chosen.system.mass[0], PLOT.left - 8, 8, "end"),
    monthTicks(first, last).map((at) => [
      svg("path", { class: "grid", d: `M${x(at)},${PLOT.bottom}v6` }),
      svgText(dayInWords(at, { month: "short" }), x(at), HEIGHT - 10, "middle"),
    ]),
    svg("polygon", { class: "range", points: `${points(shown, "high")} ${points(shown.toReversed(), "low")}` }),
    svg("path", { class: "by", d: `M${x(by)},${PLOT.top - 8}V${PLOT.bottom}` }),
    svgText(dayInWords(by, { day: "numeric", month: "short" }), Math.min(x(by), WIDTH - 22), 8, "middle"),
    goalKg > 0 && level(goalKg, "goal"),
    svg("polyline", { class: "middle", points: points(shown, "middle") }),
    kept.map(({ date, kg }) => svg("circle", { class: "weigh-in", cx: x(date), cy: y(kg), r: radius })),
    svg("polyline", { class: "trend", points: points(trend, "kg") }),
    leftOut.map(({ date, kg }) => cross(x(date), y(kg))),
    leftOut.length <= MOST_LABELS && leftOut.map(named),
  );
  return html(
    "figure",
    { class: "progress" },
    chart,
    legend([
      ["Weigh-ins", svg("circle", { class: "weigh-in", r: 3.5 })],
      leftOut.length > 0 && ["Left out", cross(0, 0)],
      ["Trend", svg("path", { class: "trend", d: "M-8,0H8" })],
      ["Best estimate", svg("path", { class: "middle", d: "M-8,0H8" })],
      ["Likely range", svg("rect", { class: "range", x: -9, y: -6, width: 18, height: 12, rx: 3 })],
      goalKg > 0 && [`Goal, ${goalWords}`, svg("path", { class: "goal", d: "M-9,0H9" })],
    ]),
  );
}
