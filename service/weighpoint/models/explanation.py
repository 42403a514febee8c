"""Why a model gave a reply: each answer's Shapley value against the task's baseline."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np

from weighpoint.card import Card
from weighpoint.forms.features import Encoder, Matrix
from weighpoint.forms.form import Form
from weighpoint.models.graph import Graph
from weighpoint.tasks.task import Outputs, Task

NOTE = (
    "Contributions show how this model tells these answers from the baseline's. They are associations in its "
    "training data, not causes and not advice: none is a reason to skip a meal, to smoke, or to change a habit."
)
ORDER_PAIRS = 12


class Explainer:
    """Walks from the baseline to a person one answer at a time, and credits each with the change that it brings."""

    def __init__(self, task: Task[Any], card: Card, graph: Graph, encode: Encoder) -> None:
        self.task, self.card, self.graph, self.encode = task, card, graph, encode
        credited = (
            task.form.derived.get(each.derived or "") or [each.name] for each in (*task.features, *card.features)
        )
        self.names = list(dict.fromkeys(chain.from_iterable(credited)))
        self._derived = {
            encode.columns.index(each.name): each.derived
            for each in card.features
            if each.derived and task.form.derived[each.derived]
        }
        self._sources = {name for derived in self._derived.values() for name in task.form.derived[derived]}
        # A set of answers is an integer, with a bit for each.
        self._bits = {name: 1 << place for place, name in enumerate(self.names)}
        self._bit_of_column = np.array([self._bits.get(each.name, 0) for each in card.features for _ in each.columns])
        self._orders = self._fixed_orders()

    def _fixed_orders(self) -> Matrix:
        """Each has its reverse, which makes pairwise effects exact.

        Answers that the model ignores, or can do without, always come last, so that all walks share those steps.
        """
        random = np.random.RandomState(0)  # unlike `default_rng`, its stream is the same in every NumPy release
        orders = np.array([random.permutation(len(self.names)) for _ in range(ORDER_PAIRS)])
        orders = np.concatenate([orders, orders[:, ::-1]])
        used = {each.name for each in self.card.features if each.name in self.card.factors and each.stand_in is None}
        matters = np.isin(self.names, [*used, *self._sources])
        last = np.tile(np.flatnonzero(~matters), (len(orders), 1))
        return np.hstack([orders[matters[orders]].reshape(len(orders), -1), last])

    def __call__(self, forms: Sequence[Form], outputs: Sequence[Outputs]) -> list[dict[str, Any]]:
        return list(map(self._explain, forms, outputs))

    def _explain(self, form: Form, given: Outputs) -> dict[str, Any]:
        label, answers = self.task.label_of_interest or given["prediction"], self.task.baseline_for(form)
        baseline = self.task.form.read(answers)
        before, after = self.encode([baseline, form])
        unlike = (before != after) & ~(np.isnan(before) & np.isnan(after))
        differing = np.bitwise_or.reduce(self._bit_of_column[unlike]) | sum(map(self._bits.__getitem__, self._sources))
        walks = self._orders[(differing >> self._orders) & 1 == 1].reshape(len(self._orders), -1)

        # A step is the set of answers swapped in so far. Walks share many, and each is run once.
        taken = np.column_stack([np.zeros(len(walks), np.int64), np.cumsum(1 << walks, axis=1)])
        sets, steps = np.unique(taken, return_inverse=True)
        mixtures = np.where(sets[:, None] & self._bit_of_column, after, before)
        for column, derived in self._derived.items():
            mixtures[:, column] = self._derive(derived, baseline, form, sets)
        outputs = self.graph.run_for(self.graph.outputs, mixtures)
        chances = outputs["probabilities"][:, self.card.labels.index(label)].astype(np.float64)
        changes = np.diff(chances[steps.reshape(taken.shape)])
        contributions = np.bincount(walks.ravel(), changes.ravel(), len(self.names)) / len(walks)

        explanation = {
            "label": label,
            "baseline": {"answers": answers, "probability": round(float(chances[0]), 6)},
            "contributions": _rounded(self.names, contributions),
            "note": NOTE,
            **self.task.context(form, self.card, given),
        }
        if "attention" in outputs:  # the last step is the person
            explanation["attention"] = _rounded(self.encode.columns, outputs["attention"][-1])
        return explanation

    def _derive(self, derived: str, baseline: Form, form: Form, sets: Matrix) -> Matrix:
        """A derived feature at each step, worked out once for each mixture of the answers that it rests on."""
        sources = {self._bits[name]: form.questions[name].attribute for name in form.derived[derived]}
        mixtures, steps = np.unique(sets & sum(sources), return_inverse=True)
        people = (
            baseline.model_copy(update={field: getattr(form, field) for bit, field in sources.items() if bit & swapped})
            for swapped in mixtures.tolist()
        )
        values: Matrix = np.array([getattr(person, derived) for person in people])[steps]
        return values


def _rounded(names: Sequence[str], values: Matrix) -> dict[str, float]:
    # Adding zero turns -0.0 into 0.0.
    return dict(zip(names, (values.astype(np.float64).round(7) + 0.0).tolist(), strict=True))
