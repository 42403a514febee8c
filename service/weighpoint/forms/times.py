"""The kinds of question that ask for a time of day, or for a date."""

import re
from collections.abc import Container
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, time
from decimal import Decimal
from functools import cached_property
from numbers import Real
from typing import Any, ClassVar, Literal, get_args

from pydantic_core import CoreSchema, PydanticCustomError, core_schema

from weighpoint.forms.questions import Question
from weighpoint.forms.spelling import LONGEST_ANSWER, spelling_of

SKIPPED = "skipped"


@dataclass(frozen=True, eq=False)
class Clock(Question):
    """For a `time`, with `Literal["skipped"]` if it can be."""

    likelier_later: Container[int] = ()
    """The hours, as on a clock's face, that are implausible if read by the 24-hour clock."""

    _WORDS: ClassVar = {"noon": "12pm", "midday": "12pm", "midnight": "12am"}
    _TYPED = re.compile(
        r"(?!0\.)"  # 0.54 is a spreadsheet's 13:00, as a share of the day
        r"(?P<hour>[0-9]{1,2})(?:[:.h](?P<minute>[0-5][0-9])(?P<seconds>:[0-5][0-9](?:\.[0-9]+)?)?)?"
        r"_?(?:(?P<half>[ap])\.?_?m\.?)?"
    )

    @cached_property
    def skippable(self) -> bool:
        return Literal["skipped"] in get_args(self.annotation)

    @property
    def answers(self) -> str:
        return f"a time such as 20:30, 20:30:00 or 8:30 pm{f', or {SKIPPED}' if self.skippable else ''}"

    def respell(self, spelling: str) -> time | str:
        if self.skippable and spelling == SKIPPED:
            return SKIPPED
        if not (typed := self._TYPED.fullmatch(self._WORDS.get(spelling, spelling))):
            raise ValueError
        hour, minute, half = int(typed["hour"]), int(typed["minute"] or 0), typed["half"]
        if half and 1 <= hour <= 12:
            return time(hour % 12 + 12 * (half == "p"), minute)
        if half or not typed["minute"] or hour >= 30:  # a spreadsheet counts on past midnight
            raise ValueError
        by_24_hours = spelling.startswith("0") or (hour >= 10 and typed["seconds"])
        if hour in self.likelier_later and not by_24_hours:
            raise PydanticCustomError("ambiguous_time", "Could be before or after noon. Add am or pm.")
        return time(hour % 24, minute)

    @cached_property
    def _usual(self) -> dict[object, time]:
        """HH:MM, which a look-up reads ten times as fast as the pattern does."""
        hours = (hour for hour in range(24) if hour < 10 or hour not in self.likelier_later)
        return {f"{hour:02}:{minute:02}": time(hour, minute) for hour in hours for minute in range(60)}

    def read(self, answer: object) -> object:
        if type(answer) is not str and isinstance(answer, Real | Decimal) and spelling_of(answer) != "nan":
            raise PydanticCustomError("invalid", self.allowed)  # 20.25 may as well be a quarter past
        return (type(answer) is str and self._usual.get(answer)) or super().read(answer)

    def schema(self, declared: CoreSchema) -> CoreSchema:
        return core_schema.no_info_before_validator_function(self.read, declared)

    def shape(self, declared: dict[str, Any]) -> dict[str, Any]:
        clear = "0[0-9]|1[3-9]|2[0-3]" if 10 in self.likelier_later else "[01][0-9]|2[0-3]"
        clock = f"({clear}):[0-5][0-9]|([01][0-9]|2[0-3])(:[0-5][0-9]){{2}}|(1[0-2]|[1-9]):[0-5][0-9] [ap]m"
        return self._one_of({"type": "string", "pattern": f"^({clock}{f'|{SKIPPED}' if self.skippable else ''})$"})

    def hints(self) -> dict[str, Any]:
        return {"x-clock": {"skippable": self.skippable}}


@dataclass(frozen=True, eq=False)
class Day(Question):
    """For a `date`. With a time, it is the day on the writer's own calendar, whatever the zone."""

    FIRST, LAST = date(1900, 1, 1), date(2199, 12, 31)

    @property
    def answers(self) -> str:
        return "a date such as 2026-01-31, or a date and time such as 2026-01-31T07:30"

    def read(self, answer: object) -> object:
        day = answer
        if isinstance(answer, str) and len(answer) <= LONGEST_ANSWER:
            with suppress(ValueError):
                day = datetime.fromisoformat(answer.strip())
        if isinstance(day, date) and self.FIRST.year <= day.year <= self.LAST.year:
            return day.date() if isinstance(day, datetime) else day
        return super().read(answer)

    def standard(self, declared: CoreSchema) -> CoreSchema:
        day = core_schema.date_schema(ge=self.FIRST, le=self.LAST)
        text = core_schema.chain_schema([core_schema.str_schema(pattern=r"^[0-9]{4}-[0-9]{2}-[0-9]{2}$"), day])
        return core_schema.tagged_union_schema({date: day, str: text}, type)
