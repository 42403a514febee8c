"""One trained model: an ONNX graph with its card, and the path from answers to replies."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import msgspec
import numpy as np
import onnxruntime

from weighpoint.card import Card
from weighpoint.errors import DamagedModel, FieldError, InvalidAnswers, field_error
from weighpoint.form import Answers, Matrix
from weighpoint.task import Task

Item = TypeVar("Item")
Watcher = Callable[[Matrix, list[int]], None]
"""Told of each run: its features, and the index of each predicted label."""

ROWS_PER_RUN = 256  # onnxruntime keeps the memory of its largest run for ever
REPLAY_TOLERANCE = 1e-4
_MILLION = 1e6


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


@dataclass(frozen=True)
class ModelInfo:
    name: str
    version: str
    trained_on: str


class Scores(NamedTuple):
    """With a row for each person."""

    predictions: list[str]
    probabilities: Matrix
    verdicts: dict[str, list[bool]]


class Model:
    def __init__(self, task: Task, card: Card, graph: Graph) -> None:
        self.task, self.card, self.graph = task, card, graph
        self.labels = tuple(card.labels)
        self.info = ModelInfo(card.name, card.version, card.trained_on)

    @classmethod
    def load(cls, task: Task, folder: Path, name: str) -> "Model":
        """Raises `DamagedModel` unless the folder holds the very model that its card describes."""
        try:
            card = msgspec.json.decode((folder / "card.json").read_bytes(), type=Card)
            onnx = (folder / "model.onnx").read_bytes()
            if hashlib.sha256(onnx).hexdigest() != card.sha256:
                raise ValueError("model.onnx does not match the SHA-256 on its card")
            model = cls(task, msgspec.structs.replace(card, name=name), Graph(onnx))
            model._verify()
        except msgspec.DecodeError as failure:
            raise DamagedModel(f"Cannot load the model in {folder}: card.json: {failure}.") from None
        except Exception as failure:  # onnxruntime's errors share no narrower base
            raise DamagedModel(f"Cannot load the model in {folder}: {failure}.") from None
        return model

    def _verify(self) -> None:
        card, form = self.card, self.task.form
        if (card.task, card.features, card.labels) != (self.task.name, form.feature_names(), [*self.task.labels]):
            raise ValueError(f"its task, features or labels are not those of {self.task.name}")
        if not (card.requires.keys() <= set(form.required) and card.ranges.keys() <= set(card.features)):
            raise ValueError("its card sets limits on fields that it cannot")
        replayed = self.graph.run(form.features([form.read(each.answers) for each in card.references]))
        recorded = [each.probabilities for each in card.references]
        if not np.allclose(replayed, recorded, rtol=0, atol=REPLAY_TOLERANCE):
            raise ValueError("it does not give the reference outputs on its card")

    def read(self, given: object) -> Answers:
        """The answers in a mapping or in JSON, if they are valid and this model covers the person."""
        return self._covered(self.task.form.read(given))

    def check(self, given: Sequence[object]) -> Answers:
        """As `read`, for one value for each question, in order."""
        return self._covered(self.task.form.check(given))

    def _covered(self, answers: Answers) -> Answers:
        if self.card.requires and (
            errors := [
                field_error(name, f"Must be {rule} for the model {self.card.name}. It covers: {self.card.covers}")
                for name, rule in self.card.requires.items()
                if not rule.allows(answers[self.task.form.position[name]])
            ]
        ):
            raise InvalidAnswers(errors)
        return answers

    def score(self, people: Sequence[Answers], watcher: Watcher | None = None) -> Scores:
        features = self.task.form.features(people)
        probabilities = _in_millionths(self.graph.run(features)) if people else np.empty((0, len(self.labels)))
        winners = probabilities.argmax(1).tolist()
        if watcher and people:
            watcher(features, winners)
        verdicts = {name: decide(probabilities, self.card).tolist() for name, decide in self.task.verdicts.items()}
        return Scores([self.labels[winner] for winner in winners], probabilities, verdicts)

    def answer(self, people: Sequence[Answers], watcher: Watcher | None = None) -> list[dict[str, Any]]:
        """A reply for each person, in the shape of the task's reply."""
        scores, labels, info = self.score(people, watcher), self.labels, self.info
        replies: list[dict[str, Any]] = [
            {"prediction": prediction, "probabilities": dict(zip(labels, row)), "model": info}  # noqa: B905
            for prediction, row in zip(scores.predictions, scores.probabilities.tolist(), strict=True)
        ]
        for name, verdicts in scores.verdicts.items():
            for reply, verdict in zip(replies, verdicts, strict=True):
                reply[name] = verdict
        complete, card = self.task.form.complete, self.card
        for answers, reply in zip(people, replies, strict=True):
            complete(answers, reply, card)
        return replies


def chunks(items: Iterable[Item], size: int = ROWS_PER_RUN) -> Iterator[list[Item]]:
    iterator = iter(items)
    while chunk := list(islice(iterator, size)):
        yield chunk


def sift(read: Callable[[Any], Answers], items: Iterable[object]) -> tuple[list[Answers], dict[int, list[FieldError]]]:
    """The answers of the good items, and the errors of the others by their places."""
    people, rejected = [], {}
    for place, item in enumerate(items):
        try:
            people.append(read(item))
        except InvalidAnswers as invalid:
            rejected[place] = invalid.errors
    return people, rejected


def _in_millionths(probabilities: Matrix) -> Matrix:
    """Six decimals, which is all that float32 holds. The largest takes up the rounding, so they sum to 1."""
    parts = np.rint(probabilities.astype(np.float64) * _MILLION)
    np.maximum(parts, 0, out=parts)
    parts[np.arange(len(parts)), parts.argmax(1)] += _MILLION - np.add.reduce(parts, 1)
    rounded: Matrix = parts / _MILLION
    return rounded
