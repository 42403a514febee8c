"""FHIR's dates, which may be as vague as a year."""

import re
from calendar import monthrange
from datetime import UTC, date, datetime, timedelta

_DATE_TIME = re.compile(r"\d{4}(-\d\d(-\d\d(T\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d))?)?)?", re.ASCII)
DAY = len("YYYY-MM-DD")


def is_date_time(text: str) -> bool:
    try:
        datetime.fromisoformat(text if len(text) >= DAY else f"{text}-01-01"[:DAY])
    except ValueError:
        return False
    return bool(_DATE_TIME.fullmatch(text))


def is_before(first: str, second: str) -> bool:
    """For certain. A date has no zone, so beside one a time counts as the day on its writer's calendar."""
    shared = min(len(first), len(second))
    if shared > DAY:
        return datetime.fromisoformat(first) < datetime.fromisoformat(second)
    return first[:shared] < second[:shared]


def day_of(text: str | None) -> date | None:
    """On the writer's own calendar. None if the text names no single day."""
    return date.fromisoformat(text[:DAY]) if text and len(text) >= DAY else None


def span_of(text: str) -> tuple[date, date]:
    """The first and the last day that it may mean."""
    first = date.fromisoformat(f"{text}-01-01"[:DAY])
    if len(text) >= DAY:
        return first, first
    month = first.month if len(text) > len("YYYY") else 12
    return first, date(first.year, month, monthrange(first.year, month)[1])


def today() -> date:
    return datetime.now(UTC).date()


def tomorrow() -> date:
    """Which is today, further east."""
    return today() + timedelta(1)
