"""`card.json`: what a model is, what it rests on, and how to tell that it is intact."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

FORMAT_VERSION: Literal[1] = 1


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Metric(Record):
    name: str
    data: str = Field(description="The rows that it was measured on.")
    group: str = "all"
    rows: int
    value: float
    interval: tuple[float, float] | None = Field(None, description="95% confidence interval.")


class Requirement(Record):
    """A limit on one answer, narrower than the form's."""

    minimum: float | None = None
    one_of: list[str] | None = None

    def allows(self, answer: Any) -> bool:
        return (self.minimum is None or answer >= self.minimum) and (not self.one_of or answer in self.one_of)

    def __str__(self) -> str:
        return " or ".join(self.one_of) if self.one_of else f"{self.minimum:g} or more"


class Reference(Record):
    """Made-up answers, and what the model gave for them when it was written."""

    answers: dict[str, Any]
    probabilities: list[float]


class Description(Record):
    """The part of a card that training has to say."""

    summary: str
    trained_on: str
    outcome: str
    covers: str
    requires: dict[str, Requirement] = Field({}, description="Other answers are refused with a 422.")
    limits: list[str]
    factors: list[str] = Field(description="What the model looks at.")
    threshold: float | None = Field(None, description="The probability from which a risk is `elevated`.")
    settings: dict[str, Any] = Field({}, description="What training chose.")
    metrics: list[Metric]


class Card(Description):
    format_version: Literal[1]
    task: str
    name: str
    version: str
    sha256: str
    features: list[str]
    labels: list[str]
    ranges: dict[str, tuple[float, float]] = Field(description="Each number's range in the training data.")
    libraries: dict[str, str]
    references: list[Reference] = Field(min_length=1)
