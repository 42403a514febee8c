"""Where an adult's weight is heading: the obesity level in ten years."""

from typing import Annotated, Any

from pydantic import Field, ValidationInfo, field_validator

from weighpoint.card import Card
from weighpoint.forms.features import Feature, Matrix, features_of
from weighpoint.forms.form import broken_rule
from weighpoint.tasks.body import ASK_SEX, Age, Body, Sex
from weighpoint.tasks.cautions import SEVERELY_THIN_BMI
from weighpoint.tasks.levels import ADULT_AGE, LEVELS, OBESE_LEVELS, Level, bmi, level_of
from weighpoint.tasks.reply import Cautions, Reply
from weighpoint.tasks.task import Outputs, Task

TOO_THIN = f"There is no forecast under a BMI of {SEVERELY_THIN_BMI:g}, because what happens next depends on treatment."


class ObesityForecastForm(Body):
    """An adult as they are today."""

    sex: Annotated[Sex, ASK_SEX] = Field(alias="Gender")
    age: Age = Field(alias="Age", ge=ADULT_AGE, le=70)

    derived = {"bmi": ("Height", "Weight")}

    @field_validator("weight")
    @classmethod
    def _is_covered(cls, weight: float, info: ValidationInfo) -> float:
        if "height" in info.data and bmi(info.data["height"], weight) < SEVERELY_THIN_BMI:
            raise broken_rule("not_covered", TOO_THIN)
        return weight


class ObesityForecastReply(Reply):
    bmi: float = Field(description="Today's.")
    level_now: Level
    chance_of_obesity: float = Field(description="Of any of its three types, in ten years.")
    cautions: Cautions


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

    def predict(self, probabilities: Matrix) -> Matrix:
        """The median. The levels differ in width, so the likeliest could be obesity where obesity is unlikely."""
        median: Matrix = (probabilities.cumsum(1) >= 0.5).argmax(1)
        return median

    def details(self, form: ObesityForecastForm, card: Card, outputs: Outputs) -> dict[str, Any]:
        return {
            "bmi": form.bmi,
            "level_now": level_of(form.bmi),
            "chance_of_obesity": round(sum(outputs["probabilities"][level] for level in OBESE_LEVELS), 6),
            "cautions": form.cautions(),
        }


OBESITY_FORECAST = ObesityForecast()
