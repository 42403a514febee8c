"""`calibrate`: a served model, with the level of its chances refitted on a user's rows."""

from pathlib import Path

import numpy as np

from weighpoint.card import Card, Description
from weighpoint.errors import WeighpointError
from weighpoint.models.folders import BUNDLED, load_task
from weighpoint.models.graph import Graph
from weighpoint_training.data.splits import fold_rows
from weighpoint_training.export import recalibrated
from weighpoint_training.folder import revised
from weighpoint_training.models.recalibration import Recalibration
from weighpoint_training.own_data.comparison import Comparison
from weighpoint_training.own_data.dataset import FILE_HASH
from weighpoint_training.own_data.own_file import OwnFile
from weighpoint_training.own_data.publishing import publish
from weighpoint_training.own_data.recipes import Recipe
from weighpoint_training.own_data.report import Report
from weighpoint_training.own_data.served import covered_by_all, made_on, optimism_warnings, score
from weighpoint_training.own_data.verdict import verdict

FOLDS = 5
BEFORE = "Before the correction: "
METHOD = (
    f"People were dealt into {FOLDS} folds, and each was corrected by a line fitted on the others. The lines differ a "
    "little, which alone moves the AUC. The model that is written has one line, fitted on everyone."
)


def calibrate(recipe: Recipe, models: Path | None, name: str | None, file: OwnFile, out: Path) -> int:
    task = recipe.task
    if not recipe.outcome.is_chance:
        raise WeighpointError("A level is a band, with no chance to correct. For levels of your own, use `fit --data`.")
    whole, [scored] = score(recipe, load_task(task.name, models), [name] if name else [], file)
    dataset, covered = covered_by_all(whole, [scored])
    old, name = scored.model.card, scored.name
    if made_on(old, whole):
        raise WeighpointError(
            f"`{name}` was fitted or corrected on these very rows, so a correction needs others. "
            "For a bundled model, leave out --models."
        )

    before, is_event = scored.probabilities[covered], dataset.is_event
    chances, happened, groups = before @ is_event, dataset.happened, dataset.groups
    after = np.empty_like(before)
    for train, test in fold_rows(happened, groups, FOLDS):
        line = Recalibration.fit(chances[train], happened[train], groups[train])
        after[test] = line.probabilities(before[test], is_event)
    line = Recalibration.fit(chances, happened, groups)
    root = models if models and (models / task.name / name).is_dir() else BUNDLED
    onnx = recalibrated((root / task.name / name / "model.onnx").read_bytes(), line, is_event, scored.features)

    uncorrected = f"{name} before"
    comparison = Comparison.of(
        dataset,
        "people of the user's file, corrected out of fold",
        {name: after, uncorrected: before},
        recipe.baseline,
        {each: flags for flags in scored.flagged(covered).values() for each in (name, uncorrected)},
    )
    report = Report(
        f"{task.title}: {name}, corrected",
        comparison,
        [name, uncorrected],
        [*optimism_warnings([scored], whole)],
        [_in_words(line, recipe.outcome.noun, dataset.people)],
        [METHOD],
        effects={name: scored.effects(Graph(onnx))},
    )
    print(*report.verdict, sep="\n")
    publish(task, [(revised(task, old, _describe(old, line, report), onnx, scored.features), report)], out)
    return 0


def _in_words(line: Recalibration, noun: str, people: int) -> str:
    shift = f"{abs(line.intercept):.2f} {'added' if line.intercept > 0 else 'taken off'}"
    if line.slope == 1:
        how = f"have {shift}. The file does not show that the slope is wrong, so it stays."
    else:
        how = f"are multiplied by {line.slope:.2f}, and have {shift}."
    return f"After a correction on {people:,} people, the log-odds of {noun} {how} People keep their order."


def _describe(old: Card, line: Recalibration, report: Report) -> Description:
    comparison, dataset = report.comparison, report.comparison.dataset
    return Description(
        **{key: getattr(old, key) for key in ("summary", "covers", "needs", "requires", "extras", "factors")},
        trained_on=f"{old.trained_on}; corrected on {dataset.people:,} people of a user's own file",
        outcome=dataset.definition,
        base_rate=round(dataset.rate, 4) if dataset.task.label_of_interest else None,
        limits=[
            *report.opening,
            *report.closing,
            f"On {comparison.data}: {verdict(comparison, old.name)}",
            *(BEFORE + limit.removeprefix(BEFORE) for limit in old.limits),
        ],
        # The same people stay flagged.
        threshold=None if old.threshold is None else round(float(line.chances(np.array(old.threshold))), 6),
        settings=old.settings
        | {
            "corrected_from": old.version,
            "correction": {"slope": round(line.slope, 6), "intercept": round(line.intercept, 6)},
            FILE_HASH: dataset.sha256,
        },
        metrics=comparison.for_card(old.name),
    )
