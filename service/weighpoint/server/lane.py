"""Scheduling one model's work on the event loop."""

import asyncio
from collections.abc import AsyncIterator, Callable, Sequence
from typing import Any

from weighpoint.errors import InvalidAnswers
from weighpoint.explanation import results
from weighpoint.fhir.outcomes import risk_assessment
from weighpoint.fhir.response import answers_in, read_response
from weighpoint.model import Model, chunks
from weighpoint.server.metrics import ModelMetrics

ITEMS_PER_TURN = 128  # a few milliseconds

Reply = dict[str, Any]
Deliver = Callable[[Reply | Exception], object]
Submit = Callable[[bytes, Deliver], None]


class Lane:
    def __init__(self, model: Model, turn: asyncio.Lock) -> None:
        self.model = model
        self._turn = turn
        self._watcher = ModelMetrics(model)
        self._items: list[object] = []
        self._waiting: list[Deliver] = []

    def submit(self, answers: object, deliver: Deliver) -> None:
        """Forms that arrive in one turn of the loop share one run. There is no timer, so a lone one never waits."""
        self._items.append(answers)
        if not self._waiting:
            asyncio.get_running_loop().call_soon(self._gather)
        self._waiting.append(deliver)

    def submit_fhir(self, document: bytes, deliver: Deliver) -> None:
        """As `submit`, from a QuestionnaireResponse to a RiskAssessment. Raises `InvalidAnswers` if it is none."""
        task, response = self.model.task, read_response(document)
        self.submit(
            answers_in(response, task.form),
            lambda reply: deliver(reply if isinstance(reply, Exception) else risk_assessment(task, reply, response)),
        )

    def _gather(self) -> None:
        if len(self._waiting) > 1:  # busy: one more turn lets in those that would otherwise wait out a whole run
            asyncio.get_running_loop().call_soon(self.run)
        else:
            self.run()

    def run(self) -> None:
        items, waiting, self._items, self._waiting = self._items, self._waiting, [], []
        outcomes: Sequence[Reply | Exception]
        try:
            answered = results(self.model, items, watcher=self._watcher)
            outcomes = [InvalidAnswers(result["errors"]) if "errors" in result else result for result in answered]
        except Exception as error:
            outcomes = [error] * len(items)
        for deliver, outcome in zip(waiting, outcomes, strict=True):
            deliver(outcome)

    async def in_turns(self, items: Sequence[object], explain: bool) -> AsyncIterator[list[Reply]]:
        """Long work in slices. All of it together gets one slice per turn, so other requests pass between."""
        for chunk in chunks(items, 1 if explain else ITEMS_PER_TURN):
            async with self._turn:
                answered = results(self.model, chunk, explain, self._watcher)
                await asyncio.sleep(0)
            yield answered


async def reply_to(submit: Submit, body: bytes) -> Reply:
    delivered: asyncio.Future[Reply | Exception] = asyncio.Future()
    submit(body, lambda outcome: None if delivered.cancelled() else delivered.set_result(outcome))
    if isinstance(outcome := await delivered, Exception):
        raise outcome
    return outcome
