"""CSV, TSV, Excel and JSON Lines, read as one kind of table."""

import csv
import datetime
import io
import json
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import islice
from operator import itemgetter
from pathlib import Path
from typing import IO, Any

from python_calamine import CalamineError, CalamineWorkbook, CellError

from weighpoint.errors import InvalidAnswers, UnusableFile
from weighpoint.files.columns import HEADER_WITHIN, Columns
from weighpoint.form import parse_json

ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
DELIMITERS = ",;\t|"
WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
MAX_WORKBOOK_BYTES = 100 * 2**20  # a sheet is held in memory whole
MAX_COLUMNS = 2000

Row = tuple[int, list[Any], str | None]
"""A line number, a cell for each heading, and why the row cannot be trusted, if so."""


@dataclass(frozen=True)
class Table:
    header: list[str]
    positions: dict[str, int]
    rows: Iterator[Row]
    lines: int

    def picker(self, names: Iterable[str]) -> Callable[[list[Any]], tuple[Any, ...]]:
        """From a row to its cells under these names, with `None` for want of a column."""
        places = [self.positions.get(name, -1) for name in names]
        pick = itemgetter(*places)
        return (lambda cells: pick([*cells, None])) if -1 in places else pick


@contextmanager
def open_table(path: Path, columns: Columns) -> Iterator[Table]:
    """The table in a file, or on standard input for `-`. Its kind is told from its content."""
    with ExitStack() as stack:
        file: IO[bytes] = sys.stdin.buffer if str(path) == "-" else stack.enter_context(path.open("rb"))
        if not file.seekable():
            pipe, file = file, stack.enter_context(tempfile.TemporaryFile())
            shutil.copyfileobj(pipe, file)
        try:
            yield (
                _workbook(file, columns)
                if next(_blocks(file), b"")[:4] in WORKBOOK_SIGNATURES
                else _text(stack.enter_context(_decoded(file)), columns)
            )
        except UnicodeError:
            raise UnusableFile("The file is not in one known text encoding. Save it as UTF-8.") from None
        except CalamineError as error:
            raise UnusableFile(f"The file is not a workbook that can be opened: {error}.") from None


def _blocks(file: Any) -> Iterator[bytes]:
    file.seek(0)
    return iter(lambda: file.read(2**16) + file.readline(2**12), b"")  # to a line's end, so no character is cut


def _decoded(file: IO[bytes]) -> io.TextIOWrapper:
    telling = next((block for block in _blocks(file) if not block.isascii() or b"\0" in block), b"")
    file.seek(0)
    if not telling:
        return io.TextIOWrapper(file, "utf-8", newline="")
    import chardet  # takes as long as scoring 1,000 rows

    return io.TextIOWrapper(file, chardet.detect(telling, include_encodings=ENCODINGS)["encoding"], newline="")


def _text(text: io.TextIOWrapper, columns: Columns) -> Table:
    lines = sum(block.count(b"\n") for block in _blocks(text.buffer))
    text.seek(0)
    head = list(islice(text, HEADER_WITHIN))
    text.seek(0)
    first = "".join(head).lstrip()
    if not first:
        raise UnusableFile("The file is empty.")
    if first.startswith("[") and first[1:].lstrip().startswith("{"):
        raise UnusableFile("The file is one JSON array. Save it as JSON Lines: one object on each line.")
    header, rows = _json_lines(text) if first.startswith("{") else _delimited(text, head, columns)
    return Table(header, columns.locate(header), rows, lines)


def _find_header(head: list[str], columns: Columns) -> tuple[int, str]:
    """The line and the delimiter that give most of the form's columns. Titles and decimal commas mislead a sniffer."""
    fewest, found = sys.maxsize, (0, ",")
    for number in (number for number, line in enumerate(head) if line.strip()):
        below = "".join(head[number:])[: csv.field_size_limit()]  # a heading may wrap
        for delimiter in DELIMITERS:
            header = next(csv.reader(io.StringIO(below, ""), delimiter=delimiter, skipinitialspace=True))
            if not (missing := len(columns.missing(header))):
                return number, delimiter
            if missing < fewest:
                fewest, found = missing, (number, delimiter)
    return found


def _delimited(text: IO[str], head: list[str], columns: Columns) -> tuple[list[str], Iterator[Row]]:
    start, delimiter = _find_header(head, columns)

    def records() -> Iterator[tuple[int, list[str]]]:
        reader = csv.reader(islice(text, start, None), delimiter=delimiter, skipinitialspace=True, strict=True)
        line = start + 1
        try:
            for cells in reader:
                yield line, cells
                line = start + reader.line_num + 1
        except csv.Error as error:
            raise UnusableFile(f"Line {line} is not valid CSV ({error}). Look for a stray quote.") from None

    found = records()
    _, header = next(found)
    return header, _fitted(found, len(header), max(columns.locate(header).values()) + 1, delimiter)


def _fitted(records: Iterable[tuple[int, list[str]]], width: int, needed: int, delimiter: str) -> Iterator[Row]:
    """The rows that are not empty, each as wide as the header. The form's columns are among the first `needed`."""
    usual = 0
    for line, cells in records:
        text = "".join(cells)
        if not text.strip():
            continue
        usual, problem = usual or len(cells), None
        if len(cells) != width:
            # A cell more or less shifts the rest into the wrong answers. A separator that ends every row does not.
            if len(cells) < needed or any(map(str.strip, cells[width:])) or len(cells) > max(width, usual):
                problem = f"The row has {len(cells)} cells, and the header {width}. Look for a lost or stray separator."
                cells[width - 1 :] = [delimiter.join(cells[width - 1 :])]
            cells = (cells + [""] * width)[:width]
        if "\n" in text and any("\n" in cell and cell.count(delimiter) >= width - 1 > 0 for cell in cells):
            problem = f"A quote on line {line} runs on over later rows, which were not read. Remove it."
        yield line, cells, problem


def _json_lines(text: IO[str]) -> tuple[list[str], Iterator[Row]]:
    def objects() -> Iterator[tuple[int, dict[str, Any] | None]]:
        text.seek(0)
        for number, line in enumerate(text, 1):
            if line.strip():
                try:
                    parsed = parse_json(line)
                except InvalidAnswers:
                    parsed = None
                yield number, parsed if isinstance(parsed, dict) else None

    keys: dict[str, Any] = {}
    for _, record in objects():
        keys |= record or {}
        if len(keys) > MAX_COLUMNS:
            raise UnusableFile(f"The file has more than {MAX_COLUMNS} different keys.")
    if not keys:
        raise UnusableFile("No line of the file is a JSON object. JSON Lines has one whole object on each line.")
    header = list(keys)
    return header, (
        (line, list(map((record or {}).get, header)), f"Line {line} is not a JSON object." if record is None else None)
        for line, record in objects()
    )


def _workbook(file: IO[bytes], columns: Columns) -> Table:
    if file.seek(0, io.SEEK_END) > MAX_WORKBOOK_BYTES:
        raise UnusableFile(f"The workbook is over {MAX_WORKBOOK_BYTES // 2**20} MiB. Save the sheet as CSV.")
    file.seek(0)
    book = CalamineWorkbook.from_filelike(file)
    headers = []
    for name in book.sheet_names:
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        rows = [list(map(as_text, row)) for row in sheet.to_python(nrows=HEADER_WITHIN)]
        if rows:
            start, header = min(enumerate(rows), key=lambda row: len(columns.missing(row[1])))
            headers.append((len(columns.missing(header)), name, sheet, start, header))
    if not headers:
        raise UnusableFile("The workbook is empty.")
    if len(complete := [name for missing, name, *_ in headers if not missing]) > 1:
        raise UnusableFile(f"The sheets {', '.join(complete)} all hold the form. Save each as a file of its own.")
    _, _, sheet, start, header = min(headers, key=lambda found: found[0])
    first_line = (sheet.start or (0, 0))[0] + start + 2
    records = enumerate(
        (list(map(as_text, row)) for row in sheet.to_python(preserve_errors=True)[start + 1 :]), first_line
    )
    filled = ((line, cells, None) for line, cells in records if "".join(cells).strip())
    return Table(header, columns.locate(header), filled, first_line + sheet.height)


def as_text(cell: object) -> str:
    """A cell of a workbook, or a JSON value, as it would stand in a CSV file."""
    match cell:
        case str():
            return cell
        case float():
            return repr(cell).removesuffix(".0")
        case CellError():
            return cell.value
        case None:
            return ""
        case bool() | list() | dict():
            return json.dumps(cell, ensure_ascii=False)
        case datetime.time(second=0):
            return f"{cell:%H:%M}"
    return str(cell)
