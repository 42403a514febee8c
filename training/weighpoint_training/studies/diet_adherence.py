"""Mousavi et al. (2022), Scientific Reports: a network with genetic feature selection for diet adherence."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats
from sklearn.dummy import DummyClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegressionCV
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler

from weighpoint.forms.features import Matrix
from weighpoint.tasks.diet_adherence import DIET_ADHERENCE as TASK
from weighpoint_training import report
from weighpoint_training.data import clinic, cohort, nhanes
from weighpoint_training.data.sample import Sample
from weighpoint_training.evaluation import auc, score
from weighpoint_training.models.base import Estimator
from weighpoint_training.models.bayesian import BayesianNetwork
from weighpoint_training.models.evolution import GENERATIONS, STUDY_BETA, Genes, evolve
from weighpoint_training.models.masked import factor_of, factors_of
from weighpoint_training.studies import Run, mean_and_spread

FEATURES = TASK.encode.columns
FACTORS = factors_of(FEATURES)
PUBLISHED = {
    "26 factors": {"train": 99.47, "test": 57.90, "pooled": 93.22, "sensitivity": 61.80, "specificity": 53.44},
    "its 15 factors": {"train": 98.92, "test": 59.0, "pooled": 93.51, "sensitivity": 61.39, "specificity": 56.09},
}
HELD_OUT = 0.15
DECAYS = (4, 8, 16, 32, 64, 128, 256)


def _correlations(data: str, rows: Sample) -> Iterator[dict[str, Any]]:
    for feature, values in zip(FEATURES, rows.features.T.astype(float), strict=True):
        known = ~np.isnan(values)
        if len(np.unique(values[known])) > 1:
            pearson, spearman = (test(values[known], rows.labels[known]) for test in (stats.pearsonr, stats.spearmanr))
            yield {"data": data, "feature": feature, "Pearson": pearson.statistic, "Pearson p": pearson.pvalue} | {
                "Spearman": spearman.statistic,
                "Spearman p": spearman.pvalue,
            }


def coded(rows: Sample) -> Sample:
    """The paper's 26 inputs: an option's number, a time of day (0 if skipped), or the amount itself."""
    columns = []
    for factor in FACTORS:
        own = rows.features[:, [factor_of(feature) == factor for feature in FEATURES]]
        if f"{factor}=sin" in FEATURES:
            columns.append(np.arctan2(own[:, 0], own[:, 1]) % (2 * np.pi))
        else:
            columns.append(own @ np.arange(1, own.shape[1] + 1))
    return Sample(np.column_stack(columns), rows.labels)


def _scaled(classifier: Estimator) -> Estimator:
    return make_pipeline(SimpleImputer(keep_empty_features=True), MinMaxScaler((-1, 1)), classifier)


def _papers_network(run: Run, seed: int) -> Estimator:
    return _scaled(BayesianNetwork(rounds=run.size(15, 2), seed=seed))


def _briefly_trained(run: Run, seed: int, decay: float | None = None) -> BayesianNetwork:
    return BayesianNetwork(decay=decay, rounds=1, iterations=run.size(200, 10), seed=seed)


def _scores(model: Estimator, rows: Sample, seed: int) -> dict[str, float]:
    train, test = rows.split(HELD_OUT, seed)
    tested = score(model.fit(train.features, train.labels), test)
    return {
        "train": score(model, train)["accuracy"],
        "test": tested["accuracy"],
        "pooled": score(model, rows)["accuracy"],
        "sensitivity": tested["recall"],
        "specificity": tested["specificity"],
        "AUC": 100 * auc(test.labels, model.predict_proba(test.features)),
    }


def _variants(run: Run, rows: Sample, seed: int) -> dict[tuple[str, str], tuple[Estimator, Sample]]:
    """By method and model."""
    search = {"cv": 3, "scoring": "neg_brier_score"}
    tuned = GridSearchCV(_briefly_trained(run, seed), {"decay": DECAYS}, **search)
    logistic = LogisticRegressionCV(l1_ratios=(0,), max_iter=500, use_legacy_attributes=False, **search)
    papers_factors = np.isin(FACTORS, clinic.selected_by_study())
    return {
        ("its method", "26 factors"): (_papers_network(run, seed), coded(rows)),
        ("its method", "its 15 factors"): (_papers_network(run, seed), coded(rows).columns(papers_factors)),
        ("improved", "cross-validated decay"): (_scaled(tuned), rows),
        ("baseline", "logistic regression"): (_scaled(logistic), rows),
        ("baseline", "majority class"): (DummyClassifier(), rows),
    }


def _wrapper_search(run: Run, train: Sample, seed: int) -> tuple[Matrix, list[float]]:
    """Trains a network for each set of factors, with the decay that the evidence set for all 26.

    A set's error pools the rows that its network learnt with those held out, as the paper's headline does.
    """
    whole = _papers_network(run, seed).fit(train.features, train.labels)
    rows = Sample(whole[:-1].transform(train.features), train.labels)
    learnt, _ = rows.split(HELD_OUT, seed)

    def error(genes: Genes) -> float:
        kept = np.array(genes, bool)
        network = _briefly_trained(run, seed, whole[-1].decay_).fit(learnt.features[:, kept], learnt.labels)
        return float(np.mean((network.predict_proba(rows.features[:, kept])[:, 1] - rows.labels) ** 2))

    genes, progress = evolve(error, len(FACTORS), STUDY_BETA, run.size(GENERATIONS, 2), seed)
    return np.array(genes, bool), progress


def _searches(run: Run, rows: Sample) -> Iterator[dict[str, Any]]:
    papers, kept, progress = clinic.selected_by_study(), {}, {}
    for seed in run.each(range(run.size(2, 1)), "searches"):
        name = f"search {seed + 1}"
        kept[name], progress[name] = _wrapper_search(run, rows.split(HELD_OUT, seed)[0], seed)
        scores = _scores(_papers_network(run, seed), rows.columns(kept[name]), seed)
        yield {"data": "simulated", "method": "its method", "model": "our search's factors", "seed": seed} | scores
    run.table("factors", pd.DataFrame({"factor": FACTORS, "published": np.isin(FACTORS, papers), **kept}))
    with report.figure(run.folder / "progress.png") as axes:
        pd.DataFrame(progress).plot(ax=axes, xlabel="Generation", ylabel="Least cost", title="The genetic search")


def _summary(runs: pd.DataFrame) -> pd.DataFrame:
    by_model = runs.drop(columns="seed").groupby(["method", "model"], sort=False)
    return by_model.mean().assign(test=by_model["test"].agg(mean_and_spread)).reset_index()


def study(run: Run) -> None:
    samples = {
        "simulated": Sample.of(TASK, cohort.simulate(clinic.PATIENTS, seed=2)),
        "NHANES": Sample.of(TASK, nhanes.weight_loss_attempts(run.size(nhanes.TRAINING_CYCLES, "I"))),
    }
    run.table("correlations", (row for each in samples.items() for row in _correlations(*each)), decimals=3)

    repeats = run.size({"simulated": 20, "NHANES": 2}, {"simulated": 1, "NHANES": 1})
    scores = [
        {"data": data, "method": method, "model": name, "seed": seed} | _scores(model, inputs, seed)
        for data, rows in samples.items()
        for seed in run.each(range(repeats[data]), data)
        for (method, name), (model, inputs) in _variants(run, rows, seed).items()
    ]
    scores[2:2] = _searches(run, coded(samples["simulated"]))  # beside the other rows of the paper's method
    runs = run.table("runs", scores).set_index("data")
    published = pd.DataFrame(
        {"method": "published", "model": name, **row, "test": f"{row['test']:.1f}"} for name, row in PUBLISHED.items()
    )
    run.table("simulated", pd.concat([published, _summary(runs.loc["simulated"])]))
    run.table("nhanes", _summary(runs.loc["NHANES"]))
