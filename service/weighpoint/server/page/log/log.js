import { fill, html, newId } from "../dom.js";
import { errorInWords } from "../form/errors.js";
import { Question } from "../form/question.js";
import { SYSTEMS } from "../units.js";
import { dayInWords, daysSince } from "./dates.js";
import { readLog } from "./reading.js";

const EMPTY = { rows: [], asks: [] };
const HOW_TO = {
  hint: "A date and a weight on each line. Or paste your scale's export, with its headings.",
  placeholder: "2026-01-05  88.4 kg\n12 Jan 2026  193 lb\n19/01/2026  13 st 9 lb",
};

/** A browser's own date control, which shows the order of day and month as the person knows it. */
export class Day extends Question {
  /** Where a day is not covered, another can be chosen. */
  isAChoice = true;
  entryFor = (answer) => answer;
  answerFor = (entry) => entry;
  wordsFor = (entry) => dayInWords(entry);
  explain = (error) => (error.code === "invalid" ? "Enter a whole date." : errorInWords(error, this));

  control({ labelId, errorId }, onInput) {
    const oninput = ({ target }) => onInput(target.value || undefined);
    const names = { "aria-labelledby": labelId, "aria-describedby": errorId };
    return html("label", { class: "box" }, html("input", { type: "date", value: this.entry, ...names, oninput }));
  }
}

/** A list of dated entries, as lines of text. `parts` are the questions of one entry. */
export class Log extends Question {
  #day;
  #others;
  #readings = new WeakMap();
  #text = html("textarea", { rows: 7, spellcheck: "false", wrap: "off" });
  #asks = html("div", { class: "asks" });
  #summary = html("p", { class: "read", role: "status" });

  constructor(about, parts, most) {
    super(about);
    this.#day = parts.find((each) => each instanceof Day);
    this.#others = parts.filter((each) => each !== this.#day);
    this.most = most;
    this.unit = this.#others.length === 1 && this.#others[0].unit === "kg" ? "kg" : undefined;
    const asked = this.#others.map(({ text }) => text).join(" ");
    this.hint = this.unit ? HOW_TO.hint : `One on each line: the date, and then your answer. ${asked}`;
    this.#text.placeholder = this.unit ? HOW_TO.placeholder : "";
  }

  /** Each has its `line` and `date`, and for a weight its `kg`. */
  get rows() {
    return this.#reading.rows;
  }

  get fault() {
    if (this.rows.length > this.most) return `Keep the latest ${this.most.toLocaleString("en")} lines at most.`;
    // A day's leeway, since a date begins earlier in the east than in UTC.
    const future = this.unit && this.rows.find(({ date }) => daysSince(date) < -1);
    return future ? `Line ${future.line} is for ${dayInWords(future.date)}, which is yet to come.` : this.#reading.fault;
  }

  entryFor(answer) {
    const inWords = (value) => (this.unit && typeof value === "number" ? `${value.toFixed(1)} kg` : value);
    const line = (each) => `${each[this.#day.name]}  ${this.#others.map(({ name }) => inWords(each[name])).join("; ")}`;
    return { text: answer.map(line).join("\n") };
  }

  answerFor() {
    const named = (answers) => Object.fromEntries(answers.map((answer, place) => [this.#others[place].name, answer]));
    return this.rows.map(({ date, answers }) => ({ [this.#day.name]: date, ...named(answers) }));
  }

  wordsFor() {
    const days = this.rows.map(({ date }) => date).toSorted();
    if (days.length < 2) return days.length ? `1 line, for ${dayInWords(days[0])}` : "";
    return `${days.length.toLocaleString("en")} lines, from ${dayInWords(days[0])} to ${dayInWords(days.at(-1))}`;
  }

  /** An error inside the list is told by its line. */
  explain(error) {
    const [place, name] = error.pointer.slice(this.pointer.length + 1).split("/");
    const part = [this.#day, ...this.#others].find((each) => each.name === name);
    return part ? `Line ${this.rows[place].line}: ${part.explain(error)}` : errorInWords(error, this);
  }

  control({ labelId, errorId }, onInput) {
    const enter = (change) => {
      const [entry, before, focused] = [{ ...this.entry, ...change }, this.#system, document.activeElement];
      onInput(entry.text.trim() ? entry : undefined);
      if ("text" in change) this.#drawAsks(enter);
      this.#summarise();
      if (!this.#system || this.#system === before) return;
      // The rest of the form follows the log's unit, or a goal in pounds would go into a box for kilograms.
      this.#text.dispatchEvent(new CustomEvent("units", { bubbles: true, detail: this.#system }));
      (this.#asks.querySelector(`[value="${change.unit}"]`) ?? focused).focus();
    };
    this.#text.setAttribute("aria-labelledby", labelId);
    this.#text.setAttribute("aria-describedby", errorId);
    this.#text.oninput = ({ target }) => enter({ text: target.value });
    if (this.#text.value !== this.entry?.text) this.#text.value = this.entry?.text ?? "";
    this.#drawAsks(enter);
    this.#summarise();
    return html("div", { class: "log" }, this.#text, this.#asks, this.#summary);
  }

  get #reading() {
    const { entry } = this;
    if (!entry) return EMPTY;
    const names = this.#others.map(({ name }) => name);
    if (!this.#readings.has(entry)) this.#readings.set(entry, readLog(entry, names, Boolean(this.unit)));
    return this.#readings.get(entry);
  }

  get #system() {
    return SYSTEMS.find(({ mass }) => mass[0] === this.rows[0]?.unit);
  }

  #summarise() {
    fill(this.#summary, this.rows.length > 0 && `Read ${this.wordsFor()}.`);
  }

  #drawAsks(enter) {
    const ask = ({ name, text, options }) => {
      const group = newId();
      const option = ([value, words]) => {
        const state = { value, checked: this.entry[name] === value, onchange: () => enter({ [name]: value }) };
        return html("label", {}, html("input", { type: "radio", name: group, ...state }), words);
      };
      const choices = html("div", { class: "segments", role: "radiogroup", "aria-label": text }, options.map(option));
      return html("div", {}, html("span", {}, text), choices);
    };
    fill(this.#asks, this.#reading.asks.map(ask));
  }
}
