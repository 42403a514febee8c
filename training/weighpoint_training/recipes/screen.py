"""Obesity without height and weight, from the lifestyle answers of the survey's real respondents."""

import numpy as np
from imblearn.over_sampling import SMOTE
from imblearn.pipeline import Pipeline

from weighpoint.card import Description, Requirement
from weighpoint.forms.features import Matrix
from weighpoint.tasks.habits import Habits
from weighpoint.tasks.obesity_risk import OBESITY_RISK as TASK
from weighpoint_training.data import survey
from weighpoint_training.data.sample import Sample
from weighpoint_training.evaluation import Predictions, auc, clearly_above, fits, folds
from weighpoint_training.folder import Candidate
from weighpoint_training.models.base import Estimator
from weighpoint_training.models.calibrated import Calibrated
from weighpoint_training.models.catalogue import forest, logistic
from weighpoint_training.models.masked import factors_of, only
from weighpoint_training.recipes.inputs import Inputs

SENSITIVITY = 0.75
YOUNGEST, OLDEST = 16, 40
INPUTS = Inputs(TASK, ["Gender", "Age", *Habits.questions])
FEATURES = INPUTS.columns
BASELINE_FACTORS = ["Age", "family_history_with_overweight"]
FEW = "logistic on age and family history"


def candidates() -> dict[str, Estimator]:
    """None of them stores rows."""
    pipelines = {"random forest": forest(100, max_features="sqrt", min_samples_leaf=10)}
    for penalty in (0.3, 1, 3, 10):
        pipelines[f"{FEW}, penalty {penalty}"] = only(BASELINE_FACTORS, FEATURES, logistic(penalty))
        *preparation, classifier = logistic(penalty).steps
        pipelines[f"logistic, penalty {penalty}"] = logistic(penalty)
        pipelines[f"SMOTE and logistic, penalty {penalty}"] = Pipeline(
            [*preparation, ("smote", SMOTE(random_state=0)), classifier]
        )
    return pipelines


def _nested(estimator: Calibrated, rows: Sample) -> tuple[Predictions, Matrix]:
    """Each row's probability and flag, from a pipeline, calibration and threshold chosen without it."""
    parts = []
    for fitted, test in fits(estimator, folds(rows, 10)):
        probabilities = fitted.predict_proba(test.features)
        parts.append((test.labels, probabilities, probabilities[:, 1] >= fitted.threshold(SENSITIVITY)))
    labels, probabilities, flagged = map(np.concatenate, zip(*parts, strict=True))
    return Predictions("real rows, nested 10-fold cross-validation", labels, probabilities), flagged


def respondents() -> Sample:
    people = survey.obese_or_not()
    return INPUTS.sample(people[people["Age"].between(YOUNGEST, OLDEST)])


def screen() -> Candidate:
    rows = respondents()
    seen, flagged = _nested(Calibrated(candidates()), rows)
    baseline, _ = _nested(Calibrated({"logistic": only(BASELINE_FACTORS, FEATURES, logistic(0.3))}), rows)
    estimator = Calibrated(candidates()).fit(rows.features, rows.labels)

    metrics = seen.two_class_metrics(flagged)
    gain = seen.measure("AUC gain over age and family history alone", auc, less=baseline)
    limits = [
        "It is no diagnosis: an elevated chance is a prompt to be weighed.",
        f"The threshold was set to flag {SENSITIVITY:.0%} of those with obesity, and flags many without it.",
    ]
    if few := estimator.chosen_.startswith(FEW):
        limits.append("It looks at age and family history alone: in validation the other answers made it worse.")
    elif not clearly_above(gain, 0):
        limits.append("It does no better than age and family history alone, within the margin of error.")
    factors = BASELINE_FACTORS if few else factors_of(FEATURES)
    description = Description(
        summary=f"The best of {len(estimator.candidates)} simple models of a lifestyle survey, by cross-validation.",
        trained_on=f"{len(rows)} real survey respondents (UCI data set 544, CC BY 4.0)",
        outcome="Having obesity now, going by the height and weight that the person would state.",
        covers=f"People aged {YOUNGEST} to {OLDEST}, like the young people of a survey in Mexico, Peru and Colombia.",
        base_rate=round(rows.labels.mean(), 4),
        needs=[factor for factor in factors if factor in Habits.questions],
        requires={"Age": Requirement(minimum=YOUNGEST, maximum=OLDEST)},
        limits=limits,
        factors=factors,
        threshold=round(estimator.threshold(SENSITIVITY), 4),
        settings={"pipeline": estimator.chosen_},
        metrics=[*metrics, baseline.measure("AUC of age and family history alone", auc), gain],
    )
    fault = None if clearly_above(metrics[0], 0.5) else "it does no better than chance"
    # Every row was trained on, so the export is checked on their answers shuffled into new people.
    unseen = np.random.default_rng(0).permuted(rows.features, axis=0)
    return Candidate("screen", estimator, description, rows.features, unseen, fault, INPUTS.features)
