"""The Patient: which of a record's is to be read, whether they can be assessed, and their sex."""

from typing import Any, Literal, Required

from pydantic import TypeAdapter

from weighpoint.errors import InvalidAnswers
from weighpoint.fhir.datatypes import (
    DateTime,
    Element,
    Entry,
    Many,
    Modifiable,
    Resource,
    ResourceReference,
    part,
    parts,
)
from weighpoint.fhir.subjects import links_of, names_of

US_CORE = "http://hl7.org/fhir/us/core/StructureDefinition/"
SEX_EXTENSIONS = ("us-core-birthsex", "us-core-individual-sex", "us-core-sex")
"""In order of preference, since the growth references are by sex at birth."""
_SEXES = dict.fromkeys(["female", "F", "248152002"], "female") | dict.fromkeys(["male", "M", "248153007"], "male")


class Link(Modifiable):
    other: ResourceReference
    type: Literal["replaced-by", "replaces", "refer", "seealso"]


class Patient(Resource, Element, total=False):
    resourceType: Required[Literal["Patient"]]
    identifier: Many[dict[str, Any]]
    active: bool
    gender: str
    birthDate: DateTime
    deceasedBoolean: bool
    deceasedDateTime: DateTime
    _deceasedDateTime: Element
    link: Many[Link]


_PATIENT = TypeAdapter(Patient)


def the_patient(entries: list[Entry]) -> tuple[Entry, Patient]:
    """A batch of searches may repeat the Patient, and a merged record holds those that were linked to it."""
    patients = {entry: entry.read(_PATIENT) for entry in entries}
    chosen = min(patients, key=lambda each: (_is_retired(patients[each]), _has_link(patients[each], "refer")))
    known_as = {name for _, name in names_of(chosen)}
    links = {name for _, name in links_of(chosen)}
    for entry, patient in patients.items():
        is_copy = entry.resource | {"meta": None} == chosen.resource | {"meta": None}
        is_linked = any(name in links for _, name in names_of(entry)) or any(
            name in known_as for _, name in links_of(entry)
        )
        if not (is_copy or is_linked):
            raise _refusal(entry, "Is a second Patient. A Bundle must be about one patient.", "invalid")
        if patient.get("deceasedBoolean") or patient.keys() & {"deceasedDateTime", "_deceasedDateTime"}:
            raise _refusal(entry, "The patient is recorded as deceased, and only the living are assessed.")
        if not (_is_retired(patient) or _has_link(patient, "refer")) and _differ(patient, patients[chosen]):
            raise _refusal(entry, "Is linked to a Patient of another sex or birthDate. Send one.", "invalid")
    if _has_link(patients[chosen], "replaced-by"):
        raise _refusal(chosen, "Has been replaced. Send the record of the Patient that its replaced-by link names.")
    if _is_retired(patients[chosen]):
        raise _refusal(chosen, "Is not active, so the record may be out of date. Send the one that is in use.")
    return chosen, patients[chosen]


def check_contained_subject(response: Entry) -> None:
    """A Patient there answers nothing, but may still be one who cannot be assessed."""
    subject = part(response.resource.get("subject"), "reference")
    for place, each in enumerate(parts(response.resource, "contained")):
        if part(each, "resourceType") == "Patient" and subject == f"#{each.get('id')}":
            the_patient([Entry(each, f"{response.path}.contained.{place}")])


def sex_of(patient: Patient) -> tuple[str, str] | None:
    """The sex, and the element that gave it. An administrative gender is the last resort."""
    extensions = {str(each.get("url")): each for each in patient.get("extension", ())}
    for name in SEX_EXTENSIONS:
        extension = extensions.get(US_CORE + name, {})
        if sex := _SEXES.get(str(extension.get("valueCode") or part(extension.get("valueCoding"), "code"))):
            return sex, f"the extension {name}"
    if patient.get("gender") in ("female", "male"):
        return patient["gender"], "the administrative gender"
    return None


def _has_link(patient: Patient, kind: str) -> bool:
    return any(link["type"] == kind for link in patient.get("link", ()))


def _is_retired(patient: Patient) -> bool:
    return patient.get("active") is False or _has_link(patient, "replaced-by")


def _differ(first: Patient, second: Patient) -> bool:
    sexes = {found[0] for each in (first, second) if (found := sex_of(each))}
    return len(sexes) > 1 or len({each["birthDate"] for each in (first, second) if "birthDate" in each}) > 1


def _refusal(entry: Entry, detail: str, code: str = "not_covered") -> InvalidAnswers:
    return InvalidAnswers.at(None, f"{entry.path}: {detail}", code)
