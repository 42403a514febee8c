"""What can go wrong. No message holds an answer, so every one is safe to show and to log."""

from collections.abc import Iterable

from typing_extensions import TypedDict


class FieldError(TypedDict):
    """What is wrong at one place in a request."""

    pointer: str
    detail: str


def field_error(field: str | None, detail: str) -> FieldError:
    """An error at a field, or at the whole document."""
    if field is None:
        return {"pointer": "#", "detail": detail}
    return {"pointer": "#/" + field.replace("~", "~0").replace("/", "~1"), "detail": detail}


class WeighpointError(Exception):
    """A fault that the user can mend from its message."""

    status = 400


class InvalidAnswers(WeighpointError, ValueError):
    status = 422

    def __init__(self, errors: list[FieldError]) -> None:
        super().__init__(errors)
        self.errors = errors

    @classmethod
    def at(cls, field: str | None, detail: str) -> "InvalidAnswers":
        return cls([field_error(field, detail)])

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
