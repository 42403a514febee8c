"""Mousavi et al. (2022), Scientific Reports: a network with genetic feature selection for diet adherence."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from weighpoint.tasks.diet_adherence import DIET_ADHERENCE as TASK
from weighpoint_training import report
from weighpoint_training.data import clinic, cohort, nhanes
from weighpoint_training.data.sample import Sample
from weighpoint_training.evaluation import Predictions, auc, score
from weighpoint_training.models.catalogue import feed_forward
from weighpoint_training.models.genetic import GENERATIONS, STUDY_BETA, Selection, Selector
from weighpoint_training.models.masked import only
from weighpoint_training.recipes.adherence import FACTORS, FEATURES
from weighpoint_training.studies import Run

PUBLISHED = {
    "before the GA": {"train": 99.47, "test": 57.90, "pooled": 93.22},
    "after the GA": {"train": 98.92, "test": 59.0, "pooled": 93.51},
}
PENALTIES = {"nearly none": 0.01, "penalised": 8.0}
"""The paper's network fitted its training rows almost perfectly, as only one with nearly no penalty can."""


def _correlations(data: str, rows: Sample) -> Iterator[dict[str, Any]]:
    for feature, values in zip(FEATURES, rows.features.T.astype(float), strict=True):
        known = ~np.isnan(values)
        if len(np.unique(values[known])) > 1:
            pearson, spearman = (test(values[known], rows.labels[known]) for test in (stats.pearsonr, stats.spearmanr))
            yield {"data": data, "feature": feature, "Pearson": pearson.statistic, "Pearson p": pearson.pvalue} | {
                "Spearman": spearman.statistic,
                "Spearman p": spearman.pvalue,
            }


def _scores(rows: Sample, train: Sample, test: Sample, kept: list[str], iterations: int) -> Iterator[dict[str, Any]]:
    for stage, factors in zip(PUBLISHED, (FACTORS, kept), strict=True):
        for penalty, strength in PENALTIES.items():
            network = only(factors, FEATURES, feed_forward(strength, iterations=iterations)).fit(
                train.features, train.labels
            )
            tested = score(network, test)
            yield {
                "stage": stage,
                "weight penalty": penalty,
                "train": score(network, train)["accuracy"],
                "test": tested["accuracy"],
                "pooled": score(network, rows)["accuracy"],
                "test sensitivity": tested["recall"],
                "test specificity": tested["specificity"],
                "test AUC": 100 * auc(test.labels, Predictions.of(network, test).probabilities),
                "majority class": 100 * np.bincount(test.labels).max() / len(test),
            }


def study(run: Run) -> None:
    samples = {
        "simulated": Sample.of(TASK, cohort.simulate(clinic.PATIENTS, seed=2)),
        "NHANES": Sample.of(TASK, nhanes.weight_loss_attempts(run.size(nhanes.TRAINING_CYCLES, "I"))),
    }
    run.table("correlations", (row for each in samples.items() for row in _correlations(*each)), decimals=3)

    repeats = run.size(20, 1)
    scores = [
        {"data": "published", "stage": stage, "weight penalty": "Bayesian", **row} for stage, row in PUBLISHED.items()
    ]
    selections: dict[str, list[Selection]] = {data: [] for data in samples}
    for data, rows in samples.items():
        for seed in run.each(range(repeats), data):
            train, test = rows.split(0.15, seed)
            selector = Selector(feed_forward(PENALTIES["penalised"]), FEATURES, train)
            selections[data].append(selection := selector.evolve(STUDY_BETA, generations=run.size(GENERATIONS, 3)))
            scores += [
                {"data": data, **row} for row in _scores(rows, train, test, selection.factors, run.size(400, 20))
            ]
    run.table(
        "accuracy", pd.DataFrame(scores).groupby(["data", "stage", "weight penalty"], sort=False).mean().reset_index()
    )

    kept = {data: Counter(factor for each in found for factor in each.factors) for data, found in selections.items()}
    papers = clinic.selected_by_study()
    run.table(
        "factors",
        (
            {"factor": factor, "in the paper's 15": "yes" if factor in papers else "no"}
            | {f"kept, of {repeats} runs: {data}": counts[factor] for data, counts in kept.items()}
            for factor in FACTORS
        ),
    )
    with report.figure(run.folder / "progress.png") as axes:
        progress = pd.DataFrame(
            {data: np.mean([each.progress for each in found], 0) for data, found in selections.items()}
        )
        progress.plot(
            ax=axes, xlabel="Generation", ylabel="Least cost, mean of runs", title=f"The GA at beta {STUDY_BETA}"
        )
