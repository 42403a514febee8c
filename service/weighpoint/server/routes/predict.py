"""Predictions, for one person and for many. Bodies are read by the task's form, as in every other interface."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from fastapi import FastAPI, Request, Response
from pydantic import Field, create_model
from pydantic_core import to_json

from weighpoint.server import batch
from weighpoint.server.batcher import BodyOrError, Endpoint
from weighpoint.server.routes import ModelChoice, reference, takes
from weighpoint.server.service import Service
from weighpoint.server.settings import MAX_BATCH_ITEMS, MAX_EXPLAINED_ITEMS
from weighpoint.server.turns import ResponseInTurns, is_small
from weighpoint.tasks import TASKS
from weighpoint.tasks.reply import Rejection, Result
from weighpoint.tasks.task import Task

EXPLAINED_BYTES_PER_RUN = 4 * 2**10  # about a dozen forms, which take a few milliseconds


class Options(ModelChoice):
    explain: bool = Field(False, description="Add each answer's contribution to the prediction.")


def add_routes(app: FastAPI, service: Service) -> None:
    for task in TASKS.values():
        _add_task(app, service, task)


def _add_task(app: FastAPI, service: Service, task: Task[Any]) -> None:
    name, form, stem = (task.name.replace("-", "_"), task.form.__name__, task.form.__name__.removesuffix("Form"))
    examples = {title: {"value": answers} for title, answers in task.examples.items()}
    about = {
        "name": task.name,
        "title": task.title,
        "labels": [*task.labels.items()],
        "routing": [*task.routing],
    }

    def replies(model: str | None, forms: Sequence[bytes], explain: bool = False) -> list[BodyOrError]:
        results = service.runner(task.name, model).run(forms, explain)
        return [each.as_error() if type(each) is Rejection else to_json(each) for each in results]

    def large_reply(options: Options, form: bytes) -> Iterator[bytes]:
        [outcome] = replies(options.model, [form], options.explain)
        yield bytes(endpoint.response(outcome).body)

    service.add_fast_route(endpoint := Endpoint(f"/predict/{task.name}", task.name, "application/json", replies))
    explained = replace(endpoint, answer=partial(replies, explain=True), bytes_per_run=EXPLAINED_BYTES_PER_RUN)

    @app.post(
        endpoint.path,
        operation_id=f"predict_{name}",
        summary=task.title,
        description=task.description,
        tags=["predict"],
        response_model=task.reply,
        openapi_extra=takes(Options, reference(form), examples=examples) | {"x-task": about},
    )
    async def predict(request: Request) -> Response:
        options = Options.read(request)
        if not is_small(request):
            return ResponseInTurns(request, service, partial(large_reply, options))
        return await service.batcher(explained if options.explain else endpoint, options.model).respond(request)

    items = {"type": "array", "items": reference(form), "maxItems": MAX_BATCH_ITEMS}
    body = {"type": "object", "properties": {"items": items}, "required": ["items"], "additionalProperties": False}
    result: Any = task.reply | Rejection

    @app.post(
        f"{endpoint.path}/batch",
        operation_id=f"predict_{name}_batch",
        summary=f"{task.title}, for many",
        description=f"In order. A bad item does not fail the rest. `explain` takes up to {MAX_EXPLAINED_ITEMS} items.",
        tags=["batch"],
        response_model=create_model(f"{stem}Results", __base__=Result, results=list[result]),
        openapi_extra=takes(Options, {"title": f"{stem}Batch", **body}),
    )
    async def predict_batch(request: Request) -> Response:
        options = Options.read(request)
        work = partial(batch.results, service.runner(task.name, options.model), options.explain)
        return ResponseInTurns(request, service, work, slow=options.explain)
