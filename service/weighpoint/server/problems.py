"""Errors as HTTP replies: RFC 9457 problem details, or an OperationOutcome under `/fhir`."""

from http import HTTPStatus

from fastapi import Request, Response
from fastapi.exception_handlers import http_exception_handler
from fastapi.exceptions import RequestValidationError
from pydantic import Field
from pydantic_core import to_json
from starlette._utils import get_route_path
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from weighpoint.errors import Caution, FieldError, InvalidAnswers, WeighpointError, field_error
from weighpoint.fhir.outcomes import operation_outcome
from weighpoint.forms.form import MAX_FIELDS, MAX_NAME
from weighpoint.server.logs import log_failure
from weighpoint.tasks import TASKS
from weighpoint.tasks.reply import Result, when_any, when_it_applies

PROBLEM_JSON, FHIR_JSON = "application/problem+json", "application/fhir+json"
HEADERS = {401: {"www-authenticate": "Bearer"}, 415: {"accept-encoding": "identity"}, 503: {"retry-after": "1"}}
EXPECTED = (WeighpointError, HTTPException, RequestValidationError)
FAULTS = {status for status in HTTPStatus if status >= HTTPStatus.BAD_REQUEST}
CLIENT_LEFT = 499  # nginx's code


class Problem(Result):
    type: str = "about:blank"
    title: str
    status: int
    detail: str = Field(description="Never repeats an answer.")
    errors: list[FieldError] | None = when_it_applies("With a 422: each bad field, and what it allows.")
    cautions: list[Caution] = when_any("With a 422: those of the person who was refused.")


async def handle(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException) and not (isinstance(error.detail, str) and error.status_code in FAULTS):
        # From a route that a user added, and no problem document can hold it.
        return await http_exception_handler(request, error)
    return problem_response(error, get_route_path(request.scope))


def problem_response(error: Exception, path: str, request_id: bytes = b"") -> Response:
    """An error that nobody expected is logged too."""
    status, detail, errors, headers = 422, "The request is not valid. See `errors`.", None, None
    cautions: list[Caution] = []
    match error:
        case InvalidAnswers():
            errors, cautions = error.errors, error.cautions
        case RequestValidationError():  # FastAPI's own reply would echo the input
            places = ((".".join(map(str, each["loc"])), each["msg"]) for each in error.errors()[:MAX_FIELDS])
            errors = [field_error(None, f"{place[:MAX_NAME]}: {message}.") for place, message in places]
        case WeighpointError():
            status, detail = error.status, str(error)
        case HTTPException():
            status, detail, headers = error.status_code, str(error.detail), error.headers
            if detail in ("Not Found", "Method Not Allowed"):
                detail = f"No such route and method. /docs lists them all, for the tasks {', '.join(TASKS)}."
        case ClientDisconnect():
            return Response(status_code=CLIENT_LEFT)
        case _:
            log_failure(error, request_id.decode())
            status, detail = 500, "The service failed. Its log has this reply's X-Request-ID."
    status, headers = HTTPStatus(status), headers or HEADERS.get(status)
    if path.startswith("/fhir/"):
        outcome = operation_outcome(status, detail, errors or [], cautions)
        return Response(to_json(outcome), status, headers, FHIR_JSON)
    problem = Problem(title=status.phrase, status=status, detail=detail, errors=errors, cautions=cautions)
    return Response(to_json(problem), status, headers, PROBLEM_JSON)
