// The tasks, as the service describes them. A new task or model needs no change to the page.
import { isRefusal } from "./form/errors.js";
import { questionsOf } from "./form/questions.js";
import { get, getCard, post } from "./service.js";

async function taskOf(operation, schemas, models) {
  const { name, title, labels, routing } = operation["x-task"];
  const { schema, examples = {} } = operation.requestBody.content["application/json"];
  const resolve = ({ $ref }) => schemas[$ref.split("/").at(-1)];
  // The recommended model comes first: one to which the service routes its own questions, or else the default.
  const rank = (model) => 2 * routing.includes(model.name) + model.default;
  const own = models.filter((model) => model.task === name).toSorted((a, b) => rank(b) - rank(a));
  return {
    name,
    title,
    routing,
    description: operation.description,
    labels: new Map(labels),
    questionsIn: (entries) => questionsOf(resolve(schema), entries, resolve),
    examples: Object.entries(examples).map(([title, { value }]) => ({ title, answers: value })),
    cards: await Promise.all(own.map((model) => getCard(name, model.name))),
  };
}

export async function getTasks() {
  const [{ paths, components }, { models }] = await Promise.all([get("openapi.json"), get("models")]);
  const operations = Object.values(paths).flatMap(({ post }) => (post?.["x-task"] ? post : []));
  return Promise.all(operations.map((each) => taskOf(each, components.schemas, models)));
}

/** Those that take this one answer. It is sent alone, so that a refusal tells of nothing else. */
export async function tasksCovering(tasks, { name, answer }) {
  const body = JSON.stringify({ [name]: answer });
  const faults = await Promise.all(
    tasks.map((task) => post({ address: `predict/${task.name}`, body }).catch((f) => f)),
  );
  const objects = (error) => isRefusal(error) || error.code === "unknown_field";
  return tasks.filter((_, place) => faults[place].errors?.length && !faults[place].errors.some(objects));
}
