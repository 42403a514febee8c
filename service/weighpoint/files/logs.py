"""A log: a table with a row for each entry of a person's list, such as a weigh-in, in any order."""

from array import array
from collections.abc import Iterable, Iterator, MutableSequence, Sequence
from datetime import date
from functools import cache
from operator import itemgetter
from typing import Annotated, Any, NamedTuple

from pydantic import Field, TypeAdapter
from pydantic_core import SchemaValidator, core_schema

from weighpoint.errors import FieldError, UnusableFile, field_error
from weighpoint.files.columns import with_its_cause
from weighpoint.files.description import Description
from weighpoint.files.headings import names_a_person
from weighpoint.files.options import MORE_MEMORY, TableOptions
from weighpoint.files.table import Chunk, Table, as_text
from weighpoint.forms.form import REFUSALS
from weighpoint.forms.questions import Question
from weighpoint.forms.spelling import UNANSWERED, plain

MAX_ROWS, ROWS_PER_PERSON = 12_000_000, 10
"""A log is held whole, and a person takes as much memory as this many rows."""
MAX_ROWS_EACH = 50_000
STRAY_DATE = "Is in the future, and long after every other date in the log."
_REFUSED = object()


class Person(NamedTuple):
    id: Any
    first_line: int
    answers: dict[str, Any]
    """For `Form.read`. The list is empty if none of their rows can be used."""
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


def check_size(options: TableOptions, rows: int, people: int = 0) -> None:
    if rows + ROWS_PER_PERSON * people > MAX_ROWS and not options.more_memory:
        raise UnusableFile(
            f"The log has over {MAX_ROWS:,} rows, counting {ROWS_PER_PERSON} more for each person. {MORE_MEMORY}"
        )


class _Rows:
    """Columns in which each row points to its person's row before, which takes less memory than sorting them."""

    def __init__(self, *columns: MutableSequence[Any]) -> None:
        self._columns, self._before = columns, array("i")
        self._last: list[int] = []

    def extend(self, people: Sequence[int], *columns: Iterable[Any]) -> None:
        before, last = self._before, self._last
        last += [-1] * (max(people, default=-1) + 1 - len(last))
        for row, person in enumerate(people, len(before)):
            before.append(last[person])
            last[person] = row
        for held, cells in zip(self._columns, columns, strict=True):
            held.extend(cells)

    def of(self, person: int, options: TableOptions) -> list[list[Any]]:
        rows, row = [], self._last[person] if person < len(self._last) else -1
        while row >= 0:
            rows.append(row)
            row = self._before[row]
            if len(rows) > MAX_ROWS_EACH and not options.more_memory:
                raise UnusableFile(
                    f"The log has over {MAX_ROWS_EACH:,} rows for one person, or for none. {MORE_MEMORY}"
                )
        return [[column[row] for row in reversed(rows)] for column in self._columns]


class _Latest:
    """Each person's latest answer to a question that is about them, and not about an entry."""

    def __init__(self) -> None:
        self.answers: list[Any] = []
        self._days = array("i")

    def update(self, people: Sequence[int], days: Sequence[int], answers: Sequence[Any], until: int) -> None:
        newcomers = max(people) + 1 - len(self.answers)
        self.answers += [None] * newcomers
        self._days.extend([0] * newcomers)
        for person, day, answer in zip(people, days, answers, strict=True):
            if answer is not None and self._days[person] <= day <= until:
                self._days[person], self.answers[person] = day, answer


class Log:
    """Holds every entry, which is a date and numbers. The description's one other column, if any, names the person."""

    def __init__(self, description: Description, chunks: Iterable[Chunk]) -> None:
        self._columns, self._wanted = description.columns, description.wanted
        self._id_name = next(iter(self._wanted.others), None)
        assert self._wanted.entries
        self._list, self._dated = self._wanted.entries, self._wanted.measured
        self._numbers: dict[str, int] = {}
        """Of the people, in the order in which they first appear."""
        self._ids: list[Any] = []
        self._amounts = [name for name in self._list.entry.questions if name != self._dated]
        self._entries = _Rows(array("I"), array("i"), *(array("d") for _ in self._amounts))
        """Lines, days as ordinals, and then the amounts."""
        self._bad_rows = _Rows(array("I"), [])
        self._days: set[int] = set()
        of_each_row = (*self._list.entry.questions, self._id_name)
        self._latest = {name: _Latest() for name in self._columns if name not in of_each_row}
        self._shared_errors: dict[tuple[str, str], FieldError] = {}
        rows = 0
        for chunk in chunks:
            self._add(chunk)
            check_size(self._wanted.options, rows := rows + len(chunk.lines), len(self._ids))
        self.as_of = self._wanted.options.as_of or _last_day(map(date.fromordinal, self._days - {0}))

    def _add(self, chunk: Chunk) -> None:
        errors = {place: field_error(None, problem, "bad_row") for place, problem in chunk.problems.items()}
        people = self._number(chunk)
        days = [day.toordinal() if day else 0 for day in self._checked(self._dated, chunk, errors)]
        self._days.update(days)
        columns = [people, chunk.lines, days, *(self._checked(name, chunk, errors) for name in self._amounts)]
        until = (self._wanted.options.as_of or date.max).toordinal()
        for name, latest in self._latest.items():
            latest.update(people, days, self._checked(name, chunk, errors), until)
        if bad := sorted(errors):
            shared = (
                self._shared_errors.setdefault((e["pointer"], e["detail"]), e) for e in map(errors.__getitem__, bad)
            )
            self._bad_rows.extend([people[place] for place in bad], (chunk.lines[place] for place in bad), shared)
            columns = [[cell for place, cell in enumerate(column) if place not in errors] for column in columns]
        self._entries.extend(*columns)

    def _number(self, chunk: Chunk) -> list[int]:
        ids = chunk.columns[self._columns[self._id_name].position] if self._id_name else [None] * len(chunk.lines)
        names = list(map(str.strip, map(as_text, ids)))
        for name, cell in zip(names, ids, strict=True):
            if name not in self._numbers:
                self._numbers[name] = len(self._ids)
                self._ids.append(cell)
        return list(map(self._numbers.__getitem__, names))

    def _checked(self, name: str, chunk: Chunk, errors: dict[int, FieldError]) -> list[Any]:
        """A column's standard answers. One that is true but not covered stays, so that the form refuses its person."""
        cells = self._columns[name].read(chunk)
        if question := self._wanted.questions.get(name):
            answers: list[Any] = _validator(question).validate_python(cells)
            for place in [place for place, answer in enumerate(answers) if answer is _REFUSED]:
                error = with_its_cause(question.error(cells[place]), cells[place])
                if error["code"] in REFUSALS and name in self._latest:
                    answers[place] = cells[place]
                else:
                    answers[place] = None
                    errors.setdefault(place, error)
        else:
            answers = [None if plain(as_text(cell)) in UNANSWERED else cell for cell in cells]
        for place in chunk.problems:
            answers[place] = None
        return answers

    def __iter__(self) -> Iterator[Person]:
        return map(self._person, range(len(self._ids)))

    def _person(self, number: int) -> Person:
        wanted = self._wanted
        own = {name: answer for name, latest in self._latest.items() if (answer := latest.answers[number]) is not None}
        answers = {name: answer for name, answer in own.items() if name in wanted.questions}
        if "as_of" in wanted.questions:
            answers.setdefault("as_of", self.as_of)
        if extra := {name: own[name] for name in wanted.extras if name in own}:
            answers["extra"] = extra
        lines, days, *amounts = self._entries.of(number, wanted.options)
        bad_rows = list(zip(*self._bad_rows.of(number, wanted.options), strict=True))
        first_line = min(lines[:1] + [line for line, _ in bad_rows[:1]])
        person = Person(self._ids[number], first_line, answers, [], bad_rows)
        is_nameless = self._id_name and plain(as_text(person.id)) in UNANSWERED
        entries = answers[self._list.name] = []
        names, as_of = (self._dated, *self._amounts), self.as_of or date.max
        for line, entry in zip(lines, zip(map(date.fromordinal, days), *amounts, strict=True), strict=True):
            if is_nameless:
                bad_rows.append((line, field_error(self._id_name, "Must name the person.", "required")))
            elif entry[0] <= as_of:
                person.lines.append(line)
                entries.append(dict(zip(names, entry, strict=True)))
            elif not wanted.options.as_of:
                bad_rows.append((line, field_error(self._dated, STRAY_DATE, "stray_date")))
        bad_rows.sort(key=itemgetter(0))
        return person


@cache
def _validator(question: Question) -> SchemaValidator:
    """Of a whole column of answers to one question, with `_REFUSED` for each that it does not take."""
    annotation: Any = Annotated[question.annotation, Field(**question.constraints)]
    declared = TypeAdapter(annotation).core_schema
    lenient = core_schema.with_default_schema(question.schema(declared), default=_REFUSED, on_error="default")
    return SchemaValidator(core_schema.list_schema(lenient))


def _last_day(days: Iterable[date]) -> date | None:
    """A mistyped year, far in the future and far from the rest, must not become everybody's present."""
    known = sorted(days)
    while len(known) > 1 and known[-1] > date.today() and (known[-1] - known[-2]).days > 180:
        known.pop()
    return known[-1] if known else None
