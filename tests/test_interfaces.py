import csv
import io

import pytest

from tests.support import LEVEL, PEOPLE, as_csv, as_fhir, run
from weighpoint import Predictor
from weighpoint.tasks import TASKS

MODELS = [(task, name) for task, models in Predictor().models.items() for name in models]


@pytest.mark.parametrize(("task", "model"), MODELS)
def test_every_interface_gives_the_same_probabilities(server, predictor, task, model):
    person = PEOPLE[task] | ({"Weight": 96.5} if task == LEVEL else {})
    reply = server.predict(task, person, model=model).json()
    assessment = server.http.post(f"/fhir/{task}/$assess", json=as_fhir(person), params={"model": model}).json()
    body = {name: answer for name, answer in person.items() if name != "weigh_ins"}
    table = as_csv([body | weigh_in for weigh_in in person.get("weigh_ins", [{}])])
    [row] = csv.DictReader(io.StringIO(run("weighpoint", "score", task, "-", "--model", model, input=table).stdout))
    interfaces = [
        server.batch(task, [person] * 50, model=model).json()["results"][-1]["probabilities"].values(),
        server.predict(task, person, model=model, explain=True).json()["probabilities"].values(),
        [each["probabilityRange"]["low"]["value"] / 100 for each in assessment["prediction"]],
        [float(row[f"probability_{label}"]) for label in TASKS[task].labels],
        predictor.predict_many(task, [person] * 300, model)[-1].probabilities.values(),
    ]
    for probabilities in interfaces:
        assert list(probabilities) == pytest.approx(list(reply["probabilities"].values()), abs=3e-6)
    assert predictor.predict(task, person, model).model_dump(mode="json") == reply
    assert server.predict(task, person, model=model, explain=True).json() == predictor.predict(
        task, person, model, explain=True
    ).model_dump(mode="json")
