"""Predictions from Python."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import date
from itertools import islice
from pathlib import Path
from typing import Any, Self, TypeVar

from weighpoint.errors import NotFound
from weighpoint.forms.form import Form
from weighpoint.models.folders import load_task
from weighpoint.models.graph import ROWS_PER_RUN
from weighpoint.models.model import Model
from weighpoint.models.selection import Selection
from weighpoint.tasks import TASKS
from weighpoint.tasks.reply import Rejection, Reply

Item = TypeVar("Item")
Frame = TypeVar("Frame")
Answers = Mapping[str, Any] | Form


def chunks(items: Iterable[Item], size: int = ROWS_PER_RUN) -> Iterator[list[Item]]:
    iterator = iter(items)
    while chunk := list(islice(iterator, size)):
        yield chunk


class Predictor:
    """Predictions in this process. Safe to share between threads. Pickled, it is the path that it was made from.

    The models in the folder `models` add to the bundled ones, and replace those of the same name.
    """

    def __init__(self, models: str | Path | None = None) -> None:
        self._folder = Path(models).absolute() if models else None
        self._tasks = {task: load_task(task, models) for task in TASKS}
        self.models = {task: selection.models for task, selection in self._tasks.items()}

    def __reduce__(self) -> tuple[type[Self], tuple[Path | None]]:
        return type(self), (self._folder,)

    def select(self, task: str, model: str | None = None) -> Selection:
        if task not in self._tasks:
            raise NotFound.among("task", self._tasks)
        return self._tasks[task].only(model)

    def model(self, task: str, name: str | None = None) -> Model:
        return self.select(task, name).default

    def predict(self, task: str, answers: Answers, model: str | None = None, explain: bool = False) -> Reply:
        """The reply for one form. Raises `InvalidAnswers` or `NotFound`."""
        [result] = self.select(task, model).run([answers], explain)
        if isinstance(result, Rejection):
            raise result.as_error()
        return result

    def predict_many(
        self, task: str, rows: Iterable[Answers], model: str | None = None, explain: bool = False
    ) -> list[Reply | Rejection]:
        """A reply for each row, in order. A bad row gets a `Rejection`, and does not fail the rest."""
        if hasattr(rows, "columns"):
            raise TypeError("predict_many takes mappings. Give a data frame to predict_frame.")
        selection = self.select(task, model)
        return [result for chunk in chunks(rows) for result in selection.run(chunk, explain)]

    def predict_frame(
        self,
        task: str,
        frame: Frame,
        model: str | None = None,
        *,
        columns: Mapping[str, str] | None = None,
        values: Mapping[str, str] | None = None,
        date_format: str | None = None,
        as_of: date | str | None = None,
        id: str | None = None,
    ) -> Frame:
        """A pandas or Polars frame or an Arrow table, with the columns of a scored file added.

        `columns` and `values` map your headings and answers to ours. A bad row gets an `error`, and no prediction.
        A log gives a row for each person, whom the column `id` names.
        """
        from weighpoint.frames import frame_options, score_frame  # narwhals is slow to import

        return score_frame(self.select(task, model), frame, frame_options(columns, values, date_format, as_of), id)
