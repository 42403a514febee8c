"""A task's models, which of them takes a form, and the one path from answers to results."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

from weighpoint.errors import InvalidAnswers, NotFound
from weighpoint.forms.form import Form, InvalidForm
from weighpoint.models.model import Model, Observer
from weighpoint.tasks.reply import Rejection, Reply
from weighpoint.tasks.task import Task


@dataclass(frozen=True, eq=False)
class Selection:
    task: Task[Any]
    models: Mapping[str, Model]
    chosen: str | None = None
    """The model that takes every form. Without one, the task chooses by what a form answers."""

    def only(self, name: str | None) -> Self:
        """With the model that a caller asked for, if any. Raises `NotFound`."""
        if name is not None and name not in self.models:
            raise NotFound.among("model", self.models)
        return self if name is None else replace(self, chosen=name)

    @cached_property
    def default(self) -> Model:
        return self.models[self.chosen or self.task.default_model]

    @property
    def candidates(self) -> list[Model]:
        """Every model that might take a form."""
        return [self.default, *self._routing]

    @cached_property
    def _routing(self) -> dict[Model, Set[str]]:
        routing = {} if self.chosen else self.task.routing
        return {self.models[name]: questions for name, questions in routing.items() if name in self.models}

    def run(
        self, items: Iterable[object], explain: bool = False, observer: Observer | None = None
    ) -> list[Reply | Rejection]:
        """A result for each mapping, form or JSON document, in order."""
        results: dict[int, Reply | Rejection] = {}
        admitted: defaultdict[Model, dict[int, Form]] = defaultdict(dict)
        read, default, routing = self.task.form.read, self.default, self._routing
        for place, item in enumerate(items):
            model = default
            try:
                form = read(item)
                model = self._taking(form) if routing else default
                admitted[model][place] = model.admit(form)
            except InvalidAnswers as invalid:
                results[place] = self._rejection(model, invalid)
        for model, forms in admitted.items():
            results.update(zip(forms, model.answer([*forms.values()], explain, observer), strict=True))
        return [results[place] for place in range(len(results))]

    def _taking(self, form: Form, faulty: Set[str] = frozenset()) -> Model:
        for model, questions in self._routing.items():
            if faulty & questions or any(form.answer(name) is not None for name in questions):
                return model
        return self.default

    def _rejection(self, model: Model, invalid: InvalidAnswers) -> Rejection:
        """A form's own errors come with the refusals of the model that would have taken it."""
        own, refusals = [], invalid.errors
        if isinstance(invalid, InvalidForm):
            model = self._taking(invalid.understood, invalid.faulty)
            own, refusals = invalid.errors, model.refusals(invalid.understood, invalid.faulty)
        if self._routing and model is self.default:
            refusals = self.task.advise(refusals)
        return Rejection(errors=own + refusals, cautions=invalid.cautions)
