"""A reply as plain values, for the interfaces that cannot hold it as JSON: files, data frames and FHIR."""

from collections.abc import Iterator
from datetime import date
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NamedTuple, Union, get_args, get_origin

from pydantic import BaseModel

from weighpoint.tasks.reply import Reply

PLAIN = (str, float, int, bool, date)
LAID_OUT_APART = {"id", "probabilities", "explanation"}
"""Each interface has its own place for these, or none."""


class Part(NamedTuple):
    """A field of a reply: either a plain value of type `kind`, or a model with `parts` of its own."""

    name: str
    kind: type
    is_list: bool
    parts: tuple["Part", ...]

    def leaves(self) -> Iterator[tuple["Part", ...]]:
        """The way from here to each plain value."""
        if not self.parts:
            yield (self,)
        for part in self.parts:
            yield from ((self, *rest) for rest in part.leaves())


@cache
def flatten(model: type[BaseModel]) -> tuple[Part, ...]:
    """The fields of a reply, in order. Raises `TypeError` for a type that would otherwise be lost in silence."""
    parts = []
    for name, field in model.model_fields.items():
        if name in LAID_OUT_APART and issubclass(model, Reply):
            continue
        is_list = get_origin(kind := _bare(field.annotation)) is list
        kind = _bare(get_args(kind)[0]) if is_list else kind
        is_model = isinstance(kind, type) and issubclass(kind, BaseModel)
        if not is_model and kind not in PLAIN:
            raise TypeError(f"{model.__name__}.{name} cannot be flattened: it is a {field.annotation}.")
        parts.append(Part(name, kind, is_list, flatten(kind) if is_model else ()))
    return tuple(parts)


def _bare(annotation: Any) -> Any:
    """Without `| None` or constraints, and with a `Literal` as the type of its options."""
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return _bare(arguments[0])
    if origin not in (Union, UnionType, Literal):
        return annotation
    kinds = set(map(type if origin is Literal else _bare, arguments)) - {NoneType}
    return kinds.pop() if len(kinds) == 1 else annotation
