"""Scoring a file, a chunk at a time."""

import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from weighpoint.errors import UnusableFile
from weighpoint.files.options import TableOptions
from weighpoint.files.output import protect_input
from weighpoint.files.reader import open_table
from weighpoint.files.scorer import Scorer, columns_for
from weighpoint.files.table import Row
from weighpoint.files.tally import Tally
from weighpoint.files.writer import open_writer
from weighpoint.models.selection import Selection


def score_file(selection: Selection, source: Path, output: Path | None, options: TableOptions) -> Tally:
    protect_input(source, output)
    with open_table(source, columns := columns_for(selection, options)) as table:
        scorer = Scorer(selection, columns, table.layout)
        tally = Tally(table, scorer.absent)
        with open_writer(output, table, scorer.added.types) as write:
            for rows in _with_progress(table.chunks(), table.lines):
                lines, by_row, problems = zip(*rows, strict=True)
                results = scorer.run(cells := list(zip(*by_row, strict=True)), problems)
                write(cells, [*scorer.added.of(results).values()])
                tally.count(lines, results)
            if not tally.scored + tally.failed:
                raise UnusableFile("The file has a header and no rows.")
    return tally


def _with_progress(chunked: Iterable[list[Row]], lines: int) -> Iterator[list[Row]]:
    if not sys.stderr.isatty():
        yield from chunked
        return
    from tqdm import tqdm  # takes as long as scoring 1,000 rows

    with tqdm(total=lines, unit=" rows", unit_scale=True, leave=False) as bar:
        for chunk in chunked:
            yield chunk
            bar.update(chunk[-1][0] - bar.n)
