"""The diet study's method, for the bundled models: a network, genetic selection, and a baseline."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from weighpoint.card import Metric
from weighpoint.tasks.diet_adherence import DIET_ADHERENCE as TASK
from weighpoint_training.data.sample import Sample
from weighpoint_training.evaluation import Predictions, auc, clearly_above
from weighpoint_training.models.base import Estimator
from weighpoint_training.models.calibrated import Calibrated
from weighpoint_training.models.catalogue import by_penalty, feed_forward, logistic
from weighpoint_training.models.genetic import Selector
from weighpoint_training.models.masked import Masked, factors_of, only
from weighpoint_training.models.meals import WithMeals

FEATURES = TASK.encode.columns
FACTORS = factors_of(FEATURES)
OPTIONAL = [name for name in FACTORS if name in TASK.form.questions and name not in TASK.form.required()]
NETWORKS, BASELINES = by_penalty(feed_forward, "network"), by_penalty(logistic, "logistic")


def tuned(candidates: dict[str, Estimator], factors: list[str], train: Sample) -> Calibrated:
    masked = {name: Masked(only(factors, FEATURES, each), FEATURES, OPTIONAL) for name, each in candidates.items()}
    return Calibrated(masked, folds=3 if len(train) > 5000 else 5).fit(train.features, train.labels, train.groups)


@dataclass
class ScoredModel:
    estimator: Estimator
    factors: list[str]
    seen: Predictions
    baseline: Predictions
    settings: dict[str, Any]

    @cached_property
    def metrics(self) -> list[Metric]:
        return [
            *self.seen.two_class_metrics(),
            self.baseline.measure("AUC of the logistic baseline", auc),
            self.seen.measure("AUC gain over the logistic baseline", auc, less=self.baseline),
        ]

    @property
    def beats_chance(self) -> bool:
        return clearly_above(self.metrics[0], 0.5)

    @property
    def verdict(self) -> str:
        low, high = self.metrics[-1].interval or (0, 0)
        compared = "better" if low > 0 else "worse" if high < 0 else "no better"
        return f"On {self.seen.data} it beats the base rate, and does {compared} than the logistic baseline."


class Holdout:
    """Everything is chosen on `train`. `test` is only scored."""

    def __init__(self, train: Sample, test: Sample, data: str) -> None:
        self.train, self.test, self.data = train, test, data
        self.factors = factors_of(np.array(FEATURES)[~np.isnan(train.features).all(0)].tolist())
        self.baseline = Predictions.of(tuned(BASELINES, self.factors, train), test, data)

    def assess(self, estimator: Estimator, factors: list[str], **settings: Any) -> ScoredModel:
        seen = Predictions.of(estimator, self.test, self.data)
        return ScoredModel(estimator, factors, seen, self.baseline, settings)

    def _network(self, factors: list[str], **settings: Any) -> ScoredModel:
        network = tuned(NETWORKS, factors, self.train)
        return self.assess(WithMeals.fit(network, factors, self.train), factors, model=network.chosen_, **settings)

    @cached_property
    def ann(self) -> ScoredModel:
        return self._network(self.factors)

    @cached_property
    def anga(self) -> ScoredModel:
        selection = Selector(NETWORKS[self.ann.settings["model"]], FEATURES, self.train).select()
        kept = [factor for factor in selection.factors if factor in self.factors] or self.factors
        return self._network(kept, beta=selection.beta)
