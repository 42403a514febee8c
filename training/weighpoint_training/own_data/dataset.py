"""A user's people, each with one or more labelled rows."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from weighpoint.errors import InvalidAnswers, UnusableFile
from weighpoint.forms.extras import Extra
from weighpoint.forms.features import Encoder, Matrix
from weighpoint.models.model import Model
from weighpoint.tasks.task import Task
from weighpoint_training.models.attrition import SILENCE
from weighpoint_training.models.base import person_weights
from weighpoint_training.own_data.follow_ups import FollowUps
from weighpoint_training.own_data.outcomes import Outcome

FILE_HASH = "file_sha256"
"""Among a card's settings, it names the labelled rows that the model was fitted or corrected on."""
ACTIVE_WEEKS = 2


@dataclass(frozen=True, kw_only=True)
class Dataset(ABC):
    task: Task[Any]
    outcome: Outcome
    definition: str
    """What the label means."""
    labels: Matrix
    groups: Matrix
    """A number for each row's person."""
    sexes: Matrix
    ages: Matrix
    notes: Sequence[str]
    """What the user should know of how the file was read."""
    sha256: str
    """Of the whole file's rows, even after some are left out."""
    extras: Sequence[Extra] = ()
    limits: Sequence[str] = ()
    """Of any model that learns from it."""

    @abstractmethod
    def encode(self, encoder: Encoder) -> Matrix: ...

    def refusals(self, model: Model) -> dict[int, InvalidAnswers]:
        """By row."""
        return {}

    def blanks(self) -> dict[str, int]:
        """For each factor that anyone answered, how many people left it blank, in any of their rows."""
        return {}

    def __len__(self) -> int:
        return len(self.labels)

    def where(self, kept: Matrix, *notes: str) -> Self:
        """Every array has an item for each row."""
        by_row: dict[str, Any] = {
            name: value[kept] for name, value in vars(self).items() if isinstance(value, np.ndarray)
        }
        return replace(self, **by_row, notes=[*self.notes, *notes])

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

    def require(self, people: int, of_each: int, classes: Mapping[str, Matrix], advice: str = "") -> None:
        """Raises `UnusableFile` unless there are enough people, in all and in each of these classes."""
        if self.people < people:
            raise UnusableFile(f"Too few people: there are {self.people} to use, and this needs {people}.{advice}")
        counts = {name: self.count(members) for name, members in classes.items()}
        if scarce := [f"{count} of {name}" for name, count in counts.items() if count < of_each]:
            raise UnusableFile(f"This needs {of_each} people of every class, and has {', '.join(scarce)}.{advice}")


@dataclass(frozen=True, kw_only=True)
class FormDataset(Dataset):
    """Each row is a form."""

    forms: Matrix

    def encode(self, encoder: Encoder) -> Matrix:
        return encoder([*self.forms])

    def refusals(self, model: Model) -> dict[int, InvalidAnswers]:
        found = {}
        for row, form in enumerate(self.forms):
            if given := vars(form).get("extra"):  # the file's extras may be another model's
                form = form.model_copy(update={"extra": {name: given.get(name) for name in model.extras.questions}})
            try:
                model.admit(form)
            except InvalidAnswers as refusal:
                found[row] = refusal
        return found

    def blanks(self) -> dict[str, int]:
        asked = [feature.name for feature in self.task.features if not feature.derived]
        answers = {name: [form.answer(name) for form in self.forms] for name in asked}
        answers |= {extra.name: [form.extra[extra.name] for form in self.forms] for extra in self.extras}
        blank = {name: np.array([answer is None for answer in column]) for name, column in answers.items()}
        return {name: len(np.unique(self.groups[rows])) for name, rows in blank.items() if not rows.all()}


@dataclass(frozen=True, kw_only=True)
class LogDataset(Dataset):
    """Each row is a person in one week. It keeps their features, since a form for each would hold their log again."""

    features: Matrix
    weeks: Matrix
    lost: Matrix
    """As in `FollowUps`."""
    follow_ups: FollowUps
    """Of everyone in the file, at every horizon, even after some rows are left out."""

    def encode(self, encoder: Encoder) -> Matrix:
        return self.features[:, [self.task.encode.columns.index(column) for column in encoder.columns]]

    @property
    def active(self) -> Matrix:
        """Whether the person had weighed in lately."""
        active: Matrix = self.features[:, SILENCE] <= ACTIVE_WEEKS
        return active


def sha256_of(rows: Sequence[str]) -> str:
    """The same in any order."""
    return hashlib.sha256("\n".join(sorted(rows)).encode()).hexdigest()
