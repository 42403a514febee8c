"""Scheduling one model's work on the event loop."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from typing import Any

from weighpoint.explanation import results
from weighpoint.form import Form
from weighpoint.model import Model
from weighpoint.predictor import chunks
from weighpoint.server.metrics import ModelMetrics

ITEMS_PER_TURN = 128  # a few milliseconds

Reply = dict[str, Any]


class Lane:
    def __init__(self, model: Model, turn: asyncio.Lock) -> None:
        self.model = model
        self._turn = turn
        self._watcher = ModelMetrics(model)
        self._forms: list[Form] = []
        self._waiting: list[asyncio.Future[Reply]] = []

    def submit(self, answers: object) -> asyncio.Future[Reply]:
        """Forms that arrive in one turn of the loop share one run. There is no timer, so a lone one never waits."""
        self._forms.append(self.model.read(answers))
        future: asyncio.Future[Reply] = asyncio.Future()
        if not self._waiting:
            future.get_loop().call_soon(self._run)
        self._waiting.append(future)
        return future

    def _run(self) -> None:
        forms, waiting, self._forms, self._waiting = self._forms, self._waiting, [], []
        try:
            replies = self.model.answer(forms, self._watcher)
        except Exception as error:
            for future in waiting:
                if not future.cancelled():
                    future.set_exception(error)
            return
        for future, reply in zip(waiting, replies, strict=True):
            if not future.cancelled():
                future.set_result(reply)

    async def in_turns(self, items: Sequence[object], explain: bool) -> AsyncIterator[list[Reply]]:
        """Long work in slices. All of it together gets one slice per turn, so other requests pass between."""
        for chunk in chunks(items, 1 if explain else ITEMS_PER_TURN):
            async with self._turn:
                answered = results(self.model, chunk, explain, self._watcher)
                await asyncio.sleep(0)
            yield answered
