"""What every request passes: metrics, then the key, then the limits."""

from dataclasses import dataclass
from functools import cached_property
from time import perf_counter
from typing import Any

from starlette._utils import get_route_path  # the router's own, so that keys guard just what it serves
from starlette.exceptions import HTTPException
from starlette.routing import BaseRoute, Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from weighpoint.server.problems import CLIENT_LEFT, problem_response
from weighpoint.server.service import Service
from weighpoint.server.settings import MAX_BATCH_BYTES, MAX_FORM_BYTES

PROBES = {"/health/live", "/health/ready"}
PUBLIC = {*PROBES, "/", "/docs", "/docs/", "/docs.json", "/openapi.json"}
NEVER_SHED = {*PROBES, "/metrics"}
CORS: dict[str, Any] = {
    "allow_methods": ["GET", "POST"],
    "allow_headers": ["Authorization", "X-Request-ID"],
    "expose_headers": ["X-Request-ID", "Retry-After"],
}


@dataclass
class MetricsMiddleware:
    """Gives a request its id, and records it. No exception passes, since a server would log its message."""

    app: ASGIApp
    service: Service
    routes: list[BaseRoute]

    @cached_property
    def _paths(self) -> set[str]:
        return {route.path for route in self.routes if isinstance(route, Route)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        started, path, headers, status = perf_counter(), get_route_path(scope), dict(scope["headers"]), 0
        request_id = self.service.request_id(headers)

        async def send_with_id(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status, given = message["status"], message.get("headers", ())
                message["headers"] = [*given, (b"cache-control", b"no-store"), (b"x-request-id", request_id)]
            await send(message)

        try:
            await self.app(scope, receive, send_with_id)
        except Exception as error:
            problem = problem_response(error, path, request_id)
            if not status:
                await problem(scope, receive, send_with_id)
            status = problem.status_code
        finally:
            if path not in self._paths:  # never record it as sent: a careless client could put answers in it
                path = route.path if isinstance(route := scope.get("route"), Route) else "other"
            self.service.record(
                scope["method"], path, headers, request_id, perf_counter() - started, status or CLIENT_LEFT
            )


@dataclass
class KeyMiddleware:
    app: ASGIApp
    service: Service

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if self.service.keys and scope["type"] != "lifespan":
            path = get_route_path(scope)
            if not (path in PUBLIC or path.startswith("/static/") or self.service.has_key(dict(scope["headers"]))):
                raise HTTPException(401, "Send a valid API key, as the header Authorization: Bearer KEY.")
        await self.app(scope, receive, send)


@dataclass
class LimitMiddleware:
    """Bounds requests in flight, and bodies. Starlette's own body limit answers in plain text, not with a problem."""

    app: ASGIApp
    service: Service

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        service, headers, received = self.service, dict(scope["headers"]), 0
        limit = MAX_BATCH_BYTES if scope["path"].endswith(("/batch", "/$assess")) else MAX_FORM_BYTES
        if service.in_flight >= service.settings.max_in_flight and get_route_path(scope) not in NEVER_SHED:
            raise HTTPException(503, f"There are {service.in_flight:,} requests in flight. Try again shortly.")
        if headers.get(b"content-encoding", b"").lower() not in (b"", b"identity"):
            raise HTTPException(415, "The body must not be compressed. Send it with no gzip or other Content-Encoding.")

        def check(size: int) -> None:
            if size > limit:
                raise HTTPException(413, f"The body must be at most {limit:,} bytes.")

        async def receive_within_limit() -> Message:
            nonlocal received
            message = await receive()
            check(received := received + len(message.get("body", b"")))
            return message

        check(int(headers.get(b"content-length", 0)))
        service.in_flight += 1
        try:
            await self.app(scope, receive_within_limit, send)
        finally:
            service.in_flight -= 1
