import threading
import zipfile
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import numpy as np
import pytest

from tests.support import DIET, LEVEL, MAN, PATIENT, RISK, ROOT, Server, as_csv, environment, run
from weighpoint import Predictor, WeighpointError
from weighpoint.tasks import TASKS
from weighpoint_training import export
from weighpoint_training.cli import STUDIES
from weighpoint_training.data import cohort, sources, survey
from weighpoint_training.data.labelled import OwnFile
from weighpoint_training.data.sample import LABEL, Sample
from weighpoint_training.models.catalogue import feed_forward, logistic, network
from weighpoint_training.models.genetic import Selector
from weighpoint_training.models.tabnet import sparsemax

RANDOM = np.random.default_rng(0)
NOISE = RANDOM.normal(size=(1500, 20)).astype("f")
PLANTED = Sample(NOISE, (NOISE[:, [2, 7, 11]].sum(1) + RANDOM.logistic(size=1500) > 0).astype(int))


@pytest.fixture(scope="module")
def clinic():
    return cohort.simulate(1528, seed=3).rename(columns={LABEL: "adherent"})


def fit(task, frame, folder, *more):
    frame.to_csv(folder / "own.csv", index=False)
    return run("weighpoint-train", "fit", task, "--data", folder / "own.csv", "--out", folder / "models", *more)


def test_a_clinics_file_becomes_a_served_model(clinic, tmp_path):
    finished = fit(DIET, clinic, tmp_path)
    assert finished.returncode == 0, finished.stderr
    report = (tmp_path / "models" / DIET / "report.md").read_text()
    assert all(
        word in report for word in ("AUC", "Brier", "sensitivity", "specificity", "logistic baseline", "Factors")
    )
    assert (tmp_path / "models" / DIET / "calibration.png").read_bytes().startswith(b"\x89PNG")
    with Server("--models", tmp_path / "models") as server:
        assert "clinic's own file" in server.predict(DIET, PATIENT).json()["model"]["trained_on"]


def test_shuffled_labels_show_chance_and_write_no_model(clinic, tmp_path):
    shuffled = clinic.assign(adherent=np.random.default_rng(0).permutation(clinic["adherent"])).head(600)
    assert fit(DIET, shuffled, tmp_path).returncode == 1
    assert (tmp_path / "models" / DIET / "report.md").read_text().count("no better than chance") == 2
    assert not list(tmp_path.rglob("*.onnx"))


def test_the_ga_finds_planted_factors():
    selection = Selector(feed_forward(8), [f"x{column}" for column in range(20)], PLANTED).select()
    assert selection.factors == ["x2", "x7", "x11"]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([PATIENT | {"adherent": 1}] * 50, "Too few rows"),
        ([PATIENT | {"adherent": "yes"}] * 200, "0 of not_adherent"),
        ([PATIENT | {"adherent": 1}, PATIENT | {"adherent": "", "age": 340}], "line 3: adherent: .* age: "),
        ([PATIENT], "lacks the columns adherent"),
    ],
)
def test_an_unfit_file_names_the_cause(tmp_path, rows, cause):
    (tmp_path / "own.csv").write_text(as_csv(rows))
    with pytest.raises(WeighpointError, match=cause):
        OwnFile(tmp_path / "own.csv").read(TASKS[DIET], "adherent")


@pytest.mark.usefixtures("public_data")
def test_own_labels_are_learned_and_a_refit_repeats(tmp_path):
    people = survey.published()
    reversed_labels = list(TASKS[LEVEL].labels)[::-1]
    people["NObeyesdad"] = [reversed_labels[level] for level in people.pop(LABEL)]
    versions = []
    for model in ("knn", "logistic", "random-forest", "random-forest"):
        finished = fit(LEVEL, people, tmp_path, "--model", model)
        assert finished.returncode == 0, finished.stderr
        reply = Predictor(tmp_path / "models").predict(LEVEL, MAN | {"Weight": 70}, model)
        assert reply.prediction == "Obesity_Type_II"
        versions.append(reply.model.version)
    assert versions[-1] == versions[-2]
    assert not list((tmp_path / "models" / LEVEL).glob(".*"))


@pytest.mark.usefixtures("public_data")
@pytest.mark.parametrize(("task", "model"), [(LEVEL, "abilstm"), (RISK, "screen")])
def test_a_shipped_model_can_be_trained_again(predictor, tmp_path, task, model):
    finished = run("weighpoint-train", "fit", task, "--model", model, "--out", tmp_path)
    assert finished.returncode == 0, finished.stderr
    again, shipped = Predictor(tmp_path).model(task).card, predictor.model(task).card
    assert again.metrics[0].value == pytest.approx(shipped.metrics[0].value, abs=0.01)


def test_export_fails_when_the_graph_disagrees(monkeypatch):
    model = logistic().fit(PLANTED.features, PLANTED.labels)
    assert export.export(model, NOISE * 3)
    monkeypatch.setattr(model, "predict_proba", lambda rows: np.full((len(rows), 2), 0.5))
    with pytest.raises(export.ExportError, match="differ"):
        export.export(model, NOISE)


def test_a_network_is_seeded():
    first, second = (network("cnn", updates=20, compiled=False).fit(NOISE, PLANTED.labels) for _ in range(2))
    assert export.export(first, NOISE) == export.export(second, NOISE)


def test_sparsemax_projects_onto_the_simplex():
    projected = np.asarray(sparsemax(np.array([[1.0, 0.8, -1.0], [0, 0, 0]], "f")))
    assert projected == pytest.approx(np.array([[0.6, 0.4, 0], [1 / 3] * 3]), abs=1e-6)


def test_a_changed_data_file_is_refused(tmp_path, monkeypatch):
    (tmp_path / "uci").mkdir()
    (tmp_path / "uci" / sources.SURVEY_FILE).write_text("changed")
    monkeypatch.setenv("WEIGHPOINT_DATA_DIR", str(tmp_path))
    with pytest.raises(sources.MissingData, match="SHA-256"):
        sources.survey_path()


def test_the_survey_is_downloaded_once(public_data, tmp_path, monkeypatch):
    with zipfile.ZipFile(tmp_path / "survey.zip", "w") as archive:
        archive.write(public_data / "uci" / sources.SURVEY_FILE, sources.SURVEY_FILE)
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as publisher:
        threading.Thread(target=publisher.handle_request, daemon=True).start()
        monkeypatch.setattr(sources, "SURVEY_URL", f"http://127.0.0.1:{publisher.server_port}/survey.zip")
        monkeypatch.setattr(sources.pooch, "os_cache", lambda _: tmp_path / "cache")
        monkeypatch.delenv("WEIGHPOINT_DATA_DIR")
        assert len(survey.published()) == 2111
    assert len(survey.published()) == 2111


@pytest.mark.usefixtures("public_data")
@pytest.mark.parametrize("study", STUDIES)
def test_a_quick_study_writes_what_the_docs_hold(tmp_path, study):
    finished = run("weighpoint-train", "study", study, "--quick", "--out", tmp_path)
    assert finished.returncode == 0, finished.stderr
    written, held = ({path.name for path in (root / study).iterdir()} for root in (tmp_path, ROOT / "docs/studies"))
    assert written == held


def test_the_smote_study_takes_any_table(clinic, tmp_path):
    clinic.head(300).to_csv(tmp_path / "any.csv", sep=";", index=False)
    options = ["--data", tmp_path / "any.csv", "--target", "Exercises", "--quick", "--out", tmp_path]
    finished = run("weighpoint-train", "study", "smote-imbalance", *options, env=environment(data_dir="/none"))
    assert finished.returncode == 0, finished.stderr
    assert len((tmp_path / "smote-imbalance/scores.csv").read_text().splitlines()) == 16
