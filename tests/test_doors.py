import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support import DIET, LEVEL, MAN, PATIENT, PEOPLE, as_csv, as_fhir, run
from weighpoint import Predictor
from weighpoint.tasks import TASKS

MODELS = [(task, name) for task, models in Predictor().models.items() for name in models]


@pytest.mark.parametrize(("task", "model"), MODELS)
def test_every_door_gives_the_same_probabilities(server, predictor, task, model):
    person = PEOPLE[task] | ({"Weight": 96.5} if task == LEVEL else {})
    reply = server.predict(task, person, model=model).json()
    assessment = server.http.post(f"/fhir/{task}/$assess", json=as_fhir(person), params={"model": model}).json()
    [row] = csv.DictReader(
        io.StringIO(run("weighpoint", "score", task, "-", "--model", model, input=as_csv([person])).stdout)
    )
    doors = [
        server.batch(task, [person] * 50, model=model).json()["results"][-1]["probabilities"].values(),
        server.predict(task, person, model=model, explain=True).json()["probabilities"].values(),
        [each["probabilityDecimal"] for each in assessment["prediction"]],
        [float(row[f"probability_{label}"]) for label in TASKS[task].labels],
        predictor.predict_many(task, [person] * 300, model)[-1].probabilities.values(),
    ]
    for probabilities in doors:
        assert list(probabilities) == pytest.approx(list(reply["probabilities"].values()), abs=3e-6)
    assert predictor.predict(task, person, model).model_dump() == reply


@pytest.mark.parametrize(("task", "model"), MODELS)
def test_contributions_add_up_and_repeat(server, predictor, task, model):
    for person in (PEOPLE[task], TASKS[task].baseline):
        reply = predictor.predict(task, person, model, explain=True)
        explanation = reply.explanation
        total = explanation.baseline.probability + sum(explanation.contributions.values())
        assert total == pytest.approx(reply.probabilities[reply.prediction], abs=1e-5)
        assert list(explanation.contributions) == list(TASKS[task].form.questions)
        assert (explanation.attention is not None) == (model == "abilstm")
        assert server.predict(task, dict(person), model=model, explain=True).json() == reply.model_dump()


def test_weight_explains_the_level_and_habits_do_not(predictor):
    explanation = predictor.predict(LEVEL, MAN | {"SMOKE": "yes", "FAF": 3}, explain=True).explanation
    assert explanation.contributions["Weight"] > 0.9
    assert abs(explanation.contributions["SMOKE"]) + abs(explanation.contributions["FAF"]) < 1e-4
    assert max(explanation.attention, key=explanation.attention.get) == "bmi"


def test_an_unanswered_factor_contributes_nothing(predictor):
    explanation = predictor.predict(DIET, PATIENT | {"dinner_time": None}, explain=True).explanation
    assert explanation.contributions["dinner_time"] == 0


@given(st.integers(120, 220))
def test_weight_ranges_end_where_the_level_does(predictor, centimetres):
    def at(kilograms, explain=False):
        return predictor.predict(LEVEL, MAN | {"Height": centimetres, "Weight": round(kilograms, 1)}, explain=explain)

    normal = at(100, explain=True).explanation.normal_weight
    assert [at(kg).prediction for kg in (normal.min_kg - 0.1, normal.min_kg, normal.max_kg, normal.max_kg + 0.1)] == [
        "Insufficient_Weight",
        "Normal_Weight",
        "Normal_Weight",
        "Overweight_Level_I",
    ]


def test_a_child_is_given_no_target_weight(predictor):
    assert predictor.predict(LEVEL, MAN | {"Age": 15}, explain=True).explanation.normal_weight is None
