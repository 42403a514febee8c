"""Whether Observations of pregnancy status show a pregnancy on a day."""

from datetime import date, timedelta

from weighpoint.fhir.codes import NOT_PREGNANT, PREGNANT, codes_in
from weighpoint.fhir.dates import is_before, span_of
from weighpoint.fhir.observations import OBSERVATION, Dated, up_to

TERM = timedelta(weeks=42)
"""The longest that a pregnancy lasts. A record often has no status to say that one ended."""


def is_pregnant(day: date, statuses: list[Dated]) -> bool:
    """`statuses` have the latest first. One that is unknown neither starts a pregnancy nor ends one."""
    ended = ""
    for effective, entry in up_to(day, statuses):
        if effective and day - span_of(effective)[1] > TERM:
            continue
        end = entry.read(OBSERVATION).get("effectivePeriod", {}).get("end", "")
        codes, stated = codes_in(entry.resource.get("valueCodeableConcept")), entry.resource.get("valueBoolean")
        if stated is False or codes & NOT_PREGNANT:
            ended = ended or effective
        elif (stated is True or codes & PREGNANT) and not (is_before(effective, ended) or is_before(end, str(day))):
            return True
    return False
