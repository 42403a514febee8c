"""Dates as tables write them. An order is `dmy`, `mdy` or `ymd`."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime

from weighpoint.errors import WeighpointError

ORDERS = ("dmy", "mdy", "ymd")
LAST_SHORT_YEAR = 68  # as `strptime` has it, 69 is 1969

_NAMES = "january february march april may june july august september october november december"
_MONTHS = {name[:length]: number for number, name in enumerate(_NAMES.split(), 1) for length in (3, 4, 9)}
_PART, _BETWEEN = r"([0-9]{1,4}|[a-z]{3,9})(?:st|nd|rd|th)?", r"[-/., ]{1,3}"
_CLOCK = r"[0-9]{1,2}(?::[0-5][0-9]){1,2}(?:\.[0-9]+)?(?:\s?[ap]\.?m\.?)?"
_TIME = rf"(?:,? +(?:at )?|t){_CLOCK} ?(?:z|utc|[+-][0-9:]+)?"
_WEEKDAY = r"(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6},? "
_DATE = re.compile(rf"(?:{_WEEKDAY})?{_PART}{_BETWEEN}{_PART}{_BETWEEN}{_PART}\.?(?:{_TIME})?")
_FORMAT = re.compile(r"\W*([dmby])\1*\W*([dmby])\2*\W*([dmby])\3*(?:[ t,].*)?")


def order_of(date_format: str) -> str:
    """From `DD/MM/YYYY`, `%d.%m.%Y` and their like."""
    found = _FORMAT.fullmatch(date_format.casefold())
    if not found or (order := "".join(found.groups()).replace("b", "m")) not in ORDERS:
        raise WeighpointError("The date format must be like DD/MM/YYYY, MM/DD/YYYY or YY/MM/DD.")
    return order


def read_day(text: str) -> date:
    """A date that is given as an option."""
    if len(days := set(readings(text).values())) != 1:
        raise WeighpointError("The day to score as of must be a date such as 2026-01-31.")
    return days.pop()


def readings(text: str) -> dict[str, date]:
    """What the text means in each order that it can be read in. One that shows its own order means the same in all."""
    with suppress(ValueError):
        return dict.fromkeys(ORDERS, datetime.fromisoformat(text).date())
    if not (found := _DATE.fullmatch(text.strip().casefold())):
        return {}
    parts = found.groups()
    days = {order: day for order in ORDERS if (day := _date(**dict(zip(order, parts, strict=True))))}
    if days and (len(parts[0]) == 4 or any(map(str.isalpha, parts))):
        return dict.fromkeys(ORDERS, next(iter(days.values())))  # 05-Jan-26 is day first, as spreadsheets write it
    return days


def _date(d: str, m: str, y: str) -> date | None:
    if len(d) > 2 or len(y) not in (2, 4):
        return None
    try:
        century = 0 if len(y) == 4 else 2000 if int(y) <= LAST_SHORT_YEAR else 1900
        return date(century + int(y), _MONTHS.get(m) or int(m), int(d))
    except ValueError:
        return None


def need_no_order(texts: Iterable[str]) -> bool:
    """Whether there are dates among them, and each shows its own order."""
    found = list(filter(None, map(readings, texts)))
    return bool(found) and all(len(days) == len(ORDERS) and len(set(days.values())) == 1 for days in found)


def order_shown(texts: Iterable[str]) -> str | None:
    """The order that all of a column's dates can be read in. None if there is none, or if several that differ."""
    possible, differing = set(ORDERS), set()
    for days in filter(None, map(readings, texts)):
        possible &= days.keys()
        if len(set(days.values())) > 1:
            differing |= {(one, other) for one in days for other in days if days[one] != days[other]}
    is_ambiguous = any(one in possible and other in possible for one, other in differing)
    return None if is_ambiguous else min(possible, default=None)
