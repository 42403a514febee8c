"""A model of diet adherence in which skipping a meal never raises the chance, whatever the other answers are.

A network can promise no such thing, so it is asked as if the meals were unanswered. Each meal then adds a term of its
own to the log odds. The term is held between two bounds, and a skipped meal takes the lower one. The network is still
trained with the meals, or it would credit their effect to the hour of waking.
"""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression

from weighpoint.forms.features import Matrix
from weighpoint.forms.times import SKIPPED
from weighpoint.tasks.diet_adherence import DIET_ADHERENCE
from weighpoint_training.data.sample import Sample
from weighpoint_training.models.base import Estimator
from weighpoint_training.models.masked import factor_of

MEALS = (("breakfast_time", "eats_breakfast"), ("lunch_time",), ("dinner_time",))

_COLUMNS = DIET_ADHERENCE.encode.columns
_OF_MEAL = np.array([[factor_of(column) in meal for meal in MEALS] for column in _COLUMNS])
ABOUT_MEALS = _OF_MEAL.any(1)
_MEANS_SKIPPED = np.array([column.endswith(f"={SKIPPED}") or column == "eats_breakfast=never" for column in _COLUMNS])
_BREAKFASTS = [_COLUMNS.index(f"eats_breakfast={often}") for often in ("every_day", "most_days", "some_days")]
_BELOW_ANY_BOUND = -100.0
_HELD_BETWEEN = (0.05, 0.95)
"""Quantiles of a meal's term among those who eat it. Rarer hours level off, as they have little evidence."""


@dataclass(frozen=True)
class WithMeals:
    network: Estimator
    slope: float
    """Of the network's log odds."""
    intercept: float
    unanswered: Matrix
    """What each column counts as when it is unknown."""
    weights: Matrix
    """For each column and meal."""
    bounds: Matrix
    """The least and the most that each meal adds."""

    @classmethod
    def fit(cls, network: Estimator, factors: Collection[str], train: Sample) -> Self:
        """Around a fitted network. The terms are learned from those who skip no meal and answer every question."""
        used = np.array([factor_of(column) in factors for column in _COLUMNS]) & ABOUT_MEALS
        learned = used & ~_MEANS_SKIPPED
        eaters = train[train.features[:, _MEANS_SKIPPED].sum(1) == 0]
        answers = np.where(learned, eaters.features.astype(float), 0)
        inputs = np.column_stack([_log_odds(network, _without_meals(eaters.features)), answers])
        line = LogisticRegression(solver="newton-cholesky").fit(inputs, eaters.labels)
        slope, effects = line.coef_[0, 0], line.coef_[0, 1:].copy()

        unanswered = answers.mean(0)
        effects[_BREAKFASTS] = _no_gain_from_missing(effects[_BREAKFASTS], unanswered[_BREAKFASTS])
        unanswered[_BREAKFASTS] = 0
        effects[used & _MEANS_SKIPPED] = _BELOW_ANY_BOUND
        weights = effects[:, None] * _OF_MEAL
        bounds = np.quantile(answers @ weights, _HELD_BETWEEN, axis=0)
        return cls(network, slope, 0, unanswered, weights, bounds).at_level(train.labels.mean(), train.features)

    def at_level(self, rate: float, features: Matrix) -> Self:
        """With the same ranking, and this mean chance for these people."""
        odds = _log_odds(self, features)
        return replace(self, intercept=self.intercept + brentq(lambda by: expit(odds + by).mean() - rate, -20, 20))

    def predict_proba(self, features: Matrix) -> Matrix:
        terms = (np.where(np.isnan(features), self.unanswered, features) @ self.weights).clip(*self.bounds)
        odds = _log_odds(self.network, _without_meals(features))
        chances = expit(self.slope * odds + terms.sum(1) + self.intercept)
        return np.column_stack([1 - chances, chances])


def _without_meals(features: Matrix) -> Matrix:
    return np.where(ABOUT_MEALS, np.nan, features)


def _log_odds(model: Estimator, features: Matrix) -> Matrix:
    odds: Matrix = logit(model.predict_proba(features)[:, 1].astype(float))
    return odds


def _no_gain_from_missing(effects: Matrix, shares: Matrix) -> Matrix:
    """From most breakfasts to fewest, against no answer, which is 0. Missing some is never the better answer."""
    every_day, *fewer = effects - effects @ shares
    return np.array([every_day, *np.minimum.accumulate([min(every_day, 0), *fewer])[1:]])
