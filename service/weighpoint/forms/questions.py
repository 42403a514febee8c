"""The kinds of question. One annotates each field of a form, with its wording and the ways to spell its answers."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property
from types import NoneType
from typing import Any, Literal, get_args, get_origin

from pydantic import GetCoreSchemaHandler, GetJsonSchemaHandler
from pydantic_core import CoreSchema, PydanticCustomError, core_schema

from weighpoint.errors import FieldError, field_error
from weighpoint.forms.spelling import NO, UNANSWERED, YES, plain, spelling_of
from weighpoint.forms.units import CENTIMETRE, KILOGRAM, METRE, Measurement, Unit, read_measurement


@dataclass(frozen=True, eq=False)
class Question(ABC):
    text: str
    _: KW_ONLY
    also_called: tuple[str, ...] = ()
    why: str = ""
    """Why it must be answered, where a person may well ask."""
    is_factor: bool = True
    """False for one that says whether or how a task applies, and that no model looks at."""
    # The rest are taken from the field that it annotates.
    name: str = ""
    attribute: str = ""
    annotation: Any = None
    constraints: Mapping[str, Any] = field(default_factory=dict)

    @property
    def required(self) -> bool:
        return NoneType not in get_args(self.annotation)

    @property
    @abstractmethod
    def answers(self) -> str:
        """What a valid answer is, in a phrase."""

    @property
    def allowed(self) -> str:
        return f"Must be {self.answers}."

    def respell(self, spelling: str) -> object:
        """The standard answer for a plain spelling. Raises `ValueError` if there is none."""
        raise ValueError

    def hints(self) -> dict[str, Any]:
        """What a client needs to ask it, as JSON Schema extensions."""
        return {}

    def error(self, answer: object) -> FieldError:
        """For an answer that it does not take."""
        with suppress(PydanticCustomError):
            if self.read(answer) is None:
                return self.unanswered()
        return self._error("invalid", self.allowed)

    def unanswered(self, by: str = "") -> FieldError:
        return self._error("required", " ".join(filter(None, [f"Is required{by}.", self.why, self.allowed])))

    def _error(self, code: str, detail: str) -> FieldError:
        return field_error(self.name, detail, code)

    def read(self, answer: object) -> object:
        try:
            spelling = spelling_of(answer)
            return None if spelling in UNANSWERED else self.respell(spelling)
        except PydanticCustomError:
            raise
        except (ValueError, OverflowError):
            raise PydanticCustomError("invalid", self.allowed) from None

    def _read_and_check(self, answer: object, check: Callable[[object], object]) -> object:
        check(standard := self.read(answer))
        return standard  # not the check's copy, which would not know a `Measurement` from a bare number

    def standard(self, declared: CoreSchema) -> CoreSchema:
        """The answers that need no respelling."""
        return declared

    def schema(self, declared: CoreSchema) -> CoreSchema:
        """Standard answers are checked inside pydantic-core. Only other spellings reach Python."""
        standard = self.standard(declared.get("schema", declared))
        return core_schema.union_schema(
            [
                standard if self.required else core_schema.nullable_schema(standard),
                core_schema.no_info_wrap_validator_function(self._read_and_check, declared),
            ],
            mode="left_to_right",
            custom_error_type="invalid",
            custom_error_message=self.allowed,
            serialization=core_schema.simple_ser_schema("any"),
        )

    def __get_pydantic_core_schema__(self, annotation: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
        declared = handler(annotation)
        question = replace(self, annotation=annotation, constraints=declared.get("schema", declared))
        return {**question.schema(declared), "metadata": {"question": question, "declared": declared}}

    def __get_pydantic_json_schema__(self, schema: CoreSchema, handler: GetJsonSchemaHandler) -> dict[str, Any]:
        while "question" not in schema.get("metadata", {}):  # the form's validators have wrapped it
            schema = schema["schema"]
        question: Question = schema["metadata"]["question"]
        shape = question.shape(handler(schema["metadata"]["declared"]))
        return {**shape, "description": f"{self.text} {question.allowed}", "x-question": self.text, **question.hints()}

    def shape(self, declared: dict[str, Any]) -> dict[str, Any]:
        """The JSON Schema of its standard answers."""
        return declared

    def _one_of(self, *shapes: dict[str, Any]) -> dict[str, Any]:
        return {"anyOf": [*shapes] if self.required else [*shapes, {"type": "null"}]}


@dataclass(frozen=True, eq=False)
class Choice(Question):
    """For a `Literal`. An option that has no `wording` is its own."""

    wording: Mapping[Any, str] = field(default_factory=dict)
    spellings: Mapping[str, object] = field(default_factory=dict)

    @cached_property
    def options(self) -> dict[Any, str]:
        """Each standard answer, with its wording."""
        literal = self.annotation if get_origin(self.annotation) is Literal else get_args(self.annotation)[0]
        return {each: self.wording.get(each, each.replace("_", " ").capitalize()) for each in get_args(literal)}

    @property
    def answers(self) -> str:
        return f"one of: {', '.join(self.options)}"

    @cached_property
    def _by_spelling(self) -> dict[str, object]:
        worded = {plain(wording): option for option, wording in self.options.items()}
        return {**worded, **{plain(str(option)): option for option in self.options}, **self.spellings}

    def respell(self, spelling: str) -> object:
        if spelling not in self._by_spelling:
            raise ValueError
        return self._by_spelling[spelling]

    def hints(self) -> dict[str, Any]:
        return {"x-wording": list(self.options.items())}


@dataclass(frozen=True, eq=False)
class YesNo(Choice):
    """For `Literal["no", "yes"]`."""

    spellings: Mapping[str, object] = field(default_factory=lambda: dict.fromkeys(NO, "no") | dict.fromkeys(YES, "yes"))


@dataclass(frozen=True, eq=False)
class Flag(Choice):
    """For a `bool`."""

    spellings: Mapping[str, object] = field(default_factory=lambda: dict.fromkeys(NO, False) | dict.fromkeys(YES, True))

    @cached_property
    def options(self) -> dict[Any, str]:
        return {False: "No", True: "Yes"}

    @property
    def answers(self) -> str:
        return "true or false"

    def standard(self, declared: CoreSchema) -> CoreSchema:
        words = core_schema.literal_schema(["true", "false", "True", "False", "TRUE", "FALSE", "yes", "no", "1", "0"])
        return core_schema.tagged_union_schema({bool: declared, str: core_schema.chain_schema([words, declared])}, type)


@dataclass(frozen=True, eq=False)
class Number(Question):
    """For a `float` with `ge` and `le`. On a scale, `wording` says what its whole numbers mean."""

    unit: Unit | None = None
    wording: Mapping[int, str] = field(default_factory=dict)
    spellings: Mapping[str, int] = field(default_factory=dict)
    loinc: str | None = None
    possible: tuple[float, float] = (0, 0)
    """Answers that are true of somebody. Outside the field's own bounds they are not covered, and are no mistake."""

    _BARE = re.compile(r"[+-]?([0-9]+([.,][0-9]*)?|[.,][0-9]+)(e[+-]?[0-9]+)?")
    _MAYBE_THOUSANDS = re.compile(r"[+-]?[1-9][0-9]{0,2},[0-9]{3}")

    @property
    def low(self) -> float:
        return float(self.constraints["ge"])

    @property
    def high(self) -> float:
        return float(self.constraints["le"])

    @property
    def answers(self) -> str:
        span = f"a number from {self.low:g} to {self.high:g}{f' {self.unit.symbol}' if self.unit else ''}"
        return f"{span}, or a weight such as 203 lb or 14 st 7 lb" if self.unit is KILOGRAM else span

    def standard(self, declared: CoreSchema) -> CoreSchema:
        # A lax float would take `true` for 1 and 8_0 for 80, and a strict one would still take NumPy's `True`.
        digits = core_schema.chain_schema([core_schema.str_schema(pattern=r"^[0-9]+(\.[0-9]+)?$"), declared])
        return core_schema.tagged_union_schema({float: declared, int: declared, str: digits}, type)

    def read(self, answer: object) -> object:
        """A `Measurement` has been converted already, from the unit that a table states."""
        return answer if isinstance(answer, Measurement) else super().read(answer)

    def error(self, answer: object) -> FieldError:
        with suppress(PydanticCustomError):
            if isinstance(number := self.read(answer), float) and self.possible[0] < number <= self.possible[1]:
                return self._error("not_covered", f"Is outside what this form covers. {self.allowed}")
        return super().error(answer)

    def _error(self, code: str, detail: str) -> FieldError:
        unit = self.unit and self.unit.symbol
        return field_error(self.name, detail, code, minimum=self.low, maximum=self.high, unit=unit)

    @cached_property
    def _by_spelling(self) -> dict[str, int]:
        return {**{plain(words): number for number, words in self.wording.items()}, **self.spellings}

    def respell(self, spelling: str) -> float:
        if spelling in self._by_spelling:
            return float(self._by_spelling[spelling])
        if self._BARE.fullmatch(spelling) and not (self.high >= 1000 and self._MAYBE_THOUSANDS.fullmatch(spelling)):
            return self.without_unit(float(spelling.replace(",", ".")))
        if not self.unit:
            raise ValueError
        return read_measurement(spelling, self.unit)

    def without_unit(self, number: float) -> float:
        return number

    def hints(self) -> dict[str, Any]:
        hints = {"x-unit": self.unit and self.unit.symbol, "x-wording": list(self.wording.items())}
        return {key: hint for key, hint in hints.items() if hint}


@dataclass(frozen=True, eq=False)
class Stature(Number):
    """A height. No body's could be both metres and centimetres, so a bare number may be either."""

    unit: Unit = METRE
    loinc: str | None = "8302-2"

    def _bounds(self, unit: Unit) -> tuple[float, float]:
        return self.unit.convert(self.low, unit), self.unit.convert(self.high, unit)

    @property
    def answers(self) -> str:
        spans = "from {:g} to {:g} m, or from {:g} to {:g} cm".format(*self._bounds(METRE), *self._bounds(CENTIMETRE))
        return f"a number {spans}, or a height such as 69 in or 5 ft 9 in"

    def without_unit(self, number: float) -> float:
        return (METRE if number <= self._bounds(METRE)[1] else CENTIMETRE).convert(number, self.unit)

    def shape(self, declared: dict[str, Any]) -> dict[str, Any]:
        spans = map(self._bounds, (METRE, CENTIMETRE))
        return self._one_of(*({"type": "number", "minimum": low, "maximum": high} for low, high in spans))
