"""The kinds of column, each of which turns its cells into answers."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Any

from weighpoint.errors import FieldError
from weighpoint.files.dates import readings
from weighpoint.files.headings import MIXED
from weighpoint.files.table import Chunk, as_text
from weighpoint.forms.questions import Number
from weighpoint.forms.spelling import UNANSWERED, plain
from weighpoint.forms.units import Measurement, Unit, find_unit
from weighpoint.tasks.growth import age_on

PARTS = dict(MIXED)
COUNTED_FROM_A_DAY = re.compile(r"(?:1900-01-01|0?1/0?1/1900|[01] days?,?)(?: (\d+:.*))?")
"""A time past midnight, once it has left Excel for a CSV file or a data frame."""


class Unreadable(str):
    """Stands for a cell that could be misread, and says why. No form takes it for an answer."""

    __slots__ = ()


NO_UNIT = Unreadable("Has no unit that we read in its column of units.")
TWO_UNITS = Unreadable("Has one unit in its heading, and another in its column of units.")
NO_PART = {
    whole: Unreadable(
        f"Gives {whole.words} but no {part.words}. Give those too, 0 if none, "
        f"in the same cell or in a column whose heading has ({part.symbol}) in place of ({whole.symbol})."
    )
    for whole, part in MIXED
}
NO_DATE = Unreadable("Must be a date such as 2026-01-31 or 31 Jan 2026, or one in the order of the rest of its column.")
NO_AGE = Unreadable("Needs a date of birth, and a later date of measurement. A year before 1969 needs four digits.")


def with_its_cause(error: FieldError, answer: object) -> FieldError:
    if not isinstance(answer, Unreadable):
        return error
    return {"pointer": error["pointer"], "detail": str(answer), "code": "unreadable"}


@dataclass(frozen=True)
class Column:
    """One whose cells a form reads as they are."""

    heading: str
    position: int
    codes: Mapping[str, str]
    """Their answers, in plain spelling, with ours."""

    def read(self, chunk: Chunk) -> Sequence[Any]:
        cells = chunk.columns[self.position]
        if self.codes:
            cells = [self.codes.get(plain(as_text(cell)), cell) for cell in cells]
        return [None if cell == "" else cell for cell in cells] if "" in cells else cells


class Times(Column):
    def read(self, chunk: Chunk) -> Sequence[Any]:
        cells = super().read(chunk)
        found = filter(None, map(COUNTED_FROM_A_DAY.fullmatch, set(map(str, cells))))
        times = {time[0]: time[1] or "00:00" for time in found}
        return [times.get(str(cell), cell) for cell in cells] if times else cells


@dataclass(frozen=True)
class Amounts(Column):
    """A bare number is converted from the unit that is stated for it. A cell with a unit of its own keeps that."""

    question: Number
    unit: Unit | None
    """As its heading states it."""
    units: Column | None = None
    """The column that states it for each row."""
    parts: Column | None = None
    """The inches that go with its feet, or the pounds with its stones."""

    @property
    def is_bare(self) -> bool:
        return not (self.unit or self.units)

    @property
    def _is_named_with_its_unit(self) -> bool:
        """As `weight_kg` is, so that the form needs no conversion."""
        name, symbol = self.question.name, self.unit and self.unit.symbol
        return plain(self.heading) == name and name.endswith(f"_{symbol}") and not self.units

    def read(self, chunk: Chunk) -> Sequence[Any]:
        cells = super().read(chunk)
        if self.is_bare or self._is_named_with_its_unit:
            return cells
        units: Any = map(self._unit_of_row, self.units.read(chunk)) if self.units else [self.unit] * len(cells)
        parts = self.parts.read(chunk) if self.parts else [None] * len(cells)
        return list(map(self._convert, cells, units, parts))

    @cached_property
    def number(self) -> Callable[[object], Any]:
        """Reads just what the form does, so that no spelling escapes its unit, but leaves a bare height as it is."""
        return Number("", self.question.unit, constraints=self.question.constraints).read

    def _unit_of_row(self, cell: object) -> Unit | Unreadable:
        unit = self.unit if plain(text := as_text(cell)) in UNANSWERED else find_unit(text)
        return NO_UNIT if not unit else unit if self.unit in (None, unit) else TWO_UNITS

    def _convert(self, cell: object, unit: Unit | Unreadable, part: object) -> object:
        try:
            if isinstance(unit, Unit) and unit in PARTS:
                return self._with_its_part(cell, unit, part)
            if type(amount := self.number(cell)) is not float and part is None:
                return amount
            return unit if isinstance(unit, Unreadable) else self._measurement(amount, unit)
        except ValueError:
            return Unreadable(self.question.allowed)

    def _with_its_part(self, cell: object, unit: Unit, part: object) -> object:
        """Feet with no inches are only a part of a height: the rest is missing, or in a column that is not read."""
        smaller = PARTS[unit]
        whole, rest = self.number(_without(unit, cell)), self.number(_without(smaller, part))
        if whole is None:
            return self._convert(rest, smaller, None)
        if rest is None:
            return whole if isinstance(whole, Measurement) else NO_PART[unit]
        if {type(whole), type(rest)} != {float} or whole % 1 or not 0 <= smaller.convert(rest, unit) < 1:
            raise ValueError
        return self._measurement(whole + rest * smaller.size / unit.size, unit)

    def _measurement(self, amount: float, unit: Unit) -> Measurement:
        return Measurement(unit.convert(amount, self.question.unit or unit))


def _without(unit: Unit, cell: object) -> object:
    """`5` for `5 ft`."""
    typed = as_text(cell).lstrip("0123456789., ")
    return as_text(cell).removesuffix(typed) if find_unit(typed) is unit else cell


@dataclass(frozen=True)
class Dates(Column):
    order: str | None
    """Without one, only a date that can be read in one way is read."""

    def read(self, chunk: Chunk) -> Sequence[Any]:
        texts = list(map(as_text, super().read(chunk)))
        days = {text: self._date(text) for text in set(texts)}
        return list(map(days.get, texts))

    def _date(self, text: str) -> date | Unreadable | None:
        days = {day for order, day in readings(text).items() if self.order in (order, None)}
        return days.pop() if len(days) == 1 else None if plain(text) in UNANSWERED else NO_DATE


@dataclass(frozen=True)
class Ages(Dates):
    """From dates of birth."""

    measured: Dates | None
    as_of: date | None
    """For a row with no date of measurement."""

    def read(self, chunk: Chunk) -> Sequence[Any]:
        days = self.measured.read(chunk) if self.measured else [None] * len(chunk.lines)
        return [_age(born, day or self.as_of) for born, day in zip(super().read(chunk), days, strict=True)]


def _age(born: object, day: object) -> object:
    if not isinstance(born, date):
        return born
    return age_on(day, born) if isinstance(day, date) and day > born else NO_AGE
