"""A task's form as a Questionnaire."""

from collections.abc import Iterator, Mapping
from typing import Any, Literal, NotRequired

from typing_extensions import TypedDict

from weighpoint.fhir.datatypes import LOINC, UCUM, Coding, Extension
from weighpoint.forms.form import Entries
from weighpoint.forms.questions import Choice, Flag, Number, Question
from weighpoint.forms.times import Clock, Day
from weighpoint.forms.units import CENTIMETRE, INCH, KILOGRAM, METRE, POUND, Unit
from weighpoint.models.selection import Selection

URL = "urn:weighpoint:questionnaire:{}"
EXTRA = "extra."
"""Before the name of a question that a user's own model adds."""
SKIP = "-skipped"
"""After the name of a time, for the boolean beside it. Renderers show no item that takes either."""
WITHIN = "."
"""Between the name of a repeating group and that of a question in it, since no two items may share a linkId."""
OFFERED_UNITS = (CENTIMETRE, METRE, INCH, KILOGRAM, POUND)
CORE_EXTENSION = "http://hl7.org/fhir/StructureDefinition/"


class AnswerOption(TypedDict):
    valueCoding: Coding


class QuestionnaireItem(TypedDict):
    linkId: str
    text: str
    required: bool
    type: Literal["boolean", "choice", "date", "decimal", "group", "quantity", "time"]
    repeats: NotRequired[bool]
    item: NotRequired[list["QuestionnaireItem"]]
    code: NotRequired[list[Coding]]
    answerOption: NotRequired[list[AnswerOption]]
    extension: NotRequired[list[Extension]]


class Questionnaire(TypedDict):
    resourceType: Literal["Questionnaire"]
    id: str
    url: str
    title: str
    status: Literal["active"]
    subjectType: list[str]
    description: str
    item: list[QuestionnaireItem]


def questionnaire(selection: Selection) -> Questionnaire:
    """An item is required if no model that might take the form can do without it."""
    task = selection.task
    needed = set.intersection(*(set(model.card.needs) for model in selection.candidates))
    extras = {EXTRA + name: question for name, question in selection.default.extras.questions.items()}
    return {
        "resourceType": "Questionnaire",
        "id": task.name,
        "url": URL.format(task.name),
        "title": task.title,
        "status": "active",
        "subjectType": ["Patient"],
        "description": task.description,
        "item": [
            item
            for link, question in (task.form.questions | extras).items()
            for item in _items(link, question, question.required or link in needed)
        ],
    }


def _items(link: str, question: Question, required: bool) -> Iterator[QuestionnaireItem]:
    item: QuestionnaireItem = {"linkId": link, "text": question.text, "required": required, "type": "time"}
    match question:
        case Entries():
            inner = question.entry.questions.values()
            items = [each for asked in inner for each in _items(link + WITHIN + asked.name, asked, asked.required)]
            yield item | {"type": "group", "repeats": True, "item": items}
        case Day():
            yield item | {"type": "date"}
        case Flag():
            yield item | {"type": "boolean"}
        case Choice():
            yield item | {"type": "choice", "answerOption": _options(question.options)}
        case Number() if question.wording:
            yield item | {"type": "choice", "answerOption": _options(question.wording)}
        case Number(unit=Unit() as unit, loinc=str(loinc)):
            code: Coding = {"system": LOINC, "code": loinc}
            yield item | {"type": "quantity", "code": [code], "extension": _unit_options(unit)}
        case Number(unit=Unit(dimension="mass") as unit):
            yield item | {"type": "quantity", "extension": _unit_options(unit)}
        case Number():
            yield item | {"type": "decimal", "extension": _bounds_and_unit(question)}
        case Clock(skippable=True):
            yield item | {"required": False}
            text = f"Do you skip {link.removesuffix('_time')}?"
            yield {"linkId": link + SKIP, "text": text, "required": False, "type": "boolean"}
        case _:
            yield item


def _options(wording: Mapping[Any, str]) -> list[AnswerOption]:
    return [{"valueCoding": {"code": str(code), "display": words}} for code, words in wording.items()]


def _unit(extension: str, unit: Unit) -> Extension:
    return {
        "url": CORE_EXTENSION + extension,
        "valueCoding": {"system": UCUM, "code": unit.ucum, "display": unit.words},
    }


def _unit_options(own: Unit) -> list[Extension]:
    """Renderers preselect the first."""
    others = (unit for unit in OFFERED_UNITS if unit.dimension == own.dimension and unit is not own)
    return [_unit("questionnaire-unitOption", unit) for unit in (own, *others)]


def _bounds_and_unit(question: Number) -> list[Extension]:
    bounds: list[Extension] = [
        {"url": CORE_EXTENSION + "minValue", "valueDecimal": question.low},
        {"url": CORE_EXTENSION + "maxValue", "valueDecimal": question.high},
    ]
    return [*bounds, _unit("questionnaire-unit", question.unit)] if question.unit else bounds
