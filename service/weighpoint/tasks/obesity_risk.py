"""The chance that someone has obesity now, from the survey without height and weight."""

from typing import Any

from weighpoint.card import Card
from weighpoint.form import Answers, Form, Matrix
from weighpoint.questions import Number
from weighpoint.task import Task
from weighpoint.tasks.habits import COMMON_HABITS, HABITS, sex_question

YOUNG_ADULT = {"Gender": sex_question("Female", "Male"), "Age": Number("How old are you?", 16, 40, "years")}


def _threshold(card: Card) -> float:
    return 0.5 if card.threshold is None else card.threshold


def _elevated(probabilities: Matrix, card: Card) -> Matrix:
    return probabilities[:, card.labels.index("obese")] >= _threshold(card)


class ObesityRiskForm(Form):
    """The 14 answers of the obesity survey that need no scale or height rod."""

    def complete(self, answers: Answers, reply: dict[str, Any], card: Card) -> None:
        reply["threshold"] = _threshold(card)


OBESITY_RISK = Task(
    name="obesity-risk",
    title="Obesity risk without a scale",
    description=(
        "The chance of having obesity now, not in future, for ages 16 to 40. It rests on a few hundred young "
        "Latin American respondents. The prediction is nearly always not obese, so read `elevated`: a prompt "
        "to be weighed, and no diagnosis."
    ),
    form=ObesityRiskForm(YOUNG_ADULT | HABITS),
    labels={"not_obese": "Not obese", "obese": "Obese"},
    default_model="screen",
    baseline={"Gender": "Female", "Age": 21, **COMMON_HABITS},
    examples={
        "Man, 34": {"Gender": "Male", "Age": 34, **COMMON_HABITS, "FAF": 0, "MTRANS": "Automobile"},
        "Woman, 19": {"Gender": "Female", "Age": 19, **COMMON_HABITS, "family_history_with_overweight": "no"},
    },
    verdicts={"elevated": _elevated},
)
