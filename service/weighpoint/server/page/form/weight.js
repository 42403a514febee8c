// Beside a height typed as 5'9, a number in the box for kilograms is as likely to be pounds.
import { chosen } from "../units.js";

const FEET_OR_INCHES = /\d\s*(f|in|[\p{Quotation_Mark}′″])/iu;
const NO_UNIT = /^[\d.,]+$/;

/** The page checks this itself, since the service trusts a field that is named for kilograms. */
export function mayBePounds(entries) {
  const [weight] = entries.get("weight") ?? [];
  const heightIsImperial = entries.get("height")?.some(({ text }) => FEET_OR_INCHES.test(text));
  return heightIsImperial && chosen.system.mass.includes("kg") && weight?.unit === "kg" && NO_UNIT.test(weight.text);
}

/** A weight in doubt is not converted: it keeps its number, and takes the new unit. */
export function chooseUnits(system, entries) {
  if (mayBePounds(entries)) entries.get("weight")[0].unit = system.mass[0];
  chosen.system = system;
}
