"""Dieters' logs as they stood on one day, each with how things stood on a later one."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np

from weighpoint.forms.features import Matrix
from weighpoint.tasks.diet_adherence import ADHERENT_LOSS
from weighpoint_training.models.attrition import Attrition
from weighpoint_training.models.base import person_weights

MOST_FOR_ATTRITION = 250_000
"""Rows. A person's are much alike, so little is lost beyond this."""


@dataclass(frozen=True)
class FollowUps:
    features: Matrix
    lost: Matrix
    """The percentage of the starting weight, on the later day. NaN for someone who had left by then."""
    groups: Matrix

    def __getitem__(self, rows: Matrix) -> Self:
        return type(self)(self.features[rows], self.lost[rows], self.groups[rows])

    def of(self, people: Matrix) -> Self:
        return self[np.isin(self.groups, people)]

    def at_most(self, count: int) -> Self:
        return self[np.random.default_rng(0).permutation(len(self.groups))[:count]]

    def attrition(self, predict: Callable[[Matrix], Matrix]) -> Attrition:
        """Over a model that gives these probabilities."""
        some = self.at_most(MOST_FOR_ATTRITION)
        chances = predict(some.features)[:, 1]
        return Attrition.fit(some.features, chances, some.stayed, some.adhered, person_weights(some.groups))

    @property
    def stayed(self) -> Matrix:
        stayed: Matrix = ~np.isnan(self.lost)
        return stayed

    @property
    def adhered(self) -> Matrix:
        adhered: Matrix = self.lost.round(4) >= 100 * ADHERENT_LOSS
        return adhered
