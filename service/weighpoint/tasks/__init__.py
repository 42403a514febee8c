"""The tasks, by name."""

from weighpoint.errors import NotFound
from weighpoint.task import Task
from weighpoint.tasks.diet_adherence import DIET_ADHERENCE
from weighpoint.tasks.obesity_level import OBESITY_LEVEL
from weighpoint.tasks.obesity_risk import OBESITY_RISK

TASKS = {task.name: task for task in (OBESITY_LEVEL, DIET_ADHERENCE, OBESITY_RISK)}


def find_task(name: str) -> Task:
    if name not in TASKS:
        raise NotFound.among("task", TASKS)
    return TASKS[name]
