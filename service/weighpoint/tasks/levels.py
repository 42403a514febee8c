"""BMI, and the seven levels that are its bands under each set of cut-offs."""

from bisect import bisect
from typing import Literal

from weighpoint.tasks import growth

Level = Literal[
    "Insufficient_Weight",
    "Normal_Weight",
    "Overweight_Level_I",
    "Overweight_Level_II",
    "Obesity_Type_I",
    "Obesity_Type_II",
    "Obesity_Type_III",
]
CutOffs = Literal["who", "cdc", "asian"]

LEVELS: dict[Level, str] = {
    "Insufficient_Weight": "Underweight",
    "Normal_Weight": "Normal weight",
    "Overweight_Level_I": "Overweight, level I",
    "Overweight_Level_II": "Overweight, level II",
    "Obesity_Type_I": "Obesity, type I",
    "Obesity_Type_II": "Obesity, type II",
    "Obesity_Type_III": "Obesity, type III",
}
OBESE_LEVELS = tuple(level for level in LEVELS if level.startswith("Obesity"))
ADULT_AGE = growth.WHO.until_age
LOWEST_BMI, HIGHEST_BMI = 10.0, 100.0
NORMAL_FROM, OVERWEIGHT_FROM, OBESITY_FROM = 18.5, 25.0, 30.0
CUT_OFFS = (NORMAL_FROM, OVERWEIGHT_FROM, 27.0, OBESITY_FROM, 35.0, 40.0)
"""The BMI at which each level after the first begins."""
ASIAN_CUT_OFFS = (NORMAL_FROM, 23.0, 25.0, 27.5, 32.5, 37.5)


def bmi(metres: float, kilograms: float) -> float:
    """To one decimal: the figure that is both shown and classified."""
    return round(kilograms / (metres * metres), 1)


def level_of(band_bmi: float) -> Level:
    return list(LEVELS)[bisect(CUT_OFFS, band_bmi)]


def applicable(cut_offs: CutOffs | None, age: float) -> CutOffs:
    """The WHO's, at an age for which the chosen ones have nothing to say."""
    if (cut_offs == "cdc" and age < growth.CDC.until_age) or (cut_offs == "asian" and age >= ADULT_AGE):
        return cut_offs
    return "who"


def growth_reference(cut_offs: CutOffs | None, age: float) -> growth.GrowthReference | None:
    """None for an adult."""
    reference = growth.CDC if cut_offs == "cdc" else growth.WHO
    return reference if age < reference.until_age else None


def adult_equivalent_bmi(
    sex: str | None, age: float, metres: float, kilograms: float, cut_offs: CutOffs | None = None
) -> float:
    """The BMI that stands among the WHO's adult bands where this body stands among its own. A child needs a sex."""
    if reference := growth_reference(cut_offs, age):
        assert sex
        equivalent = reference.adult_equivalent(sex, age, kilograms / (metres * metres))
    elif cut_offs == "asian":
        equivalent = growth.between(bmi(metres, kilograms), ASIAN_CUT_OFFS, CUT_OFFS)
    else:
        return bmi(metres, kilograms)
    return min(max(equivalent, LOWEST_BMI), HIGHEST_BMI)


def band_bmi(sex: str | None, age: float, metres: float, kilograms: float, cut_offs: CutOffs | None = None) -> float:
    """The figure whose band is the level. A child's type of obesity is never milder than an adult's of that BMI."""
    equivalent = adult_equivalent_bmi(sex, age, metres, kilograms, cut_offs)
    is_child_with_obesity = equivalent >= OBESITY_FROM and age < growth.CDC.until_age
    return max(equivalent, bmi(metres, kilograms)) if is_child_with_obesity else equivalent
