"""Changing a task's folder in one step, and keeping its earlier states, so that no run destroys a model."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from weighpoint.errors import WeighpointError
from weighpoint.models.folders import BEFORE, DEFAULT, locked, models_in

HISTORY = ".history"
SCRATCH = ".scratch"


@contextmanager
def changing(task_folder: Path) -> Iterator[Path | None]:
    """What is done to the folder inside counts all at once, or not at all. Gives where its old state is then kept.

    The old state is first copied to `BEFORE`, which is what loads read for as long as it exists. One rename then both
    ends the change and adds that copy to the history. If a run dies first, the next one puts the copy back.
    """
    task_folder.mkdir(parents=True, exist_ok=True)
    before, scratch = task_folder / BEFORE, task_folder / SCRATCH
    is_bundled = (task_folder.parent / "__init__.py").exists()  # its history is in git
    with locked(task_folder.parent, exclusive=True):
        _clean_up(task_folder)
        try:
            kept = None
            if models_in(task_folder) and not is_bundled:
                kept = task_folder / HISTORY / str(max(_states(task_folder), default=0) + 1)
                kept.parent.mkdir(exist_ok=True)
            _copy(task_folder, scratch)
            scratch.rename(before)
            yield kept
            before.rename(kept or scratch)
        finally:
            _clean_up(task_folder)


def _clean_up(task_folder: Path) -> None:
    """Undo a change that did not end."""
    remove(task_folder / SCRATCH)
    if (before := task_folder / BEFORE).exists():
        _copy(before, task_folder)
        remove(before.rename(task_folder / SCRATCH))


def _copy(source: Path, target: Path) -> None:
    """Give `target` the models and the default of `source`, in place of its own."""
    target.mkdir(exist_ok=True)
    while models := models_in(target):  # one can hide another that an earlier release left
        remove(models.popitem()[1])
    remove(target / DEFAULT)
    for name, folder in models_in(source).items():
        shutil.copytree(folder, target / name)
    if (source / DEFAULT).is_file():
        shutil.copy(source / DEFAULT, target)


def remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    path.unlink(missing_ok=True)


def _states(task_folder: Path) -> list[int]:
    return sorted(int(each.name) for each in task_folder.glob(f"{HISTORY}/*") if each.name.isdecimal())


def restore(task_folder: Path, number: int | None = None) -> tuple[Path, Path | None]:
    """Bring back a state, by default the latest. Gives its folder, and that in which the present one was kept."""
    if not (states := _states(task_folder)):
        raise WeighpointError(f"Nothing in {task_folder} has been replaced, so there is nothing to restore.")
    if number is not None and number not in states:
        raise WeighpointError(f"--state must be one of: {', '.join(map(str, states))}.")
    with changing(task_folder) as kept:
        state = task_folder / HISTORY / str(number or _states(task_folder)[-1])  # a run may have ended meanwhile
        _copy(state, task_folder)
    return state, kept
