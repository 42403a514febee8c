"""Resources to send, and readers of what comes back."""

import json
import re

from tests.support import LEVEL, ROOT, as_fhir
from weighpoint.fhir.request import read_request
from weighpoint.fhir.steps import at_once
from weighpoint.tasks import TASKS

LOINC, SNOMED = "http://loinc.org", "http://snomed.info/sct"
PATIENT = {"resourceType": "Patient", "id": "7", "gender": "male", "birthDate": "1981-04-09"}


def documented():
    """The examples in docs/fhir.md, each with its task."""
    found = re.findall(r"`([a-z-]+)`:\n\n```json\n(.*?)```", (ROOT / "docs/fhir.md").read_text(), re.DOTALL)
    assert len(found) == 2
    return [(task, json.loads(text)) for task, text in found]


def item(link, **answer):
    return {"linkId": link, "answer": [answer]}


def measured(link, value, code, **more):
    return item(link, valueQuantity={"value": value, "code": code, **more})


def with_items(response, *items):
    return response | {"item": [*response["item"], *items]}


def observation(loinc, value, unit, when="2026-03-02", **more):
    return {
        "resourceType": "Observation",
        "id": f"{loinc}.{when[:10]}" if when else loinc,
        "status": "final",
        "code": {"coding": [{"system": LOINC, "code": loinc}]},
        "subject": {"reference": "Patient/7"},
        **({"effectiveDateTime": when} if when else {}),
        "valueQuantity": {"value": value, "unit": unit},
        **more,
    }


HEIGHT, WEIGHT = observation("8302-2", 69, "in", "2021-06-14"), observation("3141-9", 203, "lbs")


def authored(when, **answers):
    return as_fhir(answers) | {"authored": when}


def about(reference, **more):
    return {"subject": {"reference": reference}, **more}


def bundle(*resources, kind="collection"):
    """Of resources, or of whole entries."""
    entries = [{"resource": each} if "resourceType" in each else each for each in resources]
    return {"resourceType": "Bundle", "type": kind, "entry": entries}


def form_of(*resources, task=LEVEL, kind="collection"):
    request = at_once(read_request(json.dumps(bundle(*resources, kind=kind)).encode(), TASKS[task]))
    return TASKS[task].form.read(request.answers.given)


def failing(public_data, name):
    return json.loads((public_data / f"failing/fhir-{name}.json").read_text())


def parameters(**given):
    kinds = {str: "valueString", dict: "resource"}
    listed = [{"name": name, kinds[type(value)]: value} for name, value in given.items()]
    return {"resourceType": "Parameters", "parameter": listed}


def post(server, body, task=LEVEL, **query):
    return server.http.post(f"/fhir/Questionnaire/{task}/$assess", json=body, params=query)


def assess(server, body, task=LEVEL, **query):
    response = post(server, body, task, **query)
    assert response.status_code == 200, response.text
    return response.json()


def refusal(server, body, task=LEVEL, **query):
    """The diagnostics of its one error."""
    response = post(server, body, task, **query)
    assert response.status_code == 422, response.text
    [issue] = errors(response)
    return issue["diagnostics"]


def errors(response):
    return [issue for issue in response.json()["issue"] if issue["severity"] == "error"]


def codes(response):
    return [issue["details"]["coding"][0]["code"] for issue in errors(response)]


def notes(assessment):
    return [note["text"] for note in assessment["note"]]


def basis(assessment):
    return [each["reference"] for each in assessment["basis"]]


def chances(assessment):
    """As the JSON reply's `probabilities`."""
    return {
        each["outcome"]["coding"][0]["code"]: round(each["probabilityRange"]["low"]["value"] / 100, 6)
        for each in assessment["prediction"]
    }


def fields(assessment):
    """The reply's extension, with a list of values for each name."""

    def read(extension):
        if "extension" not in extension:
            return next(value for key, value in extension.items() if key != "url")
        named = {}
        for each in extension["extension"]:
            named.setdefault(each["url"], []).append(read(each))
        return named

    [extension] = assessment["extension"]
    return read(extension)


def other_resources(count):
    """What fills a made-up record: laboratory results, visits and claims."""
    coded = {"coding": [{"system": SNOMED, "code": "162673000", "display": "General examination of patient"}]}
    kinds = [
        observation("4548-4", 6.1, "%", category=[coded], encounter={"reference": "Encounter/1"}),
        {"resourceType": "Encounter", "status": "finished", "type": [coded, coded], **about("Patient/7")},
        {"resourceType": "Claim", "item": [{"sequence": place, "productOrService": coded} for place in range(3)]},
    ]
    return [kinds[place % len(kinds)] | {"id": f"other-{place}"} for place in range(count)]
