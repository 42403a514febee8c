"""Measuring a model on rows that it has not seen. `fit` and the studies share this."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np
import pandas as pd
from scipy.stats import binomtest
from sklearn import metrics

from weighpoint.card import Metric
from weighpoint.forms.features import Matrix
from weighpoint_training.data.sample import Sample
from weighpoint_training.data.splits import fold_rows
from weighpoint_training.models.base import Estimator, fit_by_person

Measure = Callable[[Matrix, Matrix, Matrix], float]
"""Of labels, probabilities, and each row's weight."""
Split = tuple[Sample, Sample]

RESAMPLES = 400


def mean(values: Matrix, weights: Matrix | None) -> float:
    """NaN if nothing has any weight."""
    weights = np.ones(len(values)) if weights is None else weights
    return float(weights @ values / total) if (total := weights.sum()) else np.nan


def auc(labels: Matrix, probabilities: Matrix, weights: Matrix | None = None) -> float:
    order = probabilities[:, 1].argsort(kind="stable")  # quick on rows that are already in order
    chances, happened = probabilities[order, 1], labels[order]
    weights = np.ones(len(labels)) if weights is None else weights[order]
    ties = np.flatnonzero(np.concatenate([[True], chances[1:] != chances[:-1]]))
    cases, others = np.add.reduceat(weights * happened, ties), np.add.reduceat(weights * (1 - happened), ties)
    pairs = cases.sum() * others.sum()
    return float(cases @ (others.cumsum() - others / 2) / pairs) if pairs else np.nan


def brier(labels: Matrix, probabilities: Matrix, weights: Matrix | None = None) -> float:
    return mean((probabilities[:, 1] - labels) ** 2, weights)


def log_loss(labels: Matrix, probabilities: Matrix, weights: Matrix | None = None) -> float:
    return mean(-np.log(probabilities[np.arange(len(labels)), labels].clip(1e-7)), weights)


def calibration_error(labels: Matrix, probabilities: Matrix, weights: Matrix | None = None) -> float:
    """Expected, over ten equal bins of the probability of the positive label, or of the top one among many."""
    weights = np.ones(len(labels)) if weights is None else weights
    if probabilities.shape[1] == 2:
        claimed, happened = probabilities[:, 1], labels
    else:
        claimed, happened = probabilities.max(1), probabilities.argmax(1) == labels
    bins = np.minimum(claimed * 10, 9).astype(int)
    return float(np.abs(np.bincount(bins, weights * (claimed - happened))).sum() / weights.sum())


def overestimate(labels: Matrix, probabilities: Matrix, weights: Matrix | None = None) -> float:
    return mean(probabilities[:, 1] - labels, weights)


def mean_probability(_labels: Matrix, probabilities: Matrix, weights: Matrix | None = None) -> float:
    return mean(probabilities[:, 1], weights)


def share(name: str, data: str, hits: Matrix, group: str = "all") -> Metric:
    """A proportion, with Wilson's interval."""
    low, high = binomtest(int(hits.sum()), len(hits)).proportion_ci(method="wilson")
    interval = (round(low, 4), round(high, 4))
    return Metric(name=name, data=data, group=group, rows=len(hits), value=round(hits.mean(), 4), interval=interval)


def clearly_above(metric: Metric, level: float) -> bool:
    """Whether its whole interval is."""
    return metric.interval is not None and metric.interval[0] > level


def clearly_below(metric: Metric, level: float) -> bool:
    return metric.interval is not None and metric.interval[1] < level


@lru_cache(maxsize=4)
def _resamples(people: int, count: int) -> Matrix:
    """How often each person is drawn. The first row is the sample itself."""
    random, times = np.random.default_rng(0), np.ones((1 + count, people), np.uint8)
    for row in times[1:]:
        row[:] = np.bincount(random.integers(people, size=people), minlength=people)
    return times


@dataclass(frozen=True)
class Predictions:
    data: str
    labels: Matrix
    probabilities: Matrix
    groups: Matrix | None = None
    """A number for each row's person, where one may have several rows. Each person counts once in a measure."""
    _draws: dict[Measure, Matrix] = field(default_factory=dict, init=False, repr=False, compare=False)

    @classmethod
    def of(cls, estimator: Estimator, rows: Sample, data: str = "") -> "Predictions":
        return cls(data, rows.labels, estimator.predict_proba(rows.features), rows.groups)

    def __getitem__(self, rows: Matrix | slice) -> "Predictions":
        groups = None if self.groups is None else self.groups[rows]
        return Predictions(self.data, self.labels[rows], self.probabilities[rows], groups)

    @property
    def predicted(self) -> Matrix:
        predicted: Matrix = self.probabilities.argmax(1)
        return predicted

    @property
    def right(self) -> Matrix:
        right: Matrix = self.predicted == self.labels
        return right

    def measure(self, name: str, measure: Measure, less: "Predictions | None" = None) -> Metric:
        """With a bootstrap interval. With `less`, the paired difference from other predictions of these rows."""
        estimate, *draws = self._bootstrap(measure) - (less._bootstrap(measure) if less else 0)
        value, people = round(float(estimate), 4), len(self.labels if self.groups is None else np.unique(self.groups))
        if not np.ptp(self.labels):  # resampling would claim a certainty that these rows cannot give
            return Metric(name=name, data=self.data, rows=people, value=value)
        low, high = np.nanquantile(draws, [0.025, 0.975]).round(4).tolist()
        # Resampling adds noise, which can lift every draw of an error above the estimate itself.
        return Metric(name=name, data=self.data, rows=people, value=value, interval=(min(low, value), max(high, value)))

    def _bootstrap(self, measure: Measure) -> Matrix:
        """The measure of these people, and then of each resample of them."""
        if measure not in self._draws:
            groups = np.arange(len(self.labels)) if self.groups is None else self.groups
            order = self.probabilities[:, -1].argsort()
            _, person, sizes = np.unique(groups[order], return_inverse=True, return_counts=True)
            labels, probabilities, weights = self.labels[order], self.probabilities[order], 1 / sizes[person]
            draws = [
                measure(labels, probabilities, weights * times[person]) for times in _resamples(len(sizes), RESAMPLES)
            ]
            self._draws[measure] = np.array(draws)
        return self._draws[measure]

    def two_class_metrics(self, flagged: Matrix | None = None) -> list[Metric]:
        flagged = self.predicted == 1 if flagged is None else flagged
        return [
            self.measure("AUC", auc),
            self.measure("Brier score", brier),
            self.measure("calibration error", calibration_error),
            self.measure("mean probability", mean_probability),
            share("base rate", self.data, self.labels),
            share("sensitivity", self.data, flagged[self.labels == 1]),
            share("specificity", self.data, ~flagged[self.labels == 0]),
        ]


def percentages(labels: Matrix, predicted: Matrix) -> dict[str, float]:
    """The papers' measures: of the positive label for two classes, and macro averages for more."""
    two = max(labels.max(), predicted.max()) <= 1
    average = "binary" if two else "macro"
    precision, recall, f1, _ = metrics.precision_recall_fscore_support(
        labels, predicted, average=average, zero_division=0
    )
    scores = {"accuracy": np.mean(labels == predicted), "precision": precision, "recall": recall, "F1": f1}
    if two:
        specificity = np.mean(predicted[labels == 0] == 0)
        scores |= {"specificity": specificity, "balanced accuracy": (recall + specificity) / 2}
    return {name: 100 * float(score) for name, score in scores.items()}


def folds(rows: Sample, count: int, seed: int = 0) -> Iterator[Split]:
    for train, test in fold_rows(rows.labels, rows.groups, count, seed):
        yield rows[train], rows[test]


def fitted_on(estimator: Estimator, train: Sample) -> Estimator:
    """A fresh copy."""
    return fit_by_person(estimator, train.features, train.labels, train.groups)


def fits(estimator: Estimator, splits: Iterable[Split]) -> Iterator[tuple[Estimator, Sample]]:
    """For each split, a fresh copy fitted on its training rows, and its test rows."""
    for train, test in splits:
        yield fitted_on(estimator, train), test


def score(fitted: Estimator, test: Sample) -> dict[str, float]:
    return percentages(test.labels, fitted.predict(test.features))


def evaluate(estimator: Estimator, splits: Iterable[Split]) -> dict[str, float]:
    """Mean test scores."""
    return dict(pd.DataFrame(score(*fit) for fit in fits(estimator, splits)).mean())
