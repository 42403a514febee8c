"""A program that turns the workbook on its standard input into lines of JSON, within a limit of memory.

Calamine holds a sheet as one array that reaches to its furthest cell, so a stray cell in a tiny file can ask for
gigabytes, and it aborts the process that cannot have them. So it gets a process of its own, which imports nothing of
ours. Each sheet comes out as its name, and then `[line, cells]` for each row that is not empty.
"""

import datetime
import json
import sys
from collections.abc import Iterator
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook, CellError

SECOND_DAYS = (datetime.date(1900, 1, 1), datetime.date(1904, 1, 2))
"""Where a time past midnight lands, in each of Excel's two calendars."""


def as_shown(cell: object) -> str:
    """The cells that JSON has no type for, as Excel shows them."""
    match cell:
        case CellError():
            return cell.value
        case datetime.datetime() if cell.date() in SECOND_DAYS:
            return f"{cell:%H:%M}"
        case datetime.time():  # with no leading zero, since whoever typed 1:00 may have meant the afternoon
            return as_shown(datetime.datetime.combine(datetime.date.min, cell) - datetime.datetime.min)
        case datetime.timedelta() if cell.days >= 0:
            minutes, seconds = divmod(round(cell.total_seconds()), 60)
            return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}".removesuffix(":00")
    return str(cell)


def unpack(limit: int) -> None:
    if sys.platform == "linux":
        import resource

        allowed, most = resource.getrlimit(resource.RLIMIT_AS)
        resource.setrlimit(resource.RLIMIT_AS, (limit if allowed < 0 else min(limit, allowed), most))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a core dump would hold the answers
    encode = json.JSONEncoder(default=as_shown).encode
    sys.stdin.buffer.seek(0)
    book = CalamineWorkbook.from_filelike(sys.stdin.buffer)
    for name in book.sheet_names:
        print(encode(name), flush=True)
        rows: Iterator[list[Any]] = book.get_sheet_by_name(name, load_merged_cells=False).iter_rows(
            preserve_errors=True
        )
        for line, cells in enumerate(rows, 1):
            if cells.count("") < len(cells):
                print(encode([line, cells]))
        del rows  # before the next sheet is loaded


if __name__ == "__main__":
    try:
        unpack(int(sys.argv[1]))
    except CalamineError as error:
        sys.exit(str(error))
