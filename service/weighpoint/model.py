"""One trained model: an ONNX graph with its card, and the path from answers to replies."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from pydantic import ValidationError

from weighpoint.card import Card
from weighpoint.errors import DamagedModel, InvalidAnswers, field_error
from weighpoint.form import Form
from weighpoint.replies import ModelInfo
from weighpoint.task import Task

Matrix = NDArray[Any]
Watcher = Callable[[Matrix, list[int]], None]
"""Told of each run: its features, and the index of each predicted label."""

ROWS_PER_RUN = 256  # onnxruntime keeps the memory of its largest run for ever
REPLAY_TOLERANCE = 1e-4
_MILLION = 1e6


def feature_matrix(forms: Iterable[Form]) -> Matrix:
    return np.array([form.features() for form in forms], np.float32)


class Graph:
    """An ONNX graph from `features` to `probabilities`, and perhaps `attention`."""

    def __init__(self, onnx: bytes) -> None:
        options = onnxruntime.SessionOptions()
        # The default counts the host's cores, not the container's. More cores are for more workers.
        options.intra_op_num_threads = 1
        options.log_severity_level = 4  # failures are raised; its own log would break ours
        self._session = onnxruntime.InferenceSession(onnx, options, providers=["CPUExecutionProvider"])
        self.outputs = [output.name for output in self._session.get_outputs()]

    def run(self, features: Matrix, output: str = "probabilities") -> Matrix:
        if len(features) > ROWS_PER_RUN:
            starts = range(0, len(features), ROWS_PER_RUN)
            return np.concatenate([self.run(features[at : at + ROWS_PER_RUN], output) for at in starts])
        result: Matrix = self._session.run([output], {"features": features})[0]
        return result


class Model:
    def __init__(self, task: Task, card: Card, graph: Graph) -> None:
        self.task, self.card, self.graph = task, card, graph
        self.labels = tuple(card.labels)
        self.info = ModelInfo(card.name, card.version, card.trained_on)

    @classmethod
    def load(cls, task: Task, folder: Path, name: str) -> "Model":
        """Raises `DamagedModel` unless the folder holds the very model that its card describes."""
        try:
            card = Card.model_validate_json((folder / "card.json").read_bytes())
            onnx = (folder / "model.onnx").read_bytes()
            if hashlib.sha256(onnx).hexdigest() != card.sha256:
                raise ValueError("model.onnx does not match the SHA-256 on its card")
            model = cls(task, card.model_copy(update={"name": name}), Graph(onnx))
            model._verify()
        except ValidationError as failure:
            first = failure.errors()[0]
            place = ".".join(map(str, ["card.json", *first["loc"]]))
            raise DamagedModel(f"Cannot load the model in {folder}: {place}: {first['msg']}.") from None
        except Exception as failure:  # onnxruntime's errors share no narrower base
            raise DamagedModel(f"Cannot load the model in {folder}: {failure}.") from None
        return model

    def _verify(self) -> None:
        card, form = self.card, self.task.form
        if (card.task, card.features, card.labels) != (self.task.name, form.feature_names(), [*self.task.labels]):
            raise ValueError(f"its task, features or labels are not those of {self.task.name}")
        if not (card.requires.keys() <= set(form.required) and card.ranges.keys() <= set(card.features)):
            raise ValueError("its card sets limits on fields that it cannot")
        replayed = self.graph.run(feature_matrix(form.read(each.answers) for each in card.references))
        recorded = [each.probabilities for each in card.references]
        if not np.allclose(replayed, recorded, rtol=0, atol=REPLAY_TOLERANCE):
            raise ValueError("it does not give the reference outputs on its card")

    def read(self, answers: object) -> Form:
        """The form for these answers, if they are valid and this model covers the person."""
        form = self.task.form.read(answers)
        if self.card.requires and (
            errors := [
                field_error(name, f"Must be {rule} for the model {self.card.name}. It covers: {self.card.covers}")
                for name, rule in self.card.requires.items()
                if not rule.allows(getattr(form, form.attributes[name]))
            ]
        ):
            raise InvalidAnswers(errors)
        return form

    def answer(self, forms: Sequence[Form], watcher: Watcher | None = None) -> list[dict[str, Any]]:
        """A reply for each form, in the shape of the task's reply."""
        if not forms:
            return []
        features = feature_matrix(forms)
        probabilities = _in_millionths(self.graph.run(features))
        winners = probabilities.argmax(1).tolist()
        if watcher:
            watcher(features, winners)
        labels, info, card = self.labels, self.info, self.card
        replies = []
        for form, winner, row in zip(forms, winners, probabilities.tolist(), strict=True):
            reply = {"prediction": labels[winner], "probabilities": dict(zip(labels, row)), "model": info}  # noqa: B905
            form.complete(reply, card)
            replies.append(reply)
        return replies

    def answer_each(
        self, items: Iterable[object], watcher: Watcher | None = None
    ) -> list[tuple[Form | None, dict[str, Any]]]:
        """For each item, its form and reply, or no form and its errors."""
        forms: list[Form] = []
        rejections: list[dict[str, Any] | None] = []
        for item in items:
            try:
                forms.append(self.read(item))
                rejections.append(None)
            except InvalidAnswers as invalid:
                rejections.append({"errors": invalid.errors})
        answered = zip(forms, self.answer(forms, watcher), strict=True)
        return [(None, rejection) if rejection else next(answered) for rejection in rejections]


def _in_millionths(probabilities: Matrix) -> Matrix:
    """Six decimals, which is all that float32 holds. The largest takes up the rounding, so they sum to 1."""
    parts = np.rint(probabilities.astype(np.float64) * _MILLION)
    np.maximum(parts, 0, out=parts)
    parts[np.arange(len(parts)), parts.argmax(1)] += _MILLION - np.add.reduce(parts, 1)
    rounded: Matrix = parts / _MILLION
    return rounded
