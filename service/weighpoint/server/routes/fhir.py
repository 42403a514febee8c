"""FHIR R4: each task's Questionnaire and `$assess`, and what a client needs to find them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import Annotated, Any, get_args

from fastapi import Depends, FastAPI, HTTPException, Query, Request, Response
from fastapi.responses import JSONResponse
from pydantic import Field
from pydantic.json_schema import SkipJsonSchema
from pydantic_core import to_json

from weighpoint import __version__
from weighpoint.errors import InvalidAnswers
from weighpoint.fhir import capabilities
from weighpoint.fhir.assessment import RiskAssessment, risk_assessment
from weighpoint.fhir.bundle import Body
from weighpoint.fhir.capabilities import ASSESS, CapabilityStatement, Found, OperationDefinition, Searchset
from weighpoint.fhir.examples import examples
from weighpoint.fhir.questionnaire import Questionnaire, questionnaire
from weighpoint.fhir.request import AssessRequest, read_request
from weighpoint.fhir.skim import skim
from weighpoint.fhir.steps import at_once
from weighpoint.server.batcher import BodyOrError, Endpoint
from weighpoint.server.problems import FHIR_JSON
from weighpoint.server.routes import ModelChoice, reference, takes
from weighpoint.server.runner import Runner
from weighpoint.server.service import Service
from weighpoint.server.turns import ResponseInTurns, check_values, is_small
from weighpoint.tasks import TASKS
from weighpoint.tasks.reply import Rejection, Reply
from weighpoint.tasks.task import Task

JSON_FORMATS = ("json", "application/json", FHIR_JSON)
Ids = Annotated[str | None, Query(alias="_id")]


class FhirResponse(JSONResponse):
    media_type = FHIR_JSON


class AssessOptions(ModelChoice):
    """FHIR clients add the last two to any request."""

    format: SkipJsonSchema[str] = Field("json", alias="_format")
    pretty: SkipJsonSchema[str] = Field("false", alias="_pretty")


async def require_json(request: Request) -> None:
    wanted = request.query_params.get("_format", "json").partition(";")[0]
    if wanted.replace(" ", "+") not in JSON_FORMATS:  # a query's + arrives as a space
        raise HTTPException(406, "The only _format is json.")


AS_FHIR: dict[str, Any] = {"tags": ["fhir"], "response_class": FhirResponse}
READ: dict[str, Any] = AS_FHIR | {"dependencies": [Depends(require_json)]}


def add_routes(app: FastAPI, service: Service) -> None:
    for task in TASKS.values():
        name = task.name.replace("-", "_")
        _add_questionnaire(app, service, task, f"{name}_questionnaire")
        _add_assess(app, service, task, f"/fhir/{task.name}/$assess", operation_id=f"assess_{name}")
        _add_assess(app, service, task, f"/fhir/Questionnaire/{task.name}/$assess", include_in_schema=False)

    @app.get("/fhir/metadata", operation_id="capabilities", summary="The CapabilityStatement", **READ)
    async def metadata() -> CapabilityStatement:
        return capabilities.capability_statement(__version__)

    @app.get("/fhir/Questionnaire", operation_id="search_questionnaires", summary="Find a Questionnaire", **READ)
    async def questionnaires(request: Request, url: str | None = None, ids: Ids = None) -> Searchset:
        return _search([questionnaire(service.predictor.select(task)) for task in TASKS], request, url, ids)

    @app.get(
        "/fhir/OperationDefinition/assess",
        operation_id="assess_definition",
        summary="The definition of $assess",
        **READ,
    )
    async def definition() -> OperationDefinition:
        return ASSESS

    @app.get(
        "/fhir/OperationDefinition", operation_id="search_operations", summary="Find an OperationDefinition", **READ
    )
    async def definitions(request: Request, url: str | None = None, ids: Ids = None) -> Searchset:
        return _search([ASSESS], request, url, ids)


def _search(resources: Iterable[Found], request: Request, url: str | None, ids: str | None) -> Searchset:
    address = request.url.remove_query_params([*request.query_params.keys() - {"url", "_id"}])  # shows what applied
    if request.headers.get("x-forwarded-proto") == "https":  # from a proxy that holds the TLS
        address = address.replace(scheme="https")
    return capabilities.search(resources, url, ids, str(address.replace(query="")), address.query)


def _add_questionnaire(app: FastAPI, service: Service, task: Task[Any], operation_id: str) -> None:
    @app.get(
        f"/fhir/Questionnaire/{task.name}",
        operation_id=operation_id,
        summary=f"{task.title}: the Questionnaire",
        **READ,
    )
    async def get_questionnaire(model: str | None = None) -> Questionnaire:
        """With `model`, as that model asks it."""
        return questionnaire(service.predictor.select(task.name, model))


def _assessments(
    service: Service, task: Task[Any], addressed: str | None, documents: Sequence[bytes]
) -> list[BodyOrError]:
    """A fault in one document, or in its assessment, costs the others nothing."""
    outcomes: dict[int, BodyOrError] = {}
    requests: defaultdict[Runner, dict[int, AssessRequest]] = defaultdict(dict)
    for place, document in enumerate(documents):
        try:
            request = at_once(read_request(document, task))
            requests[service.runner(task.name, _model(addressed, request))][place] = request
        except Exception as error:
            outcomes[place] = _detached(error)
    for runner, own in requests.items():
        results = runner.run([each.answers.given for each in own.values()])
        for (place, request), result in zip(own.items(), results, strict=True):
            try:
                outcomes[place] = _assessment(runner, request, result)
            except Exception as error:
                outcomes[place] = _detached(error)
    return [outcomes[place] for place in range(len(documents))]


def _large_assessment(
    service: Service, task: Task[Any], addressed: str | None, document: bytes
) -> Iterator[bytes | None]:
    remainder = yield from skim(document)
    check_values(remainder, "Send fewer of the patient's measurements.")
    request = yield from read_request(remainder, task)
    yield None
    runner = service.runner(task.name, _model(addressed, request))
    yield _assessment(runner, request, *runner.run([request.answers.given]))


def _model(addressed: str | None, request: AssessRequest) -> str | None:
    if addressed and request.model and request.model != addressed:
        raise InvalidAnswers.at(None, "The query and the Parameters must not name different models.")
    return request.model or addressed


def _assessment(runner: Runner, request: AssessRequest, result: Reply | Rejection) -> bytes:
    if isinstance(result, Rejection):
        raise request.answers.with_hints(result.as_error())
    model = runner.selection.models[result.model.name]
    return to_json(risk_assessment(model, result, request.about, request.answers.notes))


def _detached(error: Exception) -> Exception:
    """A refusal afresh, since its traceback would keep every document of the run in memory."""
    return InvalidAnswers(error.errors, error.cautions) if isinstance(error, InvalidAnswers) else error


def _add_assess(app: FastAPI, service: Service, task: Task[Any], path: str, **options: Any) -> None:
    service.add_fast_route(endpoint := Endpoint(path, task.name, FHIR_JSON, partial(_assessments, service, task)))
    body = {"oneOf": [reference(kind.__name__) for kind in get_args(Body)]}
    shown = {title: {"value": example} for title, example in examples(task).items()}

    @app.post(
        path,
        summary=f"{task.title}: a RiskAssessment",
        description=f"{ASSESS['description']} FHIR clients call it at `/fhir/Questionnaire/{task.name}/$assess`.",
        response_model=RiskAssessment,
        openapi_extra=takes(AssessOptions, body, FHIR_JSON, examples=shown),
        **AS_FHIR,
        **options,
    )
    async def assess(request: Request) -> Response:
        await require_json(request)
        model = AssessOptions.read(request).model
        if is_small(request):
            return await service.batcher(endpoint, model).respond(request)
        return ResponseInTurns(request, service, partial(_large_assessment, service, task, model), FHIR_JSON)
