"""`calibrate`: a served model, with the level of its chances refitted on a user's rows."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from weighpoint.card import Card, Description
from weighpoint.errors import WeighpointError
from weighpoint.models.folders import BUNDLED, load_task
from weighpoint.models.graph import Graph
from weighpoint_training.data.splits import fold_rows
from weighpoint_training.export import corrected
from weighpoint_training.folder import revised
from weighpoint_training.own_data.comparison import Results
from weighpoint_training.own_data.corrections import Correction
from weighpoint_training.own_data.dataset import FILE_HASH
from weighpoint_training.own_data.own_file import OwnFile
from weighpoint_training.own_data.publishing import publish
from weighpoint_training.own_data.recipes import Recipe
from weighpoint_training.own_data.report import Report
from weighpoint_training.own_data.served import covered_by_all, effects_of, made_on, optimism_warnings, read_for
from weighpoint_training.own_data.verdict import verdict

FOLDS = 5
BEFORE = "Before the correction: "
METHOD = (
    f"People were dealt into {FOLDS} folds, and each was corrected by what the other folds showed. Those corrections "
    "differ a little, which alone moves the AUC. The model that is written has one, fitted on everyone."
)


def calibrate(recipe: Recipe, models: Path | None, name: str | None, file: OwnFile, out: Path) -> int:
    task, correct = recipe.task, recipe.correct
    if correct is None:
        raise WeighpointError("A level is a band, with no chance to correct. For levels of your own, use `fit --data`.")
    whole, [cover] = read_for(recipe, load_task(task.name, models), [name] if name else [], file)
    dataset, model, old, name = covered_by_all(whole, [cover]), cover.model, cover.model.card, cover.name
    if made_on(old, whole):
        raise WeighpointError(
            f"`{name}` was fitted or corrected on these very rows, so a correction needs others. "
            "For a bundled model, leave out --models."
        )

    features, is_event = dataset.encode(model.encode), dataset.is_event
    before = Results.of(model, features)
    raw, after = before.probabilities, np.empty_like(before.probabilities)
    for train, test in fold_rows(dataset.happened, dataset.groups, FOLDS):
        after[test] = correct(model, dataset.where(train)).probabilities(features[test], raw[test], is_event)
    uncorrected = f"{name} before"
    results = {name: replace(before, probabilities=after), uncorrected: before}
    comparison = recipe.compare(dataset, "people of the user's file, corrected out of fold", results)

    correction = correct(model, dataset)
    root = models if models and (models / task.name / name).is_dir() else BUNDLED
    onnx = (root / task.name / name / "model.onnx").read_bytes()
    onnx = corrected(onnx, correction.layer, is_event, features, correction.probabilities(features, raw, is_event))

    report = Report(
        f"{task.title}: {name}, corrected",
        comparison,
        [name, uncorrected],
        [*optimism_warnings([old], dataset)],
        [f"After a correction on {dataset.people:,} people, {correction.in_words}"],
        [METHOD],
        effects={name: effects_of(old, Graph(onnx), features, dataset)},
    )
    print(*report.verdict, sep="\n")
    publish(task, [(revised(task, old, _describe(old, correction, report), onnx, features), report)], out)
    return 0


def _describe(old: Card, correction: Correction, report: Report) -> Description:
    comparison, dataset = report.comparison, report.comparison.dataset
    return Description(
        **{key: getattr(old, key) for key in ("summary", "covers", "needs", "requires", "extras", "factors")},
        trained_on=f"{old.trained_on}; corrected on {dataset.people:,} people of a user's own file",
        outcome=dataset.definition,
        base_rate=round(dataset.rate, 4) if dataset.task.label_of_interest else None,
        limits=[
            *report.opening,
            *report.closing,
            *dataset.limits,
            f"On {comparison.data}: {verdict(comparison, old.name)}",
            *(BEFORE + limit.removeprefix(BEFORE) for limit in old.limits),
        ],
        threshold=correction.threshold,
        settings=old.settings
        | {"corrected_from": old.version, "correction": correction.settings, FILE_HASH: dataset.sha256},
        metrics=comparison.for_card(old.name),
    )
