"""Refitting the level of a model's chances, and their slope where the rows show that it is wrong."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit, log_expit, logit
from scipy.stats import chi2

from weighpoint.forms.features import Matrix
from weighpoint_training.models.base import person_weights

FLOOR = 1e-4
"""Nearer to 0 or 1, float32 no longer holds a probability's log-odds well."""
FEWEST_FOR_A_SLOPE = 30
"""People with the event, and as many without."""
LEAST_SLOPE = 0.1
"""A correction may flatten a model, but never reverses its order."""
RIDGE = 1e-4
"""Keeps a slope finite where the chances part the outcomes perfectly, or are all alike."""


def log_odds(chances: Matrix) -> Matrix:
    odds: Matrix = logit(chances.astype(float).clip(FLOOR, 1 - FLOOR))
    return odds


def fitted_slope(chances: Matrix, happened: Matrix, weights: Matrix | None = None) -> float:
    """1 is right. Less means that the chances are too far apart, and more that they are too close.

    By Newton's method: a bootstrap asks for hundreds, and scikit-learn spends ten times as long on each.
    """
    weights = np.ones(len(chances)) if weights is None else weights
    if not np.ptp(happened[weights > 0]):
        return np.nan
    odds = log_odds(chances)
    terms, line = np.array([odds - odds.mean(), np.ones_like(odds)]), np.zeros(2)
    for _ in range(50):
        fitted = expit(line @ terms)
        curvature = terms * (weights * fitted * (1 - fitted)) @ terms.T + RIDGE * np.eye(2)
        step = np.linalg.solve(curvature, terms @ (weights * (happened - fitted)) - RIDGE * line)
        line += step
        if np.abs(step).max() < 1e-3:  # the next would be about its square
            break
    return float(line[0])


@dataclass(frozen=True)
class Recalibration:
    """A straight line from a model's log-odds of an event to better ones."""

    slope: float
    intercept: float

    @classmethod
    def fit(cls, chances: Matrix, happened: Matrix, groups: Matrix) -> Self:
        """The slope stays 1 unless a likelihood-ratio test rejects that at 5%."""
        weights = person_weights(groups)
        level_only = cls._through_the_rate(1.0, chances, happened, weights)
        if np.bincount(happened, weights, 2).round().min() < FEWEST_FOR_A_SLOPE:
            return level_only
        slope = max(fitted_slope(chances, happened, weights), LEAST_SLOPE)
        sloped = cls._through_the_rate(slope, chances, happened, weights)
        gain = weights @ (sloped._log_likelihoods(chances, happened) - level_only._log_likelihoods(chances, happened))
        return sloped if 2 * gain > chi2.ppf(0.95, 1) else level_only

    @classmethod
    def _through_the_rate(cls, slope: float, chances: Matrix, happened: Matrix, weights: Matrix) -> Self:
        """The likeliest intercept for a slope is the one that makes the mean chance the observed rate."""
        odds = slope * log_odds(chances)
        reach = np.abs(odds).max() + 20
        return cls(slope, float(brentq(lambda shift: weights @ (expit(odds + shift) - happened), -reach, reach)))

    def _log_likelihoods(self, chances: Matrix, happened: Matrix) -> Matrix:
        each: Matrix = log_expit((2 * happened - 1) * (self.slope * log_odds(chances) + self.intercept))
        return each

    def chances(self, chances: Matrix) -> Matrix:
        corrected: Matrix = expit(self.slope * log_odds(chances) + self.intercept)
        return corrected

    def probabilities(self, probabilities: Matrix, is_event: Matrix) -> Matrix:
        """`is_event` is 1 for the event's labels. Within it, and outside it, the labels keep their proportions."""
        floored = probabilities.astype(float).clip(FLOOR, 1 - FLOOR)
        sides = floored @ np.eye(2)[is_event]
        chances = expit(self.slope * np.log(sides[:, 1] / sides[:, 0]) + self.intercept)
        corrected: Matrix = floored * (np.column_stack([1 - chances, chances]) / sides)[:, is_event]
        return corrected
