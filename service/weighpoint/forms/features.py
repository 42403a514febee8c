"""Answers as the numbers that a model takes. A card records each encoding, so a form can change around it."""

import math
from collections.abc import Callable, Collection, Iterable, Sequence
from datetime import time
from functools import cache
from operator import attrgetter
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict, Field

from weighpoint.forms.form import Form
from weighpoint.forms.questions import Choice, Number, Question
from weighpoint.forms.times import SKIPPED, Clock

Matrix = NDArray[Any]
Columns = Iterable[Sequence[float | None]]
"""A number for each person, in each of a feature's columns. Unknown is `None`, which NumPy takes for NaN."""


class Feature(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    name: str = Field(description="A question, an extra, or a figure that is derived from answers.")
    encoding: Literal["number", "rank", "one_hot", "clock", "clock_or_skipped", "blank"] = "number"
    unit: str | None = None
    options: list[str | bool] = Field([], description="In order. Of two, `one_hot` indicates only the second.")
    unseen: list[str | bool] = Field([], description="Options that nobody in the training data chose.")
    derived: str | None = Field(None, description="The form's name for the figure, if it is no answer.")
    stand_in: float | str | None = Field(None, description="Used if it is unanswered, since it hardly matters.")

    @classmethod
    def of(cls, question: Question, ranked: bool = False) -> Self:
        """With `ranked`, a choice is one number, its place among the options."""
        match question:
            case Choice():
                return cls(name=question.name, encoding="rank" if ranked else "one_hot", options=[*question.options])
            case Clock():
                return cls(name=question.name, encoding="clock_or_skipped" if question.skippable else "clock")
        unit = question.unit if isinstance(question, Number) else None
        return cls(name=question.name, unit=unit and unit.symbol)

    @property
    def columns(self) -> list[str]:
        """The feature's name, or `name=part` where it takes several numbers."""
        parts = {"one_hot": self._indicated, "clock": ["sin", "cos"], "clock_or_skipped": ["sin", "cos", SKIPPED]}
        parts["blank"] = ["blank"]
        return [f"{self.name}={part}" for part in parts[self.encoding]] if self.encoding in parts else [self.name]

    @property
    def _indicated(self) -> Sequence[object]:
        return self.options[1:] if len(self.options) == 2 else self.options

    def knows(self, option: object) -> bool:
        """Whether the model learned this option. Any other counts as unanswered."""
        return option in self.options and option not in self.unseen

    def fits(self, question: Question) -> bool:
        """Whether the question's answers still mean what they did when this was recorded."""
        now = self.of(question, ranked=self.encoding == "rank")
        if self.encoding == "blank":
            return True
        return (self.encoding, self.unit) == (now.encoding, now.unit) and set(self.options) <= set(now.options)

    def encoder(self) -> Callable[[Sequence[Any]], Columns]:
        """From everyone's answers to this feature's columns."""
        known, width = list(filter(self.knows, self.options)), len(self.columns)
        if self.encoding == "number":
            return lambda answers: [answers]
        if self.encoding == "blank":
            return lambda answers: [[answer is None for answer in answers]]
        if self.encoding == "rank":
            ranks = {option: float(self.options.index(option)) for option in known}
            return lambda answers: [list(map(ranks.get, answers))]
        if self.encoding == "one_hot":
            places = {option: place for place, option in enumerate(known)}
            table = np.array(
                [[*(option == each for option in known), math.nan] for each in self._indicated], np.float32
            )
            return lambda answers: table.take([places.get(answer, -1) for answer in answers], axis=1)
        return lambda answers: list(zip(*map(_on_the_dial, answers), strict=True))[:width]


@cache
def _on_the_dial(answer: time | str | None) -> tuple[float, float, float]:
    """Times lie on a circle, so that 00:30 is an hour after 23:30. A skipped meal is its centre."""
    if not isinstance(answer, time):
        return (0, 0, 1) if answer == SKIPPED else (math.nan, math.nan, math.nan)
    angle = math.tau * (60 * answer.hour + answer.minute) / (24 * 60)
    return math.sin(angle), math.cos(angle), 0


def features_of(form: type[Form], ranked: bool = False, without: Collection[str] = ()) -> list[Feature]:
    return [Feature.of(each, ranked) for each in form.questions.values() if each.is_factor and each.name not in without]


class Encoder:
    """From forms to a matrix with these features, in this order. Raises `ValueError` if the form cannot give one."""

    def __init__(self, form: type[Form], features: Sequence[Feature], extras: type[Form] = Form) -> None:
        self.features = list(features)
        self.columns = [column for feature in features for column in feature.columns]
        self._steps = [(_getter(feature, form, extras), feature.encoder()) for feature in features]
        stand_ins = (encode([each.stand_in]) for each, (_, encode) in zip(features, self._steps, strict=True))
        self._stand_ins = np.array([column for columns in stand_ins for column in columns], np.float32).T

    def __call__(self, forms: Sequence[Form]) -> Matrix:
        if not forms:
            return np.empty((0, len(self.columns)), np.float32)
        columns = [column for get, encode in self._steps for column in encode(list(map(get, forms)))]
        matrix = np.ascontiguousarray(np.array(columns, np.float32).T)
        np.copyto(matrix, self._stand_ins, where=np.isnan(matrix))
        return matrix


def _getter(feature: Feature, form: type[Form], extras: type[Form]) -> Callable[[Any], Any]:
    name = feature.name
    if feature.derived and feature.derived in form.derived:
        return attrgetter(feature.derived)
    if feature.derived or not (question := form.questions.get(name) or extras.questions.get(name)):
        raise ValueError(f"it takes the feature {name}, which the form does not give")
    if not feature.fits(question):
        raise ValueError(f"it encodes the feature {name} in a way that the form's question does not allow")
    return attrgetter(question.attribute) if name in form.questions else lambda answers: (answers.extra or {}).get(name)
