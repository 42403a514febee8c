// What a log's text says, and what it leaves for the person to say.
import { total } from "../units.js";
import { quoted } from "../words.js";
import { dayInWords, readings } from "./dates.js";
import { Unreadable, readRows, unitOf } from "./rows.js";

const WEIGHT = /^([\d.,]+)\s*(?:([a-z]+)\.?(?:\s*([\d.,]+)\s*(?:lbs?|pounds?)?)?)?$/i;
const WHICH_UNIT = {
  name: "unit",
  text: "Which unit are these weights in?",
  options: [
    ["kg", "Kilograms"],
    ["lb", "Pounds"],
  ],
};

/** It is asked of the first date that the readings differ on. */
function whichOrder(ways, rows) {
  const place = rows.findIndex((_, row) => new Set(ways.map(({ days }) => days[row])).size === ways.length);
  const at = place >= 0 ? place : rows.findIndex((_, row) => ways[0].days[row] !== ways[1].days[row]);
  const options = ways.map(({ order, days }) => [order, dayInWords(days[at])]);
  return { name: "order", text: `Which day is ${rows[at].date}?`, options };
}

/** Its `kg` is NaN unless the whole text is a weight. A number without a unit is in the one given, if any. */
export function readWeight(text, otherwise) {
  const [, number = "", word, pounds] = WEIGHT.exec(text) ?? [];
  const unit = word ? unitOf(word) : otherwise;
  const parts = [{ text: number, unit: unit ?? "kg" }, ...(pounds ? [{ text: pounds, unit: "lb" }] : [])];
  const isWhole = (unit || !word) && (unit === "st" || !pounds);
  const spelled = parts.map((part) => `${part.text.replace(",", ".")} ${part.unit}`).join(" ");
  return { answers: [spelled], kg: isWhole ? total(parts, "kg") : NaN, unit, isBare: !word };
}

function weightOf({ line, answers: [text] }, unit) {
  const weight = readWeight(text, unit);
  if (!Number.isNaN(weight.kg)) return weight;
  const instead = text && `, not ${quoted(text)}`;
  throw new Unreadable(`Line ${line} needs one weight, such as 88.4 kg, 195 lb or 13 st 13 lb${instead}.`);
}

function read({ text, order, unit }, names, ofWeights) {
  const { rows, unit: headed } = readRows(text, names);
  const ways = readings(rows.map(({ date }) => date));
  if (!ways.length) throw new Unreadable("Some of these dates put the day first, and some the month. Use one order.");
  const way = ways.length === 1 ? ways[0] : ways.find((each) => each.order === order);
  const crowded = rows.find(({ answers }) => answers.length > names.length);
  if (crowded) throw new Unreadable(`Line ${crowded.line} has too many answers.`);
  const entries = rows.map((row, place) => ({
    ...row,
    date: way?.days[place],
    ...(ofWeights && weightOf(row, headed ?? unit)),
  }));
  const asks = [
    ways.length > 1 && whichOrder(ways, rows),
    !headed && entries.some(({ isBare }) => isBare) && WHICH_UNIT,
  ];
  return { rows: entries, asks: asks.filter(Boolean) };
}

/**
 * `entry` has the `text`, and the person's choice of `order` and `unit`. It gives the `rows`, the choices that the
 * text `asks` for, and a `fault` until the whole can be read.
 */
export function readLog(entry, names, ofWeights) {
  try {
    const { rows, asks } = read(entry, names, ofWeights);
    const open = asks.find(({ name, options }) => !options.some(([option]) => option === entry[name]));
    return { rows: open ? [] : rows, asks, fault: open && `Please choose above. ${open.text}` };
  } catch (fault) {
    if (!(fault instanceof Unreadable)) throw fault;
    return { rows: [], asks: [], fault: fault.message };
  }
}
