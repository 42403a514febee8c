"""`diet-progress`, learned from simulated logs."""

import json
from datetime import date, timedelta
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import brier_score_loss, roc_auc_score

from tests.training.own_data.simulated_log import DAYS, FIRST_DAY, HALF_YEAR, simulate
from weighpoint import Predictor
from weighpoint.files.options import TableOptions
from weighpoint.tasks import TASKS
from weighpoint_training.own_data.own_file import OwnFile
from weighpoint_training.own_data.recipes import RECIPES

PROGRESS = "diet-progress"
START = date(2025, 1, 6)


def read(log, folder, as_of=None):
    log.to_csv(folder / "log.csv", index=False)
    return RECIPES[PROGRESS].read(OwnFile(folder / "log.csv", "user", TableOptions(as_of=as_of)))


def weekly(user, kilograms, start=START):
    days = [start + timedelta(weeks=week) for week in range(len(kilograms))]
    return pd.DataFrame({"user": user, "date": days, "weight_kg": kilograms})


def test_the_label_comes_from_the_log(tmp_path):
    losing = np.linspace(100, 92, 27).round(1)
    people = [
        weekly("lost", losing),
        weekly("level", [100] * 27),
        weekly("lost, and left", np.linspace(100, 92, 16).round(1)),
        weekly("lost, and left a fortnight before", losing[:25]),
        weekly("level, with a typo at the end", [100] * 26 + [10]),
        weekly("level, with a typo at the start", [220] + [100] * 27, START - timedelta(weeks=1)),
        weekly("monthly", [*losing, 92, 92]).iloc[::4],
        weekly("joined late", losing[:20], START + timedelta(weeks=7)),
        weekly("joined late, and left", losing[:2], START + timedelta(weeks=7)),
        weekly("a child", losing).assign(age=12),
    ]
    dataset = read(pd.concat(people), tmp_path, as_of=START + timedelta(weeks=30))
    assert dataset.labels[dataset.weeks == 4].tolist() == [1, 0, 0, 0, 0, 0, 1]
    said = " ".join(dataset.notes)
    assert all(each in said for each in ("2 had left", "2 of the people, who started less than 30", "refused. age: "))


def test_nobody_has_left_whose_next_weigh_in_may_come_after_the_log_ends(tmp_path):
    losing = np.linspace(100, 85, 45).round(1)
    log = pd.concat(weekly(week, losing, START + timedelta(weeks=week)).iloc[[0, 9, 19, 23, 27]] for week in range(12))
    ends = START + timedelta(weeks=34)
    dataset = read(log[log["date"] <= ends], tmp_path, as_of=ends)
    assert (dataset.people, dataset.rate) == (5, 1)


def test_mistyped_dates_do_not_turn_late_joiners_into_people_who_left(tmp_path):
    log, _ = simulate(80)
    strays = log.tail(3).assign(date=FIRST_DAY + DAYS + np.array([60, 150, 300]))
    clean, mistyped = read(log, tmp_path), read(pd.concat([log, strays]), tmp_path)
    assert (mistyped.people, mistyped.rate) == (clean.people, clean.rate)


def test_an_example_holds_only_what_was_known_in_its_week(tmp_path):
    log, _ = simulate(60, joining_days=1)
    later = log["date"] >= FIRST_DAY + 9 * 7
    changed = log.assign(weight_kg=log["weight_kg"] + 2 * later)[~later | (log["user"] % 3 > 0)]
    first, second = (read(each.sort_values(["user", "date"]), tmp_path) for each in (log, changed))
    assert np.array_equal(first.features[first.weeks <= 8], second.features[second.weeks <= 8])
    assert not np.array_equal(first.features[first.weeks == 12], second.features[second.weeks == 12])


@pytest.mark.parametrize("missed", [[7, 8], range(5, 27)])
def test_an_example_is_what_the_service_would_see_in_its_week(tmp_path, missed):
    log = weekly("one", np.linspace(100, 92, 27).round(1)).drop(missed)
    dataset = read(log, tmp_path, as_of=START + timedelta(weeks=30))
    assert len(dataset) == 9
    for week, row in zip(dataset.weeks.tolist(), dataset.features, strict=True):
        days = (START + timedelta(weeks=week, days=day) for day in range(7))
        weigh_ins = log.drop(columns="user").to_dict("records")
        served = TASKS[PROGRESS].encode(
            [TASKS[PROGRESS].form.read({"weigh_ins": weigh_ins, "as_of": day}) for day in days]
        )
        assert np.isclose(served, row).all(1).any()


@pytest.mark.parametrize(
    ("options", "change", "cause"),
    [
        ("", {}, "needs --id COLUMN"),
        ("--id user --extra site", {"site": "north"}, "takes no extras"),
        ("--id user --outcome success", {}, "label comes from the log"),
        ("--id date", {}, "not an answer"),
        ("--id user", {"date": "2025-01-06"}, "started less than 30 weeks"),
        ("--id user", {"weight_kg": lambda log: log["weight_kg"].mask(log.index % 9 == 0)}, "--skip-bad-rows"),
        ("--id user", {}, "Too few people"),
    ],
)
def test_an_unfit_log_names_the_cause(train, options, change, cause):
    finished = train(f"fit {PROGRESS} {options} --out models", simulate(40)[0].assign(**change))
    assert (finished.status, cause in finished.said) == (2, True), finished.said


def test_a_few_bad_rows_are_listed_and_stop_nothing(tmp_path):
    log = simulate(40)[0].astype({"weight_kg": object})
    log.iloc[3, 2] = "8o.2"
    assert "Bad rows were skipped, 1 in all: line 5." in read(log, tmp_path).notes


def figures(folder):
    return json.loads(Path(folder, "metrics.json").read_text())


def in_week(measured, model, group, name):
    return next(each for each in measured["weekly"][model] if (each["group"], each["name"]) == (group, name))


def test_early_weeks_that_say_nothing_are_shown_to(train):
    finished = train(f"calibrate {PROGRESS} --id user --out models", simulate(600, 1, 100, blind_weeks=5)[0])
    assert "not clearly better than chance in week" in finished.said
    measured = figures(f"models/{PROGRESS}/trials")
    assert in_week(measured, "trials", "active in week 16", "AUC")["value"] > 0.8
    assert all(in_week(measured, "trials", f"active in week {week}", "AUC")["value"] < 0.57 for week in (1, 2, 4))
    assert measured["models"]["trials"]["measures"]["AUC"]["value"] > 0.75  # pooled, it hides them
    assert Predictor("models").model(PROGRESS).card.metrics[0].value < 0.57


def test_only_active_people_are_coached(train):
    log, people = simulate(400)
    assert "`trials` is too hopeful" in train(f"evaluate {PROGRESS} --id user --out report", log).said.replace(
        "far ", ""
    )
    measured = figures("report")
    old_enough = people[people["joined"] + pd.Timedelta(days=HALF_YEAR + 28) < FIRST_DAY + DAYS]
    assert measured["people"] == pytest.approx(len(old_enough), abs=5)
    assert measured["observed_rate"]["value"] == pytest.approx(old_enough["adhered"].mean(), abs=0.03)
    active = in_week(measured, "trials", "active in week 16", "AUC")["rows"]
    offer = next(each for each in measured["models"]["trials"]["support"] if each["week"] == 16)
    assert offer["offered"] / offer["share_offered"] == pytest.approx(active, abs=1)
    assert active < 0.8 * measured["people"]
    assert "the loss so far: AUC" in Path("report/report.md").read_text()


def reply(predictor, kilograms, silent_days=0, by_week=26):
    log = weekly("", kilograms).drop(columns="user")
    dates = {"as_of": log["date"].max() + timedelta(silent_days), "by": START + timedelta(weeks=by_week)}
    return predictor.predict(PROGRESS, {"weigh_ins": log.to_dict("records"), "goal_weight_kg": 90, **dates})


def chance(*arguments, **options):
    return reply(*arguments, **options).probabilities["adherent"]


def test_a_fit_is_right_on_fresh_people_in_every_week(train, predictor, monkeypatch):
    monkeypatch.setattr("weighpoint_training.own_data.fit.PLENTY", 100)
    finished = train(f"fit {PROGRESS} --id user --out models", simulate(2500, joining_days=250)[0])
    assert finished.status == 0, finished.said
    own = Predictor("models")
    assert "counts as not adherent" in own.model(PROGRESS).card.outcome
    weekly_figures = figures(f"models/{PROGRESS}/projection")["weekly"]
    assert [*weekly_figures] == ["projection", "the loss so far", "the bundled model"]
    held = [each["value"] for each in weekly_figures["projection"] if each["name"] == "within the 80% interval"]
    assert np.mean(held) == pytest.approx(0.8, abs=0.06)

    log, people = simulate(2000, seed=1, joining_days=1)
    for week in (2, 4, 8, 16):
        as_of = FIRST_DAY + 7 * week
        ours, bundled = (chances_in(each, log[log["date"] <= as_of], str(as_of)) for each in (own, predictor))
        truth = people["adhered"][ours.index]
        assert ours.mean() == pytest.approx(truth.mean(), abs=0.03)
        assert brier_score_loss(truth, ours) < brier_score_loss(truth, bundled)
        assert roc_auc_score(truth, ours) > roc_auc_score(truth, bundled) - 0.01
    assert_behaves_as_people_expect(own)


def test_a_correction_allows_for_leaving_and_keeps_the_projection(train, predictor):
    assert train(f"calibrate {PROGRESS} --id user --out models", simulate(600, joining_days=100)[0]).status == 0
    measured, own = figures(f"models/{PROGRESS}/trials"), Predictor("models")
    for week in (2, 4, 8, 16):
        assert abs(in_week(measured, "trials", f"active in week {week}", "calibration in the large")["value"]) < 0.03
    assert in_week(measured, "trials before", "active in week 8", "calibration in the large")["value"] > 0.1
    assert reply(own, [100, 99, 98]).projected_kg == reply(predictor, [100, 99, 98]).projected_kg
    assert_behaves_as_people_expect(own)


def chances_in(predictor, log, as_of):
    scored = predictor.predict_frame(PROGRESS, log, id="user", as_of=as_of)
    return scored.set_index("user")["probability_adherent"].dropna()


def assert_behaves_as_people_expect(own):
    random = np.random.default_rng(0)
    for _ in range(30):
        weeks, silent, by_week = random.integers([2, 0, 26], [20, 20, 53]).tolist()
        noise = random.normal(0, 0.3, weeks)
        by_loss = [
            chance(own, 100 + noise - pace * np.arange(weeks), silent, by_week) for pace in (-0.2, 0, 0.3, 0.6, 1.2)
        ]
        by_silence = [chance(own, 100 + noise - 0.5 * np.arange(weeks), days, by_week) for days in (0, 6, 20, 45)]
        assert by_loss == sorted(by_loss)
        assert by_silence == sorted(by_silence, reverse=True)
    steady = [chance(own, 100 - 0.7 * np.arange(weeks)) for weeks in range(2, 26)]  # its first week is only average
    assert steady == sorted(steady)
    losing = 100 - 0.7 * np.arange(9)
    assert chance(own, losing, silent_days=42) < 0.15 < 0.6 < chance(own, losing)
    projected, silent = (reply(own, losing, days).projected_kg for days in (0, 28))
    assert projected.low < projected.middle < projected.high < silent.high
    assert reply(own, losing).goal.chance > 0.2
