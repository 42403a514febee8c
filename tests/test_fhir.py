import json

import pytest
from fhir.resources.R4B.operationoutcome import OperationOutcome
from fhir.resources.R4B.questionnaire import Questionnaire
from fhir.resources.R4B.questionnaireresponse import QuestionnaireResponse
from fhir.resources.R4B.riskassessment import RiskAssessment
from hypothesis import given
from hypothesis import strategies as st

from tests.support import ANYTHING, LEVEL, MAN, PEOPLE, as_fhir
from weighpoint.tasks import TASKS

HABITS = as_fhir({name: answer for name, answer in MAN.items() if name not in ("Height", "Weight")})


def measured(link, value, code, **more):
    return {"linkId": link, "answer": [{"valueQuantity": {"value": value, "code": code, **more}}]}


def assess(server, *items):
    return server.http.post(
        f"/fhir/{LEVEL}/$assess?model=self-report", json=HABITS | {"item": [*HABITS["item"], *items]}
    )


def as_a_renderer_would(item, answer):
    match item["type"]:
        case "choice":
            return next(each for each in item["answerOption"] if each["valueCoding"]["code"] == str(answer))
        case "quantity":
            unit = "kg" if "eight" in item["linkId"] and item["linkId"][0] in "Ww" else "m" if answer < 3 else "cm"
            return {"valueQuantity": {"value": answer, "code": unit, "system": "http://unitsofmeasure.org"}}
        case "time":
            return {"valueTime": f"{answer}:00"}
    return {{"boolean": "valueBoolean", "decimal": "valueDecimal", "open-choice": "valueString"}[item["type"]]: answer}


@pytest.mark.parametrize("task", TASKS)
def test_the_questionnaire_filled_in_gives_a_valid_assessment(server, task):
    questionnaire = server.http.get(f"/fhir/Questionnaire/{task}").json()
    Questionnaire.model_validate(questionnaire)
    items = [
        {"linkId": item["linkId"], "answer": [as_a_renderer_would(item, PEOPLE[task][item["linkId"]])]}
        for item in questionnaire["item"]
    ]
    items[0]["answer"][0] = items[0]["answer"][0] | {"item": [items.pop()]}
    filled = as_fhir({}) | {
        "id": "r1",
        "subject": {"reference": "Patient/7"},
        "item": [{"linkId": "group", "item": items}],
    }
    QuestionnaireResponse.model_validate(filled)

    response = server.http.post(f"/fhir/{task}/$assess", json=filled)
    assessment = RiskAssessment.model_validate(response.json())
    assert response.headers["content-type"] == "application/fhir+json"
    assert assessment.subject.reference == "Patient/7"
    assert assessment.method.coding[0].code == TASKS[task].default_model
    chances = {each.outcome.coding[0].code: float(each.probabilityDecimal) for each in assessment.prediction}
    assert chances == server.predict(task, PEOPLE[task]).json()["probabilities"]


def test_units_convert_and_loinc_codes_stand_for_names(server):
    metric = assess(server, measured("Height", 1.778, "m"), measured("Weight", 90.718474, "kg")).json()
    RiskAssessment.model_validate(metric)
    assert assess(server, measured("8302-2", 70, "[in_i]"), measured("/29463-7", 200, "[lb_av]")).json() == metric
    assert assess(server, measured("Height", 177.8, "cm"), measured("Weight", 200, "[lb_av]")).json() == metric


@pytest.mark.parametrize(
    ("heights", "cause"),
    [
        ([], "Height: Is required"),
        ([measured("Height", 6, "[ft_i]")], "[in_i]"),
        ([measured("Height", 180, "m")], "0.9 to 2.5"),
        ([measured("Height", 180, "cm", comparator="<")], "comparator"),
        ([measured("Height", 180, "cm"), measured("8302-2", 170, "cm")], "once"),
        ([measured("Height", 180, "cm"), measured("Waist", 90, "cm")], "Waist"),
    ],
)
def test_errors_are_an_operation_outcome(server, heights, cause):
    response = assess(server, *heights, measured("Weight", 90, "kg"))
    [issue] = OperationOutcome.model_validate(response.json()).issue
    assert response.status_code == 422
    assert cause in issue.diagnostics


def test_a_bad_unit_does_not_hide_other_errors(server):
    issues = assess(server, measured("Weight", 90, "g")).json()["issue"]
    assert [issue["diagnostics"].split(":")[0] for issue in issues] == ["Weight", "Height"]


def test_an_unknown_task_is_an_operation_outcome(server):
    assert OperationOutcome.model_validate(server.http.get("/fhir/Questionnaire/x").json()).issue[0].code == "not-found"


@given(st.sampled_from(["valueDecimal", "valueString", "valueCoding", "valueQuantity", "item"]), ANYTHING, ANYTHING)
def test_any_answer_or_subject_is_assessed_or_refused(server, kind, value, subject):
    def status(document):
        return server.http.post(f"/fhir/{LEVEL}/$assess", content=json.dumps(document)).status_code

    document = as_fhir(MAN)
    assert status(document | {"subject": {"display": subject}}) == 200
    document["item"][1]["answer"] = [{kind: value}]
    assert status(document) in (200, 422)


def test_deep_nesting_is_refused(server):
    groups = '{"linkId": "g", "item": [' * 300 + "]}" * 300
    document = f'{{"resourceType": "QuestionnaireResponse", "item": [{groups}]}}'
    [issue] = server.http.post(f"/fhir/{LEVEL}/$assess", content=document).json()["issue"]
    assert "recursion limit" in issue["diagnostics"]
