"""Diet adherence: from a simulated cohort, or real attempts in NHANES. Each model is tested on real dieters."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from weighpoint.card import Description, Metric, Requirement
from weighpoint.tasks.diet_adherence import DIET_ADHERENCE as TASK
from weighpoint.tasks.levels import ADULT_AGE
from weighpoint_training.data import cohort, nhanes, programmes, trials
from weighpoint_training.data.sample import Sample
from weighpoint_training.evaluation import RESAMPLES, Predictions, auc, brier, mean_probability, share
from weighpoint_training.folder import ASSOCIATIONS, Candidate
from weighpoint_training.models.base import Estimator
from weighpoint_training.recipes import requested
from weighpoint_training.recipes.adherence import BASELINES, FACTORS, FEATURES, NETWORKS, Holdout, ScoredModel, tuned
from weighpoint_training.recipes.measures import ranked_by

SUMMARIES = {
    "anga": "A small neural network on the answers that a genetic search found useful.",
    "ann": "A small neural network on all the answers.",
}
SIMULATED_ROWS, FRESH_ROWS = 50_000, 20_000
NHANES = "real weight-loss attempts, NHANES 2017-2018"
PROGRAMMES = {
    "clinic": "patients of the clinic in Ahvaz",
    "FIT": "UK adults in the FIT trial",
    "MyPlate": "low-income US adults in the MyPlate trial",
}
CHOICES = [feature.name for feature in TASK.features if feature.options]
ABOUT_THE_TRIALS = (
    "The trials (Solbrig et al., 2018; McCarthy et al., 2023) asked none of the optional questions. "
    "Their outcome is 5% lost at six months, and whoever did not return counts as not adherent."
)
ABOUT_SKIPPING = (
    "Skipping a meal never raises the chance: it counts as the least favourable hour to eat that meal. That is our "
    "constraint and no finding. At the clinic, 62 of the 79 who skipped dinner adhered, and it underrates such people."
)


def fit(model: str | None) -> Iterator[Candidate]:
    names = requested(model, [*SUMMARIES, "nhanes"])
    if simulated := [name for name in names if name in SUMMARIES]:
        patients, fresh = cohort.simulate(SIMULATED_ROWS, seed=0), cohort.simulate(FRESH_ROWS, seed=1)
        holdout = Holdout(Sample.of(TASK, patients), Sample.of(TASK, fresh), "fresh simulated people (not patients)")
        for name in simulated:
            yield _on_simulated(name, holdout, patients)
    if "nhanes" in names:
        yield _on_nhanes()


def _candidate(
    name: str, estimator: Estimator, fitted: ScoredModel, holdout: Holdout, description: Description
) -> Candidate:
    fault = None if fitted.beats_chance else f"on {holdout.data} it does no better than chance"
    return Candidate(name, estimator, description, holdout.train.features, holdout.test.features, fault)


def _on_real_people(estimator: Estimator, people: pd.DataFrame, data: str) -> list[Metric]:
    rows = Sample.of(TASK, people)
    seen = Predictions.of(estimator, rows, data)
    by_bmi = ranked_by(rows.features[:, FEATURES.index("bmi")], seen)
    return [
        seen.measure("AUC", auc),
        by_bmi.measure("AUC of starting BMI alone", auc),
        seen.measure("AUC gain over starting BMI alone", auc, less=by_bmi),
        seen.measure("mean probability", mean_probability),
        share("base rate", data, seen.labels),
        seen.measure("Brier score", brier),
    ]


def _on_trials(estimator: Estimator) -> list[Metric]:
    dieters = trials.dieters()
    parts = {"real dieters in two trials": dieters} | {PROGRAMMES[name]: own for name, own in dieters.groupby("trial")}
    return [metric for data, people in parts.items() for metric in _on_real_people(estimator, people, data)]


def _as_known(people: pd.DataFrame, trained_on: pd.DataFrame) -> pd.DataFrame:
    """Without the answers that nobody in training gave, which the service counts as unknown."""
    asked = people.filter(CHOICES)
    return people.assign(**asked.where(asked.isin({name: trained_on[name].unique() for name in asked})))


def _left_out(outcomes: pd.DataFrame) -> Iterator[Metric]:
    """For each programme, the level of the other two against its own. Intervals come from redrawing all three rates."""
    people, rates = outcomes["people"].to_numpy(), outcomes["rate"].to_numpy()
    redrawn = np.random.default_rng(0).binomial(people, rates, (RESAMPLES, len(rates))) / people
    draws = np.vstack([rates, redrawn])
    for place, programme in enumerate(outcomes.index):
        own, others = draws[:, place], programmes.pooled(np.delete(draws, place, axis=1))
        figures = {"share who adhered": own, "level of the other two": others, "error when left out": others - own}
        for name, (value, *again) in figures.items():
            interval = tuple(np.quantile(again, [0.025, 0.975]).round(4))
            data = PROGRAMMES[programme]
            yield Metric(name=name, data=data, rows=people[place], value=round(value, 4), interval=interval)


def _about_the_level(outcomes: pd.DataFrame) -> list[str]:
    rates = outcomes["rate"]
    errors = [abs(programmes.pooled(rates.drop(name)) - rate) for name, rate in rates.items()]
    return [
        f"Its level pools three programmes, in which from {rates.min():.0%} to {rates.max():.0%} adhered. Left out of "
        f"the pool, a programme's rate is missed by {100 * min(errors):.0f} to {100 * max(errors):.0f} points. "
        "Calibrate it on your own outcomes.",
        "The two trials are in that pool, so they test its ranking but not its level.",
    ]


def _on_simulated(name: str, holdout: Holdout, patients: pd.DataFrame) -> Candidate:
    fitted, outcomes = holdout.anga if name == "anga" else holdout.ann, programmes.outcomes()
    level = float(programmes.pooled(outcomes["rate"]))
    estimator = fitted.estimator.at_level(level, holdout.train.features)
    attempts = _as_known(nhanes.weight_loss_attempts(nhanes.TEST_CYCLE), patients)
    own_auc, bmi_auc, *_ = on_nhanes = _on_real_people(estimator, attempts, NHANES)
    description = Description(
        summary=SUMMARIES[name],
        trained_on=(
            "people simulated from one clinic's published counts, at the level of three real programmes; "
            "not validated on that clinic's patients"
        ),
        outcome="Staying with the programme, and losing or gaining 5% of weight as intended, within six months.",
        covers="People who start a supervised diet, without diabetes, endocrine disease or pregnancy.",
        base_rate=round(level, 4),
        limits=[
            *_about_the_level(outcomes),
            "Its ranking comes from one diet clinic in Ahvaz, Iran, where staying meant three visits or more.",
            ABOUT_SKIPPING,
            ABOUT_THE_TRIALS,
            f"On NHANES its AUC is {own_auc.value:.2f}, against {bmi_auc.value:.2f} for starting BMI alone. "
            "NHANES asks only some of the questions, and has another outcome: 5% lost in a year, as recalled.",
            "Figures on simulated people show that it learned the simulation. They are not its accuracy on patients, "
            "and are taken at the clinic's level, before it is moved to the pool's.",
            "The counts are from Mousavi et al. (2022), whose own model was right for 59% of held-out patients.",
            "How the factors relate to each other was not published, and is our assumption.",
            "Outside the study's ranges a prediction levels off.",
            f"{fitted.verdict} That baseline is free to reward a skipped meal.",
            ASSOCIATIONS,
        ],
        factors=fitted.factors,
        settings=fitted.settings,
        metrics=[*_on_trials(estimator), *_left_out(outcomes), *on_nhanes, *fitted.metrics],
    )
    return _candidate(name, estimator, fitted, holdout, description)


def _on_nhanes() -> Candidate:
    attempts, later = (nhanes.weight_loss_attempts(each) for each in (nhanes.TRAINING_CYCLES, nhanes.TEST_CYCLE))
    asked = [factor for factor in FACTORS if factor == "bmi" or (factor in attempts and attempts[factor].nunique() > 1)]
    holdout = Holdout(Sample.of(TASK, attempts), Sample.of(TASK, later), NHANES)
    best = tuned(NETWORKS | BASELINES, asked, holdout.train)
    fitted = holdout.assess(best, asked, model=best.chosen_)
    _, bmi_alone, gain, *_ = _on_real_people(best, later, NHANES)
    description = Description(
        summary="The best of several networks and logistic regressions, on the questions that NHANES asks.",
        trained_on=f"{len(attempts):,} real weight-loss attempts by US adults, NHANES 2007-2016",
        outcome="Weighing 5% less after a year, going by the weights that the person would then recall.",
        covers="Adults who diet to lose weight, without diabetes or pregnancy.",
        base_rate=round(holdout.train.labels.mean(), 4),
        requires={"age": Requirement(minimum=ADULT_AGE), "referral_reason": Requirement(one_of=["weight_loss"])},
        limits=[
            "Its outcome is not the default model's, so their probabilities cannot be compared.",
            f"Starting BMI gives most of its signal: the other factors change its AUC by {gain.value:+.3f}.",
            "Both weights are self-reported, and lifestyle was asked after the attempt.",
            "Those who reported weight-loss surgery are left out. It was not asked before 2013, so some remain.",
            "Unemployed means laid off or looking for work. Keeping house, illness and disability count as other.",
            ABOUT_THE_TRIALS,
            ASSOCIATIONS,
        ],
        factors=asked,
        settings=fitted.settings,
        metrics=[*fitted.metrics, bmi_alone, gain, *_on_trials(best)],
    )
    return _candidate("nhanes", best, fitted, holdout, description)
