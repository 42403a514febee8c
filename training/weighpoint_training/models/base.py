"""What every estimator shares."""

from typing import TYPE_CHECKING, Any, Protocol, runtime_checkable

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import has_fit_parameter

from weighpoint.forms.features import Matrix

if TYPE_CHECKING:  # it takes half a second to import, and `evaluate` writes no graph
    import onnx

Estimator = Any
"""Anything with scikit-learn's interface, which ships no types."""


@runtime_checkable
class WritesItsGraph(Protocol):
    """An estimator that no converter knows. Export holds each output but `probabilities` against its `outputs`."""

    def to_onnx(self) -> "onnx.ModelProto": ...

    def outputs(self, features: Matrix) -> dict[str, Matrix]: ...


class Classifier(ClassifierMixin, BaseEstimator):
    """A base for our own estimators, which give `fit` and `predict_proba`."""

    def predict(self, features: Matrix) -> Any:
        return self.classes_[self.predict_proba(features).argmax(1)]


def person_weights(groups: Matrix) -> Matrix:
    """A weight for each row, such that each person's add up to 1."""
    _, person, rows = np.unique(groups, return_inverse=True, return_counts=True)
    weights: Matrix = 1 / rows[person]
    return weights


def one_row_each(groups: Matrix) -> Matrix:
    """The places of one row for each person, chosen at random."""
    shuffled = np.random.default_rng(0).permutation(len(groups))
    return np.sort(shuffled[np.unique(groups[shuffled], return_index=True)[1]])


def fit_by_person(estimator: Estimator, features: Matrix, labels: Matrix, groups: Matrix | None) -> Estimator:
    """A fitted copy, in which each person counts once. Without `groups`, each row is a person."""
    fresh = clone(estimator)
    if groups is None:
        return fresh.fit(features, labels)
    *preparation, last = [step for _, step in fresh.steps] if isinstance(fresh, Pipeline) else [fresh]
    for step in preparation:
        features = _fit_step(step, features, labels, groups).transform(features)
    _fit_step(last, features, labels, groups)
    return fresh


def _fit_step(step: Estimator, features: Matrix, labels: Matrix, groups: Matrix) -> Estimator:
    if has_fit_parameter(step, "groups"):
        return step.fit(features, labels, groups=groups)
    if has_fit_parameter(step, "sample_weight"):
        return step.fit(features, labels, sample_weight=person_weights(groups))
    rows = one_row_each(groups)
    return step.fit(features[rows], labels[rows])
