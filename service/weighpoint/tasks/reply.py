"""What the replies of all tasks share."""

from functools import partial
from operator import is_, not_
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

from weighpoint.errors import Caution, FieldError, InvalidAnswers

Cautions = Annotated[
    list[Caution], Field(description="Show these wherever the result is shown. The urgent come first.")
]


def when_it_applies(description: str) -> Any:
    """A field that is left out, not null, where it does not apply."""
    return Field(None, description=description, exclude_if=partial(is_, None))


def when_any(description: str) -> Any:
    """A list that is left out where it is empty."""
    return Field(default_factory=list, description=description, exclude_if=not_)


class Result(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", hide_input_in_errors=True)


class ModelInfo(Result):
    name: str
    version: str
    trained_on: str


class Baseline(Result):
    """The made-up person that contributions are measured against."""

    answers: dict[str, Any]
    probability: float = Field(description="Their probability of the explained label.")


class Explanation(Result):
    label: str = Field(description="Of two labels, always the one of interest. Of more, the predicted one.")
    baseline: Baseline
    contributions: dict[str, float] = Field(
        description="By answer. With the baseline's probability, they add up to the explained label's."
    )
    attention: dict[str, float] | None = when_it_applies("The Bi-LSTM's weight for each step, as training steered it.")
    note: str


class Item(Result):
    id: str | int | None = when_it_applies("In a batch: the item's own.")


class Reply(Item):
    prediction: str = Field(description="The most probable label. Of a forecast, the median level.")
    probabilities: dict[str, float] = Field(description="Every label, in order, summing to 1.")
    model: ModelInfo
    explanation: Explanation | None = when_it_applies("With `explain`.")


class TwoLabelReply(Reply):
    base_rate: float | None = Field(description="The share with the label of interest, in the model's training data.")


class Rejection(Item):
    """In place of a reply, for one item of many that could not be scored."""

    errors: list[FieldError]
    cautions: list[Caution] = when_any("Those of the person who was refused.")

    def as_error(self) -> InvalidAnswers:
        return InvalidAnswers(self.errors, self.cautions)
