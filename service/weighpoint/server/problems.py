"""Errors as HTTP replies: RFC 9457 problem details, or an OperationOutcome under `/fhir`."""

from collections.abc import Mapping
from http import HTTPStatus

from pydantic import Field
from pydantic_core import to_json
from starlette.responses import Response

from weighpoint.errors import FieldError, InvalidAnswers, WeighpointError
from weighpoint.fhir.outcomes import operation_outcome
from weighpoint.replies import Result, when_it_applies

PROBLEM_JSON, FHIR_JSON = "application/problem+json", "application/fhir+json"
HEADERS = {401: {"www-authenticate": "Bearer"}, 503: {"retry-after": "1"}}


class Problem(Result):
    type: str = "about:blank"
    title: str
    status: int
    detail: str = Field(description="Never repeats an answer.")
    errors: list[FieldError] | None = when_it_applies("With a 422: each bad field, and what it allows.")


class Refusal(WeighpointError):
    def __init__(self, status: int, detail: str) -> None:
        super().__init__(detail)
        self.status = status


def problem_response(error: Exception, path: str, headers: Mapping[str, str] | None = None) -> Response:
    if not isinstance(error, WeighpointError):
        error = Refusal(500, "The service failed. Its log has this reply's X-Request-ID.")
    status = HTTPStatus(error.status)
    errors = error.errors if isinstance(error, InvalidAnswers) else None
    detail = "The request is not valid. See `errors`." if errors else str(error)
    headers = headers or HEADERS.get(status)
    if path.startswith("/fhir/"):
        return Response(to_json(operation_outcome(status, detail, errors or [])), status, headers, FHIR_JSON)
    problem = Problem(title=status.phrase, status=status, detail=detail, errors=errors)
    return Response(to_json(problem), status, headers, PROBLEM_JSON)
