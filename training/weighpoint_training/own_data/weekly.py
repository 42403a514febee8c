"""What a report on a log says of each week."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import pandas as pd

from weighpoint_training.own_data.comparison import Comparison
from weighpoint_training.own_data.dataset import ACTIVE_WEEKS
from weighpoint_training.own_data.measures import (
    ACTIVE,
    ERROR,
    ERROR_OF_THE_TREND,
    EVERYONE,
    HELD,
    STAYED,
    in_each_week,
)
from weighpoint_training.report import markdown, three_places, with_interval


def week_by_week(comparison: Comparison, subjects: Sequence[str]) -> list[str]:
    if not comparison.weekly:
        return []
    return [
        "## Week by week",
        "In week 4, for example, four whole weeks have passed. Someone is active if they have weighed in within the "
        f"last {ACTIVE_WEEKS} weeks. Those who have fallen silent are easy to predict, so the figures for everyone "
        "look better than those for the people whom you can still reach.",
        "### Active people",
        _table(comparison, ACTIVE, [*_of_chances(comparison, subjects)]),
        "### Everyone",
        _table(comparison, EVERYONE, [*_of_chances(comparison, subjects)]),
        "### The projected weight",
        "This is for active people who stayed to the end. The interval should hold 80% of them. Errors are in percent "
        "of the starting weight, and the first is that of carrying the trend's last value forward.",
        _table(comparison, STAYED, [*_of_weights(comparison)]),
    ]


class _Column(NamedTuple):
    heading: str
    model: str
    measure: str
    with_interval: bool = False


def _of_chances(comparison: Comparison, subjects: Sequence[str]) -> Iterator[_Column]:
    yield _Column(comparison.dataset.outcome.happened.capitalize(), subjects[0], "observed rate")
    for name in comparison.weekly:
        yield _Column(f"{name}: AUC", name, "AUC", with_interval=name in subjects)
        if name != comparison.baseline:
            yield _Column(f"{name}: mean chance", name, "mean probability")
            yield _Column(f"{name}: Brier score", name, "Brier score")


def _of_weights(comparison: Comparison) -> Iterator[_Column]:
    yield _Column("No change: error", comparison.models[0], ERROR_OF_THE_TREND)
    for name in (name for name in comparison.weekly if name != comparison.baseline):
        yield _Column(f"{name}: error", name, ERROR)
        yield _Column(f"{name}: held", name, HELD)


def _table(comparison: Comparison, whom: str, columns: Sequence[_Column]) -> str:
    rows: dict[str, dict[str, str]] = {}
    for column in columns:
        for week, metric in in_each_week(comparison.weekly[column.model], whom, column.measure).items():
            row = rows.setdefault(week, {"Week": week, "People": f"{metric.rows:,}"})
            row[column.heading] = with_interval(metric) if column.with_interval else three_places(metric.value)
    return markdown(pd.DataFrame(rows.values())) if rows else "There are too few such people."
