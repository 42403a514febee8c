"""Each person counts once, however many rows they have."""

import json
from pathlib import Path

import numpy as np
import pytest

from tests.support import DIET, RISK
from tests.training.own_data.made_up import adults, patients
from weighpoint import Predictor


def returning(people, label):
    """Those with the outcome come four times."""
    return people.loc[people.index.repeat(1 + 3 * people[label])]


def numbers(figures):
    if isinstance(figures, dict):
        return numbers([*figures.values()])
    if isinstance(figures, list):
        return [number for part in figures for number in numbers(part)]
    return [figures] if isinstance(figures, int | float) else []


@pytest.mark.parametrize(("task", "people", "label"), [(DIET, patients(120), "adherent"), (RISK, adults(120), "obese")])
def test_return_visits_change_no_figure_or_count(train, task, people, label):
    reports = []
    for rows in (people, returning(people, label)):
        assert train(f"evaluate {task} --id MRN --out report", rows.assign(MRN=rows.index)).status == 0
        reports.append(numbers(json.loads(Path("report/metrics.json").read_text()) | {"rows": None}))
    assert reports[1] == pytest.approx(reports[0], abs=2e-3)


@pytest.mark.parametrize(
    "command", ["calibrate", "fit --model logistic --extra on_drug", "fit --model ann --extra on_drug"]
)
def test_return_visits_do_not_raise_a_models_chances(train, command):
    people = patients(300)
    train(f"{command} {DIET} --id MRN --out models", returning(people, "adherent"))
    predictor, rate = Predictor("models"), people["adherent"].mean()
    card = predictor.model(DIET).card
    assert (card.base_rate, card.metrics[0].rows) == (pytest.approx(rate, abs=1e-4), 300)
    assert np.mean(predictor.predict_frame(DIET, people)["probability_adherent"]) == pytest.approx(rate, abs=0.02)


def test_a_clinic_whose_successes_return_is_told_its_true_rate(train, public_data):
    file = f"--data {public_data}/failing/successes-return.csv --id MRN --column Success=adherent --skip-bad-rows"
    options = f"{DIET} {file} --column Reason=referral_reason --model anga --outcome 'Losing 5% in six months.'"
    assert "and 37% adhered" in train(f"evaluate {options} --out report").said
    assert "The outcome: Losing 5% in six months." in Path("report/report.md").read_text()
    train(f"calibrate {options} --out models")
    card = Predictor("models").model(DIET).card
    assert (round(card.base_rate, 2), card.outcome) == (0.37, "Losing 5% in six months.")
