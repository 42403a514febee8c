"""The chance of adherence in a real log, where people leave: that of staying, times that of losing enough if they do.

It is laid over a graph of diet progress. More lost never lowers it, and a longer silence never raises it.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_expit

from weighpoint.forms.features import Matrix
from weighpoint.tasks.diet_progress import FEATURES
from weighpoint_training.models.base import Estimator
from weighpoint_training.models.recalibration import log_odds

_KNOTS: Mapping[str, tuple[float, ...]] = {
    "weeks": (0, 1, 2, 4, 8, 16, 26, 52),
    "lost_percent": (-4, -1, 1, 3, 6, 12),
    "pace": (-0.5, 0, 0.5, 1),  # a faster pace than this is not safe, and earns nothing more
    "weeks_weighed": (0, 1, 2, 4, 8),
    "weeks_silent": (0, 3 / 7, 6 / 7, 1, 13 / 7, 2, 3, 5, 9, 18),  # a weekly weigh-in is missed on one day
    "weeks_ahead": (0, 2, 4, 8, 13, 20, 26, 39, 52),
    "weeks + weeks_ahead": (13, 26, 39, 52),
}
_RAMPS = [(name, low, high) for name, knots in _KNOTS.items() for low, high in pairwise(knots)]
SCALES = np.array(
    [[(feature in name.split(" + ")) / (high - low) for name, low, high in _RAMPS] + [0] for feature in FEATURES]
)
SHIFTS = np.array([-low / (high - low) for _, low, high in _RAMPS] + [1])
"""Each ramp climbs from 0 to 1 between two knots of a feature. The last is always 1."""
SILENCE = FEATURES.index("weeks_silent")
RISING, FALLING = ("lost_percent", "pace"), ("weeks_silent",)
PENALTY = 3
"""Of each ramp's squared weight. One that no row reaches stays at 0, so the chance levels off beyond the log."""


def _ramps(features: Matrix) -> Matrix:
    ramps: Matrix = (features @ SCALES + SHIFTS).clip(0, 1)
    return ramps


@dataclass(frozen=True)
class VaryingLine:
    """A logistic regression on one predictor, whose intercept and positive slope vary with the features."""

    intercept: Matrix
    log_slope: Matrix
    """Each has a weight for every ramp."""

    @classmethod
    def fit(cls, ramps: Matrix, predictor: Matrix, happened: Matrix, weights: Matrix) -> Self:
        penalties = np.tile([PENALTY] * len(_RAMPS) + [PENALTY / 100], 2)

        def cost(numbers: Matrix) -> tuple[float, Matrix]:
            intercept, log_slope = np.split(numbers, 2)
            sloped = np.exp((ramps @ log_slope).clip(max=10)) * predictor
            odds = ramps @ intercept + sloped
            errors = weights * (expit(odds) - happened)
            loss = -weights @ log_expit(np.where(happened, odds, -odds)) + penalties @ numbers**2 / 2
            return loss, np.concatenate([errors @ ramps, (errors * sloped) @ ramps]) + penalties * numbers

        bounds = [*_bounds(at_least_0=RISING, at_most_0=FALLING), *_bounds(RISING + FALLING, RISING + FALLING)]
        found = minimize(cost, np.zeros(len(bounds)), jac=True, bounds=bounds, options={"maxiter": 300, "ftol": 1e-7})
        return cls(*np.split(found.x, 2))

    def chances(self, ramps: Matrix, predictor: Matrix) -> Matrix:
        chances: Matrix = expit(ramps @ self.intercept + np.exp(ramps @ self.log_slope) * predictor)
        return chances


def _bounds(at_least_0: Collection[str], at_most_0: Collection[str]) -> list[tuple[int | None, int | None]]:
    names = [*(name for name, *_ in _RAMPS), ""]
    return [(0 if name in at_least_0 else None, 0 if name in at_most_0 else None) for name in names]


@dataclass(frozen=True)
class Attrition:
    staying: VaryingLine
    """On the silence so far, which means more in someone who used to weigh in often."""
    losing: VaryingLine
    """On the graph's own log-odds, among those who stay."""

    @classmethod
    def fit(cls, features: Matrix, chances: Matrix, stayed: Matrix, adhered: Matrix, weights: Matrix) -> Self:
        ramps = _ramps(features)
        return cls(
            VaryingLine.fit(ramps, -np.log1p(features[:, SILENCE]), stayed, weights),
            VaryingLine.fit(ramps[stayed], log_odds(chances[stayed]), adhered[stayed], weights[stayed]),
        )

    def probabilities(self, features: Matrix, before: Matrix) -> Matrix:
        ramps = _ramps(features)
        staying = self.staying.chances(ramps, -np.log1p(features[:, SILENCE]))
        chances = staying * self.losing.chances(ramps, log_odds(before[:, 1]))
        return np.column_stack([1 - chances, chances])


@dataclass(frozen=True)
class WithAttrition:
    projection: Estimator
    attrition: Attrition

    def predict_proba(self, features: Matrix) -> Matrix:
        return self.attrition.probabilities(features, self.projection.predict_proba(features))

    def outputs(self, features: Matrix) -> dict[str, Matrix]:
        return dict(self.projection.outputs(features))
