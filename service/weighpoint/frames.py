"""Scoring a data frame, as a file is scored."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, TypeVar, cast

import narwhals.stable.v2 as nw
import numpy as np
from narwhals.exceptions import DuplicateError

from weighpoint.errors import UnusableFile, WeighpointError
from weighpoint.files.options import TableOptions
from weighpoint.files.scorer import Scorer, columns_for
from weighpoint.files.table import ROWS_PER_CHUNK, as_text
from weighpoint.files.writer import kept_apart
from weighpoint.models.selection import Selection

Frame = TypeVar("Frame")

DTYPES = {str: nw.String(), float: nw.Float64(), int: nw.Int64(), bool: nw.Boolean()}
PANDAS_DTYPES = {str: "string", float: "float64", int: "Int64", bool: "boolean"}
"""Those that can hold a gap, as NumPy's integers and booleans cannot."""
ROWS_PER_SLICE = 20 * ROWS_PER_CHUNK


class FrameOptions(TableOptions):
    def as_typed(self, theirs: str, ours: str) -> str:
        return f"columns={json.dumps({theirs: ours}, ensure_ascii=False)}"


class FrameScorer:
    """For frames with these headings. Raises `UnusableFile` if they will not do."""

    def __init__(
        self,
        selection: Selection,
        header: Sequence[object],
        columns: Mapping[str, str] | None = None,
        values: Mapping[str, str] | None = None,
    ) -> None:
        answers = {as_text(theirs): ours for theirs, ours in (values or {}).items()}
        if any(isinstance(ours, Mapping) for ours in answers.values()):
            raise WeighpointError('values maps answers, not columns. For one column, write {"Gender:1": "Male"}.')
        wanted = columns_for(selection, FrameOptions({str(k): v for k, v in (columns or {}).items()}, answers))
        self._layout = wanted.locate(list(map(str, header)))
        self._scorer = Scorer(selection, wanted, self._layout)
        self.types = self._scorer.added.types

    def added(self, frame: nw.DataFrame[Any]) -> dict[str, list[Any]]:
        """Our columns, for the frame's rows."""
        added: dict[str, list[Any]] = {heading: [] for heading in self.types}
        for start in range(0, len(frame), ROWS_PER_SLICE):
            part = frame[start : start + ROWS_PER_SLICE]
            own = {position: _cells(part[:, position]) for position in self._layout.used}
            for at in range(0, len(part), ROWS_PER_CHUNK):
                results = self._scorer.run(
                    {position: cells[at : at + ROWS_PER_CHUNK] for position, cells in own.items()}
                )
                for column, more in zip(added.values(), self._scorer.added.of(results).values(), strict=True):
                    column += more
        return added


def _cells(column: nw.Series[Any]) -> list[Any]:
    """With `None` for NaN, `pd.NA` and `NaT`."""
    cells = column.to_list()
    if np.ndarray in set(map(type, cells)):  # an array raises when it is compared, and a list just fails its row
        cells = [cell.tolist() if type(cell) is np.ndarray else cell for cell in cells]
    if column.null_count():
        return [None if is_gap else cell for cell, is_gap in zip(cells, column.is_null().to_list(), strict=True)]
    return cells


def score_frame(
    selection: Selection, native: Frame, columns: Mapping[str, str] | None, values: Mapping[str, str] | None
) -> Frame:
    try:
        frame: object = nw.from_native(native, pass_through=True)
    except DuplicateError:
        headings = Counter(getattr(native, "column_names", None) or cast(Any, native).columns)
        repeated = ", ".join(str(heading) for heading, count in headings.items() if count > 1)
        raise UnusableFile(f"The frame has several columns named {repeated}. Rename or drop all but one.") from None
    if not isinstance(frame, nw.DataFrame):
        raise WeighpointError("Give a pandas or Polars data frame or an Arrow table. Collect a lazy frame first.")
    scorer = FrameScorer(selection, frame.columns, columns, values)
    added = scorer.added(frame)
    names = zip(frame.columns, kept_apart(frame.columns, scorer.types), strict=True)
    frame = frame.rename({old: new for old, new in names if old != new})
    ours = {heading: _series(frame, added.pop(heading), kind) for heading, kind in scorer.types.items()}
    scored: Frame = frame.with_columns(**ours).to_native()
    return scored


def _series(frame: nw.DataFrame[Any], values: list[Any], kind: type) -> nw.Series[Any]:
    if frame.implementation.is_pandas():
        native = nw.get_native_namespace(frame).Series(values, frame.to_native().index, PANDAS_DTYPES[kind])
        return cast(nw.Series[Any], nw.from_native(native, series_only=True))
    return nw.new_series("", values, DTYPES[kind], backend=frame.implementation)
