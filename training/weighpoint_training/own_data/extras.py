"""Declaring a user's own predictors, from what their columns hold."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from weighpoint.errors import UnusableFile, WeighpointError
from weighpoint.files.headings import names_a_person
from weighpoint.files.table import as_text
from weighpoint.forms.extras import MAX_EXTRAS, Extensible, Extra
from weighpoint.forms.form import MAX_NAME
from weighpoint.forms.spelling import NO, UNANSWERED, YES, plain
from weighpoint.tasks.task import Task
from weighpoint_training.models.base import one_row_each
from weighpoint_training.models.robust import deciles, rounded_outwards

MOST_CATEGORIES = 12
FEWEST_IN_A_CATEGORY = 5
"""A card lists the categories, and a rarer one is a slip, or a remark that could identify someone."""
MARGIN = 3
"""How many times the span of its deciles a number may lie outside them. Beyond that is a slip, or another unit."""
_NUMBER = re.compile(r"[+-]?[0-9]*[.,]?[0-9]+(e[+-]?[0-9]+)?")


def check_names(task: Task[Any], names: Sequence[str], reserved: Sequence[str]) -> None:
    """`reserved` are the columns of the label and of the person."""
    if names and not issubclass(task.form, Extensible):
        raise WeighpointError(f"--extra does not apply to {task.name}, whose form takes no extras.")
    if len(names) > MAX_EXTRAS:
        raise WeighpointError(f"A model may have up to {MAX_EXTRAS} extras.")
    taken = {plain(name) for name in [*reserved, *(feature.name for feature in task.features)]}
    for name in names:
        if plain(name) in taken or task.form.wire_name(name):
            raise WeighpointError(f"--extra {name} is already a factor, an extra, the label or the id.")
        if names_a_person(name):
            raise WeighpointError(f"--extra {name} seems to name the person: give it to --id, or else rename it.")
        if "=" in name or not 0 < len(name.strip()) <= MAX_NAME:
            raise WeighpointError(f"An extra's name has up to {MAX_NAME} characters, and no =. See --column.")
        taken.add(plain(name))


def declare(name: str, cells: Sequence[object], people: Sequence[str]) -> Extra:
    """Most of its cells decide a column's kind, so that a slip makes a bad row and not a new category."""
    stripped = (as_text(cell).strip() for cell in cells)
    given = dict.fromkeys(pair for pair in zip(people, stripped, strict=True) if plain(pair[1]) not in UNANSWERED)
    texts = [text for _, text in given]
    spellings = Counter(spelling for _, spelling in {(person, plain(text)) for person, text in given})
    if len(spellings) < 2:
        raise UnusableFile(f"--extra {name} predicts nothing: it needs at least two different answers.")
    numbers = {spelling for spelling in spellings if _NUMBER.fullmatch(spelling)}
    common = {spelling for spelling, count in spellings.items() if count >= FEWEST_IN_A_CATEGORY}
    others = spellings.keys() - {*YES, *NO}

    def are_most(some: set[str]) -> bool:
        return sum(spellings[spelling] for spelling in some) > spellings.total() / 2

    if not others & (numbers | common) and not are_most(others):
        return Extra(name=name, kind="flag")
    if are_most(numbers):
        return Extra(name=name, kind="number")
    if not (2 <= len(common) <= MOST_CATEGORIES and are_most(common)):
        raise UnusableFile(
            f"--extra {name} has {len(spellings):,} different answers. An extra holds plain numbers, yes or no, "
            f"or 2 to {MOST_CATEGORIES} categories of at least {FEWEST_IN_A_CATEGORY} people each."
        )
    commonest_last = {plain(text): text for text, _ in reversed(Counter(texts).most_common())}
    return Extra(name=name, kind="choice", options=sorted(commonest_last[spelling] for spelling in common))


def bounded(extra: Extra, answers: Sequence[Any], people: Sequence[str]) -> Extra:
    """A number's bounds rest on its deciles, so no one answer can stretch them or be read from them."""
    known = np.array([answer is not None for answer in answers], bool)
    if extra.kind != "number" or not known.any():
        return extra
    values = np.array(answers, float)[known][one_row_each(np.array(people)[known])]
    low, high = deciles(values)
    least, most = low - MARGIN * (high - low), high + MARGIN * (high - low)
    if high > 0:  # steps, visits and many blood tests have a long upper tail, which is even on a scale of ratios
        most = max(most, high * (high / float(np.median(values[values > 0]))) ** MARGIN)
    least, most = rounded_outwards(max(least, extra.minimum), min(most, extra.maximum))
    return extra.model_copy(update={"minimum": least, "maximum": most})


def outliers(extra: Extra, answers: Mapping[int, Any]) -> dict[int, str]:
    """By line, the fault of each number that is out of bounds."""
    fault = f"{extra.name}: Is far from everyone else's. Must be from {extra.minimum:g} to {extra.maximum:g}, or blank."
    numbers = {line: answer for line, answer in answers.items() if isinstance(answer, float)}
    return {line: fault for line, number in numbers.items() if not extra.minimum <= number <= extra.maximum}
