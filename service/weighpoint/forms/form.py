"""What every form shares: its questions by wire name, and reading it from a mapping or from JSON."""

from codecs import BOM_UTF8
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, ClassVar, Self

from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic_core import ErrorDetails, from_json

from weighpoint.errors import FieldError, InvalidAnswers, field_error
from weighpoint.forms.questions import Number, Question
from weighpoint.forms.spelling import plain

MAX_FIELDS = 64
MAX_NAME = 64
SWAPPED = "Height and weight look swapped. If they are not, give each its unit, as in 69 in and 203 lb."


def parse_json(document: bytes) -> Any:
    """NaN and Infinity parse, so that the error can name their field. Nesting stops at 200 levels."""
    try:
        return from_json(document.removeprefix(BOM_UTF8), cache_strings="keys")
    except ValueError as error:
        raise InvalidAnswers.at(None, f"Must be valid JSON: {error}.", "invalid_json") from None


class InvalidForm(InvalidAnswers):
    """Knows what was sound in the form, so that a model can add its own refusals."""

    def __init__(
        self, errors: list[FieldError], questions: Mapping[str, Question], given: Mapping[str, object]
    ) -> None:
        super().__init__(errors)
        self.faulty = {error["pointer"][2:] for error in errors}
        self._questions, self._given = questions, given

    def __reduce__(self) -> tuple[type[InvalidAnswers], tuple[list[FieldError]]]:
        return InvalidAnswers, (self.errors,)

    def answer(self, name: str) -> Any:
        """As `Form.answer`. A faulty one is as it was given."""
        return self._given.get(name) if name in self.faulty else self._questions[name].read(self._given.get(name))


class Form(BaseModel):
    """A rule between answers is a validator of the last of them, so that all of a form's errors come together."""

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        allow_inf_nan=False,
        hide_input_in_errors=True,
        validate_by_name=True,
        serialize_by_alias=True,
    )

    questions: ClassVar[dict[str, Question]] = {}
    """By wire name, in order."""
    derived: ClassVar[Mapping[str, tuple[str, ...]]] = {}
    """The properties that a model may take as features, each with the questions that it depends on."""
    _standard_names: ClassVar[set[str]] = set()
    _wire_names: ClassVar[dict[str, str]] = {}

    @classmethod
    def __pydantic_init_subclass__(cls, **kwargs: Any) -> None:
        cls.questions, cls._standard_names, cls._wire_names = {}, set(), {}
        for attribute, field in cls.model_fields.items():
            cls._standard_names.add(name := field.alias or attribute)
            bounds = {key: getattr(each, key) for each in field.metadata for key in ("ge", "le") if hasattr(each, key)}
            for question in (each for each in field.metadata if isinstance(each, Question)):
                cls._wire_names |= dict.fromkeys([name, plain(name), plain(question.also_called or name)], name)
                cls.questions[name] = replace(
                    question, name=name, attribute=attribute, annotation=field.annotation, constraints=bounds
                )

    @classmethod
    def required(cls) -> list[str]:
        return [name for name, question in cls.questions.items() if question.required]

    @classmethod
    def wire_name(cls, spelling: str) -> str | None:
        return cls._wire_names.get(spelling) or cls._wire_names.get(plain(spelling))

    @classmethod
    def read(cls, given: object) -> Self:
        """From a mapping, JSON bytes or an instance, with names in any spelling.

        Raises `InvalidAnswers`, naming every bad field.
        """
        form: Self
        try:
            if type(given) is bytes:
                form = cls.__pydantic_validator__.validate_json(given.removeprefix(BOM_UTF8), by_name=False)
            elif type(given) is dict and cls._standard_names.issuperset(given):  # so Pydantic need not look for others
                form = cls.__pydantic_validator__.validate_python(given, by_name=False, extra="ignore")
            else:
                return given if isinstance(given, cls) else cls._read_respelled(given)
        except ValidationError as failure:
            answers = parse_json(given) if type(given) is bytes else given
            if type(answers) is dict and cls._standard_names.issuperset(answers):
                raise cls._invalid(failure, answers) from None
            return cls._read_respelled(answers)
        return form

    @classmethod
    def _read_respelled(cls, given: object) -> Self:
        if not isinstance(given, Mapping) or len(given) > MAX_FIELDS:
            detail = f"Must be an object with the fields: {', '.join(cls.questions)}."
            raise InvalidAnswers.at(None, detail, "not_a_form")
        named: dict[str, object] = {}
        for key, answer in given.items():
            name = cls.wire_name(spelling := str(key)) or spelling
            # A second spelling of one field keeps its own, and so is reported as a field too many.
            named[spelling if name in named or name in given else name] = answer
        try:
            return cls.model_validate(named, by_name=False)
        except ValidationError as failure:
            raise cls._invalid(failure, named) from None

    @classmethod
    def _invalid(cls, failure: ValidationError, named: Mapping[str, object]) -> InvalidAnswers:
        problems = failure.errors(include_url=False, include_input=False, include_context=False)
        if not problems[0]["loc"]:
            return InvalidAnswers.at(None, "Must have names that are valid text.", "not_a_form")
        errors = [cls._as_error(problem, named) for problem in problems]
        if swapped := cls._swapped(named, {problem["loc"][0] for problem in problems}):
            ours = [field_error(name, SWAPPED, "swapped") for name in swapped]
            errors = ours + [each for each in errors if each["pointer"][2:] not in swapped]
        return InvalidForm(errors, cls.questions, named)

    def answer(self, name: str) -> Any:
        """To the question of this wire name."""
        return getattr(self, self.questions[name].attribute)

    @classmethod
    def _as_error(cls, problem: ErrorDetails, named: Mapping[str, object]) -> FieldError:
        name, code = str(problem["loc"][0]), problem["type"]
        if code == "extra_forbidden" and (known := cls.wire_name(name)):
            return field_error(known, "Is given twice, under two spellings. Give it once.", "given_twice")
        if code == "extra_forbidden":
            detail = f"Is not on this form. Its fields are: {', '.join(cls.questions)}."
            return field_error(name[:MAX_NAME], detail, "unknown_field")
        if name in cls.questions and code in ("missing", "invalid"):
            return (unanswered if named.get(name) is None else not_allowed)(cls.questions[name])
        return field_error(name, problem["msg"].removesuffix(".") + ".", code if name in cls.questions else "invalid")

    @classmethod
    def _swapped(cls, named: Mapping[str, object], faulty: set[str | int]) -> list[str]:
        """The names of height and weight, if they are at fault and each would do as the other."""
        pair = [name for name, each in cls.questions.items() if isinstance(each, Number) and each.loinc]
        if len(pair) != 2 or faulty.isdisjoint(pair):
            return []
        try:
            cls.model_validate({**named, pair[0]: named.get(pair[1]), pair[1]: named.get(pair[0])}, by_name=False)
        except ValidationError as failure:
            if any(problem["loc"][0] in pair for problem in failure.errors()):
                return []
        return pair


def not_allowed(question: Question) -> FieldError:
    if not isinstance(question, Number):
        return field_error(question.name, question.allowed)
    unit = question.unit and question.unit.symbol
    return field_error(question.name, question.allowed, minimum=question.low, maximum=question.high, unit=unit)


def unanswered(question: Question, by: str = "") -> FieldError:
    return {**not_allowed(question), "detail": f"Is required{by}. {question.allowed}", "code": "required"}
