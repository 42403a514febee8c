"""From a table's cells to forms' answers."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from weighpoint.files.headings import MIXED, words_of
from weighpoint.files.table import Column, as_text
from weighpoint.forms.spelling import UNANSWERED, plain
from weighpoint.forms.units import KILOGRAM, Unit, find_unit

Cells = Sequence[Column] | Mapping[int, Column]
"""Some rows of a table, as its columns by position."""

BARE_NUMBER = re.compile(r"[\d.,+\-_e]+")
"""In plain text. It is wider than what a form reads as a number, so that none can escape its column's unit."""
COUNTED_FROM_A_DAY = re.compile(r"(?:1900-01-01|0?1/0?1/1900|[01] days?,?)(?: (\d+:.*))?")
"""A time past midnight, once it has left Excel for a CSV file or a data frame."""


class Ambiguous(str):
    """Stands for a cell that could be misread, and says why. No form takes it for an answer."""

    __slots__ = ()


NO_UNIT = Ambiguous("Has no unit that we read in its column of units.")
TWO_UNITS = Ambiguous("Has one unit in its heading, and another in its column of units.")
NO_PART = {
    whole: Ambiguous(
        f"Gives {whole.words} but no {part.words}. Give those too, 0 if none, "
        f"in the same cell or in a column whose heading has ({part.symbol}) in place of ({whole.symbol})."
    )
    for whole, part in MIXED
}


@dataclass(frozen=True)
class Source:
    """A column that holds answers, and how to read it."""

    position: int
    unit: Unit | None = None
    """What its heading says that a bare number is in."""
    unit_position: int | None = None
    """The column that says so for each row."""
    values: Mapping[str, str] = field(default_factory=dict)
    is_clock: bool = False
    doubts: Mapping[int, str] = field(default_factory=dict)
    """For a weight with no unit: columns such as `Unit`, which may be about it, or about something else."""

    def read(self, cells: Cells) -> Column:
        column = cells[self.position]
        if self.values:
            column = [self.values.get(plain(as_text(cell)), cell) for cell in column]
        if self.unit_position is not None:
            units = map(as_text, cells[self.unit_position])
            column = list(map(_with_unit, column, map(self._unit_of_row, units)))
        elif self.unit:
            column = [_with_unit(cell, self.unit) for cell in column]
        for position, heading in self.doubts.items():
            doubt = Ambiguous(f"May be in the unit that {heading} gives. If so, rename that column Weight unit.")
            units = map(as_text, cells[position])
            column = [
                _with_unit(cell, doubt) if _is_not_kilograms(unit) else cell
                for cell, unit in zip(column, units, strict=True)
            ]
        if self.is_clock:
            column = [cell if type(cell) is str and len(cell) < len("1/1/1900") else _as_time(cell) for cell in column]
        # A form reads `None` sooner than an empty cell, and says of it that it is required.
        return [None if cell == "" else cell for cell in column] if "" in column else column

    def _unit_of_row(self, text: str) -> Unit | Ambiguous:
        unit = self.unit if plain(text) in UNANSWERED else find_unit(text)
        return NO_UNIT if not unit else unit if self.unit in (None, unit) else TWO_UNITS


def _with_unit(cell: object, unit: Unit | Ambiguous) -> object:
    """A cell that has a unit of its own keeps it."""
    if not BARE_NUMBER.fullmatch(text := plain(as_text(cell))):
        return cell
    if isinstance(unit, Ambiguous):
        return unit
    if "e" in text:
        with suppress(ValueError):
            text = as_text(float(text.replace(",", ".")))
    return f"{text} {unit.symbol}"


def _is_not_kilograms(text: str) -> bool:
    words = words_of(text)
    masses = {unit for unit in map(find_unit, words) if unit and unit.dimension == "mass"}
    return "imperial" in words or bool(masses - {KILOGRAM})


def _whole(cell: object) -> object:
    """Feet with no inches are only a part of a height: the rest is missing, or in a column that we do not read."""
    unit = find_unit(as_text(cell).lstrip("0123456789., "))
    return NO_PART.get(unit, cell) if unit else cell


def _as_time(cell: object) -> object:
    found = COUNTED_FROM_A_DAY.fullmatch(as_text(cell))
    return (found[1] or "00:00") if found else cell


@dataclass(frozen=True)
class Layout:
    """Where one table keeps what we need."""

    sources: Mapping[str, Sequence[Source]]
    """By our name. Feet and inches may have a column each."""
    questions: Sequence[str]
    extras: Sequence[str]
    others: Sequence[str]
    absent: Sequence[str]
    """The questions and extras that have no column."""

    @cached_property
    def positions(self) -> dict[str, int]:
        return {name: sources[0].position for name, sources in self.sources.items()}

    @cached_property
    def used(self) -> set[int]:
        """The positions of all the columns that are read."""
        sources = [source for each in self.sources.values() for source in each]
        return {
            at for source in sources for at in (source.position, source.unit_position, *source.doubts) if at is not None
        }

    def forms(self, cells: Cells) -> list[dict[str, Any]]:
        """Each row's answers, by the form's names."""
        forms = self._records(self.questions, cells)
        if self.extras:
            for form, extra in zip(forms, self._records(self.extras, cells), strict=True):
                nested = extra.pop("extra", None)  # as JSON Lines may give them
                answered = {name: answer for name, answer in extra.items() if answer is not None}
                form["extra"] = nested | answered if isinstance(nested, dict) else answered
        return forms

    def answers(self, row: Sequence[Any]) -> dict[str, Any]:
        """As `forms`, for one row."""
        return self.forms({position: [row[position]] for position in self.used})[0]

    def further(self, row: Sequence[Any]) -> dict[str, Any]:
        """A row's cells in the further columns that were asked for."""
        cells = {position: [row[position]] for position in self.used}
        return {name: self._read(name, cells)[0] for name in self.others}

    def _records(self, names: Sequence[str], cells: Cells) -> list[dict[str, Any]]:
        rows = zip(*(self._read(name, cells) for name in names), strict=True)
        return [dict(zip(names, row, strict=True)) for row in rows]

    def _read(self, name: str, cells: Cells) -> Column:
        first, *others = self.sources[name]
        column = first.read(cells)
        if others:
            texts = (map(as_text, row) for row in zip(column, *(each.read(cells) for each in others), strict=True))
            column = [" ".join(text for text in row if plain(text) not in UNANSWERED) or None for row in texts]
        return list(map(_whole, column)) if first.unit in NO_PART or first.unit_position is not None else column
