"""Answering together the requests that arrive together."""

import asyncio
from bisect import bisect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import accumulate

from fastapi import Request, Response

BodyOrError = bytes | Exception
"""The body of a reply, or what took its place."""
BYTES_PER_RUN = 64 * 2**10  # hundreds of flat forms, or 1,500 weigh-ins


@dataclass(frozen=True, slots=True)
class Endpoint:
    """A POST of one person's answers. Its route and the fast path both hand it to a `Batcher`."""

    path: str
    task: str
    media_type: str
    answer: Callable[[str | None, Sequence[bytes]], Sequence[BodyOrError]]
    """Takes a model's name and all of a run's bodies. Done between writes to sockets, such work is half as fast."""
    bytes_per_run: int = BYTES_PER_RUN

    def response(self, outcome: BodyOrError) -> Response:
        if isinstance(outcome, Exception):
            raise outcome
        return Response(outcome, media_type=self.media_type)


class Batcher:
    """Bodies that arrive in one turn of the loop share one run. There is no timer, so a lone one never waits."""

    def __init__(self, endpoint: Endpoint, model: str | None) -> None:
        self.endpoint, self._model = endpoint, model
        self._bodies: list[bytes] = []
        self._waiting: list[Callable[[BodyOrError], object]] = []

    def submit(self, body: bytes, deliver: Callable[[BodyOrError], object]) -> None:
        self._bodies.append(body)
        if not self._waiting:
            asyncio.get_running_loop().call_soon(self._gather)
        self._waiting.append(deliver)

    async def respond(self, request: Request) -> Response:
        delivered: asyncio.Future[BodyOrError] = asyncio.Future()
        body = await request.body()
        self.submit(body, lambda outcome: None if delivered.cancelled() else delivered.set_result(outcome))
        return self.endpoint.response(await delivered)

    def _gather(self) -> None:
        if len(self._waiting) > 1:  # busy: one more turn lets in those that would otherwise wait out a whole run
            asyncio.get_running_loop().call_soon(self._take_turn)
        else:
            self._take_turn()

    def _take_turn(self) -> None:
        self._run()
        if self._waiting:
            asyncio.get_running_loop().call_soon(self._take_turn)

    def flush(self) -> None:
        while self._waiting:
            self._run()

    def _run(self) -> None:
        count = 1 + bisect([*accumulate(map(len, self._bodies))], self.endpoint.bytes_per_run)
        bodies, self._bodies = self._bodies[:count], self._bodies[count:]
        waiting, self._waiting = self._waiting[:count], self._waiting[count:]
        try:
            outcomes = self.endpoint.answer(self._model, bodies)
        except Exception as error:
            outcomes = [error] * len(bodies)
        for deliver, outcome in zip(waiting, outcomes, strict=True):
            deliver(outcome)
