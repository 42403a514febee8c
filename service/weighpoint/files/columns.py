"""Finding a table's header, and which of its columns hold what we need."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from weighpoint.errors import UnusableFile, WeighpointError
from weighpoint.questions import plain

HEADER_WITHIN = 50
"""Rows of titles and notes that may stand above the header."""


@dataclass(frozen=True)
class Columns:
    required: Sequence[str]
    recognise: Callable[[str], str | None]
    """Our name for a heading, if it has one."""
    renames: Mapping[str, str] = field(default_factory=dict)
    """Plain heading to our name, from the user."""

    def renamed(self, pairs: Iterable[str]) -> "Columns":
        """With the user's `THEIRS=OURS` pairs."""
        renames = {}
        for pair in pairs:
            theirs, _, ours = pair.rpartition("=")
            if not theirs or not (name := self.recognise(ours)):
                raise WeighpointError(f"--column {pair} must be THEIRS=OURS, where OURS is a field of the form.")
            renames[plain(theirs)] = name
        return Columns(self.required, self.recognise, renames)

    def _name(self, heading: str) -> str | None:
        if plain(heading) in self.renames:
            return self.renames[plain(heading)]
        name = self.recognise(heading)
        return None if name in self.renames.values() else name

    def missing(self, header: Iterable[str]) -> list[str]:
        found = set(map(self._name, header))
        return [name for name in self.required if name not in found]

    def locate(self, header: Sequence[str]) -> dict[str, int]:
        """The position of each column that we know."""
        if absent := self.renames.keys() - set(map(plain, header)):
            raise UnusableFile(f"--column names headings that the file lacks: {', '.join(sorted(absent))}.")
        if missing := self.missing(header):
            raise UnusableFile(
                f"The file lacks the columns {', '.join(missing)}. "
                "If it has them under other headings, map each with --column THEIRS=OURS."
            )
        positions: dict[str, int] = {}
        for position, heading in enumerate(header):
            if (name := self._name(heading)) and positions.setdefault(name, position) != position:
                raise UnusableFile(f"Columns {positions[name] + 1} and {position + 1} are both {name}. Rename one.")
        return positions
