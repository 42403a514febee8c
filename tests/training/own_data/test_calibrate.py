import numpy as np
import pytest

from tests.support import DIET, LEVEL, RISK
from tests.training.own_data.made_up import adults, patients
from weighpoint import Predictor
from weighpoint.tasks import TASKS


def replies(predictor, task, people):
    return predictor.predict_many(task, people.filter(TASKS[task].form.questions).to_dict("records"))


def chances(predictor, people):
    return np.array([reply.probabilities["adherent"] for reply in replies(predictor, DIET, people)])


def test_the_served_level_is_the_files_even_after_a_second_correction(train, predictor):
    for people, source in [(patients(80), ""), (patients(80, seed=1), "--models models")]:
        finished = train(f"calibrate {DIET} --out models {source}", people)
        assert finished.status == 0, finished.said
        before, after = chances(predictor, people), chances(Predictor("models"), people)
        assert after.mean() == pytest.approx(people["adherent"].mean(), abs=1e-3)
        assert np.diff(after[before.argsort()]).min() >= -1e-6
        card = Predictor("models").model(DIET).card
        assert card.base_rate == pytest.approx(people["adherent"].mean(), abs=1e-4)
        assert "corrected on 80 people" in card.trained_on
        assert {metric.data for metric in card.metrics} == {"people of the user's file, corrected out of fold"}


def test_a_model_is_not_corrected_on_the_rows_that_it_was_made_on(train):
    train(f"calibrate {DIET} --out models", patients(80))
    finished = train(f"calibrate {DIET} --models models --out models", patients(80))
    assert (finished.status, "these very rows" in finished.said) == (2, True)


def test_a_corrected_screen_flags_the_same_people_and_takes_the_same_forms(train, predictor):
    people = adults(200)
    train(f"calibrate {RISK} --out models", people)
    before, after = replies(predictor, RISK, people), replies(Predictor("models"), RISK, people)
    assert [reply.elevated for reply in before] == [reply.elevated for reply in after]
    measured = {each.name: each.value for each in Predictor("models").model(RISK, "self-view").card.metrics}
    flagged = np.array([reply.elevated for reply in after])
    assert measured["sensitivity"] == pytest.approx(flagged[people["obese"]].mean(), abs=1e-4)
    assert before[0].threshold != after[0].threshold
    assert Predictor("models").predict(RISK, next(iter(TASKS[RISK].examples.values()))).model.name == "screen"


def test_a_forecast_is_corrected_in_its_chance_of_obesity(train):
    people = adults(200)
    assert "that the task does not cover" in train("calibrate obesity-forecast --out models", people).said
    people = people.query("Weight / Height**2 >= 15.95")
    corrected = [reply.chance_of_obesity for reply in replies(Predictor("models"), "obesity-forecast", people)]
    assert np.mean(corrected) == pytest.approx(people["later_level"].str.startswith("Obesity").mean(), abs=2e-3)


def test_a_level_is_refused(train):
    finished = train(f"calibrate {LEVEL} --out models", adults(50))
    assert (finished.status, "use `fit --data`" in finished.said) == (2, True)
