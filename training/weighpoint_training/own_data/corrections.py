"""The ways in which `calibrate` corrects a served model's chances. Each is learned from training rows alone."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from weighpoint.forms.features import Matrix
from weighpoint.models.model import Model
from weighpoint_training.models.attrition import Attrition
from weighpoint_training.models.recalibration import Recalibration
from weighpoint_training.own_data.dataset import Dataset, LogDataset


@dataclass(frozen=True)
class Correction:
    layer: Recalibration | Attrition
    in_words: str
    settings: dict[str, Any]
    threshold: float | None = None

    def probabilities(self, features: Matrix, before: Matrix, is_event: Matrix) -> Matrix:
        if isinstance(self.layer, Attrition):
            return self.layer.probabilities(features, before)
        return self.layer.probabilities(before, is_event)


def by_a_line(model: Model, dataset: Dataset) -> Correction:
    chances = model.graph.run(dataset.encode(model.encode)) @ dataset.is_event
    line = Recalibration.fit(chances, dataset.happened, dataset.groups)
    shift = f"{abs(line.intercept):.2f} {'added' if line.intercept > 0 else 'taken off'}"
    if line.slope == 1:
        how = f"have {shift}. The file does not show that the slope is wrong, so it stays."
    else:
        how = f"are multiplied by {line.slope:.2f}, and have {shift}."
    threshold = model.card.threshold
    return Correction(
        line,
        f"the log-odds of {dataset.outcome.noun} {how} People keep their order.",
        {"slope": round(line.slope, 6), "intercept": round(line.intercept, 6)},
        threshold and round(float(line.chances(np.array(threshold))), 6),  # so that the same people stay flagged
    )


def for_attrition(model: Model, dataset: Dataset) -> Correction:
    """One line would not do: it would lower the chances of those who still weigh in, to make up for those who left."""
    assert isinstance(dataset, LogDataset)
    return Correction(
        dataset.follow_ups.of(dataset.groups).attrition(model.graph.run),
        "the chance allows for those who leave, and has the log's level in each week. The projection is as it was.",
        {"attrition": True},
    )
