// The choice of units, of an example, and of model.
import { button, fill, fold, html, newId, strong } from "../dom.js";
import { SYSTEMS, chosen } from "../units.js";

const radio = (name, value, checked, onchange) => html("input", { type: "radio", name, value, checked, onchange });

export function unitsPicker(onChoose) {
  const group = newId();
  const options = SYSTEMS.map((system) => {
    const choose = () => onChoose(system);
    return html("label", {}, radio(group, system.name, system === chosen.system, choose), system.name);
  });
  return html("div", { class: "segments units", role: "radiogroup", "aria-label": "Units" }, options);
}

/** `onChoose` gets an example, or nothing for the person's own answers. */
export function examplePicker(examples, current, onChoose) {
  const chip = (each) =>
    button(each.title, { class: "chip", "aria-pressed": `${each.title === current}`, onclick: () => onChoose(each) });
  return [
    examples.length > 0 && ["Examples", examples.map(chip)],
    current && button("Back to my own answers", { class: "chip back", onclick: () => onChoose() }),
  ];
}

/** The recommended model's card comes first. */
export function modelPicker(cards, onChoose) {
  const group = newId();
  const title = (card) => `For developers: the model is ${card.name}`;
  const option = (card, place) => {
    const choose = () => {
      fill(picker.firstChild, title(card));
      onChoose(card);
    };
    const words = [strong(card.name), !place && " (recommended)", html("small", {}, card.summary, " ", card.covers)];
    return html("label", {}, radio(group, card.name, !place, choose), html("span", {}, words));
  };
  const picker = fold(
    title(cards[0]),
    html("div", { class: "models", role: "radiogroup", "aria-label": "Model" }, cards.map(option)),
  );
  return picker;
}
