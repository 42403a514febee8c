"""Earlier states of a task's folder, so that no run destroys a model."""

import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from weighpoint.errors import WeighpointError
from weighpoint.models.folders import DEFAULT, PREVIOUS, default_of

HISTORY = ".history"


@contextmanager
def replacing(folder: Path) -> Iterator[Path]:
    """An empty draft, which takes the folder's place once it is filled. A reader sees the old or the new."""
    draft = folder.with_name(f".{uuid.uuid4().hex}")
    draft.mkdir(parents=True)
    try:
        yield draft
        # No system call swaps two folders everywhere, so readers fall back on the previous one meanwhile.
        previous = folder.with_name(PREVIOUS.format(folder.name))
        if folder.exists():
            shutil.rmtree(previous, ignore_errors=True)
            folder.rename(previous)
        draft.rename(folder)
        shutil.rmtree(previous, ignore_errors=True)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def set_default(task_folder: Path, name: str | None) -> None:
    if name is None:
        (task_folder / DEFAULT).unlink(missing_ok=True)
        return
    draft = task_folder / f".{uuid.uuid4().hex}"
    draft.write_text(f"{name}\n", "utf-8")
    draft.replace(task_folder / DEFAULT)


def _models(task_folder: Path) -> list[Path]:
    return [folder for folder in task_folder.glob("[!.]*") if folder.is_dir()]


def _states(task_folder: Path) -> list[int]:
    return sorted(int(each.name) for each in task_folder.glob(f"{HISTORY}/*") if each.name.isdecimal())


def keep(task_folder: Path) -> Path | None:
    """Copy its models, reports and default under the next number, if it has any."""
    if not _models(task_folder):
        return None
    state = task_folder / HISTORY / str(max(_states(task_folder), default=0) + 1)
    with replacing(state) as draft:
        shutil.copytree(task_folder, draft, ignore=shutil.ignore_patterns(".*"), dirs_exist_ok=True)
    return state


def restore(task_folder: Path, number: int | None = None) -> tuple[Path, Path | None]:
    """Bring back a state, by default the latest. Gives its folder, and that in which the present one was kept."""
    if not (states := _states(task_folder)):
        raise WeighpointError(f"Nothing in {task_folder} has been replaced, so there is nothing to restore.")
    if number is not None and number not in states:
        raise WeighpointError(f"--state must be one of: {', '.join(map(str, states))}.")
    state = task_folder / HISTORY / str(number or states[-1])
    kept = keep(task_folder)
    for model in _models(state):
        with replacing(task_folder / model.name) as draft:
            shutil.copytree(model, draft, dirs_exist_ok=True)
    set_default(task_folder, default_of(state))
    for model in _models(task_folder):
        if not (state / model.name).exists():
            shutil.rmtree(model)
    return state, kept
