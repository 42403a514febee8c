// The units that the person has chosen. The page converts only what it shows: the service reads what they type.

export const SYSTEMS = [
  { name: "cm, kg", length: ["cm"], mass: ["kg"] },
  { name: "ft, lb", length: ["ft", "in"], mass: ["lb"] },
  { name: "ft, st", length: ["ft", "in"], mass: ["st", "lb"] },
];

const POUND = 0.45359237;
const UNITS = {
  m: { dimension: "length", size: 1, name: "metres" },
  cm: { dimension: "length", size: 0.01, name: "centimetres" },
  ft: { dimension: "length", size: 0.3048, name: "feet" },
  in: { dimension: "length", size: 0.0254, name: "inches" },
  kg: { dimension: "mass", size: 1, name: "kilograms" },
  lb: { dimension: "mass", size: POUND, name: "pounds" },
  st: { dimension: "mass", size: 14 * POUND, name: "stone" },
};

export const chosen = { system: SYSTEMS[0] };

export const isConvertible = (unit) => unit in UNITS;
export const unitName = (unit) => UNITS[unit]?.name ?? unit;

/** One or two units, the larger first. */
export const shownUnits = (unit) => chosen.system[UNITS[unit]?.dimension] ?? [unit];

export const convert = (amount, from, into) =>
  from === into ? amount : Number(((amount * UNITS[from].size) / UNITS[into].size).toPrecision(12));

export const numberIn = (text) => (/^\d+([.,]\d+)?$/.test(text) ? Number(text.replace(",", ".")) : NaN);

/** The sum of one or two typed parts, or NaN. Feet and stones must be whole: people write 5.9 ft for 5 ft 9 in. */
export function total(parts, into) {
  const [first, rest = 0] = parts.map(({ text, unit }) => convert(numberIn(text), unit, into));
  const [{ text, unit }] = parts;
  const unclear = ["ft", "st"].includes(unit) && (numberIn(text) % 1 > 0 || rest >= convert(1, unit, into));
  return unclear ? NaN : first + rest;
}

const tenths = (amount) => Math.round(10 * amount) / 10;

/** A number for each of the shown units. `round` applies to the smallest, and only if it took converting. */
export function shownAmounts(amount, unit, round = tenths) {
  const units = shownUnits(unit);
  const smallest = units.at(-1);
  const smalls = smallest === unit ? amount : round(convert(amount, unit, smallest));
  if (units.length === 1) return [smalls];
  const perLarger = convert(1, units[0], smallest);
  return [Math.floor(smalls / perLarger), tenths(smalls % perLarger)];
}

export function inWords(amount, unit, round) {
  const units = shownUnits(unit);
  const parts = shownAmounts(amount, unit, round).flatMap((part, place) => [part, units[place] ?? []]);
  return parts.flat().join("\u00a0");
}

/** Converted ends are rounded inwards, so that all of what is shown lies in the range. Either may be open. */
export function rangeInWords(low, high, unit) {
  const from = Number.isFinite(low) && inWords(low, unit, Math.ceil);
  const to = Number.isFinite(high) && inWords(high, unit, Math.floor);
  if (!from || !to) return from ? `${from} or more` : `${to} or less`;
  return `${shownUnits(unit).length === 1 ? parseFloat(from) : from} to ${to}`;
}
