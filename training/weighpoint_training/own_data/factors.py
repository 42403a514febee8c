"""How much a model leans on each factor, and which way the factor points."""

import math
from collections.abc import Callable, Sequence
from datetime import time
from typing import Any

import numpy as np

from weighpoint.forms.features import Feature, Matrix
from weighpoint.forms.times import SKIPPED
from weighpoint_training.data.sample import Sample
from weighpoint_training.evaluation import log_loss
from weighpoint_training.models.base import one_row_each
from weighpoint_training.models.masked import places_of
from weighpoint_training.models.robust import FEWEST_AT_AN_END, deciles, rounded_outwards
from weighpoint_training.own_data.dataset import Dataset

Predict = Callable[[Matrix], Matrix]
"""From features to probabilities."""
Effects = dict[str, dict[str, float]]
"""For each factor and some of its answers, the mean chance of the event if everyone gave that answer."""

MOST_PEOPLE = 500
MINUTES = 24 * 60


def importance(
    predict: Predict, features: Matrix, columns: list[str], factors: Sequence[str], tested: Dataset
) -> dict[str, float]:
    """The rise in log loss when each factor is shuffled. `predict` gives the probabilities of the tested rows."""

    def loss(shuffled: list[int]) -> float:
        mixed = features.copy()
        mixed[:, shuffled] = others[:, shuffled]
        return log_loss(tested.labels, predict(mixed), tested.weights)

    others = np.random.default_rng(0).permutation(features)
    whole = loss([])
    return {factor: round(loss(places_of([factor], columns)) - whole, 4) for factor in factors}


def effects(
    predict: Predict, rows: Sample, features: Sequence[Feature], factors: Sequence[str], is_event: Matrix
) -> Effects:
    """Partial dependence, over one row of each of a few hundred people."""
    assert rows.groups is not None
    people = rows.features[one_row_each(rows.groups)]
    some = np.random.default_rng(0).permutation(people)[:MOST_PEOPLE]
    columns, found = [column for feature in features for column in feature.columns], {}
    for factor in factors:
        own, places = [each for each in features if each.name == factor], places_of([factor], columns)
        chances = {}
        for words, encoded in _answers(own, people[:, places]).items():
            changed = some.copy()
            changed[:, places] = encoded
            chances[words] = round(float(np.mean(predict(changed) @ is_event)), 4)
        if len(chances) > 1:
            found[factor] = chances
    return found


def _answers(features: Sequence[Feature], given: Matrix) -> dict[str, Matrix]:
    """Answers to one factor that several people gave, or that lie well inside theirs: in words, and encoded."""

    def encoded(answer: Any) -> Matrix:
        return np.array([column for each in features for column in each.encoder()([answer])], np.float32).ravel()

    def is_common(answer: Any) -> bool:
        return bool(np.isclose(given, encoded(answer), equal_nan=True).all(1).sum() >= FEWEST_AT_AN_END)

    feature, known = features[0], given[~np.isnan(given[:, 0])]
    if len(known) < 2 * FEWEST_AT_AN_END:
        return {}
    if feature.options:
        answers: list[Any] = [*filter(is_common, filter(feature.knows, feature.options))]
    elif feature.encoding == "number":
        answers = [*rounded_outwards(*deciles(known[:, 0]))]
    else:
        answers = [*_early_and_late(known), *filter(is_common, [SKIPPED] * (feature.encoding == "clock_or_skipped"))]
    return {_in_words(answer): encoded(answer) for answer in [*answers, *filter(is_common, [None])]}


def _early_and_late(dials: Matrix) -> list[time]:
    """The deciles of times that are encoded as a sine and a cosine, counted from their mean so as to pass midnight."""
    points = dials[:, 1] + 1j * dials[:, 0]
    if not (points := points[points != 0]).size:  # a skipped meal has no time
        return []
    angles = np.angle(points.mean()) + np.array(deciles(np.angle(points / points.mean())))
    return [time(*divmod(round(angle / math.tau * MINUTES) % MINUTES, 60)) for angle in angles]


def _in_words(answer: Any) -> str:
    match answer:
        case None:
            return "blank"
        case bool():
            return "yes" if answer else "no"
        case time():
            return f"{answer:%H:%M}"
    return f"{answer:g}" if isinstance(answer, float) else str(answer)
