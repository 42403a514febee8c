"""Measuring a model on rows that it has not seen. `fit` and the studies share this."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.stats import binomtest, rankdata
from sklearn import metrics
from sklearn.base import clone
from sklearn.utils.validation import has_fit_parameter

from weighpoint.card import Metric
from weighpoint.forms.features import Matrix
from weighpoint_training.data.sample import Sample
from weighpoint_training.data.splits import fold_rows
from weighpoint_training.models.base import Estimator

Measure = Callable[[Matrix, Matrix], float]
"""Of labels and probabilities."""
Split = tuple[Sample, Sample]

RESAMPLES = 400


def auc(labels: Matrix, probabilities: Matrix) -> float:
    cases = int(labels.sum())
    if cases in (0, len(labels)):
        return np.nan
    wins = rankdata(probabilities[:, 1].astype(float))[labels == 1].sum() - cases * (cases + 1) / 2
    return float(wins / cases / (len(labels) - cases))


def brier(labels: Matrix, probabilities: Matrix) -> float:
    return float(np.mean((probabilities[:, 1] - labels) ** 2))


def log_loss(labels: Matrix, probabilities: Matrix) -> float:
    return float(-np.log(probabilities[np.arange(len(labels)), labels].clip(1e-7)).mean())


def calibration_error(labels: Matrix, probabilities: Matrix) -> float:
    """Expected, over ten equal bins of the probability of the positive label, or of the top one among many."""
    if probabilities.shape[1] == 2:
        claimed, happened = probabilities[:, 1], labels
    else:
        claimed, happened = probabilities.max(1), probabilities.argmax(1) == labels
    bins = np.minimum(claimed * 10, 9).astype(int)
    return float(np.abs(np.bincount(bins, claimed - happened)).sum() / len(labels))


def overestimate(labels: Matrix, probabilities: Matrix) -> float:
    return float(np.mean(probabilities[:, 1] - labels))


def mean_probability(_labels: Matrix, probabilities: Matrix) -> float:
    return float(probabilities[:, 1].mean())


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


@dataclass(frozen=True)
class Predictions:
    data: str
    labels: Matrix
    probabilities: Matrix
    groups: Matrix | None = None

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

        def on(rows: Matrix) -> float:
            other = measure(self.labels[rows], less.probabilities[rows]) if less else 0.0
            return measure(self.labels[rows], self.probabilities[rows]) - other

        count = len(self.labels)
        value = round(on(np.arange(count)), 4)
        if not np.ptp(self.labels):  # resampling would claim a certainty that these rows cannot give
            return Metric(name=name, data=self.data, rows=count, value=value)
        low, high = np.nanquantile([*map(on, self._resamples())], [0.025, 0.975]).round(4).tolist()
        # Resampling adds noise, which can lift every draw of an error above the estimate itself.
        return Metric(name=name, data=self.data, rows=count, value=value, interval=(min(low, value), max(high, value)))

    def _resamples(self) -> Iterator[Matrix]:
        """People are drawn, each with all their rows."""
        rows = np.arange(len(self.labels))
        people, person = np.unique(rows if self.groups is None else self.groups, return_inverse=True)
        random, count = np.random.default_rng(0), len(people)
        for _ in range(RESAMPLES):
            yield rows.repeat(np.bincount(random.integers(count, size=count), minlength=count)[person])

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
    """A fresh copy. One that splits its training rows again is told whose they are."""
    groups = {"groups": train.groups} if has_fit_parameter(estimator, "groups") else {}
    return clone(estimator).fit(train.features, train.labels, **groups)


def fits(estimator: Estimator, splits: Iterable[Split]) -> Iterator[tuple[Estimator, Sample]]:
    """For each split, a fresh copy fitted on its training rows, and its test rows."""
    for train, test in splits:
        yield fitted_on(estimator, train), test


def score(fitted: Estimator, test: Sample) -> dict[str, float]:
    return percentages(test.labels, fitted.predict(test.features))


def evaluate(estimator: Estimator, splits: Iterable[Split]) -> dict[str, float]:
    """Mean test scores."""
    return dict(pd.DataFrame(score(*fit) for fit in fits(estimator, splits)).mean())
