"""uvicorn's HTTP protocol, with limits on header size and slow peers, and less work for each request."""

import asyncio
from itertools import chain
from typing import Any

import httptools
from uvicorn.protocols.http.httptools_impl import STATUS_LINE, HttpToolsProtocol, RequestResponseCycle

from weighpoint.server import metrics
from weighpoint.server.problems import Refusal, problem_response
from weighpoint.server.settings import MAX_HEADER_BYTES, MAX_PIPELINED

LARGE_HEADERS = f"The headers must be at most {MAX_HEADER_BYTES:,} bytes."


class Corked:
    """Holds a reply's head until its body comes. One system call less is a fifth of a request's cost."""

    def __init__(self, transport: asyncio.Transport) -> None:
        self._write, self.close, self.is_closing = transport.write, transport.close, transport.is_closing
        self._head = b""

    def write(self, data: bytes) -> None:
        if data.startswith(b"HTTP/1.1 100"):
            self._write(data)
        elif data.startswith(b"HTTP/1.1 "):
            self._head = data
        else:
            self._write(self._head + data)
            self._head = b""


class LimitedProtocol(HttpToolsProtocol):
    _clock: asyncio.TimerHandle | None = None
    """Runs while a request is part sent."""
    _stall: asyncio.TimerHandle | None = None
    """Runs while the peer is not reading."""
    _sending = False
    _received = 0
    """Bytes since the last whole request."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._seconds: float = self.app_state["request_seconds"]
        self._corked: Any = Corked(transport)
        self._idle = self.loop.call_later(self.timeout_keep_alive, self._close_if_idle, None)

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        for timer in (self._clock, self._stall, self._idle):
            if timer:
                timer.cancel()

    def data_received(self, data: bytes) -> None:
        self._sending = True
        self._received += len(data)
        self._feed(data)
        if len(self.pipeline) > MAX_PIPELINED:
            self.transport.abort()
        elif self._sending:
            if self._received > MAX_HEADER_BYTES and (self.cycle is None or self.cycle.scope is not self.scope):
                self._refuse(431, LARGE_HEADERS)
            if not self._clock:
                detail = f"A request must be sent within {self._seconds:g} seconds."
                self._clock = self.loop.call_later(self._seconds, self._refuse, 408, detail)

    def on_message_complete(self) -> None:
        if self.parser.should_upgrade():
            return
        self._sending, self._received = False, 0
        if self._clock:
            self._clock.cancel()
            self._clock = None
        self.cycle.more_body = False
        self.cycle.message_event.set()

    def _start_asgi_task(self, cycle: RequestResponseCycle, app: Any) -> None:
        if self._received > MAX_HEADER_BYTES and len(self.url) + sum(map(len, chain(*self.headers))) > MAX_HEADER_BYTES:
            self._refuse(431, LARGE_HEADERS)
            return
        if cycle.scope["method"] == "POST":  # its reply always has a body
            cycle.transport = self._corked
        super()._start_asgi_task(cycle, app)

    def on_response_complete(self) -> None:
        """As uvicorn's, without a new keep-alive timer for each request."""
        if not self.transport.is_closing():
            self.flow.resume_reading()
            if self.pipeline:
                self._start_asgi_task(*self.pipeline.pop())

    def _close_if_idle(self, finished: RequestResponseCycle | None) -> None:
        if self.cycle is finished and not self._sending:
            self.transport.close()
        else:
            finished = self.cycle if self.cycle and self.cycle.response_complete else None
            self._idle = self.loop.call_later(self.timeout_keep_alive, self._close_if_idle, finished)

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
