"""The OpenAPI document: FastAPI's, with what it cannot see for itself."""

from typing import Any, get_args

from fastapi import FastAPI
from pydantic import TypeAdapter

from weighpoint.fhir.bundle import Body
from weighpoint.fhir.outcomes import OperationOutcome
from weighpoint.server.middleware import PUBLIC
from weighpoint.server.problems import FHIR_JSON, PROBLEM_JSON, Problem
from weighpoint.server.routes import reference
from weighpoint.server.runner import MAX_ID
from weighpoint.tasks import TASKS
from weighpoint.tasks.task import Task

FAULTS = {
    "401": "A key is needed.",
    "404": "There is no such task or model.",
    "408": "The request took too long to send.",
    "413": "The body is too large.",
    "415": "The body is compressed.",
    "422": "The request is not valid.",
    "503": "Overloaded or shutting down. See Retry-After.",
}
FHIR_FAULTS = {"406": "`_format` is not JSON."}
ITEM_ID = {
    "anyOf": [{"type": "string", "maxLength": MAX_ID}, {"type": "integer", "format": "int64"}, {"type": "null"}],
    "description": "Its result repeats it.",
}


def openapi(app: FastAPI) -> dict[str, Any]:
    cached, document = app.openapi_schema, FastAPI.openapi(app)
    if document is cached:  # no route has been added since
        return document
    schemas, paths = document["components"]["schemas"], document["paths"]
    unseen = Problem, OperationOutcome, *get_args(Body), *(task.form for task in TASKS.values())
    _, definitions = TypeAdapter.json_schemas(
        [(each, "validation", TypeAdapter(each)) for each in unseen], ref_template=reference("{model}")["$ref"]
    )
    schemas |= definitions["$defs"]
    for unused in ("HTTPValidationError", "ValidationError"):
        schemas.pop(unused, None)
    _drop_null_defaults(document)
    for task in TASKS.values():
        _name_labels(schemas[task.reply.__name__], task)
        _describe_batch(paths[f"/predict/{task.name}/batch"]["post"], schemas, task)
    first = next(iter(TASKS.values()))
    for parameter in paths["/models/{task}/{name}"]["get"]["parameters"]:
        parameter["example"] = {"task": first.name, "name": first.default_model}[parameter["name"]]

    document["components"]["securitySchemes"] = {"key": {"type": "http", "scheme": "bearer"}}
    for path, operations in paths.items():
        for operation in operations.values():
            operation["responses"] |= _faults(path)
            if path not in PUBLIC:
                operation["security"] = [{"key": []}, {}]
    return document


def _drop_null_defaults(element: Any) -> None:
    """TypeScript generators take a field that has a default, even null, for one that is always there."""
    if isinstance(element, dict):
        if element.get("default", ...) is None:
            del element["default"]
        element = list(element.values())
    if isinstance(element, list):
        for each in element:
            _drop_null_defaults(each)


def _name_labels(reply: dict[str, Any], task: Task[Any]) -> None:
    """So that a misspelt one does not compile."""
    fields = reply["properties"]
    fields["prediction"]["enum"] = list(task.labels)
    fields["probabilities"] |= {
        "properties": {label: {"type": "number", "minimum": 0, "maximum": 1} for label in task.labels},
        "required": list(task.labels),
        "additionalProperties": False,
    }


def _describe_batch(operation: dict[str, Any], schemas: dict[str, Any], task: Task[Any]) -> None:
    """An item is a form with an optional id. A closed schema cannot be extended, so it is copied."""
    form, name = schemas[task.form.__name__], task.form.__name__.removesuffix("Form") + "Item"
    schemas[name] = form | {"title": name, "properties": {"id": ITEM_ID, **form["properties"]}}
    body = operation["requestBody"]["content"]["application/json"]
    body["schema"]["properties"]["items"]["items"] = reference(name)
    people = [{"id": place, **answers} for place, answers in enumerate(task.examples.values(), 1)]
    body["examples"] = {"Several people": {"value": {"items": people}}}


def _faults(path: str) -> dict[str, Any]:
    if path.startswith("/fhir/"):
        faults, content = FAULTS | FHIR_FAULTS, {FHIR_JSON: {"schema": reference("OperationOutcome")}}
    else:
        faults, content = FAULTS, {PROBLEM_JSON: {"schema": reference("Problem")}}
    statuses = ["503"] if path in PUBLIC else sorted(faults)
    return {status: {"description": faults[status], "content": content} for status in statuses}
