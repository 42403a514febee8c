"""The data types that resources share, and how a resource that breaks them is refused."""

from dataclasses import dataclass
from typing import Annotated, Any, Required, TypeVar

from pydantic import AfterValidator, ConfigDict, FailFast, Field, TypeAdapter, ValidationError, with_config
from pydantic_core import PydanticCustomError
from typing_extensions import TypedDict

from weighpoint.errors import InvalidAnswers, field_error
from weighpoint.fhir.dates import is_date_time
from weighpoint.forms.form import MAX_FIELDS

UCUM, LOINC, SNOMED = "http://unitsofmeasure.org", "http://loinc.org", "http://snomed.info/sct"
_ERROR_CODES = {"json_invalid": "invalid_json", "missing": "required"}


def refusal(failure: ValidationError, *within: object) -> InvalidAnswers:
    """Each fault under its path, and none with what was sent."""
    errors = []
    for problem in failure.errors(include_input=False)[:MAX_FIELDS]:
        detail = f"{'.'.join(map(str, (*within, *problem['loc'])))}: {problem['msg']}."
        errors.append(field_error(None, detail.removeprefix(": "), _ERROR_CODES.get(problem["type"], "invalid")))
    return InvalidAnswers(errors)


def _a_date(text: str) -> str:
    if not is_date_time(text):
        raise PydanticCustomError("invalid", "Must be a date, or a date with a time and its zone")
    return text


def _absent(modifier: object) -> object:
    if modifier:
        raise PydanticCustomError("invalid", "Is not understood, and could change the meaning of what it is on")
    return modifier


DateTime = Annotated[str, AfterValidator(_a_date)]
Modifier = Annotated[Any, AfterValidator(_absent), Field(description="Refused: none is understood.")]
AnyResource = dict[str, Any]
Kind = TypeVar("Kind")
Many = Annotated[list[Kind], FailFast()]
"""A list that is read. An error for each of a long one's members would take far more memory than they do."""


@with_config(ConfigDict(strict=True, allow_inf_nan=False))
class Modifiable(TypedDict, total=False):
    modifierExtension: Modifier


class Resource(Modifiable, total=False):
    id: str | None
    implicitRules: Modifier


class Element(TypedDict, total=False):
    extension: Many[dict[str, Any]]


class Coding(Element, total=False):
    system: str
    version: str
    code: str
    display: str


class CodeableConcept(TypedDict, total=False):
    coding: list[Coding]
    text: str


class Quantity(Element, total=False):
    value: float
    comparator: str | None
    unit: str | None
    system: str | None
    code: str | None


class Period(TypedDict, total=False):
    start: DateTime
    end: DateTime


class ResourceReference(Element, total=False):
    """FHIR's Reference."""

    reference: str
    type: str
    identifier: dict[str, Any]
    display: str


class Extension(TypedDict, total=False):
    url: Required[str]
    valueBoolean: bool
    valueDate: str
    valueDecimal: float
    valueString: str
    valueCoding: Coding
    extension: list["Extension"]


@dataclass(eq=False)
class Entry:
    """A resource as it came. Most of a hospital's are never used, so one is validated only when it is read."""

    resource: AnyResource
    path: str
    full_url: str = ""

    @property
    def kind(self) -> str:
        return str(self.resource.get("resourceType"))

    def read(self, adapter: TypeAdapter[Kind]) -> Kind:
        try:
            return adapter.validate_python(self.resource)
        except ValidationError as failure:
            raise refusal(failure, self.path) from None

    def reference(self) -> ResourceReference | None:
        if self.resource.get("id"):
            return {"reference": f"{self.kind}/{self.resource['id']}"}
        return {"reference": self.full_url} if self.full_url else None


def part(element: object, name: str) -> Any:
    """Of an element that has not been validated, and so may be anything."""
    return element.get(name) if isinstance(element, dict) else None


def parts(element: object, name: str) -> list[Any]:
    return found if isinstance(found := part(element, name), list) else []
