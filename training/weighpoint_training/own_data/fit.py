"""`fit --data`: new models on a user's rows, each judged on people whom it has not seen."""

import re
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from weighpoint.card import Description
from weighpoint.errors import WeighpointError
from weighpoint.forms.features import Encoder
from weighpoint.models.model import read_card
from weighpoint_training.data.sample import Sample
from weighpoint_training.folder import Candidate, build
from weighpoint_training.models.masked import factors_of
from weighpoint_training.own_data.description import describe
from weighpoint_training.own_data.factors import effects, importance
from weighpoint_training.own_data.leakage import find_leaks
from weighpoint_training.own_data.learners import Fitted, Training
from weighpoint_training.own_data.own_file import OwnFile
from weighpoint_training.own_data.predictors import choose_predictors
from weighpoint_training.own_data.publishing import publish, reject
from weighpoint_training.own_data.recipes import Recipe
from weighpoint_training.own_data.report import Report
from weighpoint_training.own_data.validation import Validated, cross_validate, hold_out
from weighpoint_training.own_data.verdict import fault
from weighpoint_training.recipes import requested

FEWEST_PEOPLE, FEWEST_OF_A_LABEL = 100, 20
PLENTY = 1000
"""People with the rarest label, from which a held-out fifth is a precise enough judge."""
LUCK = "The best of several models owes a little of its lead to luck."


def fit(
    recipe: Recipe, file: OwnFile, only: str | None, extras: Sequence[str], trusted: Sequence[str], out: Path
) -> int:
    """`trusted` are the factors that the user vouches for. The exit status is 1 if no model was fit to write."""
    task, known = recipe.task, {**recipe.learners, **recipe.on_request}
    learners = {name: known[name] for name in requested(only, [*known]) if only or name in recipe.learners}

    dataset = recipe.read(file, new_extras=extras)
    classes = {label: dataset.labels == index for index, label in enumerate(task.labels)}
    dataset.require(FEWEST_PEOPLE, FEWEST_OF_A_LABEL, classes, " `evaluate` and `calibrate` need fewer.")

    predictors = choose_predictors(dataset, recipe.takes_blanks)
    encode, columns = predictors.encode, predictors.encode.columns
    if unknown := [name for name in trusted if name not in factors_of(columns)]:
        raise WeighpointError(f"--trust {unknown[0]} is none of the factors: {', '.join(factors_of(columns))}.")
    rows = Sample(dataset.encode(encode), dataset.labels, dataset.groups)
    leaks = find_leaks(rows, encode.features) if task.label_of_interest else []

    print(*predictors.warnings, f"Fitting and judging {', '.join(learners)}...", sep="\n", file=sys.stderr)
    is_scarce = recipe.outcome.is_chance and min(map(dataset.count, classes.values())) < PLENTY
    validate = cross_validate if is_scarce else hold_out
    validation = validate(learners, Training(rows, columns, predictors.optional, dataset))
    models = validation.models
    results = {name: each.results(rows.features, task.outputs, recipe.sensitivity) for name, each in models.items()}
    comparison = recipe.compare(dataset.where(validation.tested), validation.data, results)

    written, method = [], [validation.method, *[LUCK] * (len(models) > 1)]
    for name, model in models.items():
        own_leaks = [leak for leak in leaks if leak.factor in model.final.factors]
        warnings = [*predictors.warnings, *(leak.limit for leak in own_leaks if leak.factor in trusted)]
        report = Report(f"{task.title}: {name}", comparison, [name], warnings, method=method)
        leaked = ". ".join(leak.fault for leak in own_leaks if leak.factor not in trusted)
        if why := leaked or fault(
            comparison, name, model.final.estimator.predict_proba(rows.features[validation.tested])
        ):
            report = replace(report, opening=[f"`{name}` was not written: {why}. Any earlier model stays.", *warnings])
            print(*report.verdict, f"The report is {reject(task, name, report, out)}.", sep="\n")
            continue
        card = describe(recipe, learners[name], model.final, predictors, dataset.where(validation.trained), report)
        report = _with_factors(report, model, rows, encode, card.needs)
        print(*report.verdict, sep="\n")
        name = _free_name(out / task.name, name, card)
        written.append((build(task, _candidate(name, model.final, card, rows[validation.trained], encode)), report))
    if written:
        publish(task, written, out)
    return 0 if written else 1


def _with_factors(report: Report, model: Validated, rows: Sample, encode: Encoder, needs: list[str]) -> Report:
    [name], tested, final = report.subjects, report.comparison.dataset, model.final
    return replace(
        report,
        closing=[f"A request to it must give: {', '.join(needs)}."] if needs else [],
        importance=importance(model.probabilities, rows.features, encode.columns, final.factors, tested),
        effects={name: effects(final.estimator.predict_proba, rows, encode.features, final.factors, tested.is_event)},
    )


def _candidate(name: str, fitted: Fitted, description: Description, trained: Sample, encode: Encoder) -> Candidate:
    # The export is checked on the answers shuffled into new people, since every row may have been trained on.
    unseen = np.random.default_rng(0).permuted(trained.features, axis=0)
    return Candidate(
        name, fitted.estimator, description, trained.features, unseen, None, encode.features, trained.groups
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
