"""Obesity without a scale, from how people see their own weight."""

from collections.abc import Iterator

import pandas as pd

from weighpoint.card import Description, Metric
from weighpoint.tasks.obesity_risk import OBESITY_RISK as TASK
from weighpoint.tasks.obesity_risk import SELF_VIEW
from weighpoint_training.data import nhanes
from weighpoint_training.data.sample import LABEL
from weighpoint_training.evaluation import Predictions, auc, clearly_above
from weighpoint_training.folder import Candidate
from weighpoint_training.models.base import Estimator
from weighpoint_training.models.calibrated import Calibrated
from weighpoint_training.models.catalogue import feed_forward
from weighpoint_training.models.masked import Masked, only
from weighpoint_training.recipes.inputs import Inputs
from weighpoint_training.recipes.measures import by_sex_age_and_origin, within

BODY = ["Gender", "Age"]
INPUTS = Inputs(TASK, [*BODY, *SELF_VIEW])
DATA = "measured people, NHANES 2017-2018"
PENALTIES = (0.3, 1, 3, 10, 30)
SENSITIVITY = 0.85


def self_view() -> Candidate:
    people = nhanes.self_views(nhanes.TEST_CYCLE)
    train, test = INPUTS.sample(nhanes.self_views(nhanes.TRAINING_CYCLES)), INPUTS.sample(people)
    # Networks only: a logistic regression cannot lean harder on one answer when the others are left out.
    networks = {f"network, penalty {each}": Masked(_network(each), INPUTS.columns, [*SELF_VIEW]) for each in PENALTIES}
    estimator = Calibrated(networks, folds=3).fit(train.features, train.labels)
    threshold = round(estimator.threshold(SENSITIVITY), 4)

    seen = Predictions.of(estimator, test, DATA)
    baseline = only(BODY, INPUTS.columns, _network(1)).fit(train.features, train.labels)
    metrics = [
        *seen.two_class_metrics(seen.probabilities[:, 1] >= threshold),
        Predictions.of(baseline, test, DATA).measure("AUC of sex and age alone", auc),
        *within(by_sex_age_and_origin(people), seen),
        *_with_one_answer(estimator, people),
    ]
    description = Description(
        summary="A small network on sex, age and four questions about how a person sees their own weight.",
        trained_on=f"{len(train):,} people in the US who were asked and then measured, NHANES 2007-2016",
        outcome="Having obesity now, as a scale and a height rod would show.",
        covers="People aged 16 or more, outside pregnancy. It was fitted and tested in the US.",
        base_rate=round(train.labels.mean(), 4),
        limits=[
            "It is no diagnosis: an elevated chance is a prompt to be weighed.",
            f"The threshold was set to flag {SENSITIVITY:.0%} of those with obesity who answer all four questions.",
            "Any of the four may be left out, and it is then less sure.",
            "It does not ask origin, and is too high for Asian Americans and too low for Black Americans. "
            "How people see their weight differs by culture, so expect such errors in other countries.",
            "Under 18, obesity is by the WHO's BMI-for-age. Ages above 80 count as 80.",
            "The lifestyle answers do not move it.",
        ],
        factors=[*BODY, *SELF_VIEW],
        threshold=threshold,
        settings={"model": estimator.chosen_},
        metrics=metrics,
    )
    fault = None if clearly_above(metrics[0], 0.5) else "it does no better than chance"
    return Candidate("self-view", estimator, description, train.features, test.features, fault, INPUTS.features)


def _network(penalty: float) -> Estimator:
    return feed_forward(penalty, (16,), 300)


def _with_one_answer(estimator: Estimator, people: pd.DataFrame) -> Iterator[Metric]:
    """The page finds these by their group, which therefore has the question's name."""
    for view in SELF_VIEW:
        rows = INPUTS.sample(people[[*BODY, view, LABEL]].dropna())
        yield from within({f"asked only {view}": slice(None)}, Predictions.of(estimator, rows, DATA))
