"""Unpacking a Bundle or Parameters into the resources that may be read."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal, Required, cast

from pydantic import TypeAdapter

from weighpoint.errors import InvalidAnswers
from weighpoint.fhir.codes import PREGNANT, codes_in, measure_of
from weighpoint.fhir.datatypes import AnyResource, Entry, Many, Modifiable, Resource, part
from weighpoint.fhir.response import QuestionnaireResponse, Response
from weighpoint.fhir.steps import Steps
from weighpoint.fhir.subjects import split_reference
from weighpoint.fhir.versions import Version, current


class BundleLink(Modifiable, total=False):
    relation: str


class BundleRequest(Modifiable, total=False):
    method: str
    url: str


class BundleResponse(Modifiable, total=False):
    etag: str
    lastModified: str


class BundleEntry(Modifiable, total=False):
    fullUrl: str
    resource: AnyResource | None
    request: BundleRequest
    response: BundleResponse


class Bundle(Resource, total=False):
    """One Patient, their Observations and Conditions, and a QuestionnaireResponse for the rest. Others are ignored."""

    resourceType: Required[Literal["Bundle"]]
    type: str
    link: Many[BundleLink]
    entry: Many[BundleEntry]


class Parameter(Modifiable, total=False):
    name: Required[Literal["response", "data", "model"]]
    resource: AnyResource | None
    valueString: str


class Parameters(Resource, total=False):
    """`response` is a QuestionnaireResponse, `data` a Bundle, and `model` a name from `/models`."""

    resourceType: Required[Literal["Parameters"]]
    parameter: Required[Many[Parameter]]


Body = QuestionnaireResponse | Bundle | Parameters
RESOURCE_PARAMETERS = {"response": "QuestionnaireResponse", "data": "Bundle"}
_BUNDLE = TypeAdapter(Bundle)


@dataclass
class Contents:
    response: Response | None
    """One that is in no Bundle."""
    bundles: list[tuple[Bundle, str]]
    """Each with its path, nested ones too."""
    model: str | None = None

    @property
    def has_next_page(self) -> bool:
        return any(link.get("relation") == "next" for bundle, _ in self.bundles for link in bundle.get("link", ()))

    def resources(self) -> Steps[Mapping[str, list[Entry]]]:
        """By type, those of the Bundles that are read, each in its current version."""
        versions: list[Version] = []
        read: dict[Entry, str] = {}
        for version in (each for bundle, path in self.bundles for each in _versions(bundle, path)):
            versions.append(version)
            if is_read(version.entry.resource):
                read[version.entry] = version.name
            yield
        names, by_kind = {*read.values()}, defaultdict(list)
        for entry in current(each for each in versions if each.name in names):
            if entry in read:
                by_kind[entry.kind].append(entry)
        return by_kind


def is_read(resource: object) -> bool:
    match part(resource, "resourceType"):
        case "Observation":
            return bool(measure_of(resource))
        case "Condition":
            return bool(codes_in(part(resource, "code")) & PREGNANT)
        case kind:
            return kind in ("Patient", *RESOURCE_PARAMETERS.values())


def unpack(body: Body) -> Contents:
    if body["resourceType"] == "QuestionnaireResponse":
        return Contents(Response(body, Entry(cast(AnyResource, body), "QuestionnaireResponse")), [])
    if body["resourceType"] == "Bundle":
        return Contents(None, [*_bundles(body, "Bundle")])
    return _parameters(body["parameter"])


def _parameters(parameters: list[Parameter]) -> Contents:
    contents = Contents(None, [])
    for place, parameter in enumerate(parameters):
        path, kind = f"Parameters.parameter.{place}", RESOURCE_PARAMETERS.get(parameter["name"])
        entry = Entry(parameter.get("resource") or {}, f"{path}.resource")
        if not kind:
            if contents.model or not parameter.get("valueString"):
                raise InvalidAnswers.at(None, f"{path}: The model must be given once, as a valueString.")
            contents.model = parameter["valueString"]
        elif entry.kind != kind:
            raise InvalidAnswers.at(None, f"{path}: Must have a {kind} as its resource.")
        elif kind == "Bundle":
            contents.bundles += _bundles(entry.read(_BUNDLE), entry.path)
        elif contents.response:
            raise InvalidAnswers.at(None, f"{entry.path}: Is a second QuestionnaireResponse. Send one.")
        else:
            contents.response = Response.of(entry)
    return contents


def _bundles(bundle: Bundle, path: str) -> Iterator[tuple[Bundle, str]]:
    yield bundle, path
    for place, each in enumerate(bundle.get("entry", ())):
        if (resource := each.get("resource")) and resource.get("resourceType") == "Bundle":
            nested = Entry(resource, f"{path}.entry.{place}.resource")
            yield from _bundles(nested.read(_BUNDLE), nested.path)


def _versions(bundle: Bundle, path: str) -> Iterator[Version]:
    for place, each in enumerate(bundle.get("entry", ())):
        resource, request, response = each.get("resource") or {}, each.get("request", {}), each.get("response", {})
        is_deleted = request.get("method") == "DELETE"
        if not (resource or is_deleted):
            continue
        entry = Entry(resource, f"{path}.entry.{place}.resource", each.get("fullUrl", ""))
        server, name = split_reference(entry.full_url)
        if resource.get("id"):
            name = f"{entry.kind}/{resource['id']}"
        elif is_deleted and request.get("url"):
            name = split_reference(request["url"])[1]
        meta = resource.get("meta")
        yield Version(
            entry,
            name,
            server,
            version_id=str(part(meta, "versionId") or response.get("etag", "").removeprefix("W/").strip('"')),
            updated=str(part(meta, "lastUpdated") or response.get("lastModified", "")),
            is_deleted=is_deleted,
            in_history=bundle.get("type") == "history",
        )
