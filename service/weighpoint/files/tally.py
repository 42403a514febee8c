"""What `score` says at the end. It holds headings and the rules that were broken, and never an answer."""

from collections import Counter
from collections.abc import Sequence

from weighpoint.files.table import Table
from weighpoint.tasks.reply import Rejection, Reply

ERRORS_SHOWN = 5


class Tally:
    def __init__(self, table: Table, absent: Sequence[str]) -> None:
        self.scored = self.failed = 0
        self._headings = {name: table.header[position] for name, position in table.layout.positions.items()}
        self._absent, self._notes = absent, table.notes
        self._errors: Counter[tuple[str | None, str]] = Counter()
        """By heading and code."""
        self._firsts: dict[tuple[str | None, str], tuple[int, str]] = {}

    def count(self, lines: Sequence[int], results: Sequence[Reply | Rejection]) -> None:
        failed = [(line, each.errors) for line, each in zip(lines, results, strict=True) if type(each) is Rejection]
        self.failed += len(failed)
        self.scored += len(lines) - len(failed)
        for line, errors in failed:
            for error in errors:
                name = error["pointer"].rpartition("/")[2].replace("~1", "/").replace("~0", "~")
                kind = self._headings.get(name), error["code"]
                self._errors[kind] += 1
                self._firsts.setdefault(kind, (line, error["detail"]))

    def __str__(self) -> str:
        lines = [f"{self.scored:,} rows scored, {self.failed:,} failed{' (see the error column)' * bool(self.failed)}."]
        for (heading, code), count in self._errors.most_common(ERRORS_SHOWN):
            line, detail = self._firsts[heading, code]
            lines.append(f"  {count:,}{f' in {heading}' if heading else ''}, from line {line}: {detail}")
        if any(code == "invalid" for _, code in self._errors):
            lines.append("If the file has words or codes of its own, map them with --value THEIRS=OURS.")
        if self._absent:
            lines.append(f"Counted as unanswered, for want of a column: {', '.join(self._absent)}.")
        return "\n".join([*lines, *self._notes])
