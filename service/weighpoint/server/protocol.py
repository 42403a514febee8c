"""The limits that only the connection can enforce. uvicorn has none on header size or on slow peers."""

import asyncio

from uvicorn.protocols.http.httptools_impl import STATUS_LINE, HttpToolsProtocol

from weighpoint.server import metrics
from weighpoint.server.problems import Refusal, problem_response
from weighpoint.server.settings import MAX_HEADER_BYTES, MAX_PIPELINED


class LimitedProtocol(HttpToolsProtocol):
    _clock: asyncio.TimerHandle | None = None
    """Runs while a request is part sent."""
    _stall: asyncio.TimerHandle | None = None
    """Runs while the peer is not reading."""
    _header_bytes = 0

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._seconds: float = self.app_state["request_seconds"]
        self._clock = self.loop.call_later(self._seconds, self._expire)

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        for timer in (self._clock, self._stall):
            if timer:
                timer.cancel()

    def data_received(self, data: bytes) -> None:
        before = self.cycle
        super().data_received(data)
        cycle = self.cycle
        if cycle is before and (cycle is None or cycle.scope is not self.scope):
            self._header_bytes += len(data)
            if self._header_bytes > MAX_HEADER_BYTES:
                self._refuse(431, f"The headers must be at most {MAX_HEADER_BYTES:,} bytes.")
                return
        elif cycle is not before:
            self._header_bytes = 0
            if self.pipeline and len(self.pipeline) > MAX_PIPELINED:
                self.transport.abort()
        whole = (
            cycle is not None
            and not cycle.more_body
            and cycle.scope is self.scope
            and bool(cycle is not before or self._clock)
        )
        if self._clock and (whole or cycle is not before):
            self._clock.cancel()
            self._clock = None
        if not whole and not self._clock:
            self._clock = self.loop.call_later(self._seconds, self._expire)

    def pause_writing(self) -> None:
        super().pause_writing()
        self._stall = self.loop.call_later(self._seconds, self.transport.abort)

    def resume_writing(self) -> None:
        super().resume_writing()
        if self._stall:
            self._stall.cancel()

    def send_400_response(self, msg: str) -> None:
        self._refuse(400, "The request is not valid HTTP/1.1.")

    def _expire(self) -> None:
        if self.scope is None:  # a pooled connection that has not been used yet
            self._clock = None
            self.timeout_keep_alive_task = self.loop.call_later(
                self.timeout_keep_alive, self.timeout_keep_alive_handler
            )
        else:
            self._refuse(408, f"A request must be sent within {self._seconds:g} seconds.")

    def _refuse(self, status: int, detail: str) -> None:
        answered = self.cycle and self.cycle.scope is self.scope and self.cycle.response_started
        if not answered and not self.transport.is_closing():
            reply = problem_response(Refusal(status, detail), (self.scope or {}).get("path", ""))
            headers = [*reply.raw_headers, (b"cache-control", b"no-store"), (b"connection", b"close")]
            self.transport.writelines(
                [STATUS_LINE[status], *(b"%s: %s\r\n" % each for each in headers), b"\r\n", reply.body]
            )
            metrics.REQUESTS.labels("other", status).inc()
        self.transport.close()
