"""Scoring a file, a chunk at a time."""

import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from weighpoint.errors import FieldError, UnusableFile
from weighpoint.files.options import TableOptions
from weighpoint.files.output import protect_input
from weighpoint.files.reader import open_table
from weighpoint.files.scorer import Scorer, scorer_for, wanted_for
from weighpoint.files.table import Chunk, Table
from weighpoint.files.tally import Tally
from weighpoint.files.workers import map_in_order
from weighpoint.files.writer import Encode, open_writer
from weighpoint.models.selection import Selection


def score_file(
    load: Callable[[], Selection],
    source: Path,
    output: Path | None,
    options: TableOptions,
    id_column: str | None = None,
    workers: int = 1,
) -> Tally:
    """Models cannot be sent to a worker, so each calls `load` for its own."""
    protect_input(source, output)
    wanted = wanted_for(selection := load(), options, id_column)
    with open_table(source, wanted) as table:
        scorer = scorer_for(selection, table, wanted)
        tally = Tally(scorer.description, scorer.absent)
        with open_writer(output, table, scorer.kept, scorer.types) as writer:
            batches = scorer.batches(_with_progress(table))
            remake = partial(type(scorer), description=scorer.description, kept=scorer.kept)
            prepare = partial(_prepare, load, remake, writer.encode)
            score = partial(_score, scorer, writer.encode)
            for done in map(score, batches) if workers == 1 else map_in_order(prepare, batches, workers):
                writer.write(done.encoded)
                tally.count(done.scored, done.failed, done.errors)
            if not tally.scored + tally.failed:
                raise UnusableFile("The file has a header and no rows.")
    return tally


class _Done(NamedTuple):
    encoded: Any
    scored: int
    failed: int
    errors: list[tuple[int, FieldError]]


def _prepare(load: Callable[[], Selection], remake: Callable[..., Scorer], encode: Encode) -> Callable[[Any], _Done]:
    return partial(_score, remake(load()), encode)


def _score(scorer: Scorer, encode: Encode, batch: Any) -> _Done:
    own, added, errors = scorer.score(batch)
    scored = added["error"].count(None)
    return _Done(encode(own, [*added.values()]), scored, len(added["error"]) - scored, errors)


def _with_progress(table: Table) -> Iterator[Chunk]:
    if not sys.stderr.isatty():
        yield from table.chunks()
        return
    from tqdm import tqdm  # takes as long as scoring 1,000 rows

    with tqdm(total=table.lines, unit=" rows", unit_scale=True, leave=False) as bar:
        for chunk in table.chunks():
            yield chunk
            bar.update(chunk.lines[-1] - bar.n)
