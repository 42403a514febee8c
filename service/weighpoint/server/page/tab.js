// One task: its form beside its result, and the way from the one to the other.
import { fill, html } from "./dom.js";
import { isRefusal, standsAlone } from "./form/errors.js";
import { Form } from "./form/form.js";
import { CUT_OFFS } from "./form/questions.js";
import { askForKey } from "./key.js";
import { cautionsView, isUrgent } from "./result/cautions.js";
import { emptyNotice, faultNotice, waitingNotice } from "./result/notices.js";
import { refusalView } from "./result/refusal.js";
import { resultView } from "./result/result.js";
import { KeyFault, getCard, post } from "./service.js";
import { tasksCovering } from "./tasks.js";

const NOTICEABLE_MS = 1000;

export class Tab {
  #form;
  #shared;
  #pane = html("section", { class: "card result", "aria-label": "Result", tabindex: -1 });
  /** The last request, with the `view` of its outcome once that has come. It lasts until an answer changes. */
  #asked = null;

  /** All tabs have `shared`: the `tasks`, the `charts`, the person's `own` entries, and `onClear`. */
  constructor(task, shared) {
    this.task = task;
    this.#shared = shared;
    const change = () => {
      this.#show();
      this.#dropMendedErrors();
    };
    this.#form = new Form(task, shared.own, { change, submit: () => this.#predict(), clear: shared.onClear });
  }

  open() {
    this.#form.draw(); // another tab may have changed the units, or an answer that both share
    return [this.#form.node, this.#pane];
  }

  async #predict() {
    if (this.#form.fields.showErrors(this.#form.ownErrors)) return;
    const asked = (this.#asked = { request: this.#form.request() });
    this.#show();
    setTimeout(() => asked === this.#asked && !asked.view && this.#reveal(), NOTICEABLE_MS);
    const { view, errors = [] } = await this.#outcome(asked.request).catch((fault) => this.#failure(fault));
    if (asked !== this.#asked) return;
    asked.view = view || emptyNotice;
    this.#show();
    this.#form.fields.showErrors(errors);
    if (view) this.#reveal();
  }

  async #outcome(request) {
    const { questions, example } = this.#form;
    const reply = await post(request);
    const byWho = (reply.cut_offs ?? "who") !== "who" && (await post(this.#form.request({ [CUT_OFFS]: "who" })));
    const card = await getCard(this.task.name, reply.model.name);
    const result = { ...this.#shared, task: this.task, questions, example, request, reply, byWho, card };
    return { view: () => resultView(result) };
  }

  async #failure(fault) {
    const retry = () => this.#predict();
    if (fault instanceof KeyFault) {
      askForKey(retry);
      return {};
    }
    const { errors = [], cautions } = fault;
    const questionOf = (error) => this.#form.questions.find((each) => each.owns(error));
    if (!errors.some(questionOf)) return { view: () => faultNotice(fault, retry) };
    const refusal = errors.find((each) => isRefusal(each) && !questionOf(each)?.isAChoice);
    if (!refusal) return { errors, view: cautions.some(isUrgent) && (() => cautionsView(cautions)) };
    const question = questionOf(refusal);
    const covering = await tasksCovering(this.#shared.tasks, question);
    const outcome = { task: this.task, refusal, question, cautions, covering, recommend: this.#form.recommend };
    return { errors: errors.filter((each) => !isRefusal(each)), view: () => refusalView(outcome) };
  }

  #show() {
    if (JSON.stringify(this.#asked?.request) !== JSON.stringify(this.#form.request())) this.#asked = null;
    const view = this.#asked ? (this.#asked.view ?? waitingNotice) : emptyNotice;
    this.#form.showWaiting(view === waitingNotice);
    fill(this.#pane, view());
  }

  /** Either answer can mend a rule between two, and only the service knows which two they are. */
  async #dropMendedErrors() {
    const { fields } = this.#form;
    if (fields.errors.every(standsAlone)) return;
    const request = this.#form.request({}, { explain: false });
    const { errors = [], message: failed } = await post(request).catch((fault) => fault);
    const stillWrong = [...errors, ...this.#form.ownErrors].map(({ pointer }) => pointer);
    // An outage, or an answer that is only half typed, keeps the service from checking the rule.
    const unchecked = failed && (!errors.length || errors.some((each) => standsAlone(each) || isRefusal(each)));
    if (!unchecked && request.body === this.#form.request().body) fields.keepErrors(stillWrong);
  }

  /** The headline goes to the top of the window, unless it is in the upper half already. */
  #reveal() {
    const { top } = this.#pane.getBoundingClientRect();
    if (top < 0 || top > innerHeight / 2) this.#pane.scrollIntoView();
    this.#pane.focus({ preventScroll: true });
  }
}
