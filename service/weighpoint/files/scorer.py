"""The one way from a table's cells to its results, for files, data frames and Spark."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from weighpoint.errors import FieldError, InvalidAnswers, WeighpointError, field_error
from weighpoint.files.columns import with_its_cause
from weighpoint.files.description import Description, describe
from weighpoint.files.logs import Log, Person, check_size, refuse_several_people
from weighpoint.files.options import TableOptions
from weighpoint.files.results import ResultColumns
from weighpoint.files.table import Cells, Chunk, Table, bounded
from weighpoint.files.wanted import Wanted
from weighpoint.models.selection import Selection
from weighpoint.tasks.reply import Rejection

BYTES_PER_ENTRY = 1000
NO_ROWS = "Has no row that can be used: each is bad, or later than the day that the log is scored as of."


class Scored(NamedTuple):
    own: Cells
    """The table's columns that come out."""
    added: dict[str, list[Any]]
    errors: list[tuple[int, FieldError]]
    """Each with its line."""


def wanted_for(selection: Selection, options: TableOptions, id_column: str | None) -> Wanted:
    form, extras = selection.task.form, [extra.name for extra in selection.default.card.extras]
    wanted = Wanted(form, form.required(), [id_column] if id_column else [], options, extras)
    if id_column and (not wanted.entries or wanted.question_called(id_column)):
        typed = options.option("id", id_column)
        raise WeighpointError(f"{typed} is only for a log of weigh-ins, and for a column that names the person.")
    return wanted


def scorer_for(selection: Selection, table: Table, wanted: Wanted) -> "Scorer":
    """Raises `UnusableFile` if no model could take any row of the table."""
    description = describe(table, wanted)
    if not description.is_log:
        return Scorer(selection, description, range(len(table.header)))
    check_size(wanted.options, table.lines)
    if not wanted.others:
        refuse_several_people(table, description)
    return LogScorer(selection, description, [description.columns[name].position for name in wanted.others])


class Scorer:
    """Gives a result for each row. `kept` are the positions of the table's columns that come out beside ours."""

    def __init__(self, selection: Selection, description: Description, kept: Sequence[int]) -> None:
        self.selection, self.description, self.kept = selection, description, kept
        self._results = ResultColumns(selection.task)
        wanted, default = description.wanted, selection.default
        present = {*wanted.questions, *wanted.extras} - {*description.absent}
        cards = [
            model.card
            for model in selection.candidates
            if present >= set(model.card.needs)
            and (model is default or present & selection.task.routing[model.card.name])
        ]
        if not cards:
            raise wanted.lacking(name for name in default.card.needs if name not in present)
        missed = {
            each.name for card in cards for each in card.features if each.stand_in is None and each.name in card.factors
        }
        self.absent = [name for name in description.absent if name in missed]
        """The answers that a model would look at, and that have no column."""

    @property
    def types(self) -> dict[str, type]:
        """Of the columns that are added."""
        return self._results.types

    def batches(self, chunks: Iterable[Chunk]) -> Iterator[Any]:
        """What `score` takes."""
        return iter(chunks)

    def score(self, chunk: Any) -> Scored:
        results = self.selection.run(forms := self.description.answers(chunk))
        for place, problem in chunk.problems.items():
            results[place] = Rejection(errors=[field_error(None, problem, "bad_row")])
        errors = []
        for line, form, result in zip(chunk.lines, forms, results, strict=True):
            if type(result) is Rejection:
                result.errors[:] = [with_its_cause(error, form.get(error["pointer"][2:])) for error in result.errors]
                errors += [(line, error) for error in result.errors]
        return Scored(chunk.columns, self._results.of(results), errors)


class LogScorer(Scorer):
    """Gives a result for each person. `left_out`, a reply's places in their list, becomes lines of the log."""

    @property
    def types(self) -> dict[str, type]:
        left_out = ["left_out_dates"] if "left_out" in self._results.types else []
        return self._results.types | dict.fromkeys([*left_out, "bad_rows", "bad_rows_detail"], str)

    def batches(self, chunks: Iterable[Chunk]) -> Iterator[list[Person]]:
        log = Log(self.description, chunks)
        return bounded(log, lambda person: BYTES_PER_ENTRY * (len(person.lines) + len(person.bad_rows)))

    def score(self, people: list[Person]) -> Scored:
        results = self.selection.run([person.answers for person in people])
        errors = [bad_row for person in people for bad_row in person.bad_rows]
        for person, result in zip(people, results, strict=True):
            if type(result) is Rejection:
                if not person.lines:
                    result.errors[:] = [field_error(None, NO_ROWS, "no_rows")]
                errors += [(person.first_line, error) for error in result.errors]
        added = self._results.of(results)
        if "left_out" in added:
            places = [getattr(result, "left_out", ()) for result in results]
            added["left_out"] = list(map(self._lines, people, places))
            added["left_out_dates"] = list(map(self._dates, people, places))
        added["bad_rows"] = [_joined(line for line, _ in person.bad_rows) for person in people]
        added["bad_rows_detail"] = [
            _joined(dict.fromkeys(str(InvalidAnswers([error])) for _, error in person.bad_rows)) for person in people
        ]
        return Scored([[person.id for person in people]], added, errors)

    def _lines(self, person: Person, places: Sequence[int]) -> str | None:
        return _joined(person.lines[place] for place in places)

    def _dates(self, person: Person, places: Sequence[int]) -> str | None:
        wanted = self.description.wanted
        entries = person.answers[wanted.entries.name] if wanted.entries else []
        return _joined(entries[place].get(wanted.measured) for place in places)


def _joined(items: Iterable[object]) -> str | None:
    return " ".join(map(str, items)) or None
