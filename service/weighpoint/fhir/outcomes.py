"""An error as an OperationOutcome."""

from http import HTTPStatus
from typing import Literal, NotRequired

from typing_extensions import TypedDict

from weighpoint.errors import Caution, FieldError, InvalidAnswers
from weighpoint.fhir.datatypes import CodeableConcept

ISSUE_CODES = {
    401: "login",
    404: "not-found",
    405: "not-supported",
    406: "not-supported",
    408: "timeout",
    413: "too-long",
    415: "not-supported",
    500: "exception",
    503: "throttled",
}
CAUTION_SEVERITIES: dict[str, Literal["warning", "information"]] = {"urgent": "warning", "advice": "information"}


class Issue(TypedDict):
    severity: Literal["error", "warning", "information"]
    code: str
    diagnostics: str
    details: NotRequired[CodeableConcept]


class OperationOutcome(TypedDict):
    resourceType: Literal["OperationOutcome"]
    issue: list[Issue]


def operation_outcome(
    status: HTTPStatus, detail: str, errors: list[FieldError], cautions: list[Caution]
) -> OperationOutcome:
    """The errors come first, since many clients show only the first issue."""
    whole: Issue = {"severity": "error", "code": ISSUE_CODES.get(status, "invalid"), "diagnostics": detail}
    issues = [_error(each) for each in errors] or [whole]
    return {"resourceType": "OperationOutcome", "issue": [*issues, *map(_caution, cautions)]}


def _error(error: FieldError) -> Issue:
    return {
        "severity": "error",
        "code": "invalid",
        "diagnostics": str(InvalidAnswers([error])),
        "details": {"coding": [{"system": "urn:weighpoint:error", "code": error["code"]}]},
    }


def _caution(caution: Caution) -> Issue:
    return {
        "severity": CAUTION_SEVERITIES[caution.severity],
        "code": "informational",
        "diagnostics": caution.detail,
        "details": {"coding": [{"system": "urn:weighpoint:caution", "code": caution.code}], "text": caution.detail},
    }
