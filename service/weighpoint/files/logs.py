"""A log: a table with a row for each entry of a person's list, such as a weigh-in, in any order."""

from array import array
from collections.abc import Iterable, Iterator
from datetime import date
from functools import cache, lru_cache
from itertools import pairwise
from typing import Annotated, Any, NamedTuple

import numpy as np
from pydantic import Field, TypeAdapter
from pydantic_core import SchemaValidator, core_schema

from weighpoint.errors import FieldError, UnusableFile, field_error
from weighpoint.files.columns import with_its_cause
from weighpoint.files.description import Description
from weighpoint.files.headings import names_a_person
from weighpoint.files.table import Chunk, Table, as_text
from weighpoint.forms.form import REFUSALS
from weighpoint.forms.questions import Question
from weighpoint.forms.spelling import UNANSWERED, plain

STRAY_DATE = "Is in the future, and long after every other date in the log."
_REFUSED = object()


class Person(NamedTuple):
    id: Any
    first_line: int
    answers: dict[str, Any]
    """For `Form.read`. The list is empty if none of their rows can be used."""
    others: dict[str, Any]
    """Their cells in the other columns that were wanted, such as a label."""
    lines: list[int]
    """Of the entries in their list."""
    bad_rows: list[tuple[int, FieldError]]


def refuse_several_people(table: Table, description: Description) -> None:
    """For a log with no column named as the person's."""
    for position, heading in enumerate(table.header):
        names = filter(None, table.texts(position))
        if names_a_person(heading) and (first := next(names, None)) and any(name != first for name in names):
            raise UnusableFile(
                f"The column {heading} suggests that the log holds several people. "
                f"Give {description.wanted.options.option('id', heading)}, or remove it if the log is one person's."
            )


class Log:
    """Holds every row, at eight bytes a cell. `id_name` is among the description's other columns."""

    def __init__(self, description: Description, chunks: Iterable[Chunk], id_name: str | None) -> None:
        self._columns, self._wanted, self._id_name = description.columns, description.wanted, id_name
        assert self._wanted.entries
        self._list = self._wanted.entries
        self._numbers: dict[str, int] = {}
        """Of the people, in the order in which they first appear."""
        self._ids: list[Any] = []
        self._people, self._lines = array("i"), array("q")
        self._errors: list[FieldError | None] = []
        self._entries: dict[str, list[Any]] = {name: [] for name in self._list.entry.questions if name in self._columns}
        self._latest: dict[str, dict[int, tuple[date, Any]]] = {
            name: {} for name in self._columns if name not in (*self._entries, id_name)
        }
        """For what is true of a person and not of an entry: each one's latest answer, with its date."""
        # Equal answers, and equal errors, are held as one object.
        self._shared = lru_cache(2**16, typed=True)(lambda value: float(value) if isinstance(value, float) else value)
        self._shared_errors: dict[tuple[str, str], FieldError] = {}
        for chunk in chunks:
            self._add(chunk)
        self.as_of = self._wanted.options.as_of or _last_day(set(self._entries.get(self._wanted.measured, ())))

    def _add(self, chunk: Chunk) -> None:
        errors: list[FieldError | None] = [None] * len(chunk.lines)
        for place, problem in chunk.problems.items():
            errors[place] = field_error(None, problem, "bad_row")
        columns = {name: self._checked(name, chunk, errors) for name in (*self._entries, *self._latest)}
        self._people.extend(people := self._number(chunk))
        self._lines.extend(chunk.lines)
        self._errors += (e and self._shared_errors.setdefault((e["pointer"], e["detail"]), e) for e in errors)
        for name, entries in self._entries.items():
            entries += map(self._shared, columns[name])
        days = [day or date.min for day in columns.get(self._wanted.measured) or [None] * len(people)]
        last = self._wanted.options.as_of or date.max
        for name, latest in self._latest.items():
            for person, day, answer in zip(people, days, columns[name], strict=True):
                if answer is not None and latest.get(person, (day,))[0] <= day <= last:
                    latest[person] = day, answer

    def _number(self, chunk: Chunk) -> list[int]:
        ids = chunk.columns[self._columns[self._id_name].position] if self._id_name else [None] * len(chunk.lines)
        names = list(map(str.strip, map(as_text, ids)))
        for name, cell in zip(names, ids, strict=True):
            if name not in self._numbers:
                self._numbers[name] = len(self._ids)
                self._ids.append(cell)
        return list(map(self._numbers.__getitem__, names))

    def _checked(self, name: str, chunk: Chunk, errors: list[FieldError | None]) -> list[Any]:
        """A column's standard answers. One that is true but not covered stays, so that the form refuses its person."""
        cells = self._columns[name].read(chunk)
        if question := self._wanted.questions.get(name):
            answers: list[Any] = _validator(question).validate_python(cells)
            for place in [place for place, answer in enumerate(answers) if answer is _REFUSED]:
                error = with_its_cause(question.error(cells[place]), cells[place])
                answers[place] = cells[place] if error["code"] in REFUSALS else None
                errors[place] = errors[place] or (None if error["code"] in REFUSALS else error)
        else:
            answers = [None if plain(as_text(cell)) in UNANSWERED else cell for cell in cells]
        for place in chunk.problems:
            answers[place] = None
        return answers

    def __iter__(self) -> Iterator[Person]:
        people, lines = np.asarray(self._people), np.asarray(self._lines)
        order = np.argsort(people, kind="stable")
        for number, (start, end) in enumerate(pairwise([0, *np.bincount(people).cumsum()])):
            yield self._person(number, order[start:end].tolist(), lines[order[start:end]].tolist())

    def _person(self, number: int, rows: list[int], lines: list[int]) -> Person:
        wanted = self._wanted
        own = {name: latest[number][1] for name, latest in self._latest.items() if number in latest}
        answers = {name: answer for name, answer in own.items() if name in wanted.questions}
        if "as_of" in wanted.questions:
            answers.setdefault("as_of", self.as_of)
        if extra := {name: own[name] for name in wanted.extras if name in own}:
            answers["extra"] = extra
        others = {name: own.get(name) for name in wanted.others if name != self._id_name}
        person = Person(self._ids[number], lines[0], answers, others, [], [])
        is_nameless = self._id_name and plain(as_text(person.id)) in UNANSWERED
        nameless = field_error(self._id_name, "Must name the person.", "required") if is_nameless else None
        entries = answers[self._list.name] = []
        days, as_of = self._entries.get(wanted.measured), self.as_of or date.max
        for row, line in zip(rows, lines, strict=True):
            if error := self._errors[row] or nameless:
                person.bad_rows.append((line, error))
            elif not days or days[row] <= as_of:
                person.lines.append(line)
                entries.append({name: column[row] for name, column in self._entries.items()})
            elif not wanted.options.as_of:
                person.bad_rows.append((line, field_error(wanted.measured, STRAY_DATE, "stray_date")))
        return person


@cache
def _validator(question: Question) -> SchemaValidator:
    """Of a whole column of answers to one question, with `_REFUSED` for each that it does not take."""
    annotation: Any = Annotated[question.annotation, Field(**question.constraints)]
    declared = TypeAdapter(annotation).core_schema
    lenient = core_schema.with_default_schema(question.schema(declared), default=_REFUSED, on_error="default")
    return SchemaValidator(core_schema.list_schema(lenient))


def _last_day(days: set[date | None]) -> date | None:
    """A mistyped year, far in the future and far from the rest, must not become everybody's present."""
    known = sorted(filter(None, days))
    while len(known) > 1 and known[-1] > date.today() and (known[-1] - known[-2]).days > 180:
        known.pop()
    return known[-1] if known else None
