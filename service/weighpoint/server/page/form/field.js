import { html, newId } from "../dom.js";

/** A question on the page: its wording, its control, and room for an error. */
export class Field {
  #error = html("p", { class: "error", id: newId() });

  constructor(question, { note, onInput }) {
    const mark = note && html("span", { class: "muted" }, ` ${note}`);
    const label = html("span", { class: "question", id: newId() }, question.text, mark);
    const control = question.control({ labelId: label.id, errorId: this.#error.id }, onInput);
    const hint = question.hint && html("small", {}, question.hint);
    this.node = html("div", { class: "field" }, label, control, html("div", {}, this.#error, hint));
  }

  get #inputs() {
    return this.node.querySelectorAll("input, select, textarea, button");
  }

  showError(words = "") {
    this.#error.textContent = words;
    if (words) this.node.closest("details")?.setAttribute("open", "");
    for (const input of this.#inputs) if (!input.matches("button")) input.ariaInvalid = Boolean(words);
  }

  focus() {
    this.#inputs[0].focus({ preventScroll: true });
    this.node.scrollIntoView({ block: "center" });
  }
}
