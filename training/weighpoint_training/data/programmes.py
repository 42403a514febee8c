"""Three diet programmes whose outcome is 5% of weight in six months, and the level of adherence that they share."""

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from weighpoint.forms.features import Matrix
from weighpoint_training.data import clinic, trials
from weighpoint_training.data.sample import LABEL


def outcomes() -> pd.DataFrame:
    """For each programme, its `people` and the `rate` at which they adhered."""
    of_trials = trials.dieters().groupby("trial")[LABEL].agg(people="size", rate="mean")
    return pd.concat([pd.DataFrame({"people": clinic.PATIENTS, "rate": clinic.BASE_RATE}, ["clinic"]), of_trials])


def pooled(rates: Matrix) -> Matrix:
    """The mean on the scale of log odds, along the last axis.

    Programmes differ far more than their sizes explain, so each has an equal say.
    """
    level: Matrix = expit(logit(np.asarray(rates)).mean(-1))
    return level
