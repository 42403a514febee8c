"""What every form shares: its questions by wire name, and reading it from a mapping or from JSON."""

from codecs import BOM_UTF8
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Self, get_args

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator
from pydantic_core import CoreSchema, ErrorDetails, PydanticCustomError, core_schema, from_json

from weighpoint.errors import Caution, FieldError, InvalidAnswers, field_error, pointer_to
from weighpoint.forms.questions import Number, Question
from weighpoint.forms.spelling import plain

MAX_FIELDS = 64
MAX_NAME = 64
MAX_ERRORS = 100
SWAPPED = "Height and weight look swapped. If they are not, give each its unit, as in 69 in and 203 lb."
REFUSALS = ("not_covered", "unsafe_aim")
"""The codes of errors at answers that were understood, and may well be true."""


def parse_json(document: bytes) -> Any:
    """NaN and Infinity parse, so that the error can name their field. Nesting stops at 200 levels."""
    try:
        return from_json(document.removeprefix(BOM_UTF8), cache_strings="keys")
    except ValueError as error:
        raise InvalidAnswers.at(None, f"Must be valid JSON: {error}.", "invalid_json") from None


def broken_rule(code: str, detail: str, at: str | None = None) -> PydanticCustomError:
    """For a validator to raise. That of a whole form names the field that it is `at`."""
    return PydanticCustomError(code, detail, {"at": at})


class InvalidForm(InvalidAnswers):
    """Knows what was sound in the form, so that a model can add its own refusals."""

    def __init__(self, errors: list[FieldError], understood: "Form", faulty: set[str]) -> None:
        super().__init__(errors, understood.cautions())
        self.understood, self.faulty = understood, faulty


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
    """The properties that a model may take as features, each with the questions that an explanation credits for it.

    One that names none is credited itself.
    """
    _standard_names: ClassVar[set[str]] = set()
    _wire_names: ClassVar[dict[str, str]] = {}

    @classmethod
    def __pydantic_init_subclass__(cls, **kwargs: Any) -> None:
        cls.questions, cls._standard_names, cls._wire_names = {}, set(), {}
        for attribute, info in cls.model_fields.items():
            cls._standard_names.add(name := info.alias or attribute)
            limits = ("ge", "le", "min_length", "max_length")
            bounds = {key: getattr(each, key) for each in info.metadata for key in limits if hasattr(each, key)}
            for question in (each for each in info.metadata if isinstance(each, Question)):
                cls._wire_names |= dict.fromkeys([name, plain(name), *map(plain, question.also_called)], name)
                cls.questions[name] = replace(
                    question, name=name, attribute=attribute, annotation=info.annotation, constraints=bounds
                )

    @classmethod
    def required(cls) -> list[str]:
        return [name for name, question in cls.questions.items() if question.required]

    @classmethod
    def wire_name(cls, spelling: str) -> str | None:
        return cls._wire_names.get(spelling) or cls._wire_names.get(plain(spelling))

    def answer(self, name: str) -> Any:
        """To the question of this wire name."""
        return getattr(self, self.questions[name].attribute)

    def cautions(self) -> list[Caution]:
        """The urgent first. A form that was refused has them too, with `None` for each answer that was unsound."""
        return []

    @classmethod
    def read(cls, given: object) -> Self:
        """From a mapping, JSON bytes or an instance. Raises `InvalidAnswers`, naming every bad field."""
        answers = parse_json(given) if isinstance(given, bytes) else given
        try:
            return cls.model_validate(answers, by_name=False, context=answers)
        except ValidationError as failure:
            raise cls._invalid(failure.errors(include_url=False), answers) from None

    @model_validator(mode="before")
    @classmethod
    def _with_wire_names(cls, given: Any) -> Any:
        return given if type(given) is dict and cls._standard_names.issuperset(given) else cls._respelled(given)

    @classmethod
    def _respelled(cls, given: object) -> dict[str, Any]:
        if not isinstance(given, Mapping) or len(given) > MAX_FIELDS:
            raise broken_rule("not_a_form", f"Must be an object with the fields: {', '.join(cls.questions)}.")
        named: dict[str, object] = {}
        for key, answer in given.items():
            name = cls.wire_name(spelling := str(key)) or spelling
            # A second spelling of one field keeps its own, and so is reported as a field too many.
            named[spelling if name in named or name in given else name] = answer
        return named

    @classmethod
    def _invalid(cls, problems: list[ErrorDetails], given: object) -> InvalidAnswers:
        errors = [cls._as_error(problem, problem["loc"]) for problem in problems[:MAX_ERRORS]]
        if errors[0]["pointer"] == "#":
            return InvalidAnswers(errors)
        named = cls._respelled(given)
        faulty = {str(problem["loc"][0]) for problem in problems if problem["loc"]}
        if swapped := cls._swapped(named, faulty):
            ours = [field_error(name, SWAPPED, "swapped") for name in swapped]
            errors = ours + [each for each in errors if each["pointer"][2:] not in swapped]
        faulty |= {error["pointer"][2:] for error in errors}
        # A fault in one entry leaves the rest of its list understood.
        unsound = {str(each["loc"][0]) for each in problems if len(each["loc"]) == 1 and each["type"] not in REFUSALS}
        unsound |= {error["pointer"][2:] for error in errors if error["code"] == "swapped"}
        unsound -= {error["pointer"][2:] for error in errors if error["code"] in REFUSALS}
        understood: dict[str, Any] = {
            question.attribute: None if name in unsound else question.read(named.get(name))
            for name, question in cls.questions.items()
        }
        return InvalidForm(errors, cls.model_construct(**understood), faulty)

    @classmethod
    def _as_error(cls, problem: ErrorDetails, path: Sequence[str | int]) -> FieldError:
        """`path` leads to the problem from this form, which may be an entry of another."""
        code, detail = problem["type"], problem["msg"].removesuffix(".") + "."
        if not path and code == "string_unicode":
            return field_error(None, "Must have names that are valid text.", "not_a_form")
        if not path:
            return field_error(problem.get("ctx", {}).get("at"), detail, code)
        name, question = str(path[0]), cls.questions.get(str(path[0]))
        if isinstance(question, Entries) and len(path) > 1:
            inner = question.entry._as_error(problem, path[2:])
            return inner | {"pointer": pointer_to(name, path[1]) + inner["pointer"][1:]}
        if code == "extra_forbidden" and (known := cls.wire_name(name)):
            return field_error(known, "Is given twice, under two spellings. Give it once.", "given_twice")
        if code == "extra_forbidden":
            detail = f"Is not on this form. Its fields are: {', '.join(cls.questions)}."
            return field_error(name[:MAX_NAME], detail, "unknown_field")
        if question and code in ("missing", "invalid"):
            return question.error(None if code == "missing" else problem["input"])
        return field_error(name, detail, code if question else "invalid")

    @classmethod
    def _swapped(cls, named: Mapping[str, object], faulty: set[str]) -> list[str]:
        """The names of height and weight, if they are at fault and each would do as the other."""
        pair = [name for name, each in cls.questions.items() if isinstance(each, Number) and each.loinc]
        if len(pair) != 2 or faulty.isdisjoint(pair):
            return []
        try:
            cls.model_validate({**named, pair[0]: named.get(pair[1]), pair[1]: named.get(pair[0])}, by_name=False)
        except ValidationError as failure:
            faults = (problem["loc"] for problem in failure.errors() if problem["type"] not in REFUSALS)
            if any(name in path for path in faults for name in pair):
                return []
        return pair


@dataclass(frozen=True, eq=False)
class Entries(Question):
    """For a `list` of another form, with `min_length` and `max_length`. Models take what the form derives from it."""

    is_factor: bool = field(default=False, kw_only=True)

    @property
    def entry(self) -> type[Form]:
        form: type[Form] = get_args(self.annotation)[0]
        return form

    @property
    def answers(self) -> str:
        span = "{min_length:,} to {max_length:,}".format_map(self.constraints)
        return f"a list of {span} entries, each with {' and '.join(self.entry.required())}"

    def read(self, answer: object) -> list[Form] | None:
        """The entries that are sound."""
        if answer is None:
            return None
        sound = []
        for each in self._sized(answer):
            with suppress(ValidationError):
                sound.append(self.entry.model_validate(each, by_name=False))
        return sound

    def schema(self, declared: CoreSchema) -> CoreSchema:
        return core_schema.no_info_before_validator_function(self._sized, declared)

    def _sized(self, answer: object) -> Sequence[object]:
        fewest, most = self.constraints["min_length"], self.constraints["max_length"]
        if not (isinstance(answer, list | tuple) and fewest <= len(answer) <= most):
            raise PydanticCustomError("invalid", self.allowed)
        return answer
