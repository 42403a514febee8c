"""A reply as a RiskAssessment. Its fields are taken as they come, so a new task need add nothing here."""

from collections.abc import Iterable, Iterator
from datetime import date
from typing import Any, Literal, NotRequired

from typing_extensions import TypedDict

from weighpoint.fhir.about import About
from weighpoint.fhir.datatypes import UCUM, CodeableConcept, Extension, Period, Quantity
from weighpoint.models.model import Model
from weighpoint.tasks.diet_progress import DietProgressReply
from weighpoint.tasks.flattening import Part, flatten
from weighpoint.tasks.reply import Reply

REPLY = "urn:weighpoint:reply"
"""The extension that holds the fields of a reply that have no element of their own."""
_WITH_ELEMENTS = {"probabilities", "model"}
_ELEMENTS = {str: "valueString", bool: "valueBoolean", int: "valueDecimal", float: "valueDecimal", date: "valueDate"}


class Range(TypedDict):
    low: Quantity
    high: Quantity


class Prediction(TypedDict):
    outcome: CodeableConcept
    probabilityRange: Range
    whenPeriod: NotRequired[Period]


class Annotation(TypedDict):
    text: str


class RiskAssessment(About):
    """Each probability is a percentage, with `low` equal to `high`."""

    resourceType: Literal["RiskAssessment"]
    extension: list[Extension]
    code: CodeableConcept
    method: CodeableConcept
    prediction: list[Prediction]
    note: list[Annotation]


def risk_assessment(model: Model, reply: Reply, about: About, remarks: Iterable[str]) -> RiskAssessment:
    """`remarks` say how a record was read."""
    task, card, fields = model.task, model.card, vars(reply)
    parts = [part for part in flatten(type(reply)) if part.name not in _WITH_ELEMENTS]
    notes = (
        *(caution.detail for caution in fields.get("cautions", ())),
        *(f"{name}: {str(value).lower()}" for name, value in fields.items() if type(value) is bool),
        *(_projection(reply) if isinstance(reply, DietProgressReply) else ()),
        *remarks,
        f"Outcome: {card.outcome}",
        f"Covers: {card.covers}",
        *_base_rate(model),
        task.description,
    )
    assessment: RiskAssessment = {
        "resourceType": "RiskAssessment",
        **about,
        "extension": [{"url": REPLY, "extension": _extensions(reply, parts)}],
        "code": {"coding": [{"system": "urn:weighpoint:task", "code": task.name}], "text": task.title},
        "method": {
            "coding": [{"system": "urn:weighpoint:model", "code": card.name, "version": card.version}],
            "text": f"{card.name}, trained on {card.trained_on}",
        },
        "prediction": [
            {
                "outcome": {"coding": [{"system": f"urn:weighpoint:{task.name}", "code": label}], "text": wording},
                "probabilityRange": _percent(reply.probabilities[label]),
            }
            for label, wording in task.labels.items()
        ],
        "note": [{"text": text} for text in notes],
    }
    if isinstance(reply, DietProgressReply):
        for prediction in assessment["prediction"]:
            prediction["whenPeriod"] = {"start": str(reply.by), "end": str(reply.by)}
    return assessment


def _projection(reply: DietProgressReply) -> Iterator[str]:
    low, middle, high = reply.projected_kg.low, reply.projected_kg.middle, reply.projected_kg.high
    yield f"Projected weight on {reply.by}: {middle} kg. Four people in five end between {low} and {high} kg."
    if reply.goal:
        yield f"Chance of being at the goal by then: {reply.goal.chance:.0%}."


def _percent(probability: float) -> Range:
    """Not `probabilityDecimal`, which R4 calls a percentage and its own examples fill with fractions."""
    exactly: Quantity = {"value": round(probability * 1e6) / 1e4, "unit": "%", "system": UCUM, "code": "%"}
    return {"low": exactly, "high": exactly}


def _base_rate(model: Model) -> list[str]:
    rate, label = model.card.base_rate, model.task.label_of_interest
    if rate is None or not label:
        return []
    return [f"Base rate: {rate:.0%} were {model.task.labels[label].lower()} in the model's training data."]


def _extensions(model: object, parts: Iterable[Part]) -> list[Extension]:
    """A list repeats its name, and a model nests."""
    extensions: list[Any] = []
    for name, kind, is_list, inner in parts:
        field = getattr(model, name)
        for value in field if is_list and field is not None else (field,):
            if value is None:
                continue
            if not inner:
                extensions.append({"url": name, _ELEMENTS[kind]: value.isoformat() if kind is date else value})
            elif nested := _extensions(value, inner):  # an extension may not be empty
                extensions.append({"url": name, "extension": nested})
    return extensions
