"""Why a model gave a reply: each answer's Shapley value against the task's baseline."""

from collections.abc import Iterable
from functools import cache
from typing import Any

import numpy as np

from weighpoint.form import Answers, Matrix
from weighpoint.model import Model, Watcher, sift

NOTE = (
    "Contributions show how this model tells these answers from the baseline's. They are associations in its "
    "training data, not causes and not advice: none is a reason to skip a meal, to smoke, or to change a habit."
)
ORDER_PAIRS = 12


@cache
def _orders(questions: int) -> Matrix:
    """Fixed orders in which to swap answers in. Each has its reverse, which makes pairwise effects exact."""
    random = np.random.RandomState(0)  # unlike `default_rng`, its stream is the same in every NumPy release
    orders = np.array([random.permutation(questions) for _ in range(ORDER_PAIRS)])
    return np.concatenate([orders, orders[:, ::-1]])


def explain(model: Model, answers: Answers, reply: dict[str, Any]) -> dict[str, Any]:
    """Walk from the baseline to the person one answer at a time, and credit each with the change it brings."""
    form = model.task.form
    baseline = form.read(model.task.baseline)
    names = list(form.questions)
    pairs = np.array([baseline, answers], object)
    differs = pairs[0] != pairs[1]
    orders = _orders(len(names))
    walks = orders[differs[orders]].reshape(len(orders), -1)

    # A step is the set of answers swapped in so far, as bits. Walks share many, and each is run once.
    taken = np.cumsum(1 << walks, axis=1)
    sets, steps = np.unique(np.column_stack([np.zeros(len(walks), int), taken]), return_inverse=True)
    mixtures = pairs[(sets[:, None] >> np.arange(len(names))) & 1, np.arange(len(names))]
    features = form.features(list(map(tuple, mixtures.tolist())))
    chances = model.graph.run(features)[:, model.labels.index(reply["prediction"])].astype(np.float64)
    changes = np.diff(chances[steps.reshape(len(walks), -1)])
    contributions = np.bincount(walks.ravel(), changes.ravel(), len(names)) / len(walks)

    explanation = {
        "baseline": {"answers": dict(model.task.baseline), "probability": round(float(chances[0]), 6)},
        "contributions": _rounded(names, contributions),
        "note": NOTE,
        **form.put_in_context(answers, reply["prediction"]),
    }
    if "attention" in model.graph.outputs:
        explanation["attention"] = _rounded(model.card.features, model.graph.run(features[-1:], "attention")[0])
    return explanation


def _rounded(names: list[str], values: Matrix) -> dict[str, float]:
    # Adding zero turns -0.0 into 0.0.
    return {name: round(value, 7) + 0.0 for name, value in zip(names, values.tolist(), strict=True)}


def results(
    model: Model, items: Iterable[object], explained: bool = False, watcher: Watcher | None = None
) -> list[dict[str, Any]]:
    """For each item, its reply or its errors."""
    people, rejected = sift(model.read, items)
    outcomes = model.answer(people, watcher)
    if explained:
        for answers, reply in zip(people, outcomes, strict=True):
            reply["explanation"] = explain(model, answers, reply)
    for place, errors in rejected.items():
        outcomes.insert(place, {"errors": errors})
    return outcomes
