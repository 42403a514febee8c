"""The body of `$assess`, as a form's answers and what the assessment will say that it is about."""

from codecs import BOM_UTF8
from collections.abc import Iterator
from math import isfinite
from typing import Annotated, Any, Literal, NamedTuple, NotRequired, cast

from pydantic import Discriminator, TypeAdapter, ValidationError
from typing_extensions import TypedDict

from weighpoint.errors import InvalidAnswers
from weighpoint.fhir.bundle import Bundle, Contents, Parameters
from weighpoint.fhir.datatypes import AnyResource, Entry, ResourceReference, refusal
from weighpoint.fhir.dates import is_before, today
from weighpoint.fhir.observations import Reading
from weighpoint.fhir.response import Answers, Faults, QuestionnaireResponse, answers_in
from weighpoint.fhir.subjects import check_one_patient
from weighpoint.forms.form import MAX_FIELDS, Form
from weighpoint.tasks.body import WEIGHT_LOINC
from weighpoint.tasks.task import Task

Body = QuestionnaireResponse | Bundle | Parameters
_BODY: TypeAdapter[Body] = TypeAdapter(Annotated[Body, Discriminator("resourceType")])
_NO_RESPONSE: QuestionnaireResponse = {"resourceType": "QuestionnaireResponse"}


class About(TypedDict):
    """The elements of a RiskAssessment that come from its request."""

    status: Literal["preliminary", "final"]
    subject: ResourceReference
    occurrenceDateTime: str
    encounter: NotRequired[ResourceReference]
    basis: NotRequired[list[ResourceReference]]
    contained: NotRequired[list[AnyResource]]


class AssessRequest(NamedTuple):
    answers: Answers
    model: str | None
    about: About


def read_request(document: bytes, task: Task[Any]) -> AssessRequest:
    """Raises `InvalidAnswers`. Answers that are merely bad are left for the form to refuse."""
    try:
        body = _BODY.validate_json(document.removeprefix(BOM_UTF8))
    except ValidationError as failure:
        problem = failure.errors(include_input=False)[0]
        if not problem["loc"] and problem["type"] != "json_invalid":  # whose message could repeat what was sent
            detail = "The resourceType must be QuestionnaireResponse, Bundle or Parameters."
            raise InvalidAnswers.at(None, detail, "not_a_form") from None
        raise refusal(failure) from None
    contents = Contents(task.name)
    contents.add(body, Entry(cast(AnyResource, body), body["resourceType"]))
    response = contents.response or _NO_RESPONSE
    answers, faults = answers_in(response, task.form)
    used: dict[str, Reading] = {}
    if record := contents.record:
        check_one_patient(contents.patients, [*filter(None, [contents.response_entry]), *record.observations])
        authored = (response.get("authored") or today()) if contents.response else None
        used = record.complete(task.form, answers, faults, authored)
    if faults:
        raise _with_the_forms_own(faults, task.form, answers)
    return AssessRequest(answers, contents.model, _about(contents, response, used))


def _with_the_forms_own(faults: Faults, form: type[Form], answers: Answers) -> InvalidAnswers:
    errors = list(faults.values())
    try:
        form.read(answers)
    except InvalidAnswers as invalid:
        errors += [each for each in invalid.errors if each["pointer"][2:] not in faults]
    return InvalidAnswers(errors[:MAX_FIELDS])


def _about(contents: Contents, response: QuestionnaireResponse, used: dict[str, Reading]) -> About:
    subject, encounter, when = response.get("subject"), response.get("encounter"), response.get("authored")
    if contents.patients:
        subject = subject or contents.patients[0].reference()
    for reading in used.values():
        subject = subject or _outside(reading.observation.get("subject"))
    if weighing := used.get(WEIGHT_LOINC):
        if not when or is_before(when, weighing.effective):
            when = weighing.effective
        if not contents.response:  # which may be from another visit
            encounter = _outside(weighing.observation.get("encounter"))
    about: About = {
        "status": "preliminary" if response.get("status") in ("in-progress", "stopped") else "final",
        "subject": subject or {"display": "Not stated"},  # R4 requires one
        "occurrenceDateTime": when or today(),
    }
    if encounter:
        about["encounter"] = encounter
    sources = [*filter(None, [contents.response_entry]), *(reading.entry for reading in used.values())]
    if basis := [*filter(None, map(Entry.reference, sources))]:
        about["basis"] = basis
    if (subject or encounter) and (contained := _contained(response, [subject, encounter])):
        about["contained"] = contained
    return about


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
