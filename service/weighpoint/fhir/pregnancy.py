"""Whether a record shows a pregnancy on a day, by its Observations of pregnancy status and its Conditions."""

from collections.abc import Iterator
from datetime import date, timedelta
from typing import Literal, NamedTuple, Required

from pydantic import TypeAdapter

from weighpoint.fhir.codes import NOT_PREGNANT, PREGNANT, codes_in
from weighpoint.fhir.datatypes import CodeableConcept, DateTime, Entry, Period, Resource
from weighpoint.fhir.dates import is_before, span_of
from weighpoint.fhir.observations import OBSERVATION, Dated

TERM = timedelta(weeks=42)
"""The longest that a pregnancy lasts. A record often has nothing to say that one ended."""
ONGOING, UNTRUE = {"active", "recurrence", "relapse"}, {"refuted", "entered-in-error"}


class Condition(Resource, total=False):
    resourceType: Required[Literal["Condition"]]
    clinicalStatus: CodeableConcept
    verificationStatus: CodeableConcept
    onsetDateTime: DateTime
    onsetPeriod: Period
    abatementDateTime: DateTime
    abatementPeriod: Period
    recordedDate: DateTime


class Status(NamedTuple):
    """An empty date could be any time."""

    is_pregnant: bool
    start: str
    end: str


_CONDITION = TypeAdapter(Condition)


def is_pregnant(day: date, observations: list[Dated], conditions: list[Entry]) -> bool:
    """A status that is unknown neither starts a pregnancy nor ends one."""
    statuses = [*_observed(day, observations), *_diagnosed(day, conditions)]
    ended = max((each.start for each in statuses if not each.is_pregnant), default="")
    return any(
        each.is_pregnant and not (is_before(each.start, ended) or is_before(each.end, str(day))) for each in statuses
    )


def _bears_on(day: date, start: str) -> bool:
    return not start or (not is_before(str(day), start) and day - span_of(start)[1] <= TERM)


def _observed(day: date, observations: list[Dated]) -> Iterator[Status]:
    for start, entry in observations:
        if not _bears_on(day, start):
            continue
        end = entry.read(OBSERVATION).get("effectivePeriod", {}).get("end", "")
        codes, stated = codes_in(entry.resource.get("valueCodeableConcept")), entry.resource.get("valueBoolean")
        if stated is False or codes & NOT_PREGNANT:
            yield Status(False, start, end)
        elif stated is True or codes & PREGNANT:
            yield Status(True, start, end)


def _diagnosed(day: date, conditions: list[Entry]) -> Iterator[Status]:
    """One that is over, and does not say since when, shows a pregnancy on no known day."""
    for condition in (each.read(_CONDITION) for each in conditions):
        onset = condition.get("onsetDateTime") or condition.get("onsetPeriod", {}).get("start")
        start = onset or condition.get("recordedDate", "")
        end = condition.get("abatementDateTime") or condition.get("abatementPeriod", {}).get("end", "")
        is_ongoing = _is_among(condition.get("clinicalStatus", {}), ONGOING)
        is_untrue = _is_among(condition.get("verificationStatus", {}), UNTRUE)
        if (is_ongoing or (start and end)) and not is_untrue and _bears_on(day, start):
            yield Status(True, start, end)


def _is_among(status: CodeableConcept, codes: set[str]) -> bool:
    return any(each.get("code") in codes for each in status.get("coding", ()))
