from itertools import product

import numpy as np
import pandas as pd
import pytest

from tests.bundled.support import band, on_card, probabilities, replies
from weighpoint.tasks.obesity_forecast import OBESITY_FORECAST as TASK
from weighpoint_training.data import follow_up, nhanes
from weighpoint_training.data.sample import LABEL, accepted
from weighpoint_training.evaluation import auc, log_loss


def new_obesity(server, people):
    """Among those who begin without it: who ended with it, and the chances that they were given."""
    people = accepted(TASK, people)
    results = pd.DataFrame(replies(server, TASK.name, people))
    at_risk = results["bmi"] < 30
    return (people[LABEL][at_risk] >= 4).to_numpy(int), results["chance_of_obesity"][at_risk].to_numpy()


def level_now(people):
    return band((people["Weight"] / people["Height"] ** 2).round(1))


@pytest.mark.usefixtures("public_data")
def test_new_obesity_in_held_out_adults(server):
    obese, chances = new_obesity(server, nhanes.decades(nhanes.TEST_CYCLE))
    assert len(obese) > 2500
    assert auc(obese, np.column_stack([1 - chances, chances])) >= 0.80
    assert chances.mean() == pytest.approx(obese.mean(), abs=0.02)


@pytest.mark.usefixtures("public_data")
def test_it_beats_a_table_of_moves_between_levels(server):
    earlier, later = nhanes.decades(nhanes.TRAINING_CYCLES), accepted(TASK, nhanes.decades(nhanes.TEST_CYCLE))
    moves = pd.crosstab(level_now(earlier), earlier[LABEL], normalize="index").loc[level_now(later)].to_numpy()
    reached = later[LABEL].to_numpy()
    assert log_loss(reached, probabilities(replies(server, TASK.name, later))) < log_loss(reached, moves) - 0.05


@pytest.mark.usefixtures("public_data")
def test_new_obesity_in_young_adults_who_were_followed(server):
    obese, chances = new_obesity(server, follow_up.young_adults().query("Year == 2001"))
    assert len(obese) > 4000
    assert chances.mean() == pytest.approx(obese.mean(), abs=0.04)


@pytest.mark.usefixtures("public_data")
def test_the_card_owns_up_to_the_smokers_of_1971(server, predictor):
    obese, chances = new_obesity(server, follow_up.smokers())
    card = predictor.model(TASK.name).card
    assert chances.mean() == pytest.approx(on_card(card, "new obesity predicted", "NHEFS"), abs=1e-3)
    assert obese.mean() == pytest.approx(on_card(card, "new obesity seen", "NHEFS"), abs=1e-3)


@pytest.mark.parametrize(("sex", "age"), list(product(["Female", "Male"], [18, 27.4, 35, 44, 52.1, 61, 70])))
def test_the_chance_never_falls_as_weight_rises_and_levels_off(predictor, sex, age):
    people = [{"Gender": sex, "Age": age, "Height": 2, "Weight": 0.4 * tenths} for tenths in range(160, 1001)]
    chances = pd.Series({each.bmi: each.chance_of_obesity for each in predictor.predict_many(TASK.name, people)})
    assert len(chances) == 841
    assert chances.is_monotonic_increasing
    assert chances[16.0] == chances[17.0] < 0.05
    assert chances[100.0] == chances[50.0] > 0.85


def test_the_prediction_is_the_median_level(predictor):
    reply = predictor.predict(TASK.name, {"Gender": "Female", "Age": 26, "Height": 165, "Weight": 68})
    assert max(reply.probabilities, key=reply.probabilities.get) == "Obesity_Type_I"
    assert (reply.prediction, reply.chance_of_obesity) == ("Overweight_Level_II", pytest.approx(0.41, abs=0.02))


def test_obesity_is_predicted_just_when_it_is_likelier_than_not(predictor):
    random, count = np.random.default_rng(0), 20_000
    height, bmi = random.uniform(1.4, 2.1, count), random.uniform(10, 60, count).round(1)
    people = {"Gender": random.choice(["F", "M"], count), "Age": random.uniform(18, 70, count), "Height": height}
    results = predictor.predict_many(TASK.name, pd.DataFrame(people).assign(Weight=bmi * height**2).to_dict("records"))
    for index, result in zip(bmi, results, strict=True):
        if index < 16:
            assert [(each["pointer"], each["code"]) for each in result.errors] == [("#/Weight", "not_covered")]
            assert result.cautions[0].code == "severe_thinness"
        else:
            assert result.prediction.startswith("Obesity") == (result.chance_of_obesity > 0.5)
