// Questions, from a form's JSON Schema and from the extras on a model's card.
import { Day, Log } from "../log/log.js";
import { clockTime } from "../words.js";
import { Choice } from "./choice.js";
import { keyOf } from "./entries.js";
import { Quantity } from "./quantity.js";

export const CUT_OFFS = "cut_offs";
const WHOSE_CUT_OFFS =
  "The Asian ones are for adults of South, East or South-East Asian origin, whose risks to health begin at a " +
  "lower BMI. The CDC's are the growth charts that doctors in the US use.";

const DAY_STARTS = 4;
const twoDigits = (number) => String(number).padStart(2, "0");
const QUARTER_HOURS = Array.from({ length: 24 * 4 }, (_, quarter) => {
  const hour = (DAY_STARTS + Math.floor(quarter / 4)) % 24;
  return clockTime(`${twoDigits(hour)}:${twoDigits(15 * (quarter % 4))}`);
});

const asThemselves = (texts) => texts.map((text) => [text, text]);

/** A menu, since a browser's own time control hides am and pm in most locales, and can be left half filled. */
class Clock extends Choice {
  constructor(about, { skippable }) {
    super(about, [...(skippable ? [["skipped", "I skip it"]] : []), ...asThemselves(QUARTER_HOURS)]);
  }

  entryFor(answer) {
    return super.entryFor(clockTime(answer));
  }
}

function questionOf(name, schema, required, entries, resolve) {
  const about = { entries, name, required, key: keyOf(name), pointer: `#/${name}`, text: schema["x-question"] };
  const shape = schema.anyOf?.[0] ?? schema;
  if (shape.items) return new Log(about, questionsOf(resolve(shape.items), entries, resolve), shape.maxItems);
  if (shape.format === "date") return new Day(about);
  if (name === CUT_OFFS)
    return new Choice({ ...about, hint: WHOSE_CUT_OFFS }, schema["x-wording"], "Default: the WHO's");
  if (schema["x-wording"]) return new Choice(about, schema["x-wording"]);
  return schema["x-clock"] ? new Clock(about, schema["x-clock"]) : new Quantity(about, schema["x-unit"]);
}

/** `resolve` gives the schema that a reference names. */
export function questionsOf({ properties, required = [] }, entries, resolve) {
  const asked = Object.entries(properties).filter(([, schema]) => schema["x-question"]);
  return asked.map(([name, schema]) => questionOf(name, schema, required.includes(name), entries, resolve));
}

const NO_OR_YES = [
  [false, "No"],
  [true, "Yes"],
];

export function extraOf({ name, kind, options }, entries) {
  const pointer = `#/extra/${name.replaceAll("~", "~0").replaceAll("/", "~1")}`;
  const about = { entries, name, pointer, key: `${kind} ${pointer} ${options}`, text: name, isExtra: true };
  if (kind === "number") return new Quantity(about);
  return new Choice(about, kind === "flag" ? NO_OR_YES : asThemselves(options));
}
