"""A task: one form and its labels. Every door is written against this alone."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from weighpoint.card import Card
from weighpoint.form import Form, Matrix


@dataclass(frozen=True, eq=False)
class Task:
    name: str
    title: str
    description: str
    form: Form
    labels: Mapping[str, str]
    """Each label, in order, with its wording."""
    default_model: str
    baseline: Mapping[str, Any]
    """The made-up person that explanations compare with."""
    examples: Mapping[str, Mapping[str, Any]]
    """Made-up people, by description."""
    verdicts: Mapping[str, Callable[[Matrix, Card], Matrix]] = field(default_factory=dict)
    """Fields of the reply that follow from the probabilities, and that every door carries beside the prediction."""
