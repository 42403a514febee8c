"""The models that `fit` tries on a user's rows. Each is a function of training rows alone, so that everything it
chooses is chosen again inside each fold."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field, fields, replace
from typing import Any

from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from weighpoint_training.data.sample import Sample
from weighpoint_training.evaluation import fitted_on
from weighpoint_training.models.attrition import WithAttrition
from weighpoint_training.models.base import Estimator, person_weights
from weighpoint_training.models.calibrated import Calibrated
from weighpoint_training.models.catalogue import LEVEL_MODELS, feed_forward, forest, logistic, prepared
from weighpoint_training.models.genetic import Selector
from weighpoint_training.models.masked import Masked, factors_of, only
from weighpoint_training.models.robust import RobustRange
from weighpoint_training.own_data.dataset import Dataset, LogDataset

NETWORK_PENALTIES = (1, 4, 16)
NETWORK_ITERATIONS = 60
"""Networks this small and this penalised have all but settled by then, and nesting fits over a hundred of them."""
MOST_FOR_A_PROJECTION = 20_000
"""Rows, which are plenty for its few numbers."""


@dataclass(frozen=True)
class Fitted:
    estimator: Estimator
    factors: list[str]
    settings: dict[str, Any] = field(default_factory=dict)

    def threshold(self, sensitivity: float) -> float:
        return round(float(self.estimator.threshold(sensitivity)), 4)


@dataclass(frozen=True)
class Training:
    rows: Sample
    columns: list[str]
    optional: Sequence[str]
    """The factors that a caller may leave unanswered."""
    dataset: Dataset
    """The whole file, of which only the people in `rows` may be learned from."""

    @property
    def factors(self) -> list[str]:
        return factors_of(self.columns)

    def plain(self, estimator: Estimator) -> Fitted:
        return Fitted(fitted_on(estimator, self.rows), self.factors)

    def best_of(self, estimators: dict[str, Estimator], folds: int = 5) -> Fitted:
        best = fitted_on(Calibrated(estimators, folds), self.rows)
        return Fitted(best, self.factors, {"model": best.chosen_})

    def logistic(self) -> Fitted:
        fitted = self.best_of(_regressions())
        weights = fitted.estimator.estimator_[-1].coef_[0]
        kept = factors_of([column for column, weight in zip(self.columns, weights, strict=True) if weight])
        return Fitted(fitted.estimator, kept, fitted.settings)

    def screen(self) -> Fitted:
        trees = make_pipeline(
            SimpleImputer(keep_empty_features=True), forest(100, max_features="sqrt", min_samples_leaf=10)
        )
        return self.best_of({**_regressions(), "random forest": trees})

    def _network(self, factors: list[str]) -> Fitted:
        optional = [factor for factor in self.optional if factor in factors]
        masked = {
            name: Masked(only(factors, self.columns, each), self.columns, optional)
            for name, each in _networks().items()
        }
        return self.best_of(masked, folds=3)

    def ann(self) -> Fitted:
        return self._network(self.factors)

    def anga(self) -> Fitted:
        # With factors hidden, a strong penalty can flatten a network, and then every set of factors scores alike.
        selectors = [Selector(network, self.columns, self.rows) for network in _networks().values()]
        selection = min(selectors, key=Selector.least_error).select()
        fitted = self._network(selection.factors)
        return Fitted(fitted.estimator, selection.factors, {**fitted.settings, "beta": selection.beta})

    def projection(self) -> Fitted:
        from weighpoint_training.models.projection import LogProjection  # it brings the slow imports of export

        assert isinstance(self.dataset, LogDataset)
        assert self.rows.groups is not None
        follow_ups = self.dataset.follow_ups.of(self.rows.groups)
        stayed = follow_ups[follow_ups.stayed].at_most(MOST_FOR_A_PROJECTION)
        free = [each.name for each in fields(LogProjection)]
        projection = LogProjection().fit(stayed.features, stayed.lost, free, person_weights(stayed.groups))
        # Those who came back are no guide to how much a silence hides, so it widens the interval at least as usual.
        usual = LogProjection.silence * LogProjection.wander / projection.wander
        projection = replace(projection, silence=max(projection.silence, usual))
        settings = {name: round(value, 4) for name, value in asdict(projection).items()}
        return Fitted(WithAttrition(projection, follow_ups.attrition(projection.predict_proba)), self.factors, settings)


def _robust(pipeline: Estimator) -> Estimator:
    """A user's file can hold wild values, and a graph's scales must not be one person's answers."""
    return pipeline.set_params(minmaxscaler=RobustRange(clip=True))


def _regressions() -> dict[str, Estimator]:
    """Ridge suits many weak factors, and the lasso a few strong ones."""
    ridges = {f"ridge, penalty {penalty:g}": logistic(penalty) for penalty in (0.25, 1, 4, 16, 64)}
    lassos = {
        f"lasso, penalty {penalty:g}": prepared(
            LogisticRegression(C=1 / penalty, l1_ratio=1, solver="liblinear", random_state=0)
        )
        for penalty in (1, 2, 4, 8)
    }
    return {name: _robust(each) for name, each in (ridges | lassos).items()}


def _networks() -> dict[str, Estimator]:
    return {
        f"network, penalty {each}": _robust(feed_forward(each, iterations=NETWORK_ITERATIONS))
        for each in NETWORK_PENALTIES
    }


@dataclass(frozen=True)
class Learner:
    summary: str
    fit: Callable[[Training], Fitted]
    folds: int = 5
    """Ten are steadier than five, for a model that is quick enough to fit."""


def _untuned(summary: str, estimator: Callable[[], Estimator]) -> Learner:
    return Learner(summary, lambda training: training.plain(estimator()))


LOGISTIC = Learner("Penalised logistic regression, calibrated.", Training.logistic, folds=10)
ANN = Learner("A 15-12-12 feed-forward network on all the factors, calibrated.", Training.ann)
ANGA = Learner("A 15-12-12 feed-forward network on the factors that a genetic search kept, calibrated.", Training.anga)
SCREEN = Learner("The best of logistic regressions and a forest by cross-validation, calibrated.", Training.screen)
PROJECTION = Learner(
    "A projection of the trend, and the chance of staying long enough to get there.", Training.projection
)
MULTINOMIAL = _untuned("Multinomial logistic regression.", lambda: _robust(logistic(0.03)))
SHARP_LOGISTIC = _untuned("Multinomial logistic regression.", LEVEL_MODELS["logistic"])
FOREST = _untuned("A forest of decision trees.", LEVEL_MODELS["random-forest"])
ABILSTM = _untuned("Three bidirectional LSTM layers with soft attention.", LEVEL_MODELS["abilstm"])
KNN = _untuned("The three nearest training rows. The model holds those rows.", LEVEL_MODELS["knn"])
