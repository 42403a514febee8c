"""What the card of a newly fitted model says."""

import numpy as np

from weighpoint.card import Description, Requirement
from weighpoint_training.folder import ASSOCIATIONS
from weighpoint_training.models.base import one_row_each
from weighpoint_training.models.robust import FEWEST_AT_AN_END, trimmed_range
from weighpoint_training.own_data.dataset import FILE_HASH, Dataset
from weighpoint_training.own_data.learners import Fitted, Learner
from weighpoint_training.own_data.predictors import Predictors
from weighpoint_training.own_data.recipes import Recipe
from weighpoint_training.own_data.report import Report
from weighpoint_training.own_data.verdict import verdict


def describe(
    recipe: Recipe, learner: Learner, fitted: Fitted, predictors: Predictors, trained: Dataset, report: Report
) -> Description:
    task, comparison, [name] = recipe.task, report.comparison, report.subjects
    limits = [*report.opening, f"On {comparison.data}: {verdict(comparison, name)}", *trained.limits]
    if recipe.sensitivity:
        flags = f"{recipe.sensitivity:.0%} of those with {recipe.outcome.noun}"
        limits.append(f"The threshold was set to flag {flags}, and flags many without it.")
    return Description(
        summary=learner.summary,
        trained_on=f"{trained.people:,} people of a user's own file",
        outcome=trained.definition,
        covers=_covers(trained),
        base_rate=round(trained.rate, 4) if task.label_of_interest else None,
        needs=[factor for factor in predictors.needed if factor in fitted.factors],
        requires={"cut_offs": Requirement(one_of=["who"])} if "cut_offs" in task.form.questions else {},
        extras=[*trained.extras],
        limits=[*limits, "It repeats that file's labels and any bias in them, and is no diagnosis.", ASSOCIATIONS],
        factors=fitted.factors,
        threshold=fitted.threshold(recipe.sensitivity) if recipe.sensitivity else None,
        settings={**fitted.settings, FILE_HASH: trained.sha256},
        metrics=comparison.for_card(name),
    )


def _covers(trained: Dataset) -> str:
    ages = trained.ages[one_row_each(trained.groups)]
    if len(known := ages[~np.isnan(ages)]) < 2 * FEWEST_AT_AN_END:
        return "People like those in that file."
    return "People like those in that file, nearly all of whom were aged {:.0f} to {:.0f}.".format(
        *trimmed_range(known)
    )
