"""The questions about a person's body, which several forms ask, and the rules between their answers."""

from typing import Annotated, Literal

from pydantic import Field, ValidationInfo, field_validator
from pydantic_core import PydanticCustomError

from weighpoint.forms.form import Form
from weighpoint.forms.questions import Choice, Number, Stature
from weighpoint.forms.units import KILOGRAM, YEAR, ImperialLength, Measurement
from weighpoint.tasks import growth, levels
from weighpoint.tasks.levels import ADULT_AGE, HIGHEST_BMI, LOWEST_BMI

WEIGHT_LOINC = "29463-7"
IMPOSSIBLE_HEIGHT = "Is not possible for a child of that age, by the WHO's rule. Check both the height and the age."


def ask_sex(female: str, male: str) -> Choice:
    return Choice("What is your sex?", spellings={"woman": female, "f": female, "man": male, "m": male})


Sex = Annotated[Literal["Female", "Male"], ask_sex("Female", "Male")]
Age = Annotated[float, Number("How old are you?", unit=YEAR)]


class PossibleBody(Form):
    """The rules between `sex`, `age`, height and weight, for a form that names the last two with units or without."""

    @field_validator("height", "height_cm", check_fields=False)
    @classmethod
    def _fits_the_age(cls, height: float, info: ValidationInfo) -> float:
        if (age := info.data.get("age", ADULT_AGE)) < ADULT_AGE and (sex := info.data.get("sex")):
            shortest, tallest = growth.possible_heights(sex, age)
            if not shortest <= (height if info.field_name == "height_cm" else 100 * height) <= tallest:
                raise PydanticCustomError("impossible_height", IMPOSSIBLE_HEIGHT)
        return height

    @field_validator("weight", "weight_kg", check_fields=False)
    @classmethod
    def _fits_the_height(cls, weight: float, info: ValidationInfo) -> float:
        metres = info.data.get("height") or info.data.get("height_cm", 0) / 100
        if type(metres) is ImperialLength and type(weight) is not Measurement:
            detail = "Needs its unit, such as lb or kg, since the height is in feet or inches."
            raise PydanticCustomError("ambiguous_unit", detail)
        # The limits hold for the rounded BMI. As floats, 9.95 and 100.05 both round down.
        if metres and not LOWEST_BMI - 0.05 < weight / (metres * metres) <= HIGHEST_BMI + 0.05:
            detail = f"Must give, with the height, a BMI from {LOWEST_BMI:g} to {HIGHEST_BMI:g}."
            raise PydanticCustomError("impossible_bmi", detail)
        return weight


class Body(PossibleBody):
    """Under the names of the obesity survey's data set."""

    sex: Sex = Field(alias="Gender")
    age: Age = Field(alias="Age", ge=5, le=120)
    height: Annotated[float, Stature("How tall are you?")] = Field(alias="Height", ge=0.9, le=2.5)
    weight: Annotated[float, Number("What do you weigh?", unit=KILOGRAM, loinc=WEIGHT_LOINC)] = Field(
        alias="Weight", ge=8, le=625
    )

    @property
    def bmi(self) -> float:
        return levels.bmi(self.height, self.weight)
