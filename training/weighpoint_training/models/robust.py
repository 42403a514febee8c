"""Ranges that a few wild values cannot stretch, and that are no one person's answer."""

from typing import Self

import numpy as np
from sklearn.preprocessing import MinMaxScaler

from weighpoint.forms.features import Matrix

FEWEST_AT_AN_END = 5


def deciles(values: Matrix) -> tuple[float, float]:
    """The first and the last. Where most values are the same, as with a count, the others give the spread."""
    median = np.median(values)
    others = values[values != median]
    low, high = np.quantile(others if 0 < len(others) < len(values) / 2 else values, [0.1, 0.9])
    return float(min(low, median)), float(max(high, median))


def rounded_outwards(low: float, high: float) -> tuple[float, float]:
    """To a step of between a hundredth and a tenth of the width."""
    places = 1 - int(np.floor(np.log10(high - low or abs(high) or 1)))
    steps = np.round(np.array([low, high]) * 10.0**places, 3)  # so that float32's 1.6 stays 1.6
    return round(float(np.floor(steps[0]) / 10.0**places), places), round(
        float(np.ceil(steps[1]) / 10.0**places), places
    )


def trimmed_range(values: Matrix) -> tuple[float, float]:
    """In round figures, from the fifth lowest to the fifth highest."""
    ordered = np.sort(values)
    end = min(FEWEST_AT_AN_END - 1, (len(ordered) - 1) // 2)
    return rounded_outwards(float(ordered[end]), float(ordered[-1 - end]))


class RobustRange(MinMaxScaler):
    """Scales by each feature's trimmed range, which ends no more than the span of its deciles beyond them."""

    def fit(self, features: Matrix, labels: Matrix | None = None) -> Self:
        ends = np.array([features.min(0), features.max(0)])
        between = ((features > ends[0]) & (features < ends[1])).any(0)
        for place in np.flatnonzero(between):
            low, high = deciles(features[:, place])
            ends[:, place] = trimmed_range(features[:, place].clip(2 * low - high, 2 * high - low))
        super().fit(ends)
        return self
