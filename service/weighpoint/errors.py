"""What can go wrong. No error's message holds an answer, so every one is safe to show and to log."""

from collections.abc import Iterable, Sequence
from typing import Any, Literal, NotRequired, cast

from pydantic import BaseModel, ConfigDict, Field
from typing_extensions import TypedDict


class FieldError(TypedDict):
    """What is wrong at one place in a request."""

    pointer: str
    detail: str
    code: str
    minimum: NotRequired[float]
    maximum: NotRequired[float]
    unit: NotRequired[str]


class Caution(BaseModel):
    """A reason to seek advice, which outranks any chance beside it. It diagnoses nothing."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    code: str
    severity: Literal["urgent", "advice"]
    detail: str = Field(description="For the person, as it is. It says what to do.")


def pointer_to(*path: str | int) -> str:
    """A JSON Pointer, as in `#/weigh_ins/3/date`."""
    return "/".join(["#", *(str(step).replace("~", "~0").replace("/", "~1") for step in path)])


def field_error(field: str | None, detail: str, code: str = "invalid", **bounds: Any) -> FieldError:
    """An error at a field, or at the whole document. `bounds` are its `minimum`, `maximum` and `unit`."""
    pointer = pointer_to() if field is None else pointer_to(field)
    stated = {name: bound for name, bound in bounds.items() if bound is not None}
    return cast(FieldError, {"pointer": pointer, "detail": detail, "code": code, **stated})


class WeighpointError(Exception):
    """A fault that the user can mend from its message."""

    status = 400


class InvalidAnswers(WeighpointError, ValueError):
    """The `cautions` are those of the person who was refused. They are health data, so the message has none."""

    status = 422

    def __init__(self, errors: list[FieldError], cautions: Sequence[Caution] = ()) -> None:
        super().__init__(errors)
        self.errors, self.cautions = errors, list(cautions)

    def __reduce__(self) -> tuple[type["InvalidAnswers"], tuple[list[FieldError], list[Caution]]]:
        """Without the answers that a subclass may hold."""
        return InvalidAnswers, (self.errors, self.cautions)

    @classmethod
    def at(cls, field: str | None, detail: str, code: str = "invalid") -> "InvalidAnswers":
        return cls([field_error(field, detail, code)])

    def __str__(self) -> str:
        return " ".join(f"{error['pointer'][2:]}: {error['detail']}".removeprefix(": ") for error in self.errors)


class NotFound(WeighpointError, LookupError):
    status = 404

    @classmethod
    def among(cls, kind: str, known: Iterable[str]) -> "NotFound":
        return cls(f"Unknown {kind}. The {kind} must be one of: {', '.join(known)}.")


class DamagedModel(WeighpointError):
    """A model folder that cannot be trusted."""


class UnusableFile(WeighpointError):
    """A file from which no row can be relied on."""
