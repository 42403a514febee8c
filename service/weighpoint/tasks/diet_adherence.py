"""The chance of sticking to a diet, from the 26 factors of Mousavi et al. (2022)."""

from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import Field, ValidationInfo, field_validator

from weighpoint import growth
from weighpoint.card import Card
from weighpoint.form import Form
from weighpoint.questions import Choice, Clock, Flag, Number
from weighpoint.replies import Reply
from weighpoint.task import Task
from weighpoint.tasks.habits import sex_question


def _choice(text: str, options: str, **spellings: str) -> Choice:
    """A choice among options that are their own wording."""
    return Choice(text, {name: name.replace("_", " ").capitalize() for name in options.split()}, spellings)


class DietAdherenceForm(Form):
    """The first five answers are required. Any other may be left out, and then counts as unknown."""

    sex: Annotated[str, sex_question("female", "male")]
    age: Annotated[float, Number("How old are you?", 5, 120, "years")]
    height_cm: Annotated[float, Number("How tall are you?", 90, 250, "cm", loinc="8302-2")]
    weight_kg: Annotated[float, Number("What do you weigh as the diet starts?", 8, 625, "kg", loinc="29463-7")]
    referral_reason: Annotated[
        str,
        _choice(
            "What is the diet for?", "weight_loss weight_gain diet_modification fitness", high_weight="weight_loss"
        ),
    ]
    education: Annotated[
        str | None,
        _choice(
            "How far did your education go?",
            "none elementary high_school diploma associate bachelor_or_higher",
            literacy="none",
        ),
    ] = None
    job: Annotated[str | None, _choice("Where do you work?", "government private education health_care unemployed")] = (
        None
    )
    marital_status: Annotated[str | None, _choice("Are you married or single?", "single married")] = None
    years_married: Annotated[float | None, Number("How long have you been married?", 0, 100, "years")] = None
    body_image: Annotated[str | None, _choice("How do you see your body?", "very_thin thin fit overweight obese")] = (
        None
    )
    smokes: Annotated[bool | None, Flag("Are you a smoker?")] = None
    previous_diet: Annotated[bool | None, Flag("Have you been on a diet before?")] = None
    satisfied_with_weight: Annotated[bool | None, Flag("Are you content with your weight?")] = None
    childhood_obesity: Annotated[bool | None, Flag("Did you have obesity as a child?")] = None
    exercises: Annotated[bool | None, Flag("Do you exercise?")] = None
    eats_breakfast: Annotated[
        str | None, _choice("How often do you eat breakfast?", "never some_days most_days every_day")
    ] = None
    largest_meal: Annotated[
        str | None,
        _choice(
            "Which meal is your largest?",
            "breakfast lunch dinner breakfast_and_lunch breakfast_and_dinner lunch_and_dinner all_three none",
        ),
    ] = None
    wake_time: Annotated[str | None, Clock("When do you wake up?")] = None
    breakfast_time: Annotated[str | None, Clock("When do you eat breakfast?", skippable=True)] = None
    lunch_time: Annotated[str | None, Clock("When do you eat lunch?", skippable=True)] = None
    dinner_time: Annotated[str | None, Clock("When do you eat dinner?", skippable=True)] = None
    eating_speed: Annotated[str | None, _choice("How fast do you eat?", "slow medium fast")] = None
    bed_time: Annotated[str | None, Clock("When do you go to bed?")] = None
    eating_out: Annotated[
        str | None, _choice("How much do you eat at restaurants and parties?", "never rarely few much very_much")
    ] = None
    family_diabetes: Annotated[bool | None, Flag("Does a parent, brother or sister have diabetes?")] = None

    @field_validator("weight_kg")
    @classmethod
    def _possible(cls, weight: float, info: ValidationInfo) -> float:
        if height := info.data.get("height_cm"):
            growth.check_possible(height / 100, weight)
        return weight

    @field_validator("referral_reason")
    @classmethod
    def _safe(cls, reason: str, info: ValidationInfo) -> str:
        if reason == "weight_loss" and len(info.data) == 4:
            sex, age, height, weight = info.data.values()
            if growth.adult_equivalent_bmi(sex, age, height / 100, weight) < growth.UNDERWEIGHT_BELOW:
                raise ValueError(
                    "A diet to lose weight needs a BMI of 18.5 or more (under 18, a BMI-for-age z of -2 or more)."
                )
        return reason

    @field_validator("years_married")
    @classmethod
    def _consistent(cls, years: float | None, info: ValidationInfo) -> float | None:
        if years and years >= info.data.get("age", float("inf")):
            raise ValueError("Must be less than the age.")
        if years and info.data.get("marital_status") == "single":
            raise ValueError("Must agree with marital_status: it counts a present marriage, and is 0 without one.")
        return years

    @classmethod
    def feature_names(cls) -> list[str]:
        return [*super().feature_names(), "bmi"]

    def features(self) -> Sequence[float]:
        return [*super().features(), growth.bmi(self.height_cm / 100, self.weight_kg)]

    def complete(self, reply: dict[str, Any], card: Card) -> None:
        reply["unanswered"] = [name for name, answer in self.__dict__.items() if answer is None]


class DietAdherenceReply(Reply):
    unanswered: list[str] = Field(description="The factors that were left out, and so counted as unknown.")


DIET_ADHERENCE = Task(
    name="diet-adherence",
    title="Diet adherence",
    description=(
        "Adherent means three visits or more, and 5% of weight lost or gained as intended, within six months. "
        "The bundled default is fitted on people simulated from the published counts of one clinic in Ahvaz, "
        "Iran, which left out diabetes, endocrine disease and pregnancy. It is not validated on individual "
        "patients. Use it to offer support, never to refuse care."
    ),
    form=DietAdherenceForm,
    labels={"not_adherent": "Not adherent", "adherent": "Adherent"},
    reply=DietAdherenceReply,
    default_model="anga",
    # With nothing else answered, a factor that a person leaves out contributes exactly nothing.
    baseline={"sex": "female", "age": 33, "height_cm": 163, "weight_kg": 85, "referral_reason": "weight_loss"},
    examples={
        "Woman, 34": {
            "sex": "female",
            "age": 34,
            "height_cm": 163,
            "weight_kg": 88,
            "referral_reason": "weight_loss",
            "education": "diploma",
            "job": "private",
            "marital_status": "married",
            "years_married": 8,
            "body_image": "obese",
            "smokes": False,
            "previous_diet": True,
            "satisfied_with_weight": False,
            "childhood_obesity": False,
            "exercises": False,
            "eats_breakfast": "every_day",
            "largest_meal": "lunch",
            "wake_time": "07:00",
            "breakfast_time": "07:30",
            "lunch_time": "13:30",
            "dinner_time": "20:00",
            "eating_speed": "medium",
            "bed_time": "23:30",
            "eating_out": "few",
            "family_diabetes": True,
        },
        "Man, 52, few answers": {
            "sex": "male",
            "age": 52,
            "height_cm": 176,
            "weight_kg": 118,
            "referral_reason": "weight_loss",
            "dinner_time": "23:00",
        },
        "Man, 22, to gain weight": {
            "sex": "male",
            "age": 22,
            "height_cm": 180,
            "weight_kg": 57,
            "referral_reason": "weight_gain",
            "body_image": "thin",
        },
    },
)
