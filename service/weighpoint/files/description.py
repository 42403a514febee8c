"""One typed description of a table: which column is which question, in which unit, codes and order of dates."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from weighpoint.errors import UnusableFile
from weighpoint.files.columns import Ages, Amounts, Column, Dates, Times
from weighpoint.files.dates import need_no_order, order_of, order_shown, readings
from weighpoint.files.headings import MIXED, spaced, unbracketed, units_column_for
from weighpoint.files.table import Chunk, Table, as_text
from weighpoint.files.unstated_units import check_units
from weighpoint.files.wanted import BORN, Wanted, units_of
from weighpoint.forms.questions import Number
from weighpoint.forms.spelling import plain
from weighpoint.forms.times import Clock, Day
from weighpoint.forms.units import KILOGRAM, Unit

MAX_COLUMNS = 16_384  # as many as Excel has


@dataclass(frozen=True)
class Description:
    wanted: Wanted
    columns: Mapping[str, Column]
    """By our name."""
    notes: list[str]
    """What was assumed, for the user to check."""

    @property
    def is_log(self) -> bool:
        """Whether a row is one entry of a person's list, and not a whole form."""
        return self.wanted.entries is not None and self.wanted.entries.name not in self.columns

    @property
    def absent(self) -> list[str]:
        """The questions and extras that have no column."""
        listed = self.wanted.entries and self.wanted.entries.name
        return [name for name in (*self.wanted.questions, *self.wanted.extras) if name not in (*self.columns, listed)]

    def answers(self, chunk: Chunk) -> list[dict[str, Any]]:
        """Each row's, for `Form.read`."""
        names = [name for name in self.wanted.questions if name in self.columns]
        keys = [self._key(name) for name in names]
        rows = zip(*(self.columns[name].read(chunk) for name in names), strict=True)
        forms = [dict(zip(keys, row, strict=True)) for row in rows]
        for name in filter(self.columns.__contains__, ("extra", *self.wanted.extras) if self.wanted.extras else ()):
            for form, answer in zip(forms, self.columns[name].read(chunk), strict=True):
                if name == "extra":  # all together, as JSON Lines may give them
                    form["extra"] = dict(answer) if isinstance(answer, dict) else {}
                elif answer is not None:
                    form.setdefault("extra", {})[name] = answer
        return forms

    def _key(self, name: str) -> str:
        """The name `weight_kg` would tell the form a unit that the table has not stated."""
        column = self.columns[name]
        return "weight" if name == "weight_kg" and isinstance(column, Amounts) and column.is_bare else name


def describe(table: Table, wanted: Wanted) -> Description:
    """Raises `UnusableFile` unless it is plain where everything that is needed stands, and how to read it."""
    if len(table.header) > MAX_COLUMNS:
        raise UnusableFile(f"The table has {len(table.header):,} columns, and may have up to {MAX_COLUMNS:,}.")
    present = set(map(plain, table.header))
    if absent := [theirs for theirs in wanted.options.columns if plain(theirs) not in present]:
        raise UnusableFile(f"These headings are mapped, but the table lacks them: {', '.join(absent)}.")
    if missing := wanted.missing(table.header):
        raise wanted.lacking(missing)
    columns = _Header(table, wanted).columns()
    return Description(wanted, columns, [*table.notes, *check_units(table, wanted, columns)])


class _Header:
    def __init__(self, table: Table, wanted: Wanted) -> None:
        self.table, self.wanted, self.options = table, wanted, wanted.options
        self.stated_order = order_of(self.options.date_format) if self.options.date_format else None
        self.found: dict[str, dict[int, Any]] = {}
        """For each of our names, the positions of its columns, with the units that they state."""
        for position, heading in enumerate(table.header):
            if meaning := wanted.meaning(heading):
                self.found.setdefault(meaning.name, {})[position] = meaning.unit
        self.codes: defaultdict[str | None, dict[str, str]] = defaultdict(dict)
        for theirs, ours in self.options.values.items():
            heading, colon, answer = theirs.partition(":")
            meaning = (wanted.meaning(heading) or wanted.recognise(heading)) if colon else None
            self.codes[meaning.name if meaning else None][plain(answer if meaning else theirs)] = ours

    def columns(self) -> dict[str, Column]:
        wanted, age = self.wanted, self.wanted.question_called("age")
        is_born = age and BORN in self.found and (age not in self.found or self._is_mapped(BORN))
        names = [*wanted.questions, *wanted.extras, "extra", *wanted.others]
        columns = {name: self._typed(name) for name in names if name in self.found and not (is_born and name == age)}
        return columns | {age: self._ages(columns.get(wanted.measured))} if age and is_born else columns

    def _is_mapped(self, name: str) -> bool:
        return any(self.wanted.is_mapped(self.table.header[position]) for position in self.found[name])

    def _typed(self, name: str) -> Column:
        question = self.wanted.questions.get(name)
        if isinstance(question, Day):
            return self._dates(name)
        position, *second = self._choose(name)
        if isinstance(question, Number) and question.unit:
            parts = Column(*self._at(name, *second)) if second else None
            unit, units = self.found[name][position], self._units(name, position)
            return Amounts(*self._at(name, position), question, unit, units, parts)
        return (Times if isinstance(question, Clock) else Column)(*self._at(name, position))

    def _at(self, name: str, position: int) -> tuple[str, int, dict[str, str]]:
        """What every kind of column starts with."""
        return self.table.header[position], position, self.codes[None] | self.codes[name]

    def _choose(self, name: str) -> list[int]:
        """The one column of this name, or the two for feet and inches."""
        header, found = self.table.header, self.found[name]
        usable: dict[int, Unit | None] = {at: unit for at, unit in found.items() if self.wanted.takes(name, unit)}
        if len(usable) < len(found) and (not usable or self._is_mapped(name)):
            heading = header[min(found.keys() - usable.keys())]
            refusal = f"The heading {heading} states a unit that {name} cannot be given in."
            if name in self.wanted.measures:
                example = self.options.mapping({heading: f"{self.wanted.measures[name]} (UNIT)"})
                refusal += f" Convert the column, or name its true unit as we spell it: {example}."
            raise UnusableFile(refusal)
        # Our own name outranks any other, unless it is a bare weight beside one that states its unit.
        own = {at: unit for at, unit in usable.items() if plain(spaced(header[at])) == plain(name)}
        if own and not self._is_mapped(name) and (self.wanted.units.get(name) is not KILOGRAM or any(own.values())):
            usable = own
        positions = sorted(usable, key=lambda at: -(unit.size if (unit := usable[at]) else 0))
        if len(positions) > 1 and tuple(map(usable.get, positions)) not in MIXED:
            first, second, *_ = usable
            raise UnusableFile(
                f"Columns {first + 1} and {second + 1} are both {name}. Rename one, or choose with "
                f"{self.options.mapping({'THEIRS': name})}."
            )
        return positions

    def _units(self, name: str, amounts_at: int) -> Column | None:
        """The column that gives each row's unit: `Weight unit`, or `Peso unit` beside `Peso`."""
        stem = unbracketed(self.table.header[amounts_at])
        beside = (at for at, heading in enumerate(self.table.header) if units_column_for(heading) == stem)
        position = next(iter(self.found.get(units_of(name)) or beside), None)
        return None if position is None else Column(*self._at(units_of(name), position))

    def _dates(self, name: str) -> Dates:
        [position] = self._choose(name)
        heading, top = self.table.header[position], next(self.table.chunks(), None)
        kinds = (need_no_order([text]) for text in self.table.texts(position) if readings(text))
        if self.table.is_workbook and len(set(kinds)) > 1:
            raise UnusableFile(
                f"Only some of the dates in {heading} are the workbook's own, so it may have swapped their days and "
                "months. Import the data again as text, or score the file that it came from."
            )
        # Where the dates at the top are ISO 8601 or the like, a pass over a long file is spared.
        if self.stated_order or (top and need_no_order(map(as_text, top.columns[position]))):
            return Dates(*self._at(name, position), self.stated_order)
        if order := order_shown(self.table.texts(position)):
            return Dates(*self._at(name, position), order)
        day_first, month_first = (self.options.option("date_format", each) for each in ("DD/MM/YYYY", "MM/DD/YYYY"))
        raise UnusableFile(
            f"The dates in {heading} do not show whether the day or the month comes first. "
            f"Give {day_first} or {month_first}."
        )

    def _ages(self, dated: Column | None) -> Ages:
        born, name = self._dates(BORN), self.wanted.measured
        measured = dated if isinstance(dated, Dates) else self._dates(name) if name in self.found else None
        if not measured and not self.options.as_of:
            raise UnusableFile(
                f"An age from {born.heading} needs the date of measurement. Map its column with "
                f"{self.options.mapping({'THEIRS': name})}, or give {self.options.option('as_of', 'YYYY-MM-DD')}."
            )
        return Ages(*self._at(BORN, born.position), born.order, measured, self.options.as_of)
