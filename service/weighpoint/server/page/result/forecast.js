// The level today, against the chance of each in ten years.
import { html, strong } from "../dom.js";
import { capitalised, inHundred, percent, quoted } from "../words.js";
import { bar, headline, lead } from "./parts.js";
import { trust } from "./trust.js";

function nowAndThen({ task, reply }) {
  const likeliest = Math.max(...Object.values(reply.probabilities));
  const rows = Object.entries(reply.probabilities).map(([level, chance], place) =>
    html(
      "tr",
      {},
      html("th", { scope: "row" }, task.labels.get(level)),
      html("td", {}, level === reply.level_now && html("span", { class: "you" }, "You")),
      html("td", {}, bar(chance / likeliest, `level-${place}`)),
      html("td", {}, percent(chance)),
    ),
  );
  const heading = (text, colspan) => html("th", { scope: "col", colspan }, text);
  const head = html("tr", {}, heading("Level"), heading("Now"), heading("In ten years", 2));
  return html("table", { class: "forecast" }, html("thead", {}, head), html("tbody", {}, rows));
}

export function forecastView(result) {
  const { task, reply } = result;
  const chance = reply.chance_of_obesity;
  return [
    headline(`${capitalised(percent(chance))} chance of obesity in ten years`),
    lead(
      "Your BMI today is ",
      strong(reply.bmi.toFixed(1)),
      `, which is ${quoted(task.labels.get(reply.level_now))} by the WHO's cut-offs. `,
      `Of people like you, ${inHundred(chance)} have obesity ten years on.`,
    ),
    nowAndThen(result),
    trust(result, "goes on to have obesity", "It knows nothing of your diet or health."),
  ];
}
