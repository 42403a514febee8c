"""The shapes of replies, for callers in Python and for OpenAPI."""

from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from weighpoint.errors import FieldError
from weighpoint.growth import Category
from weighpoint.model import ModelInfo


def when_it_applies(description: str) -> Any:
    """A field that is left out, not null, where it does not apply."""
    return Field(None, description=description, exclude_if=lambda value: value is None)


class Result(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Baseline(Result):
    """The made-up person that contributions are measured against."""

    answers: dict[str, Any]
    probability: float = Field(description="Their probability of the predicted label.")


class Explanation(Result):
    baseline: Baseline
    contributions: dict[str, float] = Field(
        description="By answer. With the baseline's probability, they add up to the predicted label's."
    )
    attention: dict[str, float] | None = when_it_applies("The Bi-LSTM's attention weight for each step.")
    note: str


class Reply(Result):
    prediction: str = Field(description="The most probable label.")
    probabilities: dict[str, float] = Field(description="Every label, in order, summing to 1.")
    model: ModelInfo
    explanation: Explanation | None = when_it_applies("With `explain`.")


class Rejection(Result):
    """In place of a reply, for one item of many that could not be scored."""

    errors: list[FieldError]


class BmiForAge(Result):
    """Against the WHO 2007 growth reference."""

    z: float
    percentile: float
    category: Category


class WeightRange(Result):
    """At the person's height, both ends included. An open end is null."""

    min_kg: float | None
    max_kg: float | None


class ObesityLevelExplanation(Explanation):
    level_weight: WeightRange | None = when_it_applies("For an adult: the weights of the predicted level.")
    normal_weight: WeightRange | None = when_it_applies("For an adult: the weights that count as normal.")


class ObesityLevelReply(Reply):
    bmi: float
    bmi_for_age: BmiForAge | None = when_it_applies("Under 18.")
    explanation: ObesityLevelExplanation | None = when_it_applies("With `explain`.")


class DietAdherenceReply(Reply):
    unanswered: list[str] = Field(description="The factors that were left out, and so counted as unknown.")


class ObesityRiskReply(Reply):
    elevated: bool = Field(description="Whether the probability of `obese` reaches the screening threshold.")
    threshold: float


REPLIES: dict[str, type[Reply]] = {
    "obesity-level": ObesityLevelReply,
    "diet-adherence": DietAdherenceReply,
    "obesity-risk": ObesityRiskReply,
}
