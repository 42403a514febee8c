"""Writing a scored table, with nothing in it that a spreadsheet would run."""

import gzip
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import IO, cast

from pydantic_core import to_json

from weighpoint.errors import UnusableFile
from weighpoint.files.output import whole_or_nothing
from weighpoint.files.table import Column, Table, as_text

JSON_LINES = {".jsonl", ".ndjson", ".json"}
OTHER_FORMATS = {".xlsx", ".xls", ".xlsm", ".ods", ".tsv", ".zip", ".bz2", ".xz", ".zst"}
FORMULA = re.compile(r"[\t\r]|\s*[=+\-@](?!(?<=[+-])[0-9]+([.,][0-9]+)?\Z)")
NEEDS_QUOTES = re.compile(r'[,"\r\n]')
SIGNS = '=+-@\t\r\n,"'
"""A cell with none of these matches neither pattern."""

Write = Callable[[Sequence[Column], Sequence[Column]], None]
"""Takes the user's own columns, and ours to go beside them."""


@contextmanager
def open_writer(path: Path | None, table: Table, ours: Mapping[str, type]) -> Iterator[Write]:
    """In the format that the path's name gives."""
    name = path.name.lower() if path else ""
    suffix = Path(name.removesuffix(".gz")).suffix
    if suffix in OTHER_FORMATS:
        raise UnusableFile(f"Cannot write {suffix}. Name the output .csv, .jsonl or .parquet.")
    theirs = kept_apart(table.header, ours)
    with ExitStack() as stack:
        file = stack.enter_context(whole_or_nothing(path))
        if name.endswith(".gz"):
            file = cast(IO[bytes], stack.enter_context(gzip.GzipFile("", "wb", 6, file)))
        if suffix == ".parquet":
            from weighpoint.files.parquet import ParquetWriter

            yield stack.enter_context(closing(ParquetWriter(file, _distinct(theirs), table.schema, ours))).write
        elif suffix in JSON_LINES:
            yield _json_lines(file, [*_distinct(theirs), *ours])
        else:
            yield _csv(file, [*theirs, *ours])


def kept_apart(theirs: Sequence[str], ours: Iterable[str], key: Callable[[str], str] = str) -> list[str]:
    """A table that was scored before has columns of our names. They are kept, under others."""
    reserved = set(map(key, ours))
    taken = {*theirs, *reserved}
    return [_unused(f"input_{heading}", taken) if key(heading) in reserved else heading for heading in theirs]


def _distinct(headings: Sequence[str]) -> list[str]:
    """As keys: a blank or repeated heading takes its column's number."""
    taken, first = set(headings), {heading: number for number, heading in reversed([*enumerate(headings, 1)])}
    return [
        heading if heading and first[heading] == number else _unused(f"{heading or 'column'}_{number}", taken)
        for number, heading in enumerate(headings, 1)
    ]


def _unused(name: str, taken: set[str]) -> str:
    while name in taken:
        name += "_"
    taken.add(name)
    return name


def _field(text: str) -> str:
    """As CSV has it, and with nothing that a spreadsheet would run."""
    if FORMULA.match(text):
        text = "'" + text
    return '"' + text.replace('"', '""') + '"' if NEEDS_QUOTES.search(text) else text


def _own_fields(column: Column) -> Iterable[str]:
    try:
        text = "".join(column)
    except TypeError:
        return _own_fields(list(map(as_text, column)))
    return map(_field, column) if any(sign in text for sign in SIGNS) else column


def _added_fields(column: Column) -> Iterable[str]:
    """Most of them repeat a few values."""
    fields = {cell: to_json(cell).decode() if type(cell) is float else _field(str(cell)) for cell in set(column)}
    return map((fields | {None: ""}).__getitem__, column)


def _csv(file: IO[bytes], header: list[str]) -> Write:
    """By column, since one search of a whole column spares one of each cell. `csv.writer` takes twice as long."""

    def write(own: Sequence[Column], added: Sequence[Column]) -> None:
        rows = zip(*map(_own_fields, own), *map(_added_fields, added), strict=True)
        file.write("\r\n".join([*map(",".join, rows), ""]).encode())

    write([[heading] for heading in header], [])
    return write


def _json_lines(file: IO[bytes], keys: list[str]) -> Write:
    def write(own: Sequence[Column], added: Sequence[Column]) -> None:
        for cells in zip(*own, *added, strict=True):
            record = dict(zip(keys, cells, strict=True))
            file.write(to_json(record, inf_nan_mode="strings", bytes_mode="hex", fallback=as_text) + b"\n")

    return write
