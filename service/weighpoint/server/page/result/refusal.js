// For true answers that get no result: why, and where else to go.
import { button, html, linkTo, paragraph } from "../dom.js";
import { rangeInWords } from "../units.js";
import { quoted } from "../words.js";
import { cautionsView, isUrgent } from "./cautions.js";
import { headline, lead } from "./parts.js";

/** The detail of a range or of a model's limit names fields. That of a rule is written for the person. */
function why({ minimum, maximum, detail }, question) {
  const guess = "A result for anyone else would be a guess.";
  if (minimum === undefined && maximum === undefined) {
    return detail.startsWith("Must") ? `It has no result for ${quoted(question.words)}. ${guess}` : detail;
  }
  const range = rangeInWords(minimum, maximum, question.unit);
  if (question.key === "age") return `It is for people aged ${range}. ${guess}`;
  return `It is for people who answer ${range} to ${quoted(question.text)} ${guess}`;
}

function elsewhere({ task, refusal, covering, recommend }) {
  const others = covering.filter((each) => each !== task);
  if (recommend && covering.includes(task)) {
    return paragraph(button("Use the recommended model, which does", { class: "primary", onclick: recommend }));
  }
  if (others.length) return [paragraph("These do cover you:"), html("p", { class: "links" }, others.map(linkTo))];
  return "minimum" in refusal && paragraph("No other tab covers you either. A doctor or nurse can advise you.");
}

export function refusalView(outcome) {
  const { refusal, question, cautions, recommend } = outcome;
  if (cautions.some(isUrgent)) return [cautionsView(cautions), paragraph(why(refusal, question))];
  const isUnsafe = refusal.code === "unsafe_aim";
  return [
    cautionsView(cautions),
    headline(isUnsafe ? "This aim is not safe for you" : `This ${recommend ? "model" : "tab"} does not cover you`),
    lead(why(refusal, question)),
    !isUnsafe && elsewhere(outcome),
  ];
}
