"""The loaded models, and the door to them from Python."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from weighpoint.errors import InvalidAnswers
from weighpoint.explanation import results
from weighpoint.folders import choose, model_folders
from weighpoint.model import Model, chunks
from weighpoint.replies import REPLIES, Rejection, Reply
from weighpoint.tasks import TASKS


class Predictor:
    """Predictions in this process. Safe to share between threads.

    The models in the folder `models` add to the bundled ones, and replace those of the same name.
    """

    def __init__(self, models: str | Path | None = None) -> None:
        self.models = {
            task: {name: Model.load(TASKS[task], folder, name) for name, folder in folders.items()}
            for task, folders in model_folders(models).items()
        }

    def model(self, task: str, name: str | None = None) -> Model:
        name = choose(task, name, self.models)
        return self.models[task][name]

    def predict(self, task: str, answers: Mapping[str, Any], model: str | None = None, explain: bool = False) -> Reply:
        """The reply for one form. Raises `InvalidAnswers` or `NotFound`."""
        [result] = self.predict_many(task, [answers], model, explain)
        if isinstance(result, Rejection):
            raise InvalidAnswers(result.errors)
        return result

    def predict_many(
        self, task: str, rows: Iterable[Mapping[str, Any]], model: str | None = None, explain: bool = False
    ) -> list[Reply | Rejection]:
        """A reply for each row, in order. A bad row gets a `Rejection`, and does not fail the rest."""
        chosen = self.model(task, model)
        as_reply = REPLIES[task].__pydantic_validator__.validate_python
        return [
            Rejection(**result) if "errors" in result else as_reply(result)
            for chunk in chunks(rows)
            for result in results(chosen, chunk, explain)
        ]
