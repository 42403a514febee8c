"""The chance that someone has obesity now, from the survey without height and weight."""

from typing import Annotated, Any

from pydantic import Field

from weighpoint.card import Card
from weighpoint.form import Form
from weighpoint.questions import Number
from weighpoint.replies import Reply
from weighpoint.task import Task
from weighpoint.tasks.habits import COMMON_HABITS, Habits, sex_question


class YoungAdult(Form):
    sex: Annotated[str, sex_question("Female", "Male")] = Field(alias="Gender")
    age: Annotated[float, Number("How old are you?", 16, 40, "years")] = Field(alias="Age")


class ObesityRiskForm(Habits, YoungAdult):
    """The 14 answers of the obesity survey that need no scale or height rod."""

    def complete(self, reply: dict[str, Any], card: Card) -> None:
        threshold = 0.5 if card.threshold is None else card.threshold
        reply["elevated"] = reply["probabilities"]["obese"] >= threshold
        reply["threshold"] = threshold


class ObesityRiskReply(Reply):
    elevated: bool = Field(description="Whether the probability of `obese` reaches the screening threshold.")
    threshold: float


OBESITY_RISK = Task(
    name="obesity-risk",
    title="Obesity risk without a scale",
    description=(
        "The chance of having obesity now, not in future, for ages 16 to 40. It rests on a few hundred young "
        "Latin American respondents. The prediction is nearly always not obese, so read `elevated`: a prompt "
        "to be weighed, and no diagnosis."
    ),
    form=ObesityRiskForm,
    labels={"not_obese": "Not obese", "obese": "Obese"},
    reply=ObesityRiskReply,
    default_model="screen",
    baseline={"Gender": "Female", "Age": 21, **COMMON_HABITS},
    examples={
        "Man, 34": {"Gender": "Male", "Age": 34, **COMMON_HABITS, "FAF": 0, "MTRANS": "Automobile"},
        "Woman, 19": {"Gender": "Female", "Age": 19, **COMMON_HABITS, "family_history_with_overweight": "no"},
    },
    verdicts=("elevated",),
)
