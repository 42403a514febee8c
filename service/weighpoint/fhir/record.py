"""Answering from a patient's record what the response, if there is one, left open."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, timedelta

from weighpoint.errors import InvalidAnswers
from weighpoint.fhir.answers import Answers
from weighpoint.fhir.codes import PREGNANCY, WEIGHT
from weighpoint.fhir.datatypes import Entry
from weighpoint.fhir.dates import day_of, is_before, span_of, today, tomorrow
from weighpoint.fhir.measurements import AHEAD_OF_THE_VISIT, Measurements
from weighpoint.fhir.observations import by_measure
from weighpoint.fhir.patient import Patient, sex_of
from weighpoint.fhir.pregnancy import is_pregnant
from weighpoint.fhir.steps import Steps
from weighpoint.forms.questions import Question
from weighpoint.tasks.growth import age_on
from weighpoint.tasks.levels import ADULT_AGE

GROWING = timedelta(90)
"""How far apart a child's response, height and weight may date. In that time, growth moves a BMI by about 2%."""
OUT_OF_DATE = timedelta(366)


def complete(
    answers: Answers, patient: Patient, observations: list[Entry], conditions: list[Entry], authored: str | None
) -> Steps[Measurements]:
    """Gives the measurements that were used."""
    if not (age := answers.question("age")):
        raise InvalidAnswers.at(None, "This form asks nothing that a record holds. Send a QuestionnaireResponse.")
    born = span_of(patient["birthDate"])[1] if "birthDate" in patient else None
    measured = Measurements((yield from by_measure(observations)), answers, day_of(authored), born)
    person, asks_age = _Person(patient, conditions, measured, answers), answers.is_open(age)
    topics: dict[str, Callable[[Question], None]] = {
        "height": measured.answer_height,
        "weight": measured.answer_weight,
        "weigh_ins": measured.answer_weigh_ins,
        "sex": person.answer_sex,
        "age": person.answer_age,
        "pregnant": person.answer_pregnant,
    }
    for topic, answer in topics.items():
        if (question := answers.question(topic)) and answers.is_open(question):
            try:
                answer(question)
            except ValueError as fault:
                answers.refuse(question.name, str(fault))
            yield
    if authored and not measured.authored and (asks_age or measured.height or measured.weights):
        answers.refuse(age.name, "Must be of a known day, but the response's authored date has none.")
    if not answers.faults and person.grew_meanwhile(age):
        detail = f"If one is from childhood, the response, height and weight must date from within {GROWING.days} days."
        answers.refuse(age.name, detail)
    person.note_if_out_of_date()
    return measured


@dataclass
class _Person:
    """The patient as they were on the `day` of their weighing, or else of the response."""

    patient: Patient
    conditions: list[Entry]
    measured: Measurements
    answers: Answers

    @property
    def day(self) -> date:
        return self.measured.weights[-1].day if self.measured.weights else self.measured.asked_on

    def answer_sex(self, question: Question) -> None:
        if found := sex_of(self.patient):
            self.answers.given[question.name], source = found
            self.answers.notes.append(f"The sex is from {source} of the Patient.")
        else:
            self.answers.hints[question.name] = "The record has no Patient whose sex or gender is female or male."

    def answer_age(self, question: Question) -> None:
        if "birthDate" not in self.patient:
            self.answers.hints[question.name] = "The record has no Patient with a birthDate."
            return
        first, last = span_of(self.patient["birthDate"])
        if first != last and age_on(self.day, last) < ADULT_AGE:
            detail = f"Is required: an answer, or a birthDate with its day, if the age could be under {ADULT_AGE}."
            self.answers.refuse(question.name, detail, "required")
            return
        if first != last:
            self.answers.notes.append("The birthDate has no day, so the age is from the middle of its month or year.")
        self.answers.given[question.name] = age_on(self.day, first + (last - first) / 2)

    def answer_pregnant(self, question: Question) -> None:
        """A pregnancy matters now, and also if the weights were taken in it."""
        measured = self.measured
        days = {measured.asked_on, min(measured.last_day, tomorrow()), self.day}
        days.update(each.day for each in measured.weights[:1])
        if any(is_pregnant(day, measured.observed[PREGNANCY], self.conditions) for day in days):
            self.answers.given[question.name] = True
            self.answers.hints[question.name] = "The record's pregnancy status, now or at a weighing, gave this answer."

    def note_if_out_of_date(self) -> None:
        """A whole record may end long ago, or hold an old response that sets the day."""
        answers, last_day = self.answers, self.measured.last_day
        if today() - self.day > OUT_OF_DATE:
            answers.notes.insert(0, f"This describes the patient on {self.day}, over a year ago, and not today.")
        if answers.question("weight") and self.day <= last_day:
            later = [each.entry for each in self.measured.observed[WEIGHT] if is_before(str(last_day), each.effective)]
            answers.leave_out(later, f"it was weighed over {AHEAD_OF_THE_VISIT.days} days after the response")

    def grew_meanwhile(self, age: Question) -> bool:
        """Between the response, the height and the weight. That growth would be read as obesity."""
        height = self.measured.height
        days = [*filter(None, [self.day, self.measured.authored, height and height.day])]
        if max(days) - min(days) <= GROWING or not isinstance(years := self.answers.understood(age), float):
            return False
        return years - (self.day - min(days)).days / 365.25 < ADULT_AGE
