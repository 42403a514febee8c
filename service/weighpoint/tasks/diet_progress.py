"""How a diet is going, and where it is heading, from the person's weigh-ins."""

import datetime
import math
from collections.abc import Sequence
from contextlib import suppress
from datetime import date, timedelta
from functools import cached_property
from typing import Annotated, Any, Literal, Self

from pydantic import Field, ValidationInfo, field_validator, model_validator

from weighpoint.card import Card
from weighpoint.errors import Caution
from weighpoint.forms.features import Feature
from weighpoint.forms.form import Entries, Form, broken_rule
from weighpoint.forms.questions import Number
from weighpoint.forms.times import Day
from weighpoint.forms.units import KILOGRAM, ImperialLength
from weighpoint.tasks import cautions, levels
from weighpoint.tasks.body import ASK_AGE, ASK_CENTIMETRES, Pregnant, ask_sex, ask_weight, has_its_unit
from weighpoint.tasks.course import LONGEST_WEEKS, Course
from weighpoint.tasks.diet_adherence import ADHERENT_LOSS, DietAdherence
from weighpoint.tasks.reply import Cautions, Explanation, Result, TwoLabelReply, when_it_applies
from weighpoint.tasks.task import Outputs, Task
from weighpoint.tasks.weigh_ins import HEAVIEST_KG, LIGHTEST_KG

MOST_WEIGH_INS = 2000
FEATURES = ("weeks", "lost_percent", "pace", "weeks_weighed", "weeks_silent", "weeks_ahead")
OUTPUTS = ("most_lost", "middle_lost", "least_lost")
"""The percentage lost at each whole week from the last weigh-in, 0 to 52: its 90th, 50th and 10th percentiles."""
INTERVAL_LOG_ODDS = math.log(0.9 / 0.1)
TOO_FAST_PERCENT = TOO_FAST_KG = 1.5
"""A week."""
WATER_WEEKS, WATER_PERCENT = 2, 3.0
"""A diet's first weeks may lose this much more, as water."""
PACE_LASTS_DAYS = 28
MOSTLY_UNDERWEIGHT_KG = 45  # at any height from 157 cm


class WeighIn(Form):
    """Any weight that a typo or a scale could give is taken, so that it is left out and does not fail the rest."""

    date: Annotated[datetime.date, Day("On which day?")]
    weight_kg: Annotated[float, ask_weight("What did you weigh?")] = Field(ge=0, le=9999)


class DietProgressForm(Form):
    """Only the weigh-ins are required. The body moves no chance: it is for cautions, and to refuse what is unsafe."""

    weigh_ins: Annotated[list[WeighIn], Entries("What have you weighed?")] = Field(
        min_length=1, max_length=MOST_WEIGH_INS
    )
    goal_weight_kg: Annotated[
        float | None, Number("What weight do you aim for?", KILOGRAM, also_called=("goal_weight", "goal"))
    ] = Field(None, ge=LIGHTEST_KG, le=HEAVIEST_KG)
    sex: Annotated[Literal["female", "male"] | None, ask_sex("female", "male")] = None
    age: Annotated[float | None, ASK_AGE] = Field(None, ge=levels.ADULT_AGE, le=120)
    height_cm: Annotated[float | None, ASK_CENTIMETRES] = Field(None, ge=90, le=250)
    pregnant: Pregnant = None
    started: Annotated[date | None, Day("When did the diet start?")] = None
    as_of: Annotated[date | None, Day("On which day do you ask?")] = None
    by: Annotated[date | None, Day("Which day shall we look ahead to?")] = None

    derived = {f"course.{name}": () for name in FEATURES}

    @property
    def metres(self) -> float | None:
        return self.height_cm and self.height_cm / 100

    @cached_property
    def course(self) -> Course:
        days, kilograms = [each.date for each in self.weigh_ins], [each.weight_kg for each in self.weigh_ins]
        return Course.of(days, kilograms, self.started, self.as_of, self.by, self.metres)

    @field_validator("height_cm")
    @classmethod
    def _leaves_no_unit_in_doubt(cls, height: float | None, info: ValidationInfo) -> float | None:
        if type(height) is ImperialLength and info.context and "weigh_ins" in info.data:
            given = zip(info.data["weigh_ins"], cls._respelled(info.context)["weigh_ins"], strict=True)
            if not all(each is names or has_its_unit(each.weight_kg, names) for each, names in given):
                detail = "Is in feet or inches, so each weight needs its unit, such as lb or kg."
                raise broken_rule("ambiguous_unit", detail)
        return height

    @model_validator(mode="after")
    def _is_covered(self) -> Self:
        course, goal = self.course, self.goal_weight_kg
        course.check_dates()
        if not self.metres and min(goal or math.inf, course.latest_kg) < MOSTLY_UNDERWEIGHT_KG:
            detail = "Is required, since a weight or goal this low is below the healthy range for most adults."
            raise broken_rule("required", detail, at="height_cm")
        if goal and self.is_underweight_at(goal):
            detail = "This goal is below the healthy range for your height. Choose a higher one."
            raise broken_rule("unsafe_aim", detail, at="goal_weight_kg")
        if self.is_underweight_at(course.starting_kg):
            detail = "Losing weight is not advised, since the starting weight is below the healthy range."
            raise broken_rule("unsafe_aim", detail, at="weigh_ins")
        if goal and goal >= course.starting_kg:
            detail = "Only losing weight is covered, so the goal must be under the starting weight."
            raise broken_rule("not_covered", detail, at="goal_weight_kg")
        return self

    def is_underweight_at(self, kilograms: float) -> bool:
        return self.metres is not None and levels.bmi(self.metres, kilograms) < levels.NORMAL_FROM

    def cautions(self) -> list[Caution]:
        is_child = self.age is not None and self.age < levels.ADULT_AGE
        found = [cautions.CHILD_DIETING] if is_child else []
        with suppress(ValueError):  # a refused form's weigh-ins may give no course
            found += self._cautions_of(self.course) if self.weigh_ins else []
        return cautions.in_order(found)

    def _cautions_of(self, course: Course) -> list[Caution]:
        kilograms = min(course.trend_kg, course.latest_kg)  # thinness must not wait for the trend
        found = cautions.of_body(self.sex, self.age or levels.ADULT_AGE, self.metres, kilograms)
        if self.is_underweight_at((1 - ADHERENT_LOSS) * course.starting_kg) and not self.is_underweight_at(kilograms):
            found.append(cautions.LOSS_TO_UNDERWEIGHT)
        if _is_too_fast(course):
            found.append(cautions.LOSING_TOO_FAST)
        return found


def _is_too_fast(course: Course) -> bool:
    if course.days_since_weigh_in > PACE_LASTS_DAYS:
        return False
    if course.weeks < WATER_WEEKS:
        return course.lost_percent > WATER_PERCENT + TOO_FAST_PERCENT * course.weeks
    return course.pace > TOO_FAST_PERCENT or -course.kg_per_week > TOO_FAST_KG


class ProjectedWeight(Result):
    """Four people in five end between `low` and `high`."""

    low: float
    middle: float
    high: float


class Goal(Result):
    chance: float = Field(description="Of weighing no more than the goal at `by`.")
    date: datetime.date | None = Field(description="When the middle gets there. Null if not within the 52 weeks.")


class TrendPoint(Result):
    date: datetime.date
    kg: float


class ProjectedPoint(ProjectedWeight):
    date: datetime.date


class DietProgressExplanation(Explanation):
    trend: list[TrendPoint] = Field(description="On each day of a weigh-in that was used.")
    ahead: list[ProjectedPoint] = Field(description="From the last of those to the end of the 52 weeks.")


class DietProgressReply(TwoLabelReply):
    by: date = Field(description="The day that the probabilities and `projected_kg` are for.")
    trend_kg: float = Field(description="The weight at the last weigh-in, without its daily ups and downs.")
    lost_percent: float = Field(description="From the starting weight to `trend_kg`. A gain is negative.")
    kg_per_week: float | None = Field(description="The recent change: a loss is negative. Null after only one day.")
    days_since_weigh_in: int
    projected_kg: ProjectedWeight
    goal: Goal | None = when_it_applies("With `goal_weight_kg`.")
    left_out: list[int] = Field(description="The places, from 0, of the weigh-ins that cannot be this person's.")
    cautions: Cautions
    explanation: DietProgressExplanation | None = when_it_applies("With `explain`.")


def _lost_at(course: Course, outputs: Outputs, day: date) -> list[float]:
    """The most, the middle and the least, read between the whole weeks."""
    week, days = divmod((day - course.last_day).days, 7)
    paths = (outputs[name][week : week + 2] for name in OUTPUTS)
    return [path[0] + (path[-1] - path[0]) * days / 7 for path in paths]


def _projection(course: Course, outputs: Outputs, day: date) -> dict[str, float]:
    low, middle, high = (round(course.kilograms(lost), 1) for lost in _lost_at(course, outputs, day))
    return {"low": low, "middle": middle, "high": high}


def _goal(course: Course, outputs: Outputs, goal_kg: float) -> Goal:
    wanted = 100 * (1 - goal_kg / course.starting_kg)
    most, middle, least = _lost_at(course, outputs, course.by)
    # Each side of the middle is half of a logistic distribution, as in the graph.
    log_odds = INTERVAL_LOG_ODDS * (middle - wanted) / (middle - least if wanted < middle else most - middle)
    chance = (1 + math.tanh(log_odds / 2)) / 2
    return Goal(chance=round(chance, 6), date=_day_of_reaching(course, outputs["middle_lost"], wanted))


def _day_of_reaching(course: Course, path: Sequence[float], wanted: float) -> date | None:
    week = next((week for week, lost in enumerate(path) if lost >= wanted), None)
    if week is None:
        return None
    if week == 0:
        return course.last_day
    days_early = 7 * (path[week] - wanted) / (path[week] - path[week - 1])
    # A day that has passed in silence is not known to have reached it.
    day = max(course.last_day + timedelta(7 * week - math.floor(days_early)), course.as_of)
    return day if day <= course.end else None


def _weekly(first_day: str, *kilograms: float) -> list[dict[str, Any]]:
    start = date.fromisoformat(first_day)
    return [{"date": str(start + timedelta(weeks=week)), "weight_kg": kg} for week, kg in enumerate(kilograms)]


class DietProgress(Task[DietProgressForm]):
    name = "diet-progress"
    title = "Diet progress"
    description = (
        f"The trend in a dieter's weigh-ins, and where it leads within {LONGEST_WEEKS} weeks of the start. "
        "It is for finding support, and no reason to refuse care."
    )
    form = DietProgressForm
    reply = DietProgressReply
    labels = DietAdherence.labels
    features = tuple(Feature(name=name, derived=f"course.{name}") for name in FEATURES)
    outputs = OUTPUTS
    default_model = "trials"
    baseline = {"weigh_ins": _weekly("2026-01-05", 85)}
    examples = {
        "Woman, 34, losing steadily": {
            "weigh_ins": _weekly("2026-01-05", 88.4, 87.3, 87.1, 86.2, 31.2, 85.5, 84.7, 84.6, 83.8, 83.3),
            "goal_weight_kg": 80,
            "sex": "female",
            "age": 34,
            "height_cm": 163,
        },
        "Man, 52, on a plateau": {
            "weigh_ins": _weekly("2026-01-05", 104, 102.9, 102.2, 101.6, 101.9, 101.4, 102, 101.7, 102.1, 101.8),
            "goal_weight_kg": 92,
            "sex": "male",
            "age": 52,
            "height_cm": 178,
        },
        "Two weeks in": {"weigh_ins": _weekly("2026-01-05", 76.2, 75.6, 75.3)},
    }

    def details(self, form: DietProgressForm, card: Card, outputs: Outputs) -> dict[str, Any]:
        course, found = form.course, form.cautions()
        projected = _projection(course, outputs, course.by)
        if form.is_underweight_at(projected["middle"]) and cautions.UNDERWEIGHT not in found:
            found.append(cautions.HEADING_FOR_UNDERWEIGHT)
        return {
            "base_rate": card.base_rate,
            "by": course.by,
            "trend_kg": round(course.trend_kg, 1),
            "lost_percent": round(course.lost_percent, 1) + 0.0,  # never -0.0
            "kg_per_week": round(course.kg_per_week, 2) + 0.0 if course.weeks_weighed else None,
            "days_since_weigh_in": course.days_since_weigh_in,
            "projected_kg": projected,
            "goal": form.goal_weight_kg and _goal(course, outputs, form.goal_weight_kg),
            "left_out": course.left_out,
            "cautions": found,
        }

    def context(self, form: DietProgressForm, card: Card, outputs: Outputs) -> dict[str, Any]:
        course = form.course
        weekly = (course.last_day + timedelta(days) for days in range(0, (course.end - course.last_day).days, 7))
        return {
            "trend": [
                TrendPoint(date=date.fromordinal(day), kg=round(course.kilograms(lost), 2))
                for day, lost in course.trend.lost.items()
            ],
            "ahead": [
                ProjectedPoint(date=day, **_projection(course, outputs, day))
                for day in sorted({*weekly, course.by, course.end})
            ],
        }


DIET_PROGRESS = DietProgress()
