"""`card.json`: what a model is, what it rests on, and how to tell that it is intact.

These are msgspec's types, since loading Pydantic's model classes takes as long as scoring 5,000 rows.
"""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

FORMAT_VERSION: Literal[1] = 1

# Not `tuple[float, float]`, whose JSON Schema some client generators cannot read.
Span = Annotated[tuple[float, ...], Meta(min_length=2, max_length=2)]


class Record(Struct, frozen=True, forbid_unknown_fields=True):
    pass


class Metric(Record, frozen=True, kw_only=True):
    name: str
    data: Annotated[str, Meta(description="The rows that it was measured on.")]
    group: str = "all"
    rows: int
    value: float
    interval: Annotated[Span | None, Meta(description="95% confidence interval.")] = None


class Requirement(Record, frozen=True):
    """A limit on one answer, narrower than the form's."""

    minimum: float | None = None
    one_of: list[str] | None = None

    def allows(self, answer: Any) -> bool:
        return (self.minimum is None or answer >= self.minimum) and (not self.one_of or answer in self.one_of)

    def __str__(self) -> str:
        return " or ".join(self.one_of) if self.one_of else f"{self.minimum:g} or more"


class Reference(Record, frozen=True):
    """Made-up answers, and what the model gave for them when it was written."""

    answers: dict[str, Any]
    probabilities: list[float]


class Description(Record, frozen=True, kw_only=True):
    """The part of a card that training has to say."""

    summary: str
    trained_on: str
    outcome: str
    covers: str
    requires: Annotated[dict[str, Requirement], Meta(description="Other answers are refused with a 422.")] = {}
    limits: list[str]
    factors: Annotated[list[str], Meta(description="What the model looks at.")]
    threshold: Annotated[float | None, Meta(description="The probability from which a risk is `elevated`.")] = None
    settings: Annotated[dict[str, Any], Meta(description="What training chose.")] = {}
    metrics: list[Metric]


class Card(Description, frozen=True, kw_only=True):
    format_version: Literal[1]
    task: str
    name: str
    version: str
    sha256: str
    features: list[str]
    labels: list[str]
    ranges: Annotated[dict[str, Span], Meta(description="Each number's range in the training data.")]
    libraries: dict[str, str]
    references: Annotated[list[Reference], Meta(min_length=1)]
