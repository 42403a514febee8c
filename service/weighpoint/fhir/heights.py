"""An adult's heights taken together: whether the others bear out the one that is used."""

from contextlib import suppress
from datetime import date, timedelta
from typing import cast

from weighpoint.fhir.dates import day_of
from weighpoint.fhir.observations import Dated, Reading, read
from weighpoint.tasks.diet_progress import DietProgressForm
from weighpoint.tasks.growth import age_on
from weighpoint.tasks.levels import ADULT_AGE

NEAR = timedelta(10 * 366)
FURTHEST_CM = 10
"""More than age takes from an adult's height in that time, with shoes and posture allowed for."""
HEIGHTS_COMPARED = 20
_CENTIMETRES = DietProgressForm.questions["height_cm"]


def is_contradicted(height: Reading, observations: list[Dated], born: date) -> bool:
    """By every other height of theirs as an adult, if there is any."""
    if age_on(height.day, born) < ADULT_AGE or not (own := _centimetres(Dated(height.effective, height.entry))):
        return False
    days = {each: day for each in observations if each.entry is not height.entry and (day := day_of(each.effective))}
    near = [each for each, day in days.items() if abs(day - height.day) <= NEAR and age_on(day, born) >= ADULT_AGE]
    others = [*filter(None, map(_centimetres, near[:HEIGHTS_COMPARED]))]
    return bool(others) and all(abs(own - other) > FURTHEST_CM for other in others)


def _centimetres(observation: Dated) -> float | None:
    """None if it is nobody's height."""
    with suppress(ValueError):
        centimetres = cast(float, _CENTIMETRES.read(read(observation, _CENTIMETRES).answer))
        if _CENTIMETRES.constraints["ge"] <= centimetres <= _CENTIMETRES.constraints["le"]:
            return centimetres
    return None
