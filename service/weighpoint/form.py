"""A form: questions in order, read from a mapping or from JSON, and turned into features."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import chain, cycle
from operator import add, call, itemgetter
from typing import Any, NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray
from pydantic_core import SchemaValidator, core_schema, from_json

from weighpoint.card import Card
from weighpoint.errors import FieldError, InvalidAnswers, field_error
from weighpoint.questions import INVALID, Question, as_float32, plain

MAX_FIELDS = 64
MAX_NAME = 64

Answers = tuple[Any, ...]
"""One person's standard answers, in the order of the questions. Unanswered is `None`."""
Matrix = NDArray[Any]


def parse_json(document: bytes | str) -> Any:
    """NaN and Infinity parse, so that the error can name their field. Nesting stops at 200 levels."""
    try:
        return from_json(document)
    except ValueError as error:
        raise InvalidAnswers.at(None, f"Must be valid JSON: {error}.") from None


class Rule(NamedTuple):
    """What must hold between answers that are each valid. A breach is reported at the last of them."""

    fields: tuple[str, ...]
    holds: Callable[..., bool]
    detail: str


class Form:
    """A task's subclass adds what it derives from the answers. Its name and docstring appear in OpenAPI."""

    ranked = False
    """Whether a choice is one feature, its place among the options, and not one for each option."""
    derived: tuple[str, ...] = ()
    """The names of the features that `derive` gives."""

    def __init__(
        self,
        required: Mapping[str, Question],
        optional: Mapping[str, Question] | None = None,
        rules: Sequence[Rule] = (),
    ) -> None:
        self.name = type(self).__name__
        self.required = list(required)
        self.questions = {**required, **(optional or {})}
        self.position = {name: place for place, name in enumerate(self.questions)}
        self._blank = dict.fromkeys(self.questions)
        self._rules = [(itemgetter(*map(self.position.__getitem__, rule.fields)), rule) for rule in rules]
        self._names = {
            plain(spelling): name
            for name, question in self.questions.items()
            for spelling in (name, question.also_called or name)
        }

    def wire_name(self, spelling: str) -> str | None:
        return self._names.get(spelling) or self._names.get(plain(spelling))

    def read(self, given: object) -> Answers:
        """The answers in a mapping, or in JSON bytes. Raises `InvalidAnswers`, naming every bad field."""
        if type(given) is bytes:
            try:
                plainly = self._decode(given)
            except ValueError:
                given = parse_json(given)
            else:
                return self.check(msgspec.structs.astuple(plainly))
        if not (type(given) is dict or isinstance(given, Mapping)) or len(given) > MAX_FIELDS:
            raise InvalidAnswers.at(None, f"Must be an object with the fields: {', '.join(self.questions)}.")
        in_order = {**self._blank, **given}
        if len(in_order) == len(self._blank):
            return self.check([*in_order.values()])
        return self._read_respelled(given)

    @cached_property
    def _decode(self) -> Callable[[bytes], msgspec.Struct]:
        """JSON with the standard names goes straight into their order."""
        fields = [(name, str | float | int | bool | None, None) for name in self.questions]
        return msgspec.json.Decoder(msgspec.defstruct(self.name, fields, forbid_unknown_fields=True, gc=False)).decode

    def _read_respelled(self, given: Mapping[Any, object]) -> Answers:
        named: dict[str, object] = {}
        errors: list[FieldError] = []
        for spelling, answer in given.items():
            if not (name := self.wire_name(str(spelling))):
                detail = f"Is not on this form. Its fields are: {', '.join(self.questions)}."
                errors.append(field_error(str(spelling)[:MAX_NAME], detail))
            elif name in named:
                errors.append(field_error(name, "Is given twice, under two spellings. Give it once."))
            else:
                named[name] = answer
        try:
            answers = self.check([*(self._blank | named).values()])
        except InvalidAnswers as invalid:
            errors = invalid.errors + errors
        if errors:
            raise InvalidAnswers(errors)
        return answers

    def check(self, given: Sequence[object]) -> Answers:
        """As `read`, for one value for each question, in order."""
        answers = self._validate(given)
        if INVALID not in answers:
            for pick, rule in self._rules:
                if not rule.holds(*pick(answers)):
                    break
            else:
                return answers
        raise InvalidAnswers(self._errors(given, answers))

    @cached_property
    def _validate(self) -> Callable[[Sequence[object]], Answers]:
        schemas = [question.schema(optional=name not in self.required) for name, question in self.questions.items()]
        return SchemaValidator(core_schema.tuple_schema(schemas)).validate_python

    def _errors(self, given: Iterable[object], answers: Answers) -> list[FieldError]:
        details = {
            name: f"Is required. {question.allowed}" if value is None else question.allowed
            for (name, question), value, answer in zip(self.questions.items(), given, answers, strict=True)
            if answer is INVALID
        }
        for pick, rule in self._rules:
            if details.keys().isdisjoint(rule.fields) and not rule.holds(*pick(answers)):
                details[rule.fields[-1]] = rule.detail
        return [field_error(name, details[name]) for name in self.questions if name in details]

    def json_schema(self) -> dict[str, Any]:
        return {
            "title": self.name,
            "description": self.__doc__,
            "type": "object",
            "properties": {
                name: question.json_schema(name, optional=name not in self.required)
                for name, question in self.questions.items()
            },
            "required": self.required,
            "additionalProperties": False,
        }

    def feature_names(self) -> list[str]:
        """A factor's name, or `factor=part` where one factor takes several numbers."""
        columns = ([name] if self.ranked else question.columns(name) for name, question in self.questions.items())
        return [*chain(*columns), *self.derived]

    @cached_property
    def _encoders(self) -> list[Callable[[Any], bytes]]:
        asked = [question.rank if self.ranked else question.encode for question in self.questions.values()]
        return asked + [as_float32] * len(self.derived)

    @cached_property
    def _width(self) -> int:
        return len(self.feature_names())

    def features(self, people: Sequence[Answers]) -> Matrix:
        """What the models see. Joining bytes is several times quicker than making an array from lists."""
        values = chain.from_iterable(map(add, people, map(self.derive, people)))
        packed = bytearray().join(map(call, cycle(self._encoders), values))
        return np.frombuffer(packed, np.float32).reshape(-1, self._width)

    def derive(self, answers: Answers) -> tuple[float, ...]:
        """Must take any mixture of two people's answers, since explanations mix them."""
        return ()

    def complete(self, answers: Answers, reply: dict[str, Any], card: Card) -> None:
        """Add this task's own fields to a reply."""

    def put_in_context(self, answers: Answers, prediction: str) -> dict[str, Any]:
        """This task's own fields of an explanation."""
        return {}
