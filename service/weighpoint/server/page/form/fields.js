import { aside, fill, html } from "../dom.js";
import { uses } from "../usage.js";
import { count } from "../words.js";
import { errorInWords, standsAlone } from "./errors.js";
import { Field } from "./field.js";
import { Folded } from "./folded.js";

const TOO_FEW_TO_FOLD = 4;

const grid = (nodes) => html("div", { class: "fields" }, nodes);

/** A question for a specialist hands the form to that model, which does without the default model's needs. */
function importance(question, [first, ...routing]) {
  if (question.required) return "needed";
  if (routing.some((card) => uses(card, question))) return "anyOf";
  if (first?.needs.includes(question.name)) return routing.length ? "otherwise" : "needed";
  return !first || uses(first, question) ? "optional" : "ignored";
}

/** A form's fields, in order of importance, with their errors. */
export class Fields {
  #shown = html("div");
  #optional;
  #ignored;
  #fields = new Map();
  #errors = new Map();
  #cards = [];
  #onInput;

  constructor({ onInput, onCleared }) {
    this.#onInput = onInput;
    this.#optional = new Folded(onCleared);
    this.#ignored = new Folded(onCleared);
    this.node = html("div", {}, this.#shown, this.#optional.node, this.#ignored.node);
  }

  /** `cards` are those of the models that might answer. */
  draw(questions, cards) {
    const groups = Object.groupBy(questions, (question) => importance(question, cards));
    const { needed = [], anyOf = [], otherwise = [], optional = [], ignored = [] } = groups;
    const few = optional.length <= TOO_FEW_TO_FOLD ? optional.splice(0) : [];
    this.#cards = cards;
    this.#fields.clear();
    fill(
      this.#shown,
      grid([this.#add(needed), this.#add(few, "Optional")]),
      anyOf.length > 0 && aside("Answer at least one of these. The more you answer, the surer the result."),
      grid([this.#add(anyOf), this.#add(otherwise, "Only if you skip the others")]),
    );
    this.#drawFold(this.#optional, optional, count(optional.length, "optional question"));
    this.#drawFold(this.#ignored, ignored, `${count(ignored.length, "question")} that will not move the result`);
    this.#optional.node.open ||= optional.some(({ answered }) => answered); // an example's answers count too
    this.#drawErrors();
  }

  /** Returns whether any of them belongs to a field. */
  showErrors(errors) {
    this.#errors = new Map(errors.map((error) => [error.pointer, error]));
    this.#drawErrors();
    const faulty = [...this.#fields].filter(([{ pointer }]) => this.#errors.has(pointer)).map(([, field]) => field);
    for (const field of faulty) field.unfold();
    faulty[0]?.focus();
    return faulty.length > 0;
  }

  #add(questions, note) {
    return questions.map((question) => this.#addField(question, note));
  }

  #addField(question, note) {
    const onInput = (entry) => {
      question.entry = entry;
      for (const [pointer, error] of this.#errors) {
        if (pointer === question.pointer || !standsAlone(error)) this.#errors.delete(pointer);
      }
      for (const folded of [this.#optional, this.#ignored]) folded.showCount();
      this.#drawErrors();
      this.#onInput();
    };
    const field = new Field(question, { note, onInput });
    this.#fields.set(question, field);
    return field.node;
  }

  #drawFold(folded, questions, title) {
    folded.draw(questions, title, grid(this.#add(questions)));
  }

  #drawErrors() {
    for (const [question, field] of this.#fields) {
      const error = this.#errors.get(question.pointer);
      field.showError(error && errorInWords(error, question, this.#cards));
    }
  }
}
