"""The chance of sticking to a diet, from the 26 factors of Mousavi et al. (2022)."""

from typing import Any

from weighpoint import growth
from weighpoint.card import Card
from weighpoint.form import Answers, Form, Rule
from weighpoint.questions import Choice, Clock, Flag, Number
from weighpoint.task import Task
from weighpoint.tasks.habits import sex_question


def _choice(text: str, options: str, **spellings: str) -> Choice:
    """A choice among options that are their own wording."""
    return Choice(text, {name: name.replace("_", " ").capitalize() for name in options.split()}, spellings)


REQUIRED = {
    "sex": sex_question("female", "male"),
    "age": Number("How old are you?", 5, 120, "years"),
    "height_cm": Number("How tall are you?", 90, 250, "cm", loinc="8302-2"),
    "weight_kg": Number("What do you weigh as the diet starts?", 8, 625, "kg", loinc="29463-7"),
    "referral_reason": _choice(
        "What is the diet for?", "weight_loss weight_gain diet_modification fitness", high_weight="weight_loss"
    ),
}
OPTIONAL = {
    "education": _choice(
        "How far did your education go?",
        "none elementary high_school diploma associate bachelor_or_higher",
        literacy="none",
    ),
    "job": _choice("Where do you work?", "government private education health_care unemployed"),
    "marital_status": _choice("Are you married or single?", "single married"),
    "years_married": Number("How long have you been married?", 0, 100, "years"),
    "body_image": _choice("How do you see your body?", "very_thin thin fit overweight obese"),
    "smokes": Flag("Are you a smoker?"),
    "previous_diet": Flag("Have you been on a diet before?"),
    "satisfied_with_weight": Flag("Are you content with your weight?"),
    "childhood_obesity": Flag("Did you have obesity as a child?"),
    "exercises": Flag("Do you exercise?"),
    "eats_breakfast": _choice("How often do you eat breakfast?", "never some_days most_days every_day"),
    "largest_meal": _choice(
        "Which meal is your largest?",
        "breakfast lunch dinner breakfast_and_lunch breakfast_and_dinner lunch_and_dinner all_three none",
    ),
    "wake_time": Clock("When do you wake up?"),
    "breakfast_time": Clock("When do you eat breakfast?", skippable=True),
    "lunch_time": Clock("When do you eat lunch?", skippable=True),
    "dinner_time": Clock("When do you eat dinner?", skippable=True),
    "eating_speed": _choice("How fast do you eat?", "slow medium fast"),
    "bed_time": Clock("When do you go to bed?"),
    "eating_out": _choice("How much do you eat at restaurants and parties?", "never rarely few much very_much"),
    "family_diabetes": Flag("Does a parent, brother or sister have diabetes?"),
}


def _is_safe(sex: str, age: float, cm: float, kg: float, reason: str) -> bool:
    return reason != "weight_loss" or growth.adult_equivalent_bmi(sex, age, cm / 100, kg) >= growth.UNDERWEIGHT_BELOW


RULES = [
    Rule(("height_cm", "weight_kg"), lambda cm, kg: growth.is_possible(cm / 100, kg), growth.MUST_BE_POSSIBLE),
    Rule(
        ("sex", "age", "height_cm", "weight_kg", "referral_reason"),
        _is_safe,
        "A diet to lose weight needs a BMI of 18.5 or more (under 18, a BMI-for-age z of -2 or more).",
    ),
    Rule(("age", "years_married"), lambda age, years: not years or years < age, "Must be less than the age."),
    Rule(
        ("marital_status", "years_married"),
        lambda status, years: not years or status != "single",
        "Must agree with marital_status: it counts a present marriage, and is 0 without one.",
    ),
]


class DietAdherenceForm(Form):
    """The first five answers are required. Any other may be left out, and then counts as unknown."""

    derived = ("bmi",)

    def derive(self, answers: Answers) -> tuple[float]:
        cm, kg = answers[2:4]
        return (growth.bmi(cm / 100, kg),)

    def complete(self, answers: Answers, reply: dict[str, Any], card: Card) -> None:
        reply["unanswered"] = [name for name, answer in zip(self.questions, answers, strict=True) if answer is None]


DIET_ADHERENCE = Task(
    name="diet-adherence",
    title="Diet adherence",
    description=(
        "Adherent means three visits or more, and 5% of weight lost or gained as intended, within six months. "
        "The bundled default is fitted on people simulated from the published counts of one clinic in Ahvaz, "
        "Iran, which left out diabetes, endocrine disease and pregnancy. It is not validated on individual "
        "patients. Use it to offer support, never to refuse care."
    ),
    form=DietAdherenceForm(REQUIRED, OPTIONAL, RULES),
    labels={"not_adherent": "Not adherent", "adherent": "Adherent"},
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
