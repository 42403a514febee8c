"""`evaluate`: served models, side by side on a user's rows."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from weighpoint.errors import WeighpointError
from weighpoint.models.folders import load_task
from weighpoint_training.evaluation import clearly_above
from weighpoint_training.own_data.comparison import Comparison, Results
from weighpoint_training.own_data.own_file import OwnFile
from weighpoint_training.own_data.recipes import Recipe
from weighpoint_training.own_data.report import Report
from weighpoint_training.own_data.served import Cover, covered_by_all, effects_of, made_on, optimism_warnings, read_for
from weighpoint_training.own_data.verdict import is_off


def evaluate(recipe: Recipe, models: Path | None, names: Sequence[str], file: OwnFile, out: Path) -> int:
    if (out / "card.json").exists():
        raise WeighpointError(f"{out} is a model's folder, whose report would be lost. Choose another --out.")
    served = load_task(recipe.task.name, models)
    whole, covers = read_for(recipe, served, names, file)
    dataset, method = covered_by_all(whole, covers), []
    if not names:
        [first], extras = covers, {extra.name for extra in whole.extras}
        rest = [Cover.of(model, whole) for model in served.models.values() if model is not first.model]
        fair = [each for each in rest if each.rows[first.rows].all() and each.model.extras.questions.keys() <= extras]
        if unfit := ", ".join(each.name for each in rest if each not in fair):
            method.append(f"Not shown, for want of an answer or of cover for some rows (see --model): {unfit}.")
        covers += fair

    results, effects, cards = {}, {}, [each.model.card for each in covers]
    for each in covers:
        features = dataset.encode(each.model.encode)
        results[each.name] = Results.of(each.model, features)
        effects[each.name] = effects_of(each.model.card, each.model.graph, features, dataset)
    comparison = recipe.compare(dataset, "people of the user's file", results)

    report = Report(
        f"{recipe.task.title}: {', '.join(comparison.models)} on {file.path.name}",
        comparison,
        comparison.models,
        [*optimism_warnings(cards, dataset)],
        [*_advice(comparison, [card.name for card in cards if not made_on(card, dataset)])],
        [*method, *(f"`{card.name}` {card.version} predicts: {card.outcome}" for card in cards)],
        effects=effects,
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
