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
from weighpoint.forms.extras import extras_form, with_checked_extras
from weighpoint.forms.features import Encoder, Matrix
from weighpoint.forms.form import Form
from weighpoint.models import format_1, format_2
from weighpoint.models.explanation import Explainer
from weighpoint.models.graph import Graph
from weighpoint.tasks.reply import ModelInfo, Reply
from weighpoint.tasks.task import Task

Observer = Callable[["Model", Sequence[Form], Matrix, Matrix], None]
"""Told of each run of a model: the forms, their features and their probabilities."""

REPLAY_TOLERANCE = 1e-4
_UPGRADES = {1: format_1.upgrade, 2: format_2.upgrade}
_MILLION = 1e6


def read_card(folder: Path) -> Card:
    stored = from_json((folder / "card.json").read_bytes())
    while upgrade := _UPGRADES.get(stored["format_version"]):
        stored = upgrade(stored)
    return Card.model_validate(stored)


class Model:
    def __init__(self, task: Task[Any], card: Card, graph: Graph) -> None:
        self.task, self.card, self.graph = task, card, graph
        self.info = ModelInfo(name=card.name, version=card.version, trained_on=card.trained_on)
        self.extras = extras_form(card.extras, card.needs) if card.extras else Form
        self.encode = Encoder(task.form, card.features, self.extras)
        self._explain = Explainer(task, card, graph, self.encode)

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
            {*card.needs} <= {*form.questions, *self.extras.questions}
            and card.requires.keys() <= form.questions.keys()
            and card.ranges.keys() <= {*self.encode.columns}
        ):
            raise ValueError("its card sets limits on fields that it cannot")
        forms = [form.read(each.answers) for each in card.references]
        recorded = [{"probabilities": each.probabilities, **each.outputs} for each in card.references]
        for name, given in self.run(self.encode(forms)).items():
            if not np.allclose(given, [each[name] for each in recorded], rtol=0, atol=REPLAY_TOLERANCE):
                raise ValueError("it does not give the reference outputs on its card")

    def _with_extras(self, form: Any) -> Any:
        if self.card.extras or vars(form).get("extra"):
            return with_checked_extras(form, self.extras)
        return form

    def refusals(self, form: Form, aside: Container[str] = ()) -> list[FieldError]:
        """What this model needs and the form lacks, and what puts the person outside its cover."""
        card, questions = self.card, self.task.form.questions
        errors = [
            questions[name].unanswered(f" by the model {card.name}")
            for name in card.needs
            if name in questions and name not in aside and form.answer(name) is None
        ]
        for name, rule in card.requires.items():
            if name not in aside and not rule.allows(form.answer(name)):
                detail = f"Must be {rule} for the model {card.name}. It covers: {card.covers}"
                errors.append(field_error(name, detail, "not_covered", minimum=rule.minimum, maximum=rule.maximum))
        return errors

    def admit(self, form: Form) -> Form:
        """The form as this model reads it. Raises `InvalidAnswers` if the model refuses it, or its extras."""
        errors = self.refusals(form)
        try:
            form = self._with_extras(form)
        except InvalidAnswers as invalid:
            errors += invalid.errors
        if errors:
            raise InvalidAnswers(errors, form.cautions())
        return form

    def run(self, features: Matrix) -> dict[str, Matrix]:
        """The outputs that the task reads, by name."""
        return self.graph.run_for(["probabilities", *self.task.outputs], features)

    def answer(self, forms: Sequence[Form], explain: bool = False, observer: Observer | None = None) -> list[Reply]:
        """A reply for each admitted form."""
        task, labels, features = self.task, self.card.labels, self.encode(forms)
        given = self.run(features)
        table = _in_millionths(given["probabilities"])
        if observer:
            observer(self, forms, features, table)
        outputs: list[dict[str, Any]] = [
            {"prediction": labels[best], "probabilities": dict(zip(labels, row, strict=True))}
            for best, row in zip(task.predict(table).tolist(), table.tolist(), strict=True)
        ]
        for name in task.outputs:
            for own, row in zip(outputs, given[name].tolist(), strict=True):
                own[name] = row
        replies = [task.details(form, self.card, own) for form, own in zip(forms, outputs, strict=True)]
        for fields, own in zip(replies, outputs, strict=True):
            fields.update(prediction=own["prediction"], probabilities=own["probabilities"], model=self.info)
        if explain:
            for fields, explanation in zip(replies, self._explain(forms, outputs), strict=True):
                fields["explanation"] = explanation
        return list(map(task.reply.model_validate, replies))


def _in_millionths(probabilities: Matrix) -> Matrix:
    """Six decimals, which is all that float32 holds. The largest takes up the rounding, so they sum to 1."""
    parts = np.rint(probabilities.astype(np.float64) * _MILLION)
    np.maximum(parts, 0, out=parts)
    parts[np.arange(len(parts)), parts.argmax(1)] += _MILLION - np.add.reduce(parts, 1)
    rounded: Matrix = parts / _MILLION
    return rounded
