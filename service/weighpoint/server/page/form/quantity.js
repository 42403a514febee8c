import { html } from "../dom.js";
import { numberIn, shownAmounts, total, shownUnits, unitName } from "../units.js";
import { Question } from "./question.js";

/** A letter, or a mark for feet or inches. An "e" alone could be a number's exponent. */
const OWN_UNIT = /(?!e)\p{Letter}|[\p{Quotation_Mark}′″]/iu;
const PLAIN_NUMBER = /^\d+(\.\d+)?$/;
const TALLEST_IN_METRES = 2.5;

const withUnit = ({ text, unit }) => (OWN_UNIT.test(text) || !unit ? text : `${text} ${unit}`);
const filled = (boxes) => boxes.filter(({ text }) => text);
const spelled = (boxes) => filled(boxes).map(withUnit).join(" ");

/**
 * Its entry is the text and the unit of each box, as typed. A change of units alters only how that is shown,
 * so it changes no answer.
 */
export class Quantity extends Question {
  constructor(about, unit) {
    super(about);
    this.unit = unit;
  }

  entryFor(answer) {
    return [{ text: String(answer), unit: this.unit }];
  }

  answerFor(entry) {
    const [{ text, unit }] = entry;
    const needsNoUnit = entry.length === 1 && (unit === this.unit || this.#takesMetresToo(unit));
    if (!needsNoUnit || this.#besideFeet) return spelled(entry);
    return PLAIN_NUMBER.test(text) ? Number(text) : text;
  }

  /** In the question's own unit. It is NaN where only the service can read what was typed. */
  get amount() {
    const meant = filled(this.entry).map((box) => this.#asMeant(box));
    return total(meant, this.unit);
  }

  wordsFor(entry) {
    return spelled(this.#shown(entry));
  }

  control({ labelId, errorId }, onInput) {
    const boxes = this.#shown(this.entry ?? []);
    const nodes = boxes.map((box, place) => {
      const oninput = ({ target }) => {
        box.text = target.value.trim();
        onInput(filled(boxes).length ? structuredClone(boxes) : undefined);
      };
      const unitId = `${labelId}-${place}`;
      const names = { "aria-labelledby": `${labelId} ${unitId}`, "aria-describedby": errorId };
      return html(
        "label",
        { class: "box" },
        html("input", { value: box.text, inputmode: "decimal", spellcheck: "false", ...names, oninput }),
        html("span", { "aria-hidden": true }, box.unit),
        html("span", { id: unitId, hidden: true }, unitName(box.unit)),
      );
    });
    return html("div", { class: "boxes" }, nodes);
  }

  /** The service refuses a bare weight beside a height from the boxes for feet and inches. */
  get #besideFeet() {
    return this.key === "weight" && this.entries.current.get("height")?.length > 1;
  }

  /** The service tells a bare height in metres from one in centimetres. */
  #takesMetresToo(unit) {
    return this.key === "height" && (unit === "cm" || unit === "m");
  }

  /** The entry in the chosen units. What the page cannot add up is left as it is, for the service to read. */
  #shown(entry) {
    const units = shownUnits(this.unit);
    const boxesOf = (texts) => units.map((unit, place) => ({ unit, text: String(texts[place] ?? "") }));
    if (!entry.length) return boxesOf([]);
    const meant = entry.map((box) => this.#asMeant(box));
    if (meant.map(({ unit }) => unit).join() === units.join()) return boxesOf(meant.map(({ text }) => text));
    const amount = total(filled(meant), meant.at(-1).unit);
    return boxesOf(Number.isNaN(amount) ? [spelled(entry)] : shownAmounts(amount, meant.at(-1).unit));
  }

  #asMeant({ text, unit }) {
    if (!this.#takesMetresToo(unit)) return { text, unit };
    return { text, unit: numberIn(text) <= TALLEST_IN_METRES ? "m" : "cm" };
  }
}
