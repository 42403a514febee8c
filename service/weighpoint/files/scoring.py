"""Scoring a file, a chunk at a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tqdm import tqdm

from weighpoint.errors import InvalidAnswers, UnusableFile
from weighpoint.files.columns import Columns
from weighpoint.files.reader import open_table
from weighpoint.files.writer import open_writer
from weighpoint.model import Model
from weighpoint.predictor import chunks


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
    form, verdicts = model.task.form, model.task.verdicts
    if output and output.exists() and source.is_file() and output.samefile(source):
        raise UnusableFile("The output would overwrite the input. Give it another name.")
    ours = ["prediction", *(f"probability_{label}" for label in model.labels), *verdicts, "error"]
    blank: list[Any] = [None] * (len(ours) - 1)
    with (
        open_table(source, Columns(form.required, form.wire_name).renamed(renames)) as table,
        open_writer(output, table.header, ours) as write,
        tqdm(total=table.lines, unit=" rows", unit_scale=True, leave=False, disable=None) as progress,
    ):
        tally = Tally([name for name in form.questions if name not in table.positions])
        for chunk in chunks(table.rows):
            lines, rows, problems = map(list, zip(*chunk, strict=True))
            added = []
            for problem, (_, result) in zip(problems, model.answer_each(map(table.answers, rows)), strict=True):
                if problem or "errors" in result:
                    added.append([*blank, problem or str(InvalidAnswers(result["errors"]))])
                    tally.failed += 1
                else:
                    added.append(
                        [result["prediction"], *result["probabilities"].values(), *map(result.get, verdicts), None]
                    )
                    tally.scored += 1
            write(rows, added)
            progress.update(lines[-1] - progress.n)
        if not tally.scored + tally.failed:
            raise UnusableFile("The file has a header and no rows.")
    return tally
