"""Served models, run on a user's rows."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from weighpoint.card import Card
from weighpoint.errors import InvalidAnswers
from weighpoint.forms.features import Matrix
from weighpoint.forms.form import Form
from weighpoint.models.graph import Graph
from weighpoint.models.model import Model
from weighpoint.models.selection import Selection
from weighpoint.tasks.reply import Reply
from weighpoint_training.data.sample import Sample
from weighpoint_training.own_data.dataset import FILE_HASH, Dataset
from weighpoint_training.own_data.factors import Effects, effects
from weighpoint_training.own_data.leakage import LEAKS, has_leak
from weighpoint_training.own_data.own_file import OwnFile
from weighpoint_training.own_data.recipes import Recipe

FEWEST_PEOPLE, FEWEST_OF_AN_OUTCOME = 30, 10


class Scored:
    """A served model's probabilities for the rows that it takes."""

    def __init__(self, model: Model, dataset: Dataset) -> None:
        self.model, self.name, self.refusal, self._dataset = model, model.card.name, "", dataset
        admitted = [self._admit(form) for form in dataset.forms]
        self.covered = np.array([form is not None for form in admitted])
        self.features = model.encode([form for form in admitted if form is not None])
        self.probabilities = np.zeros((len(dataset), len(model.card.labels)))
        if self.covered.any():
            self.probabilities[self.covered] = model.graph.run(self.features)

    def flagged(self, rows: Matrix) -> dict[str, Matrix]:
        """Under its name, which of these rows reach its threshold, if it has one."""
        threshold = self.model.card.threshold
        return {} if threshold is None else {self.name: self.probabilities[rows, 1] >= threshold}

    def effects(self, graph: Graph) -> Effects:
        """By its own graph, or by a corrected one."""
        card, rows = self.model.card, self._dataset.where(self.covered)
        sample = Sample(self.features, rows.labels, rows.groups)
        return effects(graph.run, sample, card.features, card.factors, rows.is_event)

    def _admit(self, form: Form) -> Form | None:
        if given := vars(form).get("extra"):  # the file's extras may be another model's
            form = form.model_copy(update={"extra": {name: given.get(name) for name in self.model.extras.questions}})
        try:
            return self.model.admit(form)
        except InvalidAnswers as invalid:
            self.refusal = self.refusal or str(InvalidAnswers(invalid.errors[:1]))
            return None


def score(recipe: Recipe, served: Selection, names: Sequence[str], file: OwnFile) -> tuple[Dataset, list[Scored]]:
    """The file's rows, and the named models. Without names, the one that the service would use for most rows."""
    models = [served.only(name).default for name in dict.fromkeys(names)] or served.candidates
    extras = {extra.name: extra for model in reversed(models) for extra in model.card.extras}
    dataset = recipe.read(file, known_extras=[*extras.values()])
    if not names and len(models) > 1:
        used = Counter(reply.model.name for reply in served.run(dataset.forms) if isinstance(reply, Reply))
        models = [max(models, key=lambda model: used[model.card.name])]
    return dataset, [Scored(model, dataset) for model in models]


def covered_by_all(dataset: Dataset, scored: Sequence[Scored]) -> tuple[Dataset, Matrix]:
    """Raises `UnusableFile` unless those are enough."""
    covered = np.all([each.covered for each in scored], axis=0)
    notes = [
        f"Left out: {(~each.covered).sum():,} of the rows, which `{each.name}` does not take. The first: {each.refusal}"
        for each in scored
        if each.refusal
    ]
    dataset, noun = dataset.where(covered, *notes), dataset.outcome.noun
    classes = {noun: dataset.happened == 1, f"no {noun}": dataset.happened == 0}
    dataset.require(FEWEST_PEOPLE, FEWEST_OF_AN_OUTCOME, classes, "".join(f" {note}" for note in notes))
    return dataset, covered


def made_on(card: Card, dataset: Dataset) -> bool:
    return card.settings.get(FILE_HASH) == dataset.sha256


def optimism_warnings(scored: Sequence[Scored], dataset: Dataset) -> Iterator[str]:
    """Why these models may do worse in use than they do here."""
    for card in (each.model.card for each in scored):
        if has_leak(card):
            yield f"Warning: `{card.name}` has a factor that {LEAKS}, so these figures may not hold in use."
        if made_on(card, dataset):
            yield (
                f"Warning: `{card.name}` was fitted or corrected on these very rows, so the figures here flatter it. "
                "Its own report has the honest ones."
            )
        elif FILE_HASH in card.settings:
            yield f"`{card.name}` was made on a file of yours. These figures hold only for people who were not in it."
