"""The trend through a diet's weigh-ins, by a Kalman filter on the percentage lost and its pace.

Like BMI, it describes the answers and is the same under every model. Its constants are chosen, and not fitted.
Stored models take it as their input, so a change here needs new names for their features.
"""

import math
from collections.abc import Mapping
from typing import NamedTuple

NOISE = 0.7**2
"""The variance of a day's weight about its trend, near that of the daily weights of Krone et al. (2020)."""
DRIFT, PACE_DRIFT = 0.02, 0.02
"""The variances that a week adds to the loss and to its pace, while the weights keep to the trend."""
FIRST_PACE = 2.0**2
"""The variance of the pace at the start: wide, so that the first weigh-ins speak for themselves."""
TURN_FROM, TURN = 1.5, 10.0
"""Two surprises running, whose product is over the first, show a turn. Its excess then multiplies the drift."""
HEAVY_MORNING, DOUBT = 1.5, 0.8
"""Up to this percentage, the latest surprise has this share taken off, since no later weigh-in bears it out."""
RECENT_WEEKS = 8


class Trend(NamedTuple):
    lost: dict[int, float]
    """On each day of a weigh-in, as a percentage of the starting weight."""
    pace: float
    """Percent a week, at the last."""
    weeks_weighed: float
    """About how many of the recent weeks have a weigh-in, which says how much the pace rests on."""


def trend_of(kilograms: Mapping[int, float]) -> Trend:
    """From the weight on each day, in order. The first is the starting weight."""
    (last_day, start), *later = kilograms.items()
    lost = pace = weeks_weighed = last_surprise = 0.0
    variance, covariance, pace_variance = NOISE, 0.0, FIRST_PACE
    by_day, latest = {last_day: lost}, max(kilograms)
    for day, kg in later:
        weeks, last_day = (day - last_day) / 7, day
        weeks_weighed = weeks_weighed * math.exp(-weeks / RECENT_WEEKS) + (weeks if weeks < 1 else 1)

        lost += pace * weeks
        surprise = 100 * (1 - kg / start) - lost
        turning = surprise * last_surprise - TURN_FROM
        drifting = weeks * (1 + TURN * turning) if turning > 0 else weeks
        pace_variance += drifting * PACE_DRIFT
        variance += drifting * DRIFT + weeks * (2 * covariance + weeks * pace_variance)
        covariance += weeks * pace_variance
        total, last_surprise = variance + NOISE, surprise
        if day == latest:  # after a long gap or at a turn, noise explains less of it
            surprise -= DOUBT * min(2 * NOISE / total, 1) * min(max(surprise, -HEAVY_MORNING), HEAVY_MORNING)

        by_day[day] = lost = lost + surprise * variance / total
        pace += surprise * covariance / total
        pace_variance -= covariance * covariance / total
        variance, covariance = variance * NOISE / total, covariance * NOISE / total
    return Trend(by_day, pace, weeks_weighed)
