"""The two figures of a report."""

import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.ticker import PercentFormatter
from scipy.stats import binomtest

from weighpoint.forms.features import Matrix
from weighpoint_training.own_data.comparison import Comparison
from weighpoint_training.report import figure

PEOPLE_IN_A_BIN = 70
THRESHOLDS = np.arange(1, 100) / 100


def calibration_plot(path: Path, comparison: Comparison, names: Sequence[str]) -> None:
    with figure(path, size=(6, 5.5)) as axes:
        axes.plot([0, 1], [0, 1], color="0.6", linestyle="--", label="perfect")
        for name in names:
            seen = comparison.of_event[name]
            chances, weights = seen.probabilities[:, 1], comparison.dataset.weights
            count = np.clip(comparison.dataset.people // PEOPLE_IN_A_BIN, 3, 10)
            edges = np.quantile(chances, np.arange(1, count) / count, weights=weights, method="inverted_cdf")
            bins = np.unique(np.searchsorted(edges, chances), return_inverse=True)[1]
            people, events, expected = (np.bincount(bins, weights * each) for each in (1, seen.labels, chances))
            limits = [
                binomtest(round(hits), math.ceil(size)).proportion_ci(method="wilson")
                for hits, size in zip(events, people.round(6), strict=True)
            ]
            errors = np.abs(np.transpose(limits) - events / people)
            axes.errorbar(expected / people, events / people, errors, marker="o", elinewidth=0.7, label=name)
        outcome = comparison.dataset.outcome
        axes.set(
            title="Calibration", xlabel=f"Predicted chance of {outcome.noun}", ylabel=f"Share who {outcome.happened}"
        )
        axes.xaxis.set_major_formatter(PercentFormatter(1))
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        axes.legend()


def net_benefit(in_need: Matrix, chances: Matrix, weights: Matrix) -> Matrix:
    """At each threshold: those rightly offered support, less those needlessly offered it at the threshold's odds."""
    offered = chances >= THRESHOLDS[:, None]
    rightly, needlessly = offered @ (weights * in_need), offered @ (weights * ~in_need)
    benefit: Matrix = (rightly - needlessly * THRESHOLDS / (1 - THRESHOLDS)) / weights.sum()
    return benefit


def decision_curve(path: Path, comparison: Comparison, names: Sequence[str]) -> None:
    in_need, plain, weights = comparison.need(comparison.baseline)
    most = np.average(in_need, weights=weights)
    with figure(path, size=(7, 4.6)) as axes:
        for name in names:
            axes.plot(THRESHOLDS, net_benefit(*comparison.need(name)), label=name)
        axes.plot(
            THRESHOLDS, net_benefit(in_need, plain, weights), color="0.3", linestyle=":", label=comparison.baseline
        )
        axes.plot(
            THRESHOLDS, net_benefit(in_need, np.ones_like(plain), weights), "--", color="0.6", label="support everyone"
        )
        axes.axhline(0, color="black", linewidth=0.8, label="support nobody")
        axes.set(
            title="Decision curve",
            xlabel=f"Support is offered from this chance that they {comparison.dataset.outcome.in_need}",
            ylabel="Net benefit",
            xlim=(0, 1),
            ylim=(-0.1 * most, 1.05 * most),
        )
        axes.xaxis.set_major_formatter(PercentFormatter(1))
        axes.legend()
