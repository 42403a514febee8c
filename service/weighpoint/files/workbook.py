"""Excel and OpenDocument workbooks."""

import io
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from operator import itemgetter
from typing import IO

from pydantic_core import from_json

from weighpoint.errors import UnusableFile
from weighpoint.files import unpack_workbook
from weighpoint.files.table import HEADER_WITHIN, Chunk, Row, Table, as_text, bounded, chunks_of
from weighpoint.files.wanted import Wanted

MAX_BYTES = 100 * 2**20
MAX_MEMORY = 300 * 2**20  # a sheet is held whole, while our own process waits beside it
MORE_MEMORY_PER_BYTE = 100
TOO_LARGE = re.compile("memory allocation of|MemoryError|cells requested")
"""In the words of Rust, Python and calamine."""


@contextmanager
def read_workbook(file: IO[bytes], wanted: Wanted) -> Iterator[Table]:
    with tempfile.TemporaryFile() as unpacked:

        def head(name: str) -> list[Row]:
            return next(bounded(_rows(unpacked, sheets[name]), itemgetter(3), HEADER_WITHIN), [])

        sheets = _unpack(file, unpacked, wanted.options.more_memory)
        # For each sheet, how few columns a row near its top lacks, and that row's place.
        headers = {
            name: min((len(wanted.missing(row[1])), place) for place, row in enumerate(rows))
            for name in sheets
            if (rows := head(name))
        }
        if not headers:
            raise UnusableFile("The workbook is empty.")
        if len(complete := [name for name, (missing, _) in headers.items() if not missing]) > 1:
            raise UnusableFile(f"The sheets {', '.join(complete)} all hold the form. Save each as a file of its own.")
        name, (_, place) = min(headers.items(), key=lambda sheet: sheet[1][0])
        *above, header = (list(row[1]) for row in head(name)[: place + 1])

        def chunks() -> Iterator[Chunk]:
            return chunks_of(islice(_rows(unpacked, sheets[name]), place + 1, None))

        unpacked.seek(sheets[name])
        yield Table(header, chunks, sum(1 for _ in unpacked), above, is_workbook=True)


def _unpack(file: IO[bytes], unpacked: IO[bytes], more_memory: bool) -> dict[str, int]:
    """Where the rows of each sheet start in `unpacked`."""
    if (size := file.seek(0, io.SEEK_END)) > MAX_BYTES:
        raise UnusableFile(f"The workbook is over {MAX_BYTES // 2**20} MiB. Save the sheet as CSV.")
    memory = MAX_MEMORY + (MORE_MEMORY_PER_BYTE * size if more_memory else 0)
    command = [sys.executable, "-P", unpack_workbook.__file__, str(memory)]
    finished = subprocess.run(command, stdin=file, stdout=unpacked, stderr=subprocess.PIPE)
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
            + ("" if more_memory else " If the table is that large, --more-memory may read it.")
        )
    return sheets


def _rows(unpacked: IO[bytes], offset: int) -> Iterator[Row]:
    unpacked.seek(offset)
    for record in unpacked:
        if record.startswith(b'"'):
            return
        line, values = from_json(record)
        if "".join(cells := list(map(as_text, values))).strip():
            yield line, cells, None, len(record)
