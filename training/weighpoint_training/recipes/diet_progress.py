"""Diet progress: a projection whose level and spread are fitted to the dieters of two trials."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from datetime import date, timedelta
from typing import Self

import numpy as np
import pandas as pd
from scipy.stats import bootstrap

from weighpoint.card import Description, Metric
from weighpoint.forms.features import Matrix
from weighpoint.tasks.course import LONGEST_WEEKS, USUAL_WEEKS
from weighpoint.tasks.diet_adherence import ADHERENT_LOSS
from weighpoint.tasks.diet_progress import DIET_PROGRESS as TASK
from weighpoint.tasks.trend import NOISE
from weighpoint_training.data import daily_weights, trials
from weighpoint_training.data.splits import fold_rows
from weighpoint_training.evaluation import RESAMPLES, Predictions, auc, clearly_above, mean_probability, share
from weighpoint_training.folder import ASSOCIATIONS, Candidate
from weighpoint_training.models.projection import Projection
from weighpoint_training.recipes import requested
from weighpoint_training.recipes.measures import ranked_by

FITTED = ("usual_loss", "loss_spread", "wander")
HALF_YEAR, YEAR = 7 * USUAL_WEEKS, 7 * LONGEST_WEEKS
FOLDS, SIMULATED_PEOPLE = 10, 20_000
TRIALS = "dieters in two trials, from six months to twelve, out of fold"
EACH_TRIAL = {"FIT": "of them, in the FIT trial", "MyPlate": "of them, in the MyPlate trial"}
KRONE = "adults who weighed in daily, from day 28 to the end (Krone)"
THOMAS = {1: 0.68, 2: 0.75, 3: 0.79}
"""The AUC with which the loss at each month told a loss of 5% at a year, in Thomas et al. (2015)."""

Log = Mapping[int, float]
"""Kilograms, by the day from the start."""


@dataclass(frozen=True)
class Cases:
    """Logs as they stood on one day, and what each person had lost by the last day of theirs. All are percentages."""

    features: Matrix
    starting_kg: Matrix
    lost: Matrix
    carried_forward: Matrix
    by_a_line: Matrix

    @classmethod
    def of(cls, logs: Sequence[Log], known_until: int) -> Self:
        start, forms, figures = date(2026, 1, 5), [], list[list[float]]()
        for log in logs:
            known = {day: kg for day, kg in log.items() if day <= known_until}
            weigh_ins = [{"date": start + timedelta(day), "weight_kg": kg} for day, kg in known.items()]
            forms.append(TASK.form.read({"weigh_ins": weigh_ins, "by": start + timedelta(end := max(log))}))
            line = np.polyfit([*known], [*known.values()], min(1, len(known) - 1))
            figures.append([log[min(log)], log[end], known[max(known)], float(np.polyval(line, end))])
        first, *later = np.transpose(figures)
        return cls(TASK.encode(forms), first, *(100 * (1 - kilograms / first) for kilograms in later))

    def __getitem__(self, people: Matrix) -> Self:
        return type(self)(*(each[people] for each in vars(self).values()))

    @property
    def adhered(self) -> Matrix:
        return (self.lost.round(4) >= 100 * ADHERENT_LOSS).astype(int)

    def projected(self, model: Projection) -> Matrix:
        """For each person: their chance, and the most, the middle and the least that they lose."""
        return np.hstack(
            [model.predict_proba(self.features)[:, 1:], *model.interval(self.features, self.features[:, -1:])]
        )


def fit(model: str | None) -> Iterator[Candidate]:
    [name] = requested(model, [TASK.default_model])
    people = trials.dieters().dropna(subset="later_kg").reset_index(drop=True)
    fitted, stayed = _fitted_to(people), people.dropna(subset="last_kg")
    first_half, second_half = _halves(people)
    unseen = np.empty((len(stayed), 4))
    for _, test in fold_rows(second_half.adhered, None, FOLDS):
        unseen[test] = second_half[test].projected(_fitted_to(people.drop(stayed.index[test])))
    daily = Cases.of(daily_weights.logs(), 28)
    metrics = [*_of_chances(second_half, unseen, TRIALS), *_of_weights(second_half, unseen, TRIALS)]
    for trial, data in EACH_TRIAL.items():
        own = (stayed["trial"] == trial).to_numpy()
        metrics += [
            *_of_chances(second_half[own], unseen[own], data),
            *_of_weights(second_half[own], unseen[own], data),
        ]
    description = Description(
        summary="A projection of the trend, from how dieters level off and from the person's own pace.",
        trained_on=f"{len(people)} real dieters in two trials, weighed at 0, 6 and 12 months, and assumptions between",
        outcome="Weighing at least 5% less than at the start, on the day that is asked about.",
        covers="Adults who diet to lose weight and go on weighing in, outside pregnancy, in the diet's first year.",
        base_rate=round(first_half.adhered.mean(), 4),
        limits=[
            "No open data has early weigh-ins together with a six-month outcome, so its early weeks are untested.",
            "Three numbers are fitted to real rows: how much people lose, how much that differs between them, and how "
            "far a weight wanders. The trials are FIT (Solbrig et al., 2018) and MyPlate (McCarthy et al., 2023).",
            "That the usual loss comes mostly in the first ten weeks was set to agree with the published AUCs of "
            f"Thomas et al. (2015), which are {', '.join(map(str, THOMAS.values()))}. That is a fit, and no test.",
            "How soon a person's own pace is believed, how it fades, and how much silence adds are our assumptions.",
            "The daily weights of Krone et al. (2020) are no blind test: the size of a day's noise comes from them, "
            "and their figures were in view while the trend was tuned on simulated logs.",
            "It learned from those who came back to be weighed, so it is too hopeful for people who have left.",
            "It knows nothing of medicines or surgery for weight loss, and projects no pace above 1% a week.",
            ASSOCIATIONS,
        ],
        factors=TASK.encode.columns,
        settings={key: round(value, 4) for key, value in asdict(fitted).items()} | {"fitted": FITTED},
        metrics=[*metrics, *_of_weights(daily, daily.projected(fitted), KRONE), *_implied(fitted)],
    )
    rows = np.concatenate([first_half.features, second_half.features])
    # The trials' two dates are no range to hold other weeks against, so the card records that of the loss alone.
    seen = np.where(np.equal(TASK.encode.columns, "lost_percent"), rows, np.nan)
    fault = None if clearly_above(metrics[0], 0.5) else "it ranks the trials' dieters no better than chance"
    yield Candidate(name, fitted, description, seen, np.concatenate([rows, daily.features]), fault)


def _halves(people: pd.DataFrame) -> tuple[Cases, Cases]:
    """From the start to six months, and from there to twelve for those who stayed."""
    weights = people[["weight_kg", "later_kg", "last_kg"]].set_axis([0, HALF_YEAR, YEAR], axis=1)
    first = Cases.of(weights[[0, HALF_YEAR]].to_dict("records"), 0)
    return first, Cases.of(weights.dropna().to_dict("records"), HALF_YEAR)


def _fitted_to(people: pd.DataFrame) -> Projection:
    halves = _halves(people)
    return Projection().fit(
        np.vstack([each.features for each in halves]), np.hstack([each.lost for each in halves]), FITTED
    )


def _of_chances(cases: Cases, projected: Matrix, data: str) -> list[Metric]:
    seen = Predictions(data, cases.adhered, np.column_stack([1 - projected[:, 0], projected[:, 0]]))
    return [
        seen.measure("AUC", auc),
        ranked_by(cases.carried_forward, seen).measure("AUC of the last weight", auc),
        ranked_by(cases.by_a_line, seen).measure("AUC of a straight line", auc),
        seen.measure("mean probability", mean_probability),
        share("base rate", data, cases.adhered),
    ]


def _of_weights(cases: Cases, projected: Matrix, data: str) -> Iterator[Metric]:
    _, most, middle, least = projected.T
    yield share("within the 80% interval", data, (least <= cases.lost) & (cases.lost <= most))
    guesses = {"": middle, " of the last weight": cases.carried_forward, " of a straight line": cases.by_a_line}
    for name, guess in guesses.items():
        errors = np.abs(guess - cases.lost) * cases.starting_kg / 100
        found = bootstrap([errors], np.mean, n_resamples=RESAMPLES, method="percentile", rng=0).confidence_interval
        interval = round(found.low, 4), round(found.high, 4)
        yield Metric(
            name=f"mean error in kg{name}",
            data=data,
            rows=len(errors),
            value=round(errors.mean(), 4),
            interval=interval,
        )


def _implied(model: Projection) -> Iterator[Metric]:
    """On people who are simulated to lose weight as the model supposes, and are weighed once a month."""
    random, days = np.random.default_rng(0), np.array([0, 30, 61, 91, YEAR])
    weeks, shape = days / 7, (SIMULATED_PEOPLE, len(days))
    own = random.normal(model.usual_loss, model.loss_spread, (SIMULATED_PEOPLE, 1))
    wandered = random.normal(0, np.sqrt(model.wander * np.diff(weeks, prepend=0)), shape).cumsum(1)
    lost = own * -np.expm1(-weeks / model.early_weeks) + wandered + random.normal(0, NOISE**0.5, shape)
    logs = pd.DataFrame(90 * (1 - lost / 100), columns=days.tolist()).to_dict("records")
    for month in THOMAS:
        cases = Cases.of(logs, days[month])
        yield from _of_chances(cases, cases.projected(model), f"simulated people, from month {month} to a year")[:3]
