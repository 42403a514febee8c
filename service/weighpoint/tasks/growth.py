"""A child's body against the growth references of the WHO (2007) and the CDC (2000, extended in 2022)."""

import csv
import math
from abc import ABC, abstractmethod
from bisect import bisect
from collections.abc import Mapping, Sequence
from datetime import date
from importlib.resources import files
from statistics import NormalDist
from typing import Any, NamedTuple

from pygrowup.tables.by_month import bmifa, lfa

YOUNGEST = 5
ADULT_BANDS = (18.5, 25, 30, 35, 40)
"""The BMI at which normal weight, overweight and the three types of obesity begin."""
IMPOSSIBLE_HEIGHT_Z = 6  # WHO flags a height beyond this as a fault in the data

_NORMAL = NormalDist()


class Lms(NamedTuple):
    """Cole's description of a skewed distribution."""

    power: float
    median: float
    spread: float

    def z_of(self, value: float) -> float:
        return (math.pow(value / self.median, self.power) - 1) / (self.power * self.spread)

    def at(self, z: float) -> float:
        return self.median * math.pow(1 + self.power * self.spread * z, 1 / self.power)


class Chart:
    """Distributions by sex and month of age, read between the months."""

    def __init__(self, table: Mapping[str, Mapping[Any, Mapping[str, Any]]]) -> None:
        self._first = float(min(table["male"]))
        self._rows = {
            sex: [Lms(*(float(rows[month][each]) for each in "lms")) for month in sorted(rows)]
            for sex, rows in table.items()
        }

    def __call__(self, sex: str, years: float) -> Lms:
        rows = self._rows[sex.lower()]
        months = min(max(12 * years - self._first, 0), len(rows) - 1)
        (l0, m0, s0), (l1, m1, s1), share = rows[math.floor(months)], rows[math.ceil(months)], months % 1
        return Lms(l0 + share * (l1 - l0), m0 + share * (m1 - m0), s0 + share * (s1 - s0))


def exact_age(age: float) -> float:
    """A whole number is completed years, so its middle is taken."""
    return age if age % 1 else age + 0.5


def between(value: float, knots: Sequence[float], bands: Sequence[float]) -> float:
    """The BMI that stands among `bands` as the value does among `knots`, rounded down so as to stay in its band."""
    at = bisect(knots, value, 1, len(knots) - 1) - 1
    slope = (bands[at + 1] - bands[at]) / (knots[at + 1] - knots[at])
    return math.floor(10 * (bands[at] + slope * (value - knots[at]))) / 10


class GrowthReference(ABC):
    """BMI-for-age."""

    chart: Chart
    until_age: int
    category_z: Sequence[float]
    """Where normal weight, overweight and obesity begin."""

    @abstractmethod
    def z_score(self, sex: str, age: float, bmi: float) -> float:
        """To two decimals."""

    @abstractmethod
    def adult_equivalent(self, sex: str, age: float, bmi: float) -> float:
        """The adult BMI that stands in the same place among the bands."""


class Who(GrowthReference):
    chart = Chart(bmifa.DATA)
    until_age = 18
    category_z = (-2, 1, 2)

    def z_score(self, sex: str, age: float, bmi: float) -> float:
        lms = self.chart(sex, exact_age(age))
        if abs(z := lms.z_of(bmi)) > 3:
            # WHO's rule for the tails: continue in steps of the distance from 2 to 3 deviations.
            side = math.copysign(1, z)
            z = 3 * side + (bmi - lms.at(3 * side)) / abs(lms.at(3 * side) - lms.at(2 * side))
        return round(z, 2)

    def adult_equivalent(self, sex: str, age: float, bmi: float) -> float:
        z = self.z_score(sex, age, bmi)
        z -= math.copysign(0.005, z)  # a score on one of WHO's cut-offs belongs to the milder side
        return between(z, (*self.category_z, 3, 4), ADULT_BANDS)


def _cdc_table() -> dict[str, dict[float, dict[str, str]]]:
    """From the CDC's `bmiagerev.csv`, which is in the public domain."""
    rows = list(csv.DictReader(files(__package__).joinpath("cdc_bmi_for_age.csv").read_text().splitlines()))
    return {sex: {float(row["months"]): row for row in rows if row["sex"] == sex} for sex in ("female", "male")}


class Cdc(GrowthReference):
    chart = Chart(_cdc_table())
    until_age = 20
    category_z = tuple(map(_NORMAL.inv_cdf, (0.05, 0.85, 0.95)))

    def z_score(self, sex: str, age: float, bmi: float) -> float:
        years = exact_age(age)
        lms = self.chart(sex, years)
        if (excess := bmi - lms.at(self.category_z[-1])) < 0:
            return round(lms.z_of(bmi), 2)
        # Above the 95th percentile, the extended charts follow a half-normal curve, and end at a z of 8.21.
        a, b, c = (0.3728, 0.5196, -0.0091) if sex.lower() == "male" else (0.8334, 0.3712, -0.0011)
        share_above = 0.1 * _NORMAL.cdf(-excess / (a + b * years + c * years**2))
        return round(-_NORMAL.inv_cdf(max(share_above, 2**-53)), 2)

    def adult_equivalent(self, sex: str, age: float, bmi: float) -> float:
        *milder, obesity = map(self.chart(sex, exact_age(age)).at, self.category_z)
        return between(bmi, (*milder, obesity, min(1.2 * obesity, 35), min(1.4 * obesity, 40)), ADULT_BANDS)


WHO, CDC = Who(), Cdc()
HEIGHT_FOR_AGE = Chart(lfa.DATA)


def percentile(z: float) -> float:
    return round(100 * _NORMAL.cdf(z), 1)


def possible_heights(sex: str, age: float) -> tuple[float, float]:
    """In centimetres. A whole-number age may be any day of that year."""
    oldest = age if age % 1 else age + 1
    return HEIGHT_FOR_AGE(sex, age).at(-IMPOSSIBLE_HEIGHT_Z), HEIGHT_FOR_AGE(sex, oldest).at(IMPOSSIBLE_HEIGHT_Z)


def typical_body(sex: str, age: float, z: float = 0) -> tuple[float, float]:
    """The metres and kilograms of a child of median height, with this BMI-for-age."""
    metres = round(HEIGHT_FOR_AGE(sex, exact_age(age)).median / 100, 2)
    return metres, round(WHO.chart(sex, exact_age(age)).at(z) * metres**2, 1)


def age_on(day: date, born: date) -> float:
    """An adult's in completed years, as people state it. A child's is exact, for the growth references."""
    years = day.year - born.year - ((day.month, day.day) < (born.month, born.day))
    if years >= CDC.until_age:
        return years
    # Never a whole number, which the forms read as the middle of that year; nor past a birthday that is yet to come.
    return round(min(max((day - born).days / 365.25, years + 0.001), years + 0.999), 3)
