"""What a running worker holds: its models, its keys, and whether it is on its way out."""

import asyncio
import gc
import signal
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from types import FrameType

from weighpoint.errors import WeighpointError
from weighpoint.predictor import Predictor
from weighpoint.server import metrics
from weighpoint.server.lane import Lane, Submit
from weighpoint.server.logs import logger
from weighpoint.server.problems import FHIR_JSON
from weighpoint.server.settings import Settings


@dataclass(frozen=True, slots=True)
class Shortcut:
    """What the express path needs to know of a URL."""

    route: str
    lane: Lane
    submit: Submit
    media_type: bytes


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
        self.shortcuts = {} if self.settings.tracing else dict(self._shortcuts())  # spans are made by middleware

    def _shortcuts(self) -> Iterator[tuple[bytes, Shortcut]]:
        for task, models in self.predictor.models.items():
            for name in (None, *models):
                lane, query = self.lane(task, name), f"?model={name}" if name else ""
                for shortcut in (
                    Shortcut(f"/predict/{task}", lane, lane.submit, b"application/json"),
                    Shortcut(f"/fhir/{task}/$assess", lane, lane.submit_fhir, FHIR_JSON.encode()),
                ):
                    yield (shortcut.route + query).encode(), shortcut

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
