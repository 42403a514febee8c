"""The course of a diet so far: its dates, its starting weight and its trend."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from statistics import median
from typing import Self

from weighpoint.forms.form import broken_rule
from weighpoint.tasks import weigh_ins
from weighpoint.tasks.trend import Trend, trend_of

USUAL_WEEKS, LONGEST_WEEKS = 26, 52
NEAR_THE_START = 14
"""Days, within which a weigh-in gives the starting weight."""
NO_STARTING_WEIGHT = f"Must be within {NEAR_THE_START} days of a weigh-in, which gives the starting weight."


@dataclass(frozen=True)
class Course:
    started: date
    last_day: date
    """Where the trend ends: at the last weigh-in, or at the start if that is later."""
    days_since_weigh_in: int
    as_of: date
    by: date
    starting_kg: float
    latest_kg: float
    trend: Trend
    left_out: list[int]

    @classmethod
    def of(
        cls,
        dates: Sequence[date],
        kilograms: Sequence[float],
        started: date | None = None,
        as_of: date | None = None,
        by: date | None = None,
        metres: float | None = None,
    ) -> Self:
        """Raises a form's error unless the weigh-ins give a starting weight."""
        by_day, left_out = _weight_by_day(dates, kilograms, started, as_of, metres)
        last_weighed = date.fromordinal(max(by_day))
        if started:
            by_day = _from_the_start(by_day, started.toordinal())
        first_day, last_day = date.fromordinal(min(by_day)), date.fromordinal(max(by_day))
        started, as_of = started or first_day, as_of or last_weighed
        usual = started + timedelta(weeks=USUAL_WEEKS)
        by = by or (usual if as_of < usual else started + timedelta(weeks=LONGEST_WEEKS))
        starting_kg, latest_kg = by_day[first_day.toordinal()], by_day[last_day.toordinal()]
        silent_days = (as_of - last_weighed).days
        return cls(started, last_day, silent_days, as_of, by, starting_kg, latest_kg, trend_of(by_day), left_out)

    def check_dates(self) -> None:
        if self.as_of < self.started:
            raise broken_rule("contradiction", "Must not be after the day on which you ask.", at="started")
        if self.as_of > self.end:
            detail = f"Only a diet's first {LONGEST_WEEKS} weeks are covered. Give a later day on which it started."
            raise broken_rule("not_covered", detail, at="started")
        if self.by > self.end:
            detail = f"Only a diet's first {LONGEST_WEEKS} weeks are covered. Choose an earlier day, or a later start."
            raise broken_rule("not_covered", detail, at="by")
        if self.by < self.as_of:
            detail = "Must not be before the day on which you ask, which by default is that of the last weigh-in."
            raise broken_rule("contradiction", detail, at="by")

    def kilograms(self, lost_percent: float) -> float:
        return self.starting_kg * (1 - lost_percent / 100)

    @property
    def end(self) -> date:
        return self.started + timedelta(weeks=LONGEST_WEEKS)

    @property
    def trend_kg(self) -> float:
        return self.kilograms(self.lost_percent)

    @property
    def kg_per_week(self) -> float:
        return -self.starting_kg * self.pace / 100

    # What a model may look at. All is as of the last weigh-in.

    @property
    def weeks(self) -> float:
        return (self.last_day - self.started).days / 7

    @property
    def lost_percent(self) -> float:
        return self.trend.lost[self.last_day.toordinal()]

    @property
    def pace(self) -> float:
        return self.trend.pace

    @property
    def weeks_weighed(self) -> float:
        return self.trend.weeks_weighed

    @property
    def weeks_silent(self) -> float:
        return (self.as_of - self.last_day).days / 7

    @property
    def weeks_ahead(self) -> float:
        return (self.by - self.last_day).days / 7


def _weight_by_day(
    dates: Sequence[date], kilograms: Sequence[float], started: date | None, as_of: date | None, metres: float | None
) -> tuple[dict[int, float], list[int]]:
    """The median of each day, in order, and the places that are left out."""
    places = [place for place, day in enumerate(dates) if not as_of or day <= as_of]
    if not places:
        raise broken_rule("contradiction", "Must not be before the first weigh-in.", at="as_of")
    if started:  # what came before has no say, even in which weights are the person's
        places = [place for place in places if (started - dates[place]).days <= NEAR_THE_START]
    if not places:
        raise broken_rule("contradiction", NO_STARTING_WEIGHT, at="started")
    days, known = [dates[place].toordinal() for place in places], [kilograms[place] for place in places]
    try:
        wrong = set(weigh_ins.left_out(days, known, metres))
    except ValueError as fault:
        raise broken_rule("contradiction", str(fault), at="weigh_ins") from None
    weighed = defaultdict(list)
    for at, day in enumerate(days):
        if at not in wrong:
            weighed[day].append(known[at])
    return {day: median(weighed[day]) for day in sorted(weighed)}, sorted(places[at] for at in wrong)


def _from_the_start(by_day: dict[int, float], started: int) -> dict[int, float]:
    """The weigh-in nearest to the start gives the starting weight. If it is earlier, it counts as that day's."""
    nearest = min(by_day, key=lambda day: abs(day - started))
    if abs(nearest - started) > NEAR_THE_START:
        raise broken_rule("contradiction", NO_STARTING_WEIGHT, at="started")
    first = max(nearest, started)
    return {first: by_day[nearest]} | {day: kg for day, kg in by_day.items() if day > first}
