"""Training with answers hidden at random, so that an unanswered factor means unknown."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from sklearn.compose import ColumnTransformer
from sklearn.pipeline import Pipeline

from weighpoint.forms.features import Matrix
from weighpoint_training.models.base import Classifier, Estimator, fit_by_person


def factor_of(feature: str) -> str:
    return feature.partition("=")[0]


def factors_of(features: list[str]) -> list[str]:
    return list(dict.fromkeys(map(factor_of, features)))


def places_of(factors: list[str], features: list[str]) -> list[int]:
    return [place for place, feature in enumerate(features) if factor_of(feature) in factors]


def only(kept: list[str], features: list[str], pipeline: Estimator) -> Estimator:
    """The pipeline, seeing these factors alone."""
    columns = places_of(kept, features)
    return Pipeline([("factors", ColumnTransformer([("kept", "passthrough", columns)])), *pipeline.steps])


@dataclass(eq=False, repr=False)
class Masked(Classifier):
    """Half the rows stay whole. Each of the others loses its own random share of the `optional` factors."""

    estimator: Estimator
    features: list[str]
    optional: list[str]

    def fit(self, features: Matrix, labels: Matrix, groups: Matrix | None = None) -> Self:
        random = np.random.default_rng(0)
        shares = random.uniform(-1, 1, len(features))
        masked = features.copy()
        for factor in self.optional:
            columns = [factor_of(feature) == factor for feature in self.features]
            masked[np.ix_(random.random(len(features)) < shares, np.array(columns))] = np.nan
        self.classes_ = np.unique(labels)
        self.estimator_ = fit_by_person(self.estimator, masked, labels, groups)
        return self

    def predict_proba(self, features: Matrix) -> Matrix:
        probabilities: Matrix = self.estimator_.predict_proba(features)
        return probabilities
