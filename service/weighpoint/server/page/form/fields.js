import { aside, fill, fold, html } from "../dom.js";
import { count } from "../words.js";
import { Field } from "./field.js";

/** A form's fields, with their errors. */
export class Fields {
  #shown = html("div");
  #folded = fold("");
  #optional = [];
  #fields = new Map();
  #errors = new Map();
  #onInput;

  constructor(onInput) {
    this.#onInput = onInput;
    this.node = html("div", {}, this.#shown, this.#folded);
  }

  /** Of the `main` questions, the `needed` must be answered. So must one of `anyOf`. The `optional` fold away. */
  draw({ main = [], anyOf = [], optional = [] }, needed) {
    const grid = (questions, noteOf) => {
      const fields = questions.map((each) => this.#add(each, noteOf?.(each)));
      return html("div", { class: "fields" }, fields);
    };
    this.#fields.clear();
    this.#errors.clear();
    this.#optional = optional;
    fill(
      this.#shown,
      grid(main, (each) => !needed(each) && "Optional"),
      anyOf.length > 0 && [aside("The more of these you answer, the surer the result."), grid(anyOf)],
    );
    fill(this.#folded, this.#folded.firstChild, grid(optional));
    this.#folded.hidden = !optional.length;
    this.#folded.open ||= optional.some(({ answered }) => answered);
    this.#update();
  }

  get errors() {
    return [...this.#errors.values()];
  }

  /** It goes to the first of them, and returns whether there is one. */
  showErrors(errors) {
    const placed = [...this.#fields.keys()].map((question) => [question, errors.find((each) => question.owns(each))]);
    this.#errors = new Map(placed.filter(([, error]) => error));
    this.#update();
    const [first] = this.#errors.keys();
    this.#fields.get(first)?.focus();
    return Boolean(first);
  }

  keepErrors(pointers) {
    for (const [question, { pointer }] of this.#errors) if (!pointers.includes(pointer)) this.#errors.delete(question);
    this.#update();
  }

  #add(question, note) {
    const onInput = (entry) => {
      question.entry = entry;
      this.#errors.delete(question);
      this.#update();
      this.#onInput();
    };
    this.#fields.set(question, new Field(question, { note, onInput }));
    return this.#fields.get(question).node;
  }

  /** The fold's title counts its answers, so that none is sent without a word. */
  #update() {
    const given = this.#optional.filter(({ answered }) => answered).length;
    fill(this.#folded.firstChild, count(this.#optional.length, "optional question"), given && `: ${given} answered`);
    for (const [question, field] of this.#fields) {
      field.showError(this.#errors.has(question) ? question.explain(this.#errors.get(question)) : "");
    }
  }
}
