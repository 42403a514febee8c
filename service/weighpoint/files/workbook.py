"""Excel and OpenDocument workbooks."""

import io
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import IO

from pydantic_core import from_json

from weighpoint.errors import UnusableFile
from weighpoint.files import unpack_workbook
from weighpoint.files.columns import Columns
from weighpoint.files.table import HEADER_WITHIN, Row, Table, as_text

MAX_BYTES = 100 * 2**20  # a sheet is held in memory whole
BASE_MEMORY = 300 * 2**20
MEMORY_PER_BYTE = 100
TOO_LARGE = re.compile("memory allocation of|MemoryError|cells requested")
"""In the words of Rust, Python and calamine."""


@contextmanager
def read_workbook(file: IO[bytes], columns: Columns) -> Iterator[Table]:
    with tempfile.TemporaryFile() as unpacked:
        headers = {}
        for name, offset in (sheets := _unpack(file, unpacked)).items():
            if head := list(islice(_rows(unpacked, offset), HEADER_WITHIN)):
                headers[name] = min((len(columns.missing(cells)), line, list(cells)) for line, cells, _ in head)
        if not headers:
            raise UnusableFile("The workbook is empty.")
        if len(complete := [name for name, (missing, _, _) in headers.items() if not missing]) > 1:
            raise UnusableFile(f"The sheets {', '.join(complete)} all hold the form. Save each as a file of its own.")
        name, (_, start, header) = min(headers.items(), key=lambda sheet: sheet[1][0])
        unpacked.seek(sheets[name])
        lines = sum(1 for _ in unpacked)
        above = [cells for line, cells, _ in islice(_rows(unpacked, sheets[name]), HEADER_WITHIN) if line < start]
        rows = (row for row in _rows(unpacked, sheets[name]) if row[0] > start)
        unpacked.seek(0)
        layout = columns.locate(header, above, shows_pounds=from_json(unpacked.readline()))
        yield Table(header, layout, rows, lines)


def _unpack(file: IO[bytes], unpacked: IO[bytes]) -> dict[str, int]:
    """Where the rows of each sheet start in `unpacked`."""
    if (size := file.seek(0, io.SEEK_END)) > MAX_BYTES:
        raise UnusableFile(f"The workbook is over {MAX_BYTES // 2**20} MiB. Save the sheet as CSV.")
    file.seek(0)
    command = [sys.executable, "-P", unpack_workbook.__file__, str(BASE_MEMORY + MEMORY_PER_BYTE * size)]
    finished = subprocess.run(command, input=file.read(), stdout=unpacked, stderr=subprocess.PIPE)
    unpacked.seek(0)
    sheets = {from_json(line): unpacked.tell() for line in unpacked if line.startswith(b'"')}
    said = finished.stderr.decode(errors="replace").strip()
    if finished.returncode and not TOO_LARGE.search(said):
        reason = said.rpartition("\n")[2] or "its reader was stopped"
        raise UnusableFile(f"The file is not a workbook that can be opened: {reason}.")
    if finished.returncode:
        raise UnusableFile(
            f"{f'The sheet {[*sheets][-1]}' if sheets else 'The workbook'} spans too many cells to be read. "
            "Look for a stray cell far from the table (Ctrl+End goes to it), or save the sheet as CSV."
        )
    return sheets


def _rows(unpacked: IO[bytes], offset: int) -> Iterator[Row]:
    unpacked.seek(offset)
    for record in unpacked:
        if record.startswith(b'"'):
            return
        line, values = from_json(record)
        if "".join(cells := list(map(as_text, values))).strip():
            yield line, cells, None
