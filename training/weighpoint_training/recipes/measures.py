"""Figures that several cards give: for parts of the test rows, and for a baseline of one number."""

from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd

from weighpoint.card import Metric
from weighpoint.forms.features import Matrix
from weighpoint_training.evaluation import Predictions, auc, calibration_error, overestimate

AGE_BANDS = {"under 18": 0, "aged 18 to 39": 18, "aged 40 to 59": 40, "aged 60 or more": 60}


MEASURES = {"AUC": auc, "calibration error": calibration_error, "predicted less seen": overestimate}


def by_sex_age_and_origin(people: pd.DataFrame) -> dict[str, Matrix]:
    """Who is in each subgroup."""
    sex = people["Gender"].map({"Female": "women", "Male": "men"})
    age = pd.cut(people["Age"], [*AGE_BANDS.values(), np.inf], right=False, labels=list(AGE_BANDS))
    return {
        group: (column == group).to_numpy()
        for column in (sex, age, people["origin"])
        for group in column.sort_values().unique()
    }


def ranked_by(values: Matrix, like: Predictions) -> Predictions:
    """The same people with a number in place of a probability, which is enough for an AUC."""
    return Predictions(like.data, like.labels, np.column_stack([-values, values]))


def within(groups: Mapping[str, Matrix | slice], seen: Predictions) -> Iterator[Metric]:
    for group, members in groups.items():
        part = seen[members]
        for name, measure in MEASURES.items():
            yield part.measure(name, measure).model_copy(update={"group": group})
