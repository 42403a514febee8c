"""A quick run has the docs' tables, and what it does not shorten has the docs' figures."""

from functools import cache

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from tests.support import ROOT, environment, run
from weighpoint_training.cli import STUDIES
from weighpoint_training.data import clinic as clinic_study
from weighpoint_training.data import cohort, survey
from weighpoint_training.data.sample import Sample
from weighpoint_training.evaluation import score
from weighpoint_training.studies import INPUTS, Run, as_published, attention_bilstm, diet_adherence

DOCS = ROOT / "docs/studies"


@pytest.fixture(scope="module")
def quick(public_data, tmp_path_factory):
    out = tmp_path_factory.mktemp("studies")

    @cache
    def folder_of(study):
        finished = run("weighpoint-train", "study", study, "--quick", "--out", out)
        assert finished.returncode == 0, finished.stderr
        return out / study

    return folder_of


@pytest.mark.parametrize("study", STUDIES)
def test_a_quick_study_writes_the_docs_files_and_columns(quick, study):
    assert {path.name for path in quick(study).iterdir()} == {path.name for path in (DOCS / study).iterdir()}
    for path in quick(study).glob("*.csv"):
        ours, held = pd.read_csv(path), pd.read_csv(DOCS / study / path.name)
        assert len(ours), path.name
        assert list(ours) == list(held)[: len(ours.columns) if path.name == "factors.csv" else None], path.name


@pytest.mark.parametrize(
    ("study", "table", "rows", "columns"),
    [
        ("knn", "by-k", "k > 0", None),
        ("smote-imbalance", "scores", "model in ['logistic', 'naive Bayes', 'KNN']", None),
        (
            "synthetic-data",
            "made-rows",
            "generator == 'SMOTE-NC'",
            ["made rows in their BMI band", "F1, NHANES adults"],
        ),
        ("diet-adherence", "correlations", "data == 'simulated'", ["feature", "Pearson", "Spearman"]),
    ],
)
def test_what_a_quick_study_does_not_shorten_is_as_the_docs_say(quick, study, table, rows, columns):
    ours, held = (pd.read_csv(folder / f"{table}.csv").query(rows) for folder in (quick(study), DOCS / study))
    assert len(held)
    tolerance = 0.002 if table == "correlations" else 0.5
    assert_frame_equal(ours[columns or ours.columns], held[columns or held.columns], atol=tolerance)


@pytest.mark.usefixtures("public_data")
@pytest.mark.parametrize("variant", [("tabnet", attention_bilstm.PAPERS), ("cnn", attention_bilstm.IMPROVED)])
def test_a_network_trained_in_full_scores_as_the_docs_say(tmp_path, variant):
    train, test = as_published(survey.published()).columns(INPUTS["16 answers"]).split(0.3, 0)
    network = attention_bilstm._variants(Run(tmp_path), 0)[variant].fit(train.features, train.labels)
    held = pd.read_csv(DOCS / "attention-bilstm/runs.csv").set_index(["model", "method", "seed"])["accuracy"]
    assert score(network, test)["accuracy"] == pytest.approx(held[*variant, 0], abs=2)  # processors round differently


def test_the_diet_papers_network_memorises_and_ours_does_not(tmp_path):
    rows = Sample.of(diet_adherence.TASK, cohort.simulate(clinic_study.PATIENTS, seed=2))
    variants = diet_adherence._variants(Run(tmp_path), rows, 0)
    held = pd.read_csv(DOCS / "diet-adherence/runs.csv").query("data == 'simulated' and seed == 0").set_index("model")
    papers = diet_adherence._scores(*variants["its method", "26 factors"], 0)
    ours = diet_adherence._scores(*variants["improved", "cross-validated decay"], 0)
    assert papers["train"] > 95
    assert papers["pooled"] == pytest.approx(held.loc["26 factors", "pooled"], abs=1.5)
    assert ours["train"] < 75
    assert ours["AUC"] == pytest.approx(held.loc["cross-validated decay", "AUC"], abs=1.5)


def test_the_smote_study_takes_any_table(clinic, tmp_path):
    clinic.head(300).to_csv(tmp_path / "any.csv", sep=";", index=False)
    options = ["--data", tmp_path / "any.csv", "--target", "Exercises", "--quick", "--out", tmp_path]
    finished = run("weighpoint-train", "study", "smote-imbalance", *options, env=environment(data_dir="/none"))
    assert finished.returncode == 0, finished.stderr
    scores = pd.read_csv(tmp_path / "smote-imbalance/balanced-accuracy.csv", index_col="model")
    assert list(scores) == ["no SMOTE", "SMOTE before the split", "SMOTE inside the fold"]
    assert scores.loc["KNN", "SMOTE before the split"] > scores.loc["KNN", "SMOTE inside the fold"] + 10
