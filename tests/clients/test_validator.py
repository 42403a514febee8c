import json

from tests.fhir.support import PATIENT, assess, bundle, documented, observation, parameters, post
from tests.support import DIET, LEVEL, MAN, as_fhir, run
from weighpoint.fhir.examples import examples
from weighpoint.tasks import TASKS


def test_every_resource_is_valid_r4(server, node_modules):
    paths = ["metadata", "OperationDefinition", "OperationDefinition/assess", "Questionnaire", "Questionnaire?url=x"]
    paths += ["Patient", "metadata?_format=xml", *(f"Questionnaire/{task}" for task in TASKS)]
    contained = {"subject": {"reference": "#7"}, "contained": [PATIENT], "encounter": {"reference": "Encounter/1"}}
    child = PATIENT | {"birthDate": "2015-01-20"}, observation("8302-2", 140, "cm"), observation("3141-9", 45, "kg")
    thin = {"sex": "female", "age": 25, "height_cm": 168, "weight_kg": 45, "referral_reason": "fitness"}
    requests = [
        *documented(),
        *((name, as_fhir(person)) for name, task in TASKS.items() for person in task.examples.values()),
        (LEVEL, as_fhir(MAN) | contained | {"id": "r", "status": "in-progress", "authored": "2026-03-02T09:30:00Z"}),
        (LEVEL, parameters(data=bundle(*child), model="knn")),
        (DIET, as_fhir(thin)),
        *((name, body) for name, task in TASKS.items() for body in examples(task).values()),
    ]
    resources = [
        *(server.http.get(f"/fhir/{path}").json() for path in paths),
        *(body for _, body in requests),
        post(server, as_fhir({"Age": 1})).json(),
        post(server, as_fhir(thin | {"referral_reason": "weight_loss"}), DIET).json(),
        *(assess(server, body, task) for task, body in requests),
    ]
    unitless = {"low": {"value": 1, "system": "http://unitsofmeasure.org", "code": "1"}}
    damaged = [
        resources[-1] | {"subject": None},
        resources[-1] | {"prediction": [{"probabilityRange": unitless}]},
        resources[-1] | {"occurredDateTime": "2026"},
    ]

    finished = run("node", node_modules.with_name("validate.js"), input=json.dumps(resources + damaged))
    assert finished.returncode == 0, finished.stderr
    issues = json.loads(finished.stdout)
    assert [issue for each in issues[: len(resources)] for issue in each] == []
    assert all(issues[len(resources) :]), "the validator must be able to fail"
