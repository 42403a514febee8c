"""Finding models: the bundled ones, and a user's, which add to them and replace those of the same name."""

from collections.abc import Mapping
from pathlib import Path

import weighpoint_models
from weighpoint.errors import DamagedModel, NotFound
from weighpoint.model import Model
from weighpoint.tasks import TASKS, find_task

BUNDLED = Path(weighpoint_models.__file__).parent
PREVIOUS = ".{}.previous"
"""Where a model folder waits while it is being replaced."""


def _under(root: Path) -> dict[tuple[str, str], Path]:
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


def model_folders(own: str | Path | None) -> dict[str, dict[str, Path]]:
    """By task, and then by name."""
    folders: dict[str, dict[str, Path]] = {task: {} for task in TASKS}
    for (task, name), folder in (_under(BUNDLED) | (_under(Path(own)) if own else {})).items():
        folders[task][name] = folder
    return folders


def choose(task: str, name: str | None, among: Mapping[str, Mapping[str, object]]) -> str:
    """The model's name, or the task's default. Raises `NotFound`."""
    default = find_task(task).default_model
    if name is not None and name not in among[task]:
        raise NotFound.among("model", among[task])
    return default if name is None else name


def load_one(task: str, name: str | None, own: str | Path | None) -> Model:
    folders = model_folders(own)
    name = choose(task, name, folders)
    return Model.load(TASKS[task], folders[task][name], name)
