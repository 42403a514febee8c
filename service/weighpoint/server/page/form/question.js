import { errorInWords } from "./errors.js";

/**
 * An *entry* is what the person chose or typed, and an *answer* is what the service gets for it.
 * Each kind of question has `entryFor(answer)`, `answerFor(entry)`, `wordsFor(entry)` and `control(field, onInput)`.
 */
export class Question {
  constructor({ entries, name, key, pointer, text, hint, required = false, isExtra = false }) {
    Object.assign(this, { entries, name, key, pointer, text, hint, required, isExtra });
  }

  get entry() {
    return this.entries.current.get(this.key);
  }

  set entry(entry) {
    this.entries.current.set(this.key, entry);
  }

  get answered() {
    return this.entry !== undefined;
  }

  get answer() {
    return this.answered ? this.answerFor(this.entry) : undefined;
  }

  set answer(answer) {
    this.entry = answer === undefined || answer === null ? undefined : this.entryFor(answer);
  }

  get words() {
    return this.answered ? this.wordsFor(this.entry) : "Not answered";
  }

  explain(error) {
    return errorInWords(error, this);
  }

  /** Whether an error is about this answer, or about a part of it. */
  owns({ pointer }) {
    return `${pointer}/`.startsWith(`${this.pointer}/`);
  }
}
