"""A form's answers, as they are gathered from a response and a record."""

from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from pydantic_core import PydanticCustomError

from weighpoint.errors import FieldError, InvalidAnswers, field_error, pointer_to
from weighpoint.fhir.datatypes import Entry, part
from weighpoint.forms.form import MAX_FIELDS, Form
from weighpoint.forms.questions import Question

MOST_NAMED = 20


@dataclass
class Answers:
    """Those that are merely bad, or missing, are left for the form to refuse."""

    form: type[Form]
    given: dict[str, Any] = field(default_factory=dict)
    faults: dict[str, FieldError] = field(default_factory=dict)
    """By pointer, why there is no answer that the form could read."""
    hints: dict[str, str] = field(default_factory=dict)
    """By field, what to add to any error that the form finds there."""
    notes: list[str] = field(default_factory=list)
    """For the assessment, on how a record was read."""

    def question(self, spelling: str) -> Question | None:
        return self.form.questions.get(self.form.wire_name(spelling) or "")

    def is_open(self, question: Question) -> bool:
        return question.name not in self.given and pointer_to(question.name) not in self.faults

    def understood(self, question: Question) -> object:
        """Its answer in standard form. One that cannot be read is none here, and the form reports it."""
        with suppress(PydanticCustomError):
            return question.read(self.given.get(question.name))
        return None

    def refuse(self, name: str, detail: str, code: str = "invalid") -> None:
        """Any answer that it had is dropped, so that no caution rests on it."""
        self.given.pop(name, None)
        self.faults[pointer_to(name)] = field_error(name, detail, code)

    def leave_out(self, entries: list[Entry], reason: str) -> None:
        """Note the first few, each by its reference or else by its place in the request."""
        if names := [part(each.reference(), "reference") or each.path for each in entries[:MOST_NAMED]]:
            more = f" and {len(entries) - MOST_NAMED:,} more" if len(entries) > MOST_NAMED else ""
            self.notes.append(f"Left out, because {reason}: {', '.join(names)}{more}.")

    def add_entry(self, name: str, entry: "Answers") -> None:
        """To the list that answers `name`."""
        entries = self.given.setdefault(name, [])
        for pointer, fault in entry.faults.items():
            whole = pointer_to(name, len(entries)) + pointer[1:]
            self.faults[whole] = fault | {"pointer": whole}
        entries.append(entry.given)

    def check(self) -> None:
        """Raises `InvalidAnswers` for any faults, with the form's own errors and cautions."""
        if not self.faults:
            return
        try:
            errors, cautions = [], self.form.read(self.given).cautions()
        except InvalidAnswers as invalid:
            errors, cautions = self.with_hints(invalid).errors, invalid.cautions
        others = (each for each in errors if each["pointer"] not in self.faults)
        raise InvalidAnswers([*self.faults.values(), *others][:MAX_FIELDS], cautions)

    def with_hints(self, invalid: InvalidAnswers) -> InvalidAnswers:
        errors = [
            each | {"detail": f"{each['detail']} {hint}"} if (hint := self.hints.get(each["pointer"][2:])) else each
            for each in invalid.errors
        ]
        return InvalidAnswers(errors, invalid.cautions)
