"""Fitting models, and predicting each person with a fit that has not seen them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from tqdm import tqdm

from weighpoint.forms.features import Matrix
from weighpoint_training.data.splits import fold_rows
from weighpoint_training.own_data.comparison import Results
from weighpoint_training.own_data.learners import Fitted, Learner, Training

FIFTHS = 5


@dataclass(frozen=True)
class Validated:
    final: Fitted
    """The one to serve."""
    folds: list[tuple[Fitted, Matrix]]
    """Each fit that is judged, with the rows that it left out."""

    def probabilities(self, features: Matrix) -> Matrix:
        """Of the rows that were left out, in order."""
        return self._in_order([fitted.estimator.predict_proba(features[test]) for fitted, test in self.folds])

    def results(self, features: Matrix, outputs: Sequence[str], sensitivity: float | None) -> Results:
        """Each row is held to the threshold of the fit that left it out."""
        probabilities, flagged = self.probabilities(features), None
        if sensitivity:
            thresholds = [np.full(len(test), fitted.threshold(sensitivity)) for fitted, test in self.folds]
            flagged = probabilities[:, 1] >= self._in_order(thresholds)
        given = [fitted.estimator.outputs(features[test]) for fitted, test in self.folds if outputs]
        return Results(
            probabilities, flagged, {name: self._in_order([each[name] for each in given]) for name in outputs}
        )

    def _in_order(self, by_fold: list[Matrix]) -> Matrix:
        return np.concatenate(by_fold)[np.concatenate([test for _, test in self.folds]).argsort()]


@dataclass(frozen=True)
class Validation:
    models: dict[str, Validated]
    trained: Matrix
    """Whether the final models learned from each row."""
    tested: Matrix
    data: str
    """Whom the figures are of."""
    method: str


def cross_validate(learners: Mapping[str, Learner], training: Training) -> Validation:
    """Nested: a learner makes all its choices again in each fold."""
    rows, models = training.rows, {}
    for name, learner in learners.items():
        splits = tqdm(fold_rows(rows.labels, rows.groups, learner.folds), name, leave=False, disable=None)
        fits = [(learner.fit(replace(training, rows=rows[train])), test) for train, test in splits]
        models[name] = Validated(learner.fit(training), fits)
    method = (
        "People were dealt into folds. Each was predicted by a model whose penalty, factors and calibration were "
        "chosen on the other folds alone. The model that is written is fitted on everyone."
    )
    everyone = np.ones(len(rows), bool)
    return Validation(models, everyone, everyone, "people of the user's file, by nested cross-validation", method)


def hold_out(learners: Mapping[str, Learner], training: Training) -> Validation:
    rows = training.rows
    train, test = fold_rows(rows.labels, rows.groups, FIFTHS)[0]
    fold, tested = replace(training, rows=rows[train]), np.isin(np.arange(len(rows)), test)
    fits = {name: learner.fit(fold) for name, learner in learners.items()}
    models = {name: Validated(fitted, [(fitted, test)]) for name, fitted in fits.items()}
    method = "A fifth of the people were held out of every choice, and of the model that is written."
    return Validation(models, ~tested, tested, "held-out people of the user's file", method)
