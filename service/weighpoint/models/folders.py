"""Finding models: the bundled ones, and a user's, which add to them and replace those of the same name."""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import weighpoint_models
from weighpoint.errors import DamagedModel, NotFound
from weighpoint.models.model import Model
from weighpoint.models.selection import Selection
from weighpoint.tasks import TASKS

BUNDLED = Path(weighpoint_models.__file__).parent
DEFAULT = "default"
"""The file, beside a task's models, that names its default."""
BEFORE = ".before"
"""In a task's folder, a copy of it from before a change that has not ended. While it exists, it is what counts."""


@contextmanager
def locked(root: Path, exclusive: bool = False) -> Iterator[None]:
    """Loads share the lock, and a change has it alone. It is on the folder itself, so a load writes nothing."""
    with ExitStack() as stack:
        if sys.platform != "win32":
            import fcntl

            stack.callback(os.close, handle := os.open(root, os.O_RDONLY))
            with suppress(OSError):  # a file system that has no locks, such as a mounted bucket
                fcntl.flock(handle, fcntl.LOCK_EX if exclusive else fcntl.LOCK_SH)
        yield


def models_in(task_folder: Path) -> dict[str, Path]:
    """By name. If release 0.2 or earlier was stopped as it replaced a model, that model is in `.NAME.previous`."""
    stranded = {folder.stem[1:]: folder for folder in task_folder.glob(".*.previous")}
    return stranded | {folder.name: folder for folder in sorted(task_folder.glob("[!.]*")) if folder.is_dir()}


def default_of(task_folder: Path) -> str | None:
    path = task_folder / DEFAULT
    return path.read_text("utf-8-sig").strip() or None if path.is_file() else None


def _whole(task_folder: Path) -> Path:
    return task_folder / BEFORE if (task_folder / BEFORE).is_dir() else task_folder


def _check_layout(root: Path) -> None:
    for card in sorted(root.glob("[!.]*/[!.]*/card.json")):
        if card.parent.parent.name not in TASKS:
            raise DamagedModel(f"Cannot load the model in {card.parent}: it must be under one of {', '.join(TASKS)}.")
    if not any(models_in(_whole(root / task)) for task in TASKS):
        raise DamagedModel(f"The folder {root} holds no <task>/<model>/card.json.")


def _load(name: str, task_folder: Path) -> Selection:
    task, folders = TASKS[name], models_in(_whole(BUNDLED / name)) | models_in(task_folder)
    models = {model: Model.load(task, folder, model) for model, folder in folders.items()}
    pinned = default_of(task_folder)
    if (default := pinned or task.default_model) not in models:
        raise DamagedModel(f"There is no model {default}, which is the default for {name}.")
    return Selection(task, models, pinned)


def load_task(name: str, own: str | Path | None = None) -> Selection:
    """A task's models. Raises `NotFound` or `DamagedModel`."""
    if name not in TASKS:
        raise NotFound.among("task", TASKS)
    if not (root := Path(own or BUNDLED)).is_dir():
        raise DamagedModel(f"The models folder {root} does not exist.")
    with locked(root):
        _check_layout(root)
        return _load(name, _whole(root / name))
