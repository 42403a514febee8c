"""What an app holds: its models and keys, and the state that its middleware shares with the fast path."""

import asyncio
import hmac
import itertools
import re
import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from weighpoint.errors import WeighpointError
from weighpoint.predictor import Predictor
from weighpoint.server import metrics
from weighpoint.server.batcher import Batcher, Endpoint
from weighpoint.server.logs import logger
from weighpoint.server.runner import Runner
from weighpoint.server.settings import Settings
from weighpoint.server.tracing import Tracing

REQUEST_ID = re.compile(rb"[\w.:=+/@-]{1,128}")
Headers = dict[bytes, bytes]


class Service:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.draining = False
        self.in_flight = self.buffered = 0
        # One job of each kind runs at a time. That bounds parsed batches, and no short job waits for a long one.
        self.short_jobs, self.long_jobs = asyncio.Lock(), asyncio.Lock()
        self.fast_routes: dict[bytes, Batcher] = {}
        self._batchers: dict[tuple[Endpoint, str | None], Batcher] = {}
        prefix = secrets.token_hex(6).encode()
        self._ids = (b"%s-%x" % (prefix, number) for number in itertools.count())
        self._tracing = Tracing() if settings.tracing else None
        self._adopt(*self._load())

    def _load(self) -> tuple[list[bytes], Predictor]:
        return self.settings.keys(), Predictor(self.settings.models)

    def _adopt(self, keys: list[bytes], predictor: Predictor) -> None:
        self.keys, self.predictor = keys, predictor
        self._runners = {
            task: {name: Runner(predictor.select(task, name)) for name in (None, *models)}
            for task, models in predictor.models.items()
        }
        endpoints, self.fast_routes = {batcher.endpoint for batcher in self.fast_routes.values()}, {}
        for endpoint in endpoints:
            self.add_fast_route(endpoint)

    def add_fast_route(self, endpoint: Endpoint) -> None:
        for name in self._runners[endpoint.task]:
            address = f"{endpoint.path}?model={name}" if name else endpoint.path
            self.fast_routes[address.encode()] = self.batcher(endpoint, name)

    def runner(self, task: str, model: str | None) -> Runner:
        """Raises `NotFound`, as the predictor does."""
        return self._runners[task].get(model) or Runner(self.predictor.select(task, model))

    def batcher(self, endpoint: Endpoint, model: str | None) -> Batcher:
        """Raises `NotFound`."""
        self.runner(endpoint.task, model)
        if (endpoint, model) not in self._batchers:
            self._batchers[endpoint, model] = Batcher(endpoint, model)
        return self._batchers[endpoint, model]

    async def reload(self) -> None:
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
        yield
        if self._tracing:
            self._tracing.provider.force_flush()

    def has_key(self, headers: Headers) -> bool:
        scheme, _, given = headers.get(b"authorization", b"").partition(b" ")
        return sum(hmac.compare_digest(given.strip(), key) for key in self.keys) > 0 and scheme.lower() == b"bearer"

    def request_id(self, headers: Headers) -> bytes:
        given = headers.get(b"x-request-id")
        return given if given and REQUEST_ID.fullmatch(given) else next(self._ids)

    def record(self, method: str, route: str, headers: Headers, request_id: bytes, seconds: float, status: int) -> None:
        metrics.count_request(route, status, seconds)
        if self._tracing:
            self._tracing.record(method, route, headers, status, seconds)
        if self.settings.access_log:
            fields = {"request_id": request_id.decode(), "route": route, "status": status}
            logger.info("Request", extra={"fields": fields | {"ms": round(1e3 * seconds, 2)}})
