"""Writing a scored table: whole or not at all, and with nothing that a spreadsheet would run."""

import csv
import io
import re
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from pydantic_core import to_json

from weighpoint.errors import UnusableFile
from weighpoint.files.reader import as_text

JSON_LINES = {".jsonl", ".ndjson", ".json"}
OTHER_FORMATS = {".xlsx", ".xls", ".xlsm", ".ods", ".tsv", ".parquet"}
STREAMS = {Path("/dev"), Path("/dev/fd")}
FORMULA = re.compile(r"[\t\r]|\s*[=+\-@](?!(?<=[+-])[0-9]+([.,][0-9]+)?\Z)")
FORMULA_SIGNS = "=+-@\t\r"

Rows = Sequence[list[Any]]
Write = Callable[[Rows, list[list[Any]]], None]
"""Takes rows of the user's own cells, and our columns to go beside them."""


@contextmanager
def open_writer(path: Path | None, theirs: list[str], ours: list[str]) -> Iterator[Write]:
    suffix = path.suffix.lower() if path else ""
    if suffix in OTHER_FORMATS:
        raise UnusableFile(f"Cannot write {suffix}. Name the output .csv or .jsonl.")
    # A file that was scored before has columns of our names. They are kept, under others.
    taken = {*theirs, *ours}
    theirs = [_unused(f"input_{heading}", taken) if heading in ours else heading for heading in theirs]
    with _whole_or_nothing(path) as file:
        yield (_json_lines if suffix in JSON_LINES else _csv)(file, theirs, ours)


def _unused(name: str, taken: set[str]) -> str:
    while name in taken:
        name += "_"
    taken.add(name)
    return name


@contextmanager
def _whole_or_nothing(path: Path | None) -> Iterator[IO[bytes]]:
    if path is None or (path.exists() and not path.is_file()) or path.parent in STREAMS:  # a stream cannot be replaced
        with tempfile.TemporaryFile() as file:
            yield file
            file.seek(0)
            with path.open("ab") if path else open(sys.stdout.fileno(), "wb", closefd=False) as stream:
                shutil.copyfileobj(file, stream)
        return
    path = path.resolve()
    if not path.parent.is_dir():
        raise UnusableFile(f"The folder {path.parent} does not exist.")
    with tempfile.TemporaryDirectory(prefix=".weighpoint-", dir=path.parent) as folder:
        draft = Path(folder, path.name)
        with draft.open("wb") as file:
            yield file
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)


def _inert(column: Sequence[Any]) -> Sequence[str]:
    try:
        text = "".join(column)
    except TypeError:
        return _inert(list(map(as_text, column)))
    if not any(map(text.__contains__, FORMULA_SIGNS)):  # one search of a whole column spares one of each cell
        return column
    return ["'" + cell if FORMULA.match(cell) else cell for cell in column]


def _spelled(column: list[Any]) -> list[Any]:
    """A column of floats and gaps as text, all in one call: `csv` takes five times as long over them."""
    return to_json(column)[1:-1].decode().replace("null", "").split(",") if float in map(type, column) else column


def _csv(file: IO[bytes], theirs: list[str], ours: list[str]) -> Write:
    def write(own: Rows, added: list[list[Any]]) -> None:
        text, columns = io.StringIO(), [*map(_inert, zip(*own, strict=True)), *map(_spelled, added)]
        csv.writer(text).writerows(zip(*columns, strict=True))
        file.write(text.getvalue().encode())

    write([theirs], [[heading] for heading in ours])
    return write


def _json_lines(file: IO[bytes], theirs: list[str], ours: list[str]) -> Write:
    taken = set(ours)
    keys = [_unused(heading, taken) for heading in theirs] + ours

    def write(own: Rows, added: list[list[Any]]) -> None:
        records = (dict(zip(keys, cells, strict=True)) for cells in zip(*zip(*own, strict=True), *added, strict=True))
        file.writelines(to_json(record, inf_nan_mode="strings") + b"\n" for record in records)

    return write
