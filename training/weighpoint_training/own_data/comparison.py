"""Models and plain baselines, measured side by side on the same labelled rows."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd

from weighpoint.card import Metric
from weighpoint.forms.features import Matrix
from weighpoint.tasks.task import Task
from weighpoint_training.evaluation import Predictions, auc, brier, log_loss, mean_probability, overestimate
from weighpoint_training.models.recalibration import fitted_slope
from weighpoint_training.own_data.labelled import Labelled
from weighpoint_training.own_data.outcomes import Outcome, outcome_of

BASE_RATE = "base rate"
GAP, SLOPE, BRIER_GAIN = "calibration in the large", "calibration slope", "Brier gain over the base rate"
AGE_BANDS = {"under 18": (0, 18), "18 to 39": (18, 40), "40 to 59": (40, 60), "60 and over": (60, np.inf)}
FEWEST_IN_A_SUBGROUP, FEWEST_FOR_AN_AUC = 20, 10
SHARES_OFFERED = np.arange(1, 10) / 10


def _rate(labels: Matrix, _probabilities: Matrix) -> float:
    return float(labels.mean())


def _slope(labels: Matrix, probabilities: Matrix) -> float:
    return fitted_slope(probabilities[:, 1], labels)


def _right_among(label: int, labels: Matrix, flagged: Matrix) -> float:
    right = flagged[labels == label] == label
    return float(right.mean()) if len(right) else np.nan


def _accuracy(labels: Matrix, probabilities: Matrix) -> float:
    return float(np.mean(probabilities.argmax(1) == labels))


@dataclass(frozen=True)
class Comparison:
    rows: Labelled
    data: str
    """What the rows are to the models: unseen, or predicted out of fold."""
    models: Mapping[str, Matrix]
    """Each one's probabilities."""
    baseline: str
    baseline_probabilities: Matrix
    flagged: Mapping[str, Matrix] = field(default_factory=dict)
    """For each model that has a threshold, the rows that reach it."""

    @property
    def task(self) -> Task[Any]:
        return self.rows.task

    @property
    def outcome(self) -> Outcome:
        return outcome_of(self.task)

    @property
    def has_levels(self) -> bool:
        return len(self.task.labels) > 2

    @cached_property
    def _of_labels(self) -> dict[str, Predictions]:
        labels = self.rows.labels
        rates = np.bincount(labels, minlength=len(self.task.labels)) / len(labels)
        baselines = {self.baseline: self.baseline_probabilities, BASE_RATE: np.tile(rates, (len(labels), 1))}
        return {
            name: Predictions(self.data, labels, probabilities, self.rows.groups)
            for name, probabilities in {**self.models, **baselines}.items()
        }

    @cached_property
    def of_event(self) -> dict[str, Predictions]:
        """Of the models and the baselines, with two labels whatever the task."""
        marks = self.outcome.marks(self.task)
        return {
            name: Predictions(self.data, marks[seen.labels], seen.probabilities @ np.eye(2)[marks], seen.groups)
            for name, seen in self._of_labels.items()
        }

    @cached_property
    def observed(self) -> Metric:
        return self.of_event[BASE_RATE].measure("observed rate", _rate)

    @cached_property
    def metrics(self) -> dict[str, dict[str, Metric]]:
        """By model or baseline, and then by measure."""
        return {name: {each.name: each for each in self._measures(name)} for name in self.of_event}

    def _measures(self, name: str) -> Iterator[Metric]:
        seen = self.of_event[name]
        if self.has_levels:
            yield self._of_labels[name].measure("accuracy", _accuracy)
        yield seen.measure("AUC", auc)
        yield seen.measure("Brier score", brier)
        yield self._of_labels[name].measure("log loss", log_loss)
        if name not in self.models:
            return
        yield seen.measure("mean probability", mean_probability)
        yield seen.measure(GAP, overestimate)
        yield seen.measure(SLOPE, _slope)
        yield seen.measure(f"AUC gain over {self.baseline}", auc, less=self.of_event[self.baseline])
        yield self.of_event[BASE_RATE].measure(BRIER_GAIN, brier, less=seen)
        if name in self.flagged:
            flags = replace(seen, probabilities=self.flagged[name])
            yield flags.measure("sensitivity", partial(_right_among, 1))
            yield flags.measure("specificity", partial(_right_among, 0))

    @cached_property
    def subgroups(self) -> dict[str, list[Metric]]:
        """By model."""
        sex, age = self.rows.bodies["sex"].to_numpy(), self.rows.bodies["age"].to_numpy()
        groups = {"women": sex == "female", "men": sex == "male"}
        groups |= {f"aged {band}": (age >= low) & (age < high) for band, (low, high) in AGE_BANDS.items()}
        return {
            name: [
                metric.model_copy(update={"group": group})
                for group, members in groups.items()
                if members.sum() >= FEWEST_IN_A_SUBGROUP
                for metric in _of_subgroup(self.of_event[name][members])
            ]
            for name in self.models
        }

    def for_card(self, name: str) -> list[Metric]:
        return [*self.metrics[name].values(), self.observed, *self.subgroups[name]]

    def need(self, name: str) -> tuple[Matrix, Matrix]:
        """Who turned out to need support, and the chance of that by this model."""
        seen, side = self.of_event[name], int(not self.outcome.wanted)
        return seen.labels == side, seen.probabilities[:, side]

    def support(self, name: str) -> pd.DataFrame:
        """Whom an offer reaches, if it goes to the neediest share. Equal chances fall on one side of a cut."""
        in_need, _ = self.need(name)
        sign = 1 if self.outcome.wanted else -1
        chances = self.of_event[name].probabilities[:, 1]
        cuts = np.unique(np.quantile(sign * chances, SHARES_OFFERED, method="inverted_cdf"))
        offered = sign * chances <= cuts[:, None]
        reached = (offered & in_need).sum(1)
        table = {
            "share_offered": offered.mean(1),
            "cut": sign * cuts,
            "offered": offered.sum(1),
            "reached": reached,
            "share_reached": reached / in_need.sum(),
            "share_of_offers_needed": reached / offered.sum(1),
        }
        return pd.DataFrame(table)


def _of_subgroup(seen: Predictions) -> Iterator[Metric]:
    yield seen.measure("observed rate", _rate)
    yield seen.measure("mean probability", mean_probability)
    yield seen.measure(GAP, overestimate)
    if np.bincount(seen.labels, minlength=2).min() >= FEWEST_FOR_AN_AUC:
        yield seen.measure("AUC", auc)
