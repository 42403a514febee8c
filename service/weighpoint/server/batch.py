"""A batch: read within limits, and answered as a stream, so that its reply is never held whole."""

import asyncio
from contextlib import nullcontext
from typing import Any

import msgspec
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from weighpoint.errors import InvalidAnswers
from weighpoint.form import parse_json
from weighpoint.server import metrics
from weighpoint.server.lane import Lane
from weighpoint.server.problems import Refusal
from weighpoint.server.settings import MAX_BATCH_ITEMS, MAX_EXPLAINED_ITEMS

MAX_VALUES = 40 * MAX_BATCH_ITEMS
SMALL_BYTES = 8 * 2**10


def _items(body: bytes, most: int) -> list[Any]:
    # Parsed, a value takes up to a hundred times its bytes, so they are counted first.
    if sum(map(body.count, b",[{")) > MAX_VALUES:
        raise Refusal(413, f"A batch must be at most {MAX_BATCH_ITEMS:,} forms, and {MAX_VALUES:,} JSON values.")
    match parse_json(body):
        case {"items": list(items), **others} if not others:
            if len(items) > most:
                raise InvalidAnswers.at("items", f"Must be a list of at most {most:,} forms.")
            return items
    raise InvalidAnswers.at("items", 'The body must be {"items": [form, ...]}, with no other field.')


class BatchResponse(Response):
    media_type = "application/json"

    def __init__(self, lane: Lane, body: bytes, explain: bool, slots: asyncio.Semaphore) -> None:
        """`slots` bounds how many large batches are in memory in parsed form."""
        self.lane, self.request_body, self.explain = lane, body, explain
        self.slot = slots if len(body) > SMALL_BYTES else nullcontext()
        self.status_code, self.background = 200, None
        self.init_headers()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async with self.slot:
            items = _items(self.request_body, MAX_EXPLAINED_ITEMS if self.explain else MAX_BATCH_ITEMS)
            metrics.BATCH_SIZE.labels(self.lane.model.task.name).observe(len(items))
            await send({"type": "http.response.start", "status": 200, "headers": self.raw_headers})
            await send({"type": "http.response.body", "body": b'{"results":[', "more_body": True})
            separator = b""
            async for answered in self.lane.in_turns(items, self.explain):
                await send(
                    {
                        "type": "http.response.body",
                        "body": separator + msgspec.json.encode(answered)[1:-1],
                        "more_body": True,
                    }
                )
                separator = b","
            await send({"type": "http.response.body", "body": b"]}"})
