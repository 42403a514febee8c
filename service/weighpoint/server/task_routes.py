"""The routes of a task, written once for all of them.

Bodies are read by the task's form, not by FastAPI, so that every door validates alike.
"""

import asyncio
from typing import Annotated, Any

import msgspec
from fastapi import FastAPI, Query, Request, Response
from pydantic import BaseModel, ConfigDict, Field, create_model

from weighpoint.errors import InvalidAnswers
from weighpoint.fhir.outcomes import SCALE
from weighpoint.fhir.questionnaire import questionnaire
from weighpoint.replies import REPLIES, Rejection, Result
from weighpoint.server.batch import BatchResponse
from weighpoint.server.lane import reply_to
from weighpoint.server.problems import FHIR_JSON
from weighpoint.server.service import Service
from weighpoint.server.settings import MAX_BATCH_ITEMS, MAX_EXPLAINED_ITEMS
from weighpoint.task import Task


class ModelChoice(BaseModel):
    model_config = ConfigDict(extra="forbid")

    model: str | None = Field(None, description="A name from `/models`. Left out, the task's default.")


class Options(ModelChoice):
    explain: bool = Field(False, description="Add each answer's contribution to the prediction.")


class FhirResponse(Response):
    media_type = FHIR_JSON


def reference(name: str) -> dict[str, str]:
    return {"$ref": f"#/components/schemas/{name}"}


def _takes(schema: dict[str, Any], media_type: str = "application/json", **more: Any) -> dict[str, Any]:
    return {"requestBody": {"required": True, "content": {media_type: {"schema": schema, **more}}}}


def add_task_routes(app: FastAPI, service: Service, task: Task, batch_slots: asyncio.Semaphore) -> None:
    name, form, stem = (task.name.replace("-", "_"), task.form.name, task.form.name.removesuffix("Form"))
    examples = {title: {"value": answers} for title, answers in task.examples.items()}
    about = {"x-task": {"name": task.name, "title": task.title, "labels": list(task.labels.items())}}

    @app.post(
        f"/predict/{task.name}",
        operation_id=f"predict_{name}",
        summary=task.title,
        description=task.description,
        tags=["predict"],
        response_model=REPLIES[task.name],
        openapi_extra=_takes(reference(form), examples=examples) | about,
    )
    async def predict(request: Request, options: Annotated[Options, Query()]) -> Response:
        lane, answers = service.lane(task.name, options.model), request.scope["body"]
        if options.explain:
            [[reply]] = [answered async for answered in lane.in_turns([answers], explain=True)]
            if "errors" in reply:
                raise InvalidAnswers(reply["errors"])
        else:
            reply = await reply_to(lane.submit, answers)
        return Response(msgspec.json.encode(reply), media_type="application/json")

    items = {"type": "array", "items": reference(form), "maxItems": MAX_BATCH_ITEMS}
    batch = {"type": "object", "properties": {"items": items}, "required": ["items"], "additionalProperties": False}
    result: Any = REPLIES[task.name] | Rejection

    @app.post(
        f"/predict/{task.name}/batch",
        operation_id=f"predict_{name}_batch",
        summary=f"{task.title}, for many",
        description=f"In order. A bad item does not fail the rest. `explain` takes up to {MAX_EXPLAINED_ITEMS} items.",
        tags=["batch"],
        response_model=create_model(f"{stem}Results", __base__=Result, results=list[result]),
        openapi_extra=_takes({"title": f"{stem}Batch", **batch}),
    )
    async def predict_batch(request: Request, options: Annotated[Options, Query()]) -> Response:
        return BatchResponse(
            service.lane(task.name, options.model), request.scope["body"], options.explain, batch_slots
        )

    as_fhir: dict[str, Any] = {
        "tags": ["fhir"],
        "response_class": FhirResponse,
        "responses": {200: {"content": {FHIR_JSON: {"schema": {"type": "object"}}}}},
    }

    @app.get(
        f"/fhir/Questionnaire/{task.name}",
        operation_id=f"{name}_questionnaire",
        summary=f"{task.title}: the Questionnaire",
        **as_fhir,
    )
    async def get_questionnaire() -> Response:
        return FhirResponse(msgspec.json.encode(questionnaire(task)))

    @app.post(
        f"/fhir/{task.name}/$assess",
        operation_id=f"assess_{name}",
        summary=f"{task.title}: a RiskAssessment",
        description=SCALE,
        openapi_extra=_takes(reference("QuestionnaireResponse"), FHIR_JSON),
        **as_fhir,
    )
    async def assess(request: Request, choice: Annotated[ModelChoice, Query()]) -> Response:
        lane = service.lane(task.name, choice.model)
        return FhirResponse(msgspec.json.encode(await reply_to(lane.submit_fhir, request.scope["body"])))
