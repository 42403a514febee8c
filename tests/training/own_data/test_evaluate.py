import json
from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics import brier_score_loss, roc_auc_score

from tests.support import DIET, LEVEL, RISK
from tests.training.own_data.made_up import adults, patients
from weighpoint.tasks import TASKS
from weighpoint_training.own_data.plots import THRESHOLDS, net_benefit


def figures():
    return json.loads(Path("report/metrics.json").read_text())


def test_the_figures_are_those_of_the_served_model(train, predictor):
    people = patients(300).eval("adherent = adherent and MRN % 3 == 0")
    finished = train(f"evaluate {DIET} --out report", people)
    assert "`anga` is far too hopeful" in Path("report/report.md").read_text().split("##")[1]
    assert "calibrate" in finished.said
    assert {path.name for path in Path("report").glob("*.png")} == {"calibration.png", "decision-curve.png"}
    assert [*figures()["baselines"]] == ["BMI alone", "base rate"]

    replies = predictor.predict_many(DIET, people.filter(TASKS[DIET].form.questions).to_dict("records"))
    chances, adhered = np.array([reply.probabilities["adherent"] for reply in replies]), people["adherent"]
    measured = figures()["models"]["anga"]
    expected = {
        "AUC": roc_auc_score(adhered, chances),
        "Brier score": brier_score_loss(adhered, chances),
        "calibration in the large": chances.mean() - adhered.mean(),
    }
    assert {name: measured["measures"][name]["value"] for name in expected} == pytest.approx(expected, abs=1e-3)
    for row in measured["support"]:
        assert row["reached"] == pytest.approx((~adhered[chances <= row["cut"]]).sum(), abs=1)
    assert {each["group"]: each["rows"] for each in measured["subgroups"]}["women"] == sum(people["sex"] == "female")


def test_models_are_compared_on_the_rows_that_all_of_them_take(train):
    people = patients(100)
    people.loc[:9, "referral_reason"] = "fitness"
    train(f"evaluate {DIET} --out report", people)
    assert (figures()["rows"], "nhanes" in figures()["models"]) == (100, False)
    train(f"evaluate {DIET} --model anga nhanes --out report", people)
    assert (figures()["rows"], [*figures()["models"]]) == (90, ["anga", "nhanes"])
    assert "10 of the rows, which `nhanes` does not take" in Path("report/report.md").read_text()


def test_a_model_is_not_quietly_judged_on_its_own_rows(train):
    train(f"fit {DIET} --model logistic --extra on_drug --out models", patients(200))
    command = f"evaluate {DIET} --models models --model logistic --model anga --out report"
    said = train(command, patients(200).sample(frac=1, random_state=0)).said
    assert "flatter" in said
    assert "For `anga`, with no clear power" in said  # no advice rests on the flattered figures
    assert "flatter" not in train(command, patients(200, seed=1)).said
    assert figures()["models"]["logistic"]["measures"]["AUC"]["value"] > 0.7
    assert "model's folder" in train(f"evaluate {DIET} --out models/{DIET}/logistic", patients(200)).said


@pytest.mark.parametrize(("task", "model"), [(LEVEL, "abilstm"), (RISK, "self-view"), ("obesity-forecast", "nhanes")])
def test_every_task_can_be_checked_on_few_rows(train, task, model):
    finished = train(f"evaluate {task} --out report", adults(36))
    assert finished.status == 0, finished.said
    assert next(iter(figures()["models"])) == model
    assert figures()["models"][model]["measures"]["AUC"]["value"] > 0.7


def test_few_rows_do_not_show_that_a_level_is_right(train, predictor):
    people = patients(44)
    replies = predictor.predict_many(DIET, people.filter(TASKS[DIET].form.questions).to_dict("records"))
    expected = round(sum(reply.probabilities["adherent"] for reply in replies))
    said = train(f"evaluate {DIET} --model anga --out report", people.assign(adherent=people.index < expected)).said
    assert "too few to tell" in said
    assert "not clearly better than chance" in said


def test_a_heading_stays_text_in_the_report(train):
    train(f"evaluate {DIET} --model anga --out report", patients(60).assign(**{"<b>![x](y)\n# z": 1}))
    assert r"\<b>!\[x](y) # z" in Path("report/report.md").read_text()


def test_net_benefit_weighs_needless_offers_by_the_thresholds_odds():
    benefit = net_benefit(np.array([True, True, False, False]), np.array([0.9, 0.1, 0.2, 0.1]), np.ones(4))
    assert benefit[THRESHOLDS == 0.2] == pytest.approx((1 - 0.25) / 4)


def test_a_model_that_is_advised_against_has_its_fault_named(train, predictor):
    people = patients(600)
    replies = predictor.predict_many(DIET, people.filter(TASKS[DIET].form.questions).to_dict("records"))
    chances = np.array([reply.probabilities["adherent"] for reply in replies])
    backwards = chances < np.quantile(chances, chances.mean())
    said = train(f"evaluate {DIET} --model anga --out report", people.assign(adherent=backwards)).said
    assert all(each in said for each in ("about right on average", "Do not show anyone", "too far apart"))
