import { aside, button, fill, html } from "../dom.js";
import { isConvertible } from "../units.js";
import { entries } from "./entries.js";
import { Fields } from "./fields.js";
import { extraOf } from "./questions.js";
import { modelPicker, unitsPicker } from "./settings.js";
import { mayBePounds } from "./weight.js";

const answersOf = (questions) =>
  Object.fromEntries(questions.filter(({ answered }) => answered).map(({ name, answer }) => [name, answer]));

/** A task's form, which makes the request for a prediction. */
export class Form {
  #task;
  #cards = [];
  /** The card of the model that the person chose, if they did. */
  #chosen;
  #fields;
  #onChange;
  #units = html("div");
  #models = html("div");
  #submit = html("button", { class: "primary" });

  constructor(task, { onChange, onSubmit }) {
    this.#task = task;
    this.#onChange = onChange;
    this.#fields = new Fields({ onInput: onChange, onCleared: () => this.#redraw() });
    const examples = task.examples.map(({ title, answers }) => {
      const onclick = () => {
        this.#enter(answers);
        onSubmit();
      };
      return button(title, { class: "chip", onclick });
    });
    const onsubmit = (event) => {
      event.preventDefault();
      onSubmit();
    };
    this.node = html(
      "form",
      { class: "card form", autocomplete: "off", "aria-label": task.title, onsubmit },
      html("div", { class: "heading" }, html("h2", {}, task.title), this.#units),
      aside(task.description),
      examples.length > 0 && html("div", { class: "examples" }, "Try", examples),
      this.#fields.node,
      this.#models,
      html("div", { class: "actions" }, this.#submit, button("Clear", { onclick: () => this.#clear() })),
    );
  }

  /** The cards of the models that might answer. */
  get #candidates() {
    if (this.#chosen) return [this.#chosen];
    return this.#cards.filter((card, place) => place === 0 || this.#task.routing.includes(card.name));
  }

  get questions() {
    return [...this.#task.questions, ...(this.#candidates[0]?.extras.map(extraOf) ?? [])];
  }

  request() {
    const answers = answersOf(this.#task.questions);
    const extra = answersOf(this.questions.filter(({ isExtra }) => isExtra));
    const query = new URLSearchParams({ ...(this.#chosen && { model: this.#chosen.name }), explain: true });
    return {
      address: new URL(`predict/${this.#task.name}?${query}`, location).href,
      body: JSON.stringify(Object.keys(extra).length ? { ...answers, extra } : answers),
    };
  }

  /** Errors that keep the request from being sent, in the shape of the service's. */
  get doubts() {
    const weight = this.questions.find(({ key }) => key === "weight");
    return weight && mayBePounds() ? [{ pointer: weight.pointer, code: "ambiguous_unit" }] : [];
  }

  useCards(cards) {
    if (cards === this.#cards) return;
    this.#cards = cards;
    const onChoose = (card) => {
      this.#chosen = card;
      this.refresh();
    };
    fill(this.#models, cards.length > 1 && modelPicker(cards, this.#task.routing.length > 0, onChoose));
    this.#draw();
  }

  refresh() {
    const measures = this.questions.some(({ unit }) => isConvertible(unit));
    fill(this.#units, measures && unitsPicker(() => this.#redraw()));
    this.#redraw();
  }

  showErrors(errors) {
    return this.#fields.showErrors(errors);
  }

  showWaiting(waiting) {
    this.#submit.textContent = waiting ? "Working…" : "See the result";
  }

  #redraw() {
    this.#fields.showErrors([]);
    this.#draw();
  }

  #draw() {
    this.#fields.draw(this.questions, this.#candidates);
    this.#onChange();
  }

  #enter(answers) {
    for (const question of this.questions) question.answer = question.isExtra ? undefined : answers[question.name];
    this.refresh();
  }

  /** Every tab's answers, as the next person at this screen would need. */
  #clear() {
    entries.clear();
    this.refresh();
  }
}
