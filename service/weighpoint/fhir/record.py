"""The answers in a patient's record: sex and age from the Patient, and the rest from Observations."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, timedelta

from pydantic_core import PydanticCustomError

from weighpoint.errors import InvalidAnswers
from weighpoint.fhir.answers import Answers
from weighpoint.fhir.codes import HEIGHT, PREGNANCY, WEIGHT, Measure, is_narrowed, measure_of
from weighpoint.fhir.datatypes import Entry, named
from weighpoint.fhir.dates import day_of, span_of, today
from weighpoint.fhir.observations import Dated, Reading, counted, latest, nearest_day, up_to
from weighpoint.fhir.patient import Patient, sex_of
from weighpoint.fhir.pregnancy import is_pregnant
from weighpoint.forms.questions import Question
from weighpoint.tasks.diet_adherence import DietAdherenceForm
from weighpoint.tasks.growth import age_on
from weighpoint.tasks.levels import ADULT_AGE

GROWING = timedelta(90)
"""How far apart a child's response, height and weight may date. In that time, growth moves a BMI by about 2%."""
GROWN = timedelta(366)
"""How far apart an adult's response and weight may date."""


@dataclass
class Record:
    patient: Patient
    observations: list[Entry]
    answers: Answers
    authored: str | None
    """When the response was, if there is one."""
    height: Reading | None = None
    weights: list[Reading] = field(default_factory=list)
    """Those that were used, the latest last."""
    notes: list[str] = field(default_factory=list)

    def complete(self) -> None:
        """Answer what the response left open."""
        if not (age := self._question("age")):
            raise InvalidAnswers.at(None, "This form asks nothing that a record holds. Send a QuestionnaireResponse.")
        steps: dict[str, Callable[[Question], None]] = {
            "height": self._answer_height,
            "weight": self._answer_weight,
            "sex": self._answer_sex,
            "age": self._answer_age,
            "pregnant": self._answer_pregnant,
        }
        is_dated = self.answers.is_open(age)
        for topic, answer in steps.items():
            if (question := self._question(topic)) and self.answers.is_open(question):
                answer(question)
        if self.authored and not day_of(self.authored) and (is_dated or self.height or self.weights):
            self.answers.refuse(age.name, "Must be of a known day, but the response's authored date has none.")
        if not self.answers.faults and self._spans_growth(age):
            detail = f"If one is from childhood, the response, height and weight must date from within {GROWING.days}"
            self.answers.refuse(age.name, f"{detail} days.")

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

    def _question(self, topic: str) -> Question | None:
        return self.answers.form.questions.get(self.answers.form.wire_name(topic) or "")

    def _observed(self, measure: Measure) -> list[Dated]:
        return counted([each for each in self.observations if measure_of(each.resource) is measure])

    def _measured(self, measure: Measure, question: Question) -> list[Dated]:
        observed = self._observed(measure)
        if narrowed := [each.entry for each in observed if is_narrowed(each.entry.resource, measure)]:
            self.notes.append(f"Left out, as a further code may mean another measure: {named(narrowed)}.")
        kept = [each for each in observed if not is_narrowed(each.entry.resource, measure)]
        if not kept:
            self.answers.hints[question.name] = (
                f"A record gives it as a final Observation with LOINC {' or '.join(measure.loinc)} "
                "that is not dated in the future, and has no further code that changes its meaning."
            )
        return kept

    def _choose(self, observations: list[Dated], question: Question) -> Reading | None:
        """The latest. For the start of a diet it is the nearest to the response, as a later one shows the diet."""
        if not observations:
            return None
        is_a_start = self.answers.form is DietAdherenceForm
        until = nearest_day(self._written, observations) if is_a_start else self._until
        try:
            reading = latest(up_to(until, observations) or observations, question)
        except InvalidAnswers:
            raise
        except ValueError as fault:
            self.answers.refuse(question.name, str(fault))
            return None
        self.answers.given[question.name] = reading.answer
        return reading

    def _answer_height(self, question: Question) -> None:
        self.height = self._choose(self._measured(HEIGHT, question), question)

    def _answer_weight(self, question: Question) -> None:
        if not (weighing := self._choose(self._measured(WEIGHT, question), question)):
            return
        self.weights = [weighing]
        if day_of(self.authored) and abs(weighing.day - self._written) > GROWN:
            apart = "Was measured over a year from when the response was authored (today, if it does not say)."
            self.answers.refuse(question.name, f"{apart} Give it in the response.")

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
        statuses, now = self._observed(PREGNANCY), today() + timedelta(1)
        if any(is_pregnant(day, statuses) for day in {self._day, self._written, min(self._until, now)}):
            self.answers.given[question.name] = True
            self.answers.hints[question.name] = "The record's pregnancy status gave this answer."

    def _spans_growth(self, age: Question) -> bool:
        """Whether growth between the response, the height and the weight would be read as obesity."""
        days = [self._day, *([self._written] if self.authored else []), *([self.height.day] if self.height else [])]
        if max(days) - min(days) > GROWING:
            with suppress(PydanticCustomError):  # which the form reports
                if isinstance(years := age.read(self.answers.given.get(age.name)), float):
                    return years - (self._day - min(days)).days / 365.25 < ADULT_AGE
        return False
