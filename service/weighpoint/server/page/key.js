// The box for an API key, which shows when the service asks for one. Each request takes what is in it.
import { byId } from "./dom.js";
import { apiKey } from "./service.js";

export function askForKey(retry) {
  const [form, fault] = [byId("key-form"), byId("key-fault")];
  form.hidden = false;
  fault.textContent = apiKey() && "That key was not accepted.";
  byId("key").focus();
  form.onsubmit = (event) => {
    event.preventDefault();
    fault.textContent = apiKey() ? "" : "Enter the API key first.";
    form.hidden = Boolean(apiKey());
    if (apiKey()) retry();
  };
}
