"""The chance that someone has obesity now, without their height and weight."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import Field

from weighpoint.card import Card
from weighpoint.errors import FieldError, field_error
from weighpoint.forms.features import features_of
from weighpoint.forms.form import Form
from weighpoint.forms.questions import Choice, YesNo
from weighpoint.tasks.body import ASK_SEX, Age, Pregnant, Sex
from weighpoint.tasks.habits import COMMON_HABITS, Habits, NoOrYes
from weighpoint.tasks.levels import ADULT_AGE
from weighpoint.tasks.reply import TwoLabelReply
from weighpoint.tasks.task import Outputs, Task

SELF_VIEW = ("body_image", "told_overweight", "tried_to_lose", "wants_to_weigh")


class SelfView(Form):
    sex: Annotated[Sex, ASK_SEX] = Field(alias="Gender")
    age: Age = Field(alias="Age", ge=16, le=120)
    pregnant: Pregnant = None
    body_image: Annotated[
        Literal["underweight", "about_right", "overweight"] | None, Choice("How do you see your own weight?")
    ] = None
    told_overweight: Annotated[NoOrYes | None, YesNo("Has a doctor ever told you that you were overweight?")] = None
    tried_to_lose: Annotated[NoOrYes | None, YesNo("Have you tried to lose weight in the past year?")] = None
    wants_to_weigh: Annotated[
        Literal["less", "same", "more"] | None, Choice("What would you like to weigh?", {"same": "The same"})
    ] = None


class ObesityRiskForm(Habits, SelfView):
    """Answers that need no scale: how someone sees their weight, or the obesity survey's lifestyle questions."""


class ObesityRiskReply(TwoLabelReply):
    elevated: bool = Field(description="Whether the probability of `obese` reaches the model's threshold.")
    threshold: float


class ObesityRisk(Task[ObesityRiskForm]):
    name = "obesity-risk"
    title = "Obesity risk without a scale"
    description = (
        "The chance of having obesity now, not in future. An elevated chance is a prompt to be weighed, "
        "and no diagnosis."
    )
    form = ObesityRiskForm
    reply = ObesityRiskReply
    labels = {"not_obese": "Not obese", "obese": "Obese"}
    features = features_of(form, without=SELF_VIEW) + features_of(SelfView, without={"Gender", "Age"})
    default_model = "screen"
    routing = {"self-view": frozenset(SELF_VIEW)}
    baseline = {"Gender": "Female", "Age": 21, **COMMON_HABITS}
    examples = {
        "Man, 34": {"Gender": "Male", "Age": 34, **COMMON_HABITS, "FAF": 0, "MTRANS": "Automobile"},
        "Woman, 19": {"Gender": "Female", "Age": 19, **COMMON_HABITS, "family_history_with_overweight": "no"},
        "Woman, 55, as she sees herself": {
            "Gender": "Female",
            "Age": 55,
            "body_image": "overweight",
            "told_overweight": "yes",
            "tried_to_lose": "yes",
            "wants_to_weigh": "less",
        },
        "Man, 27, as he sees himself": {
            "Gender": "Male",
            "Age": 27,
            "body_image": "about_right",
            "told_overweight": "no",
            "tried_to_lose": "no",
            "wants_to_weigh": "same",
        },
    }

    def details(self, form: ObesityRiskForm, card: Card, outputs: Outputs) -> dict[str, Any]:
        threshold = 0.5 if card.threshold is None else card.threshold
        elevated = outputs["probabilities"]["obese"] >= threshold
        return {"base_rate": card.base_rate, "elevated": elevated, "threshold": threshold}

    def baseline_for(self, form: ObesityRiskForm) -> Mapping[str, Any]:
        if form.age >= ADULT_AGE:
            return self.baseline
        return {**self.baseline, "Gender": form.sex, "Age": form.age, "CALC": "no"}

    def advise(self, errors: list[FieldError]) -> list[FieldError]:
        if all(error["pointer"] != "#/Age" for error in errors):
            return errors
        detail = f"At this age, answer at least one of: {', '.join(SELF_VIEW)}."
        return [field_error("body_image", detail, "answer_one_of")]


OBESITY_RISK = ObesityRisk()
