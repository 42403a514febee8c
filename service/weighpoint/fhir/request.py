"""The body of `$assess`, as a form's answers and what the assessment will say of where they came from."""

from codecs import BOM_UTF8
from typing import Annotated, Any, NamedTuple

from pydantic import Discriminator, TypeAdapter, ValidationError

from weighpoint.errors import InvalidAnswers
from weighpoint.fhir.about import About, about
from weighpoint.fhir.answers import Answers
from weighpoint.fhir.bundle import Body, Contents, unpack
from weighpoint.fhir.datatypes import Entry, parts, refusal
from weighpoint.fhir.dates import is_before
from weighpoint.fhir.patient import Patient, check_contained_subject, the_patient
from weighpoint.fhir.questionnaire import URL
from weighpoint.fhir.record import complete
from weighpoint.fhir.response import Response, answers_in, names_a_question
from weighpoint.fhir.steps import Steps
from weighpoint.fhir.subjects import check_subjects
from weighpoint.tasks.task import Task

NEXT_PAGE = "The Bundle has a next page, which was not read. A later measurement may be on it."
_BODY: TypeAdapter[Body] = TypeAdapter(Annotated[Body, Discriminator("resourceType")])


class AssessRequest(NamedTuple):
    answers: Answers
    model: str | None
    about: About


def read_request(document: bytes, task: Task[Any]) -> Steps[AssessRequest]:
    """Raises `InvalidAnswers`. Answers that are merely bad are left for the form to refuse."""
    contents = unpack(_parse(document))
    if contents.bundles:
        return (yield from _read_with_record(contents, task))
    answers = _answers(contents.response, task)
    answers.check()
    return AssessRequest(answers, contents.model, about(contents.response))


def _parse(document: bytes) -> Body:
    try:
        return _BODY.validate_json(document.removeprefix(BOM_UTF8))
    except ValidationError as failure:
        problem = failure.errors(include_input=False)[0]
        if not problem["loc"] and problem["type"] != "json_invalid":  # whose message could repeat what was sent
            detail = "The resourceType must be QuestionnaireResponse, Bundle or Parameters."
            raise InvalidAnswers.at(None, detail, "not_a_form") from None
        raise refusal(failure) from None


def _read_with_record(contents: Contents, task: Task[Any]) -> Steps[AssessRequest]:
    resources = yield from contents.resources()
    patients, observations, stored = (resources[kind] for kind in ("Patient", "Observation", "QuestionnaireResponse"))
    response = contents.response or _latest([Response.of(each) for each in stored if _is_ours(each, task)])
    entry, patient = the_patient(patients) if patients else (None, Patient(resourceType="Patient"))
    conditions = resources["Condition"]
    check_subjects(patients, [*([response.entry] if response else []), *observations, *conditions])
    answers = _answers(response, task)
    measured = yield from complete(answers, patient, observations, conditions, response.authored if response else None)
    answers.check()
    unnamed = [each for each in stored if not (each.resource.get("questionnaire") or _is_ours(each, task))]
    answers.leave_out(unnamed, "it names no questionnaire, and answers nothing on this one")
    if contents.has_next_page:
        answers.notes.append(NEXT_PAGE)
    return AssessRequest(answers, contents.model, about(response, entry, measured.height, measured.weights))


def _answers(response: Response | None, task: Task[Any]) -> Answers:
    if not response:
        return Answers(task.form)
    if (canonical := response.resource.get("questionnaire")) and not _names(canonical, task):
        detail = f"Must be {URL.format(task.name)}, or left out."
        raise InvalidAnswers.at(None, f"{response.entry.path}.questionnaire: {detail}")
    check_contained_subject(response.entry)
    return answers_in(response.resource.get("item", []), task.form)


def _names(canonical: str, task: Task[Any]) -> bool:
    url = canonical.partition("|")[0]
    return url == URL.format(task.name) or f"/{url}".endswith(f"/Questionnaire/{task.name}")


def _is_ours(response: Entry, task: Task[Any]) -> bool:
    """A record holds responses to many questionnaires, and need not say to which."""
    if canonical := response.resource.get("questionnaire"):
        return not isinstance(canonical, str) or _names(canonical, task)
    items = parts(response.resource, "item")
    return not items or any(names_a_question(each, task.form) for each in items)


def _latest(responses: list[Response]) -> Response | None:
    last = max(responses, key=lambda each: each.authored, default=None)
    for each in responses:
        if last and each is not last and not is_before(each.authored, last.authored):
            detail = "Is a second QuestionnaireResponse, and the authored dates do not tell which is the latest."
            raise InvalidAnswers.at(None, f"{each.entry.path}: {detail}")
    return last
