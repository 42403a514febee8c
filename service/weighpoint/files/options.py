"""What a user may say about their table."""

import shlex
from argparse import Namespace
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date
from typing import Self

from weighpoint.errors import WeighpointError
from weighpoint.files.dates import read_day

MORE_MEMORY = "To read it as it is, in over 400 MB of memory, give --more-memory."


@dataclass(frozen=True)
class TableOptions:
    columns: Mapping[str, str] = field(default_factory=dict)
    """Their heading to our field."""
    values: Mapping[str, str] = field(default_factory=dict)
    """Their answer to ours. A key of `COLUMN:ANSWER` holds for that column alone."""
    encoding: str | None = None
    date_format: str | None = None
    as_of: date | None = None
    more_memory: bool = False
    """Whether to lift the limits that keep a large workbook, Parquet file or log in little memory."""

    @classmethod
    def from_arguments(cls, given: Namespace) -> Self:
        columns, values = _pairs("--column", given.column), _pairs("--value", given.value)
        as_of = read_day(given.as_of) if given.as_of else None
        return cls(columns, values, given.encoding, given.date_format, as_of, given.more_memory)

    def mapping(self, columns: Mapping[str, str]) -> str:
        """How the user maps these headings, for a message."""
        return " ".join(self.option("column", f"{theirs}={ours}") for theirs, ours in columns.items())

    def option(self, name: str, value: str) -> str:
        """How the user gives an option, for a message."""
        return f"--{name.replace('_', '-')} {shlex.quote(value)}"


def _pairs(option: str, typed: Iterable[str]) -> dict[str, str]:
    pairs: dict[str, str] = {}
    for pair in typed:
        theirs, sign, ours = pair.rpartition("=")
        if not sign:
            raise WeighpointError(f"{option} {pair} must be THEIRS=OURS.")
        if pairs.setdefault(theirs, ours) != ours:
            raise WeighpointError(f"{option} maps {theirs} to both {pairs[theirs]} and {ours}.")
    return pairs
