"""Choosing and calibrating a two-class model, from out-of-fold predictions on its training rows alone."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import logit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from tqdm import tqdm

from weighpoint.forms.features import Matrix
from weighpoint_training.data.sample import Sample
from weighpoint_training.data.splits import fold_rows
from weighpoint_training.models.base import Classifier, Estimator, fit_by_person, person_weights
from weighpoint_training.models.recalibration import Recalibration, log_odds


def _platt(chances: Matrix, labels: Matrix, weights: Matrix) -> Recalibration:
    line = LogisticRegression().fit(log_odds(chances)[:, None], labels, weights)
    if line.coef_.item() <= 0:  # no signal: fall back on the base rate
        return Recalibration(0.0, float(logit(np.average(labels, weights=weights))))
    return Recalibration(line.coef_.item(), line.intercept_.item())


def out_of_fold(estimator: Estimator, rows: Sample, splits: list[tuple[Matrix, Matrix]]) -> Matrix:
    """Each row's chance of the second label, from a fit that left it out."""
    chances = np.empty(len(rows))
    for train, test in splits:
        seen = rows[train]
        fitted = fit_by_person(estimator, seen.features, seen.labels, seen.groups)
        chances[test] = fitted.predict_proba(rows.features[test])[:, 1]
    return chances


@dataclass(eq=False, repr=False)
class Calibrated(Classifier):
    """The candidate with the least out-of-fold log loss, under Platt scaling."""

    candidates: dict[str, Estimator]
    folds: int = 5

    def fit(self, features: Matrix, labels: Matrix, groups: Matrix | None = None) -> Self:
        self.classes_ = np.unique(labels)
        self.labels_, self.weights_ = labels, np.ones(len(labels)) if groups is None else person_weights(groups)
        splits, least = fold_rows(labels, groups, self.folds), np.inf
        for name, candidate in tqdm(self.candidates.items(), "validating", leave=False, disable=None):
            raw = out_of_fold(candidate, Sample(features, labels, groups), splits)
            line = _platt(raw, labels, self.weights_)
            chances = line.chances(raw)
            if (loss := log_loss(labels, chances, sample_weight=self.weights_)) < least:
                least, self.chosen_, self.line_, self.out_of_fold_ = loss, name, line, chances
        self.estimator_ = fit_by_person(self.candidates[self.chosen_], features, labels, groups)
        return self

    def threshold(self, sensitivity: float) -> float:
        """The highest probability that flags this share of the true cases, out of fold."""
        chances, weights = self.out_of_fold_[self.labels_ == 1], self.weights_[self.labels_ == 1]
        return float(np.quantile(chances, 1 - sensitivity, weights=weights, method="inverted_cdf"))

    def predict_proba(self, features: Matrix) -> Matrix:
        chances = self.line_.chances(self.estimator_.predict_proba(features)[:, 1])
        return np.column_stack([1 - chances, chances])
