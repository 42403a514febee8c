// From typed or pasted text to rows. A row has its `line`, the text of its `date`, and that of its other `answers`.
import { quoted } from "../words.js";
import { DATE, isDay } from "./dates.js";

/** Its message tells the person what to change. */
export class Unreadable extends Error {}

const UNITS = { kg: /^(kgs?|kilos?|kilogram(me)?s?)$/i, lb: /^(lbs?|pounds?)$/i, st: /^(st|stones?)$/i };
const AROUND = /^(?:[\s,;:|="]|[-–] )+|(?<![\s,;:|"])[\s,;:|"]+$/g;
const LONGEST_LINE = 2000;

export const unitOf = (word) => Object.keys(UNITS).find((unit) => UNITS[unit].test(word));
const wordsOf = (heading) => heading.toLowerCase().match(/\p{Letter}+/gu) ?? [];
const subject = (heading) => `${wordsOf(heading).filter((word) => !unitOf(word) && !["body", "in"].includes(word))}`;

function cellsOf(text, delimiter) {
  const cell = new RegExp(`(?:^|${delimiter})(?: *"((?:[^"]|"")*)" *(?=${delimiter}|$)|([^${delimiter}]*))`, "g");
  return [...` ${text}`.matchAll(cell)].map(([, inQuotes, bare]) => (inQuotes ?? bare).trim());
}

function dateIn(found, line) {
  if (!found) throw new Unreadable(`Line ${line} needs one date with its year, such as 31 Jan 2026.`);
  if (!isDay(found.groups.date)) throw new Unreadable(`Line ${line}: there is no day ${quoted(found.groups.date)}.`);
  return found.groups.date;
}

/** A date, with the answers before it or after it. */
function plainRow({ text, line }, names) {
  const found = DATE.exec(text);
  const date = dateIn(found, line);
  const rest = text.replace(DATE, "\t").replace(AROUND, "");
  if (names.length > 1) return { line, date, answers: rest.split(/\s*[,;\t]\s*/) };
  if (/,\d+,\d/.test(text)) {
    throw new Unreadable(`Line ${line} has commas that could part columns or mark decimals. Add a line of headings.`);
  }
  return { line, date, answers: [rest] };
}

function columnOf(name, headings) {
  const named = headings.filter((heading) => subject(heading) === subject(name));
  if (named.length === 1) return headings.indexOf(named[0]);
  throw new Unreadable(`Exactly one column must be headed ${quoted(wordsOf(subject(name)).join(" "))}.`);
}

/** An export has a row for whatever its device measured, so one without these answers is passed over. */
function tableRows(headings, lines, delimiter, names) {
  const columns = names.map((name) => columnOf(name, headings));
  const rows = lines.flatMap(({ text, line }) => {
    const cells = cellsOf(text, delimiter);
    if (cells.length > headings.length) throw new Unreadable(`Line ${line} has more columns than there are headings.`);
    const answers = columns.map((column) => cells[column] ?? "");
    const dates = cells.map((cell) => DATE.exec(cell)).filter((found) => found && found[0] === found.input);
    return answers.some(Boolean) ? { line, date: dateIn(dates.length === 1 && dates[0], line), answers } : [];
  });
  return { rows, heading: headings[columns[0]] };
}

/** `names` are those of the answers beside the date. It also gives the `unit` that a heading shows, if any. */
export function readRows(pasted, names) {
  const lines = pasted
    .split("\n")
    .map((text, place) => ({ text, line: place + 1 }))
    .filter(({ text }) => text.trim());
  const long = lines.find(({ text }) => text.length > LONGEST_LINE);
  if (long) throw new Unreadable(`Line ${long.line} is far too long. Put each date on a line of its own.`);
  const top = /\d/.test(lines[0].text) ? "" : lines.shift().text;
  const delimiter = ["\t", ";", ","].find((each) => top.includes(each));
  const { rows, heading } = delimiter
    ? tableRows(cellsOf(top, delimiter), lines, delimiter, names)
    : { rows: lines.map((each) => plainRow(each, names)), heading: top };
  if (!rows.length) throw new Unreadable("No line has a date and a number.");
  const units = new Set(wordsOf(heading).map(unitOf).filter(Boolean));
  return { rows, unit: units.size === 1 ? [...units][0] : undefined };
}
