"""`evaluate`: served models, side by side on a user's rows."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from weighpoint.card import Card
from weighpoint.errors import InvalidAnswers, WeighpointError
from weighpoint.forms.features import Matrix
from weighpoint.forms.form import Form
from weighpoint.models.model import Model
from weighpoint.models.selection import Selection
from weighpoint.tasks.reply import Reply
from weighpoint_training.evaluation import clearly_above
from weighpoint_training.own_data.baselines import GIVES_AWAY, plain_baseline
from weighpoint_training.own_data.comparison import Comparison
from weighpoint_training.own_data.labelled import Labelled, OwnFile
from weighpoint_training.own_data.outcomes import outcome_of
from weighpoint_training.own_data.publishing import FILE_HASH
from weighpoint_training.own_data.report import Report
from weighpoint_training.own_data.verdict import is_off

MIN_ROWS, MIN_PER_OUTCOME = 30, 10


class Scored:
    """A served model's probabilities for the rows that it takes."""

    def __init__(self, model: Model, rows: Labelled) -> None:
        self.model, self.name, self.refusal = model, model.card.name, ""
        admitted = [self._admit(form) for form in rows.forms]
        self.covered = np.array([form is not None for form in admitted])
        self.features = model.encode([form for form in admitted if form is not None])
        self.probabilities = np.zeros((len(rows), len(model.card.labels)))
        if self.covered.any():
            self.probabilities[self.covered] = model.graph.run(self.features)

    def flagged(self, rows: Matrix) -> dict[str, Matrix]:
        """Under its name, which of these rows reach its threshold, if it has one."""
        threshold = self.model.card.threshold
        return {} if threshold is None else {self.name: self.probabilities[rows, 1] >= threshold}

    def _admit(self, form: Form) -> Form | None:
        if given := dict(form).get("extra"):  # the file's extras may be another model's
            form = form.model_copy(update={"extra": {name: given.get(name) for name in self.model.extras.questions}})
        try:
            return self.model.admit(form)
        except InvalidAnswers as invalid:
            self.refusal = self.refusal or str(InvalidAnswers(invalid.errors[:1]))
            return None


def score(served: Selection, names: Sequence[str], file: OwnFile) -> tuple[Labelled, list[Scored]]:
    """The file's rows, and the named models. Without names, the one that the service would use for most rows."""
    models = [served.only(name).default for name in dict.fromkeys(names)] or served.candidates
    extras = {extra.name: extra for model in reversed(models) for extra in model.card.extras}
    rows = file.read(served.task, known_extras=[*extras.values()])
    if not names and len(models) > 1:
        used = Counter(reply.model.name for reply in served.run(rows.forms) if isinstance(reply, Reply))
        models = [max(models, key=lambda model: used[model.card.name])]
    return rows, [Scored(model, rows) for model in models]


def covered_by_all(rows: Labelled, scored: Sequence[Scored]) -> tuple[Labelled, Matrix]:
    """Raises `UnusableFile` unless those are enough."""
    covered = np.all([each.covered for each in scored], axis=0)
    notes = [
        f"Left out: {(~each.covered).sum():,} of the rows, which `{each.name}` does not take. The first: {each.refusal}"
        for each in scored
        if each.refusal
    ]
    rows, outcome = rows.where(covered, *notes), outcome_of(rows.task)
    happened = outcome.marks(rows.task)[rows.labels] == 1
    classes = {outcome.noun: happened, f"no {outcome.noun}": ~happened}
    rows.require(MIN_ROWS, MIN_PER_OUTCOME, classes, "".join(f" {note}" for note in notes))
    return rows, covered


def made_on(card: Card, rows: Labelled) -> bool:
    return card.settings.get(FILE_HASH) == rows.sha256


def flattery(models: Sequence[Model], rows: Labelled) -> Iterator[str]:
    for card in (model.card for model in models):
        if any(GIVES_AWAY in limit for limit in card.limits):
            yield f"Warning: `{card.name}` has a factor that {GIVES_AWAY}, so these figures may not hold in use."
        if made_on(card, rows):
            yield (
                f"Warning: `{card.name}` was fitted or corrected on these very rows, so the figures here flatter it. "
                "Its own report has the honest ones."
            )
        elif FILE_HASH in card.settings:
            yield f"`{card.name}` was made on a file of yours. These figures hold only for people who were not in it."


def evaluate(served: Selection, names: Sequence[str], file: OwnFile, out: Path) -> int:
    if (out / "card.json").exists():
        raise WeighpointError(f"{out} is a model's folder, whose report would be lost. Choose another --out.")
    whole, scored = score(served, names, file)
    rows, covered = covered_by_all(whole, scored)
    method = []
    if not names:
        extras = {extra.name for extra in whole.extras}
        rest = [Scored(model, whole) for model in served.models.values() if model is not scored[0].model]
        fair = [each for each in rest if each.covered[covered].all() and each.model.extras.questions.keys() <= extras]
        if unfit := [each.name for each in rest if each not in fair]:
            method.append(
                f"Not shown, for want of an answer or of cover for some rows (see --model): {', '.join(unfit)}."
            )
        scored += fair
    comparison = Comparison(
        rows,
        "rows of the user's file",
        {each.name: each.probabilities[covered] for each in scored},
        *plain_baseline(rows),
        {name: flags for each in scored for name, flags in each.flagged(covered).items()},
    )
    report = Report(
        f"{served.task.title}: {', '.join(comparison.models)} on {file.path.name}",
        comparison,
        [*comparison.models],
        [*flattery([each.model for each in scored], whole)],
        [*_advice(comparison, [each.name for each in scored if not made_on(each.model.card, whole)])],
        [*method, *(f"`{each.name}` {each.model.card.version} predicts: {each.model.card.outcome}" for each in scored)],
    )
    report.write(out)
    print(*report.verdict, f"The report is {out / 'report.md'}.", sep="\n")
    return 0


def _advice(comparison: Comparison, names: Sequence[str]) -> Iterator[str]:
    """On the named models alone: one that is scored on its own rows only seems to need a correction."""
    if comparison.task.name == "obesity-level" or not names:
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
