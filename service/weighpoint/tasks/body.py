"""The questions about a person's body, which several forms ask, and the rules between their answers."""

from collections.abc import Iterable
from typing import Annotated, Literal

from pydantic import AfterValidator, Field, ValidationInfo, field_validator

from weighpoint.errors import Caution
from weighpoint.forms.form import Form, broken_rule
from weighpoint.forms.questions import Choice, Flag, Number, Stature
from weighpoint.forms.spelling import plain
from weighpoint.forms.units import CENTIMETRE, KILOGRAM, YEAR, ImperialLength, Measurement
from weighpoint.tasks import cautions, growth, levels
from weighpoint.tasks.levels import ADULT_AGE, HIGHEST_BMI, LOWEST_BMI

WEIGHT_LOINC = "29463-7"
IMPOSSIBLE_HEIGHT = "Is not possible for a child of that age, by the WHO's rule. Check both the height and the age."
IN_PREGNANCY = (
    "Pregnancy is not covered, because weight is meant to rise and BMI loses its usual meaning. "
    "Ask a midwife or doctor about weight and diet."
)
NEEDS_ITS_UNIT = "Needs its unit, such as lb or kg, since the height is in feet or inches."
NEITHER_SEX = ("other", "non-binary", "non_binary", "nonbinary", "prefer_not_to_say")


def ask_sex(female: str, male: str) -> Choice:
    return Choice(
        "What is your sex?",
        spellings={"woman": female, "f": female, "man": male, "m": male, **dict.fromkeys(NEITHER_SEX)},
        also_called=("sex", "gender"),
        why="It is asked because the model learned from people recorded as female or male. Give the sex at birth.",
    )


def ask_weight(text: str) -> Number:
    return Number(text, KILOGRAM, loinc=WEIGHT_LOINC, also_called=("weight", "weight_kg"))


def _not_pregnant(pregnant: bool | None) -> bool | None:
    if pregnant:
        raise broken_rule("not_covered", IN_PREGNANCY)
    return pregnant


ASK_AGE = Number("How old are you?", unit=YEAR, possible=(0, 120))
ASK_METRES = Stature("How tall are you?", also_called=("height_cm",))
ASK_CENTIMETRES = Stature("How tall are you?", unit=CENTIMETRE, also_called=("height",))
ASK_SEX = ask_sex("Female", "Male")

Sex = Literal["Female", "Male"]
Age = Annotated[float, ASK_AGE]
Pregnant = Annotated[bool | None, Flag("Are you pregnant?", is_factor=False), AfterValidator(_not_pregnant)]


class PossibleBody(Form):
    """The rules between `sex`, `age`, height and weight, for a form that names the last two with units or without."""

    @field_validator("height", "height_cm", check_fields=False)
    @classmethod
    def _fits_the_age(cls, height: float, info: ValidationInfo) -> float:
        if (age := info.data.get("age", ADULT_AGE)) < ADULT_AGE and (sex := info.data.get("sex")):
            shortest, tallest = growth.possible_heights(sex, age)
            if not shortest <= (height if info.field_name == "height_cm" else 100 * height) <= tallest:
                raise broken_rule("impossible_height", IMPOSSIBLE_HEIGHT)
        return height

    @field_validator("weight", "weight_kg", check_fields=False)
    @classmethod
    def _fits_the_height(cls, weight: float, info: ValidationInfo) -> float:
        if not (height := info.data.get("height") or info.data.get("height_cm")):
            return weight
        if type(height) is ImperialLength and not has_its_unit(weight, info.context or [info.field_name]):
            raise broken_rule("ambiguous_unit", NEEDS_ITS_UNIT)
        metres = height if "height" in info.data else height / 100
        # The limits hold for the rounded BMI. As floats, 9.95 and 100.05 both round down.
        if not LOWEST_BMI - 0.05 < weight / (metres * metres) <= HIGHEST_BMI + 0.05:
            detail = f"Must give, with the height, a BMI from {LOWEST_BMI:g} to {HIGHEST_BMI:g}."
            raise broken_rule("impossible_bmi", detail)
        return weight


def has_its_unit(weight: float, names: Iterable[object]) -> bool:
    """In the answer, or in the name that it was given under."""
    return isinstance(weight, Measurement) or "weight_kg" in (plain(str(name)) for name in names)


class Body(PossibleBody):
    """Under the names of the obesity survey's data set."""

    sex: Annotated[Sex | None, ASK_SEX] = Field(None, alias="Gender")
    age: Age = Field(alias="Age", ge=growth.YOUNGEST, le=120)
    height: Annotated[float, ASK_METRES] = Field(alias="Height", ge=0.9, le=2.5)
    weight: Annotated[float, ask_weight("What do you weigh?")] = Field(alias="Weight", ge=8, le=625)
    pregnant: Pregnant = None

    @property
    def bmi(self) -> float:
        return levels.bmi(self.height, self.weight)

    def cautions(self) -> list[Caution]:
        return cautions.of_body(self.sex, self.age, self.height, self.weight)
