"""A task: one form, its labels and its reply. Every door is written against this alone."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from weighpoint.form import Form
from weighpoint.replies import Reply


@dataclass(frozen=True, eq=False)
class Task:
    name: str
    title: str
    description: str
    form: type[Form]
    labels: Mapping[str, str]
    """Each label, in order, with its wording."""
    reply: type[Reply]
    default_model: str
    baseline: Mapping[str, Any]
    """The made-up person that explanations compare with."""
    examples: Mapping[str, Mapping[str, Any]]
    """Made-up people, by description."""
    verdicts: tuple[str, ...] = ()
    """Fields of the reply that a door with room only for a prediction must carry too."""
