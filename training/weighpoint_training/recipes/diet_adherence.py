"""Diet adherence: from a clinic's own patients, a simulated cohort, or real attempts in NHANES."""

from collections.abc import Iterator, Sequence

import numpy as np

from weighpoint.card import Description, Requirement
from weighpoint.growth import ADULT_AGE
from weighpoint.tasks.diet_adherence import DIET_ADHERENCE as TASK
from weighpoint_training.data import cohort, nhanes
from weighpoint_training.data.sample import Sample
from weighpoint_training.evaluation import Predictions, auc
from weighpoint_training.folder import Candidate
from weighpoint_training.models.catalogue import logistic
from weighpoint_training.recipes import Order
from weighpoint_training.recipes.adherence import BASELINES, FACTORS, NETWORKS, Fitted, Method, tuned

SUMMARIES = {
    "anga": "A 15-12-12 feed-forward network on the factors that a genetic search kept, calibrated.",
    "ann": "A 15-12-12 feed-forward network on all the factors, calibrated.",
}
SIMULATED_ROWS, FRESH_ROWS = 50_000, 20_000
NHANES = "real weight-loss attempts, NHANES 2017-2018"
ASSOCIATIONS = "It shows associations, not causes. Use it to offer support, never to refuse care."


def fit(order: Order) -> Iterator[Candidate]:
    if order.file:
        names = order.among([*SUMMARIES])
        method = Method(*order.file.read(TASK, "adherent").split(0.25), "held-out patients")
        for name, fitted in _reported(method, names, order).items():
            yield _candidate(name, fitted, method, _own_description(name, fitted, method))
        return
    names = order.among([*SUMMARIES, "nhanes"])
    if simulated := [name for name in names if name in SUMMARIES]:
        train, fresh = (
            Sample.of(TASK, cohort.simulate(rows, seed)) for seed, rows in enumerate([SIMULATED_ROWS, FRESH_ROWS])
        )
        method = Method(train, fresh, "fresh simulated people (not patients)")
        for name, fitted in _reported(method, simulated, order).items():
            yield _candidate(name, fitted, method, _simulated_description(name, fitted))
    if "nhanes" in names:
        yield _on_nhanes()


def _reported(method: Method, names: Sequence[str], order: Order) -> dict[str, Fitted]:
    models = {name: method.anga if name == "anga" else method.ann for name in names}
    method.write_report(models, order.out / TASK.name)
    return models


def _candidate(name: str, fitted: Fitted, method: Method, description: Description) -> Candidate:
    fault = None if fitted.beats_chance else f"on {method.data} it does no better than chance"
    return Candidate(name, fitted.estimator, description, method.train.features, method.test.features, fault)


def _own_description(name: str, fitted: Fitted, method: Method) -> Description:
    return Description(
        summary=SUMMARIES[name],
        trained_on=f"{len(method.train):,} patients from a clinic's own file",
        outcome="Adherence, as that clinic records it.",
        covers="Patients like that clinic's.",
        limits=[fitted.verdict, ASSOCIATIONS],
        factors=fitted.factors,
        settings=fitted.settings,
        metrics=fitted.metrics,
    )


def _simulated_description(name: str, fitted: Fitted) -> Description:
    real = Predictions.of(fitted.estimator, Sample.of(TASK, nhanes.weight_loss_attempts(nhanes.TEST_CYCLE)), NHANES)
    return Description(
        summary=SUMMARIES[name],
        trained_on="people simulated from one clinic's published counts; not validated on individual patients",
        outcome="Three visits or more, and 5% of weight lost or gained as intended, within six months.",
        covers=(
            "People like the visitors of one diet clinic in Ahvaz, Iran, "
            "without diabetes, endocrine disease or pregnancy."
        ),
        limits=[
            "Figures on simulated people show that it learned the simulation. They are not its accuracy on patients.",
            "The counts are from Mousavi et al. (2022), whose own model was right for 59% of held-out patients.",
            "How the factors relate to each other was not published, and is our assumption.",
            "NHANES asks only some of the factors, and has another outcome: 5% lost in a year, recalled.",
            "Outside the study's ranges a prediction levels off.",
            fitted.verdict,
            ASSOCIATIONS,
        ],
        factors=fitted.factors,
        settings=fitted.settings,
        metrics=[real.measure("AUC", auc), *fitted.metrics],
    )


def _on_nhanes() -> Candidate:
    attempts = nhanes.weight_loss_attempts(nhanes.TRAINING_CYCLES)
    shared = [
        factor for factor in FACTORS if factor == "bmi" or (factor in attempts and attempts[factor].nunique() > 1)
    ]
    train, test = Sample.of(TASK, attempts), Sample.of(TASK, nhanes.weight_loss_attempts(nhanes.TEST_CYCLE))
    method = Method(train, test, NHANES)
    fitted = method.assess(tuned(NETWORKS | BASELINES, shared, train), shared)
    bmi_alone = Predictions.of(tuned({"logistic": logistic()}, ["bmi"], train), test, NHANES)
    gain = fitted.seen.measure("AUC gain over starting BMI alone", auc, less=bmi_alone)
    description = Description(
        summary="The best of networks and logistic regressions by cross-validation, on the factors that NHANES asks.",
        trained_on=f"{len(train):,} real weight-loss attempts by US adults, NHANES 2007-2016",
        outcome=(
            f"5% of weight lost in a year, as recalled. The base rate is {np.mean(train.labels):.0%}, "
            "so its probabilities are not comparable with the default model's."
        ),
        covers="Adults who diet to lose weight, without diabetes, pregnancy or weight-loss surgery.",
        requires={"age": Requirement(minimum=ADULT_AGE), "referral_reason": Requirement(one_of=["weight_loss"])},
        limits=[
            f"Starting BMI gives most of its signal: the other factors add {gain.value:.3f} of AUC.",
            "Both weights are self-reported, and lifestyle was asked after the attempt.",
            ASSOCIATIONS,
        ],
        factors=shared,
        settings=fitted.settings,
        metrics=[*fitted.metrics, bmi_alone.measure("AUC of starting BMI alone", auc), gain],
    )
    return _candidate("nhanes", fitted, method, description)
