import { aside, button, fill, html } from "../dom.js";
import { Day } from "../log/log.js";
import { isConvertible } from "../units.js";
import { Entries } from "./entries.js";
import { Fields } from "./fields.js";
import { extraOf } from "./questions.js";
import { examplePicker, modelPicker, unitsPicker } from "./settings.js";
import { isFactor, uses } from "./usage.js";
import { chooseUnits, mayBePounds } from "./weight.js";

const answersOf = (questions) =>
  Object.fromEntries(questions.filter(({ answered }) => answered).map(({ name, answer }) => [name, answer]));

/** A task's form, which makes the request for a prediction. */
export class Form {
  #task;
  #entries;
  #questions;
  #extras;
  #card;
  #on;
  #exampleBody;
  #units = html("div");
  #examples = html("div", { class: "examples" });
  #models = html("div");
  #submit = html("button", { class: "primary" });

  /** `on` has what to do at a `change`, a `submit` and a `clear`. */
  constructor(task, own, on) {
    this.#task = task;
    this.#on = on;
    this.#entries = new Entries(own);
    this.#questions = task.questionsIn(this.#entries);
    this.fields = new Fields(on.change);
    const onsubmit = (event) => {
      event.preventDefault();
      on.submit();
    };
    const onunits = ({ detail }) => this.#useUnits(detail);
    this.node = html(
      "form",
      { class: "card form", autocomplete: "off", "aria-label": task.title, tabindex: -1, onsubmit, onunits },
      html("div", { class: "heading" }, html("h2", {}, task.title), this.#units),
      aside(task.description),
      this.#examples,
      this.fields.node,
      html("div", { class: "actions" }, this.#submit, button("Clear all tabs", { onclick: on.clear })),
      this.#models,
    );
    this.#useRecommended();
  }

  /** Those that are asked, and no others, are sent. */
  get questions() {
    return [...this.#questions.filter((each) => this.#groupOf(each) !== "ignored"), ...this.#extras];
  }

  /** What a result must say of whose answers it rests on. */
  get example() {
    const { example } = this.#entries;
    const isChanged = this.request().body !== this.#exampleBody;
    return (
      example && `Example: ${example}${isChanged ? ". Whatever you have not changed is still the example's." : ""}`
    );
  }

  request(changes, { explain = true } = {}) {
    const { true: extras = [], false: own } = Object.groupBy(this.questions, ({ isExtra }) => isExtra);
    const extra = extras.some(({ answered }) => answered) ? answersOf(extras) : undefined;
    const query = new URLSearchParams({ model: this.#card.name, explain });
    return {
      address: new URL(`predict/${this.#task.name}?${query}`, location).href,
      body: JSON.stringify({ ...answersOf(own), extra, ...changes }),
    };
  }

  /** Errors that keep the request from being sent, in the shape of the service's. */
  get ownErrors() {
    const unread = this.questions.find(({ fault }) => fault);
    if (unread) return [{ pointer: unread.pointer, detail: unread.fault }];
    const weight = this.questions.find(({ key }) => key === "weight");
    if (weight && mayBePounds(this.#entries.current)) return [{ pointer: weight.pointer, code: "ambiguous_unit" }];
    const { anyOf } = this.#groups;
    const isReady = this.questions.every(({ required, answered }) => answered || !required);
    if (!isReady || !anyOf || anyOf.some(({ answered }) => answered)) return [];
    return [{ pointer: anyOf[0].pointer, detail: "Please answer this, or any of the others." }];
  }

  /** While another model is chosen, a function that asks the recommended one instead. */
  get recommend() {
    if (this.#card === this.#task.cards[0]) return undefined;
    return () => {
      this.#useRecommended();
      this.draw();
      this.#on.submit();
    };
  }

  draw() {
    const measures = this.questions.some(({ unit }) => isConvertible(unit));
    fill(this.#units, measures && unitsPicker(this.#useUnits));
    const examples = this.#task.examples.filter(({ answers }) => this.#suits(answers));
    fill(this.#examples, examplePicker(examples, this.#entries.example, this.#enter));
    this.#drawFields();
  }

  showWaiting(waiting) {
    this.#submit.textContent = waiting ? "Working…" : "See the result";
  }

  #drawFields() {
    this.fields.draw(this.#groups, (each) => this.#needs(each));
    this.#on.change();
  }

  #useUnits = (system) => {
    chooseUnits(system, this.#entries.current);
    this.#units.querySelector(`[value="${system.name}"]`).checked = true;
    this.#drawFields();
  };

  #useRecommended() {
    const onChoose = (card) => {
      this.#useModel(card);
      this.draw();
    };
    fill(this.#models, this.#task.cards.length > 1 && modelPicker(this.#task.cards, onChoose));
    this.#useModel(this.#task.cards[0]);
  }

  #useModel(card) {
    this.#card = card;
    this.#extras = card.extras.map((each) => extraOf(each, this.#entries));
  }

  #enter = (example) => {
    this.#entries.useExample(example?.title);
    if (example) for (const question of this.#questions) question.answer = example.answers[question.name];
    this.#exampleBody = this.request().body;
    this.draw();
    if (example) this.#on.submit();
    else this.node.focus();
  };

  #needs({ required, name }) {
    return required || this.#card.needs.includes(name);
  }

  get #groups() {
    return Object.groupBy(this.questions, (each) => this.#groupOf(each));
  }

  /** A model that the service routes to is of use only with one of its own questions answered. */
  #groupOf(question) {
    if (this.#needs(question)) return "main";
    if (question instanceof Day) return "optional";
    if (!isFactor(this.#task.cards, question)) return "main";
    if (!uses(this.#card, question)) return question.isExtra ? "main" : "ignored";
    return this.#task.routing.includes(this.#card.name) ? "anyOf" : "optional";
  }

  #suits(answers) {
    const isGiven = ({ name }) => name in answers;
    const needed = this.questions.filter((each) => this.#needs(each));
    return needed.every(isGiven) && (this.#groups.anyOf?.some(isGiven) ?? true);
  }
}
