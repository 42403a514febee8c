"""The kinds of question. Each knows its wording, what it allows, and how people spell its answers."""

import math
import re
import struct
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from enum import Enum
from functools import cache, cached_property
from numbers import Real
from typing import Any

from pydantic_core import CoreSchema, core_schema

INVALID = object()
SKIPPED = "skipped"
UNANSWERED = frozenset({"", "unknown", "na", "n/a", "null"})
YES = ("yes", "y", "true", "1", "1.0")
NO = ("no", "n", "false", "0", "0.0")

Encoder = Callable[[Any], bytes]
"""From a standard answer to its features, as float32."""
as_float32: Encoder = struct.Struct("f").pack


def plain(text: str) -> str:
    """Text without what typing changes: letter case, outer spaces, a space for an underscore."""
    return "_".join(unicodedata.normalize("NFKC", text).casefold().replace("_", " ").split())


def _spelling_of(answer: object) -> str:
    match answer:
        case None:
            return ""
        case list() | dict():
            raise ValueError
        case Enum():
            return str(answer.value)
        case Real() if not isinstance(answer, int):
            return str(float(answer))
    return str(answer)


def _packed(*numbers: float) -> bytes:
    return b"".join(map(as_float32, numbers))


@dataclass(frozen=True, eq=False)
class Question(ABC):
    """Standard answers are checked inside pydantic-core; only other spellings reach Python."""

    text: str
    _: KW_ONLY
    also_called: str | None = None
    loinc: str | None = None

    @property
    @abstractmethod
    def allowed(self) -> str:
        """What a valid answer is, as a sentence."""

    @abstractmethod
    def standard(self) -> CoreSchema:
        """The answers that need no respelling."""

    @abstractmethod
    def respell(self, spelling: str) -> object:
        """The standard answer for a plain spelling. Raises `ValueError` if there is none."""

    @abstractmethod
    def shape(self) -> dict[str, Any]:
        """The standard answers, as JSON Schema."""

    @abstractmethod
    def columns(self, name: str) -> list[str]:
        """Names for the numbers that `encode` gives."""

    @property
    @abstractmethod
    def encode(self) -> Encoder:
        """As numbers that imply no order among choices; NaN if unanswered."""

    @property
    def rank(self) -> Encoder:
        """As one number."""
        return as_float32

    def schema(self, optional: bool) -> CoreSchema:
        """A bad answer gives `INVALID`, and raises nothing, so that a form can still judge the good ones together."""

        def read(answer: object) -> object:
            try:
                text = answer if type(answer) is str else _spelling_of(answer)
                spelling = text and plain(text)
                return None if optional and spelling in UNANSWERED else self.respell(spelling)
            except (ValueError, OverflowError):
                return INVALID

        respelled = core_schema.no_info_plain_validator_function(read)
        schema = core_schema.union_schema([self.standard(), respelled], mode="left_to_right")
        return core_schema.nullable_schema(schema) if optional else schema

    def json_schema(self, name: str, optional: bool) -> dict[str, Any]:
        shape = self.shape()
        if optional:
            shape |= {"type": [shape["type"], "null"], "default": None}
            if "enum" in shape:
                shape["enum"].append(None)
        title = name.replace("_", " ").title()
        return {"title": title, "description": f"{self.text} {self.allowed}", "x-question": self.text, **shape}


@dataclass(frozen=True, eq=False)
class Choice(Question):
    options: Mapping[Any, str]
    """Each standard answer, with its wording."""
    spellings: Mapping[str, object] = field(default_factory=dict)

    @cached_property
    def allowed(self) -> str:
        return f"Must be one of: {', '.join(self.options)}."

    def standard(self) -> CoreSchema:
        return core_schema.literal_schema(list(self.options))

    @cached_property
    def _by_spelling(self) -> dict[str, object]:
        worded = {plain(wording): option for option, wording in self.options.items()}
        return {**worded, **{plain(str(option)): option for option in self.options}, **self.spellings}

    def respell(self, spelling: str) -> object:
        if spelling not in self._by_spelling:
            raise ValueError
        return self._by_spelling[spelling]

    def shape(self) -> dict[str, Any]:
        return {"type": "string", "enum": list(self.options), "x-wording": list(self.options.items())}

    def columns(self, name: str) -> list[str]:
        return [f"{name}={option}" for option in self._marked]

    @property
    def _marked(self) -> list[object]:
        options = list(self.options)
        return options[1:] if len(options) == 2 else options

    @cached_property
    def encode(self) -> Encoder:
        known = {option: _packed(*(option == mark for mark in self._marked)) for option in self.options}
        return {**known, None: _packed(math.nan) * len(self._marked)}.__getitem__

    @cached_property
    def rank(self) -> Encoder:
        return {option: _packed(rank) for rank, option in enumerate(self.options)}.__getitem__


class YesNo(Choice):
    """Answered `"yes"` or `"no"`."""

    def __init__(self, text: str, also_called: str | None = None) -> None:
        spellings = dict.fromkeys(NO, "no") | dict.fromkeys(YES, "yes")
        super().__init__(text, {"no": "No", "yes": "Yes"}, spellings, also_called=also_called)


class Flag(Choice):
    """Answered `true` or `false`."""

    allowed = "Must be true or false."

    def __init__(self, text: str) -> None:
        spellings = dict.fromkeys(NO, False) | dict.fromkeys(YES, True)
        super().__init__(text, {False: "No", True: "Yes"}, spellings)

    def standard(self) -> CoreSchema:
        words = core_schema.literal_schema(["true", "false", "True", "False", "TRUE", "FALSE", "yes", "no", "1", "0"])
        from_text = core_schema.chain_schema([words, core_schema.bool_schema()])
        return core_schema.tagged_union_schema({bool: core_schema.bool_schema(), str: from_text}, type)

    def shape(self) -> dict[str, Any]:
        return {"type": "boolean", "x-wording": list(self.options.items())}


@dataclass(frozen=True, eq=False)
class Number(Question):
    low: float
    high: float
    unit: str | None = None
    wording: Mapping[int, str] = field(default_factory=dict)
    """For a scale: what its whole numbers mean."""

    @cached_property
    def allowed(self) -> str:
        return f"Must be a number from {self.low:g} to {self.high:g}{f' {self.unit}' if self.unit else ''}."

    def standard(self) -> CoreSchema:
        number = core_schema.float_schema(ge=self.low, le=self.high, allow_inf_nan=False)
        # By exact type, since a float alone would take `true` for 1.
        return core_schema.tagged_union_schema(dict.fromkeys([float, int, str], number), type)

    @cached_property
    def _by_wording(self) -> dict[str, float]:
        return {plain(words): float(number) for number, words in self.wording.items()}

    def parse(self, spelling: str) -> float:
        # No answer reaches 1,000, so a comma can only be a decimal one.
        number = spelling.removesuffix(self.unit or "").rstrip("_").replace(",", ".")
        if "_" in number:  # `float` would join the digits around it
            raise ValueError
        return float(number)

    def respell(self, spelling: str) -> float:
        number = self._by_wording[spelling] if spelling in self._by_wording else self.parse(spelling)
        if not self.low <= number <= self.high:
            raise ValueError
        return number

    def shape(self) -> dict[str, Any]:
        hints = {"x-unit": self.unit, "x-wording": list(self.wording.items())}
        return {"type": "number", "minimum": self.low, "maximum": self.high} | {
            key: hint for key, hint in hints.items() if hint
        }

    def columns(self, name: str) -> list[str]:
        return [name]

    @property
    def encode(self) -> Encoder:
        return lambda answer: as_float32(math.nan if answer is None else answer)


class Metres(Number):
    """A height in metres, where a number a hundred times too large is centimetres."""

    @cached_property
    def allowed(self) -> str:
        centimetres = f"{self.low * 100:g} to {self.high * 100:g} cm"
        return f"Must be a number from {self.low:g} to {self.high:g} m, or from {centimetres}."

    def parse(self, spelling: str) -> float:
        number = super().parse(spelling.removesuffix("cm"))
        in_metres = not spelling.endswith("cm") and (number <= self.high or spelling.endswith("m"))
        return number if in_metres else round(number / 100, 10)

    def shape(self) -> dict[str, Any]:
        ranges = [{"type": "number", "minimum": self.low * scale, "maximum": self.high * scale} for scale in (1, 100)]
        return {"anyOf": ranges, "x-unit": self.unit}


@dataclass(frozen=True, eq=False)
class Clock(Question):
    skippable: bool = False

    _TYPED = re.compile(r"([0-9]{1,2})(?::([0-5][0-9])(?::[0-5][0-9](?:\.[0-9]+)?)?)?_?(?:([ap])\.?m\.?)?")

    @cached_property
    def allowed(self) -> str:
        return f"Must be a time as HH:MM, from 00:00 to 23:59{f', or {SKIPPED}' if self.skippable else ''}."

    @property
    def _pattern(self) -> str:
        return f"^(([01][0-9]|2[0-3]):[0-5][0-9]{f'|{SKIPPED}' if self.skippable else ''})$"

    def standard(self) -> CoreSchema:
        return core_schema.str_schema(strict=True, pattern=self._pattern)

    def respell(self, spelling: str) -> str:
        if self.skippable and spelling == SKIPPED:
            return SKIPPED
        typed = self._TYPED.fullmatch(spelling)
        if not typed:
            raise ValueError
        hour, minute, half = int(typed[1]), typed[2], typed[3]
        if half and 1 <= hour <= 12:
            return f"{hour % 12 + 12 * (half == 'p'):02}:{minute or '00'}"
        if not half and minute and (hour, minute) <= (24, "00"):
            return f"{hour % 24:02}:{minute}"
        raise ValueError

    def shape(self) -> dict[str, Any]:
        return {"type": "string", "pattern": self._pattern, "x-clock": {"skippable": self.skippable}}

    def columns(self, name: str) -> list[str]:
        return [f"{name}={part}" for part in ("sin", "cos", SKIPPED)[: 2 + self.skippable]]

    @property
    def encode(self) -> Encoder:
        return _time_or_skipped if self.skippable else _time


@cache
def _time(time: str | None) -> bytes:
    """Times lie on a circle, so that 00:30 is an hour after 23:30."""
    angle = math.nan if time is None else math.tau * (60 * int(time[:2]) + int(time[3:])) / (24 * 60)
    return _packed(math.sin(angle), math.cos(angle))


@cache
def _time_or_skipped(time: str | None) -> bytes:
    """A skipped meal is the circle's centre."""
    return _packed(0, 0, 1) if time == SKIPPED else _time(time) + _packed(math.nan if time is None else 0)
