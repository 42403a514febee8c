"""The chance of sticking to a diet, from the 26 factors of Mousavi et al. (2022)."""

from collections.abc import Iterator, Mapping
from datetime import time
from typing import Annotated, Any, Literal

from pydantic import Field, ValidationInfo, field_validator
from pydantic_core import PydanticCustomError

from weighpoint.card import Card
from weighpoint.errors import Caution
from weighpoint.forms.extras import Extensible
from weighpoint.forms.features import Feature, features_of
from weighpoint.forms.form import broken_rule
from weighpoint.forms.questions import Choice, Flag, Number
from weighpoint.forms.times import SKIPPED, Clock
from weighpoint.forms.units import YEAR
from weighpoint.tasks import cautions, growth, levels
from weighpoint.tasks.body import ASK_CENTIMETRES, Age, PossibleBody, Pregnant, ask_sex, ask_weight
from weighpoint.tasks.reply import Cautions, TwoLabelReply
from weighpoint.tasks.task import Outputs, Task

Reason = Literal["weight_loss", "weight_gain", "diet_modification", "fitness"]
Education = Literal["none", "elementary", "high_school", "diploma", "associate", "bachelor_or_higher"]
Job = Literal[
    "government", "private", "education", "health_care", "unemployed", "student", "retired", "self_employed", "other"
]
MaritalStatus = Literal["single", "married", "divorced", "widowed", "separated", "partnered"]
BodyImage = Literal["very_thin", "thin", "fit", "overweight", "obese"]
Breakfasts = Literal["never", "some_days", "most_days", "every_day"]
Meals = Literal[
    "breakfast",
    "lunch",
    "dinner",
    "breakfast_and_lunch",
    "breakfast_and_dinner",
    "lunch_and_dinner",
    "all_three",
    "none",
]
EatingOut = Literal["never", "rarely", "few", "much", "very_much"]
MealTime = time | Literal["skipped"] | None

EATING_OUT = {"few": "Sometimes", "much": "Often", "very_much": "Very often"}
EARLIEST_WEDDING_AGE = 9
ADHERENT_LOSS = 0.05
"""The share of the starting weight whose loss counts as sticking to the diet."""


def _contradiction(detail: str) -> PydanticCustomError:
    return broken_rule("contradiction", detail)


def _includes(meals: Meals | None, meal: str) -> bool:
    return meals == "all_three" or meal in (meals or "")


class DietAdherenceForm(PossibleBody, Extensible):
    """The first five answers are required. Any other may be left out, and then counts as unknown."""

    sex: Annotated[Literal["female", "male"], ask_sex("female", "male")]
    age: Age = Field(ge=growth.YOUNGEST, le=120)
    height_cm: Annotated[float, ASK_CENTIMETRES] = Field(ge=90, le=250)
    weight_kg: Annotated[float, ask_weight("What do you weigh as the diet starts?")] = Field(ge=8, le=625)
    referral_reason: Annotated[Reason, Choice("What is the diet for?", spellings={"high_weight": "weight_loss"})]
    pregnant: Pregnant = None
    education: Annotated[Education | None, Choice("How far did your education go?", spellings={"literacy": "none"})] = (
        None
    )
    job: Annotated[Job | None, Choice("What is your work?", {"self_employed": "Self-employed"})] = None
    marital_status: Annotated[MaritalStatus | None, Choice("What is your marital status?")] = None
    years_married: Annotated[float | None, Number("How long have you been married?", YEAR)] = Field(None, ge=0, le=100)
    body_image: Annotated[BodyImage | None, Choice("How do you see your body?")] = None
    smokes: Annotated[bool | None, Flag("Are you a smoker?")] = None
    previous_diet: Annotated[bool | None, Flag("Have you been on a diet before?")] = None
    satisfied_with_weight: Annotated[bool | None, Flag("Are you content with your weight?")] = None
    childhood_obesity: Annotated[bool | None, Flag("Did you have obesity as a child?")] = None
    exercises: Annotated[bool | None, Flag("Do you exercise?")] = None
    eats_breakfast: Annotated[Breakfasts | None, Choice("How often do you eat breakfast?")] = None
    largest_meal: Annotated[Meals | None, Choice("Which meal is your largest?")] = None
    wake_time: Annotated[time | None, Clock("When do you wake up?")] = None
    breakfast_time: Annotated[MealTime, Clock("When do you eat breakfast?", likelier_later=range(1, 4))] = None
    lunch_time: Annotated[MealTime, Clock("When do you eat lunch?", likelier_later=range(1, 10))] = None
    dinner_time: Annotated[MealTime, Clock("When do you eat dinner?", likelier_later=range(1, 13))] = None
    eating_speed: Annotated[Literal["slow", "medium", "fast"] | None, Choice("How fast do you eat?")] = None
    bed_time: Annotated[time | None, Clock("When do you go to bed?", likelier_later=range(6, 13))] = None
    eating_out: Annotated[EatingOut | None, Choice("How often do you eat at restaurants or parties?", EATING_OUT)] = (
        None
    )
    family_diabetes: Annotated[bool | None, Flag("Does a parent, brother or sister have diabetes?")] = None

    derived = {"bmi": ("height_cm", "weight_kg")}

    @property
    def bmi(self) -> float:
        return levels.bmi(self.height_cm / 100, self.weight_kg)

    @field_validator("referral_reason")
    @classmethod
    def _is_safe(cls, reason: Reason, info: ValidationInfo) -> Reason:
        match info.data:
            case {"sex": sex, "age": age, "height_cm": cm, "weight_kg": kg} if reason == "weight_loss":
                least = levels.NORMAL_FROM if age >= levels.ADULT_AGE else levels.OVERWEIGHT_FROM
                if levels.band_bmi(sex, age, cm / 100, kg) < least:
                    detail = "Losing weight is not advised under a BMI of 18.5, or for a child without overweight."
                    raise broken_rule("unsafe_aim", detail)
        return reason

    @field_validator("years_married")
    @classmethod
    def _fits_the_life(cls, years: float | None, info: ValidationInfo) -> float | None:
        if years and years > info.data.get("age", float("inf")) - EARLIEST_WEDDING_AGE:
            raise _contradiction(f"Must be less than the age, by {EARLIEST_WEDDING_AGE} years or more.")
        if years and info.data.get("marital_status") == "single":
            raise _contradiction("Must be 0 for someone who is single: it counts a present marriage.")
        return years

    @field_validator("largest_meal")
    @classmethod
    def _is_eaten(cls, largest: Meals | None, info: ValidationInfo) -> Meals | None:
        if info.data.get("eats_breakfast") == "never" and _includes(largest, "breakfast"):
            raise _contradiction("Cannot include breakfast for someone who never eats it.")
        return largest

    @field_validator("breakfast_time", "lunch_time", "dinner_time")
    @classmethod
    def _fits_the_meals(cls, eaten: MealTime, info: ValidationInfo) -> MealTime:
        if eaten == SKIPPED:
            meal = str(info.field_name).removesuffix("_time")
            if _includes(info.data.get("largest_meal"), meal):
                raise _contradiction(f"Cannot be skipped, since {meal} is given as a largest meal.")
            if meal == "breakfast" and info.data.get("eats_breakfast") == "every_day":
                raise _contradiction("Cannot be skipped by someone who eats breakfast every day.")
        elif eaten and info.field_name == "breakfast_time" and info.data.get("eats_breakfast") == "never":
            raise _contradiction("Cannot be a time for someone who never eats breakfast.")
        return eaten

    def cautions(self) -> list[Caution]:
        found = cautions.of_body(self.sex, self.age, self.height_cm and self.height_cm / 100, self.weight_kg)
        found += self._cautions_of_aims()
        no_breakfast = self.breakfast_time == SKIPPED or self.eats_breakfast == "never"
        skipped = no_breakfast + (self.lunch_time == SKIPPED) + (self.dinner_time == SKIPPED)
        if skipped >= 2:
            found.append(cautions.SKIPS_ALL_MEALS if skipped == 3 else cautions.SKIPS_TWO_MEALS)
        return cautions.in_order(found)

    def _cautions_of_aims(self) -> Iterator[Caution]:
        sex, age, cm, kg, aim = self.sex, self.age, self.height_cm, self.weight_kg, self.referral_reason
        if aim == "weight_loss" and age and age < levels.ADULT_AGE:
            yield cautions.CHILD_DIETING
        if not (sex and age and cm and kg) or age < growth.YOUNGEST:
            return
        band = levels.band_bmi(sex, age, cm / 100, kg)
        if band < levels.OVERWEIGHT_FROM:
            at_the_aim = levels.band_bmi(sex, age, cm / 100, (1 - ADHERENT_LOSS) * kg)
            if aim == "weight_loss" and at_the_aim < levels.NORMAL_FROM <= band:
                yield cautions.LOSS_TO_UNDERWEIGHT
            if self.body_image in ("overweight", "obese"):
                yield cautions.SEES_SELF_HEAVIER
        elif band >= levels.OBESITY_FROM and aim == "weight_gain":
            yield cautions.GAIN_WITH_OBESITY


class DietAdherenceReply(TwoLabelReply):
    unanswered: list[str] = Field(description="The factors that were left out, and so counted as unknown.")
    counted_as_unknown: list[str] = Field(description="The factors whose answer nobody in the training data gave.")
    cautions: Cautions


class DietAdherence(Task[DietAdherenceForm]):
    name = "diet-adherence"
    title = "Diet adherence"
    description = "The chance of sticking to a diet. It is for finding support, and no reason to refuse care."
    form = DietAdherenceForm
    reply = DietAdherenceReply
    labels = {"not_adherent": "Not adherent", "adherent": "Adherent"}
    features = (*features_of(form), Feature(name="bmi", derived="bmi"))
    default_model = "anga"
    # With nothing else answered, a factor that a person leaves out contributes exactly nothing.
    baseline = {"sex": "female", "age": 33, "height_cm": 163, "weight_kg": 85, "referral_reason": "weight_loss"}
    examples = {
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
    }

    def details(self, form: DietAdherenceForm, card: Card, outputs: Outputs) -> dict[str, Any]:
        answers = vars(form) | (form.extra or {})
        del answers["extra"], answers["pregnant"]
        return {
            "base_rate": card.base_rate,
            "unanswered": [name for name, answer in answers.items() if answer is None],
            "counted_as_unknown": [name for name, known in card.known_options.items() if answers[name] not in known],
            "cautions": form.cautions(),
        }

    def baseline_for(self, form: DietAdherenceForm) -> Mapping[str, Any]:
        if form.age >= levels.ADULT_AGE:
            return self.baseline
        metres, kilograms = growth.typical_body(form.sex, form.age, z=2)  # as the adult one has obesity
        return {
            **self.baseline,
            "sex": form.sex,
            "age": form.age,
            "height_cm": round(100 * metres),
            "weight_kg": kilograms,
        }


DIET_ADHERENCE = DietAdherence()
