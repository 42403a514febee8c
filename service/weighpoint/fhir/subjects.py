"""Whether a record's resources are all about one patient."""

import json
import re
from urllib.parse import parse_qsl

from weighpoint.errors import InvalidAnswers
from weighpoint.fhir.datatypes import Entry, part, parts

_ADDRESS = re.compile(r"(https?://.*/)([A-Za-z]+/[^/]+)")
Name = tuple[str, str]
"""A server's base, if it is known, and how a resource is found there."""


def check_subjects(patients: list[Entry], others: list[Entry]) -> None:
    """`patients` are all one person. A name with no server may be on any one."""
    own = {name for each in patients for name in names_of(each)}
    linked = {name for each in patients for name in links_of(each)}
    subjects = {name for each in others if (name := _subject(each))}
    servers = {server for server, _ in own | (subjects - linked) if server}
    strangers = {name for _, name in subjects} - {name for _, name in own | linked}
    if len(servers) > 1 or len(strangers) > (0 if patients else 1):
        raise InvalidAnswers.at(None, "A Bundle must be about one patient, but its resources' subjects differ.")


def names_of(patient: Entry) -> set[Name]:
    """Every way to refer to them. A search may give an identifier's value without its system."""
    identifiers = parts(patient.resource, "identifier")
    return {
        split_reference(patient.full_url),
        ("", f"Patient/{patient.resource.get('id')}"),
        *(("", _identified(each)) for each in identifiers),
        *(("", f"identifier={part(each, 'value')}") for each in identifiers),
    } - {("", "")}


def links_of(patient: Entry) -> set[Name]:
    """The other records of the same person, as after a merge."""
    return {name for link in parts(patient.resource, "link") if (name := _target(part(link, "other"), patient))}


def split_reference(reference: str) -> Name:
    unversioned = reference.partition("/_history/")[0]
    address = _ADDRESS.fullmatch(unversioned)
    return (address[1], address[2]) if address else ("", unversioned)


def _subject(entry: Entry) -> Name | None:
    return _target(entry.resource.get("subject"), entry)


def _target(element: object, entry: Entry) -> Name | None:
    """Of a Reference in this entry."""
    if not (reference := str(part(element, "reference") or "")):
        return ("", _identified(identifier)) if (identifier := part(element, "identifier")) else None
    if reference.startswith("#"):  # which means something else in each resource
        contained = (each for each in parts(entry.resource, "contained") if part(each, "id") == reference[1:])
        return "", json.dumps([each | {"id": None} for each in contained], sort_keys=True)
    if reference.startswith("Patient?"):
        return "", _searched(reference)
    server, name = split_reference(reference)
    return server or (split_reference(entry.full_url)[0] if name.startswith("Patient/") else ""), name


def _searched(conditional: str) -> str:
    """A search by anything but one id or identifier matches no name, since only a server could run it."""
    match parse_qsl(conditional.partition("?")[2]):
        case [("_id", wanted)]:
            return f"Patient/{wanted}"
        case [("identifier", wanted)]:
            return f"identifier={wanted}"
    return conditional


def _identified(identifier: object) -> str:
    return f"identifier={part(identifier, 'system') or ''}|{part(identifier, 'value')}"
