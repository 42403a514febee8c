"""What can be told from one or two plain facts."""

from dataclasses import dataclass

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from weighpoint.forms.features import Encoder, Matrix
from weighpoint_training.models.base import fit_by_person
from weighpoint_training.own_data.dataset import Dataset


@dataclass(frozen=True)
class Baseline:
    """A regression on a few of the task's features."""

    name: str
    features: tuple[str, ...]

    def probabilities(self, dataset: Dataset) -> Matrix:
        """Of the rows that it was fitted on.

        Out of fold, a useless predictor falls below an AUC of 0.5, which would favour every model beside it.
        """
        task = dataset.task
        features = dataset.encode(Encoder(task.form, [each for each in task.features if each.name in self.features]))
        regression = make_pipeline(StandardScaler(), LogisticRegression(C=1e4, solver="newton-cg"))
        fitted = fit_by_person(regression, features.astype(float), dataset.labels, dataset.groups)
        probabilities = np.zeros((len(dataset), len(task.labels)))  # the file may lack a label
        probabilities[:, fitted.classes_] = fitted.predict_proba(features.astype(float))
        return probabilities
