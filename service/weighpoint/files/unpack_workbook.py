"""A program that turns the workbook on its standard input into lines of JSON, within a limit of memory.

Calamine holds a sheet as one array that reaches to its furthest cell, so a stray cell in a tiny file can ask for
gigabytes, and it aborts the process that cannot have them. So it gets a process of its own, which imports nothing of
ours. The first line says whether a number format shows pounds. Then each sheet comes out as its name, and
`[line, cells]` for each row that is not empty.
"""

import datetime
import html
import io
import json
import re
import sys
import zipfile
from collections.abc import Iterator
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook, CellError

SECOND_DAYS = (datetime.date(1900, 1, 1), datetime.date(1904, 1, 2))
"""Where a time past midnight lands, in each of Excel's two calendars."""
IMPERIAL_WEIGHT = re.compile(r"lb|pound|stone|(?<![a-z])st(?![a-z])", re.IGNORECASE)
POUND_SIGN = re.compile(r'[0#?](\\? )?(" ?#"|\\#)')  # as in 203#, which American charts write
XML_FORMAT = re.compile(r'formatCode="([^"<]*)"|<number:(?:text|currency-symbol)\b[^<>]*>([^<]*)')
XLS_FORMAT = re.compile(rb"\x1e\x04(?=(..)..(.)\0([\0\1]))", re.DOTALL)
"""The head of a FORMAT record: its size, the length of its text, and whether that is UTF-16."""
PARTS_WITH_FORMATS = {"xl/styles.xml", "styles.xml", "content.xml"}
FORMATS_WITHIN = 2**22  # they stand at the top of each part


def number_formats(workbook: bytes) -> Iterator[str]:
    """Calamine does not give them."""
    if workbook.startswith(b"PK"):
        archive = zipfile.ZipFile(io.BytesIO(workbook))
        for part in PARTS_WITH_FORMATS.intersection(archive.namelist()):
            for found in XML_FORMAT.findall(archive.open(part).read(FORMATS_WITHIN).decode(errors="replace")):
                yield html.unescape("".join(found))
        return
    for head in XLS_FORMAT.finditer(workbook):
        size, is_wide = int.from_bytes(head[1], "little") - 5, ord(head[3])
        if size == ord(head[2]) * (1 + is_wide):
            yield workbook[head.end(3) : head.end(3) + size].decode("utf-16-le" if is_wide else "latin-1", "replace")


def shows_pounds(number_format: str) -> bool:
    """Or stones. A format's words may be quoted or escaped in pieces."""
    return bool(IMPERIAL_WEIGHT.search(re.sub(r'["\\]', "", number_format)) or POUND_SIGN.search(number_format))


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
    book = CalamineWorkbook.from_filelike(io.BytesIO(content := sys.stdin.buffer.read()))
    print(encode(any(map(shows_pounds, number_formats(content)))))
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
