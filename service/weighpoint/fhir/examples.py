"""A task's first made-up person as bodies for `$assess`, for /docs."""

from collections.abc import Iterator, Mapping
from typing import Any

from weighpoint.fhir.datatypes import LOINC, UCUM, AnyResource
from weighpoint.fhir.dates import DAY
from weighpoint.fhir.questionnaire import URL, WITHIN
from weighpoint.forms.form import Entries, Form
from weighpoint.forms.questions import Flag, Number, Question
from weighpoint.forms.times import Clock, Day
from weighpoint.forms.units import Unit
from weighpoint.tasks.body import WEIGHT_LOINC
from weighpoint.tasks.task import Task

YEAR = 2026
DAY_OF_VISIT = f"{YEAR}-03-02"
SUBJECT = {"reference": "Patient/7"}


def examples(task: Task[Any]) -> dict[str, AnyResource]:
    person = next(iter(task.examples.values()))
    patient, observations, rest = {"resourceType": "Patient", "id": "7"}, [], {}
    for name, answer in person.items():
        match question := task.form.questions[name]:
            case Question(attribute="sex"):
                patient["gender"] = answer.lower()
            case Question(attribute="age"):
                patient["birthDate"] = f"{YEAR - int(answer)}-01-15"
            case Number(loinc=str(loinc)):
                observations.append(_observation(loinc, DAY_OF_VISIT) | _answer(question, answer))
            case Entries(name="weigh_ins"):
                weight = question.entry.questions["weight_kg"]
                observations += (
                    _observation(WEIGHT_LOINC, each["date"]) | _answer(weight, each["weight_kg"]) for each in answer
                )
            case _:
                rest[name] = answer
    record = [patient, *observations, *([_response(task, rest)] if rest else [])]
    bundle = {"resourceType": "Bundle", "type": "collection", "entry": [{"resource": each} for each in record]}
    return {"A response": _response(task, person), "A patient's record": bundle}


def _response(task: Task[Any], answers: Mapping[str, Any]) -> AnyResource:
    return {
        "resourceType": "QuestionnaireResponse",
        "questionnaire": URL.format(task.name),
        "status": "completed",
        "subject": SUBJECT,
        "authored": DAY_OF_VISIT,
        "item": [*_items(task.form, answers)],
    }


def _items(form: type[Form], answers: Mapping[str, Any], group: str = "") -> Iterator[dict[str, Any]]:
    for name, answer in answers.items():
        if isinstance(question := form.questions[name], Entries):
            yield from ({"linkId": name, "item": [*_items(question.entry, each, name + WITHIN)]} for each in answer)
        else:
            yield {"linkId": group + name, "answer": [_answer(question, answer)]}


def _observation(loinc: str, day: str) -> AnyResource:
    return {
        "resourceType": "Observation",
        "id": f"{loinc}.{day}",
        "status": "final",
        "code": {"coding": [{"system": LOINC, "code": loinc}]},
        "subject": SUBJECT,
        "effectiveDateTime": day,
    }


def _answer(question: Question, answer: Any) -> dict[str, Any]:
    match question:
        case Flag():
            return {"valueBoolean": answer}
        case Day():
            return {"valueDate": str(answer)[:DAY]}
        case Clock():
            return {"valueTime": f"{answer}:00"}
        case Number() if isinstance(answer, str):
            return {"valueString": answer}
        case Number(unit=Unit() as unit) if unit.dimension != "time":
            return {"valueQuantity": {"value": answer, "unit": unit.symbol, "system": UCUM, "code": unit.ucum}}
        case Number() if not question.wording:
            return {"valueDecimal": answer}
    return {"valueCoding": {"code": str(answer)}}
