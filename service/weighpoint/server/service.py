"""What a running worker holds: its models, its keys, and whether it is on its way out."""

import asyncio
import gc
import signal
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from types import FrameType

from weighpoint.errors import WeighpointError
from weighpoint.predictor import Predictor
from weighpoint.server import metrics
from weighpoint.server.lane import Lane
from weighpoint.server.logs import logger
from weighpoint.server.settings import Settings
from weighpoint.tasks import TASKS


class Service:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.draining = False
        self._turn = asyncio.Lock()
        self._adopt(*self._load())

    def _load(self) -> tuple[Predictor, list[bytes]]:
        return Predictor(self.settings.models), self.settings.keys()

    def _adopt(self, predictor: Predictor, keys: list[bytes]) -> None:
        self.predictor, self.keys = predictor, keys
        self._lanes = {
            model: Lane(model, self._turn) for models in predictor.models.values() for model in models.values()
        }
        self.shortcuts = {
            (f"/predict/{task}" + (f"?model={name}" if name else "")).encode(): (
                f"/predict/{task}",
                self.lane(task, name),
            )
            for task in TASKS
            for name in (None, *predictor.models[task])
            if not self.settings.tracing  # spans are made by middleware
        }
        """For the express path: the route and lane of each plain URL."""

    def lane(self, task: str, model: str | None) -> Lane:
        return self._lanes[self.predictor.model(task, model)]

    async def _reload_when(self, asked: asyncio.Event) -> None:
        while await asked.wait():
            asked.clear()
            try:
                self._adopt(*await asyncio.to_thread(self._load))
            except (WeighpointError, OSError) as fault:
                metrics.RELOADS.labels("failed").inc()
                logger.error("Reload failed, so the old models and keys still serve. %s", fault)
            else:
                metrics.RELOADS.labels("done").inc()
                logger.info("Reloaded models and keys")

    @asynccontextmanager
    async def lifespan(self, _app: object) -> AsyncIterator[None]:
        stop = signal.getsignal(signal.SIGTERM)  # uvicorn's, which drains and then exits

        def drain(number: int, frame: FrameType | None) -> None:
            self.draining = True
            if callable(stop):
                stop(number, frame)

        signal.signal(signal.SIGTERM, drain)
        asked = asyncio.Event()
        if hasattr(signal, "SIGHUP"):
            asyncio.get_running_loop().add_signal_handler(signal.SIGHUP, asked.set)
        reloader = asyncio.create_task(self._reload_when(asked))
        # Requests leave almost no cycles, so collect seldom, and never walk what start-up made.
        gc.freeze()
        gc.set_threshold(20_000)
        yield
        reloader.cancel()
