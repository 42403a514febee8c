"""CSV, with any of the usual delimiters."""

import csv
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice

from weighpoint.errors import UnusableFile
from weighpoint.files.table import Row, Table, chunks_of
from weighpoint.files.text import MAX_LINE, TextFile
from weighpoint.files.wanted import Wanted

DELIMITERS = ",;\t|"


def read_delimited(text: TextFile, head: list[str], wanted: Wanted) -> Table:
    start, delimiter = _find_header(head, wanted)
    _, header = next(_records(text, start, delimiter))
    needed = 1 + max((position for position, heading in enumerate(header) if wanted.reads(heading)), default=0)

    def rows() -> Iterator[Row]:
        return _fitted(islice(_records(text, start, delimiter), 1, None), len(header), needed, delimiter)

    above: list[list[str]] = []
    with suppress(csv.Error):  # titles need not be CSV
        above.extend(csv.reader(head[:start], delimiter=delimiter, skipinitialspace=True))
    return Table(header, lambda: chunks_of(rows()), text.line_count, above, text.notes)


def _find_header(head: list[str], wanted: Wanted) -> tuple[int, str]:
    """The line and the delimiter that give most of the form's columns. Titles and decimal commas mislead a sniffer."""
    fewest, found = sys.maxsize, (0, ",")
    for number in (number for number, line in enumerate(head) if line.strip()):
        for delimiter in DELIMITERS:
            try:
                header = next(csv.reader(head[number:], delimiter=delimiter, skipinitialspace=True))
            except csv.Error:  # under the wrong delimiter, a long line is one cell of more than `csv` takes
                continue
            if not (missing := len(wanted.missing(header))):
                return number, delimiter
            if missing < fewest:
                fewest, found = missing, (number, delimiter)
    return found


def _records(text: TextFile, start: int, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """Each with the line that it starts on. Quoted cells can carry one over many lines."""
    line, length = start + 1, 0

    def lines() -> Iterator[str]:
        nonlocal length
        for each in islice(text, start, None):
            if (length := length + len(each)) > MAX_LINE:
                raise csv.Error(f"its row is longer than {MAX_LINE:,} characters")
            yield each

    reader = csv.reader(lines(), delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        for cells in reader:
            yield line, cells
            line, length = start + reader.line_num + 1, 0
    except csv.Error as error:
        raise UnusableFile(f"Line {line} is not valid CSV ({error}). Look for a stray quote.") from None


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
        yield line, cells, problem, sum(map(len, cells)) if problem else len(text)
