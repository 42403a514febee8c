"""Long work as a generator, which pauses after each short step so that a server can let other requests pass."""

from collections.abc import Generator
from typing import TypeVar, cast

Result = TypeVar("Result")
Steps = Generator[None, None, Result]


def at_once(steps: Steps[Result]) -> Result:
    try:
        while True:
            next(steps)
    except StopIteration as finished:
        return cast(Result, finished.value)
