"""The shapes of replies that every task shares."""

from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from weighpoint.errors import FieldError


def when_it_applies(description: str) -> Any:
    """A field that is left out, not null, where it does not apply."""
    return Field(None, description=description, exclude_if=lambda value: value is None)


class Result(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


@dataclass(frozen=True)
class ModelInfo:
    name: str
    version: str
    trained_on: str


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
