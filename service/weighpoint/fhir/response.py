"""The answers in a QuestionnaireResponse."""

from functools import cache
from typing import Any, Literal, NamedTuple, Required, Self

from pydantic import TypeAdapter

from weighpoint.fhir.answers import Answers
from weighpoint.fhir.codes import loinc_codes
from weighpoint.fhir.datatypes import (
    AnyResource,
    Coding,
    DateTime,
    Element,
    Entry,
    Many,
    Modifiable,
    Quantity,
    Resource,
    ResourceReference,
    part,
    parts,
)
from weighpoint.fhir.dates import today
from weighpoint.fhir.quantities import as_answer
from weighpoint.fhir.questionnaire import CORE_EXTENSION, EXTRA, SKIP, WITHIN
from weighpoint.forms.extras import Extensible
from weighpoint.forms.form import MAX_NAME, Entries, Form
from weighpoint.forms.questions import Question
from weighpoint.forms.times import SKIPPED, Clock, Day

DATA_ABSENT = CORE_EXTENSION + "data-absent-reason"


class Answer(Modifiable, Element, total=False):
    valueBoolean: bool | None
    valueDate: str | None
    valueDateTime: str | None
    valueDecimal: float | None
    valueInteger: int | None
    valueString: str | None
    valueTime: str | None
    valueCoding: Coding | None
    valueQuantity: Quantity | None
    _valueBoolean: Element
    _valueDate: Element
    _valueDateTime: Element
    _valueDecimal: Element
    _valueInteger: Element
    _valueString: Element
    _valueTime: Element
    item: Many["Item"]


class Item(Modifiable, total=False):
    linkId: Required[str]
    answer: Many[Answer]
    item: Many["Item"]


class QuestionnaireResponse(Resource, total=False):
    """The elements that are read. Others are ignored."""

    resourceType: Required[Literal["QuestionnaireResponse"]]
    questionnaire: str | None
    status: Literal["in-progress", "completed", "amended", "stopped"]
    subject: ResourceReference | None
    encounter: ResourceReference | None
    authored: DateTime | None
    contained: Many[AnyResource]
    item: Many[Item]


class Response(NamedTuple):
    resource: QuestionnaireResponse
    entry: Entry

    @classmethod
    def of(cls, entry: Entry) -> Self:
        return cls(entry.read(_RESPONSE), entry)

    @property
    def authored(self) -> str:
        return self.resource.get("authored") or str(today())


_RESPONSE = TypeAdapter(QuestionnaireResponse)
VALUE_KINDS = frozenset(kind for kind in Answer.__annotations__ if kind.startswith("value"))
ONE_VALUE = "Must have one value: a boolean, date, dateTime, decimal, integer, string, time, Coding or Quantity."


def answers_in(items: list[Item], form: type[Form], group: str = "") -> Answers:
    """`group` is what comes before each name, in the items of a repeating group."""
    answers = Answers(form)
    _gather(items, answers, group)
    for link in [each for each in answers.given if each not in form.questions]:
        _place(link, answers)
    return answers


def names_a_question(item: object, form: type[Form]) -> bool:
    """Or has one nested in it. It need not have been validated."""
    nested = (each for holder in (item, *parts(item, "answer")) for each in parts(holder, "item"))
    name = _linked(str(part(item, "linkId")), form)
    return name in form.questions or any(names_a_question(each, form) for each in nested)


def _gather(items: list[Item], answers: Answers, group: str) -> None:
    questions = answers.form.questions
    for item in items:
        link = item["linkId"].removeprefix(group)
        name = link if link in questions else _linked(link, answers.form)
        if type(question := questions.get(name)) is Entries:
            _gather_entry(item, question, answers)
            continue
        for answer in item.get("answer", ()):
            _take(answer, name, answers)
            if "item" in answer:
                _gather(answer["item"], answers, group)
        if "item" in item:
            _gather(item["item"], answers, group)


def _gather_entry(item: Item, question: Entries, answers: Answers) -> None:
    if item.get("answer"):
        answers.refuse(question.name, "Must be a group, repeated for each entry, with no answer of its own.")
    entry = answers_in(item.get("item", []), question.entry, question.name + WITHIN)
    if entry.given or entry.faults:  # a renderer may send a repetition that was left blank
        answers.add_entry(question.name, entry)


def _linked(link: str, form: type[Form]) -> str:
    return form.wire_name(link) or _by_loinc(form).get(link.lstrip("/"), link[: len(EXTRA) + MAX_NAME])


@cache
def _by_loinc(form: type[Form]) -> dict[str, str]:
    return {code: name for name, question in form.questions.items() for code in loinc_codes(question)}


def _take(answer: Answer, name: str, answers: Answers) -> None:
    if name in answers.given:
        answers.refuse(name, "Must be answered once.", "given_twice")
        return
    try:
        answers.given[name] = _value(answer, answers.form.questions.get(name))
    except ValueError as fault:
        if not _is_declined(answer):
            answers.refuse(name, str(fault))


def _value(answer: Answer, question: Question | None) -> object:
    values: list[tuple[str, Any]] = [each for each in answer.items() if each[0] in VALUE_KINDS and each[1] is not None]
    if len(values) != 1:
        raise ValueError(ONE_VALUE)
    [(kind, value)] = values
    match kind:
        case "valueCoding" if "code" not in value:
            raise ValueError("Must be a Coding with a code.")
        case "valueCoding":
            return value["code"]
        case "valueTime" if len(value) == len("HH:MM"):  # seconds tell the form that the clock has 24 hours
            return f"{value}:00"
        case "valueDate" | "valueDateTime" if not isinstance(question, Day):  # a year alone would pass for a number
            raise ValueError("Must not be a date.")
        case "valueQuantity" if question:
            return as_answer(value, question)
    return value


def _is_declined(answer: Answer) -> bool:
    """The reason for having no value may stand on the answer, or in the value's place."""
    extensions = (each for element in (answer, *answer.values()) for each in parts(element, "extension"))
    values = (value for kind, value in answer.items() if kind in VALUE_KINDS and value is not None)
    empty = all(isinstance(value, dict) and value.keys().isdisjoint({"value", "code", "display"}) for value in values)
    return empty and any(each.get("url") == DATA_ABSENT for each in extensions)


def _place(link: str, answers: Answers) -> None:
    """Move an extra's answer, or a skipped time's, to where the form takes it. The form refuses any other link."""
    name, given = link.removesuffix(SKIP), answers.given
    if link.startswith(EXTRA) and issubclass(answers.form, Extensible):
        if isinstance(extras := given.setdefault("extra", {}), dict):
            extras[link.removeprefix(EXTRA)] = given.pop(link)
    elif isinstance(clock := answers.form.questions.get(name), Clock) and clock.skippable:
        skipped = given.pop(link)
        if not isinstance(skipped, bool):
            answers.refuse(link, "Must be a boolean.")
        elif name in given and skipped != (given[name] == SKIPPED):
            answers.refuse(name, "Must be either a time or skipped, not both.")
        elif skipped:
            given[name] = SKIPPED
