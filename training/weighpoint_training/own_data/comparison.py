"""Models and plain baselines, measured side by side on the same labelled rows."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import numpy as np
import pandas as pd

from weighpoint.card import Metric
from weighpoint.forms.features import Matrix
from weighpoint_training.evaluation import (
    Measure,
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
from weighpoint_training.own_data.baselines import Baseline
from weighpoint_training.own_data.dataset import Dataset

BASE_RATE = "base rate"
GAP, SLOPE, BRIER_GAIN = "calibration in the large", "calibration slope", "Brier gain over the base rate"
AGE_BANDS = {"under 18": (0, 18), "18 to 39": (18, 40), "40 to 59": (40, 60), "60 and over": (60, np.inf)}
FEWEST_IN_A_SUBGROUP, FEWEST_FOR_AN_AUC = 20, 10
SHARES_OFFERED = np.arange(1, 10) / 10


def _rate(labels: Matrix, _probabilities: Matrix, weights: Matrix) -> float:
    return mean(labels, weights)


def _slope(labels: Matrix, probabilities: Matrix, weights: Matrix) -> float:
    return fitted_slope(probabilities[:, 1], labels, weights)


def _right_among(label: int, labels: Matrix, flagged: Matrix, weights: Matrix) -> float:
    return mean(flagged[:, 0] == label, weights * (labels == label))


def _accuracy(labels: Matrix, named: Matrix, weights: Matrix) -> float:
    return mean(named[:, 0] == labels, weights)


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

    @classmethod
    def of(
        cls,
        dataset: Dataset,
        data: str,
        models: Mapping[str, Matrix],
        baseline: Baseline,
        flagged: Mapping[str, Matrix],
    ) -> Self:
        """From each model's probabilities and, if it has a threshold, the rows that reach it."""
        labels, groups, is_event = dataset.labels, dataset.groups, dataset.is_event
        rates = np.bincount(labels, dataset.weights, len(is_event)) / dataset.people
        every = {**models, baseline.name: baseline.probabilities(dataset), BASE_RATE: np.tile(rates, (len(labels), 1))}
        of_event = {
            name: Predictions(data, dataset.happened, each @ np.eye(2)[is_event], groups)
            for name, each in every.items()
        }

        def measures(name: str) -> Iterator[Metric]:
            seen, of_labels = of_event[name], Predictions(data, labels, every[name], groups)
            if len(is_event) > 2:
                named = every[name].argmax(1) if name == BASE_RATE else dataset.task.predict(every[name])
                yield replace(of_labels, probabilities=named[:, None]).measure("accuracy", _accuracy)
            yield seen.measure("AUC", auc)
            yield seen.measure("Brier score", brier)
            yield of_labels.measure("log loss", log_loss)
            if name in models:
                yield seen.measure("mean probability", mean_probability)
                yield seen.measure(GAP, overestimate)
                yield seen.measure(SLOPE, _slope)
                yield seen.measure(f"AUC gain over {baseline.name}", auc, less=of_event[baseline.name])
                yield of_event[BASE_RATE].measure(BRIER_GAIN, brier, less=seen)
            if name in flagged:
                flags = replace(seen, probabilities=flagged[name][:, None])
                yield flags.measure("sensitivity", partial(_right_among, 1))
                yield flags.measure("specificity", partial(_right_among, 0))

        observed = of_event[BASE_RATE].measure("observed rate", _rate)
        metrics = {name: {each.name: each for each in measures(name)} for name in every}
        members = _by_sex_and_age(dataset)
        subgroups = {name: [*within(members, of_event[name])] for name in models}
        return cls(dataset, data, [*models], baseline.name, of_event, observed, metrics, subgroups)

    @property
    def has_levels(self) -> bool:
        return len(self.dataset.task.labels) > 2

    def for_card(self, name: str) -> list[Metric]:
        return [*self.metrics[name].values(), self.observed, *self.subgroups[name]]

    def need(self, name: str) -> tuple[Matrix, Matrix]:
        """Who turned out to need support, and the chance of that by this model."""
        seen, side = self.of_event[name], int(not self.dataset.outcome.wanted)
        return seen.labels == side, seen.probabilities[:, side]

    def support(self, name: str) -> pd.DataFrame:
        """Whom an offer reaches, if it goes to the neediest share. Equal chances fall on one side of a cut."""
        (in_need, _), weights = self.need(name), self.dataset.weights
        sign = 1 if self.dataset.outcome.wanted else -1
        chances = sign * self.of_event[name].probabilities[:, 1]
        cuts = np.unique(np.quantile(chances, SHARES_OFFERED, weights=weights, method="inverted_cdf"))
        is_offered = chances <= cuts[:, None]
        offered, reached = is_offered @ weights, is_offered @ (weights * in_need)
        table = {
            "share_offered": offered / weights.sum(),
            "cut": sign * cuts,
            "offered": offered.round().astype(int),
            "reached": reached.round().astype(int),
            "share_reached": reached / (weights @ in_need),
            "share_of_offers_needed": reached / offered,
        }
        return pd.DataFrame(table)


def _by_sex_and_age(dataset: Dataset) -> dict[str, Matrix]:
    sexes, ages = dataset.sexes, dataset.ages
    members = {"women": sexes == "female", "men": sexes == "male"}
    return members | {f"aged {band}": (ages >= low) & (ages < high) for band, (low, high) in AGE_BANDS.items()}


def within(members: Mapping[str, Matrix], everyone: Predictions) -> Iterator[Metric]:
    """The main measures in each group that has enough people."""
    for group, rows in members.items():
        seen = everyone[rows]
        assert seen.groups is not None
        people = np.bincount(seen.labels, person_weights(seen.groups), 2).round()
        if people.sum() < FEWEST_IN_A_SUBGROUP:
            continue
        measures: dict[str, Measure] = {"observed rate": _rate, "mean probability": mean_probability, GAP: overestimate}
        if people.min() >= FEWEST_FOR_AN_AUC:
            measures["AUC"] = auc
        for name, measure in measures.items():
            yield seen.measure(name, measure).model_copy(update={"group": group})
