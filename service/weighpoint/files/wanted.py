"""What to look for in a table, and which of those things a heading means."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from weighpoint.errors import UnusableFile, WeighpointError
from weighpoint.files.headings import bracketed, names_measure, spaced, stated_unit, unbracketed, units_column_for
from weighpoint.files.options import TableOptions
from weighpoint.forms.form import Entries, Form
from weighpoint.forms.questions import Number, Question
from weighpoint.forms.spelling import plain
from weighpoint.forms.times import Day
from weighpoint.forms.units import Unit

BORN, MEASURED = "date_of_birth", "date_of_measurement"
"""Together they stand in for an age."""
_BORN = re.compile(r"dateofbirth|birth(date|day)|dob|born")
_EVENT = "measurement|measured|visit|exam|examination|weighin|weighing"
_MEASURED = re.compile(rf"({_EVENT})?date(time)?|timestamp|(date|time)(of)?({_EVENT})|measured(on|at)?")


class Meaning(NamedTuple):
    name: str
    unit: Unit | str | None = None
    """Text, if the heading states one that we do not read."""


def units_of(name: str) -> str:
    """What we call the column that gives each row's unit for this question."""
    return f"{name} unit"


@dataclass(frozen=True)
class Wanted:
    """A form's questions, of which some are `required`, and `others`, such as a label, which all are."""

    form: type[Form] | None
    required: Sequence[str] = ()
    others: Sequence[str] = ()
    options: TableOptions = field(default_factory=TableOptions)
    extras: Sequence[str] = ()
    """A model's own predictors, which a table may have or lack."""

    @cached_property
    def entries(self) -> Entries | None:
        """The form's list, which a log gives as a row for each entry."""
        questions = self.form.questions.values() if self.form else ()
        return next((question for question in questions if isinstance(question, Entries)), None)

    @cached_property
    def forms(self) -> list[type[Form]]:
        return [form for form in (self.entries and self.entries.entry, self.form) if form]

    @cached_property
    def questions(self) -> dict[str, Question]:
        return {name: question for form in self.forms for name, question in form.questions.items()}

    @cached_property
    def units(self) -> dict[str, Unit]:
        """Of the questions that have one."""
        return {name: each.unit for name, each in self.questions.items() if isinstance(each, Number) and each.unit}

    @cached_property
    def measures(self) -> dict[str, str]:
        """What each of those measures: `weight` for `weight_kg`."""
        return {name: plain(name).removesuffix(f"_{unit.symbol}") for name, unit in self.units.items()}

    @cached_property
    def measured(self) -> str:
        """The name of the column that dates a row."""
        questions = self.entries.entry.questions if self.entries else {}
        return next((name for name, question in questions.items() if isinstance(question, Day)), MEASURED)

    def question_called(self, spelling: str) -> str | None:
        return next(filter(None, (form.wire_name(spelling) for form in self.forms)), None)

    def meaning(self, heading: str) -> Meaning | None:
        """A mapped column takes the place of any other for its question."""
        if self.is_mapped(heading):
            return self._mapped[plain(heading)]
        found = self.recognise(heading)
        return None if found and any(found.name == each.name for each in self._mapped.values()) else found

    def reads(self, heading: str) -> bool:
        """Whether a row that stops short of this column may have lost an answer."""
        meaning = self.meaning(heading)
        return meaning.name not in (BORN, MEASURED) if meaning else units_column_for(heading) is not None

    def is_mapped(self, heading: str) -> bool:
        return plain(heading) in self._mapped

    def missing(self, header: Iterable[str]) -> list[str]:
        found = {meaning.name for meaning in map(self.meaning, set(header)) if meaning}
        required = [*self.required, *self.others]
        if BORN in found:
            found.add(self.question_called("age") or BORN)
        if self.entries and self.entries.name not in found:
            found.add(self.entries.name)
            required += self.entries.entry.required()
        return [name for name in required if name not in found]

    def lacking(self, names: Iterable[str]) -> UnusableFile:
        return UnusableFile(
            f"The table lacks the columns {', '.join(names)}. "
            f"If it has them under other headings, map each with {self.options.mapping({'THEIRS': 'OURS'})}."
        )

    def takes(self, name: str, unit: Unit | str | None) -> bool:
        own = self.units.get(name)
        return unit is None or (isinstance(unit, Unit) and own is not None and unit.dimension == own.dimension)

    def recognise(self, heading: str) -> Meaning | None:
        """By our own names alone."""
        if name := self._by_heading.get(plain(heading)):
            return Meaning(name)
        for name, measure in self.measures.items():
            if names_measure(heading, measure):
                return Meaning(name, stated_unit(heading, measure) or heading)
            if units_column_for(heading) == measure:
                return Meaning(units_of(name))
        if name := self.question_called(heading) or self.question_called(spaced(heading)):
            return Meaning(name)
        letters = unbracketed(heading).replace("_", "")
        if self.form and _BORN.fullmatch(letters):
            return Meaning(BORN)
        return Meaning(self.measured) if self.form and _MEASURED.fullmatch(letters) else None

    @cached_property
    def _by_heading(self) -> dict[str, str]:
        return {plain(name): name for name in (*self.extras, *["extra"] * bool(self.extras), *self.others)}

    @cached_property
    def _mapped(self) -> dict[str, Meaning]:
        return {plain(theirs): self._map(theirs, ours) for theirs, ours in self.options.columns.items()}

    def _map(self, theirs: str, ours: str) -> Meaning:
        """A heading's own unit holds. OURS gives one to a heading without, or, in brackets, to one that we misread."""
        typed = self.options.mapping({theirs: ours})
        if not theirs or not (meant := self.recognise(ours)) or not self.takes(*meant):
            raise WeighpointError(f"In {typed}, OURS must be a field of the form, or one with a unit that fits it.")
        if plain(ours) == meant.name:  # `weight_kg` is just the field's name, so it vouches for no unit
            meant = Meaning(meant.name)
        own = stated_unit(theirs, self.measures.get(meant.name, ""))
        if meant.name not in self.units:  # so a word in its heading is no unit, but "(kg)" is
            is_unit = meant.name in self.questions and isinstance(own, Unit) and bracketed(theirs)
            return Meaning(meant.name, own if is_unit else None)
        if own is None or (not self.takes(meant.name, own) and bracketed(ours)):
            return meant
        if meant.unit not in (None, own, self.units[meant.name]) and self.takes(meant.name, own):
            raise WeighpointError(f"{typed} gives the column two different units.")
        return Meaning(meant.name, own)
