"""Which weigh-ins cannot be one person's. Days are ordinals, and changes are log ratios, in which 0.01 is about 1%."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence

from weighpoint.tasks.levels import HIGHEST_BMI, LOWEST_BMI

LIGHTEST_KG, HEAVIEST_KG = 8, 625
WITHIN_A_DAY = 0.035
"""The most that food, water and clothes change a weight by."""
LARGEST_STEP = 0.25
"""A sudden change up to this is believed if it lasts. Pounds for kilograms are 0.79."""
DAYS_TO_OUTWEIGH_A_STEP = 2.5
RIVAL = 0.75
"""Beside another run of weigh-ins that is this share as long, neither is plainly the person's."""
LOOK_BACK = 64

_Point = tuple[int, float, int]
"""A day, the log of a weight, and its place in the caller's list."""


def left_out(days: Sequence[int], kilograms: Sequence[float], metres: float | None = None) -> list[int]:
    """The places of typos, other units and other people. Raises `ValueError` if it cannot tell which they are."""
    lightest, heaviest = (LOWEST_BMI * metres**2, HIGHEST_BMI * metres**2) if metres else (LIGHTEST_KG, HEAVIEST_KG)
    points = sorted(
        (day, math.log(kg), place)
        for place, (day, kg) in enumerate(zip(days, kilograms, strict=True))
        if lightest <= kg <= heaviest
    )
    if not points:
        raise ValueError("Must have a weight that is possible for the person.")
    if any(map(_cost, points, points[1:])):
        points = _the_persons(points)
    return sorted({*range(len(days))} - {place for _, _, place in points})


def _the_persons(points: list[_Point]) -> list[_Point]:
    worth = {day: 1 / count for day, count in Counter(day for day, _, _ in points).items()}
    run, length = _longest_run(points, worth)
    if (others := sorted({*points} - {*run})) and _longest_run(others, worth)[1] >= RIVAL * length:
        raise ValueError("Has weights too far apart to be one person's, and nothing shows which are right.")
    return run


def _cost(earlier: _Point, later: _Point) -> float:
    """Of believing that one followed the other, in days of weigh-ins."""
    (first_day, before, _), (last_day, after, _) = earlier, later
    days, change = last_day - first_day, abs(after - before)
    if change <= WITHIN_A_DAY:
        return 0
    # The pace of a wasting illness, which must never be left out. It slows, so that half a year allows 40%.
    possible = WITHIN_A_DAY + min(0.0033 * days, 0.035 * math.sqrt(days))
    if change <= possible:
        return 0
    return min(change / possible - 0.45, DAYS_TO_OUTWEIGH_A_STEP) if days and change <= LARGEST_STEP else math.inf


def _longest_run(points: list[_Point], worth: dict[int, float]) -> tuple[list[_Point], float]:
    """The weigh-ins that cover the most days, less the cost of their sudden steps."""
    lengths: list[float] = []
    previous: list[int | None] = []
    leaders: list[int] = []  # up to each point, the end of the longest run
    for at, point in enumerate(points):
        length, link = 0.0, None
        for earlier in _looking_back(at, leaders):
            if lengths[leaders[earlier]] <= length:
                break
            if (extended := lengths[earlier] - _cost(points[earlier], point)) > length:
                length, link = extended, earlier
        lengths.append(length + worth[point[0]])
        previous.append(link)
        leaders.append(leaders[-1] if leaders and lengths[leaders[-1]] >= lengths[at] else at)
    run, end = [], leaders[-1] if leaders else None
    while end is not None:
        run.append(points[end])
        end = previous[end]
    return run[::-1], lengths[leaders[-1]]


def _looking_back(at: int, leaders: list[int]) -> Iterator[int]:
    """The points just before, and then the best of the rest, so that time grows no faster than the log."""
    yield from range(at)[: -LOOK_BACK - 1 : -1]
    if at > LOOK_BACK:
        yield leaders[at - LOOK_BACK - 1]
