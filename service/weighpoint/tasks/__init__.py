"""The tasks, by name."""

from typing import Any

from weighpoint.tasks.diet_adherence import DIET_ADHERENCE
from weighpoint.tasks.diet_progress import DIET_PROGRESS
from weighpoint.tasks.obesity_forecast import OBESITY_FORECAST
from weighpoint.tasks.obesity_level import OBESITY_LEVEL
from weighpoint.tasks.obesity_risk import OBESITY_RISK
from weighpoint.tasks.task import Task

TASKS: dict[str, Task[Any]] = {
    task.name: task for task in (OBESITY_LEVEL, DIET_ADHERENCE, OBESITY_RISK, OBESITY_FORECAST, DIET_PROGRESS)
}
