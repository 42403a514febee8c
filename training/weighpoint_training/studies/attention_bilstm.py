"""Ayub et al. (2024), doi 10.3390/bioengineering11060533: an attention Bi-LSTM against five other networks."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_selection import SelectFromModel
from sklearn.metrics import confusion_matrix
from sklearn.model_selection import GridSearchCV, StratifiedShuffleSplit
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, OneHotEncoder

from weighpoint_training import report
from weighpoint_training.data import nhanes, survey
from weighpoint_training.data.sample import Sample
from weighpoint_training.evaluation import evaluate, folds, score
from weighpoint_training.export import export
from weighpoint_training.models.base import Estimator
from weighpoint_training.models.network import Network
from weighpoint_training.studies import ANSWERS, INPUTS, Run, as_published, draw_confusion, mean_and_spread

ARCHITECTURES = ("abilstm", "bilstm", "lstm", "rnn", "cnn", "tabnet")
PUBLISHED_ACCURACY = {"abilstm": 96.5, "tabnet": 96.0, "bilstm": 93.2}
CATEGORIES = [ANSWERS.index(name) for name in ("CAEC", "CALC", "MTRANS")]  # the others have two values, or are numbers
PAPERS, IMPROVED = "the paper's method", "+ group penalty"

Variant = tuple[str, str]
"""An architecture and a method."""


def _network(run: Run, architecture: str, **settings: Any) -> Network:
    defaults: dict[str, Any] = {"updates": run.size(2000, 10), "sparsity": 3e-3, "compiled": not run.quick}
    return Network(architecture, **defaults | settings)


def papers_encoding() -> Estimator:
    """One-hot, min-max, and a selection. The paper does not say which, so a forest keeps those above its mean."""
    one_hot = OneHotEncoder(handle_unknown="ignore", sparse_output=False, dtype=np.float32)
    return make_pipeline(
        make_column_transformer((one_hot, CATEGORIES), remainder="passthrough"),
        MinMaxScaler(),
        SelectFromModel(RandomForestClassifier(random_state=0)),
    )


def _searched(run: Run, seed: int) -> Estimator:
    """Chooses its settings on a quarter of the rows that it is fitted on, and then learns from them all."""
    candidates = [
        {"least_gain": [0.02, 1.0]},  # with knots, and without
        {"units": [8], "updates": [5000], "sparsity": [1e-2]},
    ]
    return GridSearchCV(
        _network(run, "abilstm", seed=seed),
        candidates,
        scoring="neg_brier_score",
        cv=StratifiedShuffleSplit(1, test_size=0.25, random_state=seed),
        error_score="raise",
    )


def _variants(run: Run, seed: int) -> dict[Variant, Estimator]:
    """Each of the abilstm's methods adds one change to the one before."""

    def plain(architecture: str, output: str) -> Estimator:
        return make_pipeline(papers_encoding(), _network(run, architecture, embedded=False, output=output, seed=seed))

    variants = {
        ("abilstm", PAPERS): plain("abilstm", "sigmoid"),
        ("abilstm", "+ softmax"): plain("abilstm", "softmax"),
        ("abilstm", "+ embedding of all 16"): _network(run, "abilstm", sparsity=0.0, seed=seed),
        ("abilstm", IMPROVED): _network(run, "abilstm", seed=seed),
        ("abilstm", "+ settings search"): _searched(run, seed),
    }
    for architecture in ARCHITECTURES[1:]:
        variants[architecture, PAPERS] = plain(architecture, "sigmoid")
        variants[architecture, IMPROVED] = _network(run, architecture, seed=seed)
    few = [variant for variant in variants if variant[0] in ("abilstm", "cnn") and variant[1] in (PAPERS, IMPROVED)]
    return run.size(variants, {variant: variants[variant] for variant in few})


def _summarise(run: Run, runs: pd.DataFrame) -> None:
    by_method = runs.query("model == 'abilstm'").groupby("method", sort=False)
    changes = by_method[["accuracy", "precision", "recall", "F1", "NHANES adults"]].mean()
    run.table("changes", changes.assign(accuracy=by_method["accuracy"].agg(mean_and_spread)).reset_index())
    accuracy = runs.groupby(["method", "model"], sort=False)["accuracy"].agg(mean_and_spread)
    run.table(
        "networks",
        (
            {
                "model": model,
                "published": PUBLISHED_ACCURACY.get(model),
                "ours, by its method": accuracy[PAPERS, model],
                "ours, improved": accuracy[IMPROVED, model],
            }
            for model in runs["model"].unique()
        ),
    )


def _draw(run: Run, networks: dict[Variant, Estimator], test: Sample) -> None:
    attention = networks["abilstm", IMPROVED].outputs(test.features)["attention"].mean(0)
    weights = run.table("attention", pd.DataFrame({"answer": ANSWERS, "attention": attention}), decimals=3)
    with report.figure(run.folder / "attention.png", size=(7, 5)) as axes:
        weights[::-1].plot.barh(x="answer", ax=axes, legend=False, title="Mean attention on test rows")
    shown = [(model, method) for model, method in networks if method in (PAPERS, IMPROVED)]
    with report.figure(run.folder / "confusion.png", len(shown) // 2, 2, size=(5, 4.4)) as panels:
        for axes, (model, method) in zip(panels.flat, shown, strict=True):
            counts = confusion_matrix(test.labels, networks[model, method].predict(test.features))
            draw_confusion(axes, counts, f"{model}, {'improved' if method == IMPROVED else method}")


def _holdout(run: Run, rows: Sample, adults: Sample, seed: int) -> Iterator[dict[str, Any]]:
    """A seed sets the split, the first weights and the order of the batches. The figures show the last seed."""
    train, test = rows.split(0.3, seed)
    networks = _variants(run, seed)
    for (model, method), network in run.each(networks.items(), f"seed {seed}"):
        network.fit(train.features, train.labels)
        if (method, seed) == (IMPROVED, 0):
            export(network, test.features)  # raises unless this architecture survives the trip to ONNX
        yield {"model": model, "method": method, "seed": seed, **score(network, test)} | {
            "NHANES adults": score(network, adults)["accuracy"],
            "chosen": getattr(network, "best_params_", ""),
        }
    _draw(run, networks, test)


def _ten_fold(run: Run, rows: Sample) -> Iterator[dict[str, Any]]:
    for inputs, kept in run.each(INPUTS.items(), "ten-fold"):
        network = _network(run, run.size("abilstm", "cnn"))
        yield {"inputs": inputs, **evaluate(network, folds(rows.columns(kept), run.size(10, 2)))}


def study(run: Run) -> None:
    rows, adults = as_published(survey.published()), as_published(nhanes.measured_adults())
    answers = [each.columns(INPUTS["16 answers"]) for each in (rows, adults)]
    scores = (row for seed in range(run.size(3, 1)) for row in _holdout(run, answers[0], answers[1], seed))
    _summarise(run, run.table("runs", scores, decimals=2))
    run.table("ten-fold", _ten_fold(run, rows))
