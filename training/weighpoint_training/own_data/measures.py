"""Measures in groups of people: by sex and age, and for a log, week by week."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from weighpoint.card import Metric
from weighpoint.forms.features import Matrix
from weighpoint.tasks.diet_progress import FEATURES, OUTPUTS
from weighpoint_training.evaluation import Measure, Predictions, auc, brier, mean, mean_probability, overestimate
from weighpoint_training.models.base import person_weights
from weighpoint_training.own_data.dataset import Dataset, LogDataset

GAP = "calibration in the large"
HELD, ERROR, ERROR_OF_THE_TREND = "within the 80% interval", "error of the projection", "error of the last trend"
AGE_BANDS = {"under 18": (0, 18), "18 to 39": (18, 40), "40 to 59": (40, 60), "60 and over": (60, np.inf)}
FEWEST_IN_A_GROUP, FEWEST_FOR_AN_AUC = 20, 10
ACTIVE, STAYED = "active in week ", "active, and stayed, in week "
EVERYONE = "everyone in week "
"""How the name of a weekly group begins."""


def rate(labels: Matrix, _probabilities: Matrix, weights: Matrix) -> float:
    return mean(labels, weights)


def _mean(_labels: Matrix, values: Matrix, weights: Matrix) -> float:
    return mean(values[:, 0], weights)


_MEASURES: dict[str, Measure] = {"observed rate": rate, "mean probability": mean_probability, GAP: overestimate}


def by_sex_and_age(dataset: Dataset, seen: Predictions) -> list[Metric]:
    members = {"women": dataset.sexes == "female", "men": dataset.sexes == "male"}
    ages = {f"aged {band}": (dataset.ages >= low) & (dataset.ages < high) for band, (low, high) in AGE_BANDS.items()}
    return [*_within(members | ages, seen, {**_MEASURES, "AUC": auc})]


def by_week(dataset: LogDataset, seen: Predictions) -> list[Metric]:
    members = _weeks(dataset, ACTIVE, dataset.active) | _weeks(dataset, EVERYONE, True)
    return [*_within(members, seen, {**_MEASURES, "AUC": auc, "Brier score": brier})]


def of_the_projection(dataset: LogDataset, seen: Predictions, outputs: Mapping[str, Matrix]) -> Iterator[Metric]:
    """Week by week. Errors are in percent of the starting weight."""
    lost_so_far, ahead = (dataset.features[:, FEATURES.index(name)] for name in ("lost_percent", "weeks_ahead"))
    rows, week = np.arange(len(dataset)), ahead.astype(int)
    most, middle, least = (
        (1 - ahead % 1) * outputs[name][rows, week] + ahead % 1 * outputs[name][rows, week + 1] for name in OUTPUTS
    )
    members = _weeks(dataset, STAYED, dataset.active & ~np.isnan(dataset.lost))
    for name, values in {
        HELD: (least <= dataset.lost) & (dataset.lost <= most),
        ERROR: np.abs(middle - dataset.lost),
        ERROR_OF_THE_TREND: np.abs(lost_so_far - dataset.lost),
    }.items():
        yield from _within(members, replace(seen, probabilities=values[:, None]), {name: _mean})


def in_each_week(metrics: list[Metric], whom: str, measure: str) -> dict[str, Metric]:
    """`whom` is how their group's name begins."""
    return {
        each.group.removeprefix(whom): each for each in metrics if each.group.startswith(whom) and each.name == measure
    }


def _weeks(dataset: LogDataset, whom: str, among: Matrix | bool) -> dict[str, Matrix]:
    return {f"{whom}{week}": (dataset.weeks == week) & among for week in np.unique(dataset.weeks)}


def _within(members: Mapping[str, Matrix], everyone: Predictions, measures: Mapping[str, Measure]) -> Iterator[Metric]:
    """In each group that has enough people."""
    for group, rows in members.items():
        seen = everyone[rows]
        assert seen.groups is not None
        people = np.bincount(seen.labels, person_weights(seen.groups), 2).round()
        for name, measure in measures.items():
            if people.sum() >= FEWEST_IN_A_GROUP and (measure is not auc or people.min() >= FEWEST_FOR_AN_AUC):
                yield seen.measure(name, measure).model_copy(update={"group": group})
