"""A user's file, and what they said about it."""

import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from weighpoint.errors import UnusableFile
from weighpoint.files.options import TableOptions

LINES_SHOWN = 20


@dataclass(frozen=True)
class OwnFile:
    path: Path
    id_column: str | None
    """None if the user has said that each row is a different person."""
    options: TableOptions = field(default_factory=TableOptions)
    skip_bad_rows: bool = False
    definition: str | None = None
    """What the label means, in the user's words."""

    def skip(self, problems: Mapping[int, str]) -> list[str]:
        """A note on any bad rows, given by line. Raises `UnusableFile` unless they may be skipped."""
        if not problems:
            return []
        lines = sorted(problems)
        listed = [f"line {line}: {problems[line]}" for line in lines]
        if self.skip_bad_rows:
            print(*listed, sep="\n", file=sys.stderr)
            first = ", ".join(map(str, lines[:LINES_SHOWN])) + " and more" * (len(lines) > LINES_SHOWN)
            return [f"Bad rows were skipped, {len(lines):,} in all: line {first}."]
        more = [f"... and {len(lines) - LINES_SHOWN:,} more"] if len(lines) > LINES_SHOWN else []
        opening = f"Bad rows in {self.path}: {len(lines):,}. Mend them, or go on without them with --skip-bad-rows."
        raise UnusableFile("\n".join([opening, *listed[:LINES_SHOWN], *more]))
