"""Models and plain baselines, measured side by side on the same labelled rows."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Self

import numpy as np

from weighpoint.card import Metric
from weighpoint.forms.features import Matrix
from weighpoint.models.model import Model
from weighpoint_training.evaluation import (
    Predictions,
    auc,
    brier,
    log_loss,
    mean,
    mean_probability,
    overestimate,
)
from weighpoint_training.models.base import person_weights
from weighpoint_training.models.recalibration import fitted_slope
from weighpoint_training.own_data.dataset import Dataset, LogDataset
from weighpoint_training.own_data.measures import (
    ACTIVE,
    FEWEST_IN_A_GROUP,
    GAP,
    by_sex_and_age,
    by_week,
    in_each_week,
    of_the_projection,
    rate,
)

BASE_RATE, BUNDLED = "base rate", "the bundled model"
SLOPE, BRIER_GAIN = "calibration slope", "Brier gain over the base rate"
SHARES_OFFERED, SHARES_OFFERED_WEEKLY = np.arange(1, 10) / 10, np.array([0.1, 0.3])
HEADLINE_WEEK = "4"


def _slope(labels: Matrix, probabilities: Matrix, weights: Matrix) -> float:
    return fitted_slope(probabilities[:, 1], labels, weights)


def _right_among(label: int, labels: Matrix, flagged: Matrix, weights: Matrix) -> float:
    return mean(flagged[:, 0] == label, weights * (labels == label))


def _accuracy(labels: Matrix, named: Matrix, weights: Matrix) -> float:
    return mean(named[:, 0] == labels, weights)


@dataclass(frozen=True)
class Results:
    """What a model gave for each row."""

    probabilities: Matrix
    flagged: Matrix | None = None
    """Whether it reached the model's threshold, if there is one."""
    outputs: Mapping[str, Matrix] = field(default_factory=dict)
    """The task's others."""

    @classmethod
    def of(cls, model: Model, features: Matrix) -> Self:
        outputs, threshold = model.run(features), model.card.threshold
        probabilities = outputs.pop("probabilities")
        return cls(probabilities, None if threshold is None else probabilities[:, 1] >= threshold, outputs)


@dataclass(frozen=True)
class Comparison:
    dataset: Dataset
    data: str
    """What the people are to the models: unseen, or predicted out of fold."""
    models: list[str]
    baseline: str
    of_event: dict[str, Predictions]
    """Of the models and the baselines, with two labels whatever the task."""
    observed: Metric
    metrics: dict[str, dict[str, Metric]]
    """By model or baseline, and then by measure."""
    subgroups: dict[str, list[Metric]]
    """By model."""
    weekly: dict[str, list[Metric]]
    """For a log, by model or baseline."""

    @classmethod
    def of(cls, dataset: Dataset, data: str, models: Mapping[str, Results], baselines: Mapping[str, Results]) -> Self:
        """Gains are measured over the first of the baselines."""
        baseline = next(iter(baselines))
        labels, groups, is_event = dataset.labels, dataset.groups, dataset.is_event
        rates = np.bincount(labels, dataset.weights, len(is_event)) / dataset.people
        every = {**models, **baselines, BASE_RATE: Results(np.tile(rates, (len(labels), 1)))}
        of_event = {
            name: Predictions(data, dataset.happened, each.probabilities @ np.eye(2)[is_event], groups)
            for name, each in every.items()
        }

        def measures(name: str) -> Iterator[Metric]:
            seen, probabilities, flagged = of_event[name], every[name].probabilities, every[name].flagged
            of_labels = Predictions(data, labels, probabilities, groups)
            if len(is_event) > 2:
                named = probabilities.argmax(1) if name == BASE_RATE else dataset.task.predict(probabilities)
                yield replace(of_labels, probabilities=named[:, None]).measure("accuracy", _accuracy)
            yield seen.measure("AUC", auc)
            yield seen.measure("Brier score", brier)
            yield of_labels.measure("log loss", log_loss)
            if name in models:
                yield seen.measure("mean probability", mean_probability)
                yield seen.measure(GAP, overestimate)
                yield seen.measure(SLOPE, _slope)
                yield seen.measure(f"AUC gain over {baseline}", auc, less=of_event[baseline])
                yield of_event[BASE_RATE].measure(BRIER_GAIN, brier, less=seen)
            if flagged is not None:
                flags = replace(seen, probabilities=flagged[:, None])
                yield flags.measure("sensitivity", partial(_right_among, 1))
                yield flags.measure("specificity", partial(_right_among, 0))

        observed = of_event[BASE_RATE].measure("observed rate", rate)
        metrics = {name: {each.name: each for each in measures(name)} for name in every}
        subgroups = {name: by_sex_and_age(dataset, of_event[name]) for name in models}
        weekly = {}
        if isinstance(dataset, LogDataset):
            weekly = {name: by_week(dataset, of_event[name]) for name in (*models, *baselines)}
            for name in (name for name in weekly if every[name].outputs):
                weekly[name] += of_the_projection(dataset, of_event[name], every[name].outputs)
        return cls(dataset, data, [*models], baseline, of_event, observed, metrics, subgroups, weekly)

    @property
    def has_levels(self) -> bool:
        return len(self.dataset.task.labels) > 2

    def for_card(self, name: str) -> list[Metric]:
        """A card's first AUC is quoted by itself. A log's, pooled over the weeks, would promise too much early on."""
        weekly = self.weekly.get(name, [])
        data = f"{self.data}, still weighing in at week {HEADLINE_WEEK}"
        early = in_each_week(weekly, ACTIVE, "AUC").get(HEADLINE_WEEK)
        headline = [early.model_copy(update={"data": data, "group": "all"})] if early else []
        return [*headline, *self.metrics[name].values(), self.observed, *weekly, *self.subgroups[name]]

    def need(self, name: str, among: Matrix | None = None) -> tuple[Matrix, Matrix, Matrix]:
        """Of those who can be offered support: who turned out to need it, their chance of that, and their weight."""
        dataset, side = self.dataset, int(not self.dataset.outcome.wanted)
        rows = dataset.active if isinstance(dataset, LogDataset) else np.ones(len(dataset), bool)
        seen = self.of_event[name][rows := rows if among is None else rows & among]
        return seen.labels == side, seen.probabilities[:, side], person_weights(dataset.groups[rows])

    def support(self, name: str) -> list[dict[str, float]]:
        """Whom an offer reaches, if it goes to the neediest share. In a log, each week has its own cuts."""
        if not isinstance(self.dataset, LogDataset):
            return [*self._offers(SHARES_OFFERED, *self.need(name))]
        return [
            {"week": week, **offer}
            for week in np.unique(self.dataset.weeks).tolist()
            for offer in self._offers(SHARES_OFFERED_WEEKLY, *self.need(name, self.dataset.weeks == week))
        ]

    def _offers(self, shares: Matrix, in_need: Matrix, chances: Matrix, weights: Matrix) -> Iterator[dict[str, float]]:
        """Equal chances fall on one side of a cut."""
        if weights.sum() < FEWEST_IN_A_GROUP or not in_need.any():
            return
        needing = float(weights @ in_need)
        for cut in -np.unique(np.quantile(-chances, shares, weights=weights, method="inverted_cdf")):
            offered, reached = weights @ (chances >= cut), weights @ ((chances >= cut) & in_need)
            yield {
                "share_offered": round(offered / weights.sum(), 6),
                "cut": round(1 - cut if self.dataset.outcome.wanted else cut, 6),
                "offered": round(offered),
                "in_need": round(needing),
                "reached": round(reached),
                "share_reached": round(reached / needing, 6),
                "share_of_offers_needed": round(reached / offered, 6),
            }
