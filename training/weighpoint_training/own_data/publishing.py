"""Putting a user's new models in their folder, each with its report, and choosing the folder's default."""

import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from weighpoint.card import Card, Metric
from weighpoint.models.folders import DEFAULT, default_of
from weighpoint.models.model import read_card
from weighpoint.tasks.task import Task
from weighpoint_training import history
from weighpoint_training.folder import Built, install
from weighpoint_training.own_data.dataset import FILE_HASH
from weighpoint_training.own_data.leakage import has_leak
from weighpoint_training.own_data.report import Report

REJECTED = "rejected"


def publish(task: Task[Any], models: Sequence[tuple[Built, Report]], out: Path) -> None:
    task_folder, cards = out / task.name, [built.card for built, _ in models]
    with history.changing(task_folder) as kept:
        best = _best(cards, _current_default(task_folder, cards))
        for built, report in models:
            report.write(install(task, built, out))
        # A corrected model that the task already routes to must not take the other's forms as well.
        routed = task.routing and best.name in (task.default_model, *task.routing) and "corrected_from" in best.settings
        becomes_default = not routed or default_of(task_folder) is not None
        if becomes_default:
            history.remove(task_folder / DEFAULT)  # it may be a link, to a file that is not ours to change
            (task_folder / DEFAULT).write_text(f"{best.name}\n", "utf-8")

    if kept:
        print(f"Kept what was there in {kept}. To bring it back: weighpoint-train restore {task.name} --out {out}")
    for card in cards:
        print(f"Wrote {task_folder / card.name}, with its report.md.")
        shutil.rmtree(out / REJECTED / task.name / card.name, ignore_errors=True)
    if becomes_default:
        print(f"The default is {best.name}, which `weighpoint serve --models {out}` serves.")
    else:
        print(f"`weighpoint serve --models {out}` serves it in place of the bundled {best.name}.")


def _current_default(task_folder: Path, new: Sequence[Card]) -> Card | None:
    """Unless it is about to be replaced."""
    name = default_of(task_folder)
    if name is None or name in (card.name for card in new) or not (task_folder / name).is_dir():
        return None
    return read_card(task_folder / name).model_copy(update={"name": name})


def _best(new: Sequence[Card], current: Card | None) -> Card:
    best = min(new, key=lambda card: _log_loss(card).value)
    if current is None:
        return best
    if (
        current.settings.get(FILE_HASH) == best.settings[FILE_HASH]
        and _log_loss(current).rows == _log_loss(best).rows
        and not has_leak(current)
    ):
        return min(best, current, key=lambda card: _log_loss(card).value)
    # Their figures cannot be compared. A new fit is meant to take over, and a correction of another model is not.
    return current if "corrected_from" in best.settings else best


def _log_loss(card: Card) -> Metric:
    return next(metric for metric in card.metrics if metric.name == "log loss")


def reject(task: Task[Any], name: str, report: Report, out: Path) -> Path:
    """The report on a model that was not written stays apart from that of any that was."""
    folder = out / REJECTED / task.name / name
    report.write(folder)
    return folder / "report.md"
