"""Where an adult's weight is heading: the obesity level in ten years."""

from collections.abc import Mapping
from typing import Any

from pydantic import Field

from weighpoint.card import Card
from weighpoint.forms.features import Feature, features_of
from weighpoint.tasks.body import Age, Body
from weighpoint.tasks.levels import ADULT_AGE, LEVELS, OBESE_LEVELS, Level, level_of
from weighpoint.tasks.reply import Reply
from weighpoint.tasks.task import Task


class ObesityForecastForm(Body):
    """An adult as they are today."""

    age: Age = Field(alias="Age", ge=ADULT_AGE, le=70)

    derived = {"bmi": ("Height", "Weight")}


class ObesityForecastReply(Reply):
    bmi: float = Field(description="Today's.")
    level_now: Level
    chance_of_obesity: float = Field(description="Of any of its three types, in ten years.")


class ObesityForecast(Task[ObesityForecastForm]):
    name = "obesity-forecast"
    title = "Obesity level in ten years"
    description = (
        "How people of this sex, age and BMI have fared over ten years. It is nobody's fate, and no diagnosis."
    )
    form = ObesityForecastForm
    reply = ObesityForecastReply
    labels = LEVELS
    features = (*features_of(form), Feature(name="bmi", derived="bmi"))
    default_model = "nhanes"
    baseline = {"Gender": "Female", "Age": 30, "Height": 1.68, "Weight": 62}
    examples = {
        "Man, 28": {"Gender": "Male", "Age": 28, "Height": 1.8, "Weight": 89},
        "Woman, 55": {"Gender": "Female", "Age": 55, "Height": 1.62, "Weight": 84},
    }

    def details(self, form: ObesityForecastForm, card: Card, probabilities: Mapping[str, float]) -> dict[str, Any]:
        chance = round(sum(probabilities[level] for level in OBESE_LEVELS), 6)
        return {"bmi": form.bmi, "level_now": level_of(form.bmi), "chance_of_obesity": chance}


OBESITY_FORECAST = ObesityForecast()
