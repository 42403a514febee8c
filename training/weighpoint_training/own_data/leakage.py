"""Leakage: a column that tells the label because it was filled in with it, or after it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.tree import DecisionTreeClassifier

from weighpoint.card import Card
from weighpoint.forms.features import Feature
from weighpoint_training.data.sample import Sample
from weighpoint_training.data.splits import fold_rows
from weighpoint_training.evaluation import auc
from weighpoint_training.models.base import person_weights
from weighpoint_training.models.calibrated import out_of_fold
from weighpoint_training.models.masked import places_of

LEAKS = "all but gives the label away"
TOO_GOOD = 0.95
"""An AUC that no single honest predictor of a person's behaviour reaches."""


@dataclass(frozen=True)
class Leak:
    factor: str
    auc: float

    @property
    def fault(self) -> str:
        return (
            f"{self.factor} {LEAKS} (AUC {self.auc:.2f} by itself). If it is known only with the outcome, or is blank "
            f"for those who left, fit without it. If it is truly known when you will ask, add --trust {self.factor}"
        )

    @property
    def limit(self) -> str:
        """For a factor that the user has vouched for."""
        return (
            f"By itself, {self.factor} has an AUC of {self.auc:.2f}. The figures hold only if it is known before the "
            "outcome, as whoever fitted this model has vouched."
        )


def find_leaks(rows: Sample, features: Sequence[Feature]) -> list[Leak]:
    """The file's columns that all but give one of two labels away, by their answers or by being blank."""
    assert rows.groups is not None
    tree = DecisionTreeClassifier(max_depth=4, min_samples_leaf=10, random_state=0)
    splits, weights, found = fold_rows(rows.labels, rows.groups, 5), person_weights(rows.groups), []
    columns = [column for feature in features for column in feature.columns]
    for factor in dict.fromkeys(feature.name for feature in features if not feature.derived):
        chances = out_of_fold(tree, rows.columns(places_of([factor], columns)), splits)
        found.append(Leak(factor, auc(rows.labels, np.column_stack([1 - chances, chances]), weights)))
    return [leak for leak in found if leak.auc >= TOO_GOOD]


def has_leak(card: Card) -> bool:
    """Earlier releases wrote such a model, with a warning among its limits."""
    return any(LEAKS in limit for limit in card.limits)
