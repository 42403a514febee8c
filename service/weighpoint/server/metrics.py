"""Prometheus metrics. Every label comes from a fixed set, never from a request."""

import os
from bisect import bisect
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from prometheus_client import REGISTRY, CollectorRegistry, Counter, Histogram, generate_latest, multiprocess

from weighpoint.forms.features import Matrix
from weighpoint.models.model import Model

REQUESTS = Counter("weighpoint_requests", "Requests answered.", ["route", "status"])
LATENCY = Histogram(
    "weighpoint_request_seconds",
    "Time from a request's headers to its reply.",
    ["route"],
    buckets=(0.001, 0.0025, 0.005, 0.01, 0.025, 0.1, 0.5, 2.5),
)
BATCH_SIZE = Histogram(
    "weighpoint_batch_size", "Items in a batch request.", ["task"], buckets=(1, 10, 100, 1000, 10_000)
)
RUN_SIZE = Histogram(
    "weighpoint_run_size", "Forms in one run of a model.", ["task", "model"], buckets=(1, 4, 16, 64, 256)
)
PREDICTIONS = Counter("weighpoint_predictions", "Predictions made.", ["task", "model", "label"])
OUT_OF_RANGE = Counter(
    "weighpoint_out_of_range_inputs", "Inputs outside a model's training range.", ["task", "model", "feature"]
)
CHANCE = Histogram(
    "weighpoint_predicted_chance",
    "The probability of the label of interest, for tasks with two labels.",
    ["task", "model"],
    buckets=[tenth / 10 for tenth in range(1, 10)],
)
UNANSWERED = Counter("weighpoint_unanswered", "Answers that a model took as unknown.", ["task", "model", "question"])
PEOPLE = Counter("weighpoint_people", "People scored, by age, which a model may not look at.", ["task", "age"])
AGE_BANDS, AGE_CUTS = ("under 18", "18-39", "40-64", "65 and over"), (18, 40, 65)
REJECTED = Counter("weighpoint_rejected_items", "Batch items that were not scored.", ["task"])
RELOADS = Counter("weighpoint_reloads", "Reloads of models and keys.", ["result"])


@cache
def _series(route: str, status: int) -> tuple[Counter, Histogram]:
    return REQUESTS.labels(route, status), LATENCY.labels(route)


def count_request(route: str, status: int, seconds: float) -> None:
    requests, latency = _series(route, status)
    requests.inc()
    latency.observe(seconds)


class ModelMetrics:
    """What one model is asked, and what it answers."""

    def __init__(self, model: Model) -> None:
        card, columns = model.card, model.encode.columns
        self._predict = model.task.predict
        self._sizes = RUN_SIZE.labels(card.task, card.name)
        self._labels = [PREDICTIONS.labels(card.task, card.name, label) for label in card.labels]
        asks_age = "age" in model.task.form.model_fields
        self._ages = [PEOPLE.labels(card.task, band) for band in AGE_BANDS if asks_age]
        self._chance = CHANCE.labels(card.task, card.name) if model.task.label_of_interest else None
        self._outside = {columns.index(name): OUT_OF_RANGE.labels(card.task, card.name, name) for name in card.ranges}
        self._unanswered = {
            columns.index(feature.columns[0]): UNANSWERED.labels(card.task, card.name, feature.name)
            for feature in card.features
        }
        bounds = [card.ranges.get(name, (-np.inf, np.inf)) for name in columns]
        self._low, self._high = np.array(bounds, np.float32).T.copy()

    def observe(self, forms: Sequence[Any], features: Matrix, probabilities: Matrix) -> None:
        self._sizes.observe(len(forms))
        _tally(self._predict(probabilities).tolist(), self._labels)
        if self._ages:
            _tally([bisect(AGE_CUTS, form.age) for form in forms if form.age], self._ages)
        if self._chance:
            for chance in probabilities[:, 1].tolist():
                self._chance.observe(chance)
        _count((features < self._low) | (features > self._high), self._outside)
        _count(np.isnan(features), self._unanswered)


def _tally(places: list[int], counters: list[Counter]) -> None:
    for place in set(places):
        counters[place].inc(places.count(place))


def _count(flags: Matrix, counters: dict[int, Counter]) -> None:
    """Add each column's flags to its counter, if it has one."""
    if np.count_nonzero(flags):
        counts = flags.sum(0).tolist()
        for column, counter in counters.items():
            if counts[column]:
                counter.inc(counts[column])


def exposition() -> bytes:
    """With several workers, the sum over all of them, so that no counter seems to go backwards."""
    if "PROMETHEUS_MULTIPROC_DIR" not in os.environ:
        return generate_latest(REGISTRY)
    registry = CollectorRegistry()
    multiprocess.MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    return generate_latest(registry)
