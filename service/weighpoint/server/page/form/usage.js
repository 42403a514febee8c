// Which questions to ask, by the cards of a task's models.
import { isOfTheBody } from "./entries.js";

const featureOf = (card, { name }) => card.features.find((feature) => feature.name === name);

/** A model that has a stand-in for an answer gives the same result without it. */
export const uses = (card, question) =>
  card.factors.includes(question.name) && (featureOf(card, question)?.stand_in ?? null) === null;

/** Whether it is there only for a model to weigh. The rest describe the body, or say what is wanted. */
export const isFactor = (cards, question) =>
  !question.required && !isOfTheBody(question) && cards.some((card) => featureOf(card, question));
