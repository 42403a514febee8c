// The service's errors are written for a programmer. These are for the person, in their units and words.
import { rangeInWords, shownUnits, unitName } from "../units.js";
import { uncapitalised } from "../words.js";

function invalid({ minimum, maximum }, question) {
  if (question.wording) return "Choose one of the options.";
  const range = `Enter a number from ${rangeInWords(minimum, maximum, question.unit)}`;
  const [larger, smaller] = shownUnits(question.unit);
  return smaller ? `${range}, as whole ${unitName(larger)} and the ${unitName(smaller)} left over.` : `${range}.`;
}

const withSubject = (detail) =>
  detail.replace(/^(Must|Is|Has|Cannot|Could)\b/, (verb) => `This ${uncapitalised(verb)}`);

/** It keeps the service's reason for asking, where there is one. */
const required = ({ detail }) =>
  withSubject(detail.replace(/^Is required( by [^.]*)?\./, "Please answer this.").replace(/ Must be .*/, ""));

const swapped = () =>
  "Height and weight look swapped. Put each in the other's box" +
  (shownUnits("kg").includes("kg") ? ", or if they are inches and pounds, choose “ft, lb” and type them again." : ".");

export function errorInWords(error, question) {
  switch (error.code) {
    case "required":
      return required(error);
    case "swapped":
      return swapped();
    case "ambiguous_unit":
      return "Pounds or kilograms? Your height is in feet or inches. Choose “ft, lb” above, or type “kg” after this.";
    case "invalid":
      return invalid(error, question);
    default: // a rule between answers, whose detail may lack only a subject
      return withSubject(error.detail);
  }
}

/** A true answer for which there is no result, as against a mistake that the person can mend. */
export const isRefusal = ({ code }) => ["not_covered", "unsafe_aim"].includes(code);

/** Whether only a change to its own answer can mend it. */
export const standsAlone = ({ code }) => ["required", "invalid"].includes(code);
