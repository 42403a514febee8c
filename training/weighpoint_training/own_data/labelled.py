"""Reading a file in which each row is a form with its label."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from weighpoint.errors import InvalidAnswers, UnusableFile, WeighpointError
from weighpoint.files.columns import with_its_cause
from weighpoint.files.description import describe
from weighpoint.files.reader import open_table
from weighpoint.files.table import as_text
from weighpoint.files.wanted import Wanted
from weighpoint.forms.extras import Extra, extras_form
from weighpoint.forms.form import Form
from weighpoint.forms.spelling import NO, UNANSWERED, YES, plain
from weighpoint.tasks.task import Task
from weighpoint_training.own_data.dataset import FormDataset, sha256_of
from weighpoint_training.own_data.extras import bounded, check_names, declare, outliers
from weighpoint_training.own_data.outcomes import Outcome
from weighpoint_training.own_data.own_file import OwnFile


class _Row(NamedTuple):
    line: int
    problem: str | None
    answers: dict[str, Any]
    others: dict[str, Any]
    """The cells of the label, the id and the extras."""


class _Example(NamedTuple):
    form: Form
    label: int
    person: str


def read_labelled(
    label_column: str, task: Task[Any], outcome: Outcome, file: OwnFile, new: Sequence[str], known: Sequence[Extra]
) -> FormDataset:
    """`new` are the columns to declare as extras, and `known` the extras that a card declares.

    Raises `UnusableFile`, with line numbers, unless every row is sound or bad ones may be skipped.
    """
    if file.id_column and (plain(file.id_column) == plain(label_column) or task.form.wire_name(file.id_column)):
        raise WeighpointError("--id must be a column that names the person, and not an answer or the label.")
    reserved = [label_column, *([file.id_column] if file.id_column else [])]
    check_names(task, new, reserved)
    rows, headings, notes = _read_table(file, task, [*reserved, *new, *(extra.name for extra in known)])

    whole = [row for row in rows if not row.problem]
    people = [_person(row, file.id_column) for row in whole]
    declared = [declare(name, [row.others[name] for row in whole], people) for name in new]
    examples, problems, uncovered = _Reader(task, label_column, [*declared, *known], file.id_column).read(rows)

    extras = []
    for extra in declared:
        answers = {line: vars(each.form)["extra"][extra.name] for line, each in examples.items()}
        extras.append(bounded(extra, [*answers.values()], [each.person for each in examples.values()]))
        problems = outliers(extras[-1], answers) | problems
    notes += file.skip(problems)
    if uncovered:
        notes.append(f"Left out: {len(uncovered):,} rows that the task does not cover. The first: {uncovered[0]}")
    if not (usable := [each for line, each in examples.items() if line not in problems]):
        raise UnusableFile(f"{file.path} has no rows to use. {' '.join(notes)}")

    forms, labels, people = map(list, zip(*usable, strict=True))
    numbers = {person: number for number, person in enumerate(dict.fromkeys(people))}
    whose = f"{len(numbers):,} people by the column {file.id_column}" if file.id_column else "one person each"
    required = task.form.required()  # so that the hash is the same with any extras
    return FormDataset(
        task=task,
        outcome=outcome,
        definition=file.definition or f"Whatever the column {headings[label_column]} records in a user's own file.",
        labels=np.array(labels),
        groups=np.array([numbers[person] for person in people]),
        sexes=np.array([str(form.sex).lower() for form in forms]),
        ages=np.array([form.age for form in forms], float),
        notes=[f"{file.path.name} has {len(usable):,} usable rows, of {whose}. Each person counts once.", *notes],
        sha256=sha256_of([f"{each.label} {[*map(each.form.answer, required)]}" for each in usable]),
        extras=[*extras, *known],
        forms=np.fromiter(forms, object),
    )


def _read_table(file: OwnFile, task: Task[Any], others: list[str]) -> tuple[list[_Row], dict[str, str], list[str]]:
    """The rows, the file's own heading for each column that is read, and notes for the user."""
    wanted, rows = Wanted(task.form, task.form.required(), others, file.options), []
    with open_table(file.path, wanted) as table:
        description = describe(table, wanted)
        for chunk in table.chunks():
            cells = zip(*(description.columns[name].read(chunk) for name in others), strict=True)
            for at, (answers, own) in enumerate(zip(description.answers(chunk), cells, strict=True)):
                rows.append(_Row(chunk.lines[at], chunk.problems.get(at), answers, dict(zip(others, own, strict=True))))
    headings, notes = {name: column.heading for name, column in description.columns.items()}, [*description.notes]
    unused = [heading for heading in table.header if heading and heading not in headings.values()]
    if absent := [name for name in description.absent if task.form.questions[name].is_factor]:
        notes.append(f"Questions without a column, left unanswered (see --column): {', '.join(absent)}.")
    if unused:
        notes.append(f"Columns not used as predictors (see fit --extra): {', '.join(unused)}.")
    return rows, headings, notes


def _person(row: _Row, id_column: str | None) -> str:
    """Empty if the row does not say. A spreadsheet drops leading zeros, so 007 is taken for 7."""
    if id_column is None:
        return str(row.line)
    spelling = plain(as_text(row.others[id_column]))
    return "" if spelling in UNANSWERED else spelling.lstrip("0") or "0"


class _Reader:
    def __init__(self, task: Task[Any], label_column: str, extras: Sequence[Extra], id_column: str | None) -> None:
        self._form, self._extras = task.form, extras_form(extras)
        self._label_column, self._id_column = label_column, id_column
        self._labels = {plain(name): index for index, label in enumerate(task.labels.items()) for name in label}
        self._allowed = ", ".join(task.labels)
        if task.label_of_interest:
            self._labels |= dict.fromkeys(NO, 0) | dict.fromkeys(YES, 1)
            self._allowed = "yes, no"

    def read(self, rows: Sequence[_Row]) -> tuple[dict[int, _Example], dict[int, str], list[str]]:
        """By line, the sound rows and the faults of the bad ones. Then why the task does not cover any others."""
        examples, problems, uncovered = {}, {}, []
        for row in rows:
            try:
                examples[row.line] = self._example(row)
            except UnusableFile as fault:
                problems[row.line] = str(fault)
            except InvalidAnswers as refusal:
                uncovered.append(f"line {row.line}: {refusal}")
        return examples, problems, uncovered

    def _example(self, row: _Row) -> _Example:
        """Raises `UnusableFile`, with all the row's faults, or `InvalidAnswers` if it is true but not covered."""
        faults = [row.problem] if row.problem else []
        label = self._labels.get(plain(as_text(row.others[self._label_column])), -1)
        if label < 0:
            faults.append(f"{self._label_column}: Must be one of: {self._allowed}.")
        if not (person := _person(row, self._id_column)):
            faults.append(f"{self._id_column}: Must name the person.")
        parts = []
        extras = {name: row.others[name] for name in self._extras.questions}
        for kind, answers in ((self._form, row.answers), (self._extras, extras)):
            try:
                parts.append(kind.read(answers))
            except InvalidAnswers as invalid:
                if not faults and all(error["code"] == "not_covered" for error in invalid.errors):
                    raise
                errors = [with_its_cause(error, answers.get(error["pointer"][2:])) for error in invalid.errors]
                faults.append(str(InvalidAnswers(errors)))
        if faults:
            raise UnusableFile(" ".join(faults))
        form, checked = parts
        return _Example(form.model_copy(update={"extra": checked.model_dump()}) if extras else form, label, person)
