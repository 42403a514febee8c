"""Finding models: the bundled ones, and a user's, which add to them and replace those of the same name."""

from pathlib import Path

import weighpoint_models
from weighpoint.errors import DamagedModel, NotFound
from weighpoint.models.model import Model
from weighpoint.models.selection import Selection
from weighpoint.tasks import TASKS

BUNDLED = Path(weighpoint_models.__file__).parent
PREVIOUS = ".{}.previous"
"""Where a model folder waits while it is being replaced."""
DEFAULT = "default"
"""The file, beside a task's models, that names its default."""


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


def default_of(task_folder: Path) -> str | None:
    path = task_folder / DEFAULT
    return path.read_text("utf-8-sig").strip() or None if path.is_file() else None


def load_task(name: str, own: str | Path | None = None) -> Selection:
    """A task's models. Raises `NotFound` or `DamagedModel`."""
    if name not in TASKS:
        raise NotFound.among("task", TASKS)
    task, folders = TASKS[name], _under(BUNDLED) | (_under(Path(own)) if own else {})
    models = {model: Model.load(task, folder, model) for (of, model), folder in folders.items() if of == name}
    pinned = default_of(Path(own, name)) if own else None
    if (default := pinned or task.default_model) not in models:
        raise DamagedModel(f"There is no model {default}, which is the default for {name}.")
    return Selection(task, models, pinned)
