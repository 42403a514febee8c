"""A whole task in one module. Run, it adds the registry's line and is the `weighpoint` command."""

import datetime
from statistics import fmean
from typing import Annotated, Literal

from pydantic import Field

from weighpoint.forms.features import Feature, features_of
from weighpoint.forms.form import Entries, Form
from weighpoint.forms.questions import Choice, Number
from weighpoint.forms.times import Day
from weighpoint.tasks import TASKS
from weighpoint.tasks.reply import Reply
from weighpoint.tasks.task import Task


class Night(Form):
    date: Annotated[datetime.date, Day("On which day did you wake?")]
    hours: Annotated[float, Number("How many hours did you sleep?")] = Field(ge=0, le=24)


class SleepForm(Form):
    nights: Annotated[list[Night], Entries("How have you slept?")] = Field(min_length=1, max_length=30)
    drink: Annotated[Literal["tea", "coffee"] | None, Choice("What did you drink?")] = None

    derived = {"mean_hours": ("nights",)}

    @property
    def mean_hours(self):
        return fmean(night.hours for night in self.nights)


class SleepReply(Reply):
    last_night: datetime.date
    hours_short: float


class Sleep(Task[SleepForm]):
    name = "sleep"
    title = "Sleep"
    description = "A toy."
    form = SleepForm
    reply = SleepReply
    labels = {"rested": "Rested", "tired": "Tired"}
    features = (Feature(name="mean_hours", derived="mean_hours"), *features_of(form))
    outputs = ("hours_short",)
    default_model = "toy"
    baseline = {"nights": [{"date": "2026-01-01", "hours": 8}]}
    examples = {
        "Short nights": {
            "nights": [{"date": "2026-01-05", "hours": 2}, {"date": "2026-01-06", "hours": 4}],
            "drink": "coffee",
        }
    }

    def details(self, form, card, outputs):
        return {"last_night": max(night.date for night in form.nights), "hours_short": outputs["hours_short"][0]}


if __name__ == "__main__":
    TASKS["sleep"] = Sleep()

    from weighpoint.cli import main

    main()
