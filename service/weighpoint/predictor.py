"""The loaded models, and the door to them from Python."""

from collections.abc import Iterable, Iterator, Mapping
from importlib.resources import files
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

from weighpoint.errors import DamagedModel, InvalidAnswers, NotFound
from weighpoint.explanation import results
from weighpoint.model import ROWS_PER_RUN, Model
from weighpoint.replies import Rejection, Reply
from weighpoint.tasks import TASKS, find_task

BUNDLED = Path(str(files("weighpoint_models")))
PREVIOUS = ".{}.previous"
"""Where a model folder waits while it is being replaced."""

Item = TypeVar("Item")


def chunks(items: Iterable[Item], size: int = ROWS_PER_RUN) -> Iterator[list[Item]]:
    iterator = iter(items)
    while chunk := list(islice(iterator, size)):
        yield chunk


def model_folders(root: Path) -> dict[tuple[str, str], Path]:
    """Each `<task>/<model>` under a folder. One that was caught in mid-replacement is its old self."""
    if not root.is_dir():
        raise DamagedModel(f"The models folder {root} does not exist.")
    before, after = PREVIOUS.split("{}")
    folders = {
        (folder.parent.name, folder.name.removeprefix(before).removesuffix(after)): folder
        for pattern in (PREVIOUS.format("*"), "[!.]*")
        for folder in sorted(root.glob(f"[!.]*/{pattern}"))
        if folder.is_dir() and (folder.parent.name in TASKS or (folder / "card.json").exists())
    }
    for (task, _), folder in folders.items():
        if task not in TASKS:
            raise DamagedModel(f"Cannot load the model in {folder}: it must be under one of {', '.join(TASKS)}.")
    if not folders:
        raise DamagedModel(f"The folder {root} holds no <task>/<model>/card.json.")
    return folders


class Predictor:
    """Predictions in this process. Safe to share between threads.

    The models in the folder `models` add to the bundled ones, and replace those of the same name.
    """

    def __init__(self, models: str | Path | None = None) -> None:
        folders = model_folders(BUNDLED) | (model_folders(Path(models)) if models else {})
        self.models: dict[str, dict[str, Model]] = {task: {} for task in TASKS}
        for (task, name), folder in folders.items():
            self.models[task][name] = Model.load(TASKS[task], folder, name)

    def model(self, task: str, name: str | None = None) -> Model:
        default = find_task(task).default_model
        model = self.models[task].get(default if name is None else name)
        if model is None:
            raise NotFound.among("model", self.models[task])
        return model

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
        as_reply = chosen.task.reply.__pydantic_validator__.validate_python
        return [
            Rejection(**result) if "errors" in result else as_reply(result)
            for chunk in chunks(rows)
            for result in results(chosen, chunk, explain)
        ]
