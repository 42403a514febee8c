"""JSON Lines, as a table with a column for each key."""

from collections.abc import Iterator
from itertools import starmap
from typing import Any

from pydantic_core import from_json

from weighpoint.errors import UnusableFile
from weighpoint.files.headings import words_of
from weighpoint.files.table import Row, Table, chunks_of
from weighpoint.files.text import MAX_LINE, TextFile
from weighpoint.files.wanted import Wanted

MAX_KEYS = 2000  # every row comes out with all of them


def read_json_lines(text: TextFile, wanted: Wanted) -> Table:
    keys: dict[str, None] = {}
    for _, record, _ in _objects(text):
        if record and not record.keys() <= keys.keys():
            keys |= dict.fromkeys(record)
            if len(keys) > MAX_KEYS or sum(map(len, keys)) > MAX_LINE:
                raise UnusableFile(f"The file has more than {MAX_KEYS:,} different keys, or more than fit on a line.")
    if not keys:
        raise UnusableFile("No line of the file is a JSON object. JSON Lines has one whole object on each line.")
    # Lines may spell one question's key differently. Its column takes the first spelling.
    first: dict[object, str] = {}
    headings = {key: first.setdefault(_sameness(key, wanted), key) for key in keys}
    header = list(first.values())

    def row(line: int, record: dict[str, Any] | None, length: int) -> Row:
        cells: dict[str, Any] = dict.fromkeys(header)
        problem = f"Line {line} is not a JSON object." if record is None else None
        for key, value in (record or {}).items():
            if cells[heading := headings[key]] in (None, value):
                cells[heading] = value
            elif value is not None:
                cells[heading] = [cells[heading], value]
                problem = f"Line {line} gives {heading} twice, under two spellings. Give it once."
        return line, list(cells.values()), problem, length

    return Table(header, lambda: chunks_of(starmap(row, _objects(text))), text.line_count, notes=text.notes)


def _sameness(key: str, wanted: Wanted) -> object:
    """`dinnerTime` is a spelling of `dinner_time`, but `Sex` is another column than `Gender`."""
    meaning = wanted.meaning(key)
    return (meaning, *words_of(key)[:1]) if meaning and wanted.reads(key) else key


def _objects(text: TextFile) -> Iterator[tuple[int, dict[str, Any] | None, int]]:
    for number, line in enumerate(text, 1):
        if line.strip():
            try:
                parsed = from_json(line)
            except ValueError:
                parsed = None
            yield number, parsed if isinstance(parsed, dict) else None, len(line)
