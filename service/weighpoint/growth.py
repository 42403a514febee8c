"""BMI, and its meaning in childhood under the WHO 2007 growth reference."""

import math
from bisect import bisect
from functools import cache
from statistics import NormalDist
from typing import Literal

from pygrowup.tables.by_month.bmifa import DATA as WHO_TABLE

ADULT_AGE = 18
LOWEST_BMI, HIGHEST_BMI = 10.0, 100.0
UNDERWEIGHT_BELOW = 18.5
MUST_BE_POSSIBLE = f"Must give, with the height, a BMI from {LOWEST_BMI:g} to {HIGHEST_BMI:g}."

_FIRST_MONTH = 61
_Z_KNOTS = (-2, 1, 2, 3, 4)
_BMI_KNOTS = (UNDERWEIGHT_BELOW, 25, 30, 35, 40)

Category = Literal["thinness", "normal", "overweight", "obesity"]


def bmi(metres: float, kilograms: float) -> float:
    """To one decimal: the figure that is both shown and classified."""
    return round(kilograms / (metres * metres), 1)


def is_possible(metres: float, kilograms: float) -> bool:
    well_within = LOWEST_BMI < kilograms / (metres * metres) < HIGHEST_BMI  # which spares the rounding
    return well_within or LOWEST_BMI <= bmi(metres, kilograms) <= HIGHEST_BMI


@cache
def _lms(sex: str, month: int) -> tuple[float, ...]:
    return tuple(float(WHO_TABLE[sex.lower()][month][parameter]) for parameter in "lms")


def z_score(sex: str, age: float, metres: float, kilograms: float) -> float:
    """BMI-for-age, to two decimals. A whole-number age is completed years, so its middle is taken."""
    month, fraction = divmod(max(12 * (age if age % 1 else age + 0.5), _FIRST_MONTH), 1)
    power, median, spread = (
        before + fraction * (after - before)
        for before, after in zip(_lms(sex, int(month)), _lms(sex, int(month) + 1), strict=True)
    )
    exact_bmi = kilograms / (metres * metres)
    z = (math.pow(exact_bmi / median, power) - 1) / (power * spread)
    if abs(z) > 3:
        # WHO's rule for the tails: continue in steps of the distance from 2 to 3 deviations.
        side = math.copysign(1, z)
        at_2, at_3 = (median * math.pow(1 + power * spread * side * n, 1 / power) for n in (2, 3))
        z = 3 * side + (exact_bmi - at_3) / abs(at_3 - at_2)
    return round(z, 2)


def percentile(z: float) -> float:
    return round(100 * NormalDist().cdf(z), 1)


def category(z: float) -> Category:
    return "thinness" if z < -2 else "normal" if z <= 1 else "overweight" if z <= 2 else "obesity"


def adult_equivalent_bmi(sex: str, age: float, metres: float, kilograms: float) -> float:
    """An adult's BMI; for a child, the adult BMI that stands in the same place among the bands."""
    if age >= ADULT_AGE:
        return bmi(metres, kilograms)
    z = z_score(sex, age, metres, kilograms)
    z -= math.copysign(0.005, z)  # a score on one of WHO's cut-offs belongs to the milder side
    knot = bisect(_Z_KNOTS, z, 1, len(_Z_KNOTS) - 1) - 1
    slope = (_BMI_KNOTS[knot + 1] - _BMI_KNOTS[knot]) / (_Z_KNOTS[knot + 1] - _Z_KNOTS[knot])
    equivalent = math.floor(10 * (_BMI_KNOTS[knot] + slope * (z - _Z_KNOTS[knot]))) / 10
    return min(max(equivalent, LOWEST_BMI), HIGHEST_BMI)
