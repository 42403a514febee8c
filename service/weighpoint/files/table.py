"""A table, whatever kind of file or frame it came from."""

import datetime
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pyarrow

    from weighpoint.files.layout import Layout

HEADER_WITHIN = 50
"""Rows of titles and notes that may stand above the header."""
ROWS_PER_CHUNK = 512
CELLS_PER_CHUNK = 100_000

Column = Sequence[Any]
Row = tuple[int, Sequence[Any], str | None]
"""A line number, a cell for each heading, and why the row cannot be trusted, if so."""


@dataclass(frozen=True)
class Table:
    header: list[str]
    layout: "Layout"
    rows: Iterator[Row]
    lines: int
    notes: Sequence[str] = ()
    """What was assumed in reading it, for the user to check."""
    schema: "pyarrow.Schema | None" = None
    """The types of its columns, if it declares them."""

    def chunks(self) -> Iterator[list[Row]]:
        """Its rows, few enough at a time that a wide table needs no more memory than a narrow one."""
        size = max(1, min(ROWS_PER_CHUNK, CELLS_PER_CHUNK // len(self.header)))
        while chunk := list(islice(self.rows, size)):
            yield chunk


def as_text(cell: object) -> str:
    """A cell as it would stand in a CSV file."""
    match cell:
        case str():
            return cell
        case float():
            return repr(cell).removesuffix(".0")
        case None:
            return ""
        case bool() | list() | dict():
            return json.dumps(cell, ensure_ascii=False, default=as_text)
        case datetime.time(second=0):
            return f"{cell:%H:%M}"
        case bytes():
            return cell.hex()
    return str(cell)
