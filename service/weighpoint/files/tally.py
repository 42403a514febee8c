"""What `score` says at the end. It holds headings and the rules that were broken, and never an answer."""

from collections import Counter
from collections.abc import Sequence

from weighpoint.errors import FieldError
from weighpoint.files.description import Description

ERRORS_SHOWN = 5


class Tally:
    def __init__(self, description: Description, absent: Sequence[str]) -> None:
        self.scored = self.failed = 0
        self._description, self._absent = description, absent
        self.errors: Counter[tuple[str | None, str]] = Counter()
        """By heading and code."""
        self._firsts: dict[tuple[str | None, str], tuple[int, str]] = {}

    def count(self, scored: int, failed: int, errors: Sequence[tuple[int, FieldError]]) -> None:
        self.scored += scored
        self.failed += failed
        for line, error in errors:
            name = error["pointer"].rpartition("/")[2].replace("~1", "/").replace("~0", "~")
            column = self._description.columns.get(name)
            self.errors[kind := (column.heading if column else None, error["code"])] += 1
            self._firsts[kind] = min(self._firsts.get(kind, (line, error["detail"])), (line, error["detail"]))

    def __str__(self) -> str:
        what, where = ("people", "error and bad_rows columns") if self._description.is_log else ("rows", "error column")
        lines = [f"{self.scored:,} {what} scored, {self.failed:,} failed{f' (see the {where})' * bool(self.errors)}."]
        for (heading, code), count in self.errors.most_common(ERRORS_SHOWN):
            line, detail = self._firsts[heading, code]
            lines.append(f"  {count:,}{f' in {heading}' if heading else ''}, from line {line}: {detail}")
        if any(code == "invalid" for _, code in self.errors):
            lines.append("If the file has words or codes of its own, map them with --value THEIRS=OURS.")
        if self._absent:
            lines.append(f"Counted as unanswered, for want of a column: {', '.join(self._absent)}.")
        return "\n".join([*lines, *self._description.notes])
