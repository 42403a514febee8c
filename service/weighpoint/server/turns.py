"""A large request: read within a budget of bytes, computed in short turns, and sent as slowly as its client likes."""

import asyncio
from collections.abc import Callable, Iterator
from math import inf
from time import perf_counter
from typing import Any

from fastapi import HTTPException, Request, Response
from starlette.requests import ClientDisconnect
from starlette.types import Receive, Scope, Send

from weighpoint.server.service import Service
from weighpoint.server.settings import (
    MAX_BATCH_BYTES,
    MAX_BUFFERED_BYTES,
    MAX_REPLY_BYTES,
    MAX_VALUES,
    SMALL_BODY_BYTES,
)

TURN_SECONDS = 0.001
Work = Callable[[bytes], Iterator[bytes | None]]
"""From a body to the pieces of its reply. Other requests pass only when it yields, so long work yields `None` too."""


def is_small(request: Request) -> bool:
    """A chunked body declares no length, and may be of any."""
    return int(request.headers.get("content-length", SMALL_BODY_BYTES + 1)) <= SMALL_BODY_BYTES


def check_values(document: bytes, advice: str) -> None:
    """Parsed, a value takes up to a hundred times its bytes, so they are counted first."""
    if sum(map(document.count, b",[{")) > MAX_VALUES:
        raise HTTPException(413, f"There must be at most {MAX_VALUES:,} JSON values to read. {advice}")


class ResponseInTurns(Response):
    """Its body, and then its reply, count against the service's budget of bytes until the last is sent.

    Work on a body that is not small waits among the long jobs, as does any that is `slow`.
    """

    def __init__(
        self, request: Request, service: Service, work: Work, media_type: str = "application/json", slow: bool = False
    ) -> None:
        super().__init__(media_type=media_type)
        self.request, self.service, self.work, self.slow = request, service, work, slow
        self._reserved = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        left = None
        try:
            body = await self._read()
            left = asyncio.ensure_future(receive())  # after the body, only a disconnect can come
            is_long = self.slow or len(body) > SMALL_BODY_BYTES
            async with self.service.long_jobs if is_long else self.service.short_jobs:
                pieces = await self._compute(body, left)
            del body
            self.headers["content-length"] = str(size := sum(map(len, pieces)))
            self._reserve(size)
            await send({"type": "http.response.start", "status": 200, "headers": self.raw_headers})
            for piece in pieces:
                await send({"type": "http.response.body", "body": piece, "more_body": True})
            if left.done():
                raise ClientDisconnect
            await send({"type": "http.response.body"})
        finally:
            self.service.buffered -= self._reserved
            if left:
                left.cancel()

    async def _read(self) -> bytes:
        self._reserve(int(self.request.headers.get("content-length", 0)), MAX_BUFFERED_BYTES)
        body = bytearray()
        async for chunk in self.request.stream():
            body += chunk
            if len(body) > self._reserved:
                self._reserve(len(body), MAX_BUFFERED_BYTES)
        return bytes(body)

    async def _compute(self, body: bytes, left: asyncio.Future[Any]) -> list[bytes]:
        # Replies that have piled up since it came refuse it now, before any work.
        self._reserve(len(body), MAX_BUFFERED_BYTES + MAX_BATCH_BYTES)
        pieces: list[bytes] = []
        size, turn_ends = 0, await _next_turn(left)
        for piece in self.work(body):
            if piece:
                pieces.append(piece)
                size += len(piece)
            if size > MAX_REPLY_BYTES:
                raise HTTPException(413, f"The reply would pass {MAX_REPLY_BYTES:,} bytes. Send fewer items at once.")
            if perf_counter() > turn_ends:
                turn_ends = await _next_turn(left)
        return pieces

    def _reserve(self, size: int, budget: float = inf) -> None:
        self.service.buffered += size - self._reserved
        self._reserved = size
        if self.service.buffered > budget:
            raise HTTPException(503, "Too many large requests are in flight. Try again shortly.")


async def _next_turn(left: asyncio.Future[Any]) -> float:
    """Let other requests pass, and give the time at which to do so again."""
    await asyncio.sleep(0)
    if left.done():
        raise ClientDisconnect
    return perf_counter() + TURN_SECONDS
