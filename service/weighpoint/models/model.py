"""One trained model: whom it takes, and the way from their forms to its replies."""

import hashlib
from collections.abc import Callable, Container, Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
from pydantic import ValidationError
from pydantic_core import from_json

from weighpoint.card import Card
from weighpoint.errors import DamagedModel, FieldError, InvalidAnswers, field_error
from weighpoint.forms.extras import Extensible, extras_form, with_checked_extras
from weighpoint.forms.features import Encoder, Matrix
from weighpoint.forms.form import Form, InvalidForm, unanswered
from weighpoint.forms.records import records
from weighpoint.models import format_1
from weighpoint.models.explanation import Explainer
from weighpoint.models.graph import Graph
from weighpoint.tasks.reply import ModelInfo, Reply
from weighpoint.tasks.task import Task

Observer = Callable[["Model", Sequence[Form], Matrix, Matrix], None]
"""Told of each run of a model: the forms, their features and their probabilities."""

REPLAY_TOLERANCE = 1e-4
_MILLION = 1e6


def read_card(folder: Path) -> Card:
    stored = from_json((folder / "card.json").read_bytes())
    return Card.model_validate(format_1.upgrade(stored) if stored["format_version"] == 1 else stored)


class Model:
    def __init__(self, task: Task[Any], card: Card, graph: Graph) -> None:
        self.task, self.card, self.graph = task, card, graph
        self.info = ModelInfo(name=card.name, version=card.version, trained_on=card.trained_on)
        self.extras = extras_form(card.extras) if card.extras else Form
        self.encode = Encoder(task.form, card.features, self.extras)
        self._explain = Explainer(task, card, graph, self.encode)
        self._extensible = issubclass(task.form, Extensible)  # once: Pydantic's `isinstance` is slow
        self._takes_any_form = not (card.needs or card.requires or self._extensible)

    @classmethod
    def load(cls, task: Task[Any], folder: Path, name: str) -> Self:
        """Raises `DamagedModel` unless the folder holds the very model that its card describes."""
        try:
            card = read_card(folder).model_copy(update={"name": name})
        except ValidationError as failure:
            first = failure.errors()[0]
            where = ".".join(map(str, first["loc"]))
            raise DamagedModel(f"Cannot load the model in {folder}: card.json: {where}: {first['msg']}.") from None
        except (OSError, ValueError, LookupError, TypeError, AttributeError) as failure:
            raise DamagedModel(f"Cannot load the model in {folder}: card.json is not a card ({failure}).") from None
        try:
            onnx = (folder / "model.onnx").read_bytes()
            if hashlib.sha256(onnx).hexdigest() != card.sha256:
                raise ValueError("model.onnx does not match the SHA-256 on its card")
            if (card.task, card.labels) != (task.name, [*task.labels]):
                raise ValueError(f"its task or labels are not those of {task.name}")
            model = cls(task, card, Graph(onnx))
            model._verify()
        except Exception as failure:  # onnxruntime's errors share no narrower base
            raise DamagedModel(f"Cannot load the model in {folder}: {failure}.") from None
        return model

    def _verify(self) -> None:
        card, form = self.card, self.task.form
        if not (
            {*card.needs, *card.requires} <= form.questions.keys() and card.ranges.keys() <= {*self.encode.columns}
        ):
            raise ValueError("its card sets limits on fields that it cannot")
        forms = [self._with_extras(form.read(each.answers)) for each in card.references]
        recorded = [each.probabilities for each in card.references]
        if not np.allclose(self.graph.run(self.encode(forms)), recorded, rtol=0, atol=REPLAY_TOLERANCE):
            raise ValueError("it does not give the reference outputs on its card")

    def _with_extras(self, form: Any) -> Any:
        if self._extensible and (form.extra or self.card.extras):
            return with_checked_extras(form, self.extras)
        return form

    def refusals(self, form: Form | InvalidForm, aside: Container[str] = ()) -> list[FieldError]:
        """What this model needs and the form lacks, and what puts the person outside its cover."""
        card, questions = self.card, self.task.form.questions
        errors = [
            unanswered(questions[name], f" by the model {card.name}")
            for name in card.needs
            if name not in aside and form.answer(name) is None
        ]
        for name, rule in card.requires.items():
            if name not in aside and not rule.allows(form.answer(name)):
                detail = f"Must be {rule} for the model {card.name}. It covers: {card.covers}"
                errors.append(field_error(name, detail, "not_covered", minimum=rule.minimum, maximum=rule.maximum))
        return errors

    def admit(self, form: Form) -> Form:
        """The form as this model reads it. Raises `InvalidAnswers` if the model objects to it, or to its extras."""
        if self._takes_any_form:
            return form
        errors = self.refusals(form)
        try:
            form = self._with_extras(form)
        except InvalidAnswers as invalid:
            errors += invalid.errors
        if errors:
            raise InvalidAnswers(errors)
        return form

    def answer(self, forms: Sequence[Form], explain: bool = False, observer: Observer | None = None) -> list[Reply]:
        """A reply for each admitted form."""
        card, labels, details = self.card, self.card.labels, self.task.details
        features = self.encode(forms)
        table = _in_millionths(self.graph.run(features))
        if observer:
            observer(self, forms, features, table)
        replies, as_reply = [], self.task.reply.__pydantic_validator__.validate_python
        rows = records(labels, table.T.tolist())
        for form, probabilities, best in zip(forms, rows, table.argmax(1).tolist(), strict=True):
            fields = details(form, card, probabilities)
            fields["prediction"], fields["probabilities"], fields["model"] = labels[best], probabilities, self.info
            if explain:
                fields["explanation"] = self._explain(form, labels[best])
            replies.append(as_reply(fields))
        return replies


def _in_millionths(probabilities: Matrix) -> Matrix:
    """Six decimals, which is all that float32 holds. The largest takes up the rounding, so they sum to 1."""
    parts = np.rint(probabilities.astype(np.float64) * _MILLION)
    np.maximum(parts, 0, out=parts)
    parts[np.arange(len(parts)), parts.argmax(1)] += _MILLION - np.add.reduce(parts, 1)
    rounded: Matrix = parts / _MILLION
    return rounded
