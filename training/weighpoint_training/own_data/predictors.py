"""Which of a file's answers a new model is given, and which of them a request must then have."""

from dataclasses import dataclass

from weighpoint.forms.extras import extras_form
from weighpoint.forms.features import Encoder, Feature, features_of
from weighpoint_training.own_data.dataset import Dataset

COMMON = 0.05
"""The share of people from which an extra's blanks are enough to learn what a blank means."""


@dataclass(frozen=True)
class Predictors:
    encode: Encoder
    optional: list[str]
    """The form's questions that a request may leave unanswered, and that then count as unknown."""
    needed: list[str]
    """The optional questions and the extras that a request must answer, if the model takes them."""
    warnings: list[str]


def choose_predictors(dataset: Dataset, takes_blanks: bool) -> Predictors:
    """The factors that the file answers: at all, or in every row if the models cannot take blanks."""
    form, blanks, extras = dataset.task.form, dataset.blanks(), extras_form(dataset.extras)
    gappy = [] if takes_blanks else [name for name, count in blanks.items() if count]
    own = [each for each in dataset.task.features if each.derived or (each.name in blanks and each.name not in gappy)]
    optional = [each.name for each in own if not each.derived and each.name not in form.required()]

    often_blank = [name for name in extras.questions if blanks.get(name, dataset.people) >= COMMON * dataset.people]
    indicators = [Feature(name=name, encoding="blank") for name in often_blank]
    needed = [name for name in extras.questions if name not in often_blank]
    return Predictors(
        Encoder(form, [*own, *features_of(extras), *indicators], extras),
        optional if takes_blanks else [],
        needed if takes_blanks else [*optional, *needed],
        [f"Warning: these have blanks, and so were left out: {', '.join(gappy)}."] if gappy else [],
    )
