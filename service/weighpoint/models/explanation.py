"""Why a model gave a reply: each answer's Shapley value against the task's baseline."""

from collections.abc import Iterator, Sequence
from itertools import chain, compress
from typing import Any, NamedTuple

import numpy as np

from weighpoint.card import Card
from weighpoint.forms.features import Encoder, Feature, Matrix
from weighpoint.forms.form import Form
from weighpoint.models.graph import Graph
from weighpoint.tasks.task import Outputs, Task

NOTE = (
    "Contributions show how this model tells these answers from the baseline's. They are associations in its "
    "training data, not causes and not advice: none is a reason to skip a meal, to smoke, or to change a habit."
)
ORDER_PAIRS = 12
PEOPLE_PER_RUN = 16


class Mixtures(NamedTuple):
    """A derived feature is worked out once for each mixture of the answers that it rests on."""

    derived: str
    swapped: list[list[str]]
    """In each mixture, the attributes that are the person's."""
    at_step: Matrix

    def at_each_step(self, baseline: Form, form: Form) -> Matrix:
        people = (baseline.model_copy(update={name: getattr(form, name) for name in names}) for names in self.swapped)
        values: Matrix = np.array([getattr(person, self.derived) for person in people])[self.at_step]
        return values


class Explainer:
    """Walks from the baseline to a person one answer at a time, and credits each with the change that it brings.

    The walks are the same for everyone. A step is the set of answers swapped in so far, as a row of flags.
    """

    def __init__(self, task: Task[Any], card: Card, graph: Graph, encode: Encoder) -> None:
        self.task, self.card, self.graph, self.encode = task, card, graph, encode
        self.names = list(dict.fromkeys(chain.from_iterable(map(self._credited, (*task.features, *card.features)))))
        self._steps, self._credits = _walks(self._fixed_orders())
        columns = [self._credited(feature) for feature in card.features for _ in feature.columns]
        self._feeds = np.array([np.isin(self.names, names) for names in columns])
        """For each column, the answers that it rests on."""
        self._swapped = self._steps @ self._feeds.T
        self._mixed = {
            encode.columns.index(each.name): self._mixtures(each.derived)
            for each in card.features
            if each.derived and task.form.derived[each.derived]
        }

    def _credited(self, feature: Feature) -> Sequence[str]:
        return self.task.form.derived.get(feature.derived or "") or [feature.name]

    def _fixed_orders(self) -> Matrix:
        """Each has its reverse, which makes pairwise effects exact.

        Answers that the model ignores, or can do without, always come last, so that all walks share those steps.
        """
        random = np.random.RandomState(0)  # unlike `default_rng`, its stream is the same in every NumPy release
        orders = np.array([random.permutation(len(self.names)) for _ in range(ORDER_PAIRS)])
        orders = np.concatenate([orders, orders[:, ::-1]])
        card = self.card
        used = (each for each in card.features if each.derived or (each.name in card.factors and each.stand_in is None))
        matters = np.isin(self.names, [*chain.from_iterable(map(self._credited, used))])
        last = np.tile(np.flatnonzero(~matters), (len(orders), 1))
        return np.hstack([orders[matters[orders]].reshape(len(orders), -1), last])

    def _mixtures(self, derived: str) -> Mixtures:
        form = self.task.form
        sources = form.derived[derived]
        flags, at_step = np.unique(self._steps[:, [*map(self.names.index, sources)]], axis=0, return_inverse=True)
        attributes = [form.questions[name].attribute for name in sources]
        return Mixtures(derived, [[*compress(attributes, each)] for each in flags], at_step)

    def __call__(self, forms: Sequence[Form], outputs: Sequence[Outputs]) -> Iterator[dict[str, Any]]:
        for at in range(0, len(forms), PEOPLE_PER_RUN):
            yield from self._explain(forms[at : at + PEOPLE_PER_RUN], outputs[at : at + PEOPLE_PER_RUN])

    def _explain(self, forms: Sequence[Form], given: Sequence[Outputs]) -> Iterator[dict[str, Any]]:
        task, count = self.task, len(forms)
        answers = list(map(task.baseline_for, forms))
        baselines = list(map(task.form.read, answers))
        before, after = self.encode([*baselines, *forms]).reshape(2, count, 1, -1)
        rows = np.where(self._swapped, after, before)
        for column, mixtures in self._mixed.items():
            rows[:, :, column] = list(map(mixtures.at_each_step, baselines, forms))
        wanted = [name for name in ("probabilities", "attention") if name in self.graph.outputs]
        outputs = self.graph.run_for(wanted, rows.reshape(-1, rows.shape[-1]))
        by_step = {name: each.reshape(count, len(self._steps), -1) for name, each in outputs.items()}

        labels = [task.label_of_interest or each["prediction"] for each in given]
        chances = by_step["probabilities"][range(count), :, [*map(self.card.labels.index, labels)]].astype(np.float64)
        # Equal rows may differ in their last bit, and an answer that is the baseline's must get exactly nothing.
        is_same = ((before == after) | (np.isnan(before) & np.isnan(after)))[:, 0]
        is_same[:, [*self._mixed]] = False
        contributions = chances @ self._credits * (~is_same @ self._feeds)
        for at, form in enumerate(forms):
            yield {
                "label": labels[at],
                "baseline": {"answers": answers[at], "probability": round(float(chances[at, 0]), 6)},
                "contributions": _rounded(self.names, contributions[at]),
                # The last step is the person.
                "attention": _rounded(self.encode.columns, by_step["attention"][at, -1])
                if "attention" in wanted
                else None,
                "note": NOTE,
                **task.context(form, self.card, given[at]),
            }


def _walks(orders: Matrix) -> tuple[Matrix, Matrix]:
    """Their distinct steps, from none to all, and the matrix that turns the chance at each into contributions."""
    count = orders.shape[1]
    taken = orders.argsort(1)[:, None, :] < np.arange(count + 1)[:, None]
    steps, places = np.unique(taken.reshape(-1, count), axis=0, return_inverse=True)
    places, credits = places.reshape(len(orders), -1), np.zeros(steps.shape)
    np.add.at(credits, (places[:, 1:], orders), 1 / len(orders))
    np.add.at(credits, (places[:, :-1], orders), -1 / len(orders))
    return steps, credits


def _rounded(names: Sequence[str], values: Matrix) -> dict[str, float]:
    # Adding zero turns -0.0 into 0.0.
    return dict(zip(names, (values.astype(np.float64).round(7) + 0.0).tolist(), strict=True))
