"""What an assessment says that it is about: its subject, its time and its sources."""

from collections.abc import Iterator, Sequence
from math import isfinite
from typing import Literal, NotRequired

from typing_extensions import TypedDict

from weighpoint.errors import InvalidAnswers
from weighpoint.fhir.datatypes import AnyResource, Entry, ResourceReference
from weighpoint.fhir.dates import is_before, today
from weighpoint.fhir.observations import Reading
from weighpoint.fhir.response import QuestionnaireResponse, Response


class About(TypedDict):
    """The elements of a RiskAssessment that come from its request."""

    status: Literal["preliminary", "final"]
    subject: ResourceReference
    occurrenceDateTime: str
    encounter: NotRequired[ResourceReference]
    basis: NotRequired[list[ResourceReference]]
    contained: NotRequired[list[AnyResource]]


def about(
    response: Response | None,
    patient: Entry | None = None,
    height: Reading | None = None,
    weights: Sequence[Reading] = (),
) -> About:
    stated = response.resource if response else QuestionnaireResponse(resourceType="QuestionnaireResponse")
    readings = [height, *weights] if height else weights
    subject, encounter, when = stated.get("subject"), stated.get("encounter"), stated.get("authored")
    if patient:
        subject = subject or patient.reference()
    for reading in readings:
        subject = subject or _outside(reading.observation.get("subject"))
    if weights:
        if not when or is_before(when, weights[-1].effective):
            when = weights[-1].effective
        if not response:  # which may be from another visit
            encounter = _outside(weights[-1].observation.get("encounter"))
    elements: About = {
        "status": "preliminary" if stated.get("status") in ("in-progress", "stopped") else "final",
        "subject": subject or {"display": "Not stated"},  # R4 requires one
        "occurrenceDateTime": when or str(today()),
    }
    if encounter:
        elements["encounter"] = encounter
    if basis := [reference for each in (response, *readings) if each and (reference := each.entry.reference())]:
        elements["basis"] = basis
    if (subject or encounter) and (contained := _contained(stated, [subject, encounter])):
        elements["contained"] = contained
    return elements


def _outside(reference: ResourceReference | None) -> ResourceReference | None:
    """Not one to a contained resource, which would mean nothing in the assessment."""
    return None if not reference or reference.get("reference", "").startswith("#") else reference


def _contained(response: QuestionnaireResponse, copied: object) -> list[AnyResource]:
    """The contained resources that are referred to, and those that they refer to. R4 allows no others."""
    available = {f"#{each.get('id')}": each for each in response.get("contained", ())}
    found: dict[str, AnyResource] = {}
    wanted = list(_local_references(copied))
    while wanted:
        if (reference := wanted.pop()) not in available:
            raise InvalidAnswers.at(None, "QuestionnaireResponse.contained: Lacks a resource that is referred to.")
        if reference not in found:
            found[reference] = available[reference]
            wanted += _local_references(found[reference])
    return list(found.values())


def _local_references(element: object) -> Iterator[str]:
    """In something that will be copied as it came, and so must be JSON that others can read."""
    if isinstance(element, float) and not isfinite(element):
        raise InvalidAnswers.at(None, "The subject and the encounter must hold no NaN or Infinity.")
    if isinstance(element, dict):
        if isinstance(reference := element.get("reference"), str) and reference.startswith("#") and reference != "#":
            yield reference
        element = list(element.values())
    if isinstance(element, list):
        for each in element:
            yield from _local_references(each)
