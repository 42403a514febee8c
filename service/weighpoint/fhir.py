"""FHIR R4: a task's form as a Questionnaire, a QuestionnaireResponse as answers, a reply as a RiskAssessment."""

from collections.abc import Iterator
from http import HTTPStatus
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from weighpoint.errors import FieldError, InvalidAnswers, field_error
from weighpoint.form import MAX_FIELDS, MAX_NAME, Form
from weighpoint.questions import SKIPPED, Choice, Clock, Flag, Number, Question
from weighpoint.task import Task

Resource = dict[str, Any]

SCALE = "Each probabilityDecimal is a fraction from 0 to 1, not a percentage."
UNITS: dict[str, dict[str, float]] = {
    "m": {"m": 1, "cm": 0.01, "[in_i]": 0.0254},
    "cm": {"m": 100, "cm": 1, "[in_i]": 2.54},
    "kg": {"kg": 1, "[lb_av]": 0.45359237},
    "years": {"a": 1},
}
"""For each unit of a form, the UCUM codes that convert to it."""
ISSUE_CODES = {
    401: "login",
    404: "not-found",
    405: "not-supported",
    413: "too-long",
    500: "exception",
    503: "throttled",
}


def questionnaire(task: Task) -> Resource:
    return {
        "resourceType": "Questionnaire",
        "id": task.name,
        "url": f"urn:weighpoint:questionnaire:{task.name}",
        "title": task.title,
        "status": "active",
        "subjectType": ["Patient"],
        "description": task.description,
        "item": [
            {"linkId": name, "text": question.text, "required": name in task.form.required, **_item(question)}
            for name, question in task.form.questions.items()
        ],
    }


def _item(question: Question) -> Resource:
    def options(wording: Any) -> list[Resource]:
        return [{"valueCoding": {"code": str(code), "display": words}} for code, words in wording.items()]

    def extension(name: str, **value: object) -> Resource:
        return {"url": f"http://hl7.org/fhir/StructureDefinition/{name}", **value}

    match question:
        case Flag():
            return {"type": "boolean"}
        case Choice():
            return {"type": "choice", "answerOption": options(question.options)}
        case Clock(skippable=True):
            return {"type": "open-choice", "answerOption": options({SKIPPED: "Skipped"})}
        case Number(unit=str(unit), loinc=str(loinc)):
            units = [{"system": "http://unitsofmeasure.org", "code": code} for code in UNITS[unit]]
            return {
                "type": "quantity",
                "code": [{"system": "http://loinc.org", "code": loinc}],
                "extension": [extension("questionnaire-unitOption", valueCoding=unit) for unit in units],
            }
        case Number() if question.wording:
            return {"type": "choice", "answerOption": options(question.wording)}
        case Number():
            bounds = {"minValue": question.low, "maxValue": question.high}
            return {"type": "decimal", "extension": [extension(name, valueDecimal=at) for name, at in bounds.items()]}
    return {"type": "time"}


class Element(BaseModel):
    model_config = ConfigDict(strict=True, allow_inf_nan=False)


class Quantity(Element):
    value: float
    code: str | None = None
    unit: str | None = None
    comparator: None = None

    def converted(self, question: Question) -> float:
        if not isinstance(question, Number) or question.unit not in UNITS:
            raise ValueError(question.allowed)
        factors = UNITS[question.unit] | {question.unit: 1}
        if (unit := self.code or self.unit) not in factors:
            raise ValueError(f"Must have one of the unit codes: {', '.join(UNITS[question.unit])}.")
        # Checked here, since the form would read 180 m as centimetres.
        if not question.low <= (value := round(self.value * factors[unit], 10)) <= question.high:
            raise ValueError(question.allowed)
        return value


class Coding(Element):
    code: str


class Answer(Element):
    valueBoolean: bool | None = None
    valueDecimal: float | None = None
    valueInteger: int | None = None
    valueString: str | None = None
    valueTime: str | None = None
    valueCoding: Coding | None = None
    valueQuantity: Quantity | None = None
    item: list["Item"] = Field(default_factory=list)

    def value(self, question: Question) -> object:
        given = [value for name, value in self.__dict__.items() if name != "item" and value is not None]
        if len(given) != 1:
            raise ValueError("Must have one value: a boolean, decimal, integer, string, time, Coding or Quantity.")
        if self.valueQuantity:
            return self.valueQuantity.converted(question)
        return self.valueCoding.code if self.valueCoding else given[0]


class Item(Element):
    linkId: str
    answer: list[Answer] = Field(default_factory=list)
    item: list["Item"] = Field(default_factory=list)


def _answered(items: list[Item]) -> Iterator[tuple[str, Answer]]:
    for item in items:
        for answer in item.answer:
            yield item.linkId, answer
            if answer.item:
                yield from _answered(answer.item)
        if item.item:
            yield from _answered(item.item)


class QuestionnaireResponse(Element):
    """The parts of a FHIR R4 QuestionnaireResponse that are read. Others are ignored."""

    resourceType: Literal["QuestionnaireResponse"]
    id: str | None = None
    status: Literal["in-progress", "completed", "amended", "stopped"] = "completed"
    subject: dict[str, Any] | None = None
    item: list[Item] = Field(default_factory=list)

    @classmethod
    def read(cls, document: object) -> "QuestionnaireResponse":
        try:
            return cls.model_validate(document)
        except ValidationError as failure:
            problems = failure.errors(include_input=False)[:MAX_FIELDS]
        paths = (".".join(map(str, ["QuestionnaireResponse", *problem["loc"]])) for problem in problems)
        raise InvalidAnswers(
            [field_error(None, f"{at}: {each['msg']}.") for at, each in zip(paths, problems, strict=True)]
        )

    def answers(self, form: Form) -> dict[str, object]:
        by_loinc = {question.loinc: name for name, question in form.questions.items()}
        answers: dict[str, object] = {}
        errors: dict[str, str] = {}
        for link, answer in _answered(self.item):
            name = (
                link
                if link in form.questions
                else form.wire_name(link) or by_loinc.get(link.lstrip("/"), link[:MAX_NAME])
            )
            try:
                if name in answers:
                    raise ValueError("Must be answered once.")
                answers[name] = answer.value(form.questions[name]) if name in form.questions else None
            except ValueError as error:
                errors[name] = str(error)
        if errors:
            ours = [field_error(*error) for error in errors.items()]
            try:
                form.read(answers)
            except InvalidAnswers as invalid:
                ours += [each for each in invalid.errors if each["pointer"][2:] not in errors]
            raise InvalidAnswers(ours[:MAX_FIELDS])
        return answers


def risk_assessment(task: Task, reply: dict[str, Any], response: QuestionnaireResponse) -> Resource:
    model = reply["model"]
    verdicts = [f"{name}: {str(reply[name]).lower()}" for name in task.verdicts]
    return {
        "resourceType": "RiskAssessment",
        "status": "final",
        "code": {"coding": [{"system": "urn:weighpoint:task", "code": task.name}], "text": task.title},
        "subject": response.subject or {"display": "Not stated"},  # R4 requires one
        **({"basis": [{"reference": f"QuestionnaireResponse/{response.id}"}]} if response.id else {}),
        "method": {
            "coding": [{"system": "urn:weighpoint:model", "code": model.name, "version": model.version}],
            "text": f"{model.name}, trained on {model.trained_on}",
        },
        "prediction": [
            {
                "outcome": {"coding": [{"system": f"urn:weighpoint:{task.name}", "code": label}], "text": wording},
                "probabilityDecimal": reply["probabilities"][label],
            }
            for label, wording in task.labels.items()
        ],
        "note": [{"text": text} for text in (SCALE, *verdicts, task.description)],
    }


def operation_outcome(status: HTTPStatus, detail: str, errors: list[FieldError]) -> Resource:
    details = [str(InvalidAnswers([error])) for error in errors] or [detail]
    issue = {"severity": "error", "code": ISSUE_CODES.get(status, "invalid")}
    return {"resourceType": "OperationOutcome", "issue": [issue | {"diagnostics": each} for each in details]}
