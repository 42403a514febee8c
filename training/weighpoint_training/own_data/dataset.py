"""A user's people, each with one or more labelled rows."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import Any, Self

import numpy as np

from weighpoint.errors import UnusableFile
from weighpoint.forms.extras import Extra
from weighpoint.forms.features import Matrix
from weighpoint.forms.form import Form
from weighpoint.tasks.task import Task
from weighpoint_training.models.base import person_weights
from weighpoint_training.own_data.outcomes import Outcome

FILE_HASH = "file_sha256"
"""Among a card's settings, it names the labelled rows that the model was fitted or corrected on."""


@dataclass(frozen=True)
class Dataset:
    task: Task[Any]
    outcome: Outcome
    definition: str
    """What the label means."""
    forms: Sequence[Form]
    labels: Matrix
    groups: Matrix
    """A number for each row's person."""
    extras: Sequence[Extra]
    notes: Sequence[str]
    """What the user should know of how the file was read."""
    sha256: str
    """Of the whole file's rows, even after some are left out."""

    def __len__(self) -> int:
        return len(self.labels)

    def where(self, kept: Matrix, *notes: str) -> Self:
        forms = list(compress(self.forms, kept))
        return replace(
            self, forms=forms, labels=self.labels[kept], groups=self.groups[kept], notes=[*self.notes, *notes]
        )

    @property
    def people(self) -> int:
        return len(np.unique(self.groups))

    @property
    def weights(self) -> Matrix:
        return person_weights(self.groups)

    def count(self, rows: Matrix) -> int:
        """Of people. Someone with only some of their rows among these counts as that share of a person."""
        return round(float(self.weights @ rows))

    @property
    def is_event(self) -> Matrix:
        """1 for each of the task's labels that is the outcome's event, and 0 for the others."""
        return np.isin(list(self.task.labels), self.outcome.event).astype(int)

    @property
    def happened(self) -> Matrix:
        happened: Matrix = self.is_event[self.labels]
        return happened

    @property
    def rate(self) -> float:
        return float(np.average(self.happened, weights=self.weights))

    @property
    def sexes(self) -> Matrix:
        return np.array([str(vars(form)["sex"]).lower() for form in self.forms])

    @property
    def ages(self) -> Matrix:
        return np.array([vars(form)["age"] for form in self.forms], float)

    def blanks(self) -> dict[str, int]:
        """For each factor that anyone answered, how many people left it blank, in any of their rows."""
        asked = [feature.name for feature in self.task.features if not feature.derived]
        answers = {name: [form.answer(name) for form in self.forms] for name in asked}
        answers |= {extra.name: [vars(form)["extra"][extra.name] for form in self.forms] for extra in self.extras}
        blank = {name: np.array([answer is None for answer in column]) for name, column in answers.items()}
        return {name: len(np.unique(self.groups[rows])) for name, rows in blank.items() if not rows.all()}

    def require(self, people: int, of_each: int, classes: Mapping[str, Matrix], advice: str = "") -> None:
        """Raises `UnusableFile` unless there are enough people, in all and in each of these classes."""
        if self.people < people:
            raise UnusableFile(f"Too few people: there are {self.people} to use, and this needs {people}.{advice}")
        counts = {name: self.count(members) for name, members in classes.items()}
        if scarce := [f"{count} of {name}" for name, count in counts.items() if count < of_each]:
            raise UnusableFile(f"This needs {of_each} people of every class, and has {', '.join(scarce)}.{advice}")


def sha256_of(rows: Sequence[str]) -> str:
    """The same in any order."""
    return hashlib.sha256("\n".join(sorted(rows)).encode()).hexdigest()
