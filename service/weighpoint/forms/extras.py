"""A user's own predictors, which a model's card adds to its task's form."""

from collections.abc import Container, Sequence
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, create_model

from weighpoint.errors import InvalidAnswers
from weighpoint.forms.form import Form
from weighpoint.forms.questions import Choice, Flag, Number, Question

MAX_EXTRAS = 32


class Extra(BaseModel):
    """It may be left unanswered, unless the card's `needs` names it."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    name: str
    kind: Literal["number", "flag", "choice"]
    options: list[str] = Field([], description="Of a choice.")
    minimum: float = Field(-1e9, description="Of a number.")
    maximum: float = Field(1e9, description="Of a number.")

    def as_field(self, required: bool) -> Any:
        kind: Any
        question: Question
        bounds: dict[str, Any] = {}
        if self.kind == "number":
            kind, question, bounds = float, Number(self.name), {"ge": self.minimum, "le": self.maximum}
        elif self.kind == "flag":
            kind, question = bool, Flag(self.name)
        else:
            kind, question = Literal[*self.options], Choice(self.name, {option: option for option in self.options})
        if required:
            return Annotated[kind, question], Field(alias=self.name, **bounds)
        return Annotated[kind | None, question], Field(None, alias=self.name, **bounds)


class Extensible(Form):
    extra: dict[str, Any] | None = Field(None, description="Answers to the questions that your own model's card adds.")


def extras_form(extras: Sequence[Extra], needs: Container[str] = ()) -> type[Form]:
    fields = {f"extra_{place}": extra.as_field(extra.name in needs) for place, extra in enumerate(extras)}
    return create_model("Extras", __base__=Form, **fields)


def with_checked_extras(form: Extensible, extras: type[Form]) -> Extensible:
    """Raises `InvalidAnswers`, pointing into `extra`."""
    if not extras.questions:
        raise InvalidAnswers.at("extra", "Must be left out: this model takes no extras.", "unknown_field")
    try:
        return form.model_copy(update={"extra": extras.read(form.extra or {}).model_dump()})
    except InvalidAnswers as invalid:
        raise InvalidAnswers(
            [{**each, "pointer": "#/extra" + each["pointer"][1:]} for each in invalid.errors]
        ) from None
