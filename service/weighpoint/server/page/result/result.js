// A reply, told to the person. Its fields choose the view, so a task that the page has never met gets the plain one.
import { aside, html } from "../dom.js";
import { cautionsView, isUrgent } from "./cautions.js";
import { chanceView, flagView } from "./chance.js";
import { forDevelopers } from "./developers.js";
import { forecastView } from "./forecast.js";
import { levelView, whereYouAre } from "./level.js";
import { headline, probabilityBars } from "./parts.js";
import { progressView } from "./progress.js";
import { reasons } from "./reasons.js";

function plainView(result) {
  const { task, reply } = result;
  return [headline(task.labels.get(reply.prediction)), probabilityBars(result), reasons(result)];
}

function viewOf(reply) {
  if ("cut_offs" in reply && "bmi" in reply) return levelView;
  if ("projected_kg" in reply) return progressView;
  if ("chance_of_obesity" in reply) return forecastView;
  if ("elevated" in reply && "obese" in reply.probabilities) return flagView;
  return "base_rate" in reply ? chanceView : plainView;
}

/** Under an urgent caution, a chance would only distract. Where the body stands is no chance. */
const besideUrgent = (view, result) =>
  view === levelView ? whereYouAre(result) : aside("No chance is shown, because this matters more.");

/** `result` has the `task`, its `questions`, the `request`, the `reply`, the model's `card`, and the `charts`. */
export function resultView(result) {
  const { cautions = [] } = result.reply;
  const view = viewOf(result.reply);
  return [
    result.example && html("p", { class: "example" }, result.example),
    cautionsView(cautions),
    cautions.some(isUrgent) ? besideUrgent(view, result) : view(result),
    forDevelopers(result),
  ];
}
