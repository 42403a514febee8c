"""Writing a model folder: checked first, then put in place whole."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from weighpoint.card import Card, Description, KnownOutput, Span
from weighpoint.errors import WeighpointError
from weighpoint.forms.extras import extras_form
from weighpoint.forms.features import Encoder, Feature, Matrix
from weighpoint.models.graph import Graph
from weighpoint.models.model import Model
from weighpoint.tasks.task import Task
from weighpoint_training.export import export
from weighpoint_training.history import changing, remove
from weighpoint_training.models.base import Estimator, one_row_each
from weighpoint_training.models.robust import FEWEST_AT_AN_END, trimmed_range

LIBRARIES = ("weighpoint", "numpy", "scikit-learn", "skl2onnx", "keras", "tf2onnx", "onnx", "onnxruntime")
ASSOCIATIONS = "It shows associations, not causes. Use it to offer support, never to refuse care."
PARITY_ROWS = 3000


class FailedGate(WeighpointError):
    pass


@dataclass(frozen=True)
class Candidate:
    name: str
    estimator: Estimator
    description: Description
    seen: Matrix
    unseen: Matrix
    fault: str | None
    """Why it fails its quality gate, if it does."""
    features: Sequence[Feature] = ()
    """What it takes, if not the task's own."""
    groups: Matrix | None = None
    """Whose the seen rows are, if a person may have several."""


class Built(NamedTuple):
    card: Card
    onnx: bytes


def write(task: Task[Any], candidate: Candidate, out: Path) -> Path:
    built = build(task, candidate)
    with changing(out / task.name):
        return install(task, built, out)


def build(task: Task[Any], candidate: Candidate) -> Built:
    if candidate.fault:
        raise FailedGate(f"{task.name}/{candidate.name} was not written: {candidate.fault}.")
    onnx = export(candidate.estimator, candidate.unseen[:PARITY_ROWS])
    offered = candidate.features or task.features
    blocks = np.hsplit(candidate.seen, np.cumsum([len(feature.columns) for feature in offered])[:-1])
    people = slice(None) if candidate.groups is None else one_row_each(candidate.groups)
    ranges: dict[str, Span] = {
        feature.name: trimmed_range(known)
        for feature, seen in zip(offered, blocks, strict=True)
        if feature.columns == [feature.name]
        and feature.name in candidate.description.factors
        and len(known := seen[people][~np.isnan(seen[people])]) >= 2 * FEWEST_AT_AN_END
    }
    features = list(map(_as_trained, offered, blocks))
    return Built(_card(task, candidate.name, candidate.description, onnx, features, ranges, candidate.seen), onnx)


def revised(task: Task[Any], old: Card, description: Description, onnx: bytes, seen: Matrix) -> Built:
    """A changed graph, which takes what the old one took."""
    return Built(_card(task, old.name, description, onnx, old.features, old.ranges, seen), onnx)


def install(task: Task[Any], built: Built, out: Path) -> Path:
    """Call it inside `changing`, which undoes it if anything fails."""
    folder = out / task.name / built.card.name
    remove(folder)
    folder.mkdir()
    (folder / "model.onnx").write_bytes(built.onnx)
    (folder / "card.json").write_text(built.card.model_dump_json(indent=1, exclude_defaults=True) + "\n", "utf-8")
    Model.load(task, folder, built.card.name)
    return folder


def _as_trained(feature: Feature, seen: Matrix) -> Feature:
    """With the options that nobody chose, which the model must then count as unknown."""
    if feature.encoding != "one_hot":
        return feature
    encoded = np.array([*feature.encoder()(feature.options)]).T
    unseen = [option for option, row in zip(feature.options, encoded, strict=True) if not (seen == row).all(1).any()]
    return feature if unseen == feature.options else feature.model_copy(update={"unseen": unseen})


def _card(
    task: Task[Any],
    name: str,
    description: Description,
    onnx: bytes,
    features: list[Feature],
    ranges: dict[str, Span],
    seen: Matrix,
) -> Card:
    sha256 = hashlib.sha256(onnx).hexdigest()
    encode = Encoder(task.form, features, extras_form(description.extras))
    examples = encode(list(map(task.form.read, task.examples.values())))
    given = Graph(onnx).run_for(["probabilities", *task.outputs], examples)
    outputs = {name: rows.astype(float).round(7).tolist() for name, rows in given.items()}
    return Card(
        **dict(description),
        format_version=3,
        task=task.name,
        name=name,
        version=sha256[:12],
        sha256=sha256,
        trained=date.today(),
        data_sha256=hashlib.sha256(seen.tobytes()).hexdigest(),
        features=features,
        labels=list(task.labels),
        ranges=ranges,
        libraries={name: version(name) for name in LIBRARIES},
        references=[
            KnownOutput(
                answers=dict(answers),
                probabilities=outputs["probabilities"][place],
                outputs={name: outputs[name][place] for name in task.outputs},
            )
            for place, answers in enumerate(task.examples.values())
        ],
    )
