import json
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from tests.support import DIET, LEVEL, MAN, PATIENT, RISK, Server, run
from tests.training.own_data.made_up import REVERSED_LEVELS, adults, patients, visits
from weighpoint import InvalidAnswers, Predictor
from weighpoint_training.data.splits import fold_rows
from weighpoint_training.evaluation import fitted_on
from weighpoint_training.models import calibrated, genetic
from weighpoint_training.own_data import fit, leakage, learners, validation

EXTRAS = "--extra HbA1c --extra on_drug --extra site"
LOGISTIC = f"fit {DIET} --model logistic --out models"
USUAL = {"on_drug": True, "HbA1c": 6.5}


def figures(folder):
    return json.loads(Path(folder, "metrics.json").read_text())


def test_extras_become_a_served_default(train):
    finished = train(f"{LOGISTIC} {EXTRAS}", patients(400))
    assert finished.status == 0, finished.said
    assert "not used as predictors (see fit --extra): MRN." in finished.said
    importance = figures(f"models/{DIET}/logistic")["importance"]
    assert sorted(importance, key=importance.get)[-2:] == ["HbA1c", "on_drug"]
    with Server("--models", Path("models").resolve()) as server:
        low, usual, high = (
            server.predict(DIET, PATIENT | {"extra": extra}).json()
            for extra in ({"on_drug": False, "HbA1c": 7, "site": "north"}, USUAL, {"on_drug": True, "HbA1c": 5})
        )
        assert high["model"]["name"] == "logistic"
        assert low["probabilities"]["adherent"] < 0.1 < usual["probabilities"]["adherent"] < 0.6
        assert high["probabilities"]["adherent"] > 0.6
        for wrong in ({"HbA1c": 48}, {"site": "West"}, {"on_drug": "perhaps"}, {"MRN": 1}):
            assert server.predict(DIET, PATIENT | {"extra": USUAL | wrong}).status_code == 422


@pytest.mark.parametrize(("option", "status"), [("--id MRN", 1), ("", 0)])
def test_repeat_visits_with_coin_flip_labels_give_no_model(train, option, status):
    """A forest learns people by heart, so it passes if it is told that each visit is someone new."""
    people = visits(200).rename(columns={"sex": "Gender", "age": "Age", "adherent": "obese"})
    people = people.assign(CH2O=1 + people["HbA1c"] / 10, FAF=people["height_cm"] / 100)
    finished = train(f"fit {RISK} --model screen --out models {option}", people)
    assert finished.status == status
    assert ("not clearly better than chance" in next(Path().rglob("report.md")).read_text()) == bool(status)
    assert len([*Path().rglob("*.onnx")]) == 1 - status


def test_every_inner_split_knows_the_people_and_the_best_model_is_the_default(train, monkeypatch):
    visits_in_split = []

    def watched(labels, groups, *more):
        visits_in_split.extend(np.unique(groups, return_counts=True)[1])
        return fold_rows(labels, groups, *more)

    for module in (calibrated, genetic, leakage, validation):
        monkeypatch.setattr(module, "fold_rows", watched)
    people = patients(150)
    finished = train(f"fit {DIET} --id MRN {EXTRAS} --out models", people.loc[people.index.repeat(2)])
    assert finished.status == 0, finished.said
    assert set(visits_in_split) == {2}
    default = Predictor("models").model(DIET).card.name
    measured = figures(f"models/{DIET}/{default}")
    losses = {name: each["measures"]["log loss"]["value"] for name, each in measured["models"].items()}
    assert (measured["people"], [*losses]) == (150, ["logistic", "ann", "anga"])
    assert losses[default] == min(losses.values())


@pytest.mark.parametrize("by_blanks", [False, True])
def test_a_column_that_gives_the_label_away_is_rejected_unless_it_is_vouched_for(train, by_blanks):
    people, command = patients(200), f"{LOGISTIC} --extra on_drug --extra final_loss"
    people["final_loss"] = (
        people["HbA1c"].where(people["adherent"]) if by_blanks else people["HbA1c"] + 5 * people["adherent"]
    )
    finished = train(command, people)
    assert (finished.status, "--trust final_loss" in finished.said) == (1, True)
    assert not Path("models", DIET).exists()
    assert "final_loss all but gives" in Path(f"models/rejected/{DIET}/logistic/report.md").read_text()
    assert train(f"{command} --trust final_loss", people).status == 0
    assert "vouched" in Predictor("models").model(DIET).card.limits[0]


def test_a_model_that_needs_an_extra_does_not_overwrite_one_that_does_without(train):
    train(f"{LOGISTIC} --extra on_drug", patients(200))
    first = Predictor("models").model(DIET).card.version
    for seed in (1, 2):
        assert "`logistic` stays" in train(f"{LOGISTIC} --extra on_drug --extra HbA1c", patients(200, seed)).said
    assert {path.name for path in Path("models", DIET).glob("logistic*")} == {"logistic", "logistic-with-HbA1c"}
    assert Predictor("models").model(DIET, "logistic").card.version == first


def test_a_final_fit_that_is_worse_than_those_judged_is_not_written(train, monkeypatch):
    def fails_on_everyone(estimator, rows):
        return fitted_on(estimator, rows if len(rows) < 200 else replace(rows, labels=np.roll(rows.labels, 1)))

    monkeypatch.setattr(learners, "fitted_on", fails_on_everyone)
    finished = train(f"{LOGISTIC} {EXTRAS}", patients(200))
    assert (finished.status, "came out worse than the fits that were judged" in finished.said) == (1, True)


def test_a_refit_destroys_nothing(train):
    def state():
        files = Path(f"models/{DIET}").glob("[!.]*/*")
        return {path: path.read_bytes() for path in files}, Predictor("models").model(DIET).card.version

    assert "nothing to restore" in train(f"restore {DIET} --out models").said
    train(f"calibrate {DIET} --out models", patients(100))
    corrected = state()
    train(f"{LOGISTIC} {EXTRAS}", patients(200))
    first = state()
    assert first[0].items() > corrected[0].items()
    assert train(f"{LOGISTIC} --id MRN", visits(120)).status == 1
    assert state() == first
    train(f"{LOGISTIC} {EXTRAS}", patients(200, seed=1))
    second = state()
    assert len({corrected[1], first[1], second[1]}) == 3
    for option, expected in [("", first), ("--state 1", corrected), ("--state 3", second)]:
        assert train(f"restore {DIET} --out models {option}").status == 0
        assert state() == expected


@pytest.mark.parametrize("seed", [0, 1])
def test_correcting_a_worse_model_does_not_take_the_default_on_these_rows_or_others(train, seed):
    train(f"{LOGISTIC} {EXTRAS}", patients(200))
    assert train(f"calibrate {DIET} --out models", patients(200, seed)).status == 0
    assert Predictor("models").model(DIET).card.name == "logistic"


def test_a_default_that_was_given_the_label_yields_to_a_fit_without_that_column(train):
    people = patients(200)
    people["final_loss"] = people["HbA1c"] + 5 * people["adherent"]
    train(f"{LOGISTIC} --extra final_loss --trust final_loss", people)
    card = Path(f"models/{DIET}/logistic").rename(f"models/{DIET}/first") / "card.json"
    card.write_text(card.read_text().replace("By itself,", "It all but gives the label away:"))  # as 0.2 wrote it
    Path(f"models/{DIET}/default").write_text("first")
    assert "gives the label away" in train(f"evaluate {DIET} --models models --model first --out report", people).said
    assert "The default is logistic" in train(f"{LOGISTIC} --extra on_drug", people).said


def test_plenty_of_rows_are_judged_on_a_held_out_fifth(train, monkeypatch):
    monkeypatch.setattr(fit, "PLENTY", 50)
    train(f"{LOGISTIC} {EXTRAS} --id MRN", patients(500))
    card = Predictor("models").model(DIET).card
    assert (card.trained_on.split()[0], card.metrics[0].rows) == ("400", 100)


def test_own_levels_are_learned_and_a_refit_repeats(train):
    people = adults(500).replace({"NObeyesdad": REVERSED_LEVELS})
    versions = []
    for model in ("knn", "logistic", "random-forest", "random-forest"):
        finished = train(f"fit {LEVEL} --model {model} --out models", people)
        assert finished.status == 0, finished.said
        reply = Predictor("models").predict(LEVEL, MAN | {"Weight": 70}, model)
        assert reply.prediction == "Obesity_Type_II"
        versions.append(reply.model.version)
    assert versions[-1] == versions[-2]
    with pytest.raises(InvalidAnswers, match="SMOKE: Is required"):
        Predictor("models").predict(LEVEL, MAN | {"SMOKE": None}, model)


def test_an_own_screen_has_its_own_threshold(train):
    train(f"fit {RISK} --model logistic --out models", adults(300))
    predictor, man = Predictor("models"), {"Gender": "Male", "Age": 50}
    assert not predictor.predict(RISK, man | {"told_overweight": "no"}).elevated
    measures = figures(f"models/{RISK}/logistic")["models"]["logistic"]["measures"]
    assert measures["sensitivity"]["value"] == pytest.approx(0.75, abs=0.15)


def test_a_screens_threshold_is_not_chosen_on_the_rows_that_judge_it(train, monkeypatch):
    # Only the model of everyone has a threshold that flags anybody.
    monkeypatch.setattr(calibrated.Calibrated, "threshold", lambda self, _: float(len(self.labels_) < 200))
    train(f"fit {RISK} --model logistic --out models", adults(200))
    assert figures(f"models/{RISK}/logistic")["models"]["logistic"]["measures"]["sensitivity"]["value"] == 0


def test_an_own_forecast_learns_the_gain(train):
    assert train("fit obesity-forecast --out models", adults(500)).status == 0
    woman = {"Gender": "Female", "Age": 40, "Height": 1.7, "Weight": 84}
    reply = Predictor("models").predict("obesity-forecast", woman)
    assert (reply.model.name, reply.level_now, reply.prediction) == (
        "logistic",
        "Overweight_Level_II",
        "Obesity_Type_I",
    )


def test_scikit_learn_models_never_load_tensorflow(tmp_path):
    patients(150).to_csv(tmp_path / "own.csv", index=False)
    code = f"""
import sys
from weighpoint_training import cli, evaluation
evaluation.RESAMPLES = 20
for command in "{LOGISTIC} --extra on_drug", "evaluate {DIET} --out report", "calibrate {DIET} --out models":
    sys.argv[1:] = [*command.split(), "--data", "own.csv", "--id", "MRN"]
    try:
        cli.main()
    except SystemExit as ending:
        assert ending.code == 0
assert not {{"tensorflow", "keras"}} & sys.modules.keys()
"""
    finished = run(sys.executable, "-c", code, cwd=tmp_path)
    assert finished.returncode == 0, finished.stderr
