"""What a labelled file records for each task, and the words for it."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from weighpoint.errors import WeighpointError
from weighpoint.forms.features import Matrix
from weighpoint.tasks.levels import OBESE_LEVELS
from weighpoint.tasks.task import Task


@dataclass(frozen=True)
class Outcome:
    column: str
    event: tuple[str, ...]
    """The labels whose joint chance is judged, however many the task has."""
    noun: str
    happened: str
    in_need: str
    """Said of those who need support."""
    wanted: bool = False
    """Whether the event is the good news, so that support goes to the lowest chances."""

    @property
    def as_recorded(self) -> str:
        return f"Whatever the column {self.column} records in a user's own file."

    def marks(self, task: Task[Any]) -> Matrix:
        """1 for each of the task's labels that is the event, and 0 for the others."""
        return np.isin(list(task.labels), self.event).astype(int)


_OBESITY = Outcome("obese", ("obese",), "obesity", "had obesity", "have obesity")
OUTCOMES = {
    "diet-adherence": Outcome("adherent", ("adherent",), "adherence", "adhered", "would not adhere", wanted=True),
    "obesity-risk": _OBESITY,
    "obesity-level": replace(_OBESITY, column="NObeyesdad", event=OBESE_LEVELS),
    "obesity-forecast": Outcome(
        "later_level", OBESE_LEVELS, "later obesity", "had obesity later", "would have obesity"
    ),
}


def outcome_of(task: Task[Any]) -> Outcome:
    if task.name not in OUTCOMES:
        raise WeighpointError(f"--data is for the tasks {', '.join(OUTCOMES)}.")
    return OUTCOMES[task.name]
