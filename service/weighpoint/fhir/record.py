"""The answers in a patient's record: sex and age from the Patient, and the rest from Observations."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date, timedelta

from weighpoint.errors import InvalidAnswers
from weighpoint.fhir.answers import Answers
from weighpoint.fhir.codes import HEIGHT, PREGNANCY, WEIGHT, Measure, is_narrowed, measure_of
from weighpoint.fhir.datatypes import Entry, left_out
from weighpoint.fhir.dates import day_of, span_of, today, tomorrow
from weighpoint.fhir.observations import Dated, Reading, counted, latest, latest_first, nearest_day, up_to
from weighpoint.fhir.patient import Patient, sex_of
from weighpoint.fhir.pregnancy import is_pregnant
from weighpoint.fhir.steps import Steps
from weighpoint.fhir.weights import history, start_among
from weighpoint.forms.questions import Question
from weighpoint.tasks.course import NEAR_THE_START
from weighpoint.tasks.diet_adherence import DietAdherenceForm
from weighpoint.tasks.diet_progress import MOST_WEIGH_INS
from weighpoint.tasks.growth import age_on
from weighpoint.tasks.levels import ADULT_AGE

GROWING = timedelta(90)
"""How far apart a child's response, height and weight may date. In that time, growth moves a BMI by about 2%."""
GROWN = timedelta(366)
"""How far apart an adult's response and weight may date."""
WEIGHTS_COMPARED = 100
NOT_THEIRS = "the other weights show that it cannot be the patient's"
UNREADABLE = "its day or its weight cannot be read"


@dataclass
class Record:
    patient: Patient
    answers: Answers
    authored: str | None
    """When the response was, if there is one."""
    height: Reading | None = None
    weights: list[Reading] = field(default_factory=list)
    """Those that were used, the latest last."""
    notes: list[str] = field(default_factory=list)
    _by_measure: defaultdict[Measure | None, list[Dated]] = field(default_factory=lambda: defaultdict(list))

    def complete(self, observations: list[Entry]) -> Steps[None]:
        """Answer what the response left open."""
        if not (age := self._question("age")):
            raise InvalidAnswers.at(None, "This form asks nothing that a record holds. Send a QuestionnaireResponse.")
        for entry in observations:
            if dated := counted(entry):
                self._by_measure[measure_of(entry.resource)].append(dated)
            yield
        topics: dict[str, Callable[[Question], None]] = {
            "height": self._answer_height,
            "weight": self._answer_weight,
            "weigh_ins": self._answer_weigh_ins,
            "sex": self._answer_sex,
            "age": self._answer_age,
            "pregnant": self._answer_pregnant,
        }
        asks_age = self.answers.is_open(age)
        for topic, answer in topics.items():
            if (question := self._question(topic)) and self.answers.is_open(question):
                try:
                    answer(question)
                except ValueError as fault:
                    self.answers.refuse(question.name, str(fault))
                yield
        if self.authored and not day_of(self.authored) and (asks_age or self.height or self.weights):
            self.answers.refuse(age.name, "Must be of a known day, but the response's authored date has none.")
        if not self.answers.faults and self._spans_growth(age):
            detail = f"If one is from childhood, the response, height and weight must date from within {GROWING.days}"
            self.answers.refuse(age.name, f"{detail} days.")

    def _answer_height(self, question: Question) -> None:
        if heights := self._measured(HEIGHT, question):
            self.height = latest(self._in_time(heights), question)
            self.answers.given[question.name] = self.height.answer

    def _answer_weight(self, question: Question) -> None:
        if not (weights := self._measured(WEIGHT, question)):
            return
        around = day_of(self._in_time(weights)[0].effective) or self._written
        strays = history(weights, around, WEIGHTS_COMPARED).strays
        self._leave_out(strays, NOT_THEIRS)
        weighing = latest(self._in_time([each for each in weights if each.entry not in strays]), question)
        if day_of(self.authored) and abs(weighing.day - self._written) > GROWN:
            apart = "Was measured over a year from when the response was authored (today, if it does not say)."
            raise ValueError(f"{apart} Give it in the response.")
        self.weights, self.answers.given[question.name] = [weighing], weighing.answer

    def _answer_weigh_ins(self, question: Question) -> None:
        as_of, started = self._stated_day("as_of"), self._stated_day("started")
        weights = up_to(as_of or date.max, self._measured(WEIGHT, question))
        found = history(weights, nearest_day(date.max, weights), MOST_WEIGH_INS)
        self._leave_out(found.strays, NOT_THEIRS)
        self._leave_out(
            [*found.unreadable, *(each.entry for each in weights if not day_of(each.effective))], UNREADABLE
        )
        if not (own := found.own):
            self.answers.hints[question.name] = _how_to_record(WEIGHT)
            return
        self.answers.given[question.name] = [{"date": each.reading.day, "weight_kg": each.kg} for each in found.weights]
        if "started" not in self.answers.given:
            started = self.answers.given["started"] = start_among([each.day for each in own])
            self.answers.hints["started"] = "A record does not say when a diet started, so answer that in a response."
            self.notes.append(
                f"A record does not say when a diet started, so progress is counted from the weighing of {started}. "
                "To count from another day, answer started in a response."
            )
        self.weights = [each for each in own if not started or (started - each.day).days <= NEAR_THE_START]

    def _answer_sex(self, question: Question) -> None:
        if found := sex_of(self.patient):
            self.answers.given[question.name], source = found
            self.notes.append(f"The sex is from {source} of the Patient.")
        else:
            self.answers.hints[question.name] = "The record has no Patient whose sex or gender is female or male."

    def _answer_age(self, question: Question) -> None:
        if "birthDate" not in self.patient:
            self.answers.hints[question.name] = "The record has no Patient with a birthDate."
            return
        first, last = span_of(self.patient["birthDate"])
        if first != last:
            if age_on(self._day, last) < ADULT_AGE:
                detail = f"Is required: an answer, or a birthDate with its day, if the age could be under {ADULT_AGE}."
                self.answers.refuse(question.name, detail, "required")
                return
            self.notes.append("The birthDate has no day, so the age is counted from the middle of its month or year.")
        self.answers.given[question.name] = age_on(self._day, first + (last - first) / 2)

    def _answer_pregnant(self, question: Question) -> None:
        days = {*(each.day for each in self.weights[:1]), self._day, self._written, min(self._until, tomorrow())}
        if any(is_pregnant(day, latest_first(self._by_measure[PREGNANCY])) for day in days):
            self.answers.given[question.name] = True
            self.answers.hints[question.name] = "The record's pregnancy status gave this answer."

    def _spans_growth(self, age: Question) -> bool:
        """Whether growth between the response, the height and the weight would be read as obesity."""
        days = [self._day, *([self._written] if self.authored else []), *([self.height.day] if self.height else [])]
        if max(days) - min(days) <= GROWING or not isinstance(years := self.answers.understood(age), float):
            return False
        return years - (self._day - min(days)).days / 365.25 < ADULT_AGE

    def _measured(self, measure: Measure, question: Question) -> list[Dated]:
        observed = latest_first(self._by_measure[measure])
        narrowed = {each.entry: None for each in observed if is_narrowed(each.entry.resource, measure)}
        self._leave_out([*narrowed], "a further code may make it another measure")
        if len(narrowed) == len(observed):
            self.answers.hints[question.name] = _how_to_record(measure)
        return [each for each in observed if each.entry not in narrowed]

    def _in_time(self, observations: list[Dated]) -> list[Dated]:
        """Without those that are too late for the response, unless there are no others."""
        if self.answers.form is DietAdherenceForm:  # it asks for the start, and a later weight would show the diet
            return up_to(nearest_day(self._written, observations), observations)
        return up_to(self._until, observations) or observations

    def _leave_out(self, entries: list[Entry], reason: str) -> None:
        if entries:
            self.notes.append(left_out(entries, reason))

    def _question(self, topic: str) -> Question | None:
        return self.answers.form.questions.get(self.answers.form.wire_name(topic) or "")

    def _stated_day(self, name: str) -> date | None:
        day = self.answers.understood(self.answers.form.questions[name])
        return day if isinstance(day, date) else None

    @property
    def _written(self) -> date:
        return day_of(self.authored) or today()

    @property
    def _until(self) -> date:
        """The last day that belongs with the response. A form may be filled in ahead of the visit."""
        return min(self._written, today()) + GROWING

    @property
    def _day(self) -> date:
        """On which the person is as the answers describe them."""
        return self.weights[-1].day if self.weights else self._written


def _how_to_record(measure: Measure) -> str:
    return (
        f"A record gives it as a final Observation with LOINC {' or '.join(measure.loinc)}, a day that is not in the "
        "future, a valueQuantity, and no further code that changes its meaning."
    )
