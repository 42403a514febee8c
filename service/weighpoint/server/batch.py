"""A batch's results, computed in slices that each take a few milliseconds."""

from collections.abc import Iterator
from typing import Any

from pydantic_core import to_json

from weighpoint.errors import InvalidAnswers
from weighpoint.forms.form import parse_json
from weighpoint.models.explanation import PEOPLE_PER_RUN
from weighpoint.server.runner import Runner
from weighpoint.server.settings import MAX_BATCH_ITEMS, MAX_EXPLAINED_ITEMS
from weighpoint.server.turns import check_values

FORMS_PER_SLICE = 128
ENTRIES_PER_FORM = 5
"""How many entries of a form's list, such as weigh-ins, take as long as one more form would."""


def results(runner: Runner, explain: bool, body: bytes) -> Iterator[bytes]:
    items = _items(body, MAX_EXPLAINED_ITEMS if explain else MAX_BATCH_ITEMS)
    runner.batch_sizes.observe(len(items))
    yield b'{"results":['
    for place, some in enumerate(slices(items, PEOPLE_PER_RUN if explain else FORMS_PER_SLICE)):
        yield (b"," if place else b"") + to_json(runner.run_batch(some, explain))[1:-1]
    yield b"]}"


def slices(items: list[Any], forms: int) -> Iterator[list[Any]]:
    """Each ends once it is as much work as that many flat `forms`."""
    start, work = 0, 0.0
    for end, item in enumerate(items, 1):
        work += 1 + _entries(item) / ENTRIES_PER_FORM
        if work >= forms or end == len(items):
            yield items[start:end]
            start, work = end, 0


def _entries(item: object) -> int:
    return sum(len(each) for each in item.values() if type(each) is list) if isinstance(item, dict) else 0


def _items(body: bytes, most: int) -> list[Any]:
    check_values(body, f"Send fewer items at once, and at most {most:,}.")
    match parse_json(body):
        case {"items": list(items), **others} if not others:
            if len(items) > most:
                raise InvalidAnswers.at("items", f"Must be a list of at most {most:,} forms.")
            return items
    raise InvalidAnswers.at("items", 'The body must be {"items": [form, ...]}, with no other field.')
