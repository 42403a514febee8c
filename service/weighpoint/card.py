"""`card.json`: what a model is, what it rests on, and how to tell that it is intact."""

from datetime import date
from functools import cached_property
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from weighpoint.forms.extras import MAX_EXTRAS, Extra
from weighpoint.forms.features import Feature

# Not `tuple[float, float]`, whose JSON Schema some client generators cannot read.
Span = Annotated[tuple[float, ...], Field(min_length=2, max_length=2)]


class CardPart(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Metric(CardPart):
    name: str
    data: str = Field(description="The rows that it was measured on.")
    group: str = "all"
    rows: int
    value: float
    interval: Span | None = Field(None, description="95% confidence interval.")


class Requirement(CardPart):
    """A limit on one answer, narrower than the form's."""

    minimum: float | None = None
    maximum: float | None = None
    one_of: list[str] | None = None

    def allows(self, answer: Any) -> bool:
        return answer is None or (
            (self.minimum is None or answer >= self.minimum)
            and (self.maximum is None or answer <= self.maximum)
            and (not self.one_of or answer in self.one_of)
        )

    def __str__(self) -> str:
        if self.one_of:
            return " or ".join(self.one_of)
        if self.maximum is None:
            return f"{self.minimum:g} or more"
        return f"{self.maximum:g} or less" if self.minimum is None else f"from {self.minimum:g} to {self.maximum:g}"


class KnownOutput(CardPart):
    """Made-up answers, and what the model gave for them when it was written."""

    answers: dict[str, Any]
    probabilities: list[float]
    outputs: dict[str, list[float]] = Field({}, description="Those of the graph's other outputs that its task reads.")


class Description(CardPart):
    """The part of a card that a recipe has to say."""

    summary: str
    trained_on: str
    outcome: str
    covers: str
    base_rate: float | None = Field(None, description="The share with the label of interest, in the training data.")
    bmi_bands: bool = Field(False, description="Whether its labels are the bands of BMI that the API documents.")
    needs: list[str] = Field([], description="The optional questions and extras that this model needs answered.")
    requires: dict[str, Requirement] = Field({}, description="Other answers are refused with a 422.")
    extras: list[Extra] = Field(
        [], max_length=MAX_EXTRAS, description="The questions of its own that it takes under `extra`."
    )
    limits: list[str]
    factors: list[str] = Field(description="The features that it looks at.")
    threshold: float | None = Field(None, description="The probability from which a risk is `elevated`.")
    settings: dict[str, Any] = Field({}, description="What training chose.")
    metrics: list[Metric]


class Card(Description):
    format_version: Literal[3]
    task: str
    name: str
    version: str
    sha256: str
    trained: date | None = Field(description="Null if it was written in format 1, as is `data_sha256`.")
    data_sha256: str | None = Field(description="Of the training rows' features.")
    features: list[Feature] = Field(description="What its graph takes, in order.")
    labels: list[str]
    ranges: dict[str, Span] = Field(description="Each number's range in the training data, without the extremes.")
    libraries: dict[str, str]
    references: list[KnownOutput] = Field(min_length=1)

    @cached_property
    def known_options(self) -> dict[str, set[object]]:
        """For each choice, the answers that mean to the model what they say. `None` is one."""
        return {each.name: {None, *filter(each.knows, each.options)} for each in self.features if each.options}
