"""`evaluate`: served models, side by side on a user's rows."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from weighpoint.errors import WeighpointError
from weighpoint.models.folders import load_task
from weighpoint_training.evaluation import clearly_above
from weighpoint_training.own_data.comparison import Comparison
from weighpoint_training.own_data.own_file import OwnFile
from weighpoint_training.own_data.recipes import Recipe
from weighpoint_training.own_data.report import Report
from weighpoint_training.own_data.served import Scored, covered_by_all, made_on, optimism_warnings, score
from weighpoint_training.own_data.verdict import is_off


def evaluate(recipe: Recipe, models: Path | None, names: Sequence[str], file: OwnFile, out: Path) -> int:
    if (out / "card.json").exists():
        raise WeighpointError(f"{out} is a model's folder, whose report would be lost. Choose another --out.")
    served = load_task(recipe.task.name, models)
    whole, scored = score(recipe, served, names, file)
    dataset, covered = covered_by_all(whole, scored)

    method = []
    if not names:
        extras = {extra.name for extra in whole.extras}
        rest = [Scored(model, whole) for model in served.models.values() if model is not scored[0].model]
        fair = [each for each in rest if each.covered[covered].all() and each.model.extras.questions.keys() <= extras]
        if unfit := ", ".join(each.name for each in rest if each not in fair):
            method.append(f"Not shown, for want of an answer or of cover for some rows (see --model): {unfit}.")
        scored += fair

    comparison = Comparison.of(
        dataset,
        "people of the user's file",
        {each.name: each.probabilities[covered] for each in scored},
        recipe.baseline,
        {name: flags for each in scored for name, flags in each.flagged(covered).items()},
    )
    report = Report(
        f"{recipe.task.title}: {', '.join(comparison.models)} on {file.path.name}",
        comparison,
        comparison.models,
        [*optimism_warnings(scored, whole)],
        [*_advice(comparison, [each.name for each in scored if not made_on(each.model.card, whole)])],
        [*method, *(f"`{each.name}` {each.model.card.version} predicts: {each.model.card.outcome}" for each in scored)],
        effects={each.name: each.effects(each.model.graph) for each in scored},
    )
    report.write(out)
    print(*report.verdict, f"The report is {out / 'report.md'}.", sep="\n")
    return 0


def _advice(comparison: Comparison, names: Sequence[str]) -> Iterator[str]:
    """On the named models alone: one that is scored on its own rows only seems to need a correction."""
    if not (names and comparison.dataset.outcome.is_chance):
        return
    if off := [f"`{name}`" for name in names if is_off(comparison, name)]:
        yield f"Do not show anyone these models' chances as they are: {', '.join(off)}."
    if not any(clearly_above(comparison.metrics[name]["AUC"], 0.5) for name in names):
        yield (
            f"For {', '.join(f'`{name}`' for name in names)}, with no clear power to tell your people apart, "
            "`weighpoint-train calibrate` would give little more than the base rate. To do better, use `fit`, "
            "which often needs a predictor of your own."
        )
    elif off:
        yield "`weighpoint-train calibrate` corrects the chances on this file. Only `fit` can improve the ranking."
