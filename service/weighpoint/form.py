"""A form: questions in order, read from a mapping or from JSON, and turned into features."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, ClassVar, Self

from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic_core import from_json

from weighpoint.card import Card
from weighpoint.errors import FieldError, InvalidAnswers, field_error
from weighpoint.questions import Choice, Question, plain

MAX_FIELDS = 64
MAX_NAME = 64


def parse_json(document: bytes | str) -> Any:
    """NaN and Infinity parse, so that the error can name their field. Nesting stops at 200 levels."""
    try:
        return from_json(document)
    except ValueError as error:
        raise InvalidAnswers.at(None, f"Must be valid JSON: {error}.") from None


class Form(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, hide_input_in_errors=True)

    questions: ClassVar[dict[str, Question]]
    """By wire name, in order."""
    required: ClassVar[list[str]]
    attributes: ClassVar[dict[str, str]]
    """The Python name for each wire name."""
    _names: ClassVar[dict[str, str]]
    _ranks: ClassVar[list[dict[object, float]]]

    @classmethod
    def __pydantic_init_subclass__(cls, **_options: Any) -> None:
        fields = {field.alias or name: field for name, field in cls.model_fields.items()}
        cls.questions = {name: field.metadata[0] for name, field in fields.items()}
        cls.required = [name for name, field in fields.items() if field.is_required()]
        cls.attributes = dict(zip(fields, cls.model_fields, strict=True))
        cls._names = {
            plain(spelling): name
            for name, question in cls.questions.items()
            for spelling in (name, question.also_called or name)
        }
        cls._ranks = [
            {option: float(rank) for rank, option in enumerate(question.options)}
            if isinstance(question, Choice)
            else {}
            for question in cls.questions.values()
        ]

    @classmethod
    def wire_name(cls, spelling: str) -> str | None:
        return cls._names.get(spelling) or cls._names.get(plain(spelling))

    @classmethod
    def read(cls, answers: object) -> Self:
        """The form for a mapping, or for JSON bytes. Raises `InvalidAnswers`, naming every bad field."""
        form: Self
        if type(answers) is bytes:
            try:
                form = cls.__pydantic_validator__.validate_json(answers)
            except ValidationError:
                answers = parse_json(answers)
            else:
                return form
        if not (type(answers) is dict or isinstance(answers, Mapping)) or len(answers) > MAX_FIELDS:
            raise InvalidAnswers.at(None, f"Must be an object with the fields: {', '.join(cls.questions)}.")
        if not answers.keys() <= cls.questions.keys():
            answers = cls._rename(answers)
        try:
            form = cls.__pydantic_validator__.validate_python(answers)
        except ValidationError as failure:
            problems = failure.errors(include_url=False, include_input=False)
        else:
            return form
        raise InvalidAnswers([cls._describe(problem) for problem in problems])

    @classmethod
    def _rename(cls, answers: Mapping[Any, object]) -> dict[str, object]:
        renamed: dict[str, object] = {}
        for spelling, answer in answers.items():
            name = cls.wire_name(str(spelling)) or str(spelling)
            if name in renamed:
                raise InvalidAnswers.at(name, "Is given twice, under two spellings. Give it once.")
            renamed[name] = answer
        return renamed

    @classmethod
    def _describe(cls, problem: Mapping[str, Any]) -> FieldError:
        name = str(problem["loc"][0])[:MAX_NAME] if problem["loc"] else None
        if name is None or name not in cls.questions:
            return field_error(name, f"Is not on this form. Its fields are: {', '.join(cls.questions)}.")
        if problem["type"] == "missing":
            return field_error(name, f"Is required. {cls.questions[name].allowed}")
        return field_error(name, problem["msg"].removeprefix("Value error, "))

    def answers(self) -> Iterable[Any]:
        """In the order of `questions`."""
        return self.__dict__.values()

    def each_of(self, rows: Iterable[Sequence[Any]]) -> Iterator[Self]:
        """One scratch form, filled with each row in turn and not checked. Use it before taking the next."""
        scratch, attributes = self.model_copy(), self.attributes.values()
        for row in rows:
            scratch.__dict__.update(zip(attributes, row, strict=True))
            yield scratch

    def ranks(self) -> list[float]:
        """One number per answer: a choice's place among its options, or the number itself."""
        return [
            rank[answer] if rank else answer for rank, answer in zip(self._ranks, self.__dict__.values(), strict=False)
        ]

    @classmethod
    def feature_names(cls) -> list[str]:
        """A factor's name, or `factor=part` where one factor takes several numbers."""
        return [column for name, question in cls.questions.items() for column in question.columns(name)]

    def features(self) -> Sequence[float]:
        """What the models see. Defined for any mixture of two forms, since explanations mix them."""
        features: list[float] = []
        for question, answer in zip(self.questions.values(), self.answers(), strict=False):
            features += question.encode(answer)
        return features

    def complete(self, reply: dict[str, Any], card: Card) -> None:
        """Add this task's own fields to a reply."""

    def put_in_context(self, prediction: str) -> dict[str, Any]:
        """This task's own fields of an explanation."""
        return {}
