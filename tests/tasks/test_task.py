"""A new task reaches every interface with no change to any."""

import csv
import io
import json
import sys

import numpy as np
import onnx
import pytest
from playwright.sync_api import expect
from scipy.special import softmax

from tests.fhir.support import assess, fields, item, refusal, with_items
from tests.page.conftest import visitor  # noqa: F401
from tests.support import Server, as_fhir, run
from tests.tasks import toy
from weighpoint import Predictor
from weighpoint.card import Description
from weighpoint.errors import DamagedModel
from weighpoint.models.model import Model
from weighpoint.tasks import TASKS
from weighpoint_training.export import ExportError
from weighpoint_training.folder import Candidate, write

COMMAND = [sys.executable, toy.__file__]
TASK = toy.Sleep()
NIGHTS = TASK.examples["Short nights"]
FEATURES = np.column_stack([np.linspace(0, 12, 50), np.zeros(50)]).astype(np.float32)
GRAPH = """
<ir_version: 9, opset_import: ["" : 18]>
toy (float[rows, 2] features) => (float[rows, 2] probabilities, float[rows, 1] hours_short)
<int64[1] first = {0}, float needed = {8}, float[1, 2] second = {0, 1}> {
    hours = Gather<axis = 1>(features, first)
    hours_short = Sub(needed, hours)
    scores = Mul(hours_short, second)
    probabilities = Softmax(scores)
}
"""


class Shortfall:
    """The log-odds of being tired are the hours short of eight."""

    def __init__(self, needed=8):
        self.needed = needed

    def outputs(self, features):
        return {"hours_short": self.needed - features[:, :1]}

    def predict_proba(self, features):
        return softmax((8 - features[:, :1]) * [0, 1], axis=1)

    def to_onnx(self):
        return onnx.parser.parse_model(GRAPH)


def write_toy(estimator, folder):
    words = dict.fromkeys(["summary", "trained_on", "outcome", "covers"], "Made up.")
    description = Description(**words, limits=[], factors=["mean_hours"], metrics=[])
    return write(TASK, Candidate("toy", estimator, description, FEATURES, FEATURES, fault=None), folder)


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    write_toy(Shortfall(), folder := tmp_path_factory.mktemp("models"))
    return folder


@pytest.fixture(scope="module")
def serving(models):
    with Server("--models", models, command=COMMAND) as server:
        yield server


def test_through_http_batch_and_python(serving, models, monkeypatch):
    reply = serving.predict("sleep", NIGHTS).json()
    assert (reply["prediction"], reply["hours_short"], reply["last_night"]) == ("tired", 5, "2026-01-06")
    wrong = {"nights": [*NIGHTS["nights"], {"date": "06/01/2026", "hours": 25}]}
    good, bad = serving.batch("sleep", [NIGHTS, wrong]).json()["results"]
    assert (good, [each["pointer"] for each in bad["errors"]]) == (reply, ["#/nights/2/date", "#/nights/2/hours"])
    monkeypatch.setitem(TASKS, "sleep", TASK)
    explained = Predictor(models).predict("sleep", NIGHTS, explain=True)
    assert explained.model_dump(mode="json", exclude={"explanation"}) == reply
    assert explained.explanation.contributions == {"nights": pytest.approx(0.493, abs=1e-3), "drink": 0}


def test_through_fhir(serving):
    nights, drink = serving.http.get("/fhir/Questionnaire/sleep").json()["item"]
    assert (nights["type"], nights["repeats"], drink["linkId"]) == ("group", True, "drink")
    assert {each["linkId"]: each["type"] for each in nights["item"]} == {
        "nights.date": "date",
        "nights.hours": "decimal",
    }
    night = [item("nights.date", valueDate="2026-01-07"), item("nights.hours", valueDecimal=6)]
    reply = fields(assess(serving, with_items(as_fhir(NIGHTS), {"linkId": "nights", "item": night}), "sleep"))
    assert (reply["hours_short"], reply["last_night"]) == ([4], ["2026-01-07"])
    record = {"resourceType": "Bundle", "entry": [{"resource": {"resourceType": "Patient"}}]}
    assert "asks nothing" in refusal(serving, record, "sleep")


def test_through_a_scored_file(models):
    log = "Who,Date,Hours,Drink\na,2026-01-06,4,Coffee\nb,2026-01-05,9,\na,2026-01-05,2,\n"
    scored = run(*COMMAND, "score", "sleep", "-", "--id", "who", "--models", models, input=log)
    rows = csv.DictReader(io.StringIO(scored.stdout))
    assert [(row["Who"], row["prediction"], float(row["hours_short"]), row["last_night"]) for row in rows] == [
        ("a", "tired", 5, "2026-01-06"),
        ("b", "rested", -1, "2026-01-05"),
    ]


def test_through_the_page(serving, visitor):  # noqa: F811
    visitor.open(serving.url, "sleep")
    visitor.submit({"How have you slept?": "5 Jan 2026, 2\n\n2026-01-06 25"})
    expect(visitor.error("slept")).to_have_text("Line 3: Enter a number from 0 to 24.")
    assert visitor.sends({"How have you slept?": "hours;date\n2;2026-01-05\n4;2026-01-06"}).json()["hours_short"] == 5
    visitor.reads("Tired", "2 lines, from 5 January 2026 to 6 January 2026")
    visitor.press("Short nights")
    visitor.reads("Example: Short nights", "Tired")


def test_export_checks_every_output(tmp_path):
    with pytest.raises(ExportError, match="hours_short"):
        write_toy(Shortfall(needed=7), tmp_path)


def test_loading_replays_every_output(tmp_path):
    folder = write_toy(Shortfall(), tmp_path)
    card = json.loads((folder / "card.json").read_text())
    card["references"][0]["outputs"]["hours_short"] = [4]
    (folder / "card.json").write_text(json.dumps(card))
    with pytest.raises(DamagedModel, match="reference outputs"):
        Model.load(TASK, folder, "toy")


def test_a_task_without_a_model_is_named(monkeypatch):
    monkeypatch.setitem(TASKS, "sleep", toy.Sleep())
    with pytest.raises(DamagedModel, match="no model toy, which is the default for sleep"):
        Predictor()
