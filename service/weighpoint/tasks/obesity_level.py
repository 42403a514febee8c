"""The obesity level: a band of BMI, or of BMI-for-age under 18."""

from bisect import bisect_left
from typing import Any

from weighpoint import growth
from weighpoint.card import Card
from weighpoint.form import Answers, Form, Rule
from weighpoint.questions import Metres, Number
from weighpoint.task import Task
from weighpoint.tasks.habits import COMMON_HABITS, HABITS, sex_question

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
BODY = {
    "Gender": sex_question("Female", "Male"),
    "Age": Number("How old are you?", 5, 120, "years"),
    "Height": HEIGHT,
    "Weight": Number("What do you weigh?", 8, 625, "kg", loinc="29463-7"),
}


class ObesityLevelForm(Form):
    """The 16 answers of the obesity survey, under the data set's own names."""

    ranked = True
    derived = ("bmi",)

    def derive(self, answers: Answers) -> tuple[float]:
        return (growth.adult_equivalent_bmi(*answers[:4]),)

    def complete(self, answers: Answers, reply: dict[str, Any], card: Card) -> None:
        sex, age, height, weight = answers[:4]
        reply["bmi"] = growth.bmi(height, weight)
        if age < growth.ADULT_AGE:
            z = growth.z_score(sex, age, height, weight)
            reply["bmi_for_age"] = {"z": z, "percentile": growth.percentile(z), "category": growth.category(z)}

    def put_in_context(self, answers: Answers, prediction: str) -> dict[str, Any]:
        _, age, height, _ = answers[:4]
        if age < growth.ADULT_AGE:
            return {}
        return {"level_weight": _weights(height, prediction), "normal_weight": _weights(height, "Normal_Weight")}


def _weights(height: float, level: str) -> dict[str, float | None]:
    def first_tenth(cut_off: float) -> int:
        return bisect_left(range(10_000), cut_off, key=lambda tenths: growth.bmi(height, tenths / 10))

    band = list(LEVELS).index(level)
    return {
        "min_kg": first_tenth(CUT_OFFS[band - 1]) / 10 if band else None,
        "max_kg": (first_tenth(CUT_OFFS[band]) - 1) / 10 if band < len(CUT_OFFS) else None,
    }


OBESITY_LEVEL = Task(
    name="obesity-level",
    title="Obesity level",
    description=(
        "In this questionnaire the level is a band of BMI (of WHO BMI-for-age under 18), so the lifestyle "
        "answers do not move it, and the probabilities are not clinical uncertainty. It is no diagnosis, "
        "and does not apply in pregnancy."
    ),
    form=ObesityLevelForm(
        BODY | HABITS, rules=[Rule(("Height", "Weight"), growth.is_possible, growth.MUST_BE_POSSIBLE)]
    ),
    labels=LEVELS,
    default_model="abilstm",
    baseline={"Gender": "Female", "Age": 30, "Height": 1.68, "Weight": 62, **COMMON_HABITS},
    examples={
        "Man, 31": {"Gender": "Male", "Age": 31, "Height": 1.8, "Weight": 140, **COMMON_HABITS},
        "Woman, 45": {"Gender": "Female", "Age": 45, "Height": 1.62, "Weight": 68, **COMMON_HABITS},
        "Girl, 10": {"Gender": "Female", "Age": 10, "Height": 1.4, "Weight": 47, **COMMON_HABITS, "CALC": "no"},
    },
)
