// A form's inputs, built from its JSON schema.
import { element } from "./dom.js";

const IMPERIAL = { m: ["in", 0.0254], cm: ["in", 2.54], kg: ["lb", 0.45359237] };
const rounded = (number, digits) => Number(number.toFixed(digits));

function choice(input, wording) {
  input.append(new Option("", ""), ...wording.map(([value, words]) => new Option(words, JSON.stringify(value))));
  return {
    get: () => (input.value ? JSON.parse(input.value) : undefined),
    set: (value) => (input.value = JSON.stringify(value) ?? ""),
  };
}

function clock(input, { skippable }) {
  input.placeholder = skippable ? "HH:MM or skipped" : "HH:MM";
  return { get: () => input.value.trim() || undefined, set: (value) => (input.value = value ?? "") };
}

function number(input, unit, suffix) {
  let [shown, factor] = [unit, 1];
  let exact; // what the rounded text stands for, so that switching units changes no answer
  input.inputMode = "decimal";
  input.addEventListener("input", () => (exact = undefined));
  const get = () => {
    const typed = input.value.trim();
    if (!typed) return undefined;
    const feet = shown === "in" && typed.match(/^(\d)\s*(?:'|’|ft)\s*([\d.]*)/);
    const value = feet ? 12 * feet[1] + Number(feet[2]) : Number(typed.replace(",", "."));
    // Text that is no number goes as it is, and the service says what it allows.
    return exact ?? (Number.isFinite(value) ? rounded(value * factor, 4) : typed);
  };
  const set = (value) => {
    exact = value;
    input.value = typeof value === "number" ? rounded(value / factor, factor === 1 ? 2 : 1) : (value ?? "");
  };
  const setUnits = (imperial) => {
    const value = get();
    [shown, factor] = (imperial && IMPERIAL[unit]) || [unit, 1];
    suffix.textContent = shown ? ` (${shown})` : "";
    input.placeholder = shown === "in" ? "inches, or 5'10" : "";
    set(unit === "m" && value > 3 ? value / 100 : value);
  };
  return { get, set, setUnits };
}

export function field(name, schema, required) {
  const id = `field-${name}`;
  const input = element(schema["x-wording"] ? "select" : "input", { id, name, required });
  const suffix = element("span", { className: "muted" });
  const error = element("p", { id: `${id}-error`, className: "error" });
  input.setAttribute("aria-describedby", error.id);
  const control = schema["x-wording"]
    ? choice(input, schema["x-wording"])
    : schema["x-clock"]
      ? clock(input, schema["x-clock"])
      : number(input, schema["x-unit"], suffix);
  const optional = !required && element("span", { className: "muted" }, " · optional");
  const label = element("label", { htmlFor: id }, schema["x-question"], suffix, optional);
  return {
    ...control,
    name,
    input,
    question: schema["x-question"],
    node: element("div", { className: "field" }, label, input, error),
    showError(detail) {
      error.textContent = detail ?? "";
      input.setAttribute("aria-invalid", Boolean(detail));
    },
  };
}
