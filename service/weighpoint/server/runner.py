"""The server's calls into the core, each counted in the metrics."""

from collections.abc import Sequence
from itertools import compress
from typing import Any

from weighpoint.errors import field_error
from weighpoint.models.selection import Selection
from weighpoint.server.metrics import BATCH_SIZE, REJECTED, ModelMetrics
from weighpoint.tasks.reply import Rejection, Reply

MAX_ID = 128
BAD_ID = Rejection(errors=[field_error("id", f"Must be text of at most {MAX_ID} characters, or a 64-bit integer.")])


def _is_id(given: object) -> bool:
    return (type(given) is str and len(given) <= MAX_ID) or (type(given) is int and given.bit_length() <= 64)


def _with_id(result: Reply | Rejection, given: object) -> Reply | Rejection:
    return result if given is None else result.model_copy(update={"id": given})


class Runner:
    def __init__(self, selection: Selection) -> None:
        self.selection = selection
        self.batch_sizes, self._rejected = BATCH_SIZE.labels(selection.task.name), REJECTED.labels(selection.task.name)
        self._metrics = {model: ModelMetrics(model) for model in selection.candidates}

    def run(self, items: Sequence[object], explain: bool = False) -> list[Reply | Rejection]:
        return self.selection.run(items, explain, lambda model, *run: self._metrics[model].observe(*run))

    def run_batch(self, items: Sequence[Any], explain: bool) -> list[Reply | Rejection]:
        """As `run`, for parsed items. Each one's `id` is taken from it, and repeated in its result."""
        ids = [item.pop("id", None) if isinstance(item, dict) else None for item in items]
        sound = [given is None or _is_id(given) for given in ids]
        scored = iter(self.run(list(compress(items, sound)), explain))
        results = [_with_id(next(scored), given) if ok else BAD_ID for given, ok in zip(ids, sound, strict=True)]
        self._rejected.inc(list(map(type, results)).count(Rejection))
        return results
