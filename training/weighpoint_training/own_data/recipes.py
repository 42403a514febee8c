"""For each task, all that is particular to learning it from a user's file."""

import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np

from weighpoint.errors import WeighpointError
from weighpoint.forms.extras import Extra
from weighpoint.models.folders import load_task
from weighpoint.models.model import Model
from weighpoint.tasks import TASKS
from weighpoint.tasks.levels import OBESE_LEVELS
from weighpoint.tasks.task import Task
from weighpoint_training.own_data import learners
from weighpoint_training.own_data.baselines import Baseline
from weighpoint_training.own_data.comparison import BUNDLED, Comparison, Results
from weighpoint_training.own_data.corrections import Correction, by_a_line, for_attrition
from weighpoint_training.own_data.dataset import Dataset
from weighpoint_training.own_data.labelled import read_labelled
from weighpoint_training.own_data.learners import Learner
from weighpoint_training.own_data.outcomes import Outcome
from weighpoint_training.own_data.own_file import OwnFile
from weighpoint_training.own_data.weigh_in_log import read_log

Reader = Callable[[Task[Any], Outcome, OwnFile, Sequence[str], Sequence[Extra]], Dataset]


@dataclass(frozen=True)
class Recipe:
    task: Task[Any]
    outcome: Outcome
    reader: Reader
    baseline: Baseline
    learners: Mapping[str, Learner]
    """What `fit` tries. The simplest comes first, and wins a tie."""
    on_request: Mapping[str, Learner] = field(default_factory=dict)
    """What it tries only if `--model` names it."""
    correct: Callable[[Model, Dataset], Correction] | None = by_a_line
    """What `calibrate` does, if there is a chance to correct."""
    takes_blanks: bool = True
    """If not, its models use the questions that every row answers, and need them."""
    sensitivity: float | None = None
    """For a screen, the share of cases that its threshold flags."""
    beside_bundled: bool = False
    """Whether reports show the bundled model too, which a new one must then match."""

    def read(self, file: OwnFile, new_extras: Sequence[str] = (), known_extras: Sequence[Extra] = ()) -> Dataset:
        dataset = self.reader(self.task, self.outcome, file, new_extras, known_extras)
        print(*dataset.notes, sep="\n", file=sys.stderr)
        return dataset

    def compare(self, dataset: Dataset, data: str, models: Mapping[str, Results]) -> Comparison:
        baselines = {self.baseline.name: Results(self.baseline.probabilities(dataset))}
        if self.beside_bundled:
            bundled = load_task(self.task.name).default
            results = Results.of(bundled, dataset.encode(bundled.encode))
            if not any(np.array_equal(results.probabilities, each.probabilities) for each in models.values()):
                baselines[BUNDLED] = results
        return Comparison.of(dataset, data, models, baselines)


_ADHERENCE = Outcome(("adherent",), "adherence", "adhered", "would not adhere", wanted=True)
_OBESITY = Outcome(("obese",), "obesity", "had obesity", "have obesity")
_BMI = Baseline("BMI alone", ("bmi",))

RECIPES = {
    recipe.task.name: recipe
    for recipe in (
        Recipe(
            TASKS["diet-adherence"],
            _ADHERENCE,
            partial(read_labelled, "adherent"),
            _BMI,
            {"logistic": learners.LOGISTIC, "ann": learners.ANN, "anga": learners.ANGA},
        ),
        Recipe(
            TASKS["diet-progress"],
            _ADHERENCE,
            read_log,
            Baseline("the loss so far", ("lost_percent",)),
            {"projection": learners.PROJECTION},
            correct=for_attrition,
            beside_bundled=True,
        ),
        Recipe(
            TASKS["obesity-risk"],
            _OBESITY,
            partial(read_labelled, "obese"),
            Baseline("sex and age alone", ("Gender", "Age")),
            {"logistic": learners.LOGISTIC, "screen": learners.SCREEN},
            sensitivity=0.75,
        ),
        Recipe(
            TASKS["obesity-level"],
            replace(_OBESITY, event=OBESE_LEVELS, is_chance=False),
            partial(read_labelled, "NObeyesdad"),
            _BMI,
            {"logistic": learners.SHARP_LOGISTIC, "random-forest": learners.FOREST, "abilstm": learners.ABILSTM},
            on_request={"knn": learners.KNN},
            correct=None,
            takes_blanks=False,
        ),
        Recipe(
            TASKS["obesity-forecast"],
            Outcome(OBESE_LEVELS, "later obesity", "had obesity later", "would have obesity"),
            partial(read_labelled, "later_level"),
            _BMI,
            {"logistic": learners.MULTINOMIAL},
        ),
    )
}


def recipe_for(task: str) -> Recipe:
    if task not in RECIPES:
        raise WeighpointError(f"--data is for the tasks {', '.join(RECIPES)}.")
    return RECIPES[task]
