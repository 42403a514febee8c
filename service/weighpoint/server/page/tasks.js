// The tasks, as the service describes them. A new task or model needs no change to the page.
import { questionsOf } from "./form/questions.js";
import { get, getCard, once } from "./service.js";

const getModels = once(() => get("models"));

/** The default model's comes first. */
async function getCards(task) {
  const { models } = await getModels();
  const own = models.filter((model) => model.task === task).toSorted((a, b) => b.default - a.default);
  return Promise.all(own.map((model) => getCard(task, model.name)));
}

function taskOf(operation, schemas) {
  const { name, title, labels, routing } = operation["x-task"];
  const { schema, examples = {} } = operation.requestBody.content["application/json"];
  return {
    name,
    title,
    routing,
    description: operation.description,
    labels: new Map(labels),
    questions: questionsOf(schemas[schema.$ref.split("/").at(-1)]),
    examples: Object.entries(examples).map(([title, { value }]) => ({ title, answers: value })),
    getCards: once(() => getCards(name)),
  };
}

export async function getTasks() {
  const { paths, components } = await get("openapi.json");
  const operations = Object.values(paths).map((path) => path.post);
  return operations.filter((each) => each?.["x-task"]).map((each) => taskOf(each, components.schemas));
}
