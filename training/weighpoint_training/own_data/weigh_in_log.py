"""Reading an app's log of weigh-ins: each person's label, and what was known of them week by week."""

import math
import random
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date, timedelta
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from tqdm import tqdm

from weighpoint.errors import InvalidAnswers, UnusableFile, WeighpointError
from weighpoint.files.description import describe
from weighpoint.files.logs import Log
from weighpoint.files.reader import open_table
from weighpoint.files.wanted import Wanted
from weighpoint.forms.extras import Extra
from weighpoint.tasks.course import LONGEST_WEEKS, USUAL_WEEKS, Course
from weighpoint.tasks.diet_adherence import ADHERENT_LOSS
from weighpoint.tasks.diet_progress import FEATURES
from weighpoint.tasks.task import Task
from weighpoint_training.own_data.dataset import LogDataset, sha256_of
from weighpoint_training.own_data.extras import check_names
from weighpoint_training.own_data.follow_ups import FollowUps
from weighpoint_training.own_data.outcomes import Outcome
from weighpoint_training.own_data.own_file import OwnFile

WEEKS = (0, 1, 2, 4, 8, 12, 16, 20, 24, 30, 40)
"""Each person is looked at after this many whole weeks, on any day of the next."""
HORIZONS = (13, USUAL_WEEKS, 39, LONGEST_WEEKS)
"""A model learns from all of these weeks that the log reaches, and is judged at the usual one."""
BEFORE, AFTER = timedelta(weeks=1), timedelta(weeks=4)
"""Someone with no weigh-in this near to a day has left. A monthly one always falls within it."""
WAIT = timedelta(weeks=USUAL_WEEKS) + AFTER
"""From a person's start until the log can show whether they had left."""
TOLERATED = 0.01
"""The share of bad rows that a log may have without `--skip-bad-rows`. Many more would make people seem to leave."""
STRAY = 0.01
"""The share of weigh-ins that may be dated after a log's true end."""
BODY = ("sex", "age", "height_cm", "pregnant")
DEFINITION = (
    f"Weighing at least {ADHERENT_LOSS:.0%} less than at the start, on the day that is asked about. Someone who has "
    "stopped weighing in by then counts as not adherent."
)
TOO_LATELY = f"started less than {WAIT.days // 7} weeks before the log ends, and so have no outcome yet."


class _Example(NamedTuple):
    person: int
    week: int
    horizon: int
    lost: float
    features: tuple[float, ...]


class _Dieter:
    """Raises `InvalidAnswers` or `ValueError` if the service would refuse their body, or their whole log."""

    def __init__(self, task: Task[Any], answers: Mapping[str, Any]) -> None:
        if not (weigh_ins := answers["weigh_ins"]):
            raise ValueError("Has no weigh-in that can be used.")
        self._dates, self._kilograms = [each["date"] for each in weigh_ins], [each["weight_kg"] for each in weigh_ins]
        metres = answers.get("height_cm") and answers["height_cm"] / 100
        self._course = partial(Course.of, self._dates, self._kilograms, answers.get("started"), metres=metres)
        self.whole = self._course()
        """With hindsight, which only the outcome may use."""
        first = {"date": self.whole.started, "weight_kg": self.whole.starting_kg}
        self.body = task.form.read({"weigh_ins": [first], **{name: answers.get(name) for name in BODY}})

    def examples(self, person: int, log_ends: date) -> Iterator[_Example]:
        start = self.whole.started
        days = {each: day for each in HORIZONS if (day := start + timedelta(weeks=each)) + AFTER <= log_ends}
        lost = {horizon: self._lost_by(day) for horizon, day in days.items()}
        for week, course in self._courses(max(days)):
            known = tuple(getattr(course, name) for name in FEATURES[:-1])
            for horizon in (each for each in days if each > week):
                weeks_ahead = (days[horizon] - course.last_day).days / 7
                yield _Example(person, week, horizon, lost[horizon], (*known, weeks_ahead))

    def _lost_by(self, day: date) -> float:
        """By the nearest weigh-in that can be theirs. NaN if they had left."""
        earliest, latest = day - BEFORE, day + AFTER
        near = [
            (abs(each - day), each, kg)
            for place, (each, kg) in enumerate(zip(self._dates, self._kilograms, strict=True))
            if earliest <= each <= latest and place not in self.whole.left_out
        ]
        return 100 * (1 - min(near)[-1] / self.whole.starting_kg) if near else math.nan

    def _courses(self, until: int) -> Iterator[tuple[int, Course]]:
        """As the service would have seen them. A week in which it would have refused their weigh-ins has none."""
        # A request can come on any day, which must not be that of a weekly weigh-in every time.
        weekdays = random.Random(f"{self.whole.started} {self.whole.starting_kg}")
        for week in (each for each in WEEKS if each < until):
            with suppress(ValueError):
                yield week, self._course(self.whole.started + timedelta(weeks=week, days=weekdays.randrange(7)))


def read_log(
    task: Task[Any], outcome: Outcome, file: OwnFile, new: Sequence[str], _known: Sequence[Extra]
) -> LogDataset:
    check_names(task, new, [])
    log, log_ends, notes = _read_table(task, file)
    examples: list[_Example] = []
    bodies: list[tuple[str, float | None]] = []
    problems, left_out, rows, wrong = dict[int, str](), Counter[str](), 0, 0
    for person in tqdm(log, "people", leave=False, disable=None):
        problems |= {line: str(InvalidAnswers([error])) for line, error in person.bad_rows}
        rows += len(person.lines)
        try:
            dieter = _Dieter(task, person.answers)
        except (InvalidAnswers, ValueError) as refusal:
            left_out[f"would be refused. {refusal}"] += 1
            continue
        if dieter.whole.started + WAIT > log_ends:
            left_out[TOO_LATELY] += 1
            continue
        examples += dieter.examples(len(bodies), log_ends)
        bodies.append((str(dieter.body.sex), dieter.body.age))
        wrong += len(dieter.whole.left_out)

    notes += [f"Left out: {count:,} of the people, who {why}" for why, count in left_out.most_common()]
    notes += replace(file, skip_bad_rows=file.skip_bad_rows or len(problems) <= TOLERATED * rows).skip(problems)
    if not examples:
        raise UnusableFile(f"{file.path} has nobody to learn from. {' '.join(notes)}")
    people, weeks, horizons, lost, features = map(np.array, zip(*examples, strict=True))
    follow_ups, usual = FollowUps(features.astype(np.float32), lost, people), horizons == USUAL_WEEKS
    judged, (sexes, ages) = follow_ups[usual], zip(*bodies, strict=True)
    opening = [
        f"{file.path.name} has {rows:,} weigh-ins, and is taken to end on {log_ends}. Of its people by the column "
        f"{file.id_column}, {len(bodies):,} have an outcome at week {USUAL_WEEKS}, and each counts once.",
        f"Of those, {len(set(judged.groups[~judged.stayed])):,} had left: they have no weigh-in from {BEFORE.days} "
        f"days before it to {AFTER.days} after. In all, {wrong:,} weigh-ins were someone else's, or slips.",
    ]
    return LogDataset(
        task=task,
        outcome=outcome,
        definition=DEFINITION,
        labels=judged.adhered.astype(int),
        groups=judged.groups,
        sexes=np.array(sexes)[judged.groups],
        ages=np.array(ages, float)[judged.groups],
        notes=[*opening, *notes],
        limits=[*_limits(horizons.max())],
        sha256=sha256_of([row.tobytes().hex() for row in np.column_stack([judged.features, judged.adhered])]),
        features=judged.features,
        weeks=weeks[usual],
        lost=judged.lost,
        follow_ups=follow_ups,
    )


def _read_table(task: Task[Any], file: OwnFile) -> tuple[Log, date, list[str]]:
    """The log, its last day, and notes for the user."""
    if file.id_column is None:
        raise WeighpointError("A log has a row for each weigh-in, so it needs --id COLUMN and not --one-row-each.")
    if file.definition:
        raise WeighpointError(f"--outcome does not apply to {task.name}, whose label comes from the log.")
    wanted = Wanted(task.form, task.form.required(), [file.id_column], file.options)
    if wanted.question_called(file.id_column):
        raise WeighpointError("--id must be a column that names the person, and not an answer.")
    with open_table(file.path, wanted) as table:
        description = describe(table, wanted)
        if not description.is_log:
            raise UnusableFile(f"{file.path} must have a row for each weigh-in, with its date and its weight.")
        log = Log(description, table.chunks())
        return log, file.options.as_of or _end_of(log), [*table.notes, *description.notes]


def _end_of(log: Log) -> date:
    """Not its very last date: one mistyped year would make everyone who joined lately seem to have left."""
    days = np.fromiter((each["date"].toordinal() for person in log for each in person.answers["weigh_ins"]), int)
    return date.fromordinal(int(np.quantile(days, 1 - STRAY, method="higher"))) if len(days) else date.min


def _limits(longest: int) -> Iterator[str]:
    yield (
        "Its chance counts those who leave as not adherent. The projected weight and the goal's chance and date are "
        "for someone who goes on weighing in."
    )
    yield f"Its figures are for week {USUAL_WEEKS}."
    if longest < LONGEST_WEEKS:
        yield f"The log had no outcome later than week {longest}, so it may be too hopeful about any later day."
