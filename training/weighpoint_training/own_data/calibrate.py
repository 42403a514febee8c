"""`calibrate`: a served model, with the level of its chances refitted on a user's rows."""

from pathlib import Path
from typing import Any

import numpy as np

from weighpoint.card import Description
from weighpoint.errors import WeighpointError
from weighpoint.models.folders import BUNDLED, load_task
from weighpoint.tasks.task import Task
from weighpoint_training.export import recalibrated
from weighpoint_training.folder import revised
from weighpoint_training.models.recalibration import Recalibration
from weighpoint_training.own_data.baselines import plain_baseline
from weighpoint_training.own_data.comparison import Comparison
from weighpoint_training.own_data.evaluate import covered_by_all, flattery, made_on, score
from weighpoint_training.own_data.labelled import OwnFile
from weighpoint_training.own_data.outcomes import outcome_of
from weighpoint_training.own_data.publishing import FILE_HASH, publish
from weighpoint_training.own_data.report import Report
from weighpoint_training.own_data.verdict import verdict

BEFORE = "Before the correction: "


def _in_words(line: Recalibration, noun: str, rows: int) -> str:
    shift = f"{abs(line.intercept):.2f} {'added' if line.intercept > 0 else 'taken off'}"
    if line.slope == 1:
        how = f"have {shift}. The rows do not show that the slope is wrong, so it stays."
    else:
        how = f"are multiplied by {line.slope:.2f}, and have {shift}."
    return f"After a correction on {rows:,} rows, the log-odds of {noun} {how} People keep their order."


def calibrate(task: Task[Any], models: Path | None, name: str | None, file: OwnFile, out: Path) -> int:
    outcome = outcome_of(task)
    if task.name == "obesity-level":
        raise WeighpointError("A level is a band, with no chance to correct. For levels of your own, use `fit --data`.")
    whole, [scored] = score(load_task(task.name, models), [name] if name else [], file)
    rows, _ = covered_by_all(whole, [scored])
    old, name = scored.model.card, scored.name
    if made_on(old, whole):
        raise WeighpointError(
            f"`{name}` was fitted or corrected on these very rows, so a correction needs others. "
            "For a bundled model, leave out --models."
        )
    marks, before = outcome.marks(task), scored.probabilities[scored.covered]
    chances, happened = before @ marks, marks[rows.labels]

    after, folds = np.empty_like(before), rows.folds(happened)
    for train, test in folds:
        after[test] = Recalibration.fit(chances[train], happened[train], rows.groups[train]).probabilities(
            before[test], marks
        )
    line = Recalibration.fit(chances, happened, rows.groups)
    root = models if models and (models / task.name / name).is_dir() else BUNDLED
    onnx = recalibrated((root / task.name / name / "model.onnx").read_bytes(), line, marks, scored.features)
    # The same people stay flagged.
    threshold = None if old.threshold is None else round(float(line.chances(np.array(old.threshold))), 6)

    uncorrected = f"{name} before"
    comparison = Comparison(
        rows,
        "rows of the user's file, corrected out of fold",
        {name: after, uncorrected: before},
        *plain_baseline(rows),
        {each: flags for flags in scored.flagged(scored.covered).values() for each in (name, uncorrected)},
    )
    change = _in_words(line, outcome.noun, len(rows))
    warnings = [*flattery([scored.model], whole)]
    description = Description(
        **{key: getattr(old, key) for key in ("summary", "covers", "needs", "requires", "extras", "factors")},
        trained_on=f"{old.trained_on}; corrected on {len(rows):,} rows of a user's own file",
        outcome=outcome.as_recorded,
        base_rate=round(happened.mean(), 4) if task.label_of_interest else None,
        limits=[
            *warnings,
            change,
            f"On {comparison.data}: {verdict(comparison, name)}",
            *(BEFORE + limit.removeprefix(BEFORE) for limit in old.limits),
        ],
        threshold=threshold,
        settings=old.settings
        | {
            "corrected_from": old.version,
            "correction": {"slope": round(line.slope, 6), "intercept": round(line.intercept, 6)},
            FILE_HASH: whole.sha256,
        },
        metrics=comparison.for_card(name),
    )
    how = (
        f"People were dealt into {len(folds)} folds, and each was corrected by a line fitted on the others. The lines "
        "differ a little, which alone moves the AUC. The model that is written has one line, fitted on everyone."
    )
    report = Report(f"{task.title}: {name}, corrected", comparison, [name, uncorrected], warnings, [change], [how])
    print(*report.verdict, sep="\n")
    publish(task, [(revised(task, old, description, onnx, scored.features), report)], out)
    return 0
