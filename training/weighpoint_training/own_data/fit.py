"""`fit --data`: new models on a user's rows, each judged on people whom it has not seen."""

import re
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from weighpoint.card import Description, Requirement
from weighpoint.errors import WeighpointError
from weighpoint.models.model import read_card
from weighpoint_training.data.sample import Sample
from weighpoint_training.folder import ASSOCIATIONS, Candidate, build
from weighpoint_training.models.base import one_row_each
from weighpoint_training.models.masked import factors_of
from weighpoint_training.models.robust import trimmed_range
from weighpoint_training.own_data.comparison import Comparison
from weighpoint_training.own_data.dataset import FILE_HASH, Dataset
from weighpoint_training.own_data.factors import effects, importance
from weighpoint_training.own_data.leakage import find_leaks
from weighpoint_training.own_data.learners import Fitted, Training
from weighpoint_training.own_data.own_file import OwnFile
from weighpoint_training.own_data.predictors import Predictors, choose_predictors
from weighpoint_training.own_data.publishing import publish, reject
from weighpoint_training.own_data.recipes import Recipe
from weighpoint_training.own_data.report import Report
from weighpoint_training.own_data.validation import cross_validate, hold_out
from weighpoint_training.own_data.verdict import fault, verdict
from weighpoint_training.recipes import requested

FEWEST_PEOPLE, FEWEST_OF_A_LABEL = 100, 20
PLENTY = 1000
"""People with the rarest label, from which a held-out fifth is a precise enough judge."""
LUCK = "The best of several models owes a little of its lead to luck."


def fit(
    recipe: Recipe, file: OwnFile, model: str | None, extras: Sequence[str], trusted: Sequence[str], out: Path
) -> int:
    """`trusted` are the factors that the user vouches for. The exit status is 1 if no model was fit to write."""
    task, known = recipe.task, {**recipe.learners, **recipe.on_request}
    learners = {name: known[name] for name in requested(model, [*known]) if model or name in recipe.learners}

    dataset = recipe.read(file, new_extras=extras)
    classes = {label: dataset.labels == index for index, label in enumerate(task.labels)}
    dataset.require(FEWEST_PEOPLE, FEWEST_OF_A_LABEL, classes, " `evaluate` and `calibrate` need fewer.")

    predictors = choose_predictors(dataset, recipe.takes_blanks)
    encode, columns = predictors.encode, predictors.encode.columns
    if unknown := [name for name in trusted if name not in factors_of(columns)]:
        raise WeighpointError(f"--trust {unknown[0]} is none of the factors: {', '.join(factors_of(columns))}.")
    rows = Sample(encode(dataset.forms), dataset.labels, dataset.groups)
    leaks = find_leaks(rows, columns) if task.label_of_interest else []

    print(*predictors.warnings, f"Fitting and judging {', '.join(learners)}...", sep="\n", file=sys.stderr)
    is_scarce = recipe.outcome.is_chance and min(map(dataset.count, classes.values())) < PLENTY
    validation = (cross_validate if is_scarce else hold_out)(learners, Training(rows, columns, predictors.optional))
    trained, tested, models = rows[validation.trained], dataset.where(validation.tested), validation.models
    comparison = Comparison.of(
        tested,
        validation.data,
        {name: each.probabilities(rows.features) for name, each in models.items()},
        recipe.baseline,
        {name: each.flagged(rows.features, recipe.sensitivity) for name, each in models.items() if recipe.sensitivity},
    )

    written = []
    for name, validated in models.items():
        fitted = validated.final
        own_leaks = [leak for leak in leaks if leak.factor in fitted.factors]
        warnings = [*predictors.warnings, *(leak.limit for leak in own_leaks if leak.factor in trusted)]
        method = [validation.method, *[LUCK] * (len(models) > 1)]
        report = Report(f"{task.title}: {name}", comparison, [name], warnings, method=method)
        if why := ". ".join(leak.fault for leak in own_leaks if leak.factor not in trusted) or fault(comparison, name):
            report = replace(report, opening=[f"`{name}` was not written: {why}. Any earlier model stays.", *warnings])
            print(*report.verdict, f"The report is {reject(task, name, report, out)}.", sep="\n")
            continue

        description = _describe(
            recipe, known[name].summary, fitted, predictors, dataset.where(validation.trained), report
        )
        report = replace(
            report,
            closing=[f"A request to it must give: {', '.join(description.needs)}."] if description.needs else [],
            importance=importance(validated.probabilities, rows.features, columns, fitted.factors, tested),
            effects={
                name: effects(
                    fitted.estimator.predict_proba, trained, encode.features, fitted.factors, dataset.is_event
                )
            },
        )
        print(*report.verdict, sep="\n")
        # The export is checked on the answers shuffled into new people, since every row may have been trained on.
        unseen = np.random.default_rng(0).permuted(trained.features, axis=0)
        name = _free_name(out / task.name, name, description)
        candidate = Candidate(
            name, fitted.estimator, description, trained.features, unseen, None, encode.features, trained.groups
        )
        written.append((build(task, candidate), report))
    if written:
        publish(task, written, out)
    return 0 if written else 1


def _describe(
    recipe: Recipe, summary: str, fitted: Fitted, predictors: Predictors, trained: Dataset, report: Report
) -> Description:
    task, comparison, [name] = recipe.task, report.comparison, report.subjects
    ages = trained.ages[one_row_each(trained.groups)]
    ages = ages[~np.isnan(ages)]
    aged = (
        ", nearly all of whom were aged {:.0f} to {:.0f}".format(*trimmed_range(ages))
        if len(ages) >= FEWEST_OF_A_LABEL
        else ""
    )
    limits = [*report.opening, f"On {comparison.data}: {verdict(comparison, name)}"]
    if recipe.sensitivity:
        flags = f"{recipe.sensitivity:.0%} of those with {recipe.outcome.noun}"
        limits.append(f"The threshold was set to flag {flags}, and flags many without it.")
    return Description(
        summary=summary,
        trained_on=f"{trained.people:,} people of a user's own file",
        outcome=trained.definition,
        covers=f"People like those in that file{aged}.",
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


def _free_name(task_folder: Path, name: str, new: Description) -> str:
    """A model that needs an extra must not overwrite one that serves the people who do not have it yet."""
    if not (task_folder / name / "card.json").exists():
        return name
    old = read_card(task_folder / name)
    added = [extra.name for extra in new.extras if extra.name in new.needs and extra.name not in old.needs]
    if not added:
        return name
    renamed = f"{name}-with-{re.sub(r'[^A-Za-z0-9_]+', '-', added[0]).strip('-') or 'extra'}"
    print(f"`{name}` stays, for requests without {added[0]} (?model={name}). The new model is `{renamed}`.")
    return _free_name(task_folder, renamed, new)
