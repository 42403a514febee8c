"""Scoring a data frame, as a file is scored."""

import json
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import lru_cache
from typing import Any, TypeVar, cast

import narwhals.stable.v2 as nw
import numpy as np
from narwhals.exceptions import DuplicateError

from weighpoint.errors import UnusableFile, WeighpointError
from weighpoint.files.dates import read_day
from weighpoint.files.options import TableOptions
from weighpoint.files.scorer import LogScorer, Scorer, scorer_for, wanted_for
from weighpoint.files.table import ROWS_PER_CHUNK, Chunk, Table, as_text
from weighpoint.files.writer import kept_apart
from weighpoint.models.selection import Selection

Frame = TypeVar("Frame")

DTYPES = {str: nw.String(), float: nw.Float64(), int: nw.Int64(), bool: nw.Boolean(), date: nw.Date()}
PANDAS_DTYPES = {str: "string", float: "float64", int: "Int64", bool: "boolean", date: "datetime64[s]"}
"""Those that can hold a gap, as NumPy's integers and booleans cannot."""
ROWS_PER_SLICE = 20 * ROWS_PER_CHUNK  # a frame is slow to slice


class FrameOptions(TableOptions):
    def mapping(self, columns: Mapping[str, str]) -> str:
        return f"columns={json.dumps(columns, ensure_ascii=False)}"

    def option(self, name: str, value: str) -> str:
        return f"{name}={json.dumps(value, ensure_ascii=False)}"


def frame_options(
    columns: Mapping[str, str] | None, values: Mapping[str, str] | None, date_format: str | None, as_of: object
) -> FrameOptions:
    answers = {as_text(theirs): ours for theirs, ours in (values or {}).items()}
    if any(isinstance(ours, Mapping) for ours in answers.values()):
        raise WeighpointError('values maps answers, not columns. For one column, write {"Gender:1": "Male"}.')
    headings = {str(theirs): ours for theirs, ours in (columns or {}).items()}
    day = None if as_of is None else read_day(str(as_of))
    return FrameOptions(headings, answers, date_format=date_format, as_of=day, more_memory=True)


@dataclass
class _Cells:
    """Of the chunk that starts at a row."""

    converted: Callable[[int, int], list[Any]]
    start: int

    def __getitem__(self, position: int) -> Sequence[Any]:
        within = self.start % ROWS_PER_SLICE
        return self.converted(position, self.start - within)[within : within + ROWS_PER_CHUNK]


def as_table(frame: nw.DataFrame[Any]) -> Table:
    """Its lines are the positions of its rows, from 0."""
    rows = range(len(frame))

    @lru_cache(len(frame.columns))
    def converted(position: int, start: int) -> list[Any]:
        return _cells(frame[:, position][start : start + ROWS_PER_SLICE])

    def chunks() -> Iterator[Chunk]:
        return (Chunk(rows[at : at + ROWS_PER_CHUNK], _Cells(converted, at)) for at in rows[::ROWS_PER_CHUNK])

    return Table(list(map(str, frame.columns)), chunks, len(rows))


def _cells(column: nw.Series[Any]) -> list[Any]:
    """With `None` for NaN, `pd.NA` and `NaT`."""
    cells = column.to_list()
    if np.ndarray in set(map(type, cells)):  # an array raises when it is compared, and a list just fails its row
        cells = [cell.tolist() if type(cell) is np.ndarray else cell for cell in cells]
    if column.null_count():
        return [None if is_gap else cell for cell, is_gap in zip(cells, column.is_null().to_list(), strict=True)]
    return cells


def score_table(scorer: Scorer, table: Table) -> tuple[list[int], dict[str, list[Any]]]:
    """For a log, the first row of each person. Then our columns."""
    firsts: list[int] = []
    added: dict[str, list[Any]] = {heading: [] for heading in scorer.types}
    for batch in scorer.batches(table.chunks()):
        firsts += [person.first_line for person in batch] if isinstance(scorer, LogScorer) else []
        for heading, cells in scorer.score(batch).added.items():
            added[heading] += cells
    return firsts, added


def score_frame(selection: Selection, native: Frame, options: FrameOptions, id_column: str | None) -> Frame:
    try:
        frame: object = nw.from_native(native, pass_through=True)
    except DuplicateError:
        headings = Counter(getattr(native, "column_names", None) or cast(Any, native).columns)
        repeated = ", ".join(str(heading) for heading, count in headings.items() if count > 1)
        raise UnusableFile(f"The frame has several columns named {repeated}. Rename or drop all but one.") from None
    if not isinstance(frame, nw.DataFrame):
        raise WeighpointError("Give a pandas or Polars data frame or an Arrow table. Collect a lazy frame first.")
    wanted = wanted_for(selection, options, id_column)
    if wanted.entries and wanted.entries.name not in frame.columns:
        frame = _with_its_index(frame)
    scorer = scorer_for(selection, table := as_table(frame), wanted)
    firsts, added = score_table(scorer, table)
    if isinstance(scorer, LogScorer):  # without an id, any one column keeps the number of rows until ours are added
        frame = nw.maybe_reset_index(frame[np.array(firsts, int), list(scorer.kept) or [0]])
    theirs = kept_apart(frame.columns, scorer.types)
    frame = frame.rename({old: new for old, new in zip(frame.columns, theirs, strict=True) if old != new})
    ours = {heading: _series(frame, added.pop(heading), kind) for heading, kind in scorer.types.items()}
    frame = frame.with_columns(**ours)
    scored: Frame = (frame if scorer.kept else frame.select(*ours)).to_native()
    return scored


def _with_its_index(log: nw.DataFrame[Any]) -> nw.DataFrame[Any]:
    """In pandas, a log's people or dates are often its index."""
    index = nw.maybe_get_index(log)
    levels = [] if index is None else [name for name in index.names if name and name not in log.columns]
    return nw.from_native(log.to_native().reset_index(levels), eager_only=True) if levels else log


def _series(frame: nw.DataFrame[Any], values: list[Any], kind: type) -> nw.Series[Any]:
    if frame.implementation.is_pandas():
        cells = np.array(values, float) if kind is float else values  # pandas would first look at each one's type
        native = nw.get_native_namespace(frame).Series(cells, frame.to_native().index, PANDAS_DTYPES[kind])
        return cast(nw.Series[Any], nw.from_native(native, series_only=True))
    return nw.new_series("", values, DTYPES[kind], backend=frame.implementation)
