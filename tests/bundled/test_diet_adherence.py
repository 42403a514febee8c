import numpy as np
import pytest
from scipy.special import expit, logit

from tests.bundled.support import on_card, probabilities, replies
from tests.support import DIET, PATIENT
from weighpoint.tasks import TASKS
from weighpoint_training.data import clinic, cohort, nhanes, trials
from weighpoint_training.data.sample import LABEL, Sample
from weighpoint_training.evaluation import auc, brier, calibration_error
from weighpoint_training.models.catalogue import logistic
from weighpoint_training.models.genetic import BETAS
from weighpoint_training.recipes.adherence import BASELINES, NETWORKS

TASK = TASKS[DIET]
REQUIRED = {name: PATIENT[name] for name in TASK.form.required()}


@pytest.fixture(scope="module")
def patients():
    return cohort.simulate(50_000, seed=7)


@pytest.fixture
def chance(predictor):
    return lambda answers: predictor.predict(DIET, answers).probabilities["adherent"]


def test_the_cohort_reproduces_the_adjusted_counts(patients):
    assert cohort.largest_gap(patients) <= 0.02
    assert cohort.largest_gap(patients.assign(**{LABEL: patients[LABEL].to_numpy()[::-1]})) > 0.05


def test_tiny_cells_are_weak_evidence():
    fitness = clinic.adjusted_counts().loc["referral_reason", "fitness"]
    assert 0.3 < fitness["adherent"] / fitness["not_adherent"] < 0.6  # 1 against 16 as published


def test_simulated_people_hang_together(patients):
    bmi = patients["weight_kg"] / (patients["height_cm"] / 100) ** 2
    assert bmi.groupby(patients["body_image"]).mean().sort_values().index.tolist() == [
        *TASK.form.questions["body_image"].options
    ]
    assert bmi[patients["referral_reason"] == "weight_gain"].quantile(0.99) < 25
    assert (patients["age"] - patients["years_married"])[patients["marital_status"] == "married"].min() >= 17
    eaten = patients[patients["breakfast_time"] != "skipped"]
    assert (eaten["breakfast_time"] >= eaten["wake_time"]).all()


def test_the_default_learned_the_simulation_apart_from_its_level_and_skipped_meals(predictor, patients):
    train, test = Sample.of(TASK, patients[~patients.eq("skipped").any(axis=1)]).split(0.5)
    served = predictor.model(DIET).graph.run(test.features)
    baseline = logistic().fit(train.features, train.labels).predict_proba(test.features)
    at_the_clinic = served * [1, test.labels.mean() / (1 - test.labels.mean()) * np.divide(*served.mean(0))]
    assert calibration_error(test.labels, at_the_clinic / at_the_clinic.sum(1, keepdims=True)) <= 0.03
    assert auc(test.labels, served) >= auc(test.labels, baseline) - 0.02


@pytest.mark.parametrize("name", ["anga", "ann"])
def test_the_level_gives_each_of_three_programmes_an_equal_say(predictor, patients, name):
    model = predictor.model(DIET, name)
    assert model.card.base_rate == pytest.approx(expit(logit([803 / 1528, 34 / 121, 16 / 261]).mean()), abs=1e-4)
    served = model.graph.run(Sample.of(TASK, patients.head(10_000)).features)
    assert served[:, 1].mean() == pytest.approx(model.card.base_rate, abs=0.005)
    missed = expit(logit([803 / 1528, 34 / 121]).mean()) - 16 / 261
    assert on_card(model.card, "error when left out", "MyPlate") == pytest.approx(missed, abs=1e-4)


@pytest.mark.usefixtures("public_data")
def test_the_default_has_a_brier_score_under_015_on_the_trials(predictor):
    dieters = Sample.of(TASK, trials.dieters())
    assert brier(dieters.labels, predictor.model(DIET).graph.run(dieters.features)) < 0.15


def test_the_studys_strong_effects_hold(chance):
    assert chance(PATIENT | {"dinner_time": "23:00"}) < chance(PATIENT) - 0.03
    assert chance(PATIENT | {"dinner_time": "00:30"}) < chance(PATIENT) - 0.03
    assert chance(PATIENT | {"breakfast_time": "11:30"}) < chance(PATIENT)
    thin = {"weight_kg": 46, "body_image": "thin", "referral_reason": "weight_gain"}
    assert chance(PATIENT | thin) < 0.6 * chance(PATIENT)


def test_an_unanswered_factor_lies_between_its_answers(chance, predictor):
    assert chance(REQUIRED | {"dinner_time": "23:30"}) < chance(REQUIRED) < chance(REQUIRED | {"dinner_time": "20:00"})
    assert predictor.predict(DIET, PATIENT | {"job": None}).unanswered == ["job"]


def test_predictions_level_off_beyond_the_study(chance):
    assert chance(PATIENT | {"height_cm": 230, "weight_kg": 450}) == chance(
        PATIENT | {"height_cm": 245, "weight_kg": 590}
    )


@pytest.mark.usefixtures("public_data")
@pytest.mark.parametrize("name", ["anga", "ann", "nhanes"])
def test_the_cards_figures_on_real_people_are_the_served_models(server, predictor, name):
    dieters, card = trials.dieters(), predictor.model(DIET, name).card
    real = {"two trials": dieters, "NHANES": nhanes.weight_loss_attempts(nhanes.TEST_CYCLE)}
    for data, people in (real | dict(list(dieters.groupby("trial")))).items():
        served, adhered = probabilities(replies(server, DIET, people, model=name)), people[LABEL].to_numpy()
        assert auc(adhered, served) == pytest.approx(on_card(card, "AUC", data), abs=1e-3)
        assert served[:, 1].mean() == pytest.approx(on_card(card, "mean probability", data), abs=1e-3)
        assert adhered.mean() == pytest.approx(on_card(card, "base rate", data), abs=1e-3)


@pytest.mark.usefixtures("public_data")
def test_every_trial_member_counts_whether_or_not_they_returned():
    by_trial = trials.dieters().groupby("trial")[LABEL].agg(["size", "sum"])
    assert by_trial.to_numpy().tolist() == [[121, 34], [261, 16]]


@pytest.mark.usefixtures("public_data")
def test_nhanes_answers_mean_what_the_form_asks(predictor):
    attempts = nhanes.weight_loss_attempts(nhanes.TEST_CYCLE)
    ages = attempts.groupby("job")["age"].median()
    assert ages["student"] < ages["unemployed"] < 50 < ages["retired"]
    assert (attempts["job"] == "unemployed").mean() < 0.1
    assert not {"bed_time", "wake_time"} & {*predictor.model(DIET, "nhanes").card.factors}


def test_the_chosen_settings_lie_inside_their_grids(predictor):
    assert min(BETAS) < predictor.model(DIET).card.settings["beta"] < max(BETAS)
    inner = [*list(NETWORKS)[1:-1], *list(BASELINES)[1:-1]]
    assert all(model.card.settings["model"] in inner for model in predictor.models[DIET].values())


def test_the_nhanes_model_refuses_those_it_does_not_cover(server):
    child = REQUIRED | {"age": 15, "referral_reason": "weight_gain"}
    errors = server.predict(DIET, child, model="nhanes").json()["errors"]
    assert [error["pointer"] for error in errors] == ["#/age", "#/referral_reason"]
    assert server.predict(DIET, child).status_code == 200
