"""Genetic selection of factors around a network (Mousavi et al., 2022)."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from tqdm import tqdm

from weighpoint.forms.features import Matrix
from weighpoint_training.data.sample import Sample
from weighpoint_training.data.splits import fold_rows
from weighpoint_training.models.base import Estimator
from weighpoint_training.models.evolution import STUDY_BETA, evolve
from weighpoint_training.models.masked import Masked, factor_of, factors_of

BETAS = (STUDY_BETA, 0.2, 0.08, 0.03, 0.01, 0.003, 0.0)
FOLDS = 3
MOST_VALIDATION_ROWS = 12_000


@dataclass(frozen=True)
class Subset:
    factors: list[str]
    beta: float


class Selector:
    """Scores a set of factors by hiding the others from networks that were trained with factors hidden.

    That takes milliseconds where a new network for each of 1,500 sets takes seconds, and compares sets
    without the noise of training. Every error is out of fold.
    """

    def __init__(self, network: Estimator, features: list[str], train: Sample) -> None:
        self.factors = factors_of(features)
        self._owners = np.array([self.factors.index(factor_of(feature)) for feature in features])
        self._folds, people = [], []
        for fold, (fit, check) in enumerate(fold_rows(train.labels, train.groups, FOLDS)):
            seen = train[fit]
            fitted = Masked(network, features, self.factors).fit(seen.features, seen.labels, seen.groups).estimator_
            rows = train[np.random.default_rng(0).permutation(check)[: MOST_VALIDATION_ROWS // FOLDS]]
            people.append(fold * MOST_VALIDATION_ROWS + np.arange(len(rows)) if rows.groups is None else rows.groups)
            inputs, unknown = (fitted[:-1].transform(each) for each in (rows.features, rows.features[:1] * np.nan))
            self._folds.append((fitted[-1], inputs, unknown, rows.labels))
        self._people, self._person, self._visits = np.unique(
            np.concatenate(people), return_inverse=True, return_counts=True
        )
        self.errors = lru_cache(maxsize=2000)(self._errors)

    def _errors(self, genes: tuple[int, ...]) -> Matrix:
        """Each person's mean squared error."""
        shown = np.array(genes, bool)[self._owners]
        errors = [
            (network.predict_proba(np.where(shown, inputs, unknown))[:, 1] - labels) ** 2
            for network, inputs, unknown, labels in self._folds
        ]
        means: Matrix = np.bincount(self._person, np.concatenate(errors)) / self._visits
        return means.astype(np.float32)

    def least_error(self) -> float:
        """Of all the factors together, or of any one alone."""
        count = len(self.factors)
        return min(
            float(self.errors(tuple(genes)).mean()) for genes in [[1] * count, *np.eye(count, dtype=int).tolist()]
        )

    def evolve(self, beta: float, people: Matrix | slice = slice(None)) -> Subset:
        """By the validation MSE on these people."""
        genes, _ = evolve(lambda genes: self.errors(genes)[people].mean(), len(self.factors), beta)
        return Subset([factor for factor, gene in zip(self.factors, genes, strict=True) if gene], beta)

    def select(self) -> Subset:
        """With the largest beta that, on people outside the search, is within one standard error of the best."""
        searched, unseen = self._people % 2 == 0, self._people % 2 == 1
        errors = {}
        for beta in tqdm(BETAS, "evolving", leave=False, disable=None):
            kept = self.evolve(beta, searched).factors
            errors[beta] = self.errors(tuple(int(factor in kept) for factor in self.factors))[unseen]
        best = min(errors.values(), key=np.mean)
        close = [beta for beta, own in errors.items() if (own - best).mean() <= (own - best).std() / len(own) ** 0.5]
        return self.evolve(max(close))
