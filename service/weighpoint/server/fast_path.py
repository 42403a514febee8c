"""`serve`'s fast path: a small POST to an `Endpoint`, answered from the parser's callbacks.

An ASGI task costs more than a prediction does. This does what our middleware would do for a request that it lets
through, and hands all else to the app.
"""

from time import perf_counter

from fastapi import FastAPI
from fastapi.middleware.cors import CORSMiddleware
from starlette.requests import empty_receive
from starlette.types import Message, Receive, Scope, Send

from weighpoint.server.batcher import Batcher, BodyOrError
from weighpoint.server.middleware import CORS
from weighpoint.server.problems import CLIENT_LEFT, problem_response
from weighpoint.server.protocol import LimitedProtocol
from weighpoint.server.settings import MAX_HEADERS

MAX_BYTES = 16 * 2**10
UNUSUAL = {b"expect", b"upgrade", b"content-encoding"}
OK = (
    b"HTTP/1.1 200 OK\r\ndate: %s\r\ncontent-type: %s\r\ncontent-length: %d\r\n"
    b"cache-control: no-store\r\nx-request-id: %s\r\n%s\r\n%s"
)


async def prepare(app: FastAPI) -> dict[bytes | None, bytes]:
    """Step aside for middleware that is not ours. Ask CORS what it adds for each Origin, for none and for others."""
    service = app.state.service
    if app.user_middleware != app.state.own_middleware:
        service.fast_routes.clear()
    added = dict.fromkeys([None, b"*", *map(str.encode, service.settings.origins)], b"")

    async def empty_reply(_scope: Scope, _receive: Receive, send: Send) -> None:
        await send({"type": "http.response.start", "headers": []})

    async def note(message: Message) -> None:
        added[origin] = b"".join(b"%s: %s\r\n" % header for header in message["headers"])

    cors = CORSMiddleware(empty_reply, service.settings.origins, **CORS)
    for origin in added if service.settings.origins else ():
        request = {"type": "http", "method": "POST", "headers": [(b"origin", origin)] if origin else []}
        await cors(request, empty_receive, note)
    return added


class FastPathProtocol(LimitedProtocol):
    _batcher: Batcher
    _reading = _waiting = False
    """Whether a request on the fast path is being read, and whether one waits for its run."""

    def on_message_begin(self) -> None:
        if self._waiting:  # pipelined behind one, and replies must keep their order
            self._batcher.flush()
        self.url, self.headers, self.expect_100_continue, self._body = b"", [], False, b""
        self._counted = self._head_bytes > 0  # not if it began in the read that ended the last
        self.transport.mid_request, self.scope = True, None  # type: ignore[assignment]

    def on_headers_complete(self) -> None:
        service, fields = self._service, dict(self.headers)
        if (
            (batcher := service.fast_routes.get(self.url))
            and self.parser.get_method() == b"POST"
            and self._counted
            and self._head_bytes <= MAX_BYTES
            and int(fields.get(b"content-length", 0)) <= MAX_BYTES
            and len(self.headers) <= MAX_HEADERS
            and UNUSUAL.isdisjoint(fields)
            and not (self._unanswered or self.flow.write_paused)
            and service.in_flight < service.settings.max_in_flight
            and (not service.keys or service.has_key(fields))
        ):
            service.in_flight += 1
            self._reading, self._batcher, self._fields = True, batcher, fields
            self._started, self._id = perf_counter(), service.request_id(fields)
        else:
            self._hand_to_app()

    def _hand_to_app(self) -> None:
        read = self.url, self.headers, self.expect_100_continue
        super().on_message_begin()
        self.url, self.headers, self.expect_100_continue = read
        self.scope["headers"] = self.headers
        super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        if not self._reading:
            super().on_body(body)
            return
        self._body, self._head_bytes = self._body + body, 0
        if len(self._body) > MAX_BYTES:  # a chunked body declares no length
            self._reading = False
            self._service.in_flight -= 1
            self._hand_to_app()
            super().on_body(self._body)

    def on_message_complete(self) -> None:
        if not self._reading:
            super().on_message_complete()
            return
        self._reading, self._waiting, self.transport.mid_request, self._head_bytes = False, True, False, 0
        self._keep_alive = self.parser.should_keep_alive() and self.parser.get_http_version() != "1.0"
        self._batcher.submit(self._body, self._answer)

    def _answer(self, outcome: BodyOrError) -> None:
        closing = not self._keep_alive or self._service.draining
        cors, endpoint = self.app_state["cors"], self._batcher.endpoint
        headers = cors.get(self._fields.get(b"origin"), cors[b"*"]) + (b"connection: close\r\n" if closing else b"")
        if isinstance(outcome, Exception):
            problem = problem_response(outcome, endpoint.path, self._id)
            status = problem.status_code
            self.transport.write(self._as_bytes(problem, b"x-request-id: %s\r\n%s" % (self._id, headers)))
        else:
            status, date = 200, self.server_state.default_headers[0][1]
            self.transport.write(OK % (date, endpoint.media_type.encode(), len(outcome), self._id, headers, outcome))
        if closing:
            self.transport.close()
        self._finish(status)

    def _finish(self, status: int) -> None:
        self._reading = self._waiting = False
        self._requests += 1
        self._service.in_flight -= 1
        seconds = perf_counter() - self._started
        self._service.record("POST", self._batcher.endpoint.path, self._fields, self._id, seconds, status)

    def _end(self, last_reply: bytes) -> None:
        if self._waiting:
            self._batcher.flush()
        super()._end(last_reply)

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        if self._reading:
            self._finish(CLIENT_LEFT)

    def shutdown(self) -> None:
        if not (self._reading or self._waiting):  # or else its reply closes the connection, as the service is draining
            super().shutdown()
