"""The models that are served, and their cards."""

from fastapi import FastAPI

from weighpoint.card import Card
from weighpoint.server.service import Service
from weighpoint.tasks.reply import Result


class ModelSummary(Result):
    task: str
    name: str
    version: str
    default: bool
    summary: str
    trained_on: str


class Models(Result):
    models: list[ModelSummary]


def add_routes(app: FastAPI, service: Service) -> None:
    @app.get("/models", operation_id="list_models", tags=["models"])
    async def list_models() -> Models:
        summaries = [
            ModelSummary(
                task=task,
                default=model is service.predictor.model(task),
                summary=model.card.summary,
                **vars(model.info),
            )
            for task, models in service.predictor.models.items()
            for name, model in models.items()
        ]
        return Models(models=summaries)

    @app.get("/models/{task}/{name}", operation_id="get_card", tags=["models"])
    async def get_card(task: str, name: str) -> Card:
        """What a model was trained on, whom it covers, how well it does, and its limits."""
        return service.predictor.model(task, name).card
