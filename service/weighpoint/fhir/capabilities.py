"""What a FHIR client asks first: the CapabilityStatement, the definition of `$assess`, and searches for them."""

from collections.abc import Iterable
from typing import Any, Literal, NotRequired

from typing_extensions import TypedDict

from weighpoint.fhir.bundle import RESOURCE_PARAMETERS
from weighpoint.fhir.dates import today
from weighpoint.fhir.questionnaire import Questionnaire


class OperationParameter(TypedDict):
    name: str
    use: Literal["in", "out"]
    min: int
    max: str
    type: str
    documentation: str


class OperationDefinition(TypedDict):
    resourceType: Literal["OperationDefinition"]
    id: str
    url: str
    name: str
    status: Literal["active"]
    kind: Literal["operation"]
    description: str
    affectsState: bool
    code: str
    resource: list[str]
    system: bool
    type: bool
    instance: bool
    parameter: list[OperationParameter]


class CapabilityStatement(TypedDict):
    resourceType: Literal["CapabilityStatement"]
    status: Literal["active"]
    date: str
    kind: Literal["instance"]
    software: dict[str, str]
    implementation: dict[str, str]
    fhirVersion: str
    format: list[str]
    rest: list[dict[str, Any]]


Found = Questionnaire | OperationDefinition


class Match(TypedDict):
    fullUrl: str
    resource: Found
    search: dict[str, str]


class Searchset(TypedDict):
    resourceType: Literal["Bundle"]
    type: Literal["searchset"]
    total: int
    link: list[dict[str, str]]
    entry: NotRequired[list[Match]]


def _optional(name: str, documentation: str) -> OperationParameter:
    kind = RESOURCE_PARAMETERS.get(name, "string")
    return {"name": name, "use": "in", "min": 0, "max": "1", "type": kind, "documentation": documentation}


ASSESS: OperationDefinition = {
    "resourceType": "OperationDefinition",
    "id": "assess",
    "url": "urn:weighpoint:operation:assess",
    "name": "Assess",
    "status": "active",
    "kind": "operation",
    "description": "Assesses one person. A response or a Bundle may also be the whole body. Nothing is stored.",
    "affectsState": False,
    "code": "assess",
    "resource": ["Questionnaire"],
    "system": False,
    "type": False,
    "instance": True,
    "parameter": [
        _optional("response", "Answers to this Questionnaire."),
        _optional("data", "A patient's record, for the answers about their body that the response does not give."),
        _optional("model", "A name from /models. Left out, the task chooses."),
        _optional("return", "The probability of each label.") | {"use": "out", "min": 1, "type": "RiskAssessment"},
    ],
}


def capability_statement(version: str) -> CapabilityStatement:
    searchable = {
        "interaction": [{"code": "read"}, {"code": "search-type"}],
        "searchParam": [{"name": "_id", "type": "token"}, {"name": "url", "type": "uri"}],
    }
    resources = [
        {"type": "Questionnaire", **searchable, "operation": [{"name": "assess", "definition": ASSESS["url"]}]},
        {"type": "OperationDefinition", **searchable},
    ]
    return {
        "resourceType": "CapabilityStatement",
        "status": "active",
        "date": str(today()),
        "kind": "instance",
        "software": {"name": "Weighpoint", "version": version},
        "implementation": {"description": "Weighpoint's questionnaires, and assessments of the answers to them."},
        "fhirVersion": "4.0.1",
        "format": ["json", "application/fhir+json"],
        "rest": [{"mode": "server", "resource": resources}],
    }


def search(resources: Iterable[Found], url: str | None, ids: str | None, at: str, query: str) -> Searchset:
    """`url` and `ids` may each list several, with commas. `at` is the search's own address, without its `query`."""
    urls = {each.partition("|")[0] for each in (url or "").split(",")}
    matches: list[Match] = [
        {"fullUrl": f"{at}/{each['id']}", "resource": each, "search": {"mode": "match"}}
        for each in resources
        if (not url or each["url"] in urls) and (not ids or each["id"] in ids.split(","))
    ]
    link = {"relation": "self", "url": f"{at}?{query}" if query else at}
    found: Searchset = {"resourceType": "Bundle", "type": "searchset", "total": len(matches), "link": [link]}
    return found | {"entry": matches} if matches else found  # FHIR has no empty lists
