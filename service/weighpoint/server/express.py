"""The express path: a plain prediction, answered from the parser's callbacks.

An ASGI task for each request costs more than the prediction does. This path takes a small POST to a model's
own URL through the same gateway checks and the same lane, and hands all else to the app.
"""

from time import perf_counter

import msgspec
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from weighpoint.server.lane import Lane, Reply
from weighpoint.server.problems import Refusal
from weighpoint.server.protocol import LimitedProtocol
from weighpoint.server.settings import MAX_HEADER_BYTES

MAX_BODY_BYTES = 4096
OK = (
    b"HTTP/1.1 200 OK\r\ndate: %s\r\ncontent-type: application/json\r\ncontent-length: %d\r\n"
    b"cache-control: no-store\r\nx-request-id: %s\r\n%s\r\n%s"
)


class ExpressProtocol(LimitedProtocol):
    _route: tuple[str, Lane] | None = None
    """While an express request is being read."""
    _waiting_on: Lane | None = None
    """While it waits for its lane to run."""

    def on_message_begin(self) -> None:
        if self._waiting_on:  # pipelined behind one, and replies must keep their order
            self._waiting_on.run()
        self.url, self.headers, self.expect_100_continue = b"", [], False
        self._received = self._received or 1  # begun in the read that ended the last, it still needs a clock
        self.scope = None  # type: ignore[assignment]

    def on_headers_complete(self) -> None:
        self._fields = fields = dict(self.headers)
        route = self._gateway.service.shortcuts.get(self.url)
        if (
            route
            and self.parser.get_method() == b"POST"
            and 0 < int(fields.get(b"content-length", 0)) <= MAX_BODY_BYTES
            and fields.keys().isdisjoint((b"expect", b"origin", b"upgrade"))
            and (self.cycle is None or self.cycle.response_complete)
            and self._received <= MAX_HEADER_BYTES
            and not self.flow.write_paused
        ):
            self._route, self._body, self._started = route, b"", perf_counter()
        else:
            self._hand_to_app()

    def _hand_to_app(self) -> None:
        read = self.url, self.headers, self.expect_100_continue
        HttpToolsProtocol.on_message_begin(self)
        self.url, self.headers, self.expect_100_continue = read
        self.scope["headers"] = self.headers
        super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        if self._route:
            self._body += body
        else:
            super().on_body(body)

    def on_message_complete(self) -> None:
        if not self._route:
            super().on_message_complete()
            return
        (self._path, lane), self._route, gateway = self._route, None, self._gateway
        self._arrived()
        self._keep_alive = self.parser.should_keep_alive() and self.parser.get_http_version() != "1.0"
        self._id = gateway.enter(self._fields)
        try:
            gateway.admit(self._path, self._fields)
        except Refusal as refusal:
            self._answer(refusal)
        else:
            lane.submit(self._body, self._answer)
            self._waiting_on = lane

    def _answer(self, reply: Reply | Exception) -> None:
        self._waiting_on = None
        closing = b"" if self._keep_alive and not self.server_state.lame_duck else b"connection: close\r\n"
        if isinstance(reply, Exception):
            problem = self._gateway.problem(reply, self._path, self._id)
            status, message = (
                problem.status_code,
                self._as_bytes(problem, b"x-request-id: %s\r\n%s" % (self._id, closing)),
            )
        else:
            body, date = msgspec.json.encode(reply), self.server_state.default_headers[0][1]
            status, message = 200, OK % (date, len(body), self._id, closing, body)
        if not self.transport.is_closing():
            self.transport.write(message)
            if closing:
                self.transport.close()
        self._gateway.leave(self._path, status, self._started, self._id)

    def shutdown(self) -> None:
        if self._waiting_on:
            self._waiting_on.run()
        if self._route:  # uvicorn waits only for requests that it knows of
            self._route = None
            self._hand_to_app()
            self.on_body(self._body)
        super().shutdown()
