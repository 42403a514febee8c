"""The trend through a diet's weigh-ins, by a Kalman filter on the percentage lost and its pace.

Like BMI, it describes the answers and is the same under every model. Its constants are chosen, and not fitted.
Stored models take it as their input, so a change here needs new names for their features.
"""

import math
from collections.abc import Mapping
from typing import NamedTuple

NOISE = 0.7**2
"""The variance of a day's weight about its trend, near that of the daily weights of Krone et al. (2020)."""
DRIFT, PACE_DRIFT = 0.1, 0.007
"""The variances that a week adds to the loss and to its pace. They make the pace that of the last month or so."""
FIRST_PACE = 2.0**2
"""The variance of the pace at the start: wide, so that the first weigh-ins speak for themselves."""
SURPRISING = 0.5
"""Standard deviations. What lies beyond is discounted as far as it could be noise, until the next weigh-in agrees."""
RECENT_WEEKS = 8


class Trend(NamedTuple):
    lost: dict[int, float]
    """On each day of a weigh-in, as a percentage of the starting weight."""
    pace: float
    """Percent a week. One morning is no change of pace, so the last weigh-in counts only if it follows a long gap."""
    weeks_weighed: float
    """About how many of the recent weeks have a weigh-in, which says how much the pace rests on."""


def _beyond(value: float, low: float, high: float) -> float:
    return value - high if value > high else value - low if value < low else 0


def trend_of(kilograms: Mapping[int, float]) -> Trend:
    """From the weight on each day, in order. The first is the starting weight."""
    (last_day, start), *later = kilograms.items()
    lost = pace = settled_pace = weeks_weighed = unconfirmed = 0.0
    variance, covariance, pace_variance = NOISE, 0.0, FIRST_PACE
    by_day = {last_day: lost}
    for day, kg in later:
        weeks, last_day = (day - last_day) / 7, day
        weeks_weighed = weeks_weighed * math.exp(-weeks / RECENT_WEEKS) + min(weeks, 1)
        lost += pace * weeks
        variance += weeks * (DRIFT + 2 * covariance + weeks * (pace_variance + weeks * PACE_DRIFT / 3))
        covariance += weeks * (pace_variance + weeks * PACE_DRIFT / 2)
        pace_variance += weeks * PACE_DRIFT

        total, surprise = variance + NOISE, 100 * (1 - kg / start) - lost
        usual = SURPRISING * math.sqrt(total)
        excess = _beyond(surprise, -usual, usual)
        doubted = _beyond(excess, 0, unconfirmed) if unconfirmed > 0 else _beyond(excess, unconfirmed, 0)
        could_be_noise = 2 * NOISE / total if total > 2 * NOISE else 1
        believed, unconfirmed = surprise - doubted * could_be_noise, excess
        by_day[day] = lost = lost + believed * variance / total
        settled_pace = pace + believed * covariance / total * (1 - could_be_noise)
        pace += believed * covariance / total
        pace_variance -= covariance * covariance / total
        variance, covariance = variance * NOISE / total, covariance * NOISE / total
    return Trend(by_day, settled_pace, weeks_weighed)
