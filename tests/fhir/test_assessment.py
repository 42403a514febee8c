import json
import shutil
from datetime import UTC, datetime

import pytest

from tests.fhir.support import assess, chances, fields, notes, post, refusal
from tests.support import DIET, LEVEL, MAN, PATIENT, Server, as_fhir
from weighpoint.models.folders import BUNDLED
from weighpoint.tasks import TASKS

THIN = {"sex": "female", "age": 25, "height_cm": 168, "weight_kg": 40}
EXAMPLES = [(name, dict(person)) for name, task in TASKS.items() for person in task.examples.values()]


def as_lists(reply):
    listed = {name: value if isinstance(value, list) else [value] for name, value in reply.items() if value is not None}
    return {
        name: [as_lists(each) if isinstance(each, dict) else each for each in values]
        for name, values in listed.items()
        if values
    }


@pytest.mark.parametrize(("task", "person"), EXAMPLES)
def test_it_carries_the_whole_reply_and_the_card_of_the_model_that_answered(server, predictor, task, person):
    assessment, reply = assess(server, as_fhir(person), task), server.predict(task, person).json()
    card = predictor.model(task, reply.pop("model")["name"]).card
    assert chances(assessment) == reply.pop("probabilities")
    assert fields(assessment) == as_lists(reply)
    assert assessment["method"]["coding"][0]["code"] == card.name
    assert {f"Outcome: {card.outcome}", f"Covers: {card.covers}"} <= set(notes(assessment))
    if "elevated" in reply:
        assert f"elevated: {json.dumps(reply['elevated'])}" in notes(assessment)
    if "base_rate" in reply:
        assert any(note.startswith(f"Base rate: {card.base_rate:.0%}") for note in notes(assessment))


def test_a_probability_is_a_percentage_that_says_so(server):
    adherent = assess(server, as_fhir(PATIENT), DIET)["prediction"][1]
    percent = pytest.approx(100 * server.predict(DIET, PATIENT).json()["probabilities"]["adherent"])
    exactly = {"value": percent, "unit": "%", "system": "http://unitsofmeasure.org", "code": "%"}
    assert adherent.keys() == {"outcome", "probabilityRange"}
    assert adherent["probabilityRange"] == {"low": exactly, "high": exactly}


def test_cautions_come_first_in_the_notes(server):
    assessment = assess(server, as_fhir(THIN | {"referral_reason": "weight_gain", "body_image": "obese"}), DIET)
    cautions = fields(assessment)["cautions"]
    assert [each["code"] for each in cautions] == [["severe_thinness"], ["underweight"], ["sees_self_heavier"]]
    assert notes(assessment)[:3] == [each["detail"][0] for each in cautions]


@pytest.mark.parametrize("more", [{}, {"lunch_time-skipped": "x"}], ids=["by the form", "by an item too"])
def test_a_refusal_carries_the_cautions_of_the_body_that_it_refused(server, more):
    dieter = THIN | {"referral_reason": "weight_loss"}
    issues, cautions = (
        post(server, as_fhir(dieter | more), DIET).json()["issue"],
        server.predict(DIET, dieter).json()["cautions"],
    )
    assert [each["severity"] for each in issues[: 2 + len(more)]] == ["error"] * (1 + len(more)) + ["warning"]
    assert [each["diagnostics"] for each in issues[1 + len(more) :]] == [each["detail"] for each in cautions]
    assert issues[1 + len(more)]["details"]["coding"] == [
        {"system": "urn:weighpoint:caution", "code": "severe_thinness"}
    ]


def test_a_users_own_model_has_its_own_questions_and_words(tmp_path):
    folder = shutil.copytree(BUNDLED / DIET / "ann", tmp_path / DIET / "ours")
    card = json.loads((folder / "card.json").read_text()) | {"outcome": "Came back.", "covers": "Our patients."}
    extras = [{"name": "HbA1c", "kind": "number", "minimum": 3, "maximum": 20}, {"name": "Referred", "kind": "flag"}]
    (folder / "card.json").write_text(json.dumps(card | {"trained_on": "ours", "extras": extras, "needs": ["smokes"]}))
    with Server(models=tmp_path) as server:
        items = server.http.get(f"/fhir/Questionnaire/{DIET}?model=ours").json()["item"]
        assessment = assess(server, as_fhir(PATIENT | {"extra.HbA1c": 6.1}), DIET, model="ours")
        assert "extra/HbA1c: Must be" in refusal(server, as_fhir(PATIENT | {"extra.HbA1c": 61}), DIET, model="ours")
        assert "takes no extras" in refusal(server, as_fhir(PATIENT | {"extra.HbA1c": 6.1}), DIET)
    assert [(each["linkId"], each["type"]) for each in items[-2:]] == [
        ("extra.HbA1c", "decimal"),
        ("extra.Referred", "boolean"),
    ]
    assert [each["linkId"] for each in items if each["required"]] == [*TASKS[DIET].form.required(), "smokes"]
    assert fields(assessment)["unanswered"] == ["Referred"]
    assert {"Outcome: Came back.", "Covers: Our patients."} <= set(notes(assessment))
    assert "Ahvaz" not in json.dumps(assessment)


def test_it_takes_its_context_from_the_response(server):
    context = {"subject": {"reference": "Patient/7"}, "encounter": {"reference": "Encounter/2"}}
    dated = {"id": "r1", "authored": "2026-03-02T09:30:00-05:00", "status": "in-progress"}
    assessment = assess(server, as_fhir(MAN) | context | dated)
    assert assessment.items() >= context.items()
    assert assessment["basis"] == [{"reference": "QuestionnaireResponse/r1"}]
    assert (assessment["status"], assessment["occurrenceDateTime"]) == ("preliminary", dated["authored"])


def test_with_no_context_it_is_final_and_of_today(server):
    before, assessment = datetime.now(UTC).date(), assess(server, as_fhir(MAN), LEVEL)
    assert (assessment["status"], assessment["subject"]) == ("final", {"display": "Not stated"})
    assert assessment["occurrenceDateTime"] in (str(before), str(datetime.now(UTC).date()))
    assert assessment.keys().isdisjoint({"basis", "encounter", "contained"})


def test_a_contained_subject_is_copied_with_what_it_refers_to(server):
    patient = {"resourceType": "Patient", "id": "p", "managingOrganization": {"reference": "#o"}}
    clinic = {"resourceType": "Organization", "id": "o", "name": "A clinic", "partOf": {"reference": "#o"}}
    author = {"resourceType": "Practitioner", "id": "a"}
    response = as_fhir(MAN) | {"subject": {"reference": "#p"}, "author": {"reference": "#a"}}
    assert assess(server, response | {"contained": [author, clinic, patient]})["contained"] == [patient, clinic]
    assert "contained: Lacks" in refusal(server, response | {"contained": [author, patient]})
