"""What only a connection can do. uvicorn has no limit on header size or on slow peers, and can lose a last reply."""

import asyncio
from contextlib import suppress
from itertools import chain
from typing import Any

import httptools
from fastapi import HTTPException, Response
from uvicorn.protocols.http.httptools_impl import STATUS_LINE, HttpToolsProtocol, RequestResponseCycle

from weighpoint.server import metrics
from weighpoint.server.problems import problem_response
from weighpoint.server.service import Service
from weighpoint.server.settings import (
    MAX_BATCH_BYTES,
    MAX_HEADER_BYTES,
    MAX_HEADERS,
    MAX_PIPELINED,
    REPLY_PATIENCE,
    SMALL_BODY_BYTES,
)

LARGE_HEADERS = f"The headers must be at most {MAX_HEADERS} in number, and {MAX_HEADER_BYTES:,} bytes."


class LingeringTransport:
    """Closing on unread bytes resets the connection, and the peer loses its reply. So this closes in two steps."""

    def __init__(self, raw: asyncio.Transport) -> None:
        self.raw = raw
        self.mid_request = self.lingering = False
        self._sent_ahead = 0

    def __getattr__(self, name: str) -> Any:
        return getattr(self.raw, name)

    def is_closing(self) -> bool:
        return self.lingering or self.raw.is_closing()

    def write(self, data: bytes) -> None:
        if not (self.lingering or self.raw.is_closing()):
            self.raw.write(data[self._sent_ahead :])
            self._sent_ahead = 0

    def write_ahead(self) -> None:
        """Send one more of the bytes with which every reply begins."""
        self.raw.write(b"HTTP/1.1 "[self._sent_ahead : self._sent_ahead + 1])
        self._sent_ahead = min(self._sent_ahead + 1, len(b"HTTP/1.1 "))

    def close(self) -> None:
        if self.is_closing() or not self.mid_request:
            self.raw.close()
            return
        self.lingering = True
        with suppress(OSError):
            self.raw.write_eof()
        self.raw.resume_reading()


class LimitedProtocol(HttpToolsProtocol):
    transport: LingeringTransport  # type: ignore[assignment]
    url = b""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(LingeringTransport(transport))  # type: ignore[arg-type]
        transport.set_write_buffer_limits(0)  # once the socket's own buffer is full, make no more replies
        self._service: Service = self.app_state["service"]
        self._unanswered: list[RequestResponseCycle] = []
        self.headers = []
        self._requests = self._head_bytes = self._body_bytes = 0
        self._last_reply: bytes | None = None  # once set, no more is read
        self._watch()

    def connection_lost(self, exc: Exception | None) -> None:
        self._timer.cancel()
        for cycle in self._unanswered:  # uvicorn tells only the last of a pipeline
            cycle.disconnected = True
            cycle.message_event.set()
        super().connection_lost(exc)

    @property
    def _answering(self) -> bool:
        """Whether a whole request waits for its reply."""
        return bool(self._unanswered) and not self._unanswered[0].more_body

    def _watch(self, before: object = None, since: float = 0) -> None:
        """Close the connection once its peer has kept us waiting too long, with no progress."""
        seconds, now = self._service.settings.request_seconds, self.loop.time()
        unsent, sending = self.transport.get_write_buffer_size(), self.transport.mid_request
        progress = unsent, sending, self._requests, min(self._body_bytes, MAX_BATCH_BYTES) // SMALL_BODY_BYTES
        if progress != before or (self._answering and not unsent):
            since = now
        self._timer: asyncio.TimerHandle = self.loop.call_later(min(seconds / 10, 1), self._watch, progress, since)
        patience = REPLY_PATIENCE * seconds if unsent else seconds if sending else self.timeout_keep_alive
        if now - since > patience:
            if sending and not unsent and self._last_reply is None:
                self._refuse(408, f"A request must be sent within {seconds:g} seconds for each 64 KiB.")
            else:
                self.transport.abort()

    def timeout_keep_alive_handler(self) -> None:
        """uvicorn's timer sees only the app's requests, and would close a busy connection. See `_watch`."""

    def data_received(self, data: bytes) -> None:
        if self._last_reply is not None or self.transport.lingering:
            return
        self._head_bytes += len(data)
        try:
            self.parser.feed_data(data)
        except httptools.HttpParserError:
            self._refuse(400, "The request is not valid HTTP/1.1.")
        except httptools.HttpParserUpgrade as upgrade:
            self._decline_upgrade(data[upgrade.args[0] :])
        if self._head_bytes > MAX_HEADER_BYTES or len(self.headers) > MAX_HEADERS:
            self._refuse(431, LARGE_HEADERS)
            del self.headers[MAX_HEADERS:]

    def _decline_upgrade(self, rest: bytes) -> None:
        """Java's HttpClient offers HTTP/2 by default, and the parser then skips the body. Read it again without."""
        kept = [b"%s: %s" % header for header in self.headers if header[0] != b"upgrade"]
        if len(kept) == len(self.headers):
            self._refuse(400, "CONNECT is not supported.")
            return
        line = b"%s %s HTTP/1.1" % (self.parser.get_method(), self.url)
        self.parser, self._head_bytes = httptools.HttpRequestParser(self), 0
        self.data_received(b"\r\n".join([line, *kept, b"", rest]))

    def on_message_begin(self) -> None:
        self.transport.mid_request, self._body_bytes = True, 0
        super().on_message_begin()

    def on_headers_complete(self) -> None:
        if len(self.headers) > MAX_HEADERS or len(b"".join(chain([self.url], *self.headers))) > MAX_HEADER_BYTES:
            self._refuse(431, LARGE_HEADERS)
        if len(self._unanswered) >= MAX_PIPELINED:
            self._end(b"")
        if self._last_reply is not None:
            raise httptools.HttpParserError  # which stops the parser
        if not self.parser.should_upgrade():
            super().on_headers_complete()
            self._unanswered.append(self.cycle)

    def on_body(self, body: bytes) -> None:
        self._head_bytes = 0
        self._body_bytes += len(body)
        super().on_body(body)

    def on_message_complete(self) -> None:
        if not self.parser.should_upgrade():
            self.transport.mid_request, self._head_bytes = False, 0
            super().on_message_complete()

    def on_response_complete(self) -> None:
        self._requests += 1
        del self._unanswered[0]
        super().on_response_complete()
        if self._last_reply is not None:
            self._end(self._last_reply)

    def eof_received(self) -> bool:  # type: ignore[override]
        self.transport.mid_request = False
        self._end(self._last_reply or b"")
        self.loop.call_later(0.02, self._probe, 0.005)
        return True

    def _probe(self, delay: float) -> None:
        """A peer that has left looks like one that has only finished sending, until a write to it fails.

        Without this, clients that time out and retry would keep the queue full of batches that nobody waits for.
        """
        if self._answering and not self.transport.is_closing():
            if not self._unanswered[0].response_started:
                self.transport.write_ahead()
            self.loop.call_later(delay, self._probe, 2 * delay)

    def _refuse(self, status: int, detail: str) -> None:
        if self._last_reply is None:
            problem = problem_response(HTTPException(status, detail), self.url.decode("latin-1"))
            metrics.REQUESTS.labels("other", status).inc()
            self._end(self._as_bytes(problem, b"connection: close\r\n"))

    def _end(self, last_reply: bytes) -> None:
        """Send it and close, once the requests before it are answered."""
        self._last_reply = last_reply
        if not self._answering or self.transport.is_closing():
            if not (self.cycle and self.cycle.scope is self.scope and self.cycle.response_started):
                self.transport.write(last_reply)
            self.transport.close()

    def _as_bytes(self, response: Response, more_headers: bytes) -> bytes:
        headers = [*self.server_state.default_headers, *response.raw_headers, (b"cache-control", b"no-store")]
        lines = (b"%s: %s\r\n" % header for header in headers)
        return b"".join([STATUS_LINE[response.status_code], *lines, more_headers, b"\r\n", response.body])
