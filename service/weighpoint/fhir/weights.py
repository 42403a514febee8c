"""A record's weights taken together: which cannot be the patient's, and where a diet may have started."""

from contextlib import suppress
from datetime import date, timedelta
from itertools import pairwise
from typing import NamedTuple, cast

from weighpoint.fhir.datatypes import Entry
from weighpoint.fhir.dates import day_of
from weighpoint.fhir.observations import Dated, Reading, read
from weighpoint.tasks import weigh_ins
from weighpoint.tasks.course import LONGEST_WEEKS
from weighpoint.tasks.diet_progress import WeighIn

NEAR = timedelta(3 * 366)
"""Weights further apart than this say nothing of whether the other is right."""
BREAK = timedelta(weeks=26)
"""Weights from before a longer time with none are taken to be no part of the same diet."""
_KILOGRAMS = WeighIn.questions["weight_kg"]


class Weight(NamedTuple):
    reading: Reading
    kg: float


class History(NamedTuple):
    weights: list[Weight]
    """The earliest first."""
    strays: list[Entry]
    """Those of the weights that cannot be the patient's."""
    unreadable: list[Entry]

    @property
    def own(self) -> list[Reading]:
        strays = {*self.strays}
        return [each.reading for each in self.weights if each.reading.entry not in strays]


def history(observations: list[Dated], around: date, most: int) -> History:
    """Of the `most` that are nearest to a day. Raises `ValueError` if nothing shows which are the patient's."""
    apart = {each: abs(day - around) for each in observations if (day := day_of(each.effective))}
    nearest = sorted((each for each in apart if apart[each] <= NEAR), key=apart.__getitem__)[:most]
    found = {each.entry: _weight(each) for each in sorted(nearest, key=lambda each: each.effective)}
    weights = [*filter(None, found.values())]
    days, kilograms = [each.reading.day.toordinal() for each in weights], [each.kg for each in weights]
    places = weigh_ins.left_out(days, kilograms) if len(weights) > 1 else []  # a lone one is for the form to judge
    unreadable = [entry for entry, weight in found.items() if not weight]
    return History(weights, [weights[place].reading.entry for place in places], unreadable)


def start_among(days: list[date]) -> date:
    """The first of them. Of a history that is too long for one diet, the first after its last break."""
    if days[-1] - days[0] <= timedelta(weeks=LONGEST_WEEKS):
        return days[0]
    return max((later for earlier, later in pairwise(days) if later - earlier > BREAK), default=days[0])


def _weight(observation: Dated) -> Weight | None:
    with suppress(ValueError):
        reading = read(observation, _KILOGRAMS)
        if (kg := cast(float, _KILOGRAMS.read(reading.answer))) <= _KILOGRAMS.constraints["le"]:
            return Weight(reading, kg)
    return None
