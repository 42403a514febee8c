"""The answers that a record's measurements give: a height, and a weight or a list of weigh-ins."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date, timedelta

from weighpoint.fhir.answers import Answers
from weighpoint.fhir.codes import HEIGHT, WEIGHT, Measure, is_narrowed
from weighpoint.fhir.dates import day_of, today
from weighpoint.fhir.heights import FURTHEST_CM, is_contradicted
from weighpoint.fhir.observations import Dated, Reading, latest, nearest_day, up_to
from weighpoint.fhir.weights import history, start_among
from weighpoint.forms.questions import Question
from weighpoint.tasks.course import NEAR_THE_START
from weighpoint.tasks.diet_adherence import DietAdherenceForm
from weighpoint.tasks.diet_progress import MOST_WEIGH_INS

AHEAD_OF_THE_VISIT = timedelta(90)
"""How long before its measurements a form may be filled in."""
FURTHEST_WEIGHING = timedelta(366)
WEIGHTS_COMPARED = 100
NOT_THEIRS = "the other weights show that it cannot be the patient's"
NO_START = "A record does not say when a diet started"


@dataclass
class Measurements:
    """Each `answer_` method raises `ValueError` with the cause, if the record leaves its answer in doubt."""

    observed: Mapping[Measure | None, list[Dated]]
    answers: Answers
    authored: date | None
    """The day of the response, if there is one."""
    born: date | None
    """The latest day that the birthDate may mean."""
    height: Reading | None = None
    weights: list[Reading] = field(default_factory=list)
    """Those that were used, the latest last."""

    @property
    def asked_on(self) -> date:
        return self.authored or today()

    @property
    def last_day(self) -> date:
        """Of those whose Observations belong with the response."""
        return min(self.asked_on, today()) + AHEAD_OF_THE_VISIT

    def answer_height(self, question: Question) -> None:
        if not (heights := self._of(HEIGHT, question)):
            return
        height = latest(self._in_time(heights), question)
        if self.born and is_contradicted(height, heights, self.born):
            raise ValueError(f"Is over {FURTHEST_CM} cm from all this adult's other heights. Give it in a response.")
        self.height = height
        self.answers.given[question.name] = height.answer

    def answer_weight(self, question: Question) -> None:
        if not (weights := self._of(WEIGHT, question)):
            return
        around = day_of(self._in_time(weights)[0].effective) or self.asked_on
        strays = history(weights, around, WEIGHTS_COMPARED).strays
        self.answers.leave_out(strays, NOT_THEIRS)
        weighing = latest(self._in_time([each for each in weights if each.entry not in strays]), question)
        if self.authored and abs(weighing.day - self.authored) > FURTHEST_WEIGHING:
            apart = "Was measured over a year from when the response was authored (today, if it does not say)."
            raise ValueError(f"{apart} Give it in the response.")
        self.weights = [weighing]
        self.answers.given[question.name] = weighing.answer

    def answer_weigh_ins(self, question: Question) -> None:
        """Those from before the start are given too, since they show which of the rest are wrong."""
        weights = up_to(self._stated_day("as_of") or date.max, self._of(WEIGHT, question))
        found = history(weights, nearest_day(date.max, weights), MOST_WEIGH_INS)
        undated = [each.entry for each in weights if not day_of(each.effective)]
        self.answers.leave_out(found.strays, NOT_THEIRS)
        self.answers.leave_out(found.unreadable + undated, "its day or its weight cannot be read")
        if not (own := found.own):
            self.answers.hints[question.name] = _how_to_record(WEIGHT)
            return
        self.answers.given[question.name] = [{"date": each.reading.day, "weight_kg": each.kg} for each in found.weights]
        started = self._stated_day("started") or self._answer_started(own)
        self.weights = [each for each in own if (started - each.day).days <= NEAR_THE_START]

    def _answer_started(self, weights: list[Reading]) -> date:
        started = start_among([each.day for each in weights])
        if started == weights[-1].day and "started" not in self.answers.given:  # a check-up, with no sign of a diet
            detail = f"Is required. {NO_START}, and its last weighing stands alone, so answer that in a response."
            self.answers.refuse("started", detail, "required")
            return started
        self.answers.given.setdefault("started", started)
        self.answers.hints["started"] = f"{NO_START}, so answer that in a response."
        self.answers.notes.append(
            f"{NO_START}, so progress is counted from the weighing of {started}. "
            "To count from another day, answer started in a response."
        )
        return started

    def _stated_day(self, name: str) -> date | None:
        day = self.answers.understood(self.answers.form.questions[name])
        return day if isinstance(day, date) else None

    def _of(self, measure: Measure, question: Question) -> list[Dated]:
        kept, narrowed = [], []
        for each in self.observed[measure]:
            if is_narrowed(each.entry.resource, measure):
                narrowed.append(each.entry)
            else:
                kept.append(each)
        self.answers.leave_out(narrowed, "a further code may make it another measure")
        if not kept:
            self.answers.hints[question.name] = _how_to_record(measure)
        return kept

    def _in_time(self, observations: list[Dated]) -> list[Dated]:
        """Without those that are too late for the response, unless there are no others."""
        if self.answers.form is DietAdherenceForm:  # it asks for the start, and a later weight would show the diet
            return up_to(nearest_day(self.asked_on, observations), observations)
        return up_to(self.last_day, observations) or observations


def _how_to_record(measure: Measure) -> str:
    return (
        f"A record gives it as a final Observation with LOINC {' or '.join(measure.loinc)}, a day that is not in the "
        "future, a valueQuantity, and no further code that changes its meaning."
    )
