import csv
import io
import json
from datetime import date, timedelta

import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support import LEVEL, MAN, as_csv, run
from weighpoint import WeighpointError
from weighpoint.files import logs

PROGRESS = "diet-progress"


def weekly(*kilograms):
    return [{"date": date(2026, 1, 5) + timedelta(weeks=week), "weight_kg": kg} for week, kg in enumerate(kilograms)]


WEIGH_INS = {"007": weekly(88.4, 87.3, 87.1, 31.2, 86.2, 85.5), "7": weekly(104.0, 102.9, 102.2)}
LOG = [{"user_id": name} | each for name, weigh_ins in WEIGH_INS.items() for each in weigh_ins]
LAST_DAY = date(2026, 2, 9)


@pytest.fixture(scope="module")
def chance(predictor):
    def of(name, as_of=LAST_DAY):
        return predictor.predict(PROGRESS, {"weigh_ins": WEIGH_INS[name], "as_of": as_of}).probabilities["adherent"]

    return of


def chances(rows):
    return {row["user_id"]: float(row["probability_adherent"]) for row in rows}


@settings(max_examples=20)
@given(st.permutations(LOG))
def test_rows_in_any_order_give_each_person_their_own_result(score, chance, log):
    rows = score(as_csv(log), PROGRESS, id="user_id")
    assert chances(rows) == pytest.approx({name: chance(name) for name in WEIGH_INS}, abs=2e-6)
    [row] = (row for row in rows if row["left_out"])
    assert (log[int(row["left_out"]) - 2]["weight_kg"], row["left_out_dates"]) == (31.2, "2026-01-26")
    assert rows.closing == "2 people scored, 0 failed."


def test_rows_after_the_day_are_not_used(score, chance):
    log = [row | {"goal": 80 if row["date"].month == 1 else 200} for row in LOG]
    rows = score(as_csv(log), PROGRESS, id="user_id", as_of=date(2026, 1, 20))
    assert chances(rows)["007"] == pytest.approx(chance("007", "2026-01-20"), abs=2e-6)
    [early, _] = score(as_csv(log), PROGRESS, id="user_id", as_of=date(2026, 1, 1))
    assert "no row that can be used" in early["error"]


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ("7,2026-01-20,heavy", "weight_kg: Must be a number"),
        ("7,2026-01-20,", "weight_kg: Is required"),
        ("7,2026-02-30,101", "date: Must be a date"),
        ("7,2026-01-20,101,5", "The row has 4 cells"),
        ("7,2162-01-20,101", "date: Is in the future"),
    ],
)
def test_a_bad_row_is_reported_and_does_not_fail_its_person(score, chance, bad, cause):
    rows = score(as_csv(LOG) + bad, PROGRESS, id="user_id")
    assert chances(rows)["7"] == pytest.approx(chance("7"), abs=2e-6)
    assert [row["bad_rows"] for row in rows] == ["", "11"]
    assert rows[1]["bad_rows_detail"].startswith(cause)
    assert "from line 11" in rows.closing


def test_rows_that_name_nobody_are_not_taken_for_one_person(score):
    *_, nobody = score(as_csv([*LOG, *(row | {"user_id": ""} for row in LOG[:2])]), PROGRESS, id="user_id")
    assert (nobody["prediction"], nobody["bad_rows"]) == ("", "11 12")


def test_a_persons_latest_answers_count_and_may_refuse_them(score):
    log = "id,Date,Weight (lb),Goal weight (lb),age,pregnant\n"
    log += "a,2026-01-12,198,180,,\na,2026-01-19,197,,,\na,2026-01-05,200,250,,\n"
    log += "b,2026-01-05,200,,12,\nc,2026-01-05,200,,,no\nc,2026-01-12,,,,yes\n"
    adult, child, pregnant = score(log, PROGRESS, id="id")
    assert (adult["error"], 0 < float(adult["goal_chance"]) < 1) == ("", True)
    assert (child["error"][:4], child["cautions"]) == ("age:", "child_dieting")
    assert pregnant["error"].startswith("pregnant:")
    with pytest.raises(WeighpointError, match="goal states no unit"):
        score(log.replace("Goal weight (lb)", "goal"), PROGRESS, id="id")


def test_a_log_without_an_id_is_one_persons(score):
    [row] = score(as_csv(LOG[:6]), PROGRESS)
    assert (next(iter(row)), row["trend_kg"] != "") == ("prediction", True)
    with pytest.raises(WeighpointError, match=r"several people.*--id user_id"):
        score(as_csv(LOG), PROGRESS)
    with pytest.raises(WeighpointError, match="only for a log"):
        score(as_csv([MAN | {"id": 1}]), LEVEL, id="id")


def test_three_scales_exports_give_one_result(score, public_data):
    rows = [score(path.read_bytes(), PROGRESS)[0] for path in (public_data / "weigh-ins").glob("scale-*.csv")]
    assert len(rows) == 3
    assert {(row["trend_kg"], row["by"], row["left_out_dates"]) for row in rows} == {
        ("83.9", "2026-07-06", "2026-01-24")
    }
    assert len({round(float(row["probability_adherent"]), 3) for row in rows}) == 1


def test_a_whole_list_on_each_line_is_a_form(score, chance):
    forms = [{"user_id": name, "weigh_ins": each, "as_of": LAST_DAY} for name, each in WEIGH_INS.items()]
    rows = score("\n".join(json.dumps(form, default=str) for form in forms), PROGRESS)
    assert chances(rows) == pytest.approx({name: chance(name) for name in WEIGH_INS}, abs=2e-6)


def test_parquet_keeps_the_ids_type_and_gets_dates(score):
    content = pd.DataFrame(LOG).assign(user_id=[1] * 6 + [2] * 3).to_parquet()
    scored = pq.read_table(score.into("out.parquet", content, PROGRESS, id="user_id"))
    assert (scored["user_id"].to_pylist(), scored["by"].to_pylist()) == ([1, 2], [date(2026, 7, 6)] * 2)


@pytest.mark.parametrize("make", [pd.DataFrame, pl.DataFrame, pa.Table.from_pylist])
def test_a_frame_gives_a_row_for_each_person(predictor, chance, make):
    rows = pa.table(predictor.predict_frame(PROGRESS, make(LOG), id="user_id", as_of="2026-03-01")).to_pylist()
    assert chances(rows) == pytest.approx({name: chance(name, "2026-03-01") for name in WEIGH_INS}, abs=2e-6)
    assert (rows[0]["left_out"], str(rows[0]["by"])[:10]) == ("3", "2026-07-06")
    [alone] = pa.table(predictor.predict_frame(PROGRESS, make(WEIGH_INS["007"]))).to_pylist()
    assert (next(iter(alone)), alone["trend_kg"]) == ("prediction", rows[0]["trend_kg"])
    assert len(predictor.predict_frame(PROGRESS, make(LOG)[:0], id="user_id")) == 0


def test_the_command_with_workers(chance):
    options = ["--id", "user_id", "--as-of", "2026-03-01", "--workers", "2"]
    finished = run("weighpoint", "score", PROGRESS, "-", *options, input=as_csv(LOG) + "7,soon,100")
    rows = csv.DictReader(io.StringIO(finished.stdout))
    assert chances(rows) == pytest.approx({name: chance(name, "2026-03-01") for name in WEIGH_INS}, abs=2e-6)
    assert finished.returncode == 1


@pytest.mark.parametrize(("limit", "most"), [("MAX_ROWS", 5), ("MAX_ROWS", 20), ("MAX_ROWS_EACH", 5)])
def test_a_file_past_a_limit_needs_more_memory_and_a_frame_has_none(score, predictor, monkeypatch, limit, most):
    monkeypatch.setattr(logs, limit, most)
    with pytest.raises(WeighpointError, match=f"over {most} rows.*--more-memory"):
        score(as_csv(LOG), PROGRESS, id="user_id")
    assert len(score(as_csv(LOG), PROGRESS, id="user_id", more_memory=True)) == 2
    assert len(predictor.predict_frame(PROGRESS, pd.DataFrame(LOG), id="user_id")) == 2


def test_a_persons_rows_may_lie_far_apart(score, chance):
    others = [LOG[0] | {"user_id": f"other {number}", "weight_kg": "heavy"} for number in range(600)]
    first, *bad, last = score(as_csv([*LOG[:3], *others, *LOG[3:]]), PROGRESS, id="user_id")
    assert chances([first, last]) == pytest.approx({name: chance(name) for name in WEIGH_INS}, abs=2e-6)
    assert [int(row["bad_rows"]) for row in bad] == list(range(5, 605))


@pytest.mark.parametrize("heading", ["customer_id", "accountId", "uid", "First name", "User email"])
def test_other_names_for_a_person_are_noticed(score, heading):
    with pytest.raises(WeighpointError, match="several people"):
        score(as_csv(LOG).replace("user_id", heading), PROGRESS)


@pytest.mark.parametrize("index", ["user_id", ["user_id", "date"]])
def test_people_in_a_pandas_index_are_not_taken_for_one(predictor, index):
    log = pd.DataFrame(LOG)
    with pytest.raises(WeighpointError, match="several people"):
        predictor.predict_frame(PROGRESS, log.set_index(index))
    people = predictor.predict_frame(PROGRESS, log.set_index(index), id="user_id")
    assert people.equals(predictor.predict_frame(PROGRESS, log, id="user_id"))
