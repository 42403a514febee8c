"""A table's cells, whatever kind of file or frame they came from."""

import datetime
import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol, TypeVar

HEADER_WITHIN = 50
"""Rows of titles and notes that may stand above the header."""
ROWS_PER_CHUNK = 512
BYTES_PER_CHUNK = 2**21
BYTES_PER_CELL = 16
"""What even an empty cell costs."""

Item = TypeVar("Item")
Row = tuple[int, Sequence[Any], str | None, int]
"""A line number, a cell for each heading, why the row cannot be trusted if so, and the length of its text."""


class Cells(Protocol):
    """Columns by position. Those of a frame or a Parquet file are converted only when they are asked for."""

    def __getitem__(self, position: int, /) -> Sequence[Any]: ...


class Chunk(NamedTuple):
    """Some of a table's rows."""

    lines: Sequence[int]
    columns: Cells
    problems: Mapping[int, str] = {}
    """Why a row cannot be trusted, by its place in the chunk: answers that have shifted may well look valid."""


@dataclass(frozen=True)
class Table:
    header: list[str]
    chunks: Callable[[], Iterator[Chunk]]
    """Each call starts again from the first row."""
    lines: int
    above: Sequence[Sequence[str]] = ()
    """The rows above the header."""
    notes: list[str] = field(default_factory=list)
    """What was assumed in reading it, for the user to check."""
    is_workbook: bool = False
    schema: Any = None
    """Arrow's, if it declares its columns' types."""

    def texts(self, position: int) -> Iterator[str]:
        """A whole column, without most of its repeats."""
        for chunk in self.chunks():
            yield from dict.fromkeys(map(as_text, chunk.columns[position]))


def bounded(items: Iterable[Item], size: Callable[[Item], int], most: int = ROWS_PER_CHUNK) -> Iterator[list[Item]]:
    """In lists that are bounded in bytes too, so that long rows need no more memory than short ones."""
    gathered, total = [], 0
    for item in items:
        gathered.append(item)
        total += size(item)
        if total >= BYTES_PER_CHUNK or len(gathered) == most:
            yield gathered
            gathered, total = [], 0
    if gathered:
        yield gathered


def chunks_of(rows: Iterable[Row]) -> Iterator[Chunk]:
    for some in bounded(rows, lambda row: row[3] + BYTES_PER_CELL * len(row[1])):
        lines, cells, problems, _ = zip(*some, strict=True)
        yield Chunk(lines, list(zip(*cells, strict=True)), {at: why for at, why in enumerate(problems) if why})


def as_text(cell: object) -> str:
    """A cell as it would stand in a CSV file."""
    match cell:
        case str():
            return cell
        case float():
            return repr(float(cell)).removesuffix(".0")  # NumPy's own `repr` names its type
        case None:
            return ""
        case bool() | list() | dict():
            return json.dumps(cell, ensure_ascii=False, default=as_text)
        case datetime.time(second=0):
            return f"{cell:%H:%M}"
        case bytes():
            return cell.hex()
    return str(cell)
