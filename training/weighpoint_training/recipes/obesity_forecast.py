"""The level in ten years, from what US adults weigh and recall weighing ten years before."""

from collections.abc import Iterator
from itertools import product

import numpy as np
import pandas as pd

from weighpoint.card import Description, Metric
from weighpoint.forms.features import Matrix
from weighpoint.tasks.obesity_forecast import OBESITY_FORECAST as TASK
from weighpoint_training.data import follow_up, nhanes
from weighpoint_training.data.sample import Sample, accepted
from weighpoint_training.data.survey import FIRST_OBESE_LEVEL, level_of
from weighpoint_training.evaluation import Predictions, auc, log_loss, mean_probability, share
from weighpoint_training.folder import Candidate, FailedGate
from weighpoint_training.models.base import Estimator
from weighpoint_training.models.catalogue import feed_forward
from weighpoint_training.recipes import requested
from weighpoint_training.recipes.inputs import Inputs
from weighpoint_training.recipes.measures import by_sex_age_and_origin, ranked_by, within

FACTORS = ["Gender", "Age", "bmi"]
INPUTS = Inputs(TASK, FACTORS)
BMI = INPUTS.columns.index("bmi")
BMI_RANGE = (17, 50)
"""The few recalled weights outside it are often slips, which would make a thin person's chance of obesity rise."""
PENALTIES = (1, 2, 4, 6, 8, 12, 16)
NHANES = "adults' recalled decades, NHANES 2017-2018"
NLSY97 = "people aged 18 to 21 followed from 2001, NLSY97"
NLSY97_AT_18 = "people followed from age 18, NLSY97"
NHEFS = "smokers followed from 1971 to 1982, NHEFS"


def fit(model: str | None) -> Iterator[Candidate]:
    [name] = requested(model, [TASK.default_model])
    people = accepted(TASK, nhanes.decades(nhanes.TEST_CYCLE))
    train, test = _sample(nhanes.decades(nhanes.TRAINING_CYCLES)), INPUTS.sample(people)
    # The network levels off at the ends of what it was fitted on.
    train.features[:, BMI] = train.features[:, BMI].clip(*BMI_RANGE)
    penalty, estimator = _best_that_never_falls(train)

    seen = Predictions.of(estimator, test, NHANES)
    table = Predictions(NHANES, test.labels, _moves(train)[level_of(test.features[:, BMI])])
    gain = table.measure("log loss saved over that table", log_loss, less=seen)
    groups = by_sex_age_and_origin(people[_without_obesity(test)])
    young = follow_up.young_adults()
    description = Description(
        summary="A small network on sex, age and BMI.",
        trained_on=f"{len(train):,} US adults' stated weight now and ten years before, NHANES 2007-2016",
        outcome="The weight level in ten years, going by the height and weight that the person would then state.",
        covers="Adults aged 18 to 70 with a BMI from 16, outside pregnancy. It describes recent US adults.",
        limits=[
            "It rests on recall, and on those who lived to be asked. It knows nothing of diet, illness or treatment.",
            "New obesity means obesity at the end of the ten years in someone who began them without it.",
            "In a leaner time or place it still ranks people, but its chances are too high: see the smokers of 1971.",
            "Nobody recalled an age under 26, so younger adults count as 26, and their chances are a little low.",
            "It does not ask origin, and is too high for Asian Americans and too low for Black Americans.",
            "It levels off below a BMI of {} and above {}.".format(*BMI_RANGE),
        ],
        factors=FACTORS,
        settings={"penalty": penalty},
        metrics=[
            *_of_new_obesity(estimator, test, NHANES),
            seen.measure("log loss", log_loss),
            table.measure("log loss of a table of moves between levels", log_loss),
            gain,
            *_of_new_obesity(estimator, _sample(young.query("Year == 2001")), NLSY97),
            *_of_new_obesity(estimator, _sample(young.query("Age == 18")), NLSY97_AT_18),
            *_of_new_obesity(estimator, _sample(follow_up.smokers()), NHEFS),
            *within(groups, _new_obesity(estimator, test, f"new obesity in {NHANES}")),
        ],
    )
    fault = None if gain.value > 0 else "it does no better than a table of moves between levels"
    yield Candidate(name, estimator, description, train.features, test.features, fault, INPUTS.features)


def _sample(people: pd.DataFrame) -> Sample:
    return INPUTS.sample(accepted(TASK, people))


def _best_that_never_falls(train: Sample) -> tuple[float, Estimator]:
    """In order of validation loss, the first network whose chance of obesity never falls as weight rises."""
    inner, validation = train.split(0.25)
    networks = {penalty: feed_forward(penalty, (16,), 600) for penalty in PENALTIES}

    def loss(penalty: int) -> float:
        fitted = networks[penalty].fit(inner.features, inner.labels)
        return log_loss(validation.labels, fitted.predict_proba(validation.features))

    for penalty in sorted(PENALTIES, key=loss):
        if _never_falls(networks[penalty].fit(train.features, train.labels)):
            return penalty, networks[penalty]
    raise FailedGate(f"{TASK.name} was not written: at every penalty its chance of obesity can fall as weight rises.")


def _never_falls(estimator: Estimator) -> bool:
    """For each sex, each quarter of a year and each BMI, which is rounded to a tenth."""
    bmis = np.arange(10 * BMI_RANGE[0], 10 * BMI_RANGE[1] + 1) / 10
    grid = np.array(list(product((0, 1), np.arange(18, 70.1, 0.25), bmis)))
    return bool((np.diff(_chance_of_obesity(estimator, grid).reshape(-1, len(bmis))) > 0).all())


def _chance_of_obesity(estimator: Estimator, features: Matrix) -> Matrix:
    chances: Matrix = estimator.predict_proba(features)[:, FIRST_OBESE_LEVEL:].sum(1)
    return chances


def _moves(train: Sample) -> Matrix:
    """From each level, the share who reached each level, with one more person in every cell."""
    counts = np.ones((len(TASK.labels), len(TASK.labels)))
    np.add.at(counts, (level_of(train.features[:, BMI]), train.labels), 1)
    shares: Matrix = counts / counts.sum(1, keepdims=True)
    return shares


def _without_obesity(rows: Sample) -> Matrix:
    return level_of(rows.features[:, BMI]) < FIRST_OBESE_LEVEL


def _new_obesity(estimator: Estimator, rows: Sample, data: str) -> Predictions:
    rows = rows[_without_obesity(rows)]
    chances = _chance_of_obesity(estimator, rows.features)
    return Predictions(data, (rows.labels >= FIRST_OBESE_LEVEL).astype(int), np.column_stack([1 - chances, chances]))


def _of_new_obesity(estimator: Estimator, rows: Sample, data: str) -> list[Metric]:
    seen = _new_obesity(estimator, rows, data)
    by_bmi = ranked_by(rows.features[_without_obesity(rows), BMI], seen)
    return [
        seen.measure("AUC for new obesity", auc),
        by_bmi.measure("AUC of BMI alone", auc),
        seen.measure("new obesity predicted", mean_probability),
        share("new obesity seen", data, seen.labels),
    ]
