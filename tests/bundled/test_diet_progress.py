from datetime import date, timedelta

import numpy as np
import pytest

from tests.bundled.support import on_card, replies
from weighpoint_training.data import daily_weights, trials
from weighpoint_training.evaluation import auc

TASK = "diet-progress"


def form(log, by):
    def on(day):
        return str(date(2026, 1, 5) + timedelta(day))

    return {"weigh_ins": [{"date": on(day), "weight_kg": kg} for day, kg in log.items()], "by": on(by)}


def test_the_cards_figures_out_of_fold(predictor):
    card = predictor.model(TASK).card
    assert on_card(card, "AUC", "out of fold") >= 0.85
    assert 0.75 <= on_card(card, "within the 80% interval", "out of fold") <= 0.85
    assert on_card(card, "mean error in kg", "out of fold") <= on_card(card, "mean error in kg of the last weight")
    implied = [on_card(card, "AUC", f"month {month}") for month in (1, 2, 3)]
    assert implied == pytest.approx([0.68, 0.75, 0.79], abs=0.05)


@pytest.mark.usefixtures("public_data")
def test_the_served_model_gives_those_figures_on_the_trials(server):
    people = trials.dieters().dropna(subset=["later_kg", "last_kg"])
    results = replies(
        server, TASK, [form({0: each.weight_kg, 182: each.later_kg}, 364) for each in people.itertuples()]
    )
    low, middle, high = np.array([[*each["projected_kg"].values()] for each in results]).T
    adhered = (people["last_kg"] <= 0.95 * people["weight_kg"]).to_numpy(int)
    assert auc(adhered, np.array([[*each["probabilities"].values()] for each in results])) >= 0.85
    assert 0.75 <= people["last_kg"].between(low, high).mean() <= 0.85
    assert np.abs(people["last_kg"] - middle).mean() == pytest.approx(2.6, abs=0.03)


@pytest.mark.usefixtures("public_data")
def test_on_daily_weights_it_beats_both_baselines(server):
    errors = []
    for log in daily_weights.logs():
        known, end = {day: kg for day, kg in log.items() if day <= 28}, max(log)
        line = np.polyval(np.polyfit([*known], [*known.values()], 1), end)
        middle = server.predict(TASK, form(known, end)).json()["projected_kg"]["middle"]
        errors.append(np.abs(np.array([middle, known[max(known)], line]) - log[end]))
    ours, *baselines = np.mean(errors, axis=0)
    assert ours < min(baselines)
