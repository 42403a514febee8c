// What to do, in the service's words. The page has no medical rule of its own.
import { html, paragraph, strong } from "../dom.js";

export const isUrgent = ({ severity }) => severity === "urgent";

export function cautionsView(cautions) {
  const { true: [first, ...others] = [], false: advice } = Object.groupBy(cautions, isUrgent);
  const sentences = (some) => some.map(({ detail }) => paragraph(detail));
  return [
    first && html("div", { class: "urgent" }, html("h2", { class: "headline" }, first.detail), sentences(others)),
    advice && html("div", { class: "advice" }, strong(first ? "Also" : "What to do"), sentences(advice)),
  ];
}
