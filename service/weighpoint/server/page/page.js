// Everything shown comes from openapi.json and /models, so a new task or model needs no change here.
import { byId, element } from "./dom.js";
import { field } from "./fields.js";
import { result } from "./result.js";

let key = "";
let models = [];
let task;
let fields = [];
let latest = 0; // a slow reply must not land under newer answers

const imperial = () => byId("units").value === "imperial";

async function call(path, body) {
  const headers = { "content-type": "application/json", ...(key && { authorization: `Bearer ${key}` }) };
  const response = await fetch(path, { method: body ? "POST" : "GET", headers, body });
  byId("key-form").hidden = response.status !== 401;
  if (response.status === 401) byId("key").focus();
  const reply = await response.json();
  if (!response.ok) throw reply;
  return reply;
}

function showErrors({ errors = [], detail, message } = {}) {
  const details = new Map(errors.map((error) => [error.pointer.slice(2), error.detail]));
  for (const each of fields) each.showError(details.get(each.name));
  const first = fields.find(({ name }) => details.has(name));
  first?.input.focus();
  byId("form-error").textContent = first ? "Some answers need another look." : (detail ?? message ?? "");
}

function clearResult() {
  latest += 1;
  byId("result").replaceChildren(element("p", { className: "empty" }, "Answer the questions, or load an example, then press Predict."));
}

function showModels() {
  const own = models.filter((model) => model.task === task.name);
  byId("model").replaceChildren(...own.map((model) => new Option(model.name, model.name, false, model.default)));
}

async function loadModels() {
  ({ models } = await call("models"));
  showModels();
}

function applyUnits() {
  for (const each of fields) each.setUnits?.(imperial());
}

function showTask() {
  task = tasks.find(({ name }) => `#${name}` === location.hash) ?? tasks[0];
  for (const link of byId("tasks").children) link.ariaCurrent = link.hash === `#${task.name}` ? "page" : null;
  byId("title").textContent = task.title;
  byId("description").textContent = task.description.replaceAll("`", "");
  const { properties, required } = task.schema;
  fields = Object.entries(properties).map(([name, schema]) => field(name, schema, required.includes(name)));
  byId("fields").replaceChildren(...fields.map(({ node }) => node));
  const buttons = Object.entries(task.examples).map(([title, { value }]) => {
    const onclick = () => {
      for (const each of fields) each.set(value[each.name]);
      showErrors();
      clearResult();
    };
    return element("button", { type: "button", className: "chip", onclick }, title);
  });
  byId("examples").replaceChildren("Try", ...buttons);
  for (const step of [applyUnits, showModels, showErrors, clearResult]) step();
}

async function predict(event) {
  event.preventDefault();
  clearResult();
  const asked = latest;
  const body = JSON.stringify(Object.fromEntries(fields.map((each) => [each.name, each.get()])));
  const query = new URLSearchParams({ ...(byId("model").value && { model: byId("model").value }), explain: true });
  const url = new URL(`predict/${task.name}?${query}`, location);
  const quoted = (text) => `'${String(text).replaceAll("'", "'\\''")}'`;
  const authorization = key ? ' -H "Authorization: Bearer $WEIGHPOINT_KEY"' : "";
  const curl = `curl ${quoted(url)}${authorization} -H 'Content-Type: application/json' -d ${quoted(body)}`;
  try {
    const reply = await call(url, body);
    const card = await call(`models/${task.name}/${encodeURIComponent(reply.model.name)}`);
    if (asked !== latest) return;
    showErrors();
    byId("result").replaceChildren(...result({ task, reply, card, fields, curl, imperial: imperial() }));
    byId("result").focus({ preventScroll: true });
    byId("result").scrollIntoView({ block: "nearest" });
  } catch (problem) {
    if (asked === latest) showErrors(problem);
  }
}

const api = await call("openapi.json");
const tasks = Object.values(api.paths)
  .filter(({ post }) => post?.["x-task"])
  .map(({ post }) => {
    const { schema, examples } = post.requestBody.content["application/json"];
    return { ...post["x-task"], description: post.description, examples, schema: api.components.schemas[schema.$ref.split("/").pop()] };
  });

byId("tasks").append(...tasks.map(({ name, title }) => element("a", { href: `#${name}` }, title)));
byId("units").onchange = applyUnits;
byId("form").oninput = clearResult;
byId("form").onsubmit = predict;
byId("key-form").onsubmit = (event) => {
  event.preventDefault();
  key = byId("key").value.trim();
  loadModels().then(() => showErrors(), () => (byId("key-error").textContent = "That key was not accepted."));
};
addEventListener("hashchange", showTask);
showTask();
loadModels().catch((problem) => problem.status === 401 || showErrors(problem));
