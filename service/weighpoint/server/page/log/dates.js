// Dates as people type them and as scales export them. Which number is the day is never guessed.

const MONTHS = "january february march april may june july august september october november december".split(" ");
const WEEKDAY = "(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?";
const NUMBERS = String.raw`\d{1,4}(?<mark>[-/.])\d{1,2}\k<mark>\d{1,4}`;
const DAY = String.raw`\d{1,2}(?:st|nd|rd|th|\.)?`;
const NAMED = String.raw`(?:${DAY}[ -][a-z]{3,9}\.?|[a-z]{3,9}\.? ${DAY}),?[ -]\d{4}`;
const TIME = String.raw`(?:[T,;\s]+(?:at )?\d{1,2}:\d\d(?::\d\d(?:\.\d+)?)?(?:\s?[ap]m)?(?: ?(?:Z|[+-]\d\d:?\d\d))?)?`;

/** Its group `date` is without the weekday and the time. */
export const DATE = new RegExp(String.raw`(?<![\w.])${WEEKDAY}(?<date>${NUMBERS}|${NAMED})(?!\d)${TIME}`, "i");

/** The places of the year, the month and the day, in each order that people write them. */
const ORDERS = { dayFirst: [2, 1, 0], monthFirst: [2, 0, 1], yearFirst: [0, 1, 2] };

function iso(year, month, day) {
  if (![2, 4].includes(year.length) || day.length > 2) return undefined;
  const date = new Date(Date.UTC(year.padStart(4, "20"), month - 1, day));
  const exists = date.getUTCMonth() === month - 1 && date.getUTCDate() === Number(day);
  return exists ? date.toISOString().slice(0, 10) : undefined;
}

/** In ISO 8601, if it is a day of the calendar when read in this order. A date that shows its own order keeps it. */
export function dayOf(text, order) {
  const numbers = text.match(/\d+/g);
  const name = text.toLowerCase().match(/[a-z]{3,}/)?.[0];
  if (name) return iso(numbers[1], MONTHS.findIndex((month) => month.startsWith(name)) + 1, numbers[0]);
  return iso(...ORDERS[numbers[0].length === 4 ? "yearFirst" : order].map((place) => numbers[place]));
}

export const isDay = (text) => Object.keys(ORDERS).some((order) => dayOf(text, order));

/** Each different way to read all the dates of a list in one order. */
export function readings(texts) {
  const all = Object.keys(ORDERS).map((order) => ({ order, days: texts.map((text) => dayOf(text, order)) }));
  const whole = all.filter(({ days }) => days.every(Boolean));
  return whole.filter(({ days }, place) => whole.findIndex((each) => `${each.days}` === `${days}`) === place);
}

export const daysSince = (day) => (Date.now() - Date.parse(day)) / 86_400_000;

/** A day has no time zone, so it is shown in the one that it is read in. */
export const dayInWords = (day, parts = { day: "numeric", month: "long", year: "numeric" }) =>
  new Date(day).toLocaleDateString("en-GB", { ...parts, timeZone: "UTC" });
