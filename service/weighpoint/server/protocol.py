"""The limits that only the connection can enforce. uvicorn has none on header size or on slow peers."""

import asyncio

import httptools
from uvicorn.protocols.http.httptools_impl import STATUS_LINE, HttpToolsProtocol

from weighpoint.server import metrics
from weighpoint.server.problems import Refusal, problem_response
from weighpoint.server.settings import MAX_HEADER_BYTES, MAX_PIPELINED


class LimitedProtocol(HttpToolsProtocol):
    _clock: asyncio.TimerHandle | None = None
    """Runs while a request is part sent."""
    _stall: asyncio.TimerHandle | None = None
    """Runs while the peer is not reading."""
    _sending = False
    _header_bytes = 0

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._seconds: float = self.app_state["request_seconds"]
        self._wait_idle()

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        for timer in (self._clock, self._stall, self.timeout_keep_alive_task):
            if timer:
                timer.cancel()

    def data_received(self, data: bytes) -> None:
        self._unset_keepalive_if_required()
        self._sending = True
        self._feed(data)
        if len(self.pipeline) > MAX_PIPELINED:
            self.transport.abort()
        elif self._sending:
            if self.cycle is None or self.cycle.scope is not self.scope:
                self._header_bytes += len(data)
                if self._header_bytes > MAX_HEADER_BYTES:
                    self._refuse(431, f"The headers must be at most {MAX_HEADER_BYTES:,} bytes.")
            if not self._clock:
                detail = f"A request must be sent within {self._seconds:g} seconds."
                self._clock = self.loop.call_later(self._seconds, self._refuse, 408, detail)

    def on_message_complete(self) -> None:
        if self.parser.should_upgrade():
            return
        self._sending, self._header_bytes = False, 0
        if self._clock:
            self._clock.cancel()
            self._clock = None
        if self.cycle.response_complete:  # refused early, and the rest has now been thrown away
            self._wait_idle()
        super().on_message_complete()

    def _wait_idle(self) -> None:
        self.timeout_keep_alive_task = self.loop.call_later(self.timeout_keep_alive, self.timeout_keep_alive_handler)

    def _should_upgrade(self) -> bool:
        return True  # so that uvicorn leaves the request to `_feed`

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

    def pause_writing(self) -> None:
        super().pause_writing()
        self._stall = self.loop.call_later(self._seconds, self.transport.abort)

    def resume_writing(self) -> None:
        super().resume_writing()
        if self._stall:
            self._stall.cancel()

    def _refuse(self, status: int, detail: str) -> None:
        answered = self.cycle and self.cycle.scope is self.scope and self.cycle.response_started
        if not answered and not self.transport.is_closing():
            reply = problem_response(Refusal(status, detail), self.scope.get("path", "") if self.scope else "")
            headers = [*reply.raw_headers, (b"cache-control", b"no-store"), (b"connection", b"close")]
            self.transport.writelines(
                [STATUS_LINE[status], *(b"%s: %s\r\n" % each for each in headers), b"\r\n", reply.body]
            )
            metrics.REQUESTS.labels("other", status).inc()
        self.transport.close()
