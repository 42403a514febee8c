"""A new task reaches every interface with no change to any."""

import csv
import io
import sys

import numpy as np
import pytest

from tests.page.conftest import visitor  # noqa: F401 - a fixture
from tests.support import Server, as_fhir, environment, run
from tests.tasks import toy
from weighpoint import Predictor
from weighpoint.card import Description
from weighpoint.errors import DamagedModel
from weighpoint.tasks import TASKS
from weighpoint_training.folder import Candidate, write
from weighpoint_training.models.catalogue import logistic

COMMAND = [sys.executable, toy.__file__]
NIGHT = {"hours": 3, "drink": "coffee"}


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    task, folder = toy.Sleep(), tmp_path_factory.mktemp("models")
    hours = np.linspace(0, 12, 200)
    features = task.encode(
        [toy.SleepForm(hours=each, drink=["tea", "coffee"][at % 2]) for at, each in enumerate(hours)]
    )
    words = dict.fromkeys(["summary", "trained_on", "outcome", "covers"], "Made up.")
    description = Description(**words, limits=[], factors=["hours", "drink"], metrics=[])
    estimator = logistic().fit(features, (hours < 6).astype(int))
    write(task, Candidate("toy", estimator, description, features, features, fault=None), folder)
    return folder


@pytest.fixture(scope="module")
def serving(models):
    with Server("--models", models, command=COMMAND) as server:
        yield server


def test_through_http_batch_fhir_and_files(serving, models):
    reply = serving.predict("sleep", NIGHT).json()
    assert (reply["prediction"], reply["hours_short"]) == ("tired", 5)
    good, bad = serving.batch("sleep", [NIGHT, {"hours": 25}]).json()["results"]
    assert (good, bad["errors"][0]["pointer"]) == (reply, "#/hours")

    assert [item["linkId"] for item in serving.http.get("/fhir/Questionnaire/sleep").json()["item"]] == [*NIGHT]
    assessment = serving.http.post("/fhir/sleep/$assess", json=as_fhir(NIGHT)).json()
    assert [each["outcome"]["coding"][0]["code"] for each in assessment["prediction"]] == ["rested", "tired"]
    record = {"resourceType": "Bundle", "entry": [{"resource": {"resourceType": "Patient"}}]}
    assert "asks nothing" in serving.http.post("/fhir/sleep/$assess", json=record).text

    scored = run(*COMMAND, "score", "sleep", "-", input="Hours,Drink\n3,Coffee\n", env=environment(models=models))
    [row] = csv.DictReader(io.StringIO(scored.stdout))
    assert (float(row["probability_tired"]), float(row["hours_short"])) == (reply["probabilities"]["tired"], 5)


def test_through_the_page(serving, visitor):  # noqa: F811
    visitor.open(serving.url, "sleep")
    visitor.submit({"How many hours did you sleep?": 3})
    visitor.reads("Tired")


def test_a_task_without_a_model_is_named(monkeypatch):
    monkeypatch.setitem(TASKS, "sleep", toy.Sleep())
    with pytest.raises(DamagedModel, match="no model toy, which is the default for sleep"):
        Predictor()
