"""A log: a table with a row for each entry of a person's list, such as a weigh-in, in any order."""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from functools import cache, lru_cache
from itertools import compress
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

NAMELESS = "Must name the person."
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
        self._description, self._id_name, wanted = description, id_name, description.wanted
        assert wanted.entries
        self._list, self._entry = wanted.entries.name, wanted.entries.entry
        self._numbers: dict[str, int] = {}
        self._ids: list[Any] = []
        self._people, self._lines = array("i"), array("q")
        self._errors: list[FieldError | None] = []
        self._entries: dict[str, list[Any]] = {
            name: [] for name in self._entry.questions if name in description.columns
        }
        self._latest: dict[str, dict[int, tuple[date, Any]]] = {
            name: {} for name in description.columns if name not in (*self._entries, id_name)
        }
        """For what is true of a person and not of an entry: each one's latest answer, with its date."""
        self._shared = lru_cache(2**16, typed=True)(lambda value: float(value) if isinstance(value, float) else value)
        self._known_errors: dict[tuple[str, str], FieldError] = {}
        for chunk in chunks:
            self._add(chunk)
        self.as_of = wanted.options.as_of or _last_day(set(self._entries.get(wanted.measured, ())))

    def _add(self, chunk: Chunk) -> None:
        wanted = self._description.wanted
        errors = {place: field_error(None, problem, "bad_row") for place, problem in chunk.problems.items()}
        people = self._number(chunk, errors)
        columns = {name: self._checked(name, chunk, errors) for name in (*self._entries, *self._latest)}
        faults: list[FieldError | None] = [None] * len(people)
        for place, error in errors.items():
            faults[place] = self._known_errors.setdefault((error["pointer"], error["detail"]), error)
            for column in columns.values():
                column[place] = None
        self._people.extend(people)
        self._lines.extend(chunk.lines)
        self._errors += faults
        for name, entries in self._entries.items():
            entries += map(self._shared, columns[name])
        days, last = columns.get(wanted.measured) or [None] * len(people), wanted.options.as_of or date.max
        for name, latest in self._latest.items():
            for person, day, answer in zip(people, days, columns[name], strict=True):
                if answer is not None and latest.get(person, (date.min,))[0] <= (day := day or date.min) <= last:
                    latest[person] = day, answer

    def _number(self, chunk: Chunk, errors: dict[int, FieldError]) -> list[int]:
        """Each row's person, counted in the order in which they first appear."""
        ids = chunk.columns[self._description.columns[self._id_name].position] if self._id_name else None
        names = [as_text(cell).strip() for cell in ids] if ids else ["anyone"] * len(chunk.lines)
        for place, name in enumerate(names):
            if name not in self._numbers:
                self._numbers[name] = len(self._ids)
                self._ids.append(ids[place] if ids else None)
        nameless = {name for name in set(names) if len(name) < 8 and plain(name) in UNANSWERED}
        for place in compress(range(len(names)), map(nameless.__contains__, names)) if nameless else ():
            errors.setdefault(place, field_error(self._id_name, NAMELESS, "required"))
        return list(map(self._numbers.__getitem__, names))

    def _checked(self, name: str, chunk: Chunk, errors: dict[int, FieldError]) -> list[Any]:
        """A column's standard answers. One that is true but not covered stays, so that the form refuses its person."""
        cells = self._description.columns[name].read(chunk)
        if not (question := self._description.wanted.questions.get(name)):
            return [None if plain(as_text(cell)) in UNANSWERED else cell for cell in cells]
        answers: list[Any] = _validator(question).validate_python(cells)
        for place in [place for place, answer in enumerate(answers) if answer is _REFUSED]:
            answers[place] = cells[place]
            if (error := with_its_cause(question.error(cells[place]), cells[place]))["code"] not in REFUSALS:
                errors.setdefault(place, error)
        return answers

    def __iter__(self) -> Iterator[Person]:
        people, lines = np.asarray(self._people), np.asarray(self._lines)
        order, ends = np.argsort(people, kind="stable"), np.bincount(people).cumsum().tolist()
        for number, (start, end) in enumerate(zip([0, *ends], ends, strict=False)):
            yield self._person(number, order[start:end].tolist(), lines[order[start:end]].tolist())

    def _person(self, number: int, rows: Sequence[int], lines: list[int]) -> Person:
        wanted, first = self._description.wanted, lines[0]
        errors = list(map(self._errors.__getitem__, rows))
        bad_rows = [(line, error) for line, error in zip(lines, errors, strict=True) if error]
        days, as_of = self._entries.get(wanted.measured), self.as_of
        kept = [
            not error and not (days and as_of and days[row] > as_of) for row, error in zip(rows, errors, strict=True)
        ]
        rows, lines = list(compress(rows, kept)), list(compress(lines, kept))
        entries: list[dict[str, Any]] = [{} for _ in rows]
        for name, column in self._entries.items():
            for entry, row in zip(entries, rows, strict=True):
                entry[name] = column[row]
        own = {name: latest[number][1] for name, latest in self._latest.items() if number in latest}
        answers = {name: answer for name, answer in own.items() if name in wanted.questions} | {self._list: entries}
        if "as_of" in wanted.questions:
            answers.setdefault("as_of", as_of)
        if extra := {name: own[name] for name in wanted.extras if name in own}:
            answers["extra"] = extra
        others = {name: own.get(name) for name in wanted.others if name != self._id_name}
        return Person(self._ids[number], first, answers, others, lines, bad_rows)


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
