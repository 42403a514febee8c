"""What every estimator shares."""

from typing import Any, Protocol, runtime_checkable

import onnx
from sklearn.base import BaseEstimator, ClassifierMixin

from weighpoint.forms.features import Matrix

Estimator = Any
"""Anything with scikit-learn's interface, which ships no types."""


@runtime_checkable
class WritesItsGraph(Protocol):
    """An estimator that no converter knows. Export holds each output but `probabilities` against its `outputs`."""

    def to_onnx(self) -> onnx.ModelProto: ...

    def outputs(self, features: Matrix) -> dict[str, Matrix]: ...


class Classifier(ClassifierMixin, BaseEstimator):
    """A base for our own estimators, which give `fit` and `predict_proba`."""

    def predict(self, features: Matrix) -> Any:
        return self.classes_[self.predict_proba(features).argmax(1)]
