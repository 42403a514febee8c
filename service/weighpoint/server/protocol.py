"""The limits that only a connection can enforce. uvicorn has none on header size or on slow peers."""

import asyncio
from itertools import chain
from typing import Any

import httptools
from starlette.responses import Response
from uvicorn.protocols.http.httptools_impl import STATUS_LINE, HttpToolsProtocol, RequestResponseCycle

from weighpoint.server import metrics
from weighpoint.server.gateway import Gateway
from weighpoint.server.problems import Refusal, problem_response
from weighpoint.server.settings import MAX_HEADER_BYTES, MAX_PIPELINED

LARGE_HEADERS = f"The headers must be at most {MAX_HEADER_BYTES:,} bytes."


class LimitedProtocol(HttpToolsProtocol):
    _clock: asyncio.TimerHandle | None = None
    """Runs while a request is part sent."""
    _stall: asyncio.TimerHandle | None = None
    """Runs while the peer is not reading."""
    _received = 0
    """Bytes since the last whole request."""
    _used = False
    url = b""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._gateway: Gateway = self.app_state["gateway"]
        self._seconds = self._gateway.settings.request_seconds
        self._idle = self.loop.call_later(self.timeout_keep_alive, self._close_if_idle)

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        for timer in (self._clock, self._stall, self._idle):
            if timer:
                timer.cancel()

    def data_received(self, data: bytes) -> None:
        self._used = True
        self._received += len(data)
        self._feed(data)
        if self.pipeline and len(self.pipeline) > MAX_PIPELINED:
            self.transport.abort()
        elif self._received:
            if self._received > MAX_HEADER_BYTES and (self.cycle is None or self.cycle.scope is not self.scope):
                self._refuse(431, LARGE_HEADERS)
            if not self._clock:
                detail = f"A request must be sent within {self._seconds:g} seconds."
                self._clock = self.loop.call_later(self._seconds, self._refuse, 408, detail)

    def _feed(self, data: bytes) -> None:
        try:
            self.parser.feed_data(data)
        except httptools.HttpParserError:
            self._refuse(400, "The request is not valid HTTP/1.1.")
        except httptools.HttpParserUpgrade as upgrade:
            # Java's HttpClient offers HTTP/2 by default, and the parser then skips the body. Read it again without.
            kept = [b"%s: %s" % header for header in self.headers if header[0] != b"upgrade"]
            if len(kept) == len(self.headers):
                self._refuse(400, "CONNECT is not supported.")
                return
            head = [b"%s %s HTTP/1.1" % (self.parser.get_method(), self.url), *kept, b"", data[upgrade.args[0] :]]
            self.parser = httptools.HttpRequestParser(self)
            self._feed(b"\r\n".join(head))

    def _should_upgrade(self) -> bool:
        return True  # so that uvicorn leaves the request to `_feed`

    def _start_asgi_task(self, cycle: RequestResponseCycle, app: Any) -> None:
        if self._header_bytes() > MAX_HEADER_BYTES:
            self._refuse(431, LARGE_HEADERS)
        else:
            super()._start_asgi_task(cycle, app)

    def _header_bytes(self) -> int:
        return len(b"".join(chain([self.url], *self.headers)))

    def on_message_complete(self) -> None:
        if not self.parser.should_upgrade():
            self._arrived()
            super().on_message_complete()

    def _arrived(self) -> None:
        self._received = 0
        if self._clock:
            self._clock.cancel()
            self._clock = None

    def timeout_keep_alive_handler(self) -> None:
        """uvicorn's timer sees only the app's requests, and would close a busy connection. See `_close_if_idle`."""

    def _close_if_idle(self) -> None:
        if self._used or (self.cycle and not self.cycle.response_complete):
            self._used = False
            self._idle = self.loop.call_later(self.timeout_keep_alive, self._close_if_idle)
        else:
            self.transport.close()

    def pause_writing(self) -> None:
        super().pause_writing()
        self._stall = self.loop.call_later(self._seconds, self.transport.abort)

    def resume_writing(self) -> None:
        super().resume_writing()
        if self._stall:
            self._stall.cancel()

    def _as_bytes(self, response: Response, more_headers: bytes) -> bytes:
        headers = [*self.server_state.default_headers, *response.raw_headers, (b"cache-control", b"no-store")]
        lines = (b"%s: %s\r\n" % header for header in headers)
        return b"".join([STATUS_LINE[response.status_code], *lines, more_headers, b"\r\n", response.body])

    def _refuse(self, status: int, detail: str) -> None:
        answered = self.cycle and self.cycle.scope is self.scope and self.cycle.response_started
        if not answered and not self.transport.is_closing():
            problem = problem_response(Refusal(status, detail), self.url.decode("latin-1"))
            self.transport.write(self._as_bytes(problem, b"connection: close\r\n"))
            metrics.REQUESTS.labels("other", status).inc()
        self.transport.close()
