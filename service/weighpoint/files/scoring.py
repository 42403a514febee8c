"""Scoring a file, a chunk at a time."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from weighpoint.errors import FieldError, InvalidAnswers, UnusableFile
from weighpoint.files.columns import Columns
from weighpoint.files.reader import Row, open_table
from weighpoint.files.writer import open_writer
from weighpoint.form import Answers
from weighpoint.model import Model, Scores, chunks, sift


@dataclass
class Tally:
    absent: list[str]
    scored: int = 0
    failed: int = 0

    def __str__(self) -> str:
        hint = " (see the error column)" if self.failed else ""
        absent = f" Counted as unanswered, for want of a column: {', '.join(self.absent)}." if self.absent else ""
        return f"{self.scored:,} rows scored, {self.failed:,} failed{hint}.{absent}"


def score_file(model: Model, source: Path, output: Path | None, renames: Sequence[str] = ()) -> Tally:
    form = model.task.form
    if output and output.exists() and source.is_file() and output.samefile(source):
        raise UnusableFile("The output would overwrite the input. Give it another name.")
    ours = ["prediction", *(f"probability_{label}" for label in model.labels), *model.task.verdicts, "error"]
    with (
        open_table(source, Columns(form.required, form.wire_name).renamed(renames)) as table,
        open_writer(output, table.header, ours) as write,
    ):
        tally = Tally([name for name in form.questions if name not in table.positions])
        pick = table.picker(form.questions)

        def read(row: Row) -> Answers:
            _, cells, problem = row
            if problem:  # answers that have shifted may well look valid
                raise InvalidAnswers.at(None, problem)
            return model.check(pick(cells))

        for chunk in _with_progress(chunks(table.rows), table.lines):
            people, rejected = sift(read, chunk)
            write([cells for _, cells, _ in chunk], _our_columns(model.score(people), rejected))
            tally.scored += len(people)
            tally.failed += len(rejected)
        if not tally.scored + tally.failed:
            raise UnusableFile("The file has a header and no rows.")
    return tally


def _our_columns(scores: Scores, rejected: dict[int, list[FieldError]]) -> list[list[Any]]:
    """The prediction, the probabilities and the verdicts, which are empty where the last column has an error."""
    columns: list[list[Any]] = [scores.predictions, *scores.probabilities.T.tolist(), *scores.verdicts.values()]
    errors: list[str | None] = [None] * len(scores.predictions)
    for place, faults in rejected.items():
        errors.insert(place, str(InvalidAnswers(faults)))
        for column in columns:
            column.insert(place, None)
    return [*columns, errors]


def _with_progress(chunked: Iterable[list[Row]], lines: int) -> Iterator[list[Row]]:
    if not sys.stderr.isatty():
        yield from chunked
        return
    from tqdm import tqdm  # takes as long as scoring 1,000 rows

    with tqdm(total=lines, unit=" rows", unit_scale=True, leave=False) as bar:
        for chunk in chunked:
            yield chunk
            bar.update(chunk[-1][0] - bar.n)
