"""A record's Observations by measure, in order of time, and what each of them reads."""

from collections import defaultdict
from collections.abc import Mapping
from datetime import date
from functools import reduce
from operator import attrgetter
from typing import Literal, NamedTuple, Required

from pydantic import TypeAdapter

from weighpoint.fhir.codes import Measure, measure_of
from weighpoint.fhir.datatypes import AnyResource, DateTime, Entry, Period, Quantity, Resource, ResourceReference, part
from weighpoint.fhir.dates import DAY, day_of, is_before, is_date_time, tomorrow
from weighpoint.fhir.quantities import as_answer
from weighpoint.fhir.steps import Steps
from weighpoint.forms.questions import Question

SETTLED = ("final", "amended", "corrected")


class Observation(Resource, total=False):
    resourceType: Required[Literal["Observation"]]
    subject: ResourceReference
    encounter: ResourceReference
    effectiveDateTime: DateTime
    effectiveInstant: DateTime
    effectivePeriod: Period
    valueQuantity: Quantity


OBSERVATION = TypeAdapter(Observation)


class Dated(NamedTuple):
    effective: str
    """As much as can be read, for an old one's day is enough to pass it over. Empty could be any time."""
    entry: Entry


class Reading(NamedTuple):
    answer: str
    effective: str
    day: date
    observation: Observation
    entry: Entry


def by_measure(observations: list[Entry]) -> Steps[Mapping[Measure | None, list[Dated]]]:
    """Those that count. The latest come first, but for time zones, which `latest` settles."""
    found, last_day = defaultdict(list), str(tomorrow())
    for entry in observations:
        if _has_the_patients_value(entry.resource) and not is_before(last_day, effective := _effective(entry.resource)):
            found[measure_of(entry.resource)].append(Dated(effective, entry))
        yield
    for each in found.values():
        each.sort(key=attrgetter("effective"), reverse=True)
    return found


def up_to(day: date, observations: list[Dated]) -> list[Dated]:
    last = str(day)
    return [each for each in observations if not is_before(last, each.effective)]


def nearest_day(day: date, observations: list[Dated]) -> date:
    """Of those on which there is one. Of two as near, the earlier."""
    days = filter(None, (day_of(each.effective) for each in observations))
    return min(days, key=lambda each: (abs(each - day), each), default=day)


def latest(observations: list[Dated], question: Question) -> Reading:
    """Raises `ValueError` with the cause, if it is in doubt or cannot be read."""
    last = reduce(lambda last, other: other if is_before(last.effective, other.effective) else last, observations)
    reading = read(last, question)
    rivals = (each for each in observations if each is not last and not is_before(each.effective, last.effective))
    if any(_value(each.entry.read(OBSERVATION), question) != reading.answer for each in rivals):
        raise ValueError("Has Observations that differ, and their dates do not tell which is the latest.")
    return reading


def read(dated: Dated, question: Question) -> Reading:
    """Raises `ValueError` with the cause."""
    observation = dated.entry.read(OBSERVATION)
    if not (day := day_of(dated.effective)):
        raise ValueError("Its latest Observation must have an effective date with its day.")
    return Reading(_value(observation, question), dated.effective, day, observation, dated.entry)


def _value(observation: Observation, question: Question) -> str:
    if "valueQuantity" not in observation:
        raise ValueError("Its latest Observation must have a valueQuantity.")
    return as_answer(observation["valueQuantity"], question)


def _has_the_patients_value(resource: AnyResource) -> bool:
    """A focus is someone else, such as a fetus."""
    return resource.get("status") in SETTLED and "dataAbsentReason" not in resource and not resource.get("focus")


def _effective(resource: AnyResource) -> str:
    start = part(resource.get("effectivePeriod"), "start")
    text = str(resource.get("effectiveDateTime") or resource.get("effectiveInstant") or start)
    return next(filter(is_date_time, (text, text[:DAY])), "")
