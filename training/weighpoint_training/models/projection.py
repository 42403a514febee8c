"""Where a dieter's loss goes from their last weigh-in. Losses are percentages of the starting weight."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import onnx
from scipy.optimize import minimize
from scipy.special import log_expit

from weighpoint.forms.features import Matrix
from weighpoint.tasks.course import LONGEST_WEEKS
from weighpoint.tasks.diet_adherence import ADHERENT_LOSS
from weighpoint.tasks.diet_progress import FEATURES, INTERVAL_LOG_ODDS, OUTPUTS
from weighpoint.tasks.trend import NOISE
from weighpoint_training.export.tracing import traced

WEEKS = np.arange(LONGEST_WEEKS + 1, dtype=np.float32)[None]
FASTEST_PACE = 1.0
"""Percent a week. A faster pace is projected as this, since it is not safe to keep up."""
LOGISTIC_VARIANCE = np.pi**2 / 3


@dataclass(frozen=True)
class Projection:
    """People lose an amount of their own, mostly early, and then wander. The loss so far shows what that amount is.

    The more weeks they have weighed in, the more their own pace takes its place, and that fades too.
    """

    usual_loss: float = 2.0
    loss_spread: float = 2.5
    """The mean and standard deviation, between people, of the loss at which they level off."""
    early_weeks: float = 10.0
    """The time constant of that loss."""
    wander: float = 0.5
    """The variance that each week adds."""
    weeks_to_believe: float = 4.0
    """With this many recent weeks of weigh-ins, a person's own pace has half the say."""
    pace_weeks: float = 16.0
    """The time constant with which it fades."""
    silence: float = 1.0
    """What a week without a weigh-in adds to the wander, as a multiple, and on the side of less loss alone."""

    # The arithmetic is written once, for `xp` as NumPy to fit it and as TensorFlow to export it.

    def _distribution(self, features: Any, ahead: Any, xp: Any) -> tuple[Any, Any, Any]:
        """The middle at each of `ahead`, and the scales of the halves of a logistic that lie under and over it."""
        weeks, lost, pace, weeks_weighed, weeks_silent = (features[:, at : at + 1] for at in range(5))
        to_come = xp.exp(-weeks / self.early_weeks)
        shown, prior = 1 - to_come, self.loss_spread**2
        gain = prior * shown / (prior * shown * shown + self.wander * weeks + 2 * NOISE)
        own_loss = self.usual_loss + gain * (lost - self.usual_loss * shown)
        coming = to_come * (1 - xp.exp(-ahead / self.early_weeks))

        safe_pace = xp.maximum(xp.minimum(pace, FASTEST_PACE), -FASTEST_PACE)
        belief = xp.square(weeks_weighed) / (xp.square(weeks_weighed) + self.weeks_to_believe**2)
        by_pace = belief * safe_pace * self.pace_weeks * (1 - xp.exp(-ahead / self.pace_weeks))
        middle = lost + (1 - belief) * own_loss * coming + by_pace

        variance = prior * (1 - gain * shown) * coming * coming + (self.wander * ahead + NOISE)
        in_silence = variance + self.silence * self.wander * xp.minimum(ahead, weeks_silent)
        return middle, xp.sqrt(in_silence / LOGISTIC_VARIANCE), xp.sqrt(variance / LOGISTIC_VARIANCE)

    def _log_odds(self, features: Any, lost: Any, xp: Any = np) -> tuple[Any, Any]:
        """Of losing more than this in `weeks_ahead`, with the scale that applies."""
        middle, under, over = self._distribution(features, features[:, -1:], xp)
        scale = xp.where(middle > lost, under, over)
        return (middle - lost) / scale, scale

    def predict_proba(self, features: Any, xp: Any = np) -> Any:
        chances = (1 + xp.tanh(self._log_odds(features, 100 * ADHERENT_LOSS, xp)[0] / 2)) / 2
        return xp.concat([1 - chances, chances], axis=1)

    def interval(self, features: Any, ahead: Any, xp: Any = np) -> list[Any]:
        """The most, the middle and the least that is lost."""
        middle, under, over = self._distribution(features, ahead, xp)
        return [middle + INTERVAL_LOG_ODDS * over, middle, middle - INTERVAL_LOG_ODDS * under]

    def outputs(self, features: Any, xp: Any = np) -> dict[str, Any]:
        return dict(zip(OUTPUTS, self.interval(features, WEEKS, xp), strict=True))

    def fit(self, features: Matrix, lost: Matrix, free: Sequence[str], weights: Matrix | None = None) -> "Projection":
        """A copy, with the `free` numbers at their likeliest, given what each row had lost at its `weeks_ahead`."""

        def moved(steps: Matrix) -> Projection:
            by_name = zip(free, steps.tolist(), strict=True)
            return replace(self, **{name: _stepped(name, getattr(self, name), step) for name, step in by_name})

        def cost(steps: Matrix) -> float:
            log_odds, scale = moved(steps)._log_odds(features.astype(float), lost[:, None])
            return float(
                np.average((np.log(scale) - log_expit(log_odds) - log_expit(-log_odds))[:, 0], weights=weights)
            )

        return moved(minimize(cost, np.zeros(len(free)), method="Powell", bounds=[(-8, 8)] * len(free)).x)

    def to_onnx(self) -> onnx.ModelProto:
        return traced(
            lambda rows, xp: {"probabilities": self.predict_proba(rows, xp), **self.outputs(rows, xp)}, len(FEATURES)
        )


@dataclass(frozen=True)
class LogProjection(Projection):
    """With one more number, which takes a log of many weigh-ins to learn."""

    pace_spread: float = 0.1
    """The standard deviation, about a person's projected pace, of the one that they go on to keep."""

    def _distribution(self, features: Any, ahead: Any, xp: Any) -> tuple[Any, Any, Any]:
        middle, under, over = super()._distribution(features, ahead, xp)
        drift = self.pace_spread * self.pace_weeks * (1 - xp.exp(-ahead / self.pace_weeks))
        under, over = (xp.sqrt(scale * scale + drift * drift / LOGISTIC_VARIANCE) for scale in (under, over))
        return middle, under, over


def _stepped(name: str, value: float, step: float) -> float:
    """All but the usual loss must stay positive."""
    return value + step if name == "usual_loss" else value * float(np.exp(step / 3))
