"""Opening a file of any kind that we read as one kind of table."""

import gzip
import shutil
import sys
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import IO, cast

from weighpoint.errors import UnusableFile
from weighpoint.files.delimited import read_delimited
from weighpoint.files.json_lines import read_json_lines
from weighpoint.files.table import HEADER_WITHIN, Table, bounded
from weighpoint.files.text import TextFile
from weighpoint.files.wanted import Wanted

STANDARD_INPUT = Path("-")
GZIP = b"\x1f\x8b"
PARQUET = b"PAR1\x15"
WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


@contextmanager
def open_table(path: Path, wanted: Wanted) -> Iterator[Table]:
    """The table in a file, or on standard input for `-`. Its kind is told from its content."""
    with ExitStack() as stack:
        file: IO[bytes] = sys.stdin.buffer if path == STANDARD_INPUT else stack.enter_context(path.open("rb"))
        if not file.seekable():
            pipe, file = file, stack.enter_context(tempfile.TemporaryFile())
            shutil.copyfileobj(pipe, file)
        file.seek(0)
        signature = file.read(8)
        file.seek(0)
        if signature.startswith(PARQUET):
            from weighpoint.files.parquet import read_parquet

            yield read_parquet(file, wanted.options.more_memory)
        elif signature.startswith(WORKBOOKS):
            from weighpoint.files.workbook import read_workbook

            yield stack.enter_context(read_workbook(file, wanted))
        else:
            if signature.startswith(GZIP):
                file = cast(IO[bytes], gzip.GzipFile(fileobj=file, mode="rb"))
            try:
                text = stack.enter_context(closing(TextFile(file, wanted.options.encoding)))
            except (gzip.BadGzipFile, EOFError, zlib.error):
                raise UnusableFile("The gzip file is damaged or cut short.") from None
            yield _read_text(text, wanted)


def _read_text(text: TextFile, wanted: Wanted) -> Table:
    head = next(bounded(text, len, HEADER_WITHIN), [])
    if not (start := "".join(head).lstrip()):
        raise UnusableFile("The file is empty.")
    if start.startswith("[") and start[1:].lstrip().startswith("{"):
        raise UnusableFile("The file is one JSON array. Save it as JSON Lines: one object on each line.")
    is_json = start.startswith("{") or start.partition("\n")[2].startswith('{"')  # perhaps under a comment
    return read_json_lines(text, wanted) if is_json else read_delimited(text, head, wanted)
