"""Writing a scored table, with nothing in it that a spreadsheet would run."""

import csv
import gzip
import io
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from pathlib import Path
from typing import IO, Any, NamedTuple, cast

from pydantic_core import to_json

from weighpoint.errors import UnusableFile
from weighpoint.files.output import whole_or_nothing
from weighpoint.files.table import Cells, Table, as_text

JSON_LINES = {".jsonl", ".ndjson", ".json"}
OTHER_FORMATS = {".xlsx", ".xls", ".xlsm", ".ods", ".tsv", ".zip", ".bz2", ".xz", ".zst"}
FORMULA = re.compile(r"[\t\r]|\s*[=+\-@](?!(?<=[+-])[0-9]+([.,][0-9]+)?\Z)")
SIGNS = "=+-@\t\r"
"""A column with none of these holds no formula."""

Encode = Callable[[Cells, Sequence[Sequence[Any]]], Any]
"""Takes the user's own columns, and ours to go beside them. It may run in another process."""


class Writer(NamedTuple):
    encode: Encode
    write: Callable[[Any], object]
    """Takes what `encode` gave."""


@contextmanager
def open_writer(path: Path | None, table: Table, kept: Sequence[int], ours: Mapping[str, type]) -> Iterator[Writer]:
    """In the format that the path's name gives. `kept` are the positions of the table's columns that come out."""
    name = path.name.lower() if path else ""
    suffix = Path(name.removesuffix(".gz")).suffix
    if suffix in OTHER_FORMATS:
        raise UnusableFile(f"Cannot write {suffix}. Name the output .csv, .jsonl or .parquet.")
    theirs = kept_apart([table.header[position] for position in kept], ours)
    keys = [*_distinct(theirs), *ours]
    with ExitStack() as stack:
        file = stack.enter_context(whole_or_nothing(path))
        if name.endswith(".gz"):
            file = cast(IO[bytes], stack.enter_context(gzip.GzipFile("", "wb", 6, file)))
        if suffix == ".parquet":
            from weighpoint.files.parquet import ParquetWriter, as_batch, output_schema

            schema = output_schema(keys, table.schema, kept, [*ours.values()])
            yield Writer(partial(as_batch, schema), stack.enter_context(closing(ParquetWriter(file, schema))).write)
        elif suffix in JSON_LINES:
            yield Writer(partial(_as_json_lines, keys), file.writelines)
        else:
            file.write(_as_csv(len(keys), [[heading] for heading in (*theirs, *ours)], []))
            yield Writer(partial(_as_csv, len(theirs)), file.write)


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


def _inert(text: str) -> str:
    return "'" + text if FORMULA.match(text) else text


def _own_fields(column: Sequence[Any]) -> Iterable[str]:
    try:
        joined = "".join(column)
    except TypeError:
        return _own_fields(list(map(as_text, column)))
    return map(_inert, column) if any(sign in joined for sign in SIGNS) else column


def _added_fields(column: Sequence[Any]) -> Iterable[str | None]:
    """Most of them repeat a few values, so each is formatted once."""
    fields = {cell: to_json(cell).decode() if type(cell) is float else _inert(str(cell)) for cell in {*column} - {None}}
    return map(fields.get, column)


def _as_csv(width: int, own: Cells, added: Sequence[Sequence[Any]]) -> bytes:
    columns = [*(_own_fields(own[position]) for position in range(width)), *map(_added_fields, added)]
    csv.writer(text := io.StringIO()).writerows(zip(*columns, strict=True))
    return text.getvalue().encode()


def _as_json_lines(keys: list[str], own: Cells, added: Sequence[Sequence[Any]]) -> list[bytes]:
    rows = zip(*(own[position] for position in range(len(keys) - len(added))), *added, strict=True)
    records = (dict(zip(keys, row, strict=True)) for row in rows)
    return [to_json(record, inf_nan_mode="strings", bytes_mode="hex", fallback=as_text) + b"\n" for record in records]
