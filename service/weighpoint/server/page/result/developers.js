// What a developer wants beside a result: the model's card, and the request.
import { aside, button, fold, html, section } from "../dom.js";
import { apiKey } from "../service.js";

const shellQuoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;

/** It names a variable for the key, and never holds the key itself. */
function curl({ address, body }) {
  const lines = [
    `curl ${shellQuoted(address)}`,
    apiKey() && '-H "Authorization: Bearer $WEIGHPOINT_KEY"',
    "-H 'Content-Type: application/json'",
    `-d ${shellQuoted(body)}`,
  ];
  const command = html("pre", {}, lines.filter(Boolean).join(" \\\n  "));
  const onclick = async ({ target }) => {
    try {
      await navigator.clipboard.writeText(command.textContent);
      target.textContent = "Copied";
    } catch {
      // Browsers give the clipboard only to HTTPS and to localhost.
      getSelection().selectAllChildren(command);
      target.textContent = "Selected: now copy it";
    }
  };
  return [
    apiKey() && aside("First set WEIGHPOINT_KEY to your API key."),
    command,
    button("Copy", { class: "chip", onclick }),
  ];
}

export function forDevelopers({ card, request }) {
  const about = [card.summary, `Trained on ${card.trained_on}.`, card.outcome, card.covers, ...card.limits];
  const items = about.map((sentence) => html("li", {}, sentence));
  const model = section(`The model ${card.name}`, html("ul", { class: "muted" }, items));
  const folded = fold("For developers", model, section("The request", curl(request)));
  return html("div", { class: "developers" }, folded);
}
