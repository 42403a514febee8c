"""The obesity level: from generated people, or from the figures that real ones state."""

from collections.abc import Iterator

import numpy as np

from weighpoint.card import Description, Metric
from weighpoint.forms.features import Feature
from weighpoint.tasks.habits import COMMON_HABITS
from weighpoint.tasks.obesity_level import OBESITY_LEVEL as TASK
from weighpoint_training.data import generated, nhanes, survey
from weighpoint_training.data.sample import Sample
from weighpoint_training.evaluation import Predictions, share
from weighpoint_training.folder import Candidate
from weighpoint_training.models.base import Estimator
from weighpoint_training.models.catalogue import LEVEL_MODELS
from weighpoint_training.recipes import requested
from weighpoint_training.recipes.self_report import self_report

SUMMARIES = {
    "abilstm": "A small neural network, a bidirectional LSTM with attention, that reads the 16 answers and BMI.",
    "random-forest": "A forest of decision trees.",
    "logistic": "A multinomial logistic regression.",
    "knn": "A vote among the three most similar people that it was trained on, whose rows it holds.",
}
GENERATED_ROWS = {"abilstm": 60_000, "random-forest": 20_000, "logistic": 30_000, "knn": 1200}
FOR_BANDS = {"abilstm": {"units": 2, "updates": 16_000}}
"""Bands of one feature need less room than a user's own labels may, and half the units run twice as fast."""
STAND_INS = {"Gender": "Female", **COMMON_HABITS}
FEATURES = [Feature(**dict(each) | {"stand_in": STAND_INS.get(each.name)}) for each in TASK.features]
NHANES = "measured adults, NHANES 2017-2018"
STEERED = "Training steers its attention to the answers that it uses, so the attention is no independent evidence."


def fit(model: str | None) -> Iterator[Candidate]:
    names = requested(model, [*LEVEL_MODELS, "self-report"])
    return (self_report() if name == "self-report" else _on_generated(name) for name in names)


def _accuracy_by_level_and_sex(estimator: Estimator, rows: Sample, data: str) -> list[Metric]:
    right = Predictions.of(estimator, rows).right
    groups = {"all": np.ones(len(rows), bool)} | {
        f"{label}, {sex}": (rows.labels == level) & (rows.features[:, 0] == code)
        for level, label in enumerate(TASK.labels)
        for code, sex in enumerate(["women", "men"])
    }
    return [share("accuracy", data, right[members], group) for group, members in groups.items() if members.any()]


def _on_generated(name: str) -> Candidate:
    train, fresh = generated.sample(GENERATED_ROWS[name], seed=0), generated.sample(50_000, seed=1)
    estimator = LEVEL_MODELS[name]().set_params(**FOR_BANDS.get(name, {})).fit(train.features, train.labels)
    right = Predictions.of(estimator, fresh).right
    adults = Sample.of(TASK, survey.respondents().query("Age >= 18"))
    description = Description(
        summary=SUMMARIES[name],
        trained_on="generated people, labelled by BMI band",
        outcome="The band that the BMI falls in, or for a child the band of BMI for their age.",
        covers="People aged 5 to 120 with a BMI from 10 to 100, outside pregnancy.",
        bmi_bands=True,
        limits=[
            "The level is a band of BMI, so lifestyle and an adult's sex do not move it, and may be left out.",
            "Its probabilities are not clinical uncertainty, and it is no diagnosis.",
            "Under 18, the levels within overweight and within obesity are our convention, not WHO's.",
            "Each generated answer was drawn on its own, mostly from the survey's (UCI data set 544, CC BY 4.0).",
            *([STEERED] if name == "abilstm" else []),
        ],
        factors=TASK.encode.columns,
        metrics=[
            share("accuracy", "fresh generated people, crowded at the cut-offs", right),
            share("accuracy", "adult survey respondents", Predictions.of(estimator, adults).right),
            *_accuracy_by_level_and_sex(estimator, Sample.of(TASK, nhanes.measured_adults()), NHANES),
        ],
    )
    fault = None if right.all() else f"it gives {(~right).sum()} of {len(right):,} fresh people the wrong band"
    return Candidate(name, estimator, description, train.features, fresh.features, fault, FEATURES)
