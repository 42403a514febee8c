"""Served models, run on a user's rows."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from weighpoint.card import Card
from weighpoint.errors import InvalidAnswers
from weighpoint.forms.features import Matrix
from weighpoint.models.graph import Graph
from weighpoint.models.model import Model
from weighpoint.models.selection import Selection
from weighpoint.tasks.reply import Reply
from weighpoint_training.data.sample import Sample
from weighpoint_training.own_data.dataset import FILE_HASH, Dataset, FormDataset
from weighpoint_training.own_data.factors import Effects, effects
from weighpoint_training.own_data.leakage import LEAKS, has_leak
from weighpoint_training.own_data.own_file import OwnFile
from weighpoint_training.own_data.recipes import Recipe

FEWEST_PEOPLE, FEWEST_OF_AN_OUTCOME = 30, 10


@dataclass(frozen=True, eq=False)
class Cover:
    """Which of a file's rows a served model takes."""

    model: Model
    rows: Matrix
    first_refusal: str

    @classmethod
    def of(cls, model: Model, dataset: Dataset) -> Self:
        refusals = dataset.refusals(model)
        first = next((str(InvalidAnswers(each.errors[:1])) for each in refusals.values()), "")
        return cls(model, ~np.isin(np.arange(len(dataset)), [*refusals]), first)

    @property
    def name(self) -> str:
        return self.model.card.name


def read_for(recipe: Recipe, served: Selection, names: Sequence[str], file: OwnFile) -> tuple[Dataset, list[Cover]]:
    """The file's rows, and the named models. Without names, the one that the service would use for most rows."""
    models = [served.only(name).default for name in dict.fromkeys(names)] or served.candidates
    extras = {extra.name: extra for model in reversed(models) for extra in model.card.extras}
    dataset = recipe.read(file, known_extras=[*extras.values()])
    if not names and len(models) > 1 and isinstance(dataset, FormDataset):
        used = Counter(reply.model.name for reply in served.run(dataset.forms) if isinstance(reply, Reply))
        models = [max(models, key=lambda model: used[model.card.name])]
    return dataset, [Cover.of(model, dataset) for model in models]


def covered_by_all(dataset: Dataset, covers: Sequence[Cover]) -> Dataset:
    """Raises `UnusableFile` unless those are enough."""
    notes = [
        f"Left out: {(~each.rows).sum():,} of the rows, which `{each.name}` does not take. "
        f"The first: {each.first_refusal}"
        for each in covers
        if each.first_refusal
    ]
    dataset, noun = dataset.where(np.all([each.rows for each in covers], axis=0), *notes), dataset.outcome.noun
    classes = {noun: dataset.happened == 1, f"no {noun}": dataset.happened == 0}
    dataset.require(FEWEST_PEOPLE, FEWEST_OF_AN_OUTCOME, classes, "".join(f" {note}" for note in notes))
    return dataset


def effects_of(card: Card, graph: Graph, features: Matrix, dataset: Dataset) -> Effects:
    rows = Sample(features, dataset.labels, dataset.groups)
    return effects(graph.run, rows, card.features, card.factors, dataset.is_event)


def made_on(card: Card, dataset: Dataset) -> bool:
    return card.settings.get(FILE_HASH) == dataset.sha256


def optimism_warnings(cards: Iterable[Card], dataset: Dataset) -> Iterator[str]:
    """Why these models may do worse in use than they do here."""
    for card in cards:
        if has_leak(card):
            yield f"Warning: `{card.name}` has a factor that {LEAKS}, so these figures may not hold in use."
        if made_on(card, dataset):
            yield (
                f"Warning: `{card.name}` was fitted or corrected on these very rows, so the figures here flatter it. "
                "Its own report has the honest ones."
            )
        elif FILE_HASH in card.settings:
            yield f"`{card.name}` was made on a file of yours. These figures hold only for people who were not in it."
