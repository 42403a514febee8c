"""What every request passes: its id, the key, the limits, metrics and the log."""

import hmac
import itertools
import re
import secrets
from time import perf_counter

from fastapi import FastAPI, Response
from starlette.requests import ClientDisconnect
from starlette.types import Message, Receive, Scope, Send

from weighpoint.errors import WeighpointError
from weighpoint.server import metrics
from weighpoint.server.logs import logger
from weighpoint.server.problems import Refusal, problem_response
from weighpoint.server.service import Service
from weighpoint.server.settings import MAX_BATCH_BYTES, MAX_BUFFERED_BYTES, MAX_FORM_BYTES

PROBES = {"/health/live", "/health/ready"}
PUBLIC = {*PROBES, "/", "/docs", "/openapi.json"}
NEVER_SHED = {*PROBES, "/metrics"}
REQUEST_ID = re.compile(rb"[\w.:=+/@-]{1,128}")
CLIENT_LEFT = 499  # nginx's code; it is only counted, never sent


class Gateway:
    """ASGI middleware around the app. The express path calls its steps directly."""

    def __init__(self, app: FastAPI, service: Service) -> None:
        self.app, self.service, self.settings = app, service, service.settings
        self._routes = {getattr(route, "path", "") for route in app.routes}
        self._ids = map((secrets.token_hex(6).encode() + b"-%x").__mod__, itertools.count())
        self._in_flight = self._buffered = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            scope["state"]["gateway"] = self  # uvicorn hands this state to each connection
            await self.app(scope, receive, send)
            return
        started, path, headers = perf_counter(), scope["path"], dict(scope["headers"])
        request_id = self.enter(headers)

        async def stamped(message: Message) -> None:
            if message["type"] == "http.response.start":
                scope["status"] = message["status"]
                message["headers"] = [
                    *message["headers"],
                    (b"cache-control", b"no-store"),
                    (b"x-request-id", request_id),
                ]
            await send(message)

        try:
            self.admit(path, headers)
            scope["body"] = await self._read(scope, receive, headers)
            await self.app(scope, receive, stamped)
        except ClientDisconnect:
            pass
        except Exception as error:
            problem = self.problem(error, path, request_id)
            if "status" not in scope:
                await problem(scope, receive, stamped)
        finally:
            self._buffered -= scope.get("buffered", 0)
            # Never the path as sent: a careless client could put answers in it.
            scope["route_label"] = path if path in self._routes else getattr(scope.get("route"), "path", "other")
            self.leave(scope["route_label"], scope.get("status", CLIENT_LEFT), started, request_id)

    def enter(self, headers: dict[bytes, bytes]) -> bytes:
        """Count a request in, and give it its id."""
        self._in_flight += 1
        given = headers.get(b"x-request-id")
        return given if given and REQUEST_ID.fullmatch(given) else next(self._ids)

    def withdraw(self) -> None:
        """Undo `enter`, for a request that will enter again."""
        self._in_flight -= 1

    def leave(self, route: str, status: int, started: float, request_id: bytes) -> None:
        self._in_flight -= 1
        seconds = perf_counter() - started
        metrics.count_request(route, status, seconds)
        if self.settings.access_log:
            fields = {
                "request_id": request_id.decode(),
                "route": route,
                "status": status,
                "ms": round(1e3 * seconds, 2),
            }
            logger.info("Request", extra={"fields": fields})

    def problem(self, error: Exception, path: str, request_id: bytes) -> Response:
        if not isinstance(error, WeighpointError):
            logger.error("Request failed", exc_info=error, extra={"fields": {"request_id": request_id.decode()}})
        return problem_response(error, path)

    def admit(self, path: str, headers: dict[bytes, bytes]) -> None:
        if self.service.keys and path not in PUBLIC and not path.startswith("/static/"):
            scheme, _, given = headers.get(b"authorization", b"").partition(b" ")
            matches = sum(hmac.compare_digest(given.strip(), key) for key in self.service.keys)
            if not matches or scheme.lower() != b"bearer":
                raise Refusal(401, "Send a valid API key, as the header Authorization: Bearer KEY.")
        if self._in_flight > self.settings.max_in_flight and path not in NEVER_SHED:
            raise Refusal(503, f"There are {self.settings.max_in_flight:,} requests in flight. Try again shortly.")

    async def _read(self, scope: Scope, receive: Receive, headers: dict[bytes, bytes]) -> bytes:
        is_batch = scope["path"].endswith("/batch")
        limit = MAX_BATCH_BYTES if is_batch else MAX_FORM_BYTES
        body, declared = bytearray(), int(headers.get(b"content-length", 0))
        while (size := max(declared, len(body))) <= limit:
            if is_batch:
                self._reserve(scope, size)
            message = await receive()
            if message["type"] != "http.request":
                raise ClientDisconnect
            body += message["body"]
            if not message["more_body"] and len(body) <= limit:
                return bytes(body)
        raise Refusal(413, f"The body must be at most {limit:,} bytes.")

    def _reserve(self, scope: Scope, size: int) -> None:
        self._buffered += size - scope.get("buffered", 0)
        scope["buffered"] = size
        if self._buffered > MAX_BUFFERED_BYTES:
            raise Refusal(503, "Too many large batches are waiting. Try again shortly.")
