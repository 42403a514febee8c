"""The FastAPI app, and what is wrapped around it."""

import asyncio
from functools import partial
from pathlib import Path
from typing import Any

import msgspec
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.openapi.docs import get_swagger_ui_html
from fastapi.responses import FileResponse, PlainTextResponse
from fastapi.staticfiles import StaticFiles
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4
from starlette.exceptions import HTTPException
from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp

from weighpoint import __version__
from weighpoint.errors import InvalidAnswers, WeighpointError, field_error
from weighpoint.form import MAX_FIELDS, MAX_NAME
from weighpoint.replies import Result
from weighpoint.server import metrics, schema
from weighpoint.server.gateway import Gateway
from weighpoint.server.problems import Refusal, problem_response
from weighpoint.server.service import Service
from weighpoint.server.settings import Settings
from weighpoint.server.task_routes import add_task_routes, reference
from weighpoint.tasks import TASKS

PAGE = Path(__file__).with_name("page")
PAGE_POLICY = {"content-security-policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'"}
LARGE_BATCHES_AT_ONCE = 2


class ModelSummary(Result):
    task: str
    name: str
    version: str
    default: bool
    summary: str
    trained_on: str


class Models(Result):
    models: list[ModelSummary]


class Health(Result):
    status: str = "ok"


def create_app(settings: Settings) -> ASGIApp:
    service = Service(settings)
    app: ASGIApp = Gateway(create_api(service), service)
    if settings.tracing:
        from weighpoint.server.tracing import Tracing

        app = Tracing(app)
    if origins := settings.cors_origins.replace(",", " ").split():
        ours = ["Authorization", "X-Request-ID"]
        app = CORSMiddleware(app, origins, ["GET", "POST"], ours, expose_headers=["X-Request-ID", "Retry-After"])
    return app


def create_api(service: Service) -> FastAPI:
    app = FastAPI(
        title="Weighpoint",
        version=__version__,
        summary="Obesity level and diet adherence from questionnaires. No reply is a diagnosis.",
        lifespan=service.lifespan,
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},  # it records inputs
        exception_handlers=dict.fromkeys(
            [WeighpointError, HTTPException, RequestValidationError, Exception], _as_problem
        ),
    )
    app.openapi = partial(schema.openapi, app)  # type: ignore[method-assign]
    batch_slots = asyncio.Semaphore(LARGE_BATCHES_AT_ONCE)
    for task in TASKS.values():
        add_task_routes(app, service, task, batch_slots)
    _add_models(app, service)
    _add_operations(app, service)
    _add_pages(app)
    return app


async def _as_problem(request: Request, error: Exception) -> Response:
    path = request.scope["path"]
    if isinstance(error, RequestValidationError):
        names = [str(each["loc"][-1])[:MAX_NAME] for each in error.errors()[:MAX_FIELDS]]
        rule = "The query takes model=NAME and, outside FHIR, explain=true or false."
        error = InvalidAnswers(
            [field_error(None, f"The query parameter {name} is not valid. {rule}") for name in names]
        )
    elif isinstance(error, HTTPException):
        detail = f"No such route and method. /docs lists them all, for the tasks {', '.join(TASKS)}."
        return problem_response(Refusal(error.status_code, detail), path, error.headers)
    return problem_response(error, path)


def _add_models(app: FastAPI, service: Service) -> None:
    @app.get("/models", operation_id="list_models", tags=["models"])
    async def list_models() -> Models:
        summaries = [
            ModelSummary(
                task=task,
                default=name == TASKS[task].default_model,
                summary=model.card.summary,
                **vars(model.info),
            )
            for task, models in service.predictor.models.items()
            for name, model in models.items()
        ]
        return Models(models=summaries)

    a_card: Any = {200: {"content": {"application/json": {"schema": reference("Card")}}}}

    @app.get("/models/{task}/{name}", operation_id="get_card", tags=["models"], responses=a_card)
    async def get_card(task: str, name: str) -> Response:
        """What a model was trained on, whom it covers, how well it does, and its limits."""
        return Response(msgspec.json.encode(service.predictor.model(task, name).card), media_type="application/json")


def _add_operations(app: FastAPI, service: Service) -> None:
    @app.get("/health/live", operation_id="live", tags=["operations"])
    async def live() -> Health:
        return Health()

    @app.get("/health/ready", operation_id="ready", tags=["operations"])
    async def ready() -> Health:
        if service.draining:
            raise Refusal(503, "Shutting down.")
        return Health()

    @app.get("/metrics", operation_id="metrics", tags=["operations"], response_class=PlainTextResponse)
    async def prometheus_metrics() -> Response:
        return Response(metrics.exposition(), media_type=CONTENT_TYPE_PLAIN_0_0_4)


def _add_pages(app: FastAPI) -> None:
    @app.get("/", include_in_schema=False)
    async def page() -> Response:
        return FileResponse(PAGE / "index.html", headers=PAGE_POLICY)

    @app.get("/docs", include_in_schema=False)
    async def docs() -> Response:
        return get_swagger_ui_html(
            openapi_url="openapi.json",
            title="Weighpoint API",
            swagger_js_url="static/swagger-ui-bundle.js",
            swagger_css_url="static/swagger-ui.css",
            swagger_favicon_url="static/icon.svg",
            swagger_ui_parameters={"validatorUrl": None},
        )

    app.mount("/static", StaticFiles(directory=PAGE, packages=[("fastapi_swagger", "resources")]))
