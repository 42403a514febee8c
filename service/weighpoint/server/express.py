"""The express path: a prediction or FHIR assessment, answered from the parser's callbacks.

An ASGI task for each request costs more than the prediction does. This path takes a small POST to a model's
own URL through the same gateway checks and the same lane, and hands all else to the app.
"""

from time import perf_counter

import msgspec
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from weighpoint.server.gateway import CLIENT_LEFT
from weighpoint.server.lane import Reply
from weighpoint.server.problems import Refusal
from weighpoint.server.protocol import LimitedProtocol
from weighpoint.server.service import Shortcut

MAX_REQUEST_BYTES = 16 * 2**10
OK = (
    b"HTTP/1.1 200 OK\r\ndate: %s\r\ncontent-type: %s\r\ncontent-length: %d\r\n"
    b"cache-control: no-store\r\nx-request-id: %s\r\n%s\r\n%s"
)


class ExpressProtocol(LimitedProtocol):
    _shortcut: Shortcut
    _reading = False
    """Whether the request that is being read is an express one."""
    _waiting = False
    """Whether one waits for its lane to run."""

    def on_message_begin(self) -> None:
        if self._waiting:  # pipelined behind one, and replies must keep their order
            self._shortcut.lane.run()
        self.url, self.headers, self.expect_100_continue = b"", [], False
        self._counted = self._received > 0  # not if it began in the read that ended the last
        self._received = self._received or 1  # or it would get no clock
        self.scope = None  # type: ignore[assignment]

    def on_headers_complete(self) -> None:
        self._body, fields = b"", dict(self.headers)
        shortcut = self._gateway.service.shortcuts.get(self.url)
        if not (
            shortcut
            and self.parser.get_method() == b"POST"
            and (self._received if self._counted else self._header_bytes()) <= MAX_REQUEST_BYTES
            and int(fields.get(b"content-length", 0)) <= MAX_REQUEST_BYTES
            and fields.keys().isdisjoint((b"expect", b"origin", b"upgrade"))
            and (self.cycle is None or self.cycle.response_complete)
            and not self.flow.write_paused
        ):
            self._hand_to_app()
            return
        self._shortcut, self._reading, self._started = shortcut, True, perf_counter()
        self._id = self._gateway.enter(fields)
        try:
            self._gateway.admit(shortcut.route, fields)
        except Refusal:
            self._hand_to_app()  # which can answer before the body has come

    def _hand_to_app(self) -> None:
        """With all that has been read of the request."""
        if self._reading:
            self._reading = False
            self._gateway.withdraw()
        read = self.url, self.headers, self.expect_100_continue
        HttpToolsProtocol.on_message_begin(self)
        self.url, self.headers, self.expect_100_continue = read
        self.scope["headers"] = self.headers
        super().on_headers_complete()
        if self._body:
            super().on_body(self._body)

    def on_body(self, body: bytes) -> None:
        if not self._reading:
            super().on_body(body)
            return
        self._body += body
        # A chunked body declares no length.
        if self._received > MAX_REQUEST_BYTES or len(self._body) > MAX_REQUEST_BYTES:
            self._hand_to_app()

    def on_message_complete(self) -> None:
        if not self._reading:
            super().on_message_complete()
            return
        self._reading, self._waiting = False, True
        self._arrived()
        self._keep_alive = self.parser.should_keep_alive() and self.parser.get_http_version() != "1.0"
        try:
            self._shortcut.submit(self._body, self._answer)
        except Exception as error:
            self._answer(error)

    def _answer(self, reply: Reply | Exception) -> None:
        self._waiting, shortcut = False, self._shortcut
        closing = b"" if self._keep_alive and not self.server_state.lame_duck else b"connection: close\r\n"
        if isinstance(reply, Exception):
            problem = self._gateway.problem(reply, shortcut.route, self._id)
            status = problem.status_code
            message = self._as_bytes(problem, b"x-request-id: %s\r\n%s" % (self._id, closing))
        else:
            body, date = msgspec.json.encode(reply), self.server_state.default_headers[0][1]
            status, message = 200, OK % (date, shortcut.media_type, len(body), self._id, closing, body)
        if not self.transport.is_closing():
            self.transport.write(message)
            if closing:
                self.transport.close()
        self._gateway.leave(shortcut.route, status, self._started, self._id)

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        if self._reading:
            self._reading = False
            self._gateway.leave(self._shortcut.route, CLIENT_LEFT, self._started, self._id)

    def shutdown(self) -> None:
        if self._waiting:
            self._shortcut.lane.run()
        if self._reading:  # uvicorn waits only for requests that it knows of
            self._hand_to_app()
        super().shutdown()
