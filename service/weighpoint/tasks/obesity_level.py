"""The obesity level: a band of BMI, or of BMI-for-age under 18."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import Field, ValidationInfo, field_validator

from weighpoint import growth
from weighpoint.card import Card
from weighpoint.form import Form
from weighpoint.questions import Metres, Number
from weighpoint.replies import Explanation, Reply, Result, when_it_applies
from weighpoint.task import Task
from weighpoint.tasks.habits import COMMON_HABITS, Habits, sex_question

LEVELS = {
    "Insufficient_Weight": "Underweight",
    "Normal_Weight": "Normal weight",
    "Overweight_Level_I": "Overweight, level I",
    "Overweight_Level_II": "Overweight, level II",
    "Obesity_Type_I": "Obesity, type I",
    "Obesity_Type_II": "Obesity, type II",
    "Obesity_Type_III": "Obesity, type III",
}
CUT_OFFS = (growth.UNDERWEIGHT_BELOW, 25.0, 27.0, 30.0, 35.0, 40.0)
"""The BMI at which each level after the first begins."""

HEIGHT = Metres("How tall are you?", 0.9, 2.5, "m", loinc="8302-2")
WEIGHT = Number("What do you weigh?", 8, 625, "kg", loinc="29463-7")


class Body(Form):
    sex: Annotated[str, sex_question("Female", "Male")] = Field(alias="Gender")
    age: Annotated[float, Number("How old are you?", 5, 120, "years")] = Field(alias="Age")
    height: Annotated[float, HEIGHT] = Field(alias="Height")
    weight: Annotated[float, WEIGHT] = Field(alias="Weight")

    @field_validator("weight")
    @classmethod
    def _possible(cls, weight: float, info: ValidationInfo) -> float:
        if height := info.data.get("height"):
            growth.check_possible(height, weight)
        return weight


class ObesityLevelForm(Habits, Body):
    """The 16 answers of the obesity survey, under the data set's own names."""

    @classmethod
    def feature_names(cls) -> list[str]:
        return [*cls.questions, "bmi"]

    def features(self) -> Sequence[float]:
        features = self.ranks()
        features.append(growth.adult_equivalent_bmi(self.sex, self.age, self.height, self.weight))
        return features

    def complete(self, reply: dict[str, Any], card: Card) -> None:
        reply["bmi"] = growth.bmi(self.height, self.weight)
        if self.age < growth.ADULT_AGE:
            z = growth.z_score(self.sex, self.age, self.height, self.weight)
            reply["bmi_for_age"] = {"z": z, "percentile": growth.percentile(z), "category": growth.category(z)}

    def put_in_context(self, prediction: str) -> dict[str, Any]:
        if self.age < growth.ADULT_AGE:
            return {}
        return {"level_weight": self._weights(prediction), "normal_weight": self._weights("Normal_Weight")}

    def _weights(self, level: str) -> dict[str, float | None]:
        def first_tenth(cut_off: float) -> int:
            return bisect_left(range(10_000), cut_off, key=lambda tenths: growth.bmi(self.height, tenths / 10))

        band = list(LEVELS).index(level)
        return {
            "min_kg": first_tenth(CUT_OFFS[band - 1]) / 10 if band else None,
            "max_kg": (first_tenth(CUT_OFFS[band]) - 1) / 10 if band < len(CUT_OFFS) else None,
        }


class BmiForAge(Result):
    """Against the WHO 2007 growth reference."""

    z: float
    percentile: float
    category: growth.Category


class WeightRange(Result):
    """At the person's height, both ends included. An open end is null."""

    min_kg: float | None
    max_kg: float | None


class ObesityLevelExplanation(Explanation):
    level_weight: WeightRange | None = when_it_applies("For an adult: the weights of the predicted level.")
    normal_weight: WeightRange | None = when_it_applies("For an adult: the weights that count as normal.")


class ObesityLevelReply(Reply):
    bmi: float
    bmi_for_age: BmiForAge | None = when_it_applies("Under 18.")
    explanation: ObesityLevelExplanation | None = when_it_applies("With `explain`.")


OBESITY_LEVEL = Task(
    name="obesity-level",
    title="Obesity level",
    description=(
        "In this questionnaire the level is a band of BMI (of WHO BMI-for-age under 18), so the lifestyle "
        "answers do not move it, and the probabilities are not clinical uncertainty. It is no diagnosis, "
        "and does not apply in pregnancy."
    ),
    form=ObesityLevelForm,
    labels=LEVELS,
    reply=ObesityLevelReply,
    default_model="abilstm",
    baseline={"Gender": "Female", "Age": 30, "Height": 1.68, "Weight": 62, **COMMON_HABITS},
    examples={
        "Man, 31": {"Gender": "Male", "Age": 31, "Height": 1.8, "Weight": 140, **COMMON_HABITS},
        "Woman, 45": {"Gender": "Female", "Age": 45, "Height": 1.62, "Weight": 68, **COMMON_HABITS},
        "Girl, 10": {"Gender": "Female", "Age": 10, "Height": 1.4, "Weight": 47, **COMMON_HABITS, "CALC": "no"},
    },
)
