"""A task: a form, its labels and its reply. Every interface is written against this alone."""

from collections.abc import Mapping, Sequence, Set
from functools import cached_property
from typing import Any, Generic, TypeVar

from weighpoint.card import Card
from weighpoint.errors import FieldError
from weighpoint.forms.features import Encoder, Feature, Matrix
from weighpoint.forms.form import Form
from weighpoint.tasks.reply import Reply

FormT = TypeVar("FormT", bound=Form)
Outputs = Mapping[str, Any]
"""What a model gave for one person: the `prediction`, the `probabilities` by label, and the task's own `outputs`."""


class Task(Generic[FormT]):
    name: str
    title: str
    description: str
    """Only what holds for all its models, a user's own included. The rest is on their cards."""
    form: type[FormT]
    reply: type[Reply] = Reply
    labels: Mapping[Any, str]
    """Each label, in order, with its wording. Of two, the second is the one of interest."""
    features: Sequence[Feature]
    """What training offers a model. A trained one takes those on its card."""
    outputs: Sequence[str] = ()
    """What its graphs give besides `probabilities`: a row of numbers for each person, under each of these names."""
    default_model: str
    routing: Mapping[str, Set[str]] = {}
    """Models that take over from the default for a form that answers any of these questions."""
    baseline: Mapping[str, Any]
    """The made-up person that explanations compare with."""
    examples: Mapping[str, Mapping[str, Any]]
    """Made-up people, by description."""

    @property
    def label_of_interest(self) -> str | None:
        return list(self.labels)[1] if len(self.labels) == 2 else None

    @cached_property
    def encode(self) -> Encoder:
        """From forms to all of `features`."""
        return Encoder(self.form, self.features)

    def predict(self, probabilities: Matrix) -> Matrix:
        """The place of each row's `prediction` among the labels."""
        likeliest: Matrix = probabilities.argmax(1)
        return likeliest

    def details(self, form: FormT, card: Card, outputs: Outputs) -> dict[str, Any]:
        """This task's own fields of a reply."""
        return {}

    def context(self, form: FormT, card: Card, outputs: Outputs) -> dict[str, Any]:
        """This task's own fields of an explanation."""
        return {}

    def baseline_for(self, form: FormT) -> Mapping[str, Any]:
        return self.baseline

    def advise(self, errors: list[FieldError]) -> list[FieldError]:
        """What to tell someone whom the default model cannot take."""
        return errors
