"""Running a function in several processes, in order and in bounded memory."""

import gc
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import Any

from weighpoint.errors import WeighpointError

AHEAD = 3
"""Items for each worker that may be waiting or finished."""

_function: Callable[[Any], Any]


def collect_less() -> None:
    gc.freeze()  # or collections, the last at exit too, walk all that was imported
    gc.set_threshold(50_000)  # more objects than a chunk of rows makes, and frees, by itself


def map_in_order(prepare: Callable[[], Callable[[Any], Any]], items: Iterable[Any], workers: int) -> Iterator[Any]:
    """Each worker calls `prepare` once, for the function. The executor's own `map` would read every item first."""
    waiting: deque[Future[Any]] = deque()
    try:
        with ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _start, (prepare,)) as pool:
            for item in items:
                waiting.append(pool.submit(_call, item))
                if len(waiting) >= AHEAD * workers:
                    yield waiting.popleft().result()
            yield from (future.result() for future in waiting)
    except BrokenProcessPool:
        raise WeighpointError("A worker was stopped, perhaps for want of memory. Try fewer --workers.") from None


def _start(prepare: Callable[[], Callable[[Any], Any]]) -> None:
    global _function
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the parent's to handle
    threading.Thread(target=_stop_with_parent, daemon=True).start()
    _function = prepare()
    collect_less()


def _stop_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _call(item: Any) -> Any:
    return _function(item)
