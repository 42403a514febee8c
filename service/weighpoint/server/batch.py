"""A batch request: computed whole, in slices, and then sent as slowly as its client likes."""

import asyncio
from math import inf
from typing import Any

from fastapi import HTTPException, Request, Response
from pydantic_core import to_json
from starlette.requests import ClientDisconnect
from starlette.types import Receive, Scope, Send

from weighpoint.errors import InvalidAnswers
from weighpoint.forms.form import parse_json
from weighpoint.server.runner import Runner
from weighpoint.server.service import Service
from weighpoint.server.settings import (
    MAX_BATCH_BYTES,
    MAX_BATCH_ITEMS,
    MAX_BUFFERED_BYTES,
    MAX_EXPLAINED_ITEMS,
    MAX_FORM_BYTES,
    MAX_REPLY_BYTES,
)

MAX_VALUES = 40 * MAX_BATCH_ITEMS
ITEMS_PER_TURN = 128  # a few milliseconds


def _items(body: bytes, most: int) -> list[Any]:
    # Parsed, a value takes up to a hundred times its bytes, so they are counted first.
    if sum(map(body.count, b",[{")) > MAX_VALUES:
        raise HTTPException(413, f"A batch must be at most {MAX_BATCH_ITEMS:,} forms, and {MAX_VALUES:,} JSON values.")
    match parse_json(body):
        case {"items": list(items), **others} if not others:
            if len(items) > most:
                raise InvalidAnswers.at("items", f"Must be a list of at most {most:,} forms.")
            return items
    raise InvalidAnswers.at("items", 'The body must be {"items": [form, ...]}, with no other field.')


class BatchResponse(Response):
    """Its body, and then its reply, count against the service's budget of bytes until the last is sent."""

    def __init__(self, request: Request, service: Service, runner: Runner, explain: bool) -> None:
        super().__init__(media_type="application/json")
        self.request, self.service, self.runner, self.explain = request, service, runner, explain
        self._reserved = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        left = None
        try:
            body = await self._read()
            left = asyncio.ensure_future(receive())  # after the body, only a disconnect can come
            async with (
                self.service.long_jobs if self.explain or len(body) > MAX_FORM_BYTES else self.service.short_jobs
            ):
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
        items = _items(body, MAX_EXPLAINED_ITEMS if self.explain else MAX_BATCH_ITEMS)
        self.runner.batch_sizes.observe(len(items))
        pieces, size, step = [b'{"results":['], 0, 1 if self.explain else ITEMS_PER_TURN
        for start in range(0, len(items), step):
            await asyncio.sleep(0)  # other requests pass between slices
            if left.done():
                raise ClientDisconnect
            results = to_json(self.runner.run_batch(items[start : start + step], self.explain))[1:-1]
            pieces.append(b"," + results if start else results)
            if (size := size + len(results)) > MAX_REPLY_BYTES:
                raise HTTPException(413, f"The reply would pass {MAX_REPLY_BYTES:,} bytes. Send fewer items at once.")
        return [*pieces, b"]}"]

    def _reserve(self, size: int, budget: float = inf) -> None:
        self.service.buffered += size - self._reserved
        self._reserved = size
        if self.service.buffered > budget:
            raise HTTPException(503, "Too many large batches are in flight. Try again shortly.")
